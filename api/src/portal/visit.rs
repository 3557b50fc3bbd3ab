//! What every page for members does: see who is asking and what they may do, and then work off the serving thread.

use actix_web::HttpRequest;
use actix_web::web::{Data, Form};
use askama::Template;
use retake_store::{PageRequest, Scope, Tenant};
use serde::Deserialize;

use super::{PageResult, html, see_other, visitor};
use crate::App;
use crate::auth::Caller;
use crate::problem::{Problem, Result};
use crate::proxy::origin;
use crate::request::{app, blocking};

const ITEMS_ON_A_PAGE: u32 = 30;

/// One request of a member who is signed in.
pub struct Visit {
    pub app: Data<App>,
    pub caller: Caller,
    pub tenant: Tenant,
    pub organization: String,
    pub origin: String,
}

impl Visit {
    pub async fn then<T: Send + 'static>(
        request: &HttpRequest,
        scope: Scope,
        work: impl FnOnce(&Self) -> Result<T> + Send + 'static,
    ) -> PageResult<T> {
        let (caller, app, origin) = (visitor(request).await?, app(request).clone(), origin(request));
        let tenant = caller.tenant(scope)?;
        Ok(blocking(move || work(&Self { app, caller, organization: tenant.organization()?.name, tenant, origin }))
            .await?)
    }

    /// Answers with the page that `work` makes.
    pub async fn page(
        request: &HttpRequest,
        scope: Scope,
        work: impl FnOnce(&Self) -> Result<String> + Send + 'static,
    ) -> PageResult {
        Self::then(request, scope, work).await.map(html)
    }

    /// Answers by going to the path that `work` gives.
    pub async fn act(
        request: &HttpRequest,
        scope: Scope,
        work: impl FnOnce(&Self) -> Result<String> + Send + 'static,
    ) -> PageResult {
        Ok(see_other(&Self::then(request, scope, work).await?))
    }

    pub fn may(&self, scope: Scope) -> bool {
        self.caller.may(scope)
    }
}

pub fn text_of(page: &impl Template) -> Result<String> {
    page.render().map_err(Problem::internal)
}

/// The query of a page that lists things.
#[derive(Deserialize)]
pub struct Listing {
    cursor: Option<String>,
}

impl Listing {
    pub fn page(&self) -> PageRequest {
        PageRequest { cursor: self.cursor.clone(), limit: Some(ITEMS_ON_A_PAGE) }
    }
}

pub type SubmittedForm = Form<Fields>;

/// A form's fields. A name comes once for each box that is ticked, and an empty field counts as absent.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct Fields(Vec<(String, String)>);

impl Fields {
    pub fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().filter(|(_, value)| !value.is_empty()).map(|(name, value)| (name.as_str(), value.as_str()))
    }

    pub fn all(&self, name: &str) -> Vec<String> {
        self.pairs().filter(|pair| pair.0 == name).map(|pair| pair.1.to_owned()).collect()
    }

    pub fn get(&self, name: &str) -> Option<String> {
        self.all(name).pop()
    }

    pub fn text(&self, name: &str) -> String {
        self.get(name).unwrap_or_default()
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// Splits a field into its words, between commas or spaces.
    pub fn words(&self, name: &str) -> Vec<String> {
        self.text(name).replace(',', " ").split_whitespace().map(str::to_owned).collect()
    }

    pub fn parsed<T: std::str::FromStr>(&self, name: &str) -> Result<Option<T>> {
        self.get(name).map(|text| parse(name, &text)).transpose()
    }

    pub fn required<T: std::str::FromStr>(&self, name: &str) -> Result<T> {
        parse(name, &self.text(name))
    }
}

pub fn parse<T: std::str::FromStr>(name: &str, text: &str) -> Result<T> {
    text.trim().parse().map_err(|_| Problem::invalid(format!("{name} cannot be {text:?}")))
}
