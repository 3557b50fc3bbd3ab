use std::collections::BTreeMap;

use aws_lc_rs::digest::{SHA256, digest};
use aws_lc_rs::encoding::AsDer;
use aws_lc_rs::rsa;
use aws_lc_rs::signature::{ECDSA_P256_SHA256_FIXED_SIGNING, EcdsaKeyPair};
use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use jsonwebtoken::jwk::Jwk;
use jsonwebtoken::{Algorithm, EncodingKey, Header, get_current_timestamp};
use retake_api::{OidcProvider, Settings};
use serde_json::{Value, json};

use crate::accounts::PASSWORD;
use crate::client::{Answer, Answered, Client, text};
use crate::mock::{Mock, Received};
use crate::portal::cookie;
use crate::stores::{StoreKind, on_each_store};
use crate::world::World;

const EMAIL: &str = "tester@acme.example";
/// It has characters that a form encodes.
const SECRET: &str = "s+h:h/";
const SIGN_IN: &str = "/sign-in/oidc";

type Key = (Algorithm, EncodingKey);

fn ec_key() -> Key {
    let pair = EcdsaKeyPair::generate(&ECDSA_P256_SHA256_FIXED_SIGNING).unwrap();
    (Algorithm::ES256, EncodingKey::from_ec_der(pair.to_pkcs8v1().unwrap().as_ref()))
}

fn rsa_key() -> Key {
    /// What PKCS #8 puts before a key of this size in PKCS #1.
    const WRAPPER_BYTES: usize = 26;
    let pkcs8 = rsa::KeyPair::generate(rsa::KeySize::Rsa2048).unwrap().as_der().unwrap();
    (Algorithm::RS256, EncodingKey::from_rsa_der(&pkcs8.as_ref()[WRAPPER_BYTES..]))
}

fn query(text: &str) -> BTreeMap<String, String> {
    reqwest::Url::parse(&format!("x:?{text}")).unwrap().query_pairs().into_owned().collect()
}

fn changed(mut object: Value, changes: &Value) -> Value {
    object.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    object
}

struct Provider {
    server: Mock,
    issuer: String,
    key: Key,
    /// Changes to its discovery document.
    traits: Value,
}

impl Provider {
    fn new(path: &str, key: Key, traits: Value) -> Self {
        let server = Mock::new();
        Self { issuer: format!("{}{path}", server.url()), server, key, traits }
    }

    fn settings(&self) -> Settings {
        let issuer = format!("{}/", self.issuer);
        let oidc = OidcProvider { issuer, client_id: "retake".into(), client_secret: SECRET.into() };
        let mut settings = Settings { oidc: Some(oidc), ..Settings::default() };
        settings.limits.sign_ins_per_minute = None;
        settings
    }

    fn describe_itself(&self, request: &Received) -> Value {
        let at = |path| format!("{}{path}", self.server.url());
        assert_eq!(at(&*request.path), format!("{}/.well-known/openid-configuration", self.issuer));
        let document = json!({
            "issuer": self.issuer, "authorization_endpoint": at("/ask"), "token_endpoint": at("/token"),
            "jwks_uri": at("/keys"), "userinfo_endpoint": at("/userinfo"), "response_types_supported": ["code"],
            "subject_types_supported": ["public"], "id_token_signing_alg_values_supported": [self.key.0, "HS256"],
        });
        changed(document, &self.traits)
    }

    /// Gives the browser's cookie, and what it asks the provider for.
    fn begin(&self, browser: &Client, start: &str) -> (String, BTreeMap<String, String>) {
        let sent_away = self.server.serve(|request| self.describe_itself(request), || browser.get(start));
        let asked = sent_away.header("location").strip_prefix(&format!("{}/ask?", self.server.url())).unwrap();
        (cookie(&sent_away), query(asked))
    }

    /// A whole sign-in, with these changes to the ID token's claims and to those of UserInfo.
    fn sign_in(&self, browser: &Client, start: &str, in_token: &Value, in_user_info: &Value) -> Answer {
        self.sign_in_with(&self.key, browser, start, in_token, in_user_info)
    }

