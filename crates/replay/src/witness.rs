//! What a replay keeps for its report, beyond what it needs to go on.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, LineWriter, Write};
use std::rc::Rc;
use std::sync::Arc;

use retake_device::{Frame, Input, LogLine, TimedInput};
use retake_recording::Tree;

use crate::world::Timeline;

const POINTS_OF_A_PATH: usize = 24;

/// A frame, and the tree of the same instant.
#[derive(Clone)]
pub(crate) struct Shot {
    pub frame: Arc<Frame>,
    pub tree: Rc<Tree>,
}

pub(crate) struct Witness {
    log: LineWriter<File>,
    pub logged_bytes: u64,
    /// The latest that could be taken.
    pub shot: Option<Shot>,
    /// Each finger's path in this step's own gesture, with the screen that it began on.
    pub touched: Option<(Shot, Vec<Vec<[i32; 2]>>)>,
    pub typed: BTreeSet<String>,
    /// Text has been added to a field whose whole content has not been seen yet.
    pub is_typing: bool,
    pub timeline: Timeline,
    /// Only the verdict is wanted, and no frames.
    pub is_brief: bool,
}

impl Witness {
    pub fn new(log: File, is_brief: bool) -> Self {
        Self {
            log: LineWriter::new(log),
            is_brief,
            logged_bytes: 0,
            shot: None,
            touched: None,
            typed: BTreeSet::new(),
            is_typing: false,
            timeline: Timeline::default(),
        }
    }

    pub fn log(&mut self, line: &LogLine) -> io::Result<()> {
        let text = format!("{line}\n");
        self.logged_bytes += text.len() as u64;
        self.log.write_all(text.as_bytes())
    }

    /// Of a text that grows letter by letter, only the whole is kept.
    pub fn note_typed(&mut self, text: String) {
        if !text.trim().is_empty() && !self.typed.iter().any(|other| other.starts_with(&text)) {
            self.typed.retain(|earlier| !text.starts_with(earlier));
            self.typed.insert(text);
        }
    }

    /// What was typed in pieces is known as a whole only from its field.
    pub fn note_screen(&mut self, tree: &Tree) {
        if std::mem::take(&mut self.is_typing) {
            let fields = tree.nodes().filter(|(_, node)| node.editable && node.focused);
            fields.filter_map(|(_, node)| node.text.clone()).for_each(|text| self.note_typed(text));
        }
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
