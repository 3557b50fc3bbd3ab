//! The devices, and the named sets of them.

use actix_web::web::ServiceConfig;
use actix_web::{HttpRequest, get, post};
use askama::Template;
use retake_report::page;
use retake_store::{ListKind, NamedList, PageRequest, Scope};

use super::visit::{SubmittedForm, Visit, text_of};
use super::{PageResult, starting};
use crate::Subject;
use crate::device_names::checked_device;
use crate::problem::Result;
use crate::rest::devices::Device;

pub fn routes(config: &mut ServiceConfig) {
    config.service(list).service(change_matrix);
}

#[derive(Template)]
#[template(path = "portal/devices.html")]
struct DevicePage<'a> {
    visit: &'a Visit,
    devices: Vec<Device>,
    matrices: Vec<NamedList>,
    takes: Vec<(String, Subject)>,
}

#[get("/devices")]
async fn list(request: HttpRequest) -> PageResult {
    Visit::page(&request, Scope::Read, |visit| {
        let matrices = visit.tenant.lists(ListKind::Matrix, &PageRequest::default())?.items;
        text_of(&DevicePage {
            visit,
            devices: Device::all(&visit.tenant)?,
            matrices,
            takes: visit.app.live_recordings.going(visit.tenant.id()),
        })
    })
    .await
}

#[post("/devices/matrices")]
async fn change_matrix(request: HttpRequest, sent: SubmittedForm) -> PageResult {
    Visit::act(&request, Scope::Edit, move |visit| {
        match sent.get("delete") {
            Some(name) => visit.tenant.delete_list(ListKind::Matrix, &name)?,
            None => {
                let devices = starting::devices(&sent)
                    .iter()
                    .map(|name| checked_device(&visit.tenant, name))
                    .collect::<Result<_>>()?;
                visit.tenant.set_list(ListKind::Matrix, &sent.text("name"), devices)?;
            }
        }
        Ok("/devices".to_owned())
    })
    .await
}