    fn sign_in_with(&self, signer: &Key, browser: &Client, start: &str, token: &Value, user_info: &Value) -> Answer {
        let (cookie, asked) = self.begin(browser, start);
        let now = get_current_timestamp();
        let claims = json!({
            "iss": self.issuer, "sub": "7", "aud": "retake", "iat": now, "exp": now + 300, "nonce": asked["nonce"],
        });
        let id_token = jsonwebtoken::encode(&Header::new(signer.0), &changed(claims, token), &signer.1).unwrap();
        let answer = |request: &Received| match &*request.path {
            "/keys" => json!({ "keys": [Jwk::from_encoding_key(&self.key.1, self.key.0).unwrap()] }),
            "/token" => {
                self.check_exchange(request, &asked);
                json!({ "id_token": id_token, "access_token": "access", "token_type": "Bearer", "expires_in": 3599 })
            }
            "/userinfo" => {
                assert_eq!(request.headers["authorization"], "Bearer access");
                changed(json!({ "sub": token.get("sub").unwrap_or(&json!("7")) }), user_info)
            }
            _ => self.describe_itself(request),
        };
        let back = format!("{}?code=7&state={}", asked["redirect_uri"], asked["state"]);
        self.server.serve(answer, || browser.request("GET", &back).header("cookie", cookie).answer())
    }

    fn check_exchange(&self, request: &Received, asked: &BTreeMap<String, String>) {
        let sent = query(&request.body);
        if self.traits["token_endpoint_auth_methods_supported"] == json!(["client_secret_post"]) {
            assert_eq!(sent["client_secret"], SECRET);
        } else {
            assert_eq!(request.headers["authorization"], format!("Basic {}", STANDARD.encode("retake:s%2Bh%3Ah%2F")));
        }
        assert_eq!([&sent["code"], &sent["redirect_uri"]], ["7", &asked["redirect_uri"]]);
        assert_eq!(URL_SAFE_NO_PAD.encode(digest(&SHA256, sent["code_verifier"].as_bytes())), asked["code_challenge"]);
    }
}

/// Gives the invitation, and where its page sends a person who joins through the provider.
fn invite(world: &World, organization: &str) -> (Value, String) {
    let invited = world.organization(organization).post("members", json!({ "email": EMAIL, "role": "viewer" })).ok();
    let joining = format!("/join/{}/oidc", text(&invited["invitation"]));
    assert!(world.anonymous.get(text(&invited["url"])).text().contains(&joining));
    (invited, joining)
}

fn join_with_a_password(world: &World) {
    let invitation = &invite(world, "acme").0["invitation"];
    world.anonymous.post("auth/accept-invitation", json!({ "invitation": invitation, "password": PASSWORD })).ok();
}

#[apply(on_each_store)]
fn an_invited_person_signs_in_through_the_provider_and_nobody_else_does(store_kind: StoreKind) {
    let provider = Provider::new("", ec_key(), json!({}));
    store_kind.serve_with(&provider.settings(), |world| {
        let (browser, none) = (&world.anonymous, json!({}));
        let verified = json!({ "email": "Tester@acme.example", "email_verified": true });
        let sign_in =
            |start: &str, changes: &Value| provider.sign_in(browser, start, &changed(verified.clone(), changes), &none);
        let [_, (_, joining)] = ["squatter", "acme"].map(|name| invite(world, name));
        assert_eq!(sign_in(SIGN_IN, &none).status, 401, "being invited is not enough");
        assert_eq!(sign_in(&joining, &json!({ "email": "other@acme.example" })).status, 401);
        assert_eq!(sign_in(&joining, &none).status, 303);

        let entered = sign_in("/sign-in/oidc?next=/runs%3Flimit%3D5", &none);
        assert_eq!(entered.header("location"), "/runs?limit=5");
        assert!(browser.request("GET", "/runs").header("cookie", cookie(&entered)).answer().text().contains(">acme<"));
        assert_eq!(sign_in(SIGN_IN, &json!({ "aud": ["project", "retake"], "azp": "retake" })).status, 303);

        for changes in [
            json!({ "nonce": "another" }),
            json!({ "aud": "another" }),
            json!({ "aud": ["another", "retake"], "azp": "another" }),
            json!({ "iss": "https://another.example" }),
            json!({ "exp": get_current_timestamp() - 300 }),
            json!({ "email_verified": false }),
        ] {
            assert_eq!(sign_in(SIGN_IN, &changes).status, 401, "{changes}");
        }
        for signer in [ec_key(), (Algorithm::HS256, EncodingKey::from_secret(SECRET.as_bytes()).unwrap())] {
            assert_eq!(provider.sign_in_with(&signer, browser, SIGN_IN, &verified, &none).status, 401);
        }

        let [(cookie, _), (_, other)] = [(); 2].map(|()| provider.begin(browser, SIGN_IN));
        let foreign = format!("/sign-in/oidc/callback?code=7&state={}", other["state"]);
        assert_eq!(browser.request("GET", &foreign).header("cookie", &cookie).answer().status, 401);
        assert!(!provider.server.was_called());
        browser.with_token(cookie.split_once('=').unwrap().1).get("runs").refused(401, "unauthorized");
    });
}

