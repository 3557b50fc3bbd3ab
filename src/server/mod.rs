//! The commands that run a server, or look after one.

mod admin;
mod demo;
mod device_host;
mod serve;
mod settings;
mod stop;

use clap::Subcommand;

use crate::failure::{Exit, Failure};
use crate::output::Output;

#[derive(Subcommand)]
pub enum Command {
    /// Replay the sample app on a phone and a tablet, and print a link to the result
    Demo(demo::DemoArgs),
    /// Run the REST API, the portal, the workers and the devices
    Serve(Box<serve::ServeArgs>),
    /// Run only workers and devices, on a server's database and storage
    Worker(Box<serve::WorkerArgs>),
    /// Offer this machine's virtual and real devices to a server
    DeviceHost(Box<device_host::HostArgs>),
    /// Look after a server's organizations
    Admin(Box<admin::AdminArgs>),
}

pub fn run(command: Command, output: Output) -> Exit {
    let result = match command {
        Command::Demo(args) => demo::run(&args, output),
        Command::Serve(args) => serve::serve(&args),
        Command::Worker(args) => serve::work(&args),
        Command::DeviceHost(args) => device_host::run(&args),
        Command::Admin(args) => admin::run(&args, output),
    };
    result.map_err(|error| error.downcast().map_or_else(Failure::from, store_failure))
}

fn store_failure(error: retake_store::Error) -> Failure {
    use retake_store::Error::{Conflict, Invalid, NotFound, Setup};
    match error {
        Invalid { code, detail } | Conflict { code, detail } => Failure::bad_input(code, detail),
        NotFound(_) => Failure::bad_input("not_found", error),
        Setup(detail) => Failure::bad_input("bad_settings", detail),
        other => anyhow::Error::from(other).into(),
    }
}
