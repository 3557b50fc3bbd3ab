//! Searches for crashes or races: one build, and a part for each device.

use diesel::prelude::*;
use retake_report::Outcome;
use serde::Serialize;

use crate::columns::{Parsed, int};
use crate::db::Conn;
use crate::error::Found;
use crate::files::UPLOAD;
use crate::real_devices::parse_choice;
use crate::schema::{jobs, search_parts, searches};
use crate::{BuildId, Error, IdempotencyKey, Page, PageRequest, Queue, RecordingId, Result, SearchId, SearchKind};
use crate::{SearchOptions, SearchPartId, State, StoredFile, Tenant, Time};

pub(crate) const OPTIONS: &str = "search options";

/// A search of one build for crashes or races.
#[derive(Debug, Clone, PartialEq, Queryable, Selectable)]
#[diesel(table_name = searches)]
pub struct Search {
    pub id: SearchId,
    pub build_id: BuildId,
    pub kind: SearchKind,
    pub origin: String,
    pub state: State,
    #[diesel(deserialize_as = Parsed)]
    pub outcome: Option<Outcome>,
    pub created_at: Time,
    pub ended_at: Option<Time>,
}

/// What a search is asked to do.
#[derive(Serialize)]
pub struct NewSearch {
    pub kind: SearchKind,
    pub build: BuildId,
    pub recording: Option<RecordingId>,
    pub devices: Vec<String>,
    pub options: SearchOptions,
    #[serde(skip)]
    pub origin: String,
}

impl Tenant {
    pub fn create_search(&self, new: &NewSearch, key: Option<&IdempotencyKey>) -> Result<Search> {
        let search = self.write(|conn| {
            let id = self.once(conn, key, &serde_json::json!(["search", new]), |conn| self.insert_search(conn, new))?;
            self.load_search(conn, &id)
        })?;
        self.store.wake_workers();
        Ok(search)
    }

    fn insert_search(&self, conn: &mut Conn, new: &NewSearch) -> Result<SearchId> {
        let (id, build) = (SearchId::fresh(), self.load_build(conn, &new.build)?);
        self.check_storage_quota(conn, 1)?;
        let row = (
            searches::id.eq(&id),
            searches::org_id.eq(&self.org),
            searches::build_id.eq(&build.id),
            searches::kind.eq(new.kind),
            searches::origin.eq(&new.origin),
            searches::sealed_options.eq(self.seal(OPTIONS, &serde_json::to_string(&new.options)?)?),
            searches::state.eq(State::Queued),
            searches::created_at.eq(Time::now()),
        );
        diesel::insert_into(searches::table).values(row).execute(conn)?;
        if let Some(recording) = &new.recording {
            let recording = self.load_recording(conn, recording)?;
            self.with_stored_secrets(conn, new.options.for_run())?.check(&recording, &build)?;
            // It keeps the content, so the recording may be deleted meanwhile.
            self.attach(conn, id.as_str(), UPLOAD, &recording.sha256)?;
        }
        for (position, device) in new.devices.iter().enumerate() {
            let (part, choice) = (SearchPartId::fresh(), parse_choice(device)?);
            if new.kind == SearchKind::Races && choice.profile.is_none() {
                return Err(Error::invalid("only a virtual device can trace an app for races"));
            }
            let row = (
                search_parts::id.eq(&part),
                search_parts::org_id.eq(&self.org),
                search_parts::search_id.eq(&id),
                search_parts::position.eq(int(position)),
                search_parts::device.eq(device),
                search_parts::state.eq(State::Queued),
            );
            diesel::insert_into(search_parts::table).values(row).execute(conn)?;
            let wants = choice.profile.is_none().then(|| self.wants_of(conn, &choice, &build.id)).transpose()?;
            self.enqueue(conn, Queue::Replay, part.as_str(), wants.as_ref())?;
        }
        self.audit(conn, "search.create", id.as_str())?;
        Ok(id)
    }

    pub fn search(&self, id: &SearchId) -> Result<Search> {
        self.load_search(&mut *self.read()?, id)
    }

    fn load_search(&self, conn: &mut Conn, id: &SearchId) -> Result<Search> {
        searches::table
            .find(id)
            .filter(searches::org_id.eq(&self.org))
            .select(Search::as_select())
            .first(conn)
            .found("search")
    }

    pub fn searches(&self, page: &PageRequest) -> Result<Page<Search>> {
        let query = searches::table.into_boxed();
        newest_first!(self, page, query, searches, Search, SearchId)
    }

    /// Returns a file by its path in a report, for the server to read. A caller gets [`Self::search_download`].
    pub fn search_file(&self, id: &SearchId, name: &str) -> Result<StoredFile> {
        self.file(id.as_str(), name, "file")
    }

    pub fn search_download(&self, id: &SearchId, name: &str) -> Result<StoredFile> {
        let file = self.search_file(id, name)?;
        self.check_search_file(name).map(|()| file)
    }

    /// Cancels a search.
    ///
    /// Parts that have finished keep their results, and running ones stay open until they have handed in theirs.
    /// A search that has ended stays as it is.
    pub fn cancel_search(&self, id: &SearchId) -> Result<()> {
        self.write(|conn| {
            if self.load_search(conn, id)?.state.is_over() {
                return Ok(());
            }
            cancel_parts(conn, id, &[State::Queued])?;
            let running = search_parts::table.filter(search_parts::search_id.eq(id)).select(search_parts::id);
            let running = jobs::table.filter(jobs::subject.eq_any(running.load::<String>(conn)?));
            diesel::update(running).set(jobs::cancelled.eq(true)).execute(conn)?;
            end_search(conn, id, State::Cancelled, None)?;
            self.audit(conn, "search.cancel", id.as_str())
        })
    }

    /// Deletes a search. The recordings and runs of its findings stay.
    pub fn delete_search(&self, id: &SearchId) -> Result<()> {
        self.write(|conn| self.remove_search(conn, id))
    }

    pub(crate) fn remove_search(&self, conn: &mut Conn, id: &SearchId) -> Result<()> {
        self.load_search(conn, id)?;
        cancel_parts(conn, id, &State::OPEN)?;
        self.detach(conn, id.as_str())?;
        diesel::delete(searches::table.find(id)).execute(conn)?;
        self.audit(conn, "search.delete", id.as_str())
    }
}

/// Ends a search. One that has been cancelled stays so.
pub(crate) fn end_search(conn: &mut Conn, id: &SearchId, state: State, outcome: Option<Outcome>) -> Result<()> {
    let end = (
        searches::state.eq(state),
        searches::outcome.eq(outcome.map(Outcome::name)),
        searches::ended_at.eq(Time::now()),
    );
    diesel::update(searches::table.find(id).filter(searches::state.eq_any(State::OPEN))).set(end).execute(conn)?;
    Ok(())
}

/// Ends the parts that are in one of `states`, with no result.
fn cancel_parts(conn: &mut Conn, search: &SearchId, states: &[State]) -> Result<()> {
    let open = search_parts::table
        .filter(search_parts::search_id.eq(search))
        .filter(search_parts::state.eq_any(states.to_vec()));
    let subjects: Vec<String> = open.clone().select(search_parts::id).load(conn)?;
    diesel::delete(jobs::table.filter(jobs::subject.eq_any(subjects))).execute(conn)?;
    diesel::update(open).set(search_parts::state.eq(State::Cancelled)).execute(conn)?;
    Ok(())
}
