//! Lists that a request can name instead of spelling out.

use diesel::prelude::*;

use crate::columns::{Parsed, checked_name};
use crate::db::Conn;
use crate::error::{Found, touched};
use crate::schema::named_lists as lists;
use crate::{Error, Page, PageRequest, RecordingId, Result, Tenant};

text_enum! {
    /// A suite lists the ids of recordings, a matrix the names of devices, and an interceptor file its lines.
    ListKind {
        Suite = "suite",
        Matrix = "matrix",
        Interceptors = "interceptors",
    }
}

/// A suite, a matrix or an interceptor file.
#[derive(Debug, Queryable, Selectable)]
#[diesel(table_name = lists)]
pub struct NamedList {
    pub name: String,
    #[diesel(deserialize_as = Parsed)]
    pub items: Vec<String>,
}

impl Tenant {
    pub fn set_list(&self, kind: ListKind, name: &str, items: Vec<String>) -> Result<NamedList> {
        let name = checked_name("name", name)?;
        if items.is_empty() {
            return Err(Error::invalid(format!("a {} must not be empty", kind.as_str())));
        }
        let json = serde_json::to_string(&items)?;
        let row = (lists::org_id.eq(&self.org), lists::kind.eq(kind), lists::name.eq(name), lists::items.eq(json));
        self.write(|conn| {
            if kind == ListKind::Suite {
                items.iter().try_for_each(|id| self.load_recording(conn, &id.parse()?).map(drop))?;
            }
            diesel::delete(lists::table.find((&self.org, kind, name))).execute(conn)?;
            diesel::insert_into(lists::table).values(row).execute(conn)?;
            self.audit(conn, &format!("{}.set", kind.as_str()), name)
        })?;
        Ok(NamedList { name: name.to_owned(), items })
    }

    pub fn list(&self, kind: ListKind, name: &str) -> Result<NamedList> {
        let list = lists::table.find((&self.org, kind, checked_name(kind.as_str(), name)?));
        list.select(NamedList::as_select()).first(&mut self.read()?).found(kind.as_str())
    }

    /// Returns a page of the lists of one kind, ordered by name.
    pub fn lists(&self, kind: ListKind, page: &PageRequest) -> Result<Page<NamedList>> {
        let rows = lists::table
            .filter(lists::org_id.eq(&self.org))
            .filter(lists::kind.eq(kind))
            .filter(lists::name.gt(page.after::<String>()?.unwrap_or_default()))
            .order(lists::name)
            .limit(page.rows()?)
            .select(NamedList::as_select());
        page.page(rows.load(&mut self.read()?)?, |list: &NamedList| list.name.clone())
    }

    pub fn delete_list(&self, kind: ListKind, name: &str) -> Result<()> {
        self.write(|conn| {
            touched(diesel::delete(lists::table.find((&self.org, kind, name))).execute(conn)?, kind.as_str())?;
            self.audit(conn, &format!("{}.delete", kind.as_str()), name)
        })
    }

    pub(crate) fn suite_with(&self, conn: &mut Conn, recording: &RecordingId) -> Result<Option<String>> {
        let suites = lists::table.filter(lists::org_id.eq(&self.org)).filter(lists::kind.eq(ListKind::Suite));
        Ok(suites.filter(lists::items.like(format!("%{recording}%"))).select(lists::name).first(conn).optional()?)
    }
}
