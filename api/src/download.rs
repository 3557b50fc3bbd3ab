//! Serves a stored file in pieces, with ranges and validators.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use actix_web::body::SizedStream;
use actix_web::http::StatusCode;
use actix_web::http::header::{self, Charset, ContentDisposition, DispositionParam, ExtendedValue, Header};
use actix_web::web::Bytes;
use actix_web::{HttpRequest, HttpResponse, ResponseError};
use aws_lc_rs::digest::{SHA256, digest};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use futures_util::{StreamExt, stream};
use retake_store::{Content, StoredFile};

use crate::problem::{Problem, Result};
use crate::request::{app, blocking, header_text};

/// How long a browser may keep a file.
#[derive(Clone, Copy)]
pub enum Caching {
    Lasting,
    /// The browser asks each time, so that a revoked link stops working at once.
    Checked,
}

/// Bytes that can be read from any place.
#[derive(Clone)]
pub struct Source {
    /// A text that differs whenever the bytes do.
    version: String,
    size: u64,
    read: Arc<dyn Fn(Range<u64>) -> Result<Vec<u8>> + Send + Sync>,
}

impl From<StoredFile> for Source {
    fn from(file: StoredFile) -> Self {
        Self { version: file.sha256.clone(), size: file.size, read: Arc::new(move |range| Ok(file.read(range)?)) }
    }
}

impl From<Vec<u8>> for Source {
    fn from(bytes: Vec<u8>) -> Self {
        let (version, size) = (URL_SAFE_NO_PAD.encode(digest(&SHA256, &bytes)), bytes.len() as u64);
        Self {
            version,
            size,
            read: Arc::new(move |range| Ok(bytes[range.start as usize..range.end as usize].to_vec())),
        }
    }
}

impl Source {
    /// Opens a file on this machine. It stays open, so a cache may delete it meanwhile.
    pub fn local(path: &Path) -> Result<Self> {
        let (Content { sha256, size, .. }, file) = (Content::of(path)?, Mutex::new(File::open(path)?));
        let read = move |range: Range<u64>| {
            let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
            let mut bytes = vec![0; (range.end - range.start) as usize];
            file.seek(SeekFrom::Start(range.start))?;
            Ok(file.read_exact(&mut bytes).map(|()| bytes)?)
        };
        Ok(Self { version: sha256, size: size.unsigned_abs(), read: Arc::new(read) })
    }
}

/// Answers with a file. `name` only decides the type. Nothing is ever served as a type that a browser would run.
pub async fn serve(
    request: &HttpRequest,
    file: impl Into<Source>,
    name: &str,
    caching: Caching,
) -> Result<HttpResponse> {
    let file: Source = file.into();
    let tag = format!("\"{}\"", file.version);
    let caching = match caching {
        Caching::Lasting => "private, max-age=86400, immutable",
        Caching::Checked => "private, no-cache",
    };
    let mut response = HttpResponse::Ok();
    response.insert_header((header::ETAG, tag.as_str())).insert_header((header::CACHE_CONTROL, caching));
    if header_text(request, header::IF_NONE_MATCH).is_some_and(|tags| tags.contains(&tag)) {
        return Ok(response.status(StatusCode::NOT_MODIFIED).finish());
    }
    let range = match asked_range(request, &tag).map(|asked| asked.to_satisfiable_range(file.size)) {
        None => 0..file.size,
        Some(Some((first, last))) => {
            let served = format!("bytes {first}-{last}/{}", file.size);
            response.status(StatusCode::PARTIAL_CONTENT).insert_header((header::CONTENT_RANGE, served));
            first..last + 1
        }
        Some(None) => return unsatisfiable(file.size),
    };
    // Reading the first piece before answering turns a storage failure into a status, not a cut-off body.
    let piece_bytes = app(request).store.piece_bytes();
    let first = piece(file.clone(), range.clone(), piece_bytes).await?;
    let starts = (range.start + first.len() as u64..range.end).step_by(piece_bytes as usize);
    let rest = stream::iter(starts).then(move |start| piece(file.clone(), start..range.end, piece_bytes));
    let body = SizedStream::new(range.end - range.start, stream::iter([Ok(first)]).chain(rest));
    Ok(response.insert_header((header::ACCEPT_RANGES, "bytes")).content_type(content_type(name)).body(body))
}

async fn piece(file: Source, rest: Range<u64>, most: u64) -> Result<Bytes> {
    blocking(move || Ok((file.read)(rest.start..rest.end.min(rest.start + most))?.into())).await
}

/// Returns the range that is asked for. A request for several ranges gets the whole file, as HTTP allows.
fn asked_range(request: &HttpRequest, tag: &str) -> Option<header::ByteRangeSpec> {
    let unchanged = header_text(request, header::IF_RANGE).is_none_or(|known| known == tag);
    match header::Range::parse(request) {
        Ok(header::Range::Bytes(mut ranges)) if unchanged && ranges.len() == 1 => ranges.pop(),
        _ => None,
    }
}

fn unsatisfiable(size: u64) -> Result<HttpResponse> {
    let problem = Problem::new(StatusCode::RANGE_NOT_SATISFIABLE, "bad_range", format!("the file has {size} bytes"));
    let mut response = problem.error_response();
    response.headers_mut().insert(header::CONTENT_RANGE, format!("bytes */{size}").parse().map_err(Problem::internal)?);
    Ok(response)
}

/// Returns the media type to serve a file as.
///
/// Hosts choose the names, so this lists only types that a browser will not run, which rules out HTML and SVG.
fn content_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("apk") => "application/vnd.android.package-archive",
        Some("png") => "image/png",
        Some("webp") => "image/webp",
        Some("jpeg") => "image/jpeg",
        Some("json") => "application/json",
        Some("txt" | "log" | "md") => "text/plain; charset=utf-8",
        _ => "application/octet-stream",
    }
}

/// Tells a browser to save a file as `stem.extension`, in any script, with an ASCII name for programs that need one.
pub fn attachment(stem: &str, extension: &str) -> ContentDisposition {
    // No system allows all of these in a name, and the marks of direction could disguise the extension.
    let is_unfit = |c: char| {
        c.is_control() || r#"/\:*?"<>|"#.contains(c) || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let plain = stem.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let mut disposition = ContentDisposition::attachment(format!("{plain}.{extension}"));
    if !stem.is_ascii() {
        let value = format!("{}.{extension}", stem.replace(is_unfit, "-")).into_bytes();
        let name = ExtendedValue { charset: Charset::Ext("UTF-8".to_owned()), language_tag: None, value };
        disposition.parameters.push(DispositionParam::FilenameExt(name));
    }
    disposition
}

/// Turns the name of a replay's file into its URL below `base`.
pub fn make_url(base: &str, name: &mut String) {
    *name = format!("{base}/{}", retake_report::page::escape_path(name));
}
