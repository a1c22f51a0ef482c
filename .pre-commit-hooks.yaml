# The hook runs the installed binary: building the AWS SDK in each hook environment would take many minutes.
- id: cotenant
  name: cotenant check
  description: Find tag fights, and code that keeps a Terraform plan from settling.
  entry: cotenant check
  language: system
  files: (\.(tf|tofu|tfvars|tfstate|hcl|json|ya?ml)|(^|/)cotenant\.toml)$
  pass_filenames: false
