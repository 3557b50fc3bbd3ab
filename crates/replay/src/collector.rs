//! Collects what a replay needs for its trace and its report, beyond what it needs to go on.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, LineWriter, Write};
use std::sync::Arc;

use retake_device::{Event, Frame, Input, LogLine, TimedInput};
use retake_privacy::Redactor;
use retake_recording::Tree;
use retake_verdict::{Outputs, TracedInput};

use crate::text_entries::TextEntries;
use crate::timeline::Timeline;

/// How many gaps a report lists, and how long each may be. An app can make up any number.
const MAX_GAPS: usize = 20;
const MAX_GAP_CHARS: usize = 300;
/// About how many points of a finger's path are kept, which is enough to draw it.
const POINTS_OF_A_PATH: usize = 24;
/// Android cuts a message of the log after about 4,000 bytes, and so do libraries that log long ones.
const CUT_MESSAGE_BYTES: usize = 4000;

/// A frame, and the tree of the same instant.
#[derive(Clone)]
pub(crate) struct Screenshot {
    pub frame: Arc<Frame>,
    pub tree: Arc<Tree>,
}

/// The log, screenshots, inputs and stream events that a replay has gathered.
pub(crate) struct ArtifactCollector {
    log: LineWriter<File>,
    /// The length of the log so far, by which each step gets its part of it.
    pub logged_bytes: u64,
    /// The latest screenshot that could be taken.
    pub screenshot: Option<Screenshot>,
    /// Each finger's path in this step's own gesture, with the screen that it began on.
    pub touched: Option<(Screenshot, Vec<Vec<[i32; 2]>>)>,
    pub entries: TextEntries,
    pub timeline: Timeline,
    /// Whether only the verdict is wanted, so that no frames are taken for a report.
    pub is_verdict_only: bool,
    /// Whether the verdict can use what the app stores.
    pub reads_storage: bool,
    /// The inputs of the step that is under way.
    pub inputs: Vec<TracedInput>,
    /// What the app has met that the device lacks, in words.
    pub gaps: Vec<String>,
}

impl ArtifactCollector {
    pub fn new(log: File, is_verdict_only: bool, reads_storage: bool) -> Self {
        Self {
            log: LineWriter::new(log),
            is_verdict_only,
            reads_storage,
            inputs: Vec::new(),
            gaps: Vec::new(),
            logged_bytes: 0,
            screenshot: None,
            touched: None,
            entries: TextEntries::default(),
            timeline: Timeline::default(),
        }
    }

    /// Takes the events of one call to the device.
    pub fn note_events(
        &mut self,
        events: Vec<Event>,
        outputs: &mut Outputs,
        redactor: &mut Redactor,
    ) -> io::Result<()> {
        let mut lines = Vec::new();
        for event in events {
            match event {
                Event::Log(line) => lines.push(line),
                Event::Stream(event) => self.timeline.note(event, outputs, redactor),
                Event::Gap(gap) => self.note_gap(gap),
                _ => {}
            }
        }
        self.log(lines, redactor)
    }

    /// Notes the text and the keys of a batch that is about to be given on the screen `tree`.
    pub fn note_entered_text(&mut self, batch: &[TimedInput], tree: &Tree, redactor: &mut Redactor) {
        let screenshot = self.screenshot.as_ref().filter(|screenshot| screenshot.tree.screen() == tree.screen());
        self.entries.note_input(batch, tree, screenshot.map(|screenshot| &*screenshot.frame));
        for timed in batch {
            if let Input::Type { text } | Input::SetText { text } = &timed.input {
                redactor.learn_typed(text);
                self.entries.note_text(redactor.reported_text(text));
            }
        }
    }

    /// Writes the lines of one call to the device, and joins those that Android cut apart.
    fn log(&mut self, lines: Vec<LogLine>, redactor: &mut Redactor) -> io::Result<()> {
        let mut lines = lines.into_iter().peekable();
        while let Some(mut line) = lines.next() {
            let mut is_cut = line.message.len() >= CUT_MESSAGE_BYTES;
            while let Some(rest) = lines.next_if(|next| is_cut && (next.level, &next.tag) == (line.level, &line.tag)) {
                is_cut = rest.message.len() >= CUT_MESSAGE_BYTES;
                line.message += &rest.message;
            }
            redactor.learn_log(&line.message);
            (line.tag, line.message) = (redactor.reported_text(&line.tag), redactor.prose(&line.message));
            let text = format!("{line}\n");
            self.logged_bytes += text.len() as u64;
            self.log.write_all(text.as_bytes())?;
        }
        Ok(())
    }

    fn note_gap(&mut self, gap: String) {
        self.gaps.extend((self.gaps.len() < MAX_GAPS).then(|| gap.chars().take(MAX_GAP_CHARS).collect()));
    }

    /// Keeps the fingers' paths in a step's own gesture, with the latest screenshot.
    pub fn note_touches(&mut self, batch: &[TimedInput]) {
        let mut paths = BTreeMap::<u8, Vec<[i32; 2]>>::new();
        for timed in batch {
            if let Input::Touch(touch) = &timed.input {
                touch.pointers.iter().for_each(|at| paths.entry(at.id).or_default().push([at.x as i32, at.y as i32]));
            }
        }
        let thinned = |path: Vec<[i32; 2]>| {
            let stride = path.len().div_ceil(POINTS_OF_A_PATH);
            let mut kept: Vec<_> = path.iter().step_by(stride).chain(path.last()).copied().collect();
            kept.dedup();
            kept
        };
        self.touched =
            self.screenshot.clone().map(|screenshot| (screenshot, paths.into_values().map(thinned).collect()));
    }
}
