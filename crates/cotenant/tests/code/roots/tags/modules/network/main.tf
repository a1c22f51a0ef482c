variable "name" {}

variable "tags" {
  type = map(string)
}

resource "aws_route_table" "this" {
  count  = length(var.tags) > 0 ? 1 : 0
  vpc_id = "vpc-1"
  tags   = merge({ Name = var.name, Module = basename(path.module), Workspace = terraform.workspace }, var.tags)
}

output "tags" {
  value = one(aws_route_table.this[*].tags)
}
