//! How a run's replays are to be done. Options are stored as this JSON, encrypted since they may hold secrets.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::str::FromStr;

use retake_recording::UserPattern;
use retake_recording::streams::{BadChoice, Ignored, ScheduleMode, StreamName};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Build, Error, Recording, Result};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct RunOptions {
    pub pace: Pace,
    pub expect: Option<Expect>,
    /// Fail a replay whose screens differ from the recorded ones.
    pub strict: bool,
    /// Values for password fields, by name. They take the place of stored secrets of the same names.
    pub secrets: BTreeMap<String, String>,
    /// How many times to replay each recording on each device. The default is once.
    #[schema(value_type = Option<u32>, minimum = 1)]
    pub repeat: Option<NonZeroU32>,
    /// Fail a replay whose frames differ from its baseline. With no baseline, nothing is compared.
    pub fail_on_pixel_change: bool,
    /// Cancel the other replays once one has crashed or diverged.
    pub fail_fast: bool,
    /// The hosts that the app may reach: `api.example.com`, `*.example.com`, or either with `:PORT`.
    pub allow_hosts: Vec<String>,
    /// The text of a file of patterns: "to reach this, first tap that".
    pub patterns: Option<String>,
    /// The streams whose real sources answer in place of the recording, such as `network`, or `all`.
    pub live: Vec<String>,
    /// Whether to keep the recorded order of events: `auto` (the default), `on`, `strict` or `off`.
    pub schedule: Option<String>,
    /// What snapshots are not compared in: `id:NAME`, `key:NAME`, or `region:LEFT,TOP,RIGHT,BOTTOM` in percent.
    pub ignore: Vec<String>,
}

/// `recorded` keeps the recorded time between steps; `fast` goes on as soon as the app is ready.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Pace {
    #[default]
    Recorded,
    Fast,
}

/// With `crash`, a replay passes only when the recorded crash recurs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Expect {
    Crash,
}

impl RunOptions {
    pub fn user_patterns(&self) -> Result<Vec<UserPattern>> {
        let parsed =
            self.patterns.as_ref().map_or(Ok(Vec::new()), |text| retake_script::parse_patterns(text.as_bytes()));
        parsed.map_err(|error| Error::Invalid { code: "bad_patterns", detail: format!("in the patterns, {error}") })
    }

    /// Parses `live`, `schedule` and `ignore`.
    pub fn about_streams(&self) -> Result<(Vec<StreamName>, ScheduleMode, Vec<Ignored>)> {
        fn parse<T: FromStr<Err = BadChoice>>(text: impl AsRef<str>) -> Result<T> {
            text.as_ref()
                .parse()
                .map_err(|error: BadChoice| Error::Invalid { code: "bad_options", detail: error.to_string() })
        }
        let schedule = self.schedule.as_ref().map(parse).transpose()?.unwrap_or_default();
        Ok((
            self.live.iter().map(parse).collect::<Result<_>>()?,
            schedule,
            self.ignore.iter().map(parse).collect::<Result<_>>()?,
        ))
    }

    /// Refuses at once what no device could replay.
    pub(crate) fn check(&self, recording: &Recording, build: &Build) -> Result<()> {
        let refuse = |code, problem: String| {
            Err(Error::Invalid { code, detail: format!("the recording {:?} {problem}", recording.name) })
        };
        if !recording.package.is_empty() && recording.package != build.package {
            return refuse("wrong_app", format!("is of {}, but the build is of {}", recording.package, build.package));
        }
        if let Some(name) = recording.secrets.iter().find(|&name| !self.secrets.contains_key(name)) {
            return refuse("missing_secret", format!("needs the secret {name:?}; store it, or give it in the options"));
        }
        if recording.steps == 0 {
            return refuse("empty_recording", "has no steps".to_owned());
        }
        if self.expect == Some(Expect::Crash) && !recording.crashes {
            return refuse("no_recorded_crash", "has no crash to expect".to_owned());
        }
        Ok(())
    }
}
