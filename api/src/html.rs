//! The answer that carries a page, for the portal and the local recorder alike.

use actix_web::HttpResponse;
use actix_web::http::header::{self, HeaderValue};
use retake_report::page;

/// Answers with a page, under a policy that allows only our own style and scripts.
pub fn html(body: String) -> HttpResponse {
    let policy = format!("{}; frame-ancestors 'none'", page::content_security_policy());
    HttpResponse::Ok()
        .content_type("text/html; charset=utf-8")
        .insert_header((header::CONTENT_SECURITY_POLICY, policy))
        // With no referrer at all, a browser would hide the origin of our own forms too. This sends no path.
        .insert_header((header::REFERRER_POLICY, HeaderValue::from_static("strict-origin")))
        .body(body)
}
