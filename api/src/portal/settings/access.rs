//! Who may come in: members and API tokens.

use actix_web::web::{Path, Query, ServiceConfig};
use actix_web::{HttpRequest, get, post};
use askama::Template;
use retake_report::page;
use retake_store::{Member, NewToken, Page, Role, Scope, Scopes, Token};

use super::OneTimeSecretPage;
use crate::portal::visit::{Listing, SubmittedForm, Visit, parse, text_of};
use crate::portal::{PageResult, words};
use crate::problem::Result;
use crate::request::expiry;

const MEMBERS: &str = "/settings/members";
const TOKENS: &str = "/settings/tokens";

pub fn routes(config: &mut ServiceConfig) {
    config
        .service(members)
        .service(invite)
        .service(change_member)
        .service(tokens)
        .service(create_token)
        .service(revoke_token);
}

#[derive(Template)]
#[template(path = "portal/settings/members.html")]
struct MemberPage<'a> {
    visit: &'a Visit,
    members: Page<Member>,
}

#[get("/settings/members")]
async fn members(request: HttpRequest, listing: Query<Listing>) -> PageResult {
    Visit::page(&request, Scope::Admin, move |visit| {
        text_of(&MemberPage { visit, members: visit.tenant.members(&listing.page())? })
    })
    .await
}

#[post("/settings/members")]
async fn invite(request: HttpRequest, sent: SubmittedForm) -> PageResult {
    Visit::page(&request, Scope::Admin, move |visit| {
        let (member, secret) = match sent.get("again") {
            Some(id) => visit.tenant.invite_again(&id.parse()?)?,
            None => visit.tenant.invite(&sent.text("email"), sent.required("role")?)?,
        };
        let advice =
            format!("Pass it on to {} yourself: Retake sends no mail. It works once, for 7 days.", member.email);
        let value = visit.app.link(crate::LinkKind::Invitation, &visit.origin, &secret);
        text_of(&OneTimeSecretPage { visit, title: "Invitation", advice: &advice, value: &value, back: MEMBERS })
    })
    .await
}

#[post("/settings/members/{id}")]
async fn change_member(request: HttpRequest, id: Path<String>, sent: SubmittedForm) -> PageResult {
    Visit::act(&request, Scope::Admin, move |visit| {
        match sent.has("remove") {
            true => visit.tenant.remove_member(&id.parse()?)?,
            false => drop(visit.tenant.set_role(&id.parse()?, sent.required("role")?)?),
        }
        Ok(MEMBERS.to_owned())
    })
    .await
}

#[derive(Template)]
#[template(path = "portal/settings/tokens.html")]
struct TokenPage<'a> {
    visit: &'a Visit,
    tokens: Page<Token>,
}

#[get("/settings/tokens")]
async fn tokens(request: HttpRequest, listing: Query<Listing>) -> PageResult {
    Visit::page(&request, Scope::Admin, move |visit| {
        text_of(&TokenPage { visit, tokens: visit.tenant.tokens(&listing.page())? })
    })
    .await
}

#[post("/settings/tokens")]
async fn create_token(request: HttpRequest, sent: SubmittedForm) -> PageResult {
    Visit::page(&request, Scope::Admin, move |visit| {
        let scopes = Scopes(sent.all("scope").iter().map(|name| parse("a scope", name)).collect::<Result<_>>()?);
        let expires_at = sent.parsed("expires_in")?.map(expiry).transpose()?;
        let (_, secret) = visit.tenant.create_token(&NewToken { name: &sent.text("name"), scopes, expires_at })?;
        let advice = "Keep it as a secret of your CI, named RETAKE_TOKEN.";
        text_of(&OneTimeSecretPage { visit, title: "New token", advice, value: &secret, back: TOKENS })
    })
    .await
}

#[post("/settings/tokens/{id}/revoke")]
async fn revoke_token(request: HttpRequest, id: Path<String>) -> PageResult {
    Visit::act(&request, Scope::Admin, move |visit| {
        Ok(visit.tenant.revoke_token(&id.parse()?).map(|()| TOKENS.to_owned())?)
    })
    .await
}
