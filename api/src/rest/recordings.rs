//! The routes for recordings.

use actix_web::web::{self, Json, Path, Query};
use actix_web::{HttpRequest, HttpResponse, delete, get, patch, post};
use retake_store::{Content, NewRecording, Page, PageRequest, Recording, RecordingFilter, Scope, Tags, Tenant};
use serde::Deserialize;
use utoipa::ToSchema;

use super::{File, Idempotent, created, no_content};
use crate::auth::{Caller, on};
use crate::download::{self, Caching};
use crate::problem::Result;
use crate::request::{Body, app, blocking, idempotency_key};
use crate::upload::Form;

#[derive(ToSchema)]
#[expect(dead_code, reason = "it only describes the form in the OpenAPI document")]
struct RecordingForm {
    /// A `.retake` file, a Maestro flow, a Robo script, or a getevent or Monkey log.
    file: File,
    /// The default is the file's name without its extension.
    name: Option<String>,
    /// Separated by commas.
    tags: Option<String>,
}

/// Upload a recording
#[utoipa::path(
    security(("bearer" = ["upload"])),
    params(Idempotent),
    request_body(content = RecordingForm, content_type = "multipart/form-data"),
    responses((status = 201, description = "The recording", body = Recording))
)]
#[post("/recordings")]
pub async fn upload_recording(request: HttpRequest, caller: Caller, payload: web::Payload) -> Result<HttpResponse> {
    receive(&request, caller.tenant(Scope::Upload)?, payload).await.map(created)
}

pub async fn receive(request: &HttpRequest, tenant: Tenant, payload: web::Payload) -> Result<Recording> {
    let (key, limits) = (idempotency_key(request)?, app(request).settings.limits.recording);
    let form = Form {
        what: "a recording",
        limit: limits.recording_bytes,
        too_large: "recording_too_large",
        text_fields: &["name", "tags"],
    };
    let upload = form.receive(request, payload).await?;
    blocking(move || {
        let mut opened = retake_script::load_upload(upload.path(), &limits)?;
        if let Some((redacted, passwords)) = opened.without_passwords(|_, value| tenant.name_of_flow_password(value)) {
            redacted.save(upload.path())?;
            passwords.iter().try_for_each(|(name, value)| tenant.set_secret(name, value).map(drop))?;
            opened = redacted;
        }
        let name = upload.text("name").or_else(|| upload.stem.clone()).unwrap_or_else(|| "recording".to_owned());
        let new = NewRecording::of(&opened, name, Tags::typed(&upload.text("tags").unwrap_or_default()));
        Ok(tenant.add_recording(&new, &Content::of(upload.path())?, key.as_ref())?)
    })
    .await
}

/// List recordings, newest first
#[utoipa::path(
    security(("bearer" = ["read"])),
    params(RecordingFilter, PageRequest),
    responses((status = 200, description = "A page of recordings", body = Page<Recording>))
)]
#[get("/recordings")]
pub async fn list_recordings(
    caller: Caller,
    filter: Query<RecordingFilter>,
    page: Query<PageRequest>,
) -> Result<Json<Page<Recording>>> {
    caller.with(Scope::Read, move |tenant| tenant.recordings(&filter, &page)).await.map(Json)
}

/// Get a recording
#[utoipa::path(
    security(("bearer" = ["read"])),
    responses((status = 200, description = "The recording", body = Recording))
)]
#[get("/recordings/{id}")]
pub async fn get_recording(caller: Caller, id: Path<String>) -> Result<Json<Recording>> {
    caller.with(Scope::Read, move |tenant| tenant.recording(&id.parse()?)).await.map(Json)
}

/// Download a recording as it was uploaded
///
/// Any but a bare script may hold the app's private data, and needs the scope `run` too.
#[utoipa::path(
    security(("bearer" = ["read"])),
    responses((status = 200, description = "The file", body = File, content_type = "application/octet-stream"))
)]
#[get("/recordings/{id}/file")]
pub async fn download_recording(request: HttpRequest, caller: Caller, id: Path<String>) -> Result<HttpResponse> {
    let (tenant, app) = (caller.tenant(Scope::Read)?, app(&request).clone());
    let file = blocking(move || {
        let file = tenant.recording_file(&id.parse()?)?;
        if !tenant.sees_app_data() {
            let scratch = app.store.scratch()?;
            let path = file.local(&scratch.path().join("recording"))?;
            tenant.check_download(&retake_script::load_upload(&path, &app.settings.limits.recording)?)?;
        }
        Ok(file)
    });
    download::serve(&request, file.await?, "", Caching::Checked).await
}

/// What is left out stays as it is.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct RecordingLabels {
    name: Option<String>,
    tags: Option<Tags>,
}

/// Rename or tag a recording
#[utoipa::path(
    security(("bearer" = ["edit"])),
    request_body = RecordingLabels,
    responses((status = 200, description = "The recording", body = Recording))
)]
#[patch("/recordings/{id}")]
pub async fn label_recording(caller: Caller, id: Path<String>, body: Body<RecordingLabels>) -> Result<Json<Recording>> {
    let (tenant, RecordingLabels { name, tags }) = (caller.tenant(Scope::Edit)?, body.read().await?);
    on(tenant, move |tenant| tenant.label_recording(&id.parse()?, name.as_deref(), tags.as_ref())).await.map(Json)
}

/// Delete a recording that no run uses
#[utoipa::path(security(("bearer" = ["edit"])), responses((status = 204, description = "It is deleted")))]
#[delete("/recordings/{id}")]
pub async fn delete_recording(caller: Caller, id: Path<String>) -> Result<HttpResponse> {
    caller.with(Scope::Edit, move |tenant| tenant.delete_recording(&id.parse()?)).await.map(no_content)
}
