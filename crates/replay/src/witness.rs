//! What a replay keeps for its report, beyond what it needs to go on.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, LineWriter, Write};
use std::sync::Arc;

use retake_device::{Frame, Input, LogLine, TimedInput};
use retake_privacy::Redactor;
use retake_recording::Tree;

use retake_verdict::TracedInput;

use crate::entries::Entries;
use crate::world::Timeline;

const MAX_GAPS: usize = 20;
const MAX_GAP_CHARS: usize = 300;
const POINTS_OF_A_PATH: usize = 24;
/// Android cuts a message of the log after about 4,000 bytes, and so do libraries that log long ones.
const CUT_MESSAGE_BYTES: usize = 4000;

/// A frame, and the tree of the same instant.
#[derive(Clone)]
pub(crate) struct Shot {
    pub frame: Arc<Frame>,
    pub tree: Arc<Tree>,
}

pub(crate) struct Witness {
    log: LineWriter<File>,
    pub logged_bytes: u64,
    /// The latest that could be taken.
    pub shot: Option<Shot>,
    /// Each finger's path in this step's own gesture, with the screen that it began on.
    pub touched: Option<(Shot, Vec<Vec<[i32; 2]>>)>,
    pub entries: Entries,
    pub timeline: Timeline,
    /// Only the verdict is wanted, and no frames.
    pub is_brief: bool,
    /// The verdict can use what the app stores.
    pub reads_storage: bool,
    /// Those of the step under way.
    pub inputs: Vec<TracedInput>,
    /// What the app has met that the device lacks, in words.
    pub gaps: Vec<String>,
}

impl Witness {
    pub fn new(log: File, is_brief: bool, reads_storage: bool) -> Self {
        Self {
            log: LineWriter::new(log),
            is_brief,
            reads_storage,
            inputs: Vec::new(),
            gaps: Vec::new(),
            logged_bytes: 0,
            shot: None,
            touched: None,
            entries: Entries::default(),
            timeline: Timeline::default(),
        }
    }

    /// Takes the lines of one call to the device, so that it can join those that were cut apart.
    pub fn log(&mut self, lines: Vec<LogLine>, redactor: &mut Redactor) -> io::Result<()> {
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

    pub fn note_gap(&mut self, gap: String) {
        self.gaps.extend((self.gaps.len() < MAX_GAPS).then(|| gap.chars().take(MAX_GAP_CHARS).collect()));
    }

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
        self.touched = self.shot.clone().map(|shot| (shot, paths.into_values().map(thinned).collect()));
    }
}
