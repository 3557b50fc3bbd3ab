//! The baselines: plain Robolectric, and the enjarify that it uses.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Context;

use crate::apps::{Move, Subject};
use crate::process::{output, timed};

pub struct Spike {
    program: PathBuf,
    /// Where it keeps its libraries and translations.
    folder: PathBuf,
}

impl Spike {
    pub fn new(program: &Path) -> anyhow::Result<Self> {
        let folder =
            std::env::var_os("SPIKE_DIR").map_or(Path::new(env!("CARGO_TARGET_TMPDIR")).join("spike"), Into::into);
        Ok(Self { program: program.canonicalize()?, folder })
    }

    pub fn translation(&self, subject: &Subject) -> anyhow::Result<f64> {
        self.make_ready(subject)?;
        let mut enjarify = Command::new("pypy3");
        enjarify.current_dir(&self.folder).args(["-O", "-m", "enjarify.main", "--fast", "-f", "-o"]);
        Ok(timed(|| output(enjarify.arg(subject.folder.path().join("enjarify.jar")).arg(&subject.apk)))?.0)
    }

    /// The seconds to its first frame, and those of a step in the second half of `count`.
    pub fn start_and_step(&self, subject: &Subject, count: usize) -> anyhow::Result<(f64, f64)> {
        self.make_ready(subject)?;
        let steps = subject.moves(0, count).map(|step| match step {
            Move::Tap(label) => label.to_owned(),
            Move::Back => "@back".to_owned(),
            Move::At(x, _, y) => format!("@{},{}", x as f32 / 100.0, y / 100.0),
        });
        let printed = output(self.command(subject).args(steps))?;
        let uptime = |line: &str| Some(line.strip_prefix("SPIKE ")?.split(' ').next()?.parse::<f64>().ok()? / 1000.0);
        let frames: Vec<_> = printed.lines().filter(|line| line.contains(" png=")).filter_map(uptime).collect();
        let last = frames.get(count).context("the spike did not take every step")?;
        Ok((frames[0], (last - frames[count / 2]) / (count - count / 2) as f64))
    }

    fn make_ready(&self, subject: &Subject) -> anyhow::Result<()> {
        let jar = self.folder.join(subject.apk.with_extension("jar").file_name().unwrap_or_default());
        if jar.exists() { Ok(()) } else { output(&mut self.command(subject)).map(drop) }
    }

    fn command(&self, subject: &Subject) -> Command {
        let (mut command, target) = (Command::new(&self.program), subject.prepared.report.app.target_sdk);
        command.env("SPIKE_DIR", &self.folder).arg(&subject.apk).args([&target.to_string(), "phone"]);
        command
    }
}
