//! Uploaded recordings, with their names and tags.

use diesel::prelude::*;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::columns::{Parsed, as_name, checked_name, int};
use crate::db::Conn;
use crate::error::Found;
use crate::files::{Quota, UPLOAD};
use crate::schema::{recordings, replays};
use crate::{Content, Error, IdempotencyKey, Page, PageRequest, RecordingId, Result, RunId, StoredFile, Tenant, Time};

const MAX_TAGS: usize = 32;
const MAX_TAG_BYTES: usize = 64;

#[derive(Debug, Clone, Serialize, ToSchema, Queryable, Selectable)]
#[diesel(table_name = recordings)]
pub struct Recording {
    pub id: RecordingId,
    pub name: String,
    /// The app that it was made with. Empty for a script that names none.
    pub package: String,
    /// How many steps it has.
    pub steps: i32,
    /// Whether it ends with a crash.
    pub crashes: bool,
    /// The names of the secrets that a replay of it needs.
    #[diesel(deserialize_as = Parsed)]
    pub secrets: Vec<String>,
    #[diesel(deserialize_as = String)]
    pub tags: Tags,
    pub sha256: String,
    pub size: i64,
    pub created_at: Time,
}

/// Up to 32 words of letters, digits and `-_.:/`. They are kept in lower case.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct Tags(pub Vec<String>);

impl Tags {
    /// From words between commas or spaces.
    pub fn typed(text: &str) -> Self {
        text.replace(',', " ").into()
    }

    /// Each tag has a space on both sides, so that `LIKE` finds whole ones.
    fn column(&self) -> Result<String> {
        if self.0.len() > MAX_TAGS {
            return Err(Error::invalid(format!("a recording may have {MAX_TAGS} tags")));
        }
        let mut tags = self.0.iter().map(|tag| checked_tag(tag)).collect::<Result<Vec<_>>>()?;
        tags.sort();
        tags.dedup();
        Ok(format!(" {} ", tags.join(" ")))
    }
}

impl From<String> for Tags {
    fn from(column: String) -> Self {
        Self(column.split_whitespace().map(str::to_owned).collect())
    }
}

fn checked_tag(tag: &str) -> Result<String> {
    if !(1..=MAX_TAG_BYTES).contains(&tag.len()) || !tag.chars().all(|c| c.is_alphanumeric() || "-_.:/".contains(c)) {
        return Err(Error::invalid(format!("a tag must be 1 to {MAX_TAG_BYTES} bytes of letters, digits and -_.:/")));
    }
    Ok(tag.to_lowercase())
}

/// What is known of a recording when it is stored.
#[derive(Debug, Default, Serialize)]
pub struct NewRecording {
    pub name: String,
    pub package: String,
    pub steps: usize,
    pub crashes: bool,
    pub secrets: Vec<String>,
    pub tags: Tags,
}

impl NewRecording {
    pub fn of(recording: &retake_recording::Recording, name: String, tags: Tags) -> Self {
        let (package, secrets) = (recording.header.app.package.clone(), recording.header.secrets.clone());
        Self { name, package, steps: recording.steps.len(), crashes: recording.crash.is_some(), secrets, tags }
    }
}

#[derive(Debug, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct RecordingFilter {
    pub package: Option<String>,
    pub name: Option<String>,
    pub tag: Option<String>,
    /// The hash of the uploaded file, in lower-case hex.
    pub sha256: Option<String>,
}

impl Tenant {
    pub fn add_recording(&self, new: &NewRecording, file: &Content, key: Option<&IdempotencyKey>) -> Result<Recording> {
        self.store_recording(new, file, key, Quota::Enforced)
    }

