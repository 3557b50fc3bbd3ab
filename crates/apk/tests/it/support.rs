use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use retake_apk::{Apk, ApkInfo, DexChange, DexFile, DexTransform, Error, RewriteOptions, RewriteReport};
use retake_apk::{SigningKey, Transformed, Warning};
use zip::CompressionMethod::{Deflated, Stored};
use zip::write::SimpleFileOptions;

use crate::manifests;

pub const AGENT: &[u8] = include_bytes!("../fixtures/agent.dex");
pub static KEY: LazyLock<SigningKey> =
    LazyLock::new(|| SigningKey::from_pem(include_bytes!("../fixtures/key-v1.pem")).unwrap());
pub const PLAIN: &str = "manifest package=a.b; uses-sdk minSdkVersion=21 targetSdkVersion=35 /; application";

pub fn options() -> RewriteOptions<'static> {
    RewriteOptions::new(AGENT, &KEY)
}

pub fn sample() -> PathBuf {
    retake_testkit::checkout().join("sample/sample.apk")
}

/// Enough of a dex file for code that does not look inside.
pub fn dex(mark: &str) -> Vec<u8> {
    format!("dex\n035\0{mark}").into_bytes()
}

/// A zip, made by another library than ours.
#[derive(Clone, Default)]
pub struct Zip(Vec<(String, Vec<u8>, SimpleFileOptions)>);

impl Zip {
    pub fn manifest(source: &str) -> Self {
        Self::default().with("AndroidManifest.xml", manifests::compile(source))
    }

    pub fn app(source: &str) -> Self {
        Self::manifest(source).with("classes.dex", dex("one"))
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        self.with_options(name, content, SimpleFileOptions::default().compression_method(Deflated))
    }

    pub fn stored(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        self.with_options(name, content, SimpleFileOptions::default().compression_method(Stored))
    }

    pub fn with_options(mut self, name: &str, content: impl AsRef<[u8]>, options: SimpleFileOptions) -> Self {
        self.0.push((name.to_owned(), content.as_ref().to_vec(), options));
        self
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.write(zip::ZipWriter::new(Cursor::new(Vec::new()))).into_inner()
    }

    /// With each entry's sizes after its data.
    pub fn streamed(&self) -> Vec<u8> {
        self.write(zip::ZipWriter::new_stream(Vec::new())).into_inner()
    }

    fn write<W: Write + std::io::Seek>(&self, mut writer: zip::ZipWriter<W>) -> W {
        for (name, content, options) in &self.0 {
            writer.start_file(name, *options).unwrap();
            writer.write_all(content).unwrap();
        }
        writer.finish().unwrap()
    }
}

/// A file in a temporary folder of its own.
pub struct Scratch {
    pub path: PathBuf,
    pub folder: tempfile::TempDir,
}

impl Scratch {
    pub fn new(bytes: impl AsRef<[u8]>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("app.apk");
        std::fs::write(&path, bytes).unwrap();
        Self { path, folder }
    }

    pub fn copy(path: &Path) -> Self {
        Self::new(std::fs::read(path).unwrap())
    }

    pub fn bytes(&self) -> Vec<u8> {
        std::fs::read(&self.path).unwrap()
    }

    pub fn open(&self) -> Apk {
        Apk::open(&self.path).unwrap()
    }

    pub fn rewrite(&self) -> RewriteReport {
        self.rewrite_with(&options())
    }

    /// Rewrites the file in place.
    pub fn rewrite_with(&self, options: &RewriteOptions) -> RewriteReport {
        retake_apk::rewrite(&self.path, &self.path, options).unwrap()
    }
}

pub fn info(zip: &Zip) -> ApkInfo {
    Scratch::new(zip.bytes()).open().info().clone()
}

/// The error from rewriting, after checking that the input is blamed and that nothing was left behind.
pub fn refusal(bytes: impl AsRef<[u8]>, options: &RewriteOptions) -> Error {
    let app = Scratch::new(&bytes);
    let error = retake_apk::rewrite(&app.path, &app.path, options).unwrap_err();
    assert!(error.is_bad_input() && !error.to_string().contains('\n'), "{error:?}");
    assert_eq!(app.folder.path().read_dir().unwrap().count(), 1);
    assert!(app.bytes() == bytes.as_ref());
    error
}

pub fn codes(warnings: &[Warning]) -> Vec<&str> {
    warnings.iter().map(|warning| warning.code.as_str()).collect()
}

pub struct Entry {
    pub content: Vec<u8>,
    pub stored: bool,
    pub offset: u64,
}

pub fn entries(path: &Path) -> BTreeMap<String, Entry> {
    let mut archive = zip::ZipArchive::new(Cursor::new(std::fs::read(path).unwrap())).unwrap();
    let count = archive.len();
    let read = |index| {
        let mut file = archive.by_index(index).unwrap();
        let mut content = Vec::new();
        file.read_to_end(&mut content).unwrap();
        let entry = Entry { content, stored: file.compression() == Stored, offset: file.data_start().unwrap() };
        (String::from_utf8(file.name_raw().to_vec()).unwrap(), entry)
    };
    (0..count).map(read).collect()
}

/// The output of a command that must succeed.
pub fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(output.status.success(), "{command:?}\n{text}{}", String::from_utf8_lossy(&output.stderr));
    text
}

/// What one of Android's tools says of a file.
pub fn android_tool(command: &str, path: &Path) -> String {
    let mut words = command.split(' ');
    output(Command::new(retake_testkit::tool(words.next().unwrap())).args(words).arg(path))
}

/// Checks all three signatures with apksigner, and that they are by `key`.
pub fn assert_signed(path: &Path, key: &SigningKey) {
    let verdict = android_tool("apksigner verify -v --print-certs --Werr", path);
    assert_eq!(
        verdict.lines().filter(|line| line.starts_with("Verified using v") && line.ends_with("true")).count(),
        3
    );
    assert!(verdict.contains(&key.fingerprint().replace(':', "").to_lowercase()), "{verdict}");
}

/// Adds a mark to the first dex file and moves part of it to a new one, as hooks that overflow it do.
pub struct Overflow;

impl DexTransform for Overflow {
    fn transform(&self, _: &ApkInfo, files: &[DexFile]) -> Result<Transformed, Error> {
        let mut changes = vec![DexChange::Unchanged; files.len()];
        changes[0] = DexChange::Replaced(vec![[&files[0].bytes[..], b"+hooks"].concat(), dex("moved")]);
        Ok(Transformed {
            dex: changes,
            added: vec![dex("stubs")],
            hooked: [("clock".into(), 3)].into(),
            warnings: vec![],
        })
    }
}
