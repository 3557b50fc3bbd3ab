//! Finds what an app contains that the virtual device lacks. It matters only if a recording gets there.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use retake_apk::{Apk, Error};
use retake_dex::opcode::Pool;
use retake_dex::{Dex, mutf8};
use serde::{Deserialize, Serialize};

/// The registry of features, from which the virtual device also takes its words for a missing one.
const REGISTRY: &str = include_str!("../virtual/src/main/resources/dev/retake/device/host/features.json");
/// Code of these packages wraps the platform, and runs only if the app's own code asks.
const WRAPPERS: [&str; 2] = ["android/support/", "androidx/"];
/// The most places that are named for a feature, which are enough to find it and fit on a line.
const MAX_EXAMPLES: usize = 3;
/// The most bytes of a class's name that are shown, since the app chooses it.
const MAX_NAME_BYTES: usize = 200;

static MISSING: LazyLock<Vec<Feature>> = LazyLock::new(|| {
    let all: Vec<Feature> = serde_json::from_str(REGISTRY).expect("the registry is part of the program");
    all.into_iter().filter(|feature| !feature.supported).collect()
});

/// An entry of the registry.
#[derive(Deserialize)]
struct Feature {
    code: String,
    supported: bool,
    words: String,
    /// The starts of the calls that use it, each a class's descriptor and then a method's name.
    #[serde(default)]
    calls: Vec<String>,
    /// Whether every native library in an app uses it.
    #[serde(default)]
    native_libraries: bool,
}

/// A feature that an app contains and the virtual device lacks.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FeatureUse {
    pub code: &'static str,
    pub what: &'static str,
    /// A few of the classes or files that have it. They are the app's own text.
    pub found_in: Vec<String>,
}

/// Returns what may need a real device. Calls that the app makes by reflection are not seen.
pub fn forecast(app: &Apk) -> Result<Vec<FeatureUse>, Error> {
    let libraries: BTreeSet<String> = app.info().native_libraries.values().flatten().cloned().collect();
    let mut users: Vec<_> = MISSING
        .iter()
        .map(|feature| if feature.native_libraries { libraries.clone() } else { BTreeSet::new() })
        .collect();
    for file in app.own_dex_files()? {
        let damaged = |error| Error::bad_input("damaged_dex", error);
        Dex::parse(&file.bytes).map_err(damaged)?.iter().for_each(|dex| find_callers(dex, &mut users));
    }
    let used = MISSING.iter().zip(users).filter(|(_, places)| !places.is_empty());
    Ok(used
        .map(|(feature, places)| FeatureUse {
            code: &feature.code,
            what: &feature.words,
            found_in: places.into_iter().take(MAX_EXAMPLES).collect(),
        })
        .collect())
}

/// Adds the classes that call each missing feature to its set in `users`.
fn find_callers(dex: &Dex, users: &mut [BTreeSet<String>]) {
    let feature_of = |class, name| {
        let (class, name) = (dex.descriptor(class).ok()?, dex.string(name).ok()?);
        let begins = |start: &String| class.iter().chain(name).take(start.len()).eq(start.as_bytes());
        MISSING.iter().position(|feature| feature.calls.iter().any(begins))
    };
    let features: Vec<_> = dex.methods.iter().map(|method| feature_of(method.class, method.name)).collect();
    for class in &dex.classes {
        let Ok(name) = dex.class_name(class.ty) else { continue };
        if WRAPPERS.iter().any(|package| name.starts_with(package.as_bytes())) {
            continue;
        }
        let code = class.methods.iter().flat_map(|method| &method.code).flat_map(|code| code.instructions()).flatten();
        for feature in code
            .filter(|it| it.info.pool == Some(Pool::Method))
            .filter_map(|call| *features.get(call.index as usize)?)
        {
            if users[feature].len() < MAX_EXAMPLES {
                users[feature].insert(mutf8::decode(&name[..name.len().min(MAX_NAME_BYTES)]).replace('/', "."));
            }
        }
    }
}
