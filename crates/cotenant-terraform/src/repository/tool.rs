//! Runs one of the user's programs for its output.

use std::io::ErrorKind;
use std::process::{Command, Output, Stdio};

#[derive(Debug, thiserror::Error)]
pub enum ToolError {
    #[error("`{0}` is not on PATH")]
    Missing(String),
    #[error("`{command}` failed: {problem}")]
    Failed { command: String, problem: String },
}

/// What the program printed, if it succeeded. `what` is how a message names the command after the program.
pub(super) fn run(command: &mut Command, what: &str) -> Result<Output, ToolError> {
    let program = command.get_program().to_string_lossy().into_owned();
    let failed = |problem| ToolError::Failed { command: format!("{program} {what}"), problem };
    // A prompt must fail, not hang; and arguments from the environment would change the output.
    command
        .stdin(Stdio::null())
        .env("TF_INPUT", "0")
        .env("NO_COLOR", "1")
        .env("CHECKPOINT_DISABLE", "1")
        .env_remove("TF_CLI_ARGS");
    match command.output() {
        Ok(output) if output.status.success() => Ok(output),
        Ok(output) => {
            Err(failed(headline(&String::from_utf8_lossy(&output.stderr)).unwrap_or_else(|| output.status.to_string())))
        }
        Err(error) if error.kind() == ErrorKind::NotFound => Err(ToolError::Missing(program.clone())),
        Err(error) => Err(failed(error.to_string())),
    }
}

/// The first line of the error. The lines after it may quote code and values.
fn headline(stderr: &str) -> Option<String> {
    const LONGEST: usize = 300;
    // What follows an escape character, up to the `m`, is a colour.
    let mut pieces = stderr.split('\u{1b}');
    let plain: String = pieces
        .next()
        .into_iter()
        .chain(pieces.map(|piece| piece.split_once('m').map_or("", |(_, text)| text)))
        .collect();
    let mut lines = plain.lines().map(|line| line.trim_matches([' ', '│', '╷', '╵'])).filter(|line| !line.is_empty());
    let error = lines.clone().find_map(|line| line.split_once("Error: ").or_else(|| line.split_once("ERROR ")));
    error.map(|(_, text)| text).or_else(|| lines.next()).map(|line| line.trim().chars().take(LONGEST).collect())
}
