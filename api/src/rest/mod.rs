//! The routes of the REST API. A handler's doc comment is its summary in the OpenAPI document.

mod apps;
mod baselines;
pub mod builds;
mod crashes;
pub mod devices;
mod events;
mod interceptors;
mod members;
mod named_lists;
mod organization;
pub mod recordings;
mod replays;
mod results;
pub mod runs;
mod searches;
mod secrets;
mod sessions;
pub mod shares;
mod tester_links;
mod tokens;
mod webhooks;

use actix_web::HttpResponse;
use serde::Serialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_actix_web::service_config::ServiceConfig;

pub const PREFIX: &str = "/api/v1";

pub fn routes(config: &mut ServiceConfig<'_>) {
    config
        .service(apps::list_apps)
        .service(builds::upload_build)
        .service(builds::list_builds)
        .service(builds::get_build)
        .service(builds::download_build)
        .service(builds::download_rewritten_build)
        .service(builds::upload_mapping)
        .service(builds::delete_build)
        .service(recordings::upload_recording)
        .service(recordings::list_recordings)
        .service(recordings::get_recording)
        .service(recordings::download_recording)
        .service(recordings::label_recording)
        .service(recordings::delete_recording)
        .service(devices::list_devices)
        .service(named_lists::set_suite)
        .service(named_lists::list_suites)
        .service(named_lists::delete_suite)
        .service(named_lists::set_matrix)
        .service(named_lists::list_matrices)
        .service(named_lists::delete_matrix)
        .service(interceptors::set_interceptors)
        .service(interceptors::list_interceptors)
        .service(interceptors::delete_interceptors)
        .service(runs::create_run)
        .service(runs::list_runs)
        .service(runs::get_run)
        .service(runs::get_junit)
        .service(runs::cancel_run)
        .service(runs::rerun_failures)
        .service(runs::delete_run)
        .service(events::follow_run)
        .service(replays::get_replay)
        .service(replays::list_steps)
        .service(replays::download_replay_file)
        .service(searches::create_search)
        .service(searches::list_searches)
        .service(searches::get_search)
        .service(searches::get_search_junit)
        .service(searches::download_search_file)
        .service(searches::keep_paths)
        .service(searches::cancel_search)
        .service(searches::delete_search)
        .service(baselines::approve_replay)
        .service(baselines::list_baselines)
        .service(baselines::delete_baseline)
        .service(crashes::list_crashes)
        .service(crashes::get_crash)
        .service(shares::create_share)
        .service(shares::list_shares)
        .service(shares::revoke_share)
        .service(tester_links::create_tester_link)
        .service(tester_links::list_tester_links)
        .service(tester_links::revoke_tester_link)
        .service(secrets::set_secret)
        .service(secrets::list_secrets)
        .service(secrets::delete_secret)
        .service(webhooks::create_webhook)
        .service(webhooks::list_webhooks)
        .service(webhooks::list_deliveries)
        .service(webhooks::delete_webhook)
        .service(tokens::create_token)
        .service(tokens::list_tokens)
        .service(tokens::revoke_token)
        .service(members::invite_member)
        .service(members::invite_again)
        .service(members::list_members)
        .service(members::set_role)
        .service(members::remove_member)
        .service(organization::get_organization)
        .service(organization::set_policy)
        .service(organization::get_signing_key)
        .service(organization::replace_signing_key)
        .service(organization::list_audit_entries)
        .service(organization::delete_organization)
        .service(sessions::sign_in)
        .service(sessions::sign_up)
        .service(sessions::accept_invitation)
        .service(sessions::refresh_session)
        .service(sessions::sign_out);
}

fn created(body: impl Serialize) -> HttpResponse {
    HttpResponse::Created().json(body)
}

fn no_content((): ()) -> HttpResponse {
    HttpResponse::NoContent().finish()
}

/// The bytes of a file.
#[derive(ToSchema)]
#[schema(value_type = String, format = Binary)]
#[expect(dead_code, reason = "it only describes bodies in the OpenAPI document")]
struct File(Vec<u8>);

#[derive(IntoParams)]
#[into_params(parameter_in = Header)]
#[expect(dead_code, reason = "it only describes a header in the OpenAPI document")]
struct Idempotent {
    /// A request that repeats a key within a day gets what the first one made.
    #[param(rename = "Idempotency-Key", nullable = false, min_length = 1, max_length = 200)]
    key: Option<String>,
}
