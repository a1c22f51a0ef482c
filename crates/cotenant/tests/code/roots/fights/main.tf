terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

provider "aws" {
  # Clusters tag the network.
  ignore_tags {
    key_prefixes = ["kubernetes.io/", "k8s.io/"]
  }
}

provider "aws" {
  alias = "edge"
}

resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
  tags       = { Name = "main" }
}

module "network" {
  source = "./modules/network"
  vpc_id = aws_vpc.main.id
}

module "vendored" {
  source = "git::file://VENDOR"
  vpc_id = aws_vpc.main.id

  tags = {
    Name = "vendored" # Shown in the console.
  }
}

resource "aws_eip" "nat" {
  provider = aws.edge
  domain   = "vpc"

  lifecycle {
    ignore_changes = [tags.Scanned, tags["corp:*"]]
  }
}

resource "aws_nat_gateway" "main" {
  provider      = aws.edge
  subnet_id     = module.network.public
  allocation_id = aws_eip.nat.allocation_id
  tags          = { Name = "nat" }
}

resource "aws_route_table" "main" {
  provider = aws.edge
  vpc_id   = aws_vpc.main.id
  tags     = { Name = "main" }

  lifecycle {
    ignore_changes = [tags_all]
  }
}

resource "aws_internet_gateway" "main" {
  provider = aws.edge
  vpc_id   = aws_vpc.main.id

  tags = {
    Name                         = "main"
    "kubernetes.io/cluster/gone" = "shared"
  }
}

resource "aws_ec2_tag" "cost" {
  resource_id = aws_vpc.main.id
  key         = "CostCentre"
  value       = "42"
}

resource "aws_launch_template" "nodes" {
  name          = "nodes"
  image_id      = "ami-12345678"
  instance_type = "t3.small"
}

resource "aws_autoscaling_group" "nodes" {
  name                = "nodes"
  min_size            = 0
  max_size            = 1
  vpc_zone_identifier = [module.network.public]

  launch_template {
    id = aws_launch_template.nodes.id
  }

  tag {
    key                 = "k8s.io/cluster-autoscaler/enabled"
    value               = "true"
    propagate_at_launch = false
  }
}

output "ids" {
  value = join(" ", [
    aws_vpc.main.id, module.network.public, module.network.private, module.vendored.subnet,
    aws_nat_gateway.main.id, aws_eip.nat.allocation_id, aws_route_table.main.id, aws_internet_gateway.main.id,
  ])
}
