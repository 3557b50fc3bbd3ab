//! One recording's page: its steps, the changes that can be made to them, and the form that replays it.

use std::collections::BTreeSet;

use actix_web::web::{Path, Query, ServiceConfig};
use actix_web::{HttpRequest, get, post};
use askama::Template;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use retake_device::Frame;
use retake_recording::{Check, Edit, EditError, Selector, Step};
use retake_report::page;
use retake_script::ExportFormat;
use retake_store::{BuildFilter, Content, NewRecording, PageRequest, Recording, Scope};
use serde::Deserialize;

use super::files::SMALL_SIDE;
use super::recordings::Opened;
use super::starting::RunForm;
use super::visit::{Fields, SubmittedForm, Visit, text_of};
use super::{PageResult, words};
use crate::problem::{Problem, Result};

const STEPS_ON_A_PAGE: usize = 20;
const BUILDS_OFFERED: u32 = 20;
const TEXTS_OFFERED: usize = 40;
/// How much of a name a copy keeps, which leaves room for its number.
const COPIED_NAME_CHARS: usize = 180;

pub fn routes(config: &mut ServiceConfig) {
    config.service(show).service(edit);
}

#[derive(Template)]
#[template(path = "portal/recording.html")]
struct RecordingPage<'a> {
    visit: &'a Visit,
    recording: &'a Recording,
    content: &'a retake_recording::Recording,
    steps: Vec<StepRow>,
    earlier: Option<usize>,
    later: Option<usize>,
    /// Each format's name, its part of the address, and what an export to it loses.
    exports: Vec<(&'static str, &'static str, Vec<String>)>,
    form: RunForm,
}

struct StepRow {
    index: usize,
    description: String,
    /// The step's frame, as a PNG in Base64. A request for each would open the recording each time.
    picture: Option<String>,
    /// What a check could name.
    texts: BTreeSet<String>,
}

impl StepRow {
    fn of(recording: &retake_recording::Recording, index: usize, step: &Step) -> Result<Self> {
        let png = step.after.and_then(|after| after.frame).map(|frame| recording.blob(frame)).transpose()?;
        let picture =
            png.and_then(|png| Frame::from_png(&png)).map(|it| STANDARD.encode(it.within(SMALL_SIDE).to_png()));
        let tree = step.after.map(|after| recording.tree(after.screen)).transpose()?.unwrap_or_default();
        let shown = tree.open_nodes().filter(|&at| tree.shown(at).is_some()).filter_map(|at| tree[at].label());
        let texts = shown.filter(|text| text.len() <= 200).take(TEXTS_OFFERED).map(str::to_owned).collect();
        Ok(Self { index, description: step.to_string(), picture, texts })
    }
}

#[derive(Deserialize)]
struct StepQuery {
    #[serde(default)]
    step: usize,
}

#[get("/recordings/{id}")]
async fn show(request: HttpRequest, id: Path<String>, place: Query<StepQuery>) -> PageResult {
    Visit::page(&request, Scope::Read, move |visit| {
        let Opened { stored, content, folder: _folder } = &Opened::new(visit, &id.parse()?)?;
        let first = place.step.min(content.steps.len().saturating_sub(1)) / STEPS_ON_A_PAGE * STEPS_ON_A_PAGE;
        let shown = content.steps.iter().enumerate().skip(first).take(STEPS_ON_A_PAGE);
        let of_app =
            BuildFilter { package: Some(stored.package.clone()).filter(|it| !it.is_empty()), ..BuildFilter::default() };
        let builds = visit.tenant.builds(&of_app, &PageRequest::first(BUILDS_OFFERED))?.items;
        let formats = [("Maestro flow", "maestro", ExportFormat::Maestro), ("Robo script", "robo", ExportFormat::Robo)];
        let exports = formats
            .into_iter()
            .map(|(name, path, format)| Ok((name, path, retake_script::export(content, format)?.losses)));
        text_of(&RecordingPage {
            visit,
            recording: stored,
            content,
            steps: shown.map(|(index, step)| StepRow::of(content, index, step)).collect::<Result<_>>()?,
            earlier: first.checked_sub(1),
            later: Some(first + STEPS_ON_A_PAGE).filter(|&next| next < content.steps.len()),
            exports: exports.collect::<Result<_>>()?,
            form: RunForm::new(visit, builds, std::slice::from_ref(stored))?,
        })
    })
    .await
}

fn asked_edit(sent: &Fields, step: usize) -> Result<Edit> {
    let named = || sent.get("text").map(|text| Selector::with_text(&Selector::literal(&text)));
    let named = || named().ok_or_else(|| Problem::invalid("a check needs a text"));
    Ok(match sent.text("edit").as_str() {
        "end" => Edit::EndAfter(step),
        "remove" => Edit::Remove(step),
        "visible" => Edit::CheckAfter(step, Check::Visible(named()?)),
        "not_visible" => Edit::CheckAfter(step, Check::NotVisible(named()?)),
        _ => return Err(Problem::invalid("the form names no edit")),
    })
}

/// Gives `Login (edited)` for `Login`, and `Login (edited 2)` for that.
fn name_of_copy(name: &str) -> String {
    let edited = name.strip_suffix(')').and_then(|rest| rest.rsplit_once(" (edited"));
    let counted = edited.and_then(|(original, count)| match count {
        "" => Some((original, 1)),
        count => Some((original, count.strip_prefix(' ')?.parse::<u16>().ok()?)),
    });
    let (original, number) =
        counted.map_or((name, String::new()), |(original, count)| (original, format!(" {}", u32::from(count) + 1)));
    format!("{} (edited{number})", original.chars().take(COPIED_NAME_CHARS).collect::<String>())
}

/// Edits a recording. Runs and suites refer to a recording as it was, so each edit makes a copy.
#[post("/recordings/{id}/edit")]
async fn edit(request: HttpRequest, id: Path<String>, sent: SubmittedForm) -> PageResult {
    Visit::act(&request, Scope::Edit, move |visit| {
        let (Opened { stored, mut content, folder }, step) =
            (Opened::new(visit, &id.parse()?)?, sent.required("step")?);
        content.edit(asked_edit(&sent, step)?).map_err(|error| match error {
            EditError::Recording(error) => error.into(),
            error => Problem::invalid(error),
        })?;
        let file = folder.path().join("edited.retake");
        content.save(&file)?;
        let copy = NewRecording::of(&content, name_of_copy(&stored.name), stored.tags);
        let copy = visit.tenant.add_recording(&copy, &Content::of(&file)?, None)?;
        Ok(format!("/recordings/{}?step={step}#steps", copy.id))
    })
    .await
}
