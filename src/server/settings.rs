//! Every setting of a server, as a flag and an environment variable. `docs/settings.md` lists them.

use std::io::IsTerminal;
use std::net::IpAddr;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};
use retake_api::{IpNet, Limits, OidcProvider};
use retake_client::http::parse_origin;
use retake_device_farm::{DeviceLimits, FarmSettings};
use retake_store::{Quotas, S3Settings, Store};
use tracing_subscriber::EnvFilter;

#[derive(Args)]
#[command(next_help_heading = "Storage")]
pub struct StoreArgs {
    /// The folder for the database, the objects, the secret key and scratch files
    #[arg(long, env = "RETAKE_DATA", value_name = "DIR", default_value = "retake-data", global = true)]
    pub data: PathBuf,
    /// A postgres:// URL, in place of SQLite. Another machine is reached over verified TLS
    #[arg(long, env = "RETAKE_DATABASE_URL", value_name = "URL", hide_env_values = true, global = true)]
    database_url: Option<String>,
    /// 64 hex digits, in place of secret.key in the data folder
    #[arg(long, env = "RETAKE_SECRET_KEY", value_name = "HEX", hide_env_values = true, global = true)]
    secret_key: Option<String>,
    /// An S3 bucket, in place of the disk
    #[arg(long, env = "RETAKE_S3_BUCKET", value_name = "NAME", global = true)]
    #[arg(requires = "s3_access_key", requires = "s3_secret_key")]
    s3_bucket: Option<String>,
    /// The address of an S3 server other than Amazon's
    #[arg(long, env = "RETAKE_S3_ENDPOINT", value_name = "URL", requires = "s3_bucket", global = true)]
    s3_endpoint: Option<String>,
    #[arg(long, env = "RETAKE_S3_REGION", value_name = "NAME", default_value = "us-east-1", global = true)]
    s3_region: String,
    /// What every object's key starts with
    #[arg(long, env = "RETAKE_S3_PREFIX", value_name = "TEXT", global = true)]
    s3_prefix: Option<String>,
    #[arg(long, env = "RETAKE_S3_ACCESS_KEY", value_name = "KEY", hide_env_values = true, global = true)]
    s3_access_key: Option<String>,
    #[arg(long, env = "RETAKE_S3_SECRET_KEY", value_name = "KEY", hide_env_values = true, global = true)]
    s3_secret_key: Option<String>,
}

impl StoreArgs {
    pub fn open(&self) -> retake_store::Result<Store> {
        Store::open(&self.settings())
    }

