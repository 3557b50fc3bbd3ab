//! What the commands that use a server share: connecting to it, and showing the progress of a run.

use retake_client::{Client, Replay, Run};
use retake_device::Cancel;
use retake_store::State;

use crate::failure::Failure;
use crate::inputs;
use crate::output::count;
use crate::progress::Status;

/// Makes a client of the server that `--server` names, with the token in the environment.
pub fn connect(origin: &str, cancel: &Cancel) -> anyhow::Result<Client> {
    let missing = || Failure::bad_input("missing_token", "--server needs an API token in RETAKE_TOKEN");
    Client::new(origin, &inputs::token().ok_or_else(missing)?, cancel.clone())
}

/// Waits for a run to end, and gives each replay to `finished` with its index as soon as it has ended.
pub fn follow(
    client: &Client,
    run: Run,
    status: &Status,
    finished: impl FnMut(usize, &Replay) -> anyhow::Result<()>,
) -> anyhow::Result<Run> {
    let show = |run: &Run, done: usize| {
        let doing = if run.state == State::Queued { "Waiting for a device for" } else { "Running" };
        status.show(&format!("{doing} {}: {done} done", count(run.replays.len(), "replay")));
    };
    client.follow_run(run, show, finished).inspect(|_| status.clear())
}
