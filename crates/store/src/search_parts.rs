//! A search's share on one device: what a worker needs to do it, and what it found.

use std::collections::BTreeMap;

use diesel::prelude::*;
use retake_report::Outcome;
use retake_report::search::{SearchProgress, SearchResult};

use crate::columns::Parsed;
use crate::db::Conn;
use crate::error::Found;
use crate::files::{Quota, UPLOAD};
use crate::schema::{search_parts, searches};
use crate::searches::{OPTIONS, end_search};
use crate::{Content, Job, Result, RunId, Search, SearchId, SearchOptions, SearchPartId, State, StoredFile, Tenant};

/// The share of a search that one device does.
#[derive(Debug, Clone, PartialEq, Queryable, Selectable)]
#[diesel(table_name = search_parts)]
pub struct SearchPart {
    pub id: SearchPartId,
    pub search_id: SearchId,
    pub position: i32,
    pub device: String,
    pub state: State,
    #[diesel(deserialize_as = Parsed)]
    pub progress: Option<SearchProgress>,
    /// What it found. The paths are names for [`Tenant::search_file`].
    #[diesel(deserialize_as = Parsed)]
    pub result: Option<SearchResult>,
    /// The run that has a replay for each of the report's proofs, in order.
    pub run_id: Option<RunId>,
}

/// All that a worker needs to do one part of a search.
pub struct SearchInputs {
    pub search: Search,
    pub part: SearchPart,
    pub recording: Option<StoredFile>,
    /// The search's options, with the organization's stored secrets among its own.
    pub options: SearchOptions,
    pub mapping: Option<StoredFile>,
}

impl Tenant {
    pub fn search_parts(&self, search: &SearchId) -> Result<Vec<SearchPart>> {
        let mut parts = self.load_parts(&mut *self.read()?, search)?;
        parts.iter_mut().flat_map(|part| &mut part.result).for_each(|result| self.hide_app_data_in_search(result));
        Ok(parts)
    }

    fn load_parts(&self, conn: &mut Conn, search: &SearchId) -> Result<Vec<SearchPart>> {
        let own =
            search_parts::table.filter(search_parts::search_id.eq(search)).filter(search_parts::org_id.eq(&self.org));
        Ok(own.order(search_parts::position).select(SearchPart::as_select()).load(conn)?)
    }

    pub(crate) fn mark_part(&self, conn: &mut Conn, id: &SearchPartId, state: State) -> Result<()> {
        diesel::update(search_parts::table.find(id))
            .set((search_parts::state.eq(state), search_parts::progress.eq(None::<String>)))
            .execute(conn)?;
        let search: SearchId = search_parts::table.find(id).select(search_parts::search_id).first(conn)?;
        let unstarted = searches::table.find(search).filter(searches::state.eq(State::Queued));
        diesel::update(unstarted).set(searches::state.eq(State::Running)).execute(conn)?;
        Ok(())
    }
}

impl Job {
    /// Loads what this job's search needs. Returns `None` for a job that is no part of a search.
    pub fn search_inputs(&self) -> Result<Option<SearchInputs>> {
        let (tenant, Ok(id)) = (&self.tenant, self.subject.parse::<SearchPartId>()) else { return Ok(None) };
        let part: SearchPart =
            search_parts::table.find(id).select(SearchPart::as_select()).first(&mut tenant.read()?).found("search")?;
        let search = tenant.search(&part.search_id)?;
        let mapping = tenant.mapping(&search.build_id)?;
        let conn = &mut *tenant.read()?;
        let sealed: String =
            searches::table.find(&search.id).select(searches::sealed_options).first(conn).found("search")?;
        let mut options: SearchOptions = serde_json::from_str(&tenant.unseal(OPTIONS, &sealed)?)?;
        options.secrets = tenant.with_stored_secrets(conn, options.for_run())?.secrets;
        let recording = tenant.load_files(conn, search.id.as_str(), Some(UPLOAD))?.pop().map(|(_, file)| file);
        Ok(Some(SearchInputs { search, part, recording, options, mapping }))
    }

    pub fn report_progress(&self, progress: &SearchProgress) -> Result<()> {
        let running = search_parts::table.find(&self.subject).filter(search_parts::state.eq(State::Running));
        diesel::update(running)
            .set(search_parts::progress.eq(serde_json::to_string(progress)?))
            .execute(&mut self.tenant.read()?)?;
        Ok(())
    }

    /// Keeps what the part found, unless the lease has been lost. `files` are by the paths of the result.
    pub fn finish_part(
        &self,
        part: &SearchPart,
        result: &SearchResult,
        files: &BTreeMap<String, Content>,
        run: Option<&RunId>,
    ) -> Result<()> {
        let tenant = &self.tenant;
        tenant.write_with_contents(&files.values().collect::<Vec<_>>(), Quota::Waived, |conn| {
            self.complete(conn)?;
            files
                .iter()
                .try_for_each(|(name, content)| tenant.attach(conn, part.search_id.as_str(), name, &content.sha256))?;
            let end = (
                search_parts::state.eq(if result.cancelled { State::Cancelled } else { State::Finished }),
                search_parts::progress.eq(None::<String>),
                search_parts::result.eq(serde_json::to_string(result)?),
                search_parts::run_id.eq(run),
            );
            diesel::update(search_parts::table.find(&part.id)).set(end).execute(conn)?;
            let outcomes: Option<Vec<_>> =
                tenant.load_parts(conn, &part.search_id)?.into_iter().map(|part| Some(part.result?.outcome)).collect();
            outcomes.map_or(Ok(()), |outcomes| {
                end_search(conn, &part.search_id, State::Finished, Outcome::of_run(outcomes))
            })
        })
    }
}