    pub fn settings(&self) -> retake_store::Settings {
        let s3 = self.s3_bucket.clone().map(|bucket| S3Settings {
            bucket,
            endpoint: self.s3_endpoint.clone(),
            region: self.s3_region.clone(),
            prefix: self.s3_prefix.clone().unwrap_or_default(),
            access_key: self.s3_access_key.clone().unwrap_or_default(),
            secret_key: self.s3_secret_key.clone().unwrap_or_default(),
        });
        let (postgres, secret_key) = (self.database_url.clone(), self.secret_key.clone());
        retake_store::Settings { data: self.data.clone(), postgres, s3, secret_key }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Workers")]
pub struct WorkArgs {
    /// Leave replays to other processes
    #[arg(long, env = "RETAKE_NO_DEVICES", conflicts_with = "devices")]
    pub no_devices: bool,
    /// How long after a worker dies its jobs go to another
    #[arg(long, env = "RETAKE_LEASE_SECONDS", value_name = "N", default_value = "30")]
    lease_seconds: NonZeroU32,
    /// A host that webhooks may be sent to although its address is private
    #[arg(long, env = "RETAKE_PRIVATE_WEBHOOK_HOST", value_name = "HOST", value_delimiter = ',')]
    private_webhook_host: Vec<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Devices")]
pub struct DeviceArgs {
    /// How many replays to run at once [default: one for each core, up to 8]
    #[arg(long, env = "RETAKE_DEVICES", value_name = "N")]
    devices: Option<NonZeroUsize>,
    /// How many devices to keep started while there is nothing to do [default: as many as --devices]
    #[arg(long, env = "RETAKE_SPARE_DEVICES", value_name = "N")]
    pub spare_devices: Option<usize>,
    #[command(flatten)]
    isolation: crate::inputs::Isolation,
    /// The real time that one replay may take
    #[arg(long, env = "RETAKE_MAX_REPLAY_SECONDS", value_name = "N", default_value = "1800")]
    max_replay_seconds: NonZeroU32,
    /// The Java heap of one replay
    #[arg(long, env = "RETAKE_MAX_HEAP", value_name = "SIZE", value_parser = size, default_value = "2GiB")]
    max_heap: u64,
    /// How long replays get to finish after SIGTERM
    #[arg(long, env = "RETAKE_DRAIN_SECONDS", value_name = "N", default_value_t = 15)]
    pub drain_seconds: u64,
    /// A host that a run may allow its app although its address is private
    #[arg(long, env = "RETAKE_PRIVATE_HOST", value_name = "HOST", value_delimiter = ',')]
    private_host: Vec<retake_network::HostPattern>,
}

impl DeviceArgs {
    pub fn farm(&self) -> FarmSettings {
        let limits = DeviceLimits {
            time: Duration::from_secs(self.max_replay_seconds.get().into()),
            heap_bytes: self.max_heap,
            memory_bytes: self.max_heap.saturating_mul(2).max(DeviceLimits::default().memory_bytes),
            ..Default::default()
        };
        FarmSettings {
            devices: self.devices.map(usize::from),
            trusts_apps: self.isolation.trust_apps,
            limits,
            private_hosts: self.private_host.clone(),
            ..Default::default()
        }
    }
}

impl WorkArgs {
    pub fn settings(&self) -> retake_workers::Settings {
        retake_workers::Settings {
            lease: Duration::from_secs(self.lease_seconds.get().into()),
            private_webhook_hosts: self.private_webhook_host.clone(),
            ..Default::default()
        }
    }
}

/// A worker checks files again when it opens them, so it takes these too.
#[derive(Args)]
#[command(next_help_heading = "Limits on files")]
pub struct FileLimitArgs {
    #[arg(long, env = "RETAKE_MAX_APK", value_name = "SIZE", value_parser = size, default_value = "1GiB")]
    max_apk: u64,
    #[arg(long, env = "RETAKE_MAX_APK_UNPACKED", value_name = "SIZE", value_parser = size, default_value = "4GiB")]
    max_apk_unpacked: u64,
    #[arg(long, env = "RETAKE_MAX_RECORDING", value_name = "SIZE", value_parser = size, default_value = "2GiB")]
    max_recording: u64,
    #[arg(long, env = "RETAKE_MAX_RECORDING_UNPACKED", value_name = "SIZE", value_parser = size)]
    #[arg(default_value = "8GiB")]
    max_recording_unpacked: u64,
    #[arg(long, env = "RETAKE_MAX_SCRIPT", value_name = "SIZE", value_parser = size, default_value = "1MiB")]
    max_script: u64,
}

impl FileLimitArgs {
    pub fn limits(&self) -> Limits {
        let apk =
            retake_apk::Limits { apk_bytes: self.max_apk, unpacked_bytes: self.max_apk_unpacked, ..Default::default() };
        let recording = retake_recording::Limits {
            recording_bytes: self.max_recording,
            unpacked_bytes: self.max_recording_unpacked,
            script_bytes: self.max_script,
        };
        Limits { apk, recording, ..Limits::default() }
    }
}

#[derive(Args)]
#[command(next_help_heading = "API")]
pub struct ApiArgs {
    /// The address that people reach the server at, through a proxy [default: the server's own]
    #[arg(long, env = "RETAKE_PUBLIC_URL", value_name = "URL", value_parser = parse_origin)]
    pub public_url: Option<String>,
    /// An address or network whose X-Forwarded-For is believed [default: with --public-url, one proxy nearby]
    #[arg(long, env = "RETAKE_TRUSTED_PROXY", value_name = "CIDR", value_parser = network, value_delimiter = ',')]
    trusted_proxy: Vec<IpNet>,
    /// Let anyone make an organization
    #[arg(long, env = "RETAKE_OPEN_SIGN_UP")]
    open_sign_up: bool,
    /// The storage quota of an organization that signs itself up
    #[arg(long, env = "RETAKE_SIGN_UP_STORAGE", value_name = "SIZE", value_parser = size, default_value = "5GiB")]
    sign_up_storage: u64,
    /// An OpenID Connect provider that people may sign in through
    #[arg(long, env = "RETAKE_OIDC_ISSUER", value_name = "URL")]
    #[arg(requires = "oidc_client_id", requires = "oidc_client_secret")]
    oidc_issuer: Option<String>,
    #[arg(long, env = "RETAKE_OIDC_CLIENT_ID", value_name = "ID", requires = "oidc_issuer")]
    oidc_client_id: Option<String>,
    #[arg(long, env = "RETAKE_OIDC_CLIENT_SECRET", value_name = "SECRET", hide_env_values = true)]
    oidc_client_secret: Option<String>,
    /// For each organization; 0 is no limit
    #[arg(long, env = "RETAKE_REQUESTS_PER_MINUTE", value_name = "N", default_value_t = 12_000)]
    requests_per_minute: u32,
    /// For each email address; 0 is no limit
    #[arg(long, env = "RETAKE_SIGN_INS_PER_MINUTE", value_name = "N", default_value_t = 10)]
    sign_ins_per_minute: u32,
    #[arg(long, env = "RETAKE_MAX_JSON", value_name = "SIZE", value_parser = size, default_value = "1MiB")]
    max_json: u64,
    #[arg(long, env = "RETAKE_MAX_MAPPING", value_name = "SIZE", value_parser = size, default_value = "256MiB")]
    max_mapping: u64,
    /// In one run
    #[arg(long, env = "RETAKE_MAX_REPLAYS", value_name = "N", default_value_t = 500)]
    max_replays: usize,
    /// Under way at once; one client gets a quarter of them
    #[arg(long, env = "RETAKE_MAX_UPLOADS", value_name = "N", default_value = "256")]
    max_uploads: NonZeroUsize,
}

impl ApiArgs {
    pub fn settings(&self, files: &FileLimitArgs, work: &WorkArgs) -> retake_api::Settings {
        let limits = Limits {
            json_bytes: self.max_json.try_into().unwrap_or(usize::MAX),
            mapping_bytes: self.max_mapping,
            replays_in_a_run: self.max_replays,
            uploads_at_once: self.max_uploads.get(),
            requests_per_minute: NonZeroU32::new(self.requests_per_minute),
            sign_ins_per_minute: NonZeroU32::new(self.sign_ins_per_minute),
            ..files.limits()
        };
        let quotas = Quotas { max_stored_bytes: Some(self.sign_up_storage.cast_signed()), max_devices: Some(1) };
        let oidc = self.oidc_issuer.clone().map(|issuer| OidcProvider {
            issuer,
            client_id: self.oidc_client_id.clone().unwrap_or_default(),
            client_secret: self.oidc_client_secret.clone().unwrap_or_default(),
        });
        retake_api::Settings {
            public_url: self.public_url.clone(),
            limits,
            oidc,
            work: work.settings(),
            sign_up: self.open_sign_up.then_some(quotas),
            trusted_proxies: self.trusted_proxy.clone(),
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Logs")]
pub struct LogArgs {
    /// What to log to standard error: a level, or a filter like `info,retake_workers=debug`
    #[arg(long, env = "RETAKE_LOG", value_name = "FILTER", default_value = "info,actix_server=warn")]
    log: String,
    #[arg(long, env = "RETAKE_LOG_FORMAT", value_name = "FORMAT", default_value = "text")]
    log_format: LogFormat,
}

#[derive(Clone, Copy, ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

impl LogArgs {
    pub fn only_warnings() -> Self {
        Self { log: "warn".to_owned(), log_format: LogFormat::Text }
    }

    pub fn start(&self) {
        let logs = tracing_subscriber::fmt().with_env_filter(EnvFilter::new(&self.log)).with_writer(std::io::stderr);
        match self.log_format {
            LogFormat::Text => logs.with_ansi(std::io::stderr().is_terminal()).with_target(false).init(),
            LogFormat::Json => logs.json().flatten_event(true).with_span_list(false).init(),
        }
    }
}

/// Parses a number of bytes, or of KiB, MiB, GiB or TiB. The result fits an `i64`.
pub fn size(text: &str) -> Result<u64, String> {
    let (number, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let power = ["", "KiB", "MiB", "GiB", "TiB"].iter().position(|name| name.eq_ignore_ascii_case(unit.trim()));
    let bytes = number.parse::<i64>().ok().zip(power).and_then(|(number, power)| number.checked_mul(1 << (10 * power)));
    bytes.map(i64::unsigned_abs).ok_or_else(|| "expected a size like 500MiB or 2GiB".to_owned())
}

fn network(text: &str) -> Result<IpNet, &'static str> {
    let network = text.trim().parse().or_else(|_| text.trim().parse().map(|address: IpAddr| address.into()));
    network.map_err(|_| "expected an address or a network, like 10.0.0.5 or 10.0.0.0/8")
}

#[cfg(test)]
mod tests {
    use clap::Subcommand;

    use super::*;

    #[test]
    fn sizes_take_binary_units() {
        assert_eq!(["7", "2KiB", "3 gib"].map(size), [Ok(7), Ok(2048), Ok(3 << 30)]);
        assert!(["", "GiB", "-1", "1.5GiB", "2GB", "99999999999TiB"].iter().all(|text| size(text).is_err()));
    }

    #[test]
    fn the_manual_lists_every_setting_with_its_default() {
        let manual = include_str!("../../docs/settings.md");
        let commands = crate::server::Command::augment_subcommands(clap::Command::new("retake"));
        for setting in commands.find_subcommand("serve").unwrap().get_arguments() {
            let flag = setting.get_long().unwrap();
            assert_eq!(setting.get_env().unwrap(), &*format!("RETAKE_{}", flag.to_uppercase().replace('-', "_")));
            let row = manual.lines().find(|line| line.starts_with(&format!("| `--{flag}`"))).expect(flag);
            for default in setting.get_default_values() {
                assert!(row.contains(&format!("`{}`", default.display())), "{row}");
            }
        }
    }
}
