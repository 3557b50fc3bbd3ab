//! What a server's operator does directly on its store, whether or not it is running.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, Subcommand};
use retake_apk::SigningKey;
use retake_report::page::counted;
use retake_store::{NewToken, Quotas, Role, Store, Tenant};
use serde_json::json;

use super::settings::{StoreArgs, size};
use crate::output::{Output, note};

#[derive(Args)]
pub struct AdminArgs {
    #[command(subcommand)]
    task: Task,
    #[command(flatten)]
    store: StoreArgs,
}

#[derive(Subcommand)]
enum Task {
    /// Make an organization, and print an API token that may do everything in it
    CreateOrg {
        name: String,
        #[command(flatten)]
        quotas: QuotaArgs,
    },
    /// Print a new API token that may do everything in an organization
    CreateToken { organization: String },
    /// Print a key for hosts that serve every organization, in place of any of that name
    CreateHostKey { name: String },
    /// Shut out the hosts that use a key
    RevokeHostKey { name: String },
    /// Copy the SQLite database and the objects, but not the secret key, into a new data folder
    Backup { folder: PathBuf },
    /// Bring the database up to date, and do nothing else
    Migrate,
    /// Replace an organization's quotas; one that is left out becomes unlimited
    SetQuotas {
        organization: String,
        #[command(flatten)]
        quotas: QuotaArgs,
    },
}

#[derive(Args)]
struct QuotaArgs {
    /// How much it may store, like 50GiB
    #[arg(long, value_name = "SIZE", value_parser = size)]
    max_storage: Option<u64>,
    /// How many of its replays may run at once
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(i32).range(1..))]
    max_devices: Option<i32>,
}

impl QuotaArgs {
    fn quotas(&self) -> Quotas {
        Quotas { max_stored_bytes: self.max_storage.map(u64::cast_signed), max_devices: self.max_devices }
    }
}

pub fn run(args: &AdminArgs, output: Output) -> anyhow::Result<ExitCode> {
    let store = || args.store.open();
    let show = |token: String| output.result(&json!({ "token": token }), || token);
    match &args.task {
        Task::CreateOrg { name, quotas } => show(create_organization(&store()?, name, quotas.quotas())?),
        Task::CreateToken { organization } => show(owner_token(&store()?.tenant_named(organization)?)?),
        Task::CreateHostKey { name } => show(store()?.create_host_key(name)?),
        Task::RevokeHostKey { name } => {
            store()?.revoke_host_key(name)?;
            output.result(&json!({ "revoked": name }), || format!("Revoked {name}"));
        }
        Task::Backup { folder } => back_up(&args.store, folder, output)?,
        Task::Migrate => {
            store()?;
            output.result(&json!({ "migrated": true }), || "The database is up to date".to_owned());
        }
        Task::SetQuotas { organization, quotas } => {
            store()?.tenant_named(organization)?.set_quotas(quotas.quotas())?;
            output.result(&quotas.quotas(), || format!("Set the quotas of {organization}"));
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn back_up(store: &StoreArgs, folder: &Path, output: Output) -> retake_store::Result<()> {
    let objects = retake_store::back_up(&store.settings(), folder)?;
    let told = || format!("Copied the database and {} to {}", counted(objects, "object"), folder.display());
    output.result(&json!({ "folder": folder.display().to_string(), "objects": objects }), told);
    note("It opens only with the secret key, which is not in it. Keep that in another place.");
    Ok(())
}

/// Makes an organization, and returns its first API token.
pub fn create_organization(store: &Store, name: &str, quotas: Quotas) -> anyhow::Result<String> {
    Ok(owner_token(&store.create_organization(name, &SigningKey::generate()?.to_pem(), quotas)?)?)
}

/// Makes an organization named after the address's domain, and gives the secret of its owner's invitation.
pub fn first_owner(store: &Store, email: &str) -> anyhow::Result<String> {
    let domain = email.rsplit_once('@').map_or(email, |(_, domain)| domain);
    let tenant = store.create_organization(domain, &SigningKey::generate()?.to_pem(), Quotas::default())?;
    // An organization with no owner would keep the next start from trying again.
    Ok(tenant.invite(email, Role::Owner).or_else(|error| tenant.delete_organization().and(Err(error)))?.1)
}

fn owner_token(tenant: &Tenant) -> retake_store::Result<String> {
    let new = NewToken { name: "retake admin", scopes: Role::Owner.scopes(), expires_at: None };
    tenant.create_token(&new).map(|(_, secret)| secret)
}
