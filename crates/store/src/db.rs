//! Connections, migrations and transactions: all that differs between SQLite and PostgreSQL.

use std::time::Duration;

use diesel::connection::{AnsiTransactionManager, SimpleConnection, TransactionManager};
use diesel::migration::MigrationSource;
use diesel::prelude::*;
use diesel::r2d2::{self, R2D2Connection};
use diesel_migrations::{EmbeddedMigrations, MigrationHarness, embed_migrations};

use crate::error::Found;
use crate::postgres_url::PostgresUrl;
use crate::schema::organizations;
use crate::{Error, OrgId, Result, Settings};

const MIGRATIONS: EmbeddedMigrations = embed_migrations!("../../migrations");
pub const SQLITE_FILE: &str = "retake.db";
const TLS_ADVICE: &str = "a database on another machine must offer TLS, with a certificate for its name; in the URL, \
    `sslrootcert=FILE` names a private authority, and `sslmode=disable` allows plain text";
const POOL_SIZE: u32 = 16;
const POOL_WAIT: Duration = Duration::from_secs(10);
/// The key of the advisory lock on migrations: any number that other programs on the same database are unlikely to
/// lock.
const MIGRATION_LOCK: i64 = 0x7265_7461_6b65;

/// A connection to either kind of database.
#[derive(diesel::MultiConnection)]
pub enum Conn {
    Postgres(PgConnection),
    Sqlite(SqliteConnection),
}

type Transactions = <Conn as Connection>::TransactionManager;
pub type Pooled = r2d2::PooledConnection<Address>;

/// Where the database is, from which the pool opens connections.
pub enum Address {
    Postgres(String),
    Sqlite(String),
}

impl r2d2::ManageConnection for Address {
    type Connection = Conn;
    type Error = r2d2::Error;

    fn connect(&self) -> Result<Conn, r2d2::Error> {
        match self {
            Self::Postgres(url) => Ok(Conn::Postgres(PgConnection::establish(url)?)),
            Self::Sqlite(path) => {
                let mut conn = open_sqlite(path)?;
                use_write_ahead_log(&mut conn)?;
                Ok(Conn::Sqlite(conn))
            }
        }
    }

    fn is_valid(&self, conn: &mut Conn) -> Result<(), r2d2::Error> {
        Ok(conn.ping()?)
    }

    fn has_broken(&self, conn: &mut Conn) -> bool {
        std::thread::panicking() || conn.is_broken()
    }
}

pub fn open_sqlite(path: &str) -> Result<SqliteConnection, r2d2::Error> {
    let mut conn = SqliteConnection::establish(path)?;
    conn.batch_execute("PRAGMA busy_timeout = 30000; PRAGMA foreign_keys = ON")?;
    Ok(conn)
}

/// Switches SQLite to its write-ahead log.
///
/// The switch ignores the busy timeout, so of two processes that create the database together one must try again.
fn use_write_ahead_log(conn: &mut SqliteConnection) -> QueryResult<()> {
    let mut switch = || conn.batch_execute("PRAGMA journal_mode = WAL");
    for _ in 0..20 {
        if switch().is_ok() {
            return Ok(());
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    switch()
}

/// The pool of connections.
pub struct Database(r2d2::Pool<Address>);

impl Database {
    pub fn open(settings: &Settings) -> Result<Self> {
        let (address, is_tls_implied) = match settings.postgres.as_deref().map(PostgresUrl::new).transpose()? {
            Some(PostgresUrl { url, is_tls_implied }) => (Address::Postgres(url), is_tls_implied),
            None => (Address::Sqlite(settings.data.join(SQLITE_FILE).to_string_lossy().into_owned()), false),
        };
        // The pool would try again for a while, and then hide the reason.
        let mut conn = r2d2::ManageConnection::connect(&address).map_err(|error| {
            let advice = if is_tls_implied { format!(" ({TLS_ADVICE})") } else { String::new() };
            Error::Setup(format!("cannot open the database: {}{advice}", error.to_string().trim()))
        })?;
        transaction(&mut conn, migrate)?;
        let pool = r2d2::Pool::builder().max_size(POOL_SIZE).min_idle(Some(0)).connection_timeout(POOL_WAIT);
        Ok(Self(pool.build(address)?))
    }

    pub fn connection(&self) -> Result<Pooled> {
        Ok(self.0.get()?)
    }

    /// Runs `work` in a transaction.
    ///
    /// On SQLite it is the only writer. On PostgreSQL it must lock what it reads and relies on.
    pub fn write<T>(&self, work: impl FnOnce(&mut Conn) -> Result<T>) -> Result<T> {
        transaction(&mut *self.connection()?, work)
    }
}

fn transaction<T>(conn: &mut Conn, work: impl FnOnce(&mut Conn) -> Result<T>) -> Result<T> {
    match conn {
        Conn::Sqlite(conn) => AnsiTransactionManager::begin_transaction_sql(conn, "BEGIN IMMEDIATE")?,
        Conn::Postgres(conn) => AnsiTransactionManager::begin_transaction(conn)?,
    }
    let result = work(conn);
    match result {
        Ok(_) => Transactions::commit_transaction(conn)?,
        // If this fails too, the pool drops the connection, and the first error is the one that explains.
        Err(_) => drop(Transactions::rollback_transaction(conn)),
    }
    result
}

pub fn lock_organization(conn: &mut Conn, org: &OrgId) -> Result<()> {
    let row = organizations::table.find(org).select(organizations::id);
    let locked = match conn {
        Conn::Postgres(conn) => row.for_no_key_update().first::<String>(conn),
        Conn::Sqlite(conn) => row.first::<String>(conn),
    };
    locked.found("organization").map(drop)
}

/// Keeps processes that start together apart, until the transaction ends.
pub fn lock_server(conn: &mut Conn) -> Result<()> {
    if let Conn::Postgres(conn) = conn {
        conn.batch_execute(&format!("SELECT pg_advisory_xact_lock({MIGRATION_LOCK})"))?;
    }
    Ok(())
}

fn migrate(conn: &mut Conn) -> Result<()> {
    lock_server(conn)?;
    let failed = |error| Error::Setup(format!("cannot bring the database up to date: {error}"));
    let known = MigrationSource::<MultiBackend>::migrations(&MIGRATIONS).map_err(failed)?;
    let applied = conn.applied_migrations().map_err(failed)?;
    if !applied.iter().all(|version| known.iter().any(|migration| migration.name().version() == *version)) {
        return Err(Error::Setup("the database was written by a later release of Retake".to_owned()));
    }
    conn.run_pending_migrations(MIGRATIONS).map(drop).map_err(failed)
}
