//! Lists are paged by cursor, so a page costs the same wherever it is and new rows shift nothing.

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{Error, Result};

const DEFAULT_LIMIT: u32 = 100;
const MAX_LIMIT: u32 = 1000;

#[derive(Debug, Clone, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct PageRequest {
    /// The `next` of the page before.
    pub cursor: Option<String>,
    /// How many items at most. The default is 100.
    #[param(minimum = 1, maximum = 1000)]
    pub limit: Option<u32>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Page<T> {
    pub items: Vec<T>,
    /// The cursor of the next page, or null on the last.
    pub next: Option<String>,
}

impl PageRequest {
    pub fn first(limit: u32) -> Self {
        Self { cursor: None, limit: Some(limit) }
    }

    fn size(&self) -> Result<u32> {
        let limit = Some(self.limit.unwrap_or(DEFAULT_LIMIT)).filter(|limit| (1..=MAX_LIMIT).contains(limit));
        limit.ok_or_else(|| Error::invalid(format!("limit must be from 1 to {MAX_LIMIT}")))
    }

    /// Returns how many rows to load: one more than a page, which tells whether another follows.
    pub(crate) fn rows(&self) -> Result<i64> {
        Ok(i64::from(self.size()?) + 1)
    }

    pub(crate) fn after<T: std::str::FromStr>(&self) -> Result<Option<T>> {
        let bad = |_| Error::Invalid { code: "invalid_cursor", detail: "the cursor is not from this list".to_owned() };
        self.cursor.as_deref().map(str::parse).transpose().map_err(bad)
    }

    pub(crate) fn page<T>(&self, mut items: Vec<T>, cursor: impl Fn(&T) -> String) -> Result<Page<T>> {
        let size = self.size()? as usize;
        let more = items.len() > size;
        items.truncate(size);
        Ok(Page { next: items.last().filter(|_| more).map(cursor), items })
    }
}

impl<T> Page<T> {
    pub fn map<U>(self, convert: impl FnMut(T) -> U) -> Page<U> {
        Page { items: self.items.into_iter().map(convert).collect(), next: self.next }
    }
}

/// Loads one page of `$row` from a boxed query on `$table`, newest first.
macro_rules! newest_first {
    ($tenant:expr, $request:expr, $query:expr, $table:ident, $row:ty, $id:ty) => {{
        let mut query = $query.filter($table::org_id.eq(&$tenant.org));
        if let Some(after) = $request.after::<$id>()? {
            query = query.filter($table::id.lt(after));
        }
        let query = query.order($table::id.desc()).limit($request.rows()?).select(<$row>::as_select());
        $request.page(query.load(&mut $tenant.read()?)?, |row: &$row| row.id.to_string())
    }};
}

/// Keeps the rows of a boxed query whose `$column` is `$wanted`, if that is `Some`.
macro_rules! narrow {
    ($query:ident, $column:expr, $wanted:expr) => {
        if let Some(wanted) = $wanted {
            $query = $query.filter($column.eq(wanted));
        }
    };
}
