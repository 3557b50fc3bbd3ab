//! Signing in through the operator's identity provider.

use actix_web::cookie::time::Duration;
use actix_web::web::{Data, Path, Query};
use actix_web::{HttpRequest, get};
use serde::{Deserialize, Serialize};

use super::cookies::cookie;
use super::sign_in::enter;
use super::{PageResult, see_other};
use crate::links::{Link, LinkKind};
use crate::oidc::Challenge;
use crate::problem::{Problem, Result};
use crate::proxy::origin;
use crate::request::blocking;
use crate::{App, OidcProvider};

const COOKIE: &str = "retake_sign_in";
const LIFE: Duration = Duration::minutes(10);

#[derive(Default, Serialize, Deserialize)]
struct Destination {
    #[serde(default)]
    next: String,
    /// The organization to enter, for someone who is a member of several.
    organization: Option<String>,
}

/// What the browser keeps, signed, while it is away at the provider.
#[derive(Serialize, Deserialize)]
struct Pending {
    wish: Destination,
    /// The secret of an invitation.
    ///
    /// The first sign-in needs it, so that nobody ends up in an organization that merely invited their address.
    invitation: Option<String>,
    challenge: Challenge,
}

fn provider(app: &App) -> Result<&OidcProvider> {
    app.settings.oidc.as_ref().ok_or_else(|| Problem::not_found("this server has no identity provider"))
}

fn callback_url(request: &HttpRequest) -> String {
    format!("{}/sign-in/oidc/callback", origin(request))
}

#[get("/sign-in/oidc")]
pub async fn leave(request: HttpRequest, app: Data<App>, wish: Query<Destination>) -> PageResult {
    send_away(request, app, wish.into_inner(), None).await
}

#[get("/join/{secret}/oidc")]
pub async fn leave_invited(request: HttpRequest, app: Data<App>, key: Path<String>) -> PageResult {
    let invitation = Link::of(&request, LinkKind::Invitation, &key)?.secret;
    send_away(request, app, Destination::default(), Some(invitation)).await
}

async fn send_away(request: HttpRequest, app: Data<App>, wish: Destination, invitation: Option<String>) -> PageResult {
    app.rates.admit_sign_in(&request, None)?;
    let (pending, back) = (Pending { wish, invitation, challenge: Challenge::new() }, callback_url(&request));
    let kept = cookie(&request, COOKIE, app.jwt.sign(&pending, LIFE.whole_seconds().unsigned_abs())?, LIFE);
    let mut response = see_other(&blocking(move || provider(&app)?.sign_in_url(&pending.challenge, &back)).await?);
    response.add_cookie(&kept).map_err(Problem::internal)?;
    Ok(response)
}

#[derive(Deserialize)]
struct Answer {
    state: String,
    code: Option<String>,
}

#[get("/sign-in/oidc/callback")]
pub async fn come_back(request: HttpRequest, app: Data<App>, answer: Query<Answer>) -> PageResult {
    let pending = request.cookie(COOKIE).and_then(|kept| app.jwt.verify::<Pending>(kept.value()));
    let pending = pending.filter(|pending| pending.challenge.state == answer.state);
    let stale = || Problem::unauthorized("this sign-in was refused, took too long or began in another browser");
    let (Pending { wish, invitation, challenge }, code) = pending.zip(answer.into_inner().code).ok_or_else(stale)?;
    let (back, next) = (callback_url(&request), wish.next.clone());
    let session = blocking(move || {
        let person = provider(&app)?.identify(code, challenge, &back)?;
        let (session, advice) = match &invitation {
            Some(secret) => {
                (app.store.accept_invitation_as(secret, &person)?, "this invitation is for another address")
            }
            None => (app.store.sign_in_as(wish.organization.as_deref(), &person)?, "open an invitation first"),
        };
        session.ok_or_else(|| Problem::unauthorized(format!("you cannot sign in as {}: {advice}", person.email)))
    });
    let mut response = enter(&request, session.await?, &next)?;
    response.add_cookie(&cookie(&request, COOKIE, String::new(), Duration::ZERO)).map_err(Problem::internal)?;
    Ok(response)
}
