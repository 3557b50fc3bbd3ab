//! OpenID Connect's authorization code flow with PKCE, as far as learning who a person is.

use std::error::Error;
use std::time::Duration;

use actix_web::http::StatusCode;
use openidconnect::core::{
    CoreAuthenticationFlow, CoreClient, CoreClientAuthMethod, CoreGenderClaim, CoreIdToken, CoreIdTokenClaims,
    CoreIdTokenVerifier, CoreJsonWebKeySet, CoreProviderMetadata, CoreUserInfoClaims,
};
use openidconnect::{
    AuthType, AuthorizationCode, ClientId, ClientSecret, CsrfToken, EndpointMaybeSet, EndpointNotSet, EndpointSet,
    Nonce, OAuth2TokenResponse, PkceCodeChallenge, PkceCodeVerifier, RedirectUrl, Scope, StandardClaims, TokenResponse,
    UserInfoError,
};
use reqwest::blocking::Client;
use retake_store::Identity;
use serde::{Deserialize, Serialize};

use crate::problem::{Problem, Result};

const TIMEOUT: Duration = Duration::from_secs(10);

type RelyingParty =
    CoreClient<EndpointSet, EndpointNotSet, EndpointNotSet, EndpointNotSet, EndpointMaybeSet, EndpointMaybeSet>;

/// An identity provider that the operator trusts to say who a person is.
#[derive(Clone)]
pub struct OidcProvider {
    pub issuer: String,
    pub client_id: String,
    pub client_secret: String,
}

/// What ties a provider's answer to the browser that asked.
#[derive(Serialize, Deserialize)]
pub struct Challenge {
    pub state: String,
    nonce: Nonce,
    verifier: PkceCodeVerifier,
}

impl Challenge {
    pub fn new() -> Self {
        let (_, verifier) = PkceCodeChallenge::new_random_sha256();
        Self { state: CsrfToken::new_random().into_secret(), nonce: Nonce::new_random(), verifier }
    }
}

/// Every call blocks.
impl OidcProvider {
    /// Returns where to send the browser, which comes back to `callback`.
    pub(crate) fn sign_in_url(&self, challenge: &Challenge, callback: &str) -> Result<String> {
        let provider = self.discover(&http_client()?)?;
        // Entra ID has no `email` for a person without a mailbox, and gives their user name only with `profile`.
        let has_profile = provider.scopes_supported().into_iter().flatten().any(|scope| **scope == "profile");
        let scopes = ["email"].into_iter().chain(has_profile.then_some("profile"));
        let (state, nonce) = (CsrfToken::new(challenge.state.clone()), challenge.nonce.clone());
        let (url, ..) = self
            .relying_party(provider, callback)?
            .authorize_url(CoreAuthenticationFlow::AuthorizationCode, || state, || nonce)
            .add_scopes(scopes.map(|scope| Scope::new(scope.to_owned())))
            .set_pkce_challenge(PkceCodeChallenge::from_code_verifier_sha256(&challenge.verifier))
            .url();
        Ok(url.into())
    }

    /// Trades the code that the browser came back with for the person.
    pub(crate) fn identify(&self, code: String, challenge: Challenge, callback: &str) -> Result<Identity> {
        let http = http_client()?;
        let provider = self.discover(&http)?;
        let keys = CoreJsonWebKeySet::fetch(provider.jwks_uri(), &http).map_err(failing)?;
        let provider = provider.set_jwks(keys);
        let party = self.relying_party(provider.clone(), callback)?;
        let exchange = party.exchange_code(AuthorizationCode::new(code)).map_err(failing)?;
        let tokens = exchange.set_pkce_verifier(challenge.verifier).request(&http).map_err(failing)?;
        let token = tokens.id_token().ok_or_else(|| invalid("it has no ID token"))?;
        let claims = self.check(token, &provider, &challenge.nonce)?;

        let in_token = StandardClaims::new(claims.subject().clone())
            .set_email(claims.email().cloned())
            .set_email_verified(claims.email_verified())
            .set_preferred_username(claims.preferred_username().cloned());
        let mut sources = vec![in_token];
        // Okta and Authelia keep the address, or the word that it is verified, out of the ID token.
        if claims.email().zip(claims.email_verified()).is_none() && provider.userinfo_endpoint().is_some() {
            let request = party.user_info(tokens.access_token().clone(), Some(claims.subject().clone()));
            let info: CoreUserInfoClaims = request.map_err(failing)?.request(&http).map_err(|error| match error {
                UserInfoError::ClaimsVerification(error) => invalid(error),
                error => failing(error),
            })?;
            sources.insert(0, info.standard_claims().clone());
        }
        identity(format!("{} {}", claims.issuer().as_str(), claims.subject().as_str()), &sources)
    }

