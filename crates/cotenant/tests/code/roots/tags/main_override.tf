resource "aws_vpc" "overridden" {
  tags = { After = "override" }
}
