//! Receives a multipart form with one file, which goes to disk as it arrives.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use actix_multipart::{Field, Multipart};
use actix_web::{HttpRequest, web};
use futures_util::TryStreamExt;
use retake_store::UploadFolder;
use tokio::io::{AsyncWriteExt, BufWriter};
use tokio::sync::OwnedSemaphorePermit;

use crate::problem::{Problem, Result};
use crate::request::{app, declared_length};
use crate::upload_slots::Slot;
use crate::{App, proxy};

const TEXT_BYTES: usize = 4096;
/// Room for the form's boundaries and text fields beside a file that is just within its limit.
const FORM_BYTES: u64 = 64 << 10;
const BUFFER_BYTES: usize = 256 << 10;

/// What one route takes.
pub struct Form {
    /// What the file is, for messages: `an APK`.
    pub what: &'static str,
    pub limit: u64,
    /// The code for a file past the limit.
    pub too_large: &'static str,
    pub text_fields: &'static [&'static str],
}

/// A file that has arrived. It holds one of the few turns at being examined, so it must not outlive that work.
pub struct Upload {
    path: PathBuf,
    /// What the client called the file, without its folder or extension.
    pub stem: Option<String>,
    texts: BTreeMap<String, String>,
    _folder: UploadFolder,
    _room: (Slot, OwnedSemaphorePermit),
}

impl Upload {
    /// Returns where the file is.
    ///
    /// A closure that calls this owns the whole upload, and so keeps its turn although the client has gone.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn read(&self) -> std::io::Result<Vec<u8>> {
        std::fs::read(&self.path)
    }

    /// Returns a text field. An empty field counts as absent, since that is what an unset variable in a CI script
    /// sends.
    pub fn text(&self, field: &str) -> Option<String> {
        self.texts.get(field).filter(|text| !text.trim().is_empty()).cloned()
    }
}

impl Form {
    pub async fn receive(&self, request: &HttpRequest, payload: web::Payload) -> Result<Upload> {
        if declared_length(request) > self.limit.saturating_add(FORM_BYTES) {
            return Err(self.past_limit());
        }
        let App { store, uploads, .. } = app(request).as_ref();
        let (slot, folder) = (uploads.admit(proxy::client(request))?, store.upload_folder()?);
        let (mut file, mut texts) = (None, BTreeMap::new());
        let mut fields = Multipart::new(request.headers(), payload);
        while let Some(mut field) = fields.try_next().await.map_err(not_a_form)? {
            match field.name().unwrap_or_default().to_owned() {
                name if name == "file" && file.is_none() => file = Some(self.save(&mut field, folder.path()).await?),
                name if self.text_fields.contains(&name.as_str()) && !texts.contains_key(&name) => {
                    texts.insert(name, text(&mut field).await?);
                }
                name => {
                    let known = [&["file"], self.text_fields].concat().join(", ");
                    return Err(Problem::invalid(format!("the form takes one each of {known}; not {name:?}")));
                }
            }
        }
        let (path, stem) = file.ok_or_else(|| Problem::invalid("the form has no field named `file`"))?;
        Ok(Upload { path, stem, texts, _folder: folder, _room: (slot, uploads.turn().await?) })
    }

    async fn save(&self, field: &mut Field, folder: &Path) -> Result<(PathBuf, Option<String>)> {
        let given = field.content_disposition().and_then(|disposition| disposition.get_filename()).unwrap_or_default();
        let given = Path::new(given.rsplit(['/', '\\']).next().unwrap_or_default());
        let stem = given.file_stem().map(|stem| stem.to_string_lossy().into_owned());
        // The extension says what the file was meant to be, which makes for a better refusal.
        let extension = given.extension().filter(|&extension| extension == "retake").unwrap_or_default();
        let path = folder.join("upload").with_extension(extension);

        let mut file = BufWriter::with_capacity(BUFFER_BYTES, tokio::fs::File::create(&path).await?);
        let mut size = 0;
        while let Some(chunk) = field.try_next().await.map_err(not_a_form)? {
            size += chunk.len() as u64;
            if size > self.limit {
                return Err(self.past_limit());
            }
            file.write_all(&chunk).await?;
        }
        file.flush().await?;
        Ok((path, stem))
    }

    fn past_limit(&self) -> Problem {
        Problem::refused(self.too_large, format!("{} may have {} bytes", self.what, self.limit))
    }
}

async fn text(field: &mut Field) -> Result<String> {
    let too_long = |_| Problem::invalid(format!("a text field may have {TEXT_BYTES} bytes"));
    let bytes = field.bytes(TEXT_BYTES).await.map_err(too_long)?.map_err(not_a_form)?;
    String::from_utf8(bytes.to_vec()).map_err(|_| Problem::invalid("a text field must be UTF-8"))
}

fn not_a_form(error: actix_multipart::MultipartError) -> Problem {
    Problem::malformed(format!("the body must be a whole multipart form with a field named `file`: {error}"))
}
