//! The measures of one device.

use std::fs::File;
use std::io::BufWriter;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::Context;

use crate::Sample;
use crate::apps::{PHONE, Subject};
use crate::process::{jvms, output, retake, timed};
use crate::server::Server;

const STEPS: usize = 48;
/// A minute of steps at a person's pace.
const MINUTE: (usize, usize, Option<u64>) = (0, 24, Some(2500));
/// Time for a JVM to be reset.
const PAUSE: Duration = Duration::from_secs(2);

/// Times the translator beside Debian's `enjarify`, which runs on the interpreter that `PYTHON` names.
pub fn translation(subject: &Subject) -> anyhow::Result<Sample> {
    let redirects = retake_dex2jvm::Redirects::parse(include_str!("../../device-farm/virtual/redirects.txt"))?;
    let (ours, _) = timed(|| {
        let dex = retake_apk::Apk::open(&subject.apk)?.dex_files()?;
        let jar = BufWriter::new(File::create(subject.folder.path().join("classes.jar"))?);
        Ok(retake_dex2jvm::translate(&dex.iter().map(Vec::as_slice).collect::<Vec<_>>(), &redirects, jar)?)
    })?;
    let mut enjarify = Command::new("enjarify");
    enjarify.args(["--fast", "--force", "--output"]).arg(subject.folder.path().join("enjarify.jar")).arg(&subject.apk);
    let (baseline, _) = timed(|| output(&mut enjarify)).context("the baseline needs Debian's package enjarify")?;
    Ok(Sample { what: "Translating the app", ours, baseline: Some(baseline) })
}

/// Times starts and steps on a warm device beside those in a new JVM.
pub fn replays(subject: &Subject) -> anyhow::Result<[Sample; 5]> {
    let files = subject.recordings(&[(0, 0, None), (0, STEPS, None), MINUTE])?;
    let cold = cold_replay(subject, &files[0])?;
    let cold_step = (cold_replay(subject, &files[1])? - cold) / STEPS as f64;

    let server = Server::start(1)?;
    server.rest()?;
    let [launch, steps, minute] = [0, 1, 2].map(|which| server.upload("recordings", &files[which]));
    let (launch, steps, build) = (launch?, steps?, server.upload("builds", &subject.apk)?);
    server.rest()?;
    let run = |recording| {
        std::thread::sleep(PAUSE);
        server.run(&build, recording, 1)
    };
    // The first run with steps only warms the JVM.
    let [first, _, with_steps, again, minute] =
        [run(&launch)?, run(&steps)?, run(&steps)?, run(&launch)?, run(&minute?)?];
    let length = retake_recording::Recording::open(&files[2])?.steps.last().context("no steps")?.end() as f64 / 1000.0;
    Ok([
        Sample { what: "Cold `retake replay`", ours: cold, baseline: None },
        Sample { what: "A build's first run on an idle server", ours: first, baseline: Some(cold) },
        Sample { what: "A later run", ours: again, baseline: Some(cold) },
        Sample { what: "A step", ours: (with_steps - again) / STEPS as f64, baseline: Some(cold_step) },
        Sample { what: "A minute's recording", ours: minute, baseline: Some(length) },
    ])
}

/// The seconds that `retake replay` takes, from the start of its process.
fn cold_replay(subject: &Subject, recording: &Path) -> anyhow::Result<f64> {
    let mut replay = retake();
    replay.arg("replay").arg(&subject.apk).arg(recording).args(["--device", PHONE]);
    Ok(timed(|| output(&mut replay))?.0)
}

pub fn memory(subject: &Subject) -> anyhow::Result<String> {
    let (server, files) = (Server::start(0)?, subject.recordings(&[(0, 2, None)])?);
    let (build, recording) = (server.upload("builds", &subject.apk)?, server.upload("recordings", &files[0])?);
    let after = |replays| {
        server.run(&build, &recording, replays)?;
        std::thread::sleep(PAUSE);
        jvms(server.process.id()).pop().context("no JVM was kept")
    };
    let ((first_jvm, first), (last_jvm, last)) = (after(1)?, after(199)?);
    let which = if first_jvm == last_jvm { "the same JVM" } else { "a JVM that has replaced it" };
    Ok(format!("{first:.0} MiB after one replay; {last:.0} MiB in {which} after 200: {:.2} times", last / first))
}