    pub(crate) fn store_recording(
        &self,
        new: &NewRecording,
        file: &Content,
        key: Option<&IdempotencyKey>,
        quota: Quota,
    ) -> Result<Recording> {
        let id = RecordingId::fresh();
        let row = (
            recordings::id.eq(&id),
            recordings::org_id.eq(&self.org),
            recordings::name.eq(checked_name("name", &new.name)?),
            recordings::package.eq(as_name(&new.package)),
            recordings::steps.eq(int(new.steps)),
            recordings::crashes.eq(new.crashes),
            recordings::secrets.eq(serde_json::to_string(&new.secrets)?),
            recordings::tags.eq(new.tags.column()?),
            recordings::sha256.eq(&file.sha256),
            recordings::size.eq(file.size),
            recordings::created_at.eq(Time::now()),
        );
        self.write_with_contents(&[file], quota, |conn| {
            let id = self.once(conn, key, &serde_json::json!(["recording", new, file.sha256]), |conn| {
                diesel::insert_into(recordings::table).values(row).execute(conn)?;
                self.attach(conn, id.as_str(), UPLOAD, &file.sha256)?;
                self.audit(conn, "recording.create", id.as_str())?;
                Ok(id.clone())
            })?;
            self.load_recording(conn, &id)
        })
    }

    pub fn recording(&self, id: &RecordingId) -> Result<Recording> {
        self.load_recording(&mut *self.read()?, id)
    }

    pub(crate) fn load_recording(&self, conn: &mut Conn, id: &RecordingId) -> Result<Recording> {
        let recording = recordings::table.find(id).filter(recordings::org_id.eq(&self.org));
        recording.select(Recording::as_select()).first(conn).found("recording")
    }

    pub fn recordings(&self, filter: &RecordingFilter, page: &PageRequest) -> Result<Page<Recording>> {
        let mut query = recordings::table.into_boxed();
        narrow!(query, recordings::package, &filter.package);
        narrow!(query, recordings::name, &filter.name);
        narrow!(query, recordings::sha256, &filter.sha256);
        if let Some(tag) = &filter.tag {
            let pattern = format!("% {} %", checked_tag(tag)?.replace('_', "!_"));
            query = query.filter(recordings::tags.like(pattern).escape('!'));
        }
        newest_first!(self, page, query, recordings, Recording, RecordingId)
    }

    /// Returns a recording's file for the server to read. It goes to a caller only after [`Self::check_download`].
    pub fn recording_file(&self, id: &RecordingId) -> Result<StoredFile> {
        self.file(id.as_str(), UPLOAD, "recording")
    }

    /// Sets a recording's name and tags. What is `None` stays as it is.
    pub fn label_recording(&self, id: &RecordingId, name: Option<&str>, tags: Option<&Tags>) -> Result<Recording> {
        self.write(|conn| {
            let old = self.load_recording(conn, id)?;
            let name = recordings::name.eq(checked_name("name", name.unwrap_or(&old.name))?);
            let tags = recordings::tags.eq(tags.unwrap_or(&old.tags).column()?);
            diesel::update(recordings::table.find(id)).set((name, tags)).execute(conn)?;
            self.audit(conn, "recording.update", id.as_str())?;
            self.load_recording(conn, id)
        })
    }

    pub fn delete_recording(&self, id: &RecordingId) -> Result<()> {
        self.write(|conn| {
            self.load_recording(conn, id)?;
            let user = replays::table.filter(replays::recording_id.eq(id)).select(replays::run_id);
            if let Some(run) = user.first::<RunId>(conn).optional()? {
                return Err(Error::Conflict { code: "in_use", detail: format!("{run} uses this recording") });
            }
            if let Some(suite) = self.suite_with(conn, id)? {
                return Err(Error::Conflict {
                    code: "in_use",
                    detail: format!("the suite {suite:?} has this recording"),
                });
            }
            self.remove_baselines_of(conn, id)?;
            self.detach(conn, id.as_str())?;
            diesel::delete(recordings::table.find(id)).execute(conn)?;
            self.audit(conn, "recording.delete", id.as_str())
        })
    }
}
