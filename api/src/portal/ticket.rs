//! What a share link gives a ticket: Markdown, an animated clip, and the picture that it unfurls with.

use retake_device::Frame;
use retake_report::{ReplayReport, StepReport, Ticket};
use retake_store::Replay;

use super::files::Files;
use super::viewer::VisibleRun;
use super::words::{app_name, build_facts};
use crate::problem::{Problem, Result};

const LISTED_STEPS: usize = 200;
const CLIP_STEPS: usize = 16;
/// The longer side of a clip, in pixels.
const CLIP_SIDE: u32 = 640;
const FINGER: [u8; 4] = [255, 45, 120, 255];
/// How long a clip shows a touch, a result and its last frame, in milliseconds.
const STAYS: [u16; 3] = [500, 600, 2500];

/// The replay that did worst, up to the step that the link is about.
pub struct TicketSubject<'a> {
    showing: &'a VisibleRun,
    replay: &'a Replay,
    report: &'a ReplayReport,
    end: usize,
}

impl<'a> TicketSubject<'a> {
    pub fn of(showing: &'a VisibleRun, step: Option<i32>) -> Result<Self> {
        let finished = showing.replays.iter().filter_map(|replay| Some((replay, replay.report.as_ref()?)));
        let (replay, report) = finished
            .min_by_key(|(_, report)| report.outcome)
            .ok_or_else(|| Problem::not_found("no replay has finished yet"))?;
        let last = step.filter(|_| report.failed_step.is_none());
        let end = last.map_or(replay.step_count, |step| replay.step_count.min(step.saturating_add(1)));
        Ok(Self { showing, replay, report, end: end.unsigned_abs() as usize })
    }

    pub fn markdown(&self, link: &str, clip: &str) -> Result<String> {
        let mut replay = ReplayReport { steps: self.steps(0..self.end.min(LISTED_STEPS))?, ..self.report.clone() };
        self.showing.mask(self.replay).report(&mut replay);
        let build = self.showing.tenant.build(&self.showing.run.build_id)?;
        let ticket = Ticket {
            app: &app_name(&build),
            build: &build_facts(&build),
            replay: &replay,
            step_count: self.replay.step_count.unsigned_abs() as usize,
            clip,
            link,
        };
        Ok(ticket.markdown())
    }

    pub fn picture(&self) -> Result<Vec<u8>> {
        let name = self.steps(self.end.saturating_sub(1)..self.end)?.pop().and_then(|step| step.frame);
        Ok(self.files().frame(&name.ok_or_else(no_frames)?)?.within(2 * CLIP_SIDE).to_png())
    }

    pub fn clip(&self) -> Result<Vec<u8>> {
        let (files, mut frames) = (self.files(), Vec::<(Frame, u16)>::new());
        for mut step in self.steps(self.end.saturating_sub(CLIP_STEPS)..self.end)? {
            files.mask.step(&mut step);
            if let Some(touch) = &step.touch {
                let (mut frame, reach) = (files.frame(&touch.frame)?, touch.size[0].min(touch.size[1]) / 28);
                touch.paths.iter().flatten().for_each(|&point| dot(&mut frame, point, reach));
                frames.push((frame.within(CLIP_SIDE), STAYS[0]));
            }
            let result = step.frame.map(|name| files.frame(&name)).transpose()?;
            frames.extend(result.map(|frame| (frame.within(CLIP_SIDE), STAYS[1])));
        }
        frames.last_mut().into_iter().for_each(|last| last.1 = STAYS[2]);
        Frame::animate(&frames).ok_or_else(no_frames)
    }

    fn steps(&self, range: std::ops::Range<usize>) -> Result<Vec<StepReport>> {
        Ok(self.showing.tenant.steps(&self.replay.id, range)?.into_iter().map(|step| step.report).collect())
    }

    fn files(&self) -> Files<'_> {
        Files { tenant: &self.showing.tenant, replay: self.replay.id.clone(), mask: self.showing.mask(self.replay) }
    }
}

fn dot(frame: &mut Frame, [x, y]: [i32; 2], radius: i32) {
    for down in -radius..radius {
        let half = (radius * radius - down * down).isqrt();
        frame.fill([x - half, y + down, x + half, y + down + 1].into(), FINGER);
    }
}

fn no_frames() -> Problem {
    Problem::not_found("this replay has no frames")
}
