use std::any::Any;
use std::io;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use actix_web::dev::Extensions;
use actix_web::middleware::from_fn;
use actix_web::rt::net::TcpStream;
use actix_web::{HttpResponse, HttpServer, web};
use retake_device::Cancel;
use retake_store::Store;
use tokio::sync::oneshot;

use crate::problem::Problem;
use crate::proxy::Reached;
use crate::recorder::Takes;
use crate::upload_slots::UploadSlots;
use crate::{App, Rewriter, Settings, Studio, health, jwt, observe, openapi, portal, rate, rest, stall};

/// How long requests in flight get to finish.
const SHUTDOWN_SECONDS: u64 = 10;
/// How long a client may leave an answer unread before its connection is closed, and the buffers of it are freed.
#[cfg(target_os = "linux")]
const LONGEST_UNREAD: std::time::Duration = std::time::Duration::from_secs(60);

/// The API and the portal, served from threads of their own until this is dropped.
pub struct Server {
    address: SocketAddr,
    stopping: Cancel,
    takes: Arc<Takes>,
    running: Option<(oneshot::Sender<()>, JoinHandle<io::Result<()>>)>,
}

impl Server {
    pub fn start(store: Store, settings: Settings, rewriter: Box<Rewriter>, listener: TcpListener) -> io::Result<Self> {
        store.recover_drafts().map_err(io::Error::other)?;
        let (address, stopping, takes) = (listener.local_addr()?, Cancel::default(), Arc::default());
        let app = web::Data::new(App {
            jwt: jwt::Keys::new(&store.derived_key("access tokens"))?,
            rates: rate::Rates::new(&settings.limits),
            uploads: UploadSlots::new(settings.limits.uploads_at_once),
            metrics: health::Metrics::new(),
            stopping: stopping.clone(),
            takes: Arc::clone(&takes),
            store,
            settings,
            rewriter,
        });
        let mut server = Self::spawn(address, stopping, move |stopped| serve(app, listener, stopped))?;
        server.takes = takes;
        Ok(server)
    }

    /// From now on people can record in the portal. Only the first call counts.
    pub fn offer(&self, studio: Arc<dyn Studio>) {
        self.takes.studio.get_or_init(|| studio);
    }

    /// `serve` must end once its receiver does.
    pub(crate) fn spawn<F: Future<Output = io::Result<()>>>(
        address: SocketAddr,
        stopping: Cancel,
        serve: impl FnOnce(oneshot::Receiver<()>) -> F + Send + 'static,
    ) -> io::Result<Self> {
        let (stop, stopped) = oneshot::channel();
        let thread = thread::Builder::new().name("http".to_owned());
        let thread = thread.spawn(move || actix_web::rt::System::new().block_on(serve(stopped)))?;
        Ok(Self { address, stopping, takes: Arc::default(), running: Some((stop, thread)) })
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
        data.insert(Reached(address));
    }
}

async fn no_such_route() -> Result<HttpResponse, Problem> {
    Err(Problem::not_found("no such route"))
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stopping.cancel();
        self.takes.finish();
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            if let Ok(Err(error)) = thread.join() {
                tracing::error!(%error, "the HTTP server failed");
            }
        }
    }
}
