//! The recorder served on its own, for one recording. Its address is its secret.

use std::io;
use std::net::TcpListener;
use std::sync::mpsc::Receiver;

use actix_web::web::{self, Data, Payload};
use actix_web::{HttpRequest, HttpResponse, HttpServer};
use askama::Template;
use retake_live::{LiveCommand, LiveView};

use super::link::{self, BrowserEnd, DeviceEnd};
use super::{RecorderPage, Subject};
use crate::html::html;
use crate::http_thread::HttpThread;
use crate::problem::Result;

/// The recorder's page and its server, until this is dropped.
pub struct Recorder {
    url: String,
    /// This is dropped before the server, which ends the sockets that the server would wait for.
    device_end: DeviceEnd,
    _server: HttpThread,
}

struct Shared {
    page: String,
    browser_end: BrowserEnd,
}

impl Recorder {
    pub fn start(subject: Subject, listener: TcpListener) -> io::Result<(Self, Receiver<LiveCommand>)> {
        let secret = u128::from_le_bytes(retake_store::random()?);
        let (path, address) = (format!("/{secret:032x}"), listener.local_addr()?);
        let (url, (device_end, browser_end, commands)) = (format!("http://{address}{path}"), link::open());
        let shared = Data::new(Shared { page: RecorderPage { subject, organization: None }.render()?, browser_end });
        let routes = move || {
            let routes = web::scope(&path).route("", web::get().to(show)).route("/socket", web::get().to(connect));
            actix_web::App::new().app_data(shared.clone()).service(routes)
        };
        let server = HttpThread::spawn(async move |stopped| {
            let server =
                HttpServer::new(routes).workers(1).tcp_nodelay(true).shutdown_signal(async { drop(stopped.await) });
            server.shutdown_timeout(1).listen(listener)?.run().await
        })?;
        Ok((Self { url, device_end, _server: server }, commands))
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    pub fn watcher(&self) -> &dyn LiveView {
        &self.device_end
    }

    pub fn end(self, how: &str) {
        self.device_end.end(how, None);
    }
}

async fn show(shared: Data<Shared>) -> HttpResponse {
    html(shared.page.clone())
}

async fn connect(request: HttpRequest, shared: Data<Shared>, payload: Payload) -> Result<HttpResponse> {
    let origin = format!("http://{}", request.connection_info().host());
    shared.browser_end.clone().connect(&request, &origin, payload, None)
}
