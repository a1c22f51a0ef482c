variable "name" { type = string }
variable "team" { type = string }
variable "vpc_id" { type = string }
variable "subnets" { type = list(string) }

variable "instance_type" {
  type    = string
  default = "m6i.large"
}

locals {
  tags = { Name = var.name, Team = var.team }
}

resource "aws_security_group" "this" {
  name   = var.name
  vpc_id = var.vpc_id
  tags   = local.tags
}

resource "aws_vpc_security_group_ingress_rule" "https" {
  security_group_id = aws_security_group.this.id
  cidr_ipv4         = "10.0.0.0/8"
  ip_protocol       = "tcp"
  from_port         = 443
  to_port           = 443
  tags              = local.tags
}

resource "aws_iam_role" "this" {
  name = var.name
  tags = local.tags

  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }]
  })
}

resource "aws_instance" "this" {
  count                  = 2
  ami                    = "ami-0c02fb55956c7d316"
  instance_type          = var.instance_type
  subnet_id              = var.subnets[count.index]
  vpc_security_group_ids = [aws_security_group.this.id]
  tags                   = merge(local.tags, { Name = "${var.name}-${count.index}" })
}

resource "aws_ebs_volume" "data" {
  availability_zone = "us-east-1a"
  size              = 100
  type              = "gp3"
  tags              = local.tags
}
