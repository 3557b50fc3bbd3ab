//! A thread that runs an HTTP server, for callers that are not asynchronous themselves.

use std::io;
use std::thread::{self, JoinHandle};

use tokio::sync::oneshot;

/// A running server. Dropping it stops the server, and waits for that.
pub struct HttpThread(Option<(oneshot::Sender<()>, JoinHandle<io::Result<()>>)>);

impl HttpThread {
    /// Runs `serve`, which must end once its receiver does.
    pub fn spawn<F: Future<Output = io::Result<()>>>(
        serve: impl FnOnce(oneshot::Receiver<()>) -> F + Send + 'static,
    ) -> io::Result<Self> {
        let (stop, stopped) = oneshot::channel();
        let thread = thread::Builder::new().name("http".to_owned());
        let thread = thread.spawn(move || actix_web::rt::System::new().block_on(serve(stopped)))?;
        Ok(Self(Some((stop, thread))))
    }
}

impl Drop for HttpThread {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.0.take() {
            drop(stop);
            if let Ok(Err(error)) = thread.join() {
                tracing::error!(%error, "the HTTP server failed");
            }
        }
    }
}
