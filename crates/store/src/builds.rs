//! Builds: uploaded APKs.

use diesel::prelude::*;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::columns::{Parsed, as_name, checked_name};
use crate::db::Conn;
use crate::error::Found;
use crate::files::{Quota, UPLOAD};
use crate::schema::{builds, runs, searches};
use crate::{BuildId, Content, Error, IdempotencyKey, Page, PageRequest, Result, StoredFile, Tenant, Time};

const ICON: &str = "icon.";

#[derive(Debug, Clone, Serialize, ToSchema, Queryable, Selectable, Insertable)]
#[diesel(table_name = builds, treat_none_as_default_value = false)]
pub struct Build {
    pub id: BuildId,
    pub package: String,
    /// The app's name.
    pub label: Option<String>,
    pub version_name: Option<String>,
    pub version_code: Option<i64>,
    #[diesel(column_name = commit_id)]
    pub commit: Option<String>,
    pub branch: Option<String>,
    pub sha256: String,
    pub size: i64,
    pub created_at: Time,
}

/// What is known of an app when it is uploaded.
#[derive(Debug, Default, Serialize)]
pub struct NewBuild {
    pub package: String,
    pub label: Option<String>,
    pub version_name: Option<String>,
    pub version_code: Option<i64>,
    pub commit: Option<String>,
    pub branch: Option<String>,
    /// What may keep the app from running, a line each.
    #[serde(skip)]
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub needs: retake_device::AppRequirements,
    /// The app's icon, with the extension of its format.
    #[serde(skip)]
    pub icon: Option<(Content, &'static str)>,
}

#[derive(Debug, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct BuildFilter {
    pub package: Option<String>,
    pub commit: Option<String>,
    pub branch: Option<String>,
    /// The hash of the uploaded file, in lower-case hex.
    pub sha256: Option<String>,
}

impl Tenant {
    pub fn add_build(&self, new: &NewBuild, apk: &Content, key: Option<&IdempotencyKey>) -> Result<Build> {
        let given = |field, text: &Option<String>| {
            text.as_deref().map(|text| checked_name(field, text).map(str::to_owned)).transpose()
        };
        let build = Build {
            id: BuildId::fresh(),
            package: as_name(&new.package),
            label: new.label.as_deref().map(as_name),
            version_name: new.version_name.as_deref().map(as_name),
            version_code: new.version_code,
            commit: given("commit", &new.commit)?,
            branch: given("branch", &new.branch)?,
            sha256: apk.sha256.clone(),
            size: apk.size,
            created_at: Time::now(),
        };
        let row = (
            &build,
            builds::org_id.eq(&self.org),
            builds::warnings.eq(serde_json::to_string(&new.warnings)?),
            builds::needs.eq(serde_json::to_string(&new.needs)?),
        );
        let contents: Vec<_> = new.icon.iter().map(|(icon, _)| icon).chain([apk]).collect();
        self.write_with_contents(&contents, Quota::Enforced, |conn| {
            let id = self.once(conn, key, &serde_json::json!(["build", new, apk.sha256]), |conn| {
                diesel::insert_into(builds::table).values(row).execute(conn)?;
                if let Some((icon, extension)) = &new.icon {
                    self.attach(conn, build.id.as_str(), &format!("{ICON}{extension}"), &icon.sha256)?;
                }
                self.attach(conn, build.id.as_str(), UPLOAD, &apk.sha256)?;
                self.audit(conn, "build.create", build.id.as_str())?;
                Ok(build.id.clone())
            })?;
            self.load_build(conn, &id)
        })
    }

    pub fn build(&self, id: &BuildId) -> Result<Build> {
        self.load_build(&mut *self.read()?, id)
    }

    pub(crate) fn load_build(&self, conn: &mut Conn, id: &BuildId) -> Result<Build> {
        builds::table
            .find(id)
            .filter(builds::org_id.eq(&self.org))
            .select(Build::as_select())
            .first(conn)
            .found("build")
    }