#[apply(on_each_store)]
fn okta_authelia_and_cognito_each_vouch_for_an_address_in_their_own_way(store_kind: StoreKind) {
    let by_post = json!({ "token_endpoint_auth_methods_supported": ["client_secret_post"] });
    let provider = Provider::new("/oauth2/default", rsa_key(), by_post);
    store_kind.serve_with(&provider.settings(), |world| {
        join_with_a_password(world);
        let (bare, verified) = (json!({ "email": EMAIL }), json!({ "email": EMAIL, "email_verified": true }));
        for (shape, in_token, in_user_info, status) in [
            ("Okta", json!({ "email": EMAIL, "amr": ["pwd"], "ver": 1 }), &verified, 303),
            ("Authelia", json!({ "aud": ["retake"], "azp": "retake" }), &verified, 303),
            ("Cognito", json!({ "email": EMAIL, "email_verified": "true" }), &json!({}), 303),
            ("nobody vouches", bare.clone(), &bare, 401),
            ("denied as text", json!({ "email": EMAIL, "email_verified": "false" }), &verified, 401),
            ("denied later", bare.clone(), &json!({ "email": EMAIL, "email_verified": false }), 401),
            ("another address", bare.clone(), &json!({ "email": "x@acme.example", "email_verified": true }), 401),
            ("no address beside it", bare.clone(), &json!({ "email_verified": true }), 401),
            ("another person", json!({}), &changed(verified.clone(), &json!({ "sub": "8" })), 401),
        ] {
            assert_eq!(provider.sign_in(&world.anonymous, SIGN_IN, &in_token, in_user_info).status, status, "{shape}");
        }
    });
}

#[apply(on_each_store)]
fn with_entra_id_an_account_is_only_for_the_subject_that_accepted_its_invitation(store_kind: StoreKind) {
    let traits = json!({ "scopes_supported": ["openid", "profile", "email"], "subject_types_supported": ["pairwise"] });
    let provider = Provider::new("/9188040d-6c67-4c5b-b112-36a304b66dad/v2.0", rsa_key(), traits);
    store_kind.serve_with(&provider.settings(), |world| {
        assert_eq!(provider.begin(&world.anonymous, SIGN_IN).1["scope"], "openid email profile");
        let status = |start: &str, subject: &str, claim: &str| {
            let claims = json!({ "sub": subject, claim: EMAIL, "ver": "2.0" });
            provider.sign_in(&world.anonymous, start, &claims, &json!({ "name": "A tester" })).status
        };
        let (invited, joining) = invite(world, "acme");
        assert_eq!([SIGN_IN, &joining, SIGN_IN].map(|start| status(start, "owner", "email")), [401, 303, 303]);
        assert_eq!(status(SIGN_IN, "owner", "preferred_username"), 303);
        assert_eq!(["email", "preferred_username"].map(|claim| status(SIGN_IN, "namesake", claim)), [401; 2]);

        // A new invitation is how an account is taken back.
        let tenant = world.store.tenant_named("acme").unwrap();
        let (_, again) = tenant.invite_again(&text(&invited["id"]).parse().unwrap()).unwrap();
        world.anonymous.post("auth/accept-invitation", json!({ "invitation": again, "password": PASSWORD })).ok();
        assert_eq!(status(SIGN_IN, "owner", "email"), 401);
    });
}