    /// Fetches the provider's metadata.
    ///
    /// The library's own discovery refuses an issuer that the operator wrote with one slash more or less at its end.
    fn discover(&self, http: &Client) -> Result<CoreProviderMetadata> {
        let issuer = self.issuer.trim_end_matches('/');
        let answer = http.get(format!("{issuer}/.well-known/openid-configuration")).send();
        let found: CoreProviderMetadata = answer.and_then(|it| it.error_for_status()?.json()).map_err(failing)?;
        if found.issuer().trim_end_matches('/') != issuer {
            return Err(failing(std::io::Error::other(format!("it calls itself {}", found.issuer().as_str()))));
        }
        Ok(found)
    }

    fn relying_party(&self, provider: CoreProviderMetadata, callback: &str) -> Result<RelyingParty> {
        let methods = provider.token_endpoint_auth_methods_supported();
        let takes_basic = methods.is_none_or(|methods| methods.contains(&CoreClientAuthMethod::ClientSecretBasic));
        let secret = ClientSecret::new(self.client_secret.clone());
        Ok(CoreClient::from_provider_metadata(provider, ClientId::new(self.client_id.clone()), Some(secret))
            .set_auth_type(if takes_basic { AuthType::BasicAuth } else { AuthType::RequestBody })
            .set_redirect_uri(RedirectUrl::new(callback.to_owned()).map_err(Problem::internal)?))
    }

    fn check<'a>(
        &self,
        token: &'a CoreIdToken,
        provider: &CoreProviderMetadata,
        nonce: &Nonce,
    ) -> Result<&'a CoreIdTokenClaims> {
        let id = ClientId::new(self.client_id.clone());
        // Without the client's secret, the verifier takes only signatures by the provider's own keys.
        let verifier = CoreIdTokenVerifier::new_public_client(id, provider.issuer().clone(), provider.jwks().clone())
            .set_allowed_algs(provider.id_token_signing_alg_values_supported().clone())
            .set_other_audience_verifier_fn(|_| true);
        let claims = token.claims(&verifier, nonce).map_err(invalid)?;
        match claims.authorized_party() {
            Some(party) if **party != self.client_id => Err(invalid("it was given to another client")),
            _ => Ok(claims),
        }
    }
}

/// Describes a person from their claims. `email_verified` speaks only of the address that stands beside it.
fn identity(subject: String, sources: &[StandardClaims<CoreGenderClaim>]) -> Result<Identity> {
    if sources.iter().any(|claims| claims.email_verified() == Some(false)) {
        return Err(Problem::unauthorized("the identity provider has not verified your email address"));
    }
    let emails = || sources.iter().filter_map(|claims| Some((claims.email()?.to_string(), claims.email_verified())));
    let user_name = || sources.iter().find_map(|claims| Some((claims.preferred_username()?.to_string(), None)));
    let found = emails().find(|(_, verified)| verified.is_some()).or_else(|| emails().next()).or_else(user_name);
    let (email, verified) =
        found.ok_or_else(|| Problem::unauthorized("the identity provider gave no email address"))?;
    Ok(Identity { subject, email, is_email_verified: verified == Some(true) })
}

fn http_client() -> Result<Client> {
    Client::builder().timeout(TIMEOUT).redirect(reqwest::redirect::Policy::none()).build().map_err(Problem::internal)
}

fn invalid(cause: impl std::fmt::Display) -> Problem {
    tracing::warn!(%cause, "an identity provider's answer was refused");
    Problem::unauthorized("the identity provider's answer is not valid for this sign-in")
}

fn failing(error: impl Error + 'static) -> Problem {
    tracing::error!(error = &error as &dyn Error, "the identity provider failed");
    Problem::new(StatusCode::BAD_GATEWAY, "provider_failed", "the identity provider failed; the server's log says how")
}
