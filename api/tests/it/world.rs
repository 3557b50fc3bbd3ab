//! A whole server for one test.

use std::net::TcpListener;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use diesel::Connection;
use diesel::connection::SimpleConnection;
use retake_api::{Rewriting, Rewritten, Server};
use retake_apk::SigningKey;
use retake_store::{NewToken, Quotas, Role, S3Settings, Store, Time};
use retake_workers::Workers;
use tempfile::TempDir;

use crate::client::Client;
use crate::fake::Devices;

pub static SIGNING_KEY: LazyLock<String> = LazyLock::new(|| SigningKey::generate().unwrap().to_pem());

pub struct World {
    pub anonymous: Client,
    pub devices: Arc<Devices>,
    pub store: Store,
    pub place: retake_store::Settings,
    pub server: Server,
    _schema: Option<Schema>,
    _folder: TempDir,
}

impl World {
    pub fn start(settings: &retake_api::Settings, services: Option<(String, String)>) -> Self {
        let folder = TempDir::new().unwrap();
        let mut place = retake_store::Settings { data: folder.path().to_owned(), ..Default::default() };
        let schema = services.map(|(postgres, s3)| {
            let schema = Schema::create(postgres);
            place.postgres = Some(schema.url());
            place.s3 = Some(bucket(&s3, &schema.name));
            schema
        });
        let store = Store::open(&place).unwrap();
        let cache = folder.path().to_owned();
        let unchanged = Box::new(move |apk: &std::path::Path, _: &SigningKey, _: Rewriting<'_>| {
            let kept = tempfile::NamedTempFile::new_in(&cache).unwrap().keep().unwrap().1;
            std::fs::copy(apk, &kept).unwrap();
            Ok(Rewritten { apk: kept, key: String::new(), report: Default::default() })
        });
        let server =
            Server::start(store.clone(), settings.clone(), unchanged, TcpListener::bind("127.0.0.1:0").unwrap())
                .unwrap();
        let anonymous = Client::new(format!("http://{}", server.address()));
        Self { anonymous, devices: Arc::default(), store, place, server, _schema: schema, _folder: folder }
    }

    /// A client with an owner's token of a new organization.
    pub fn organization(&self, name: &str) -> Client {
        let tenant = self.store.create_organization(name, &SIGNING_KEY, Quotas::default()).unwrap();
        let token = NewToken { name: "first", scopes: Role::Owner.scopes(), expires_at: None };
        self.anonymous.with_token(&tenant.create_token(&token).unwrap().1)
    }

    pub fn workers(&self) -> Workers {
        self.workers_with(|_| {})
    }

    pub fn workers_with(&self, change: impl FnOnce(&mut retake_workers::Settings)) -> Workers {
        let mut settings = retake_workers::Settings { retry_delay: Duration::from_millis(10), ..Default::default() };
        change(&mut settings);
        Workers::start(self.store.clone(), Some(self.devices.clone()), settings).unwrap()
    }

    pub fn sweep_at(&self, now: Time) {
        while self.store.sweep(now).unwrap() {}
    }
}

/// From `http://ACCESS_KEY:SECRET_KEY@HOST:PORT/BUCKET`.
fn bucket(url: &str, prefix: &str) -> S3Settings {
    let url = reqwest::Url::parse(url).unwrap();
    S3Settings {
        bucket: url.path().trim_matches('/').to_owned(),
        endpoint: Some(url.origin().ascii_serialization()),
        region: "us-east-1".to_owned(),
        prefix: format!("{prefix}/"),
        access_key: url.username().to_owned(),
        secret_key: url.password().unwrap().to_owned(),
    }
}

/// Keeps tests that share a PostgreSQL database apart.
struct Schema {
    server: String,
    name: String,
}

impl Schema {
    fn create(server: String) -> Self {
        let schema = Self { server, name: format!("test_{}", uuid::Uuid::now_v7().simple()) };
        schema.execute(&format!("CREATE SCHEMA {}", schema.name));
        schema
    }

    fn url(&self) -> String {
        let separator = if self.server.contains('?') { '&' } else { '?' };
        format!("{}{separator}options=-csearch_path%3D{}", self.server, self.name)
    }

    fn execute(&self, sql: &str) {
        diesel::PgConnection::establish(&self.server).unwrap().batch_execute(sql).unwrap();
    }
}

impl Drop for Schema {
    fn drop(&mut self) {
        self.execute(&format!("SET client_min_messages = warning; DROP SCHEMA {} CASCADE", self.name));
    }
}

#[track_caller]
pub fn eventually<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(start.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(25));
    }
}
