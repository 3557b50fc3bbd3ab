//! Makes a signed copy of an app with the agent inside.

mod assemble;
mod manifest;
mod transform;

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
pub use transform::{DexChange, DexTransform, Transformed};

use self::assemble::{ApkContents, AppDex};
use crate::output::Output;
use crate::{Apk, ApkInfo, Error, Limits, Result, Signer, SigningKey, Warning, originals};

/// The version of what a rewrite leaves in an APK.
pub const FORMAT_VERSION: u32 = 1;
/// The oldest Android that the agent runs on, and the first that loads more than one dex file by itself.
pub const MIN_SDK: u32 = 21;
/// The content provider that starts the agent. Its authority is the package name plus `.retake-agent`.
pub const AGENT_PROVIDER: &str = "dev.retake.agent.AgentProvider";
/// What adb starts the app under.
pub const AGENT_INSTRUMENTATION: &str = "dev.retake.agent.phone.AgentInstrumentation";

/// The agent, the key and the changes that a rewrite applies.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct RewriteOptions<'a> {
    pub agent_dex: &'a [u8],
    pub key: &'a SigningKey,
    /// Applies when [`rewrite`] opens the input.
    pub limits: Limits,
    pub transform: Option<&'a dyn DexTransform>,
    /// The agent's settings for recording with no cable, as JSON.
    pub tester: Option<&'a str>,
    /// Where packed dex files are kept for the next build.
    pub memo: Option<&'a dyn retake_dex::Memo>,
}

impl<'a> RewriteOptions<'a> {
    pub fn new(agent_dex: &'a [u8], key: &'a SigningKey) -> Self {
        Self { agent_dex, key, limits: Limits::default(), transform: None, tester: None, memo: None }
    }

    pub fn with_memo(self, memo: &'a dyn retake_dex::Memo) -> Self {
        Self { memo: Some(memo), ..self }
    }

    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    pub fn with_tester(self, tester: Option<&'a str>) -> Self {
        Self { tester, ..self }
    }

    pub fn with_transform(self, transform: &'a dyn DexTransform) -> Self {
        Self { transform: Some(transform), ..self }
    }
}

/// The account of what a rewrite found and did.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct RewriteReport {
    /// The app as it came in.
    pub app: ApkInfo,
    pub format_version: u32,
    /// The rewritten app's minimum level.
    pub min_sdk: u32,
    /// The entry of the base APK that holds the agent.
    pub agent_dex: String,
    /// How many of the app's dex files were changed.
    pub changed_dex: usize,
    /// Call sites hooked, by interceptor.
    pub hooked: BTreeMap<String, u64>,
    /// The rewritten app's signer.
    pub signer: Signer,
    /// The warnings of [`Self::app`], and the rewrite's own.
    pub warnings: Vec<Warning>,
}

/// Rewrites the app at `input`. `output` appears whole or not at all, and may be `input` itself.
///
/// An app with splits is written as a zip of APKs, which [`Apk::open`] reads and [`Apk::extract`] takes apart.
pub fn rewrite(input: impl AsRef<Path>, output: impl AsRef<Path>, options: &RewriteOptions) -> Result<RewriteReport> {
    Apk::open_with(input, &options.limits)?.rewrite(output, options)
}

impl Apk {
    /// Rewrites an app that is already open, as [`rewrite`] does.
    pub fn rewrite(&self, output: impl AsRef<Path>, options: &RewriteOptions) -> Result<RewriteReport> {
        self.check_rewritable(options)?;
        let mut draft = Output::create(output.as_ref())?;
        let entries = self.parts.iter().map(originals::app_dex).collect::<Result<Vec<_>>>()?;
        let files = self.read_dex(&entries)?;
        let info = &self.info_with_code(&files);
        let transformed = transform::apply(options.transform, info, &files)?;

        let mut report = RewriteReport {
            app: info.clone(),
            format_version: FORMAT_VERSION,
            min_sdk: info.min_sdk.max(MIN_SDK),
            changed_dex: transformed.dex.iter().filter(|change| **change != DexChange::Unchanged).count(),
            hooked: transformed.hooked,
            signer: Signer { schemes: ["v1", "v2", "v3"].map(String::from).into(), ..options.key.signer() },
            warnings: [info.warnings.clone(), transformed.warnings].concat(),
            ..RewriteReport::default()
        };
        if info.min_sdk < MIN_SDK {
            let message = format!("minSdkVersion was raised from {} to {MIN_SDK}, which the agent needs", info.min_sdk);
            report.warnings.push(Warning::new("min_sdk_raised", message));
        }
        if options.tester.is_some() && !info.permissions.iter().any(|name| name == manifest::INTERNET) {
            let message = "the app was given the INTERNET permission, so that it can send its recordings";
            report.warnings.push(Warning::new("internet_added", message));
        }

        let mut contents = files.iter().zip(&transformed.dex);
        let mut plans: Vec<ApkContents> = Vec::new();
        for (part, entries) in self.parts.iter().zip(entries) {
            let own = entries.into_iter().zip(contents.by_ref());
            let app_dex = own.map(|(entry, (file, change))| AppDex { entry, bytes: &file.bytes, change }).collect();
            let added = transformed.added.iter().map(Vec::as_slice).chain([options.agent_dex]);
            let added_dex = if part.split.is_none() { added.collect() } else { Vec::new() };
            plans.push(ApkContents {
                part,
                app_dex,
                added_dex,
                target_sdk: info.target_sdk,
                key: options.key,
                tester: options.tester,
                memo: options.memo,
            });
        }
        report.agent_dex = crate::part::dex_name(plans[0].dex_count() - 1);

        match plans.as_slice() {
            [plan] => plan.write(draft.file(), &mut report)?,
            plans => assemble::write_split_set(plans, &mut draft, &mut report)?,
        }
        draft.commit()?;
        Ok(report)
    }

    fn check_rewritable(&self, options: &RewriteOptions) -> Result<()> {
        if !options.agent_dex.starts_with(b"dex\n") {
            return Err(Error::internal("invalid_agent", "the agent is not a dex file"));
        }
        if let Some(version) = self.info().rewritten.filter(|version| *version > FORMAT_VERSION) {
            let detail =
                format!("a newer Retake rewrote this app (format {version}): upgrade, or use the original APK");
            return Err(Error::bad_input("newer_format", detail));
        }
        let base = &self.parts[0];
        if base.has_code && base.info.dex_count == 0 {
            return Err(Error::bad_input("missing_code", "the APK has no classes.dex, so Android would refuse it"));
        }
        Ok(())
    }
}
