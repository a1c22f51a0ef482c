//! Verdicts on the changes of a Terraform plan.
