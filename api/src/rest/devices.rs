//! The route that lists devices.

use actix_web::get;
use actix_web::web::Json;
use retake_device::{FormFactor, Profile};
use retake_store::{KnownDevice, Page, Scope, Tenant};
use serde::Serialize;
use utoipa::ToSchema;

use crate::auth::Caller;
use crate::problem::Result;

#[derive(Serialize, ToSchema)]
pub struct Device {
    /// What a run names it by. Options may follow after commas: `pixel-8,locale=ar,theme=dark`.
    pub name: String,
    pub model: String,
    /// `phone`, `foldable` or `tablet`.
    #[schema(value_type = String)]
    pub form_factor: FormFactor,
    /// In pixels, held the natural way.
    pub width: u32,
    pub height: u32,
    pub dpi: u32,
    /// Its Android API level.
    pub api: u32,
    /// The machine that a real device is attached to. Null for a virtual one.
    pub host: Option<String>,
    /// Why a real device takes no jobs now.
    pub trouble: Option<String>,
}

impl Device {
    /// Lists the virtual devices, and then the real ones that a tenant may use.
    pub fn all(tenant: &Tenant) -> retake_store::Result<Vec<Self>> {
        let made = |Profile { name, model, form_factor, size: (width, height), dpi, api, .. }| Self {
            name,
            model: model.to_owned(),
            form_factor,
            width,
            height,
            dpi,
            api,
            host: None,
            trouble: None,
        };
        let real = |KnownDevice { device, host, trouble }| Self {
            name: device.serial,
            model: device.model,
            form_factor: device.form_factor,
            width: device.size.0,
            height: device.size.1,
            dpi: device.dpi,
            api: device.api,
            host: Some(host),
            trouble,
        };
        Ok(Profile::all().into_iter().map(made).chain(tenant.real_devices()?.into_iter().map(real)).collect())
    }
}

/// List the devices that a run can name
#[utoipa::path(
    security(("bearer" = ["read"])),
    responses((status = 200, description = "Every device", body = Page<Device>))
)]
#[get("/devices")]
pub async fn list_devices(caller: Caller) -> Result<Json<Page<Device>>> {
    Ok(Json(Page { items: caller.with(Scope::Read, Device::all).await?, next: None }))
}
