mod reference;
mod schemas;

use std::path::{Path, PathBuf};

use clap::CommandFactory;
use clap_complete::{Generator, Shell};

use self::schemas::SCHEMAS;
use crate::cli::{Cli, Global};
use crate::failure::{Exit, Failure, Result};
use crate::output;

/// Print shell completions or a JSON Schema, or write man pages
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  cotenant generate completions zsh > ~/.zfunc/_cotenant
  cotenant generate man ~/.local/share/man/man1
  cotenant generate schema config")]
pub struct Args {
    #[command(subcommand)]
    what: What,
}

#[derive(Debug, clap::Subcommand)]
enum What {
    /// Print a completion script
    Completions { shell: Shell },
    /// Write a man page for each command into a folder
    Man { folder: PathBuf },
    /// Print the JSON Schema of an answer or a file
    Schema {
        #[arg(value_parser = SCHEMAS.iter().map(|(name, _)| *name).collect::<Vec<_>>())]
        name: String,
    },
    /// Write every generated file of the repository under a folder
    #[command(hide = true)]
    All { folder: PathBuf },
}

pub fn run(args: Args, _global: &Global) -> Result<Exit> {
    match args.what {
        What::Completions { shell } => output::print_verbatim(&completions(shell))?,
        What::Man { folder } => write_man_pages(&folder)?,
        What::Schema { name } => {
            SCHEMAS.iter().filter(|(own, _)| *own == name).try_for_each(|(_, schema)| output::print_json(&schema()))?
        }
        What::All { folder } => write_all(&folder)?,
    }
    Ok(Exit::Clean)
}

fn completions(shell: Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "cotenant", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

fn write_man_pages(folder: &Path) -> Result<()> {
    let written = std::fs::create_dir_all(folder).and_then(|()| clap_mangen::generate_to(Cli::command(), folder));
    written.map_err(|error| Failure::about(folder.display(), error))
}

fn write_all(top: &Path) -> Result<()> {
    let scripts = [Shell::Bash, Shell::Fish, Shell::Zsh]
        .map(|shell| (format!("share/completions/{}", shell.file_name("cotenant")), completions(shell)));
    let schemas = SCHEMAS
        .iter()
        .map(|(name, schema)| (format!("share/schemas/{name}.json"), format!("{:#}\n", schema().as_value())));
    let pages =
        [("docs/rules.md".to_owned(), reference::rules()), ("docs/commands.md".to_owned(), reference::commands())];
    for (name, text) in scripts.into_iter().chain(schemas).chain(pages) {
        let path = top.join(name);
        std::fs::create_dir_all(path.with_file_name("")).map_err(|error| Failure::about(path.display(), error))?;
        output::save(&path, text.as_bytes())?;
    }
    write_man_pages(&top.join("share/man"))
}
