//! What the REST API and the portal share of searches: asking for one, and keeping its paths.

use retake_explore::{InputRule, StrategyName, TextPattern};
use retake_recording::Recording;
use retake_report::search::{SearchReport, SearchResult};
use retake_store::{
    Content, ListKind, NamedList, NewRecording, NewSearch, SearchId, SearchKind, SearchOptions, SearchPart, Tags,
    Tenant,
};
use serde::Deserialize;
use utoipa::ToSchema;

use crate::App;
use crate::device_names::{checked_device, checked_hosts};
use crate::problem::{Problem, Result};

/// On a server, exploring ends after so many seconds whatever is asked.
const MAX_SECONDS: u32 = 3600;
const MAX_FLIPS: u32 = 1000;
const MAX_RULES: usize = 100;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SearchRequest {
    pub kind: SearchKind,
    /// A build's id.
    pub build: String,
    /// A recording's id: the one to look for races in, or the one whose data an exploration begins with.
    pub recording: Option<String>,
    /// One for races. The default is `pixel-8`.
    #[serde(default)]
    pub devices: Vec<String>,
    /// The name of a matrix, whose devices are added.
    pub matrix: Option<String>,
    pub options: Option<SearchOptions>,
}

impl SearchRequest {
    pub fn into_search(self, tenant: &Tenant, most_devices: usize, origin: String) -> Result<NewSearch> {
        let (kind, mut options, mut devices) = (self.kind, self.options.unwrap_or_default(), self.devices);
        devices.extend(
            self.matrix
                .map(|name| tenant.list(ListKind::Matrix, &name))
                .transpose()?
                .into_iter()
                .flat_map(|list| list.items),
        );
        devices.extend(devices.is_empty().then(|| "pixel-8".to_owned()));
        let refusals = [
            (devices.len() > most_devices, format!("a search may have {most_devices} devices")),
            (kind == SearchKind::Races && devices.len() > 1, "races are looked for on one device".to_owned()),
            (
                (kind == SearchKind::Races || options.script) && self.recording.is_none(),
                "this search needs a recording".to_owned(),
            ),
            (options.seconds > Some(MAX_SECONDS), format!("a search may explore for {MAX_SECONDS} seconds")),
            (options.max_flips > Some(MAX_FLIPS), format!("a search may have {MAX_FLIPS} flips")),
            (options.inputs.len() + options.avoid.len() > MAX_RULES, format!("a search may have {MAX_RULES} rules")),
        ];
        if let Some((_, why)) = refusals.into_iter().find(|refusal| refusal.0) {
            return Err(Problem::refused("bad_options", why));
        }
        let rules = options
            .inputs
            .iter()
            .map(|rule| rule.parse::<InputRule>().err())
            .chain(options.avoid.iter().map(|text| text.parse::<TextPattern>().err()));
        if let Some(error) =
            rules.chain(options.strategy.iter().map(|name| name.parse::<StrategyName>().err())).flatten().next()
        {
            return Err(Problem::refused("bad_options", error));
        }
        checked_hosts(&options.allow_hosts)?;
        if options.actions.is_some() {
            options.seconds.get_or_insert(MAX_SECONDS);
        }
        let devices = devices.iter().map(|name| checked_device(tenant, name)).collect::<Result<_>>()?;
        Ok(NewSearch {
            kind,
            build: self.build.parse()?,
            recording: self.recording.map(|id| id.parse()).transpose()?,
            devices,
            options,
            origin,
        })
    }
}

/// Merges what the parts that have ended have found.
pub fn found_by(parts: &[SearchPart]) -> Option<SearchResult> {
    SearchResult::merged(parts.iter().filter_map(|part| part.result.clone()))
}

impl App {
    /// Makes a recording of each way to an activity, and a suite of those.
    pub(crate) fn keep_paths(&self, tenant: &Tenant, id: &SearchId, suite: &str) -> Result<NamedList> {
        retake_store::checked_name("name", suite)?;
        let paths = match found_by(&tenant.search_parts(&tenant.search(id)?.id)?).and_then(|found| found.report) {
            Some(SearchReport::Crashes(found)) if !found.paths.is_empty() => found.paths,
            _ => {
                return Err(retake_store::Error::Conflict {
                    code: "no_paths",
                    detail: "this search has reached no activity".to_owned(),
                }
                .into());
            }
        };
        let (scratch, mut ids) = (self.store.scratch()?, Vec::new());
        for path in paths {
            let file = tenant.search_file(id, &path.recording)?.local(&scratch.path().join(ids.len().to_string()))?;
            let recording = Recording::open_with(&file, &self.settings.limits.recording).map_err(Problem::internal)?;
            let name = retake_store::as_name(&format!("To {}", path.activity.rsplit('.').next().unwrap_or_default()));
            ids.push(
                tenant
                    .add_recording(
                        &NewRecording::of(&recording, name, Tags::typed("explored")),
                        &Content::of(&file)?,
                        None,
                    )?
                    .id
                    .to_string(),
            );
        }
        Ok(tenant.set_list(ListKind::Suite, suite, ids)?)
    }
}
