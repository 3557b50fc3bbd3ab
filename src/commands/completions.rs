//! `retake completions`: prints a shell's completion script.

use std::process::ExitCode;

use clap::CommandFactory;
use clap_complete::Shell;
use serde_json::json;

use crate::failure::Exit;
use crate::output::Output;

#[derive(clap::Args)]
pub struct Args {
    shell: Shell,
}

pub fn run(args: &Args, output: Output) -> Exit {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Arguments::command(), "retake", &mut script);
    let script = String::from_utf8_lossy(&script);
    output.result(&json!({"script": script}), || script.to_string());
    Ok(ExitCode::SUCCESS)
}
