//! Which replays the benchmark makes.

use crate::Failure;
use crate::baseline::Baseline;
use crate::sabotage::Fault;
use crate::scenario::Scenario;

pub const PHONE: &str = "pixel-8";
pub const TABLET: &str = "pixel-tablet";
pub const DEVICES: [&str; 5] = [PHONE, "small-phone", "pixel-fold", "nexus-7", TABLET];
/// Each recording goes to the other kind of device, in another language and with larger text.
const FOREIGN: [(&str, &str); 2] =
    [(PHONE, "pixel-tablet,locale=de,font-scale=1.3"), (TABLET, "pixel-8,locale=ar,font-scale=1.3")];
/// The scenarios of the first are replayed only on the second.
pub const BUILDS: (&str, &str) = ("apidemos-3.3.1", "apidemos-5.0.0");

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Part {
    /// Each recording on each device
    Devices,
    /// Under another locale and font scale
    Locale,
    /// On the same app taken for another build, so that all of it is compared
    Rebuilt,
    /// On a later build of the app
    LaterBuild,
    /// On builds with a fault, which must not pass
    Faults,
    /// Like `devices`, by each baseline
    Baselines,
}

pub struct Case<'a> {
    pub part: Part,
    pub scenario: &'a Scenario,
    pub from: &'static str,
    pub to: &'static str,
    /// The app that it is replayed on.
    pub app: String,
    pub baseline: Option<Baseline>,
    pub fault: Option<Fault>,
}

impl Case<'_> {
    pub fn name(&self) -> String {
        let how = self.baseline.map(|it| it.name().to_owned()).or(self.fault.as_ref().map(Fault::to_string));
        let how = how.map(|how| format!(" ({how})")).unwrap_or_default();
        format!("{}, {} to {}{how}", self.scenario.name, self.from, self.to)
    }
}

pub fn all<'a>(scenarios: &'a [Scenario], parts: &[Part]) -> Result<Vec<Case<'a>>, Failure> {
    let (mut cases, faults) = (Vec::new(), Fault::all()?);
    for scenario in scenarios {
        let app = || scenario.app.clone();
        let case = |part, from, to| Case { part, scenario, from, to, app: app(), baseline: None, fault: None };
        if scenario.app == BUILDS.0 {
            cases.extend([PHONE, TABLET].map(|to| Case { app: BUILDS.1.into(), ..case(Part::LaterBuild, PHONE, to) }));
            continue;
        }
        for (from, to) in [PHONE, TABLET].into_iter().flat_map(|from| DEVICES.map(|to| (from, to))) {
            cases.push(case(Part::Devices, from, to));
            cases.extend(Baseline::ALL.map(|it| Case { baseline: Some(it), ..case(Part::Baselines, from, to) }));
        }
        cases.extend([PHONE, TABLET].map(|to| case(Part::Rebuilt, PHONE, to)));
        cases.extend(FOREIGN.map(|(from, to)| case(Part::Locale, from, to)));
        for (_, fault) in faults.iter().filter(|(name, _)| *name == scenario.name) {
            cases
                .extend([PHONE, TABLET].map(|to| Case { fault: Some(fault.clone()), ..case(Part::Faults, PHONE, to) }));
        }
    }
    cases.retain(|case| parts.contains(&case.part));
    Ok(cases)
}
