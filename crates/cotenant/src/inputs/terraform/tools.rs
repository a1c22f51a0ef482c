//! What only the user's own Terraform can read.

use std::path::Path;

use cotenant_terraform::repository::{Terraform, ToolError};

use super::TerraformArgs;
use crate::failure::{Failure, Result};
use crate::inputs::Document;
use crate::inputs::discover::tidy;

/// The JSON of a saved binary plan, under the plan's own name.
pub(super) fn show(args: &TerraformArgs, plan: &Path) -> Result<Document> {
    // `show` needs the providers, which are installed beside the code.
    let beside = tidy(plan.parent().unwrap_or(Path::new(".")));
    let folder = if beside.join(".terraform").is_dir() { &beside } else { Path::new(".") };
    let json = Terraform::in_folder(folder, args.terraform_binary.as_deref()).show(plan).map_err(|error| {
        Failure::about(plan.display(), format!("it is a saved binary plan, and {error}")).hint(match error {
            ToolError::Missing(_) => {
                "name the program with `--terraform-binary`, or give the output of `terraform show -json`"
            }
            ToolError::Failed { .. } => {
                "run `terraform show -json` on it where it was made, and give that output instead"
            }
        })
    })?;
    Ok(Document { path: Some(plan.to_owned()), ..Document::decode(plan.to_string_lossy().into_owned(), json) })
}
