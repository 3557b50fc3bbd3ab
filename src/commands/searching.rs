//! What `explore` and `races` share: their arguments, their folder, and how they end.

use std::fs;
use std::path::{Path, PathBuf};

use retake_apk::ApkInfo;
use retake_client::NewSearch;
use retake_client::http::parse_origin;
use retake_device::Cancel;
use retake_report::search::{
    CrashVerdict, Exploration, RaceReport, RaceVerdict, SearchPage, SearchReport, SearchResult,
};
use retake_store::SearchOptions;
use serde_json::json;

use crate::failure::{Exit, Failure};
use crate::files::{Files, ReportPaths, Reports};
use crate::inputs::{RunArgs, SecretValues, Variables, WriteArgs};
use crate::output::{Output, count, note};
use crate::progress::Status;
use crate::remote::connect;
use crate::start::StartArgs;

#[derive(clap::Args)]
pub struct SearchArgs {
    /// The folder for recordings and a report that opens in a browser [default: a temporary one]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    pub start: StartArgs,
    #[command(flatten)]
    pub secrets: SecretValues,
    #[command(flatten)]
    pub variables: Variables,
    #[command(flatten)]
    writing: WriteArgs,
    /// Search on this server, with the API token in RETAKE_TOKEN
    #[arg(long, value_name = "URL", value_parser = parse_origin, conflicts_with_all = ["key", "private_host", "stand_in", "trust"])]
    pub server: Option<String>,
    #[command(flatten)]
    pub running: RunArgs,
}

impl SearchArgs {
    pub fn options(&self) -> Result<SearchOptions, Failure> {
        let allow_hosts = self.running.allow_host.iter().map(ToString::to_string).collect();
        let allow_writes = self.writing.allow_writes;
        Ok(SearchOptions { secrets: self.secrets.read()?, allow_hosts, allow_writes, ..SearchOptions::default() })
    }

    /// Runs a search that reads this APK and perhaps a script, and sees to its reports if it fails.
    pub fn reporting(
        &self,
        apk: &PathBuf,
        script: Option<&PathBuf>,
        search: impl FnOnce(&mut Reports) -> Exit,
    ) -> Exit {
        let scripts = self.variables.with_sub_flows(script.into_iter().chain(self.start.files()));
        let paths = ReportPaths { out: self.out.clone(), junit: self.junit.clone(), summary: None };
        paths.around(Files::reading(scripts.iter().chain([apk])), search)
    }

    /// Writes a search's reports, prints its result and chooses the exit code. `url` is its page on a server.
    pub fn finish(
        &self,
        mut searched: SearchResult,
        url: Option<String>,
        app: &ApkInfo,
        (reports, folder): (&mut Reports, &Path),
        output: Output,
    ) -> Exit {
        let junit = searched.junit(url.as_deref());
        let cancelled = searched.cancelled.then(Failure::cancelled);
        let Some(report) = &mut searched.report else {
            cancelled.map_or(Ok(()), Err)?;
            return Err(Failure::with_outcome(
                searched.outcome,
                searched.outcome.name(),
                searched.reason.unwrap_or_default(),
            ));
        };
        searched
            .reason
            .iter()
            .for_each(|reason| note(&format!("warning: a device was not searched to the end: {reason}")));
        let sought = if matches!(report, SearchReport::Races(_)) { "Races" } else { "Crashes" };
        let title = format!("{sought} in {}", app.label.as_ref().unwrap_or(&app.package));
        let (page, index) = (
            SearchPage {
                title,
                report: Some(report),
                news: searched.reason.clone().into_iter().collect(),
                ..SearchPage::default()
            },
            folder.join("index.html"),
        );
        let write = || page.html().and_then(|html| fs::write(&index, html));
        reports.write_pages(|| write().map_err(|error| Failure::unwritable(&index, error)))?;
        reports.write_junit(|| Ok::<_, Failure>(junit))?;

        report.paths_mut().into_iter().for_each(|path| *path = folder.join(&path).display().to_string());
        let mut document = json!(report);
        (document["outcome"], document["report"], document["url"]) =
            (json!(searched.outcome), json!(index), json!(url));
        if let Some(Failure { code, detail, .. }) = &cancelled {
            (document["outcome"], document["code"], document["detail"]) = (json!(null), json!(code), json!(detail));
        }
        output.result(&document, || {
            let summary = match report {
                SearchReport::Crashes(found) => of_crashes(found),
                SearchReport::Races(found) => of_races(found),
            };
            format!("{summary}. Report: {}", url.unwrap_or_else(|| index.display().to_string()))
        });
        Ok(cancelled.map_or(searched.outcome.exit_code(), |it| it.exit_code).into())
    }
}

/// Runs a search on a server, and saves its files in `out`. Returns its result, and the address of its page.
pub fn on_server(
    server: &str,
    new: &NewSearch<'_>,
    out: &Path,
    status: &Status,
    cancel: &Cancel,
) -> anyhow::Result<(SearchResult, String)> {
    let client = connect(server, cancel)?;
    status.show("Uploading what the server lacks");
    let search = client.start_search(new)?;
    status.above(|| note(&format!("Watch it at {}", search.url)));
    let search = client.follow_search(
        search,
        |progress| status.show(progress.unwrap_or("Waiting for a device")),
        || note("The server did not take the cancellation, so the search may go on"),
    )?;
    let url = search.url.clone();
    Ok((client.download_search(search, out)?, url))
}

fn of_crashes(found: &Exploration) -> String {
    let mut text = String::new();
    for finding in &found.findings {
        text += &format!("{}: {}\n", finding.verdict.name(), finding.signature);
        let steps = finding.steps.iter().filter(|_| finding.recording.is_some());
        let reason = (finding.verdict != CrashVerdict::Verified).then_some(&finding.reason);
        text.extend(steps.chain(reason).chain(&finding.recording).map(|line| format!("    {line}\n")));
    }
    text.extend(found.devices.iter().flat_map(|tour| &tour.gaps).take(5).map(|gap| format!("warning: {gap}\n")));
    let verified = found.findings.iter().filter(|finding| finding.verdict == CrashVerdict::Verified).count();
    let (actions, activities) = (count(found.actions, "action"), &found.activities);
    format!(
        "{text}\n{actions}, {} of {} activities, {} ({verified} verified)",
        activities.visited,
        activities.total,
        count(found.findings.len(), "finding")
    )
}

fn of_races(found: &RaceReport) -> String {
    let mut text = String::new();
    for race in found.races.iter().filter(|race| race.verdict <= RaceVerdict::Undecided) {
        text += &format!("{}: {}\n", race.verdict.name(), race.location);
        let accesses = race
            .accesses
            .iter()
            .map(|access| format!("{} in {}", if access.writes { "written" } else { "read" }, access.place));
        text.extend(
            accesses.chain([race.reason.clone()]).chain(race.recording.clone()).map(|line| format!("    {line}\n")),
        );
    }
    text.extend(found.imported.iter().map(|one| format!("imported, {}: {}\n", one.verdict.name(), one.location)));
    let counts = RaceVerdict::ALL.map(|verdict| format!("{} {}", found.count(verdict), verdict.name()));
    format!("{text}\n{}: {}", count(found.races.len(), "report"), counts.join(", "))
}
