variable "name" { type = string }
variable "subnets" { type = list(string) }

resource "aws_eks_cluster" "this" {
  name     = var.name
  role_arn = "arn:aws:iam::123456789012:role/eks-cluster"
  version  = "1.34"
  tags     = { Name = var.name }

  vpc_config {
    subnet_ids = var.subnets
  }
}

resource "aws_eks_node_group" "this" {
  cluster_name    = aws_eks_cluster.this.name
  node_group_name = "system"
  node_role_arn   = "arn:aws:iam::123456789012:role/eks-node"
  subnet_ids      = var.subnets
  tags            = { Name = var.name }

  scaling_config {
    min_size     = 1
    desired_size = 2
    max_size     = 4
  }
}
