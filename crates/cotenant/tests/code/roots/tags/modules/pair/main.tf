terraform {
  required_providers {
    aws = {
      source                = "hashicorp/aws"
      configuration_aliases = [aws.other]
    }
  }
}

variable "tags" {}

resource "aws_eip" "here" {
  tags = { for key, value in var.tags : lower(key) => value if !startswith(key, "kubernetes.io/") }
}

resource "aws_eip" "there" {
  provider = aws.other
}

module "inherits" {
  source = "../network"
  name   = "inner"
  tags   = var.tags
}
