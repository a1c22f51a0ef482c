stage = "from-tfvars"
extra = null
clusters = {
  blue  = { owned = true }
  green = { tags = { Colour = "green" } }
}
