//! Who is asking. A handler gets a tenant only by naming the scope that it needs.

use actix_web::dev::Payload;
use actix_web::http::header;
use actix_web::{FromRequest, HttpRequest};
use futures_util::future::LocalBoxFuture;
use retake_store::{Access, Scope, SessionId, Tenant, Token};

use crate::problem::{Problem, Result};
use crate::request::{app, blocking, header_text};

/// Whoever sent a request, with what their credential allows.
pub struct Caller(Access);

/// The secret that a request came with.
pub enum Credential {
    /// An API token or an access token.
    Bearer(String),
    /// A session's cookie. Only the portal takes it, so no other site can make a browser call the API.
    Cookie(String),
}

impl Credential {
    pub fn bearer(request: &HttpRequest) -> Option<Self> {
        let (scheme, token) = header_text(request, header::AUTHORIZATION)?.split_once(' ')?;
        scheme.eq_ignore_ascii_case("bearer").then(|| Self::Bearer(token.trim().to_owned()))
    }
}

/// Returns what the header `Authorization: Bearer` holds, or nothing.
pub fn bearer_token(request: &HttpRequest) -> String {
    if let Some(Credential::Bearer(token)) = Credential::bearer(request) { token } else { String::new() }
}

impl Caller {
    pub async fn identify(request: &HttpRequest, credential: Option<Credential>) -> Result<Self> {
        let missing = || Problem::unauthorized("send an API token in the header `Authorization: Bearer TOKEN`");
        let (app, credential) = (app(request).clone(), credential.ok_or_else(missing)?);
        blocking(move || {
            let access = match credential {
                Credential::Cookie(secret) => app.store.access_by_session_secret(&secret)?,
                Credential::Bearer(token) if token.starts_with(Token::PREFIX) => app.store.access_by_token(&token)?,
                Credential::Bearer(token) => {
                    app.jwt.session_of(&token).map_or(Ok(None), |session| app.store.access_by_session(&session))?
                }
            };
            let access = access.ok_or_else(|| Problem::unauthorized("the token is unknown, expired or revoked"))?;
            tracing::Span::current().record("organization", access.tenant.id().as_str());
            app.rates.admit_request(access.tenant.id())?;
            Ok(Self(access))
        })
        .await
    }

    pub fn may(&self, scope: Scope) -> bool {
        self.0.scopes.has(scope)
    }

    pub fn tenant(&self, scope: Scope) -> Result<Tenant> {
        Ok(self.0.tenant_with(scope)?)
    }

    /// Checks the scope, and then does blocking work on the caller's tenant.
    pub async fn with<T: Send + 'static>(
        &self,
        scope: Scope,
        work: impl FnOnce(&Tenant) -> retake_store::Result<T> + Send + 'static,
    ) -> Result<T> {
        on(self.tenant(scope)?, work).await
    }

    pub fn session(&self) -> Option<&SessionId> {
        self.0.session.as_ref()
    }

    /// Ends the session, which needs no scope. It does nothing for an API token, which has no session.
    pub async fn sign_out(self) -> Result<()> {
        let Access { tenant, session, .. } = self.0;
        on(tenant, move |tenant| session.map_or(Ok(()), |id| tenant.end_session(&id))).await
    }
}

/// Does blocking work on a tenant.
pub async fn on<T: Send + 'static>(
    tenant: Tenant,
    work: impl FnOnce(&Tenant) -> retake_store::Result<T> + Send + 'static,
) -> Result<T> {
    blocking(move || Ok(work(&tenant)?)).await
}

impl FromRequest for Caller {
    type Error = Problem;
    type Future = LocalBoxFuture<'static, Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        let request = request.clone();
        Box::pin(async move { Self::identify(&request, Credential::bearer(&request)).await })
    }
}
