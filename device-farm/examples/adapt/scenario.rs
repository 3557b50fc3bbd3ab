//! A scenario is a flow that ends with checks. Those are its goal, which no replay is shown.

use std::fs;

use retake_device::{Device, Input, TimedInput, Until};
use retake_recording::journal::{Phase, Pointer, Touch};
use retake_recording::screen::Side;
use retake_recording::{Action, Check, Flow, Recording, Rect, Selector, Tree};
use retake_script::Env;

use crate::Failure;

const LEAST_STEPS: usize = 6;
const MAX_SCROLLS: usize = 5;

pub struct Scenario {
    /// `APP/FILE`, without the extension.
    pub name: String,
    pub app: String,
    pub flow: Flow,
}

impl Scenario {
    pub fn all() -> Result<Vec<Self>, Failure> {
        let mut all = Vec::new();
        for folder in fs::read_dir(retake_testkit::checkout().join("tests/scenarios"))? {
            let folder = folder?;
            let app = folder.file_name().to_string_lossy().into_owned();
            for file in fs::read_dir(folder.path()).into_iter().flatten() {
                let path = file?.path();
                let name = format!("{app}/{}", path.file_stem().unwrap_or_default().to_string_lossy());
                let flow = retake_script::load_flow(&path, &Env::new()).map_err(|error| format!("{name}: {error}"))?;
                all.push(Self { name, app: app.clone(), flow });
            }
        }
        all.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(all)
    }
}

pub struct Goal {
    checks: Vec<Check>,
    /// Every recorded screen, to tell which string resource a text came from.
    screens: Vec<Tree>,
}

impl Goal {
    /// Takes every check out of the recording. Those at its end are the goal.
    pub fn take_from(recording: &mut Recording) -> Result<Self, Failure> {
        let check = |action: &Action| if let Action::Check(check) = action { Some(check.clone()) } else { None };
        let checks: Vec<Check> = recording.steps.iter().rev().map_while(|step| check(&step.action)).collect();
        recording.steps.retain(|step| check(&step.action).is_none());
        if checks.is_empty() || recording.steps.len() < LEAST_STEPS {
            return Err(format!("it needs {LEAST_STEPS} steps and then a check").into());
        }
        let screens = recording.steps.iter().filter_map(|step| step.after);
        let screens = screens.map(|after| Ok(Tree::new(recording.screen(after.screen)?)?));
        Ok(Self { checks, screens: screens.collect::<Result<_, Failure>>()? })
    }

    /// The first check that does not hold. What is scrolled out of sight counts as there.
    pub fn missed(&self, device: &mut dyn Device) -> Result<Option<&Check>, Failure> {
        let mut screens = vec![Tree::new(device.screen()?)?];
        loop {
            let missed = self.checks.iter().find(|check| {
                let has =
                    |live| self.wordings(check.selector(), live).iter().any(|one| !one.find_anywhere(live).is_empty());
                screens.iter().any(has) != matches!(check, Check::Visible(_))
            });
            let live = &screens[screens.len() - 1];
            let list =
                live.open_nodes().filter(|&at| live[at].scrolls.contains(&Side::Down)).find_map(|at| live.shown(at));
            match list.filter(|_| matches!(missed, Some(Check::Visible(_))) && screens.len() <= MAX_SCROLLS) {
                Some(list) => screens.push(scrolled(device, list)?),
                None => return Ok(missed),
            }
        }
    }

    /// The selector, and the same with its text as the live screen has it from the same string resource.
    fn wordings(&self, selector: &Selector, live: &Tree) -> Vec<Selector> {
        let by_text = selector.text.as_deref().map(Selector::with_text);
        let recorded = self.screens.iter().flat_map(|tree| {
            by_text.iter().flat_map(|by_text| by_text.find_anywhere(tree)).flat_map(|at| &tree[at].strings)
        });
        let strings: Vec<&String> = recorded.collect();
        let translated = live.nodes().filter(move |(_, node)| node.strings.iter().any(|name| strings.contains(&name)));
        let reworded = translated.filter_map(|(_, node)| node.label()).map(Selector::literal);
        let mut selector = selector.clone();
        for (_, other) in &mut selector.relations {
            let showing = self.wordings(other, live).into_iter().find(|one| !one.find_anywhere(live).is_empty());
            *other = showing.unwrap_or_else(|| other.clone());
        }
        std::iter::once(selector.clone())
            .chain(reworded.map(|text| Selector { text: Some(text), ..selector.clone() }))
            .collect()
    }
}

/// Drags up by half of `list`, slowly.
fn scrolled(device: &mut dyn Device, list: Rect) -> Result<Tree, Failure> {
    let (x, y) = list.center();
    let touch = |(after, phase, share): (u64, Phase, f32)| {
        let pointers = vec![Pointer { id: 0, x, y: y + list.height() as f32 * share }];
        TimedInput { after, input: Input::Touch(Touch { phase, pointer: 0, pointers }) }
    };
    device.send(
        &[(0, Phase::Down, 0.25), (50, Phase::Move, 0.15), (100, Phase::Move, -0.25), (400, Phase::Up, -0.25)]
            .map(touch),
    )?;
    device.advance(Until::Settled { quiet: 400, limit: 3000 })?;
    Ok(Tree::new(device.screen()?)?)
}

/// Whether the two recordings of a scenario took other steps, or met screens that have other views or texts outside their lists.
pub fn differs(a: &Recording, b: &Recording) -> bool {
    let outline = |recording: &Recording| -> Vec<_> {
        let steps = recording.steps.iter().filter(|step| !step.to_string().starts_with("Scroll"));
        let views = |tree: Tree| -> Vec<_> {
            let fixed = tree.open_nodes().filter(|&at| tree.row_of(at).is_none() && !tree[at].is_virtual);
            fixed
                .map(|at| (tree[at].resource.clone(), tree[at].text.clone()))
                .filter(|it| *it != (None, None))
                .collect()
        };
        let screen = |after: retake_recording::step::After| Tree::new(recording.screen(after.screen).ok()?).ok();
        steps.map(|step| step.after.and_then(screen).map(views)).collect()
    };
    outline(a) != outline(b)
}
