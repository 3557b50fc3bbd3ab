//! The HTTP server: its shared state, its middleware and the table of all its routes.

use std::any::Any;
use std::io;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;

use actix_web::dev::Extensions;
use actix_web::middleware::from_fn;
use actix_web::rt::net::TcpStream;
use actix_web::{HttpResponse, HttpServer, web};
use retake_device::Cancel;
use retake_store::Store;
use tokio::sync::oneshot;

use crate::http_thread::HttpThread;
use crate::problem::Problem;
use crate::proxy::LocalAddress;
use crate::recorder::LiveRecordings;
use crate::upload_slots::UploadSlots;
use crate::{App, RecordingDevices, Rewriter, Settings, health, jwt, observe, openapi, portal, rate, rest, stall};

/// How long requests in flight get to finish.
const SHUTDOWN_SECONDS: u64 = 10;
/// How long a client may leave an answer unread before its connection is closed, and the buffers of it are freed.
#[cfg(target_os = "linux")]
const LONGEST_UNREAD: std::time::Duration = std::time::Duration::from_secs(60);

/// The API and the portal, served from threads of their own until this is dropped.
pub struct Server {
    address: SocketAddr,
    stopping: Cancel,
    live_recordings: Arc<LiveRecordings>,
    _http: HttpThread,
}

impl Server {
    pub fn start(store: Store, settings: Settings, rewriter: Box<Rewriter>, listener: TcpListener) -> io::Result<Self> {
        store.recover_drafts().map_err(io::Error::other)?;
        let (address, stopping, live_recordings) = (listener.local_addr()?, Cancel::default(), Arc::default());
        let app = web::Data::new(App {
            jwt: jwt::Keys::new(&store.derived_key("access tokens"))?,
            rates: rate::Rates::new(&settings.limits),
            uploads: UploadSlots::new(settings.limits.uploads_at_once),
            metrics: health::Metrics::new(),
            stopping: stopping.clone(),
            live_recordings: Arc::clone(&live_recordings),
            store,
            settings,
            rewriter,
        });
        let http = HttpThread::spawn(move |stopped| serve(app, listener, stopped))?;
        Ok(Self { address, stopping, live_recordings, _http: http })
    }

    /// Lets people record in the portal, on these devices. Only the first call counts.
    pub fn offer(&self, devices: Arc<dyn RecordingDevices>) {
        self.live_recordings.devices.get_or_init(|| devices);
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }
}

async fn serve(app: web::Data<App>, listener: TcpListener, stopped: oneshot::Receiver<()>) -> io::Result<()> {
    let routes = move || {
        actix_web::App::new()
            .app_data(app.clone())
            .app_data(web::QueryConfig::default().error_handler(|error, _| Problem::malformed(error).into()))
            .app_data(web::FormConfig::default().error_handler(|error, _| Problem::malformed(error).into()))
            .wrap(from_fn(stall::time_out))
            .wrap(from_fn(observe::observe))
            .service(
                web::scope(rest::PREFIX)
                    .configure(|config| rest::routes(&mut utoipa_actix_web::service_config::ServiceConfig::new(config)))
                    .service(openapi::openapi_json)
                    .default_service(web::to(no_such_route)),
            )
            .configure(health::routes)
            .configure(crate::hosts::routes)
            .service(crate::testers::receive_take)
            .configure(portal::routes)
            .default_service(web::to(portal::no_such_page))
    };
    // Connections inherit it from the listener.
    #[cfg(target_os = "linux")]
    socket2::SockRef::from(&listener).set_tcp_user_timeout(Some(LONGEST_UNREAD))?;
    let server = HttpServer::new(routes).on_connect(note_address).tcp_nodelay(true);
    let server = server.shutdown_signal(async { drop(stopped.await) }).shutdown_timeout(SHUTDOWN_SECONDS);
    server.listen(listener)?.run().await
}

fn note_address(connection: &dyn Any, data: &mut Extensions) {
    if let Some(Ok(address)) = connection.downcast_ref().map(TcpStream::local_addr) {
        data.insert(LocalAddress(address));
    }
}

async fn no_such_route() -> Result<HttpResponse, Problem> {
    Err(Problem::not_found("no such route"))
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stopping.cancel();
        self.live_recordings.finish();
    }
}
