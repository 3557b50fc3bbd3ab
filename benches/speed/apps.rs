//! The apps, what is done in them, and recordings of that.

use std::path::{Path, PathBuf};

use retake_device::Cancel;
use retake_device_farm::{Farm, FarmSettings, PreparedApp};
use retake_record::RecordOptions;
use tempfile::TempDir;

pub const PHONE: &str = "pixel-8";

pub struct App {
    pub name: &'static str,
    /// Steps that can be repeated for ever, and begun at any even place.
    cycle: [Move; 6],
}

#[derive(Clone, Copy)]
enum Move {
    Tap(&'static str),
    Back,
    /// A tap at a point, in percent of the screen's width and height.
    At(u32, f32),
}

use Move::{At, Back, Tap};

/// The framework's own widgets, AppCompat, and Compose.
pub const APPS: [App; 3] = [
    App { name: "apidemos-5.0.0", cycle: [Tap("App"), Back, Tap("Graphics"), Back, Tap("Content"), Back] },
    App {
        name: "forecastie",
        cycle: [Tap("Later"), Tap("Today"), Tap("Later"), Tap("Tomorrow"), Tap("Today"), Tap("Tomorrow")],
    },
    App {
        name: "squircle",
        cycle: [At(30, 62.3), At(70, 62.3), At(30, 72.4), At(70, 72.4), At(20, 82.5), At(80, 82.5)],
    },
];

/// An app that is ready to be recorded, and a folder for its recordings.
pub struct Subject {
    app: &'static App,
    pub apk: PathBuf,
    prepared: PreparedApp,
    pub folder: TempDir,
}

impl Subject {
    pub fn new(app: &'static App, apk: &Path) -> anyhow::Result<Self> {
        let (farm, apk) = (Farm::open(FarmSettings::default())?, apk.canonicalize()?);
        Ok(Self { app, prepared: farm.prepare(&apk, &farm.user_key()?)?, apk, folder: tempfile::tempdir()? })
    }

    fn moves(&self, from: usize, count: usize) -> impl Iterator<Item = Move> {
        self.app.cycle.into_iter().cycle().skip(from).take(count)
    }

    /// A file for each of `(from, count, gap)`: a launch, and such moves. With no gap in milliseconds, each follows once
    /// the screen is still.
    pub fn recordings(&self, wanted: &[(usize, usize, Option<u64>)]) -> anyhow::Result<Vec<PathBuf>> {
        let farm = Farm::open(FarmSettings::default())?.keeping_warm();
        let record = |&(from, count, gap): &(usize, usize, Option<u64>)| {
            let file = self.folder.path().join(format!("{from}-{count}-{}.retake", gap.unwrap_or(0)));
            if !file.exists() {
                let lines: String = self.moves(from, count).map(command).collect();
                let text = format!("appId: ${{APP_ID}}\n---\n- launchApp\n{lines}");
                let mut flow = retake_script::parse_flow(text.as_bytes(), &Default::default())?;
                (0..).zip(&mut flow.commands).for_each(|(number, command)| command.at = gap.map(|gap| number * gap));
                let (options, cancel) = (RecordOptions::default(), Cancel::default());
                farm.record(&self.prepared, &PHONE.parse()?, &flow, &options, &file, &cancel)?;
            }
            Ok(file)
        };
        wanted.iter().map(record).collect()
    }
}

fn command(step: Move) -> String {
    match step {
        Tap(label) => format!("- tapOn: {label}\n"),
        Back => "- back\n".to_owned(),
        At(x, y) => format!("- tapOn: {{point: '{x}%,{y}%'}}\n"),
    }
}
