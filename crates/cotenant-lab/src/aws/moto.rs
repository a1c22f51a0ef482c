//! The one moto process of a test binary.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::OnceLock;

use crate::tool;

pub(super) struct Moto {
    pub port: u16,
    pub bridge_port: u16,
    /// It ends when its stdin closes, so it never outlives the tests, even if they are killed.
    _process: Child,
}

/// moto takes seconds to start, so tests share it, each in an account of its own.
pub(super) fn shared() -> &'static Moto {
    static MOTO: OnceLock<Moto> = OnceLock::new();
    MOTO.get_or_init(|| {
        let launcher = tool("moto_server").canonicalize().expect("moto_server exists");
        let mut process = Command::new(launcher.with_file_name("python3"))
            .args(["-c", include_str!("server.py")])
            .env_clear()
            .envs([("MOTO_EC2_LOAD_DEFAULT_AMIS", "false"), ("AWS_EC2_METADATA_DISABLED", "true")])
            .envs([("AWS_CONFIG_FILE", "/dev/null"), ("AWS_SHARED_CREDENTIALS_FILE", "/dev/null")])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("the Python beside moto_server starts");
        let mut line = String::new();
        BufReader::new(process.stdout.take().expect("stdout is piped")).read_line(&mut line).expect("moto speaks");
        let mut ports = line.split_whitespace().map(|port| port.parse().expect("a port"));
        let mut port = || ports.next().expect("moto started; its error is above");
        Moto { port: port(), bridge_port: port(), _process: process }
    })
}
