//! A screen and a draft to make recordings of.

pub use std::path::PathBuf;

pub use retake_recording::journal::{Entry, Observation, Phase, Pointer, Touch};
pub use retake_recording::screen::Side;
pub use retake_recording::step::{Launch, SystemAction};
pub use retake_recording::{Draft, Header, Node, Recording, Role, Screen, Window, WindowKind};
pub use tempfile::TempDir;

pub fn node(parent: Option<usize>, role: Role, id: &str, text: &str, bounds: [i32; 4]) -> Node {
    let given = |text: &str| (!text.is_empty()).then(|| text.to_owned());
    let resource = given(id).map(|id| format!("app:id/{id}"));
    let (bounds, clickable) = (bounds.into(), role == Role::Button);
    Node { parent, role, resource, text: given(text), bounds, visible: Some(bounds), clickable, ..Node::default() }
}

/// A window at 100,200 with a button, a password field, and a list of two rows that can scroll down.
pub fn screen() -> Screen {
    let row = |row, top| Node { row: Some(row), ..node(Some(3), Role::Group, "", "", [100, top, 500, top + 100]) };
    let nodes = vec![
        node(None, Role::Group, "", "", [100, 200, 500, 900]),
        node(Some(0), Role::Button, "ok", "OK (1+1)", [120, 220, 220, 260]),
        Node { editable: true, password: true, ..node(Some(0), Role::TextField, "pin", "", [120, 300, 480, 340]) },
        Node { scrolls: vec![Side::Down], ..node(Some(0), Role::List, "fruit", "", [100, 400, 500, 600]) },
        row(0, 400),
        node(Some(4), Role::Text, "name", "Apple\npie", [100, 400, 300, 500]),
        row(1, 500),
        node(Some(6), Role::Text, "name", "Pear", [100, 500, 300, 600]),
    ];
    let window = Window { kind: WindowKind::Dialog, bounds: nodes[0].bounds, modal: true, nodes, ..Window::default() };
    Screen {
        width: 600,
        height: 1000,
        dpi: 160,
        activity: Some("Main".to_owned()),
        windows: vec![window],
        ..Screen::default()
    }
}

/// A draft whose app was launched at an uptime of 5 seconds. Times given to it count from then.
pub struct DraftBuilder {
    pub folder: TempDir,
    pub draft: Draft,
}

impl DraftBuilder {
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let mut draft = Draft::create(&folder.path().join("draft"), &Header::default(), Default::default()).unwrap();
        draft.system(5000, &SystemAction::Launch(Launch::default())).unwrap();
        Self { folder, draft }
    }

    pub fn see(&mut self, time: u64, observation: Observation) -> &mut Self {
        self.draft.observe(Entry { time: 5000 + time, observation }).unwrap();
        self
    }

    pub fn look(&mut self, time: u64) -> &mut Self {
        self.see(time, Observation::Screen { screen: screen() })
    }

    pub fn touch(&mut self, time: u64, phase: Phase, points: &[(f32, f32)]) -> &mut Self {
        let pointers = (0..).zip(points).map(|(id, &(x, y))| Pointer { id, x, y }).collect();
        self.see(
            time,
            Observation::Touch { window: 0, touch: Touch { phase, pointer: points.len() as u8 - 1, pointers } },
        )
    }

    pub fn stroke(&mut self, time: u64, lasting: u64, from: (f32, f32), to: (f32, f32)) -> &mut Self {
        self.look(time).touch(time, Phase::Down, &[from]).touch(time + lasting, Phase::Move, &[to]);
        self.touch(time + lasting, Phase::Up, &[to])
    }

    pub fn tap(&mut self, time: u64, at: (f32, f32)) -> &mut Self {
        self.stroke(time, 40, at, at)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn seal(&self) -> Recording {
        Draft::seal(&self.path("draft"), &self.path("take.retake")).unwrap()
    }
}

/// Every step but the launch, in words.
pub fn words(recording: &Recording) -> Vec<String> {
    recording.steps.iter().skip(1).map(ToString::to_string).collect()
}
