use actix_web::get;
use actix_web::web::Json;
use retake_device::{FormFactor, HostPattern, Profile, ProfileError};
use retake_store::{Page, Scope};
use serde::Serialize;
use utoipa::ToSchema;

use crate::auth::Caller;
use crate::problem::{Problem, Result};

const MAX_DEVICE_BYTES: usize = 200;

#[derive(Serialize, ToSchema)]
struct Device {
    /// What a run names it by. Options may follow after commas: `pixel-8,locale=ar,theme=dark`.
    name: String,
    model: &'static str,
    /// `phone`, `foldable` or `tablet`.
    #[schema(value_type = String)]
    form_factor: FormFactor,
    /// In pixels, held the natural way.
    width: u32,
    height: u32,
    dpi: u32,
    /// Its Android API level.
    api: u32,
}

/// List the devices that a run can name
#[utoipa::path(
    security(("bearer" = ["read"])),
    responses((status = 200, description = "Every device", body = Page<Device>))
)]
#[get("/devices")]
pub async fn list_devices(caller: Caller) -> Result<Json<Page<Device>>> {
    caller.tenant(Scope::Read)?;
    let device = |Profile { name, model, form_factor, size: (width, height), dpi, api, .. }| Device {
        name,
        model,
        form_factor,
        width,
        height,
        dpi,
        api,
    };
    Ok(Json(Page { items: Profile::all().into_iter().map(device).collect(), next: None }))
}

/// The name as the profile prints it.
pub fn checked_device(name: &str) -> Result<String> {
    if name.len() > MAX_DEVICE_BYTES {
        return Err(Problem::refused("unknown_device", format!("a device's name may have {MAX_DEVICE_BYTES} bytes")));
    }
    name.parse::<Profile>().map(|profile| profile.name).map_err(|error| match error {
        ProfileError::UnknownDevice(_) => Problem::refused("unknown_device", error),
        _ => Problem::refused("invalid_device_option", error),
    })
}

pub fn checked_hosts(hosts: &[String]) -> Result<Vec<HostPattern>> {
    hosts.iter().map(|host| host.parse().map_err(|error| Problem::refused("invalid_host", error))).collect()
}
