terraform {
  required_version = ">= 1.5.7"

  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = "~> 6.46"
    }
  }
}

provider "aws" {
  region = "us-east-1"

  # The fault that each run must find: it hides a key that the module declares on the nodes' security group.
  ignore_tags {
    key_prefixes = ["kubernetes.io/cluster/"]
  }
}

module "eks" {
  source = "./terraform-aws-eks"

  name               = "shop"
  kubernetes_version = "1.34"
  vpc_id             = "vpc-0a1b2c3d4e5f67890"
  subnet_ids         = ["subnet-0a1b2c3d4e5f67891", "subnet-0a1b2c3d4e5f67892", "subnet-0a1b2c3d4e5f67893"]

  enable_cluster_creator_admin_permissions = true

  addons = {
    coredns                = {}
    eks-pod-identity-agent = { before_compute = true }
    kube-proxy             = {}
    vpc-cni                = { before_compute = true }
  }

  eks_managed_node_groups = {
    system  = { instance_types = ["m6i.large"], min_size = 2, max_size = 4, desired_size = 2 }
    general = { instance_types = ["m6i.2xlarge"], min_size = 3, max_size = 30, desired_size = 3 }
    spot    = { instance_types = ["m6i.xlarge", "m5.xlarge"], capacity_type = "SPOT" }
  }

  node_security_group_tags = { "karpenter.sh/discovery" = "shop" }
  tags                     = { Environment = "production", Team = "platform" }
}

module "karpenter" {
  source = "./terraform-aws-eks/modules/karpenter"

  cluster_name = module.eks.cluster_name
  tags         = { Environment = "production", Team = "platform" }
}
