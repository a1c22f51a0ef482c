//! A scratch folder in which the real binary runs with a clean environment.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::io::Write;
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::OnceLock;

use serde_json::Value;
use tempfile::TempDir;

use crate::World;

pub struct Sandbox {
    binary: PathBuf,
    scratch: TempDir,
    environment: BTreeMap<String, String>,
}

impl Sandbox {
    pub fn new(binary: impl Into<PathBuf>) -> Self {
        let scratch = TempDir::with_prefix("cotenant-test-").expect("a scratch folder");
        for folder in ["home", "work"] {
            std::fs::create_dir(scratch.path().join(folder)).expect("a folder in the scratch folder");
        }
        let environment = [
            ("PATH", std::env::var("PATH").unwrap_or_default()),
            ("HOME", scratch.path().join("home").to_string_lossy().into_owned()),
            ("AWS_ENDPOINT_URL", dead_endpoint().to_owned()),
            ("AWS_ACCESS_KEY_ID", "test".into()),
            ("AWS_SECRET_ACCESS_KEY", "test".into()),
            ("AWS_REGION", "us-east-1".into()),
            ("AWS_EC2_METADATA_DISABLED", "true".into()),
            ("CHECKPOINT_DISABLE", "1".into()),
            // OpenTofu and its providers otherwise spend a third of a short run collecting garbage.
            ("GOGC", "400".into()),
        ];
        Self {
            binary: binary.into(),
            scratch,
            environment: environment.map(|(name, value)| (name.to_owned(), value)).into(),
        }
    }

    /// The path of a file in the working folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.scratch.path().join("work").join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().expect("a file has a folder")).expect("the file's folder");
        std::fs::write(path, contents).expect("a file in the sandbox");
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// Copies a folder's contents into the working folder.
    pub fn copy(&self, folder: &Path) -> &Self {
        let status = Command::new("cp").arg("-R").arg(folder.join(".")).arg(self.path("")).status();
        assert!(status.is_ok_and(|status| status.success()), "cannot copy {}", folder.display());
        self
    }

    /// Saves a made-up estate as `snapshot.json`.
    pub fn with(&self, world: &World) -> &Self {
        self.write("snapshot.json", world.snapshot())
    }

    /// Sets a variable for every later command.
    pub fn set(&mut self, name: &str, value: impl Into<String>) -> &mut Self {
        self.environment.insert(name.to_owned(), value.into());
        self
    }

    pub fn unset(&mut self, name: &str) -> &mut Self {
        assert!(!matches!(name, "AWS_ENDPOINT_URL" | "AWS_EC2_METADATA_DISABLED"), "tests stay on loopback");
        self.environment.remove(name);
        self
    }

    /// Any program, in the working folder and with the sandbox's environment.
    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path("")).env_clear().envs(&self.environment).stdin(Stdio::null());
        command
    }

    /// `cotenant` with these arguments, not yet started.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.program(&self.binary);
        command.args(arguments);
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        self.command(arguments).output().expect("cotenant starts").into()
    }

    pub fn run_with_stdin(&self, arguments: &[&str], stdin: impl AsRef<[u8]>) -> Run {
        let mut command = self.command(arguments);
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .expect("cotenant starts");
        // A refusal may come before all of it is read.
        let _ = child.stdin.take().expect("stdin is piped").write_all(stdin.as_ref());
        child.wait_with_output().expect("cotenant ends").into()
    }

    /// The answer with `--format json`.
    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> Value {
        self.run(&[arguments, &["--format", "json"]].concat()).json()
    }

    /// The findings of one rule when the working folder is checked.
    #[track_caller]
    pub fn findings(&self, rule: &str) -> Vec<Value> {
        let answer = self.json(&["check"]);
        let findings = answer["findings"].as_array().expect("`check` lists findings");
        findings.iter().filter(|finding| finding["rule"] == rule).cloned().collect()
    }
}

/// A port of our own that hangs up on every caller, for tests that set no other endpoint.
fn dead_endpoint() -> &'static str {
    static URL: OnceLock<String> = OnceLock::new();
    URL.get_or_init(|| {
        let listener = TcpListener::bind("127.0.0.1:0").expect("a loopback port");
        let url = format!("http://{}", listener.local_addr().expect("a bound address"));
        std::thread::spawn(move || listener.incoming().for_each(drop));
        url
    })
}

/// A finished command. Its `Display` is a transcript for inline snapshots.
#[derive(Debug)]
pub struct Run {
    /// -1 when a signal ended it.
    pub exit: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { exit: output.status.code().unwrap_or(-1), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, exit: i32) -> Self {
        assert_eq!(self.exit, exit, "{self}");
        self
    }

    /// Asserts that stdout or stderr holds the text, however it was wrapped.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.has(text), "expected `{text}` in:\n{self}");
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(!self.has(text), "did not expect `{text}` in:\n{self}");
        self
    }

    fn has(&self, text: &str) -> bool {
        let unwrapped = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        [&self.stdout, &self.stderr].iter().any(|output| unwrapped(output).contains(&unwrapped(text)))
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("stdout is not JSON ({error}):\n{self}"))
    }
}

impl std::fmt::Display for Run {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "exit {}\n{}", self.exit, self.stdout)?;
        if self.stderr.is_empty() { Ok(()) } else { write!(f, "--- stderr\n{}", self.stderr) }
    }
}
