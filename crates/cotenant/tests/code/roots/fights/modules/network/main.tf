variable "vpc_id" {}

resource "aws_subnet" "public" {
  vpc_id     = var.vpc_id
  cidr_block = "10.0.0.0/24"
  tags       = { Name = "public", "kubernetes.io/role/elb" = "1" }
}

resource "aws_subnet" "private" {
  vpc_id     = var.vpc_id
  cidr_block = "10.0.1.0/24"
  tags       = { Name = "private" }
}

output "public" {
  value = aws_subnet.public.id
}

output "private" {
  value = aws_subnet.private.id
}
