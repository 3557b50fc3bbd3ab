//! A replay's frames, trees and log as a reader gets them: masked, made small, or as the inspector's page.

use actix_web::{HttpRequest, HttpResponse};
use retake_device::Frame;
use retake_recording::{Screen, Tree};
use retake_report::Mask;
use retake_report::viewer::{inspector, whole_lines};
use retake_store::{Error, ReplayId, Tenant};
use serde::Deserialize;

use super::{PageResult, html};
use crate::download::{self, Caching, Source};
use crate::problem::{Problem, Result};

/// The longer side of a small frame, in pixels.
pub const SMALL_SIDE: u32 = 200;
/// How much of the end of a log is masked and served.
const MASKED_LOG_BYTES: u64 = 4 << 20;

#[derive(Deserialize)]
pub struct FileQuery {
    #[serde(default)]
    small: bool,
}

/// A file of a replay, or the page that is made of it.
pub enum Served {
    Page(String),
    File(String, Source),
}

impl Served {
    pub async fn answer(self, request: &HttpRequest, caching: Caching) -> PageResult<HttpResponse> {
        match self {
            Self::Page(page) => Ok(html(page)),
            Self::File(name, file) => Ok(download::serve(request, file, &name, caching).await?),
        }
    }
}

pub struct Files<'a> {
    pub tenant: &'a Tenant,
    pub replay: ReplayId,
    pub mask: Mask,
}

impl Files<'_> {
    pub fn serve(&self, name: &str, query: &FileQuery) -> Result<Served> {
        let (stem, extension) = name.rsplit_once('.').unwrap_or_default();
        if extension == "html" {
            let tree = Tree::new(self.masked_screen(stem)?).map_err(Problem::internal)?;
            let has_frame = self.tenant.replay_file(&self.replay, &format!("{stem}.png")).is_ok();
            return Ok(Served::Page(inspector(&tree, stem.rsplit('/').next().unwrap_or(stem), has_frame)?));
        }
        let stored = self.tenant.replay_file(&self.replay, name)?;
        let file = match extension {
            "png" if query.small => self.frame(name)?.within(SMALL_SIDE).to_png().into(),
            _ if self.mask.hides_nothing() => stored.into(),
            "png" => self.frame(name)?.to_png().into(),
            "json" => serde_json::to_vec(&self.masked_screen(stem)?).map_err(Problem::internal)?.into(),
            "log" | "txt" if !self.mask.hides_logs() => {
                let start = stored.size.saturating_sub(MASKED_LOG_BYTES);
                self.mask.log(&whole_lines(&stored.read(start..stored.size)?, start > 0)).into_bytes().into()
            }
            _ => return Err(Error::NotFound("file").into()),
        };
        Ok(Served::File(name.to_owned(), file))
    }

    pub fn frame(&self, name: &str) -> Result<Frame> {
        let png = self.tenant.replay_file(&self.replay, name)?.read_all()?;
        let mut frame = Frame::from_png(&png).ok_or_else(|| Problem::not_found("this frame cannot be read"))?;
        if !self.mask.hides_nothing() {
            self.mask.frame(&mut frame, self.screen(name.trim_end_matches(".png")).ok().as_ref());
        }
        Ok(frame)
    }

    fn screen(&self, stem: &str) -> Result<Screen> {
        let json = self.tenant.replay_file(&self.replay, &format!("{stem}.json"))?.read_all()?;
        serde_json::from_slice(&json).map_err(|_| Problem::not_found("this tree cannot be read"))
    }

    fn masked_screen(&self, stem: &str) -> Result<Screen> {
        let mut screen = self.screen(stem)?;
        self.mask.tree(&mut screen);
        Ok(screen)
    }
}