    pub fn builds(&self, filter: &BuildFilter, page: &PageRequest) -> Result<Page<Build>> {
        let mut query = builds::table.into_boxed();
        narrow!(query, builds::package, &filter.package);
        narrow!(query, builds::commit_id, &filter.commit);
        narrow!(query, builds::branch, &filter.branch);
        narrow!(query, builds::sha256, &filter.sha256);
        newest_first!(self, page, query, builds, Build, BuildId)
    }

    /// Lists the newest build of each app, by package.
    pub fn newest_builds(&self, page: &PageRequest) -> Result<Page<Build>> {
        let (conn, own) = (&mut *self.read()?, builds::table.filter(builds::org_id.eq(&self.org)));
        let later = own.filter(builds::package.gt(page.after::<String>()?.unwrap_or_default()));
        let packages: Vec<String> =
            later.select(builds::package).distinct().order(builds::package).limit(page.rows()?).load(conn)?;
        let mut newest = Vec::new();
        for package in packages {
            let of_app = own.filter(builds::package.eq(package)).order(builds::id.desc());
            newest.extend(of_app.select(Build::as_select()).first(conn).optional()?);
        }
        page.page(newest, |build: &Build| build.package.clone())
    }

    pub fn build_file(&self, id: &BuildId) -> Result<StoredFile> {
        self.file(id.as_str(), UPLOAD, "build")
    }

    /// Returns the app's icon, with a name whose extension tells its format.
    pub fn build_icon(&self, id: &BuildId) -> Result<Option<(String, StoredFile)>> {
        Ok(self.load_files(&mut *self.read()?, id.as_str(), None)?.into_iter().find(|(name, _)| name.starts_with(ICON)))
    }

    pub fn build_warnings(&self, id: &BuildId) -> Result<Vec<String>> {
        let column = builds::table.find(id).filter(builds::org_id.eq(&self.org)).select(builds::warnings);
        column.first::<Parsed>(&mut self.read()?).found("build")?.try_into()
    }

    pub fn newest_build(&self, package: &str) -> Result<Option<Build>> {
        let of_app = BuildFilter { package: Some(package.to_owned()), ..BuildFilter::default() };
        Ok(self.builds(&of_app, &PageRequest::first(1))?.items.pop())
    }

    /// Keeps R8's mapping for a build, in place of any earlier one.
    pub fn set_mapping(&self, id: &BuildId, mapping: &Content) -> Result<()> {
        self.build(id)?;
        self.write_with_contents(&[mapping], Quota::Enforced, |conn| {
            self.load_build(conn, id)?;
            self.detach(conn, &mapping_owner(id))?;
            self.attach(conn, &mapping_owner(id), UPLOAD, &mapping.sha256)?;
            self.audit(conn, "build.set_mapping", id.as_str())
        })
    }

    pub(crate) fn mapping(&self, id: &BuildId) -> Result<Option<StoredFile>> {
        Ok(self.load_files(&mut *self.read()?, &mapping_owner(id), None)?.pop().map(|(_, file)| file))
    }

    pub fn delete_build(&self, id: &BuildId) -> Result<()> {
        self.write(|conn| self.remove_build(conn, id))
    }

    pub(crate) fn remove_build(&self, conn: &mut Conn, id: &BuildId) -> Result<()> {
        self.load_build(conn, id)?;
        let user = runs::table.filter(runs::build_id.eq(id)).select(runs::id);
        let search =
            searches::table.filter(searches::build_id.eq(id)).select(searches::id).first::<String>(conn).optional()?;
        if let Some(user) = user.first::<String>(conn).optional()?.or(search) {
            return Err(Error::Conflict { code: "in_use", detail: format!("{user} uses this build") });
        }
        self.detach(conn, id.as_str())?;
        self.detach(conn, &mapping_owner(id))?;
        diesel::delete(builds::table.find(id)).execute(conn)?;
        self.audit(conn, "build.delete", id.as_str())
    }
}

fn mapping_owner(build: &BuildId) -> String {
    format!("{build}/mapping")
}
