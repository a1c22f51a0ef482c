terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

variable "stage" {
  type    = string
  default = "default"
}

variable "team" {
  type = string
}

variable "clusters" {
  type = map(object({
    owned = optional(bool, false)
    tags  = optional(map(string), {})
  }))
}

variable "extra" {
  type     = map(string)
  default  = { Fallback = "yes" }
  nullable = false
}

provider "aws" {
  default_tags {
    tags = { Stage = var.stage, Team = var.team }
  }
}

provider "aws" {
  alias = "edge"

  default_tags {
    tags = merge(local.common, { Edge = true })
  }
}

locals {
  name         = "shop-${var.stage}"
  common       = { Project = upper(local.name), Count = 3, Dropped = null }
  cluster_tags = { for name, cluster in var.clusters : "kubernetes.io/cluster/${name}" => cluster.owned ? "owned" : "shared" }
}

resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
  tags       = merge(local.common, local.cluster_tags, var.extra, { Team = "overridden" })
}

resource "aws_vpc" "overridden" {
  cidr_block = "10.1.0.0/16"
  tags       = { Before = "override" }
}

resource "aws_internet_gateway" "untagged" {
  provider = aws.edge
}

resource "aws_eip" "each" {
  for_each = var.clusters
  tags     = merge(each.value.tags, { Name = "${local.name}-${each.key}", Range = aws_vpc.main.cidr_block })
}

resource "aws_eip" "templates" {
  count = 2
  tags = {
    Name  = format("%s-%03d", local.name, count.index + 1)
    List  = "%{for name in keys(var.clusters)}${name};%{endfor}"
    Which = "%{if count.index == 0~} first %{~else~} later %{~endif}"
    Text = trimspace(<<-TEXT
      one
        two ${count.index}
    TEXT
    )
  }
}

resource "aws_eip" "none" {
  count = 0
  tags  = { Name = "never" }
}

module "network" {
  source    = "./modules/network"
  for_each  = toset(["a", "b c"])
  providers = { aws = aws.edge }
  name      = each.key
  tags      = local.cluster_tags
}

module "pair" {
  source    = "./modules/pair"
  providers = { aws = aws, aws.other = aws.edge }
  tags      = module.network["a"].tags
}

resource "aws_autoscaling_group" "nodes" {
  min_size           = 0
  max_size           = 1
  availability_zones = ["us-east-1a"]

  launch_template {
    name = "nodes"
  }

  tag {
    key                 = "Name"
    value               = local.name
    propagate_at_launch = true
  }

  dynamic "tag" {
    for_each = local.cluster_tags
    iterator = pair

    content {
      key                 = pair.key
      value               = pair.value
      propagate_at_launch = false
    }
  }
}
