//! The user's `terraform` or `tofu`, asked only to read.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::tool::{self, ToolError};

pub struct Terraform<'a> {
    folder: &'a Path,
    /// To be tried in turn.
    programs: Vec<PathBuf>,
}

impl<'a> Terraform<'a> {
    /// Without a `program`, the one that wrote the folder's lock file is tried first.
    pub fn in_folder(folder: &'a Path, program: Option<&Path>) -> Self {
        let programs = match program {
            // The program is started in another folder.
            Some(path) if path.components().count() > 1 => {
                vec![std::path::absolute(path).unwrap_or_else(|_| path.into())]
            }
            Some(name) => vec![name.into()],
            None => {
                let lock = std::fs::read(folder.join(".terraform.lock.hcl")).unwrap_or_default();
                let is_tofu = memchr::memmem::find(&lock, b"tofu").is_some();
                if is_tofu { ["tofu", "terraform"] } else { ["terraform", "tofu"] }.map(PathBuf::from).into()
            }
        };
        Self { folder, programs }
    }

    /// The JSON of a saved plan.
    pub fn show(&self, plan: &Path) -> Result<Vec<u8>, ToolError> {
        let plan = std::path::absolute(plan).unwrap_or_else(|_| plan.into());
        self.first_that_works(|program| {
            tool::output(self.command(program).args(["show", "-json"]).arg(&plan), "show -json")
        })
    }

    fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.folder);
        command
    }

    /// Neither program reads the other's plans or providers. The first real failure is the one to report.
    fn first_that_works<T>(&self, run: impl Fn(&Path) -> Result<T, ToolError>) -> Result<T, ToolError> {
        let mut failure = None;
        for program in &self.programs {
            match run(program) {
                Ok(done) => return Ok(done),
                Err(ToolError::Missing(_)) => {}
                Err(error) => drop(failure.get_or_insert(error)),
            }
        }
        let names: Vec<_> = self.programs.iter().map(|program| program.to_string_lossy()).collect();
        Err(failure.unwrap_or_else(|| ToolError::Missing(names.join("` or `"))))
    }
}
