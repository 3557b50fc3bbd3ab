//! The `retake` command: arguments, progress and exit codes.

mod commands;
mod failure;
mod files;
mod help;
mod inputs;
mod interrupt;
mod output;
mod progress;
mod remote;
mod server;
mod signing;
mod start;

use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use commands::{
    calibrate, completions, devices, doctor, expectations, explore, export, import, inspect, minimize, races, record,
    replay, rewrite,
};
use failure::Failure;
use files::{Files, ReportPaths};
use output::Output;

/// Record an Android app once, replay it on any phone or tablet
#[derive(Parser)]
#[command(name = "retake", version)]
struct Arguments {
    /// Print one JSON document on standard output
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Record an app as you use it in a browser, or as a script plays
    Record(Box<record::Args>),
    /// Replay recordings on devices, and judge each
    Replay(Box<replay::Args>),
    /// List what each step of a recording expects, or change that
    Expectations(expectations::Args),
    /// Learn anew what changes by itself in a recording, as after an upgrade
    Calibrate(Box<calibrate::Args>),
    /// Find an app's crashes with no recording, prove them, and cut them down to a few steps
    Explore(Box<explore::Args>),
    /// Cut a recording of a crash down to the steps that it needs
    Minimize(Box<minimize::Args>),
    /// Find event races in a recording, flip them, and say which do harm
    Races(Box<races::Args>),
    /// Turn a Maestro flow, a Robo script, or a getevent or Monkey log into a recording
    Import(import::Args),
    /// Write a recording as a Maestro flow or a Robo script
    Export(export::Args),
    /// Describe an APK or a recording
    Inspect(inspect::Args),
    /// Write a signed copy of an APK with Retake's agent inside
    Rewrite(rewrite::Args),
    /// List the devices
    Devices(inputs::Adb),
    /// Check that this machine can run devices, or what works on a real one
    Doctor(doctor::Args),
    /// Print the script that completes commands and flags in a shell
    Completions(completions::Args),
    #[command(flatten)]
    Server(server::Command),
}

fn main() -> ExitCode {
    let matches = help::with_examples(Arguments::command()).try_get_matches();
    let Arguments { json, command } = match matches.and_then(|matches| Arguments::from_arg_matches(&matches)) {
        Ok(arguments) => arguments,
        Err(error) => return refuse(&error),
    };
    let output = Output { json };
    let result = match command {
        Command::Record(args) => record::run(&args, output),
        Command::Replay(args) => replay::run(&args, output),
        Command::Expectations(args) => expectations::run(&args, output),
        Command::Calibrate(args) => calibrate::run(&args, output),
        Command::Explore(args) => explore::run(&args, output),
        Command::Minimize(args) => minimize::run(&args, output),
        Command::Races(args) => races::run(&args, output),
        Command::Import(args) => import::run(&args, output),
        Command::Export(args) => export::run(&args, output),
        Command::Inspect(args) => inspect::run(&args, output),
        Command::Rewrite(args) => rewrite::run(&args, output),
        Command::Devices(adb) => devices::run(&adb, output),
        Command::Doctor(args) => doctor::run(&args, output),
        Command::Completions(args) => completions::run(&args, output),
        Command::Server(command) => server::run(command, output),
    };
    result.unwrap_or_else(|failure| output.fail(&failure))
}

/// Arguments that could not be read may still ask for JSON, and name the reports of an earlier run.
fn refuse(error: &clap::Error) -> ExitCode {
    if matches!(error.kind(), ErrorKind::DisplayHelp | ErrorKind::DisplayVersion) {
        error.exit();
    }
    let message = error.to_string();
    let first_paragraph = message.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
    let detail = first_paragraph.split_whitespace().collect::<Vec<_>>().join(" ");
    let (words, failure) = (Vec::from_iter(std::env::args_os()), || Failure::bad_input("bad_arguments", &detail));
    ReportPaths::of_words(&words).around(Files::reading::<&str>([]), |_| Err(failure())).ok();
    if words.iter().all(|word| word != "--json") {
        error.exit();
    }
    Output { json: true }.fail(&failure())
}
