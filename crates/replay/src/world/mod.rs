//! The host's side of an app's sources: what the agent is to record, replay or be fed, and when each step begins.

mod tape;
mod timeline;

use std::collections::HashMap;
use std::fs;
use std::io;

use retake_device::{Cue, FlipPlan, Plan, Profile, World};
use retake_privacy::{Redactor, VARYING_NAMES};
use retake_recording::world::{AppState, Feed, STREAMS, ScheduleMode, Watch};
use retake_recording::{Recording, RecordingError, Screen, Secrets};
use retake_verdict::Outputs;
use tempfile::TempDir;

use crate::options::{Pace, ReplayOptions};
pub(crate) use timeline::Timeline;

/// What the agent is told and given for one run.
pub struct Staging {
    world: World,
    /// Holds the world's folder, and beside it what only the host reads.
    own: TempDir,
    cues: Vec<Cue>,
    snapshots: HashMap<usize, Vec<String>>,
    launches: u32,
    /// The recording's.
    pub(crate) outputs: Outputs,
}

impl Staging {
    fn new(plan: Plan, state: Option<&AppState>, secrets: &Secrets) -> io::Result<Self> {
        let own = tempfile::Builder::new().prefix("retake-").tempdir()?;
        let folder = own.path().join("world");
        fs::create_dir(&folder)?;
        state
            .map(|state| fs::write(folder.join("state.zip"), state.revealed(secrets).map_err(io::Error::other)?))
            .transpose()?;
        let plan = Plan { restore: state.is_some(), private_names: VARYING_NAMES, ..plan };
        Ok(Self {
            world: World { folder, plan },
            own,
            cues: Vec::new(),
            snapshots: HashMap::new(),
            launches: 0,
            outputs: Outputs::default(),
        })
    }

    pub fn to_record(feeds: &[Feed], watch: &[Watch], state: Option<&AppState>, secrets: &Secrets) -> io::Result<Self> {
        let (feeds, watch) = (feeds.to_vec(), watch.to_vec());
        Self::new(
            Plan { record: true, observe: true, snapshots: true, feeds, watch, ..Plan::default() },
            state,
            secrets,
        )
    }

    pub fn to_restore(state: &AppState, secrets: &Secrets) -> io::Result<Self> {
        Self::new(Plan::default(), Some(state), secrets)
    }

    pub fn to_replay(
        recording: &Recording,
        options: &ReplayOptions,
        profile: &Profile,
        flip: Option<FlipPlan>,
        redactor: &mut Redactor,
    ) -> Result<Self, RecordingError> {
        let has_streams = recording.header.streams;
        let is_replayed = |stream: &&str| has_streams && !options.live.iter().any(|live| live.covers(stream));
        let schedule = (has_streams && keeps_order(recording, options, profile)).then_some("schedule");
        let is_cued = has_streams || flip.is_some();
        let plan = Plan {
            replay: STREAMS.into_iter().filter(is_replayed).chain(schedule).collect(),
            ends_in_crash: recording.crash.is_some() && flip.is_none(),
            // Even a script's requests are followed, since they tell which values of its log are credentials.
            observe: true,
            snapshots: has_streams && options.pace == Pace::Recorded && flip.is_none(),
            flip,
            watch: recording.header.watch.clone(),
            ..Plan::default()
        };
        let staging = Self::new(plan, recording.state(), &options.secrets)?;
        let tape = tape::lay_out(recording, options, &staging.world.folder, staging.own.path(), redactor)?;
        Ok(Self {
            cues: if is_cued { tape.cues } else { Vec::new() },
            snapshots: tape.snapshots,
            outputs: tape.outputs,
            ..staging
        })
    }

    /// Has the app read a later time than the recorded one, and draw other random numbers.
    pub(crate) fn shift(&mut self, recording: &Recording, millis: i64) {
        let (plan, mut dated) = (&mut self.world.plan, self.cues.iter_mut().filter(|cue| cue.wall != 0).peekable());
        // A recording of format 1 does not say which date the app was given, so any other will do.
        let other_date = recording.header.clock.filter(|_| dated.peek().is_none());
        plan.feeds.extend(other_date.map(|clock| Feed::Clock { wall: clock.wall as i64 + millis, zone: None }));
        dated.for_each(|cue| cue.wall = cue.wall.saturating_add(millis));
        plan.replay.retain(|stream| *stream != "random");
        plan.reseeds = true;
    }

    pub fn cue(&self, step: usize) -> Option<Cue> {
        self.cues.get(step).cloned()
    }

    /// For a launch that is about to be made.
    pub fn launch(&mut self, cue: Option<Cue>) -> &World {
        let plan = &mut self.world.plan;
        plan.restore &= self.launches == 0;
        plan.launch = self.launches;
        cue.into_iter().for_each(|cue| plan.cue = cue);
        self.launches += 1;
        &self.world
    }

    /// A later process gets the latest feed of each kind too.
    pub fn keep(&mut self, feed: Feed) {
        let feeds = &mut self.world.plan.feeds;
        feeds.retain(|earlier| std::mem::discriminant(earlier) != std::mem::discriminant(&feed));
        feeds.push(feed);
    }

    /// Each is given once.
    pub fn take_snapshot(&mut self, step: usize, name: &str) -> Option<Screen> {
        let names = self.snapshots.get_mut(&step)?;
        let index = names.iter().position(|recorded| recorded == name)?;
        names[index].clear();
        serde_json::from_slice(&fs::read(self.own.path().join(tape::snapshot_file(step, index))).ok()?).ok()
    }
}

/// Another build or layout has other events, and waiting for the recorded ones would only slow it down.
fn keeps_order(recording: &Recording, options: &ReplayOptions, profile: &Profile) -> bool {
    let is_same_build = options.is_of_recorded_build(recording);
    let is_same_screen = recording.header.device.as_ref().is_some_and(|device| {
        ((device.width, device.height), device.font_scale, &device.locale)
            == (profile.screen_size(), profile.font_scale, &profile.locale)
    });
    match options.schedule {
        ScheduleMode::Auto => {
            recording.crash.is_some() || (is_same_build && is_same_screen && options.pace == Pace::Recorded)
        }
        ScheduleMode::On | ScheduleMode::Strict => true,
        ScheduleMode::Off => false,
    }
}
