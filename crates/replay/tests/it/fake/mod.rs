//! A device in memory. Its app is a function from a state to views, and its agent journals as the real one does.

mod view;

use std::path::Path;
use std::rc::Rc;

use retake_device::*;
use retake_recording::feed::Feed;
use retake_recording::journal::{Crash, Entry, Observation, Phase, Touch};
use retake_recording::streams::{EventKind, StreamEvent};
use retake_recording::{Node, NodeRef, Rect, Role, Screen, Window, WindowKind};
pub use view::*;

/// Gives the top activity's views, or with `true` those of the overlay that the state names.
pub type App = Rc<dyn Fn(&State, bool) -> View>;

pub struct Fake {
    profile: Profile,
    size: (u32, u32),
    app: App,
    pub state: State,
    /// Every input, with its time.
    pub inputs: Vec<(u64, Input)>,
    /// An error to give once so many inputs have come.
    failure: Option<(usize, DeviceError)>,
    events: Vec<Event>,
    is_recording: bool,
    /// Something on its screen always moves.
    is_restless: bool,
    has_streams: bool,
    down: (f32, f32),
    typing_in: Option<String>,
}

type Laidout = Vec<(Window, Vec<Option<Handler>>)>;

impl Fake {
    pub fn new(profile: &str, app: &App) -> Self {
        let profile: Profile = profile.parse().unwrap();
        let (state, inputs, failure, events, is_recording, down, typing_in) = Default::default();
        Self {
            size: profile.screen_size(),
            profile,
            app: Rc::clone(app),
            state,
            inputs,
            failure,
            events,
            is_recording,
            is_restless: false,
            has_streams: false,
            down,
            typing_in,
        }
    }

    pub fn failing_after(self, inputs: usize, error: DeviceError) -> Self {
        Self { failure: Some((inputs, error)), ..self }
    }

    pub fn restless(self) -> Self {
        Self { is_restless: true, ..self }
    }

    /// With streams its agent tells of requests, toasts and stored rows.
    pub fn with_streams(self, has_streams: bool) -> Self {
        Self { has_streams, ..self }
    }

    /// Its clock is so many milliseconds ahead.
    pub fn later(self, now: u64) -> Self {
        Self { state: State { now, ..self.state }, ..self }
    }

    fn event(&self, stream: &str, kind: EventKind, key: &str, bytes: &str) -> StreamEvent {
        StreamEvent {
            key: key.to_owned(),
            bytes: bytes.into(),
            ..StreamEvent::new(self.state.now as i64, stream, kind)
        }
    }

    fn tell_of_outputs(&mut self) {
        for (url, body) in std::mem::take(&mut self.state.posts) {
            let kind = if self.is_recording { EventKind::Request } else { EventKind::Exchange };
            let mut request = self.event("network", kind, &format!("POST {url}"), &body);
            request.data.extend([("method".to_owned(), "POST".into()), ("url".to_owned(), url.into())]);
            self.events.push(Event::Stream(request));
        }
        for toast in std::mem::take(&mut self.state.toasts) {
            self.events.push(Event::Stream(self.event("toast", EventKind::Shown, &toast, "")));
        }
        self.events.extend(self.state.gaps.drain(..).map(Event::Gap));
    }

    fn density(&self) -> f32 {
        self.profile.dpi as f32 / 160.0
    }

    fn windows(&self) -> Laidout {
        let [width, height] = [self.size.0, self.size.1].map(|side| (side as f32 / self.density()) as i32);
        let state = State { width, locale: self.profile.locale.clone(), ..self.state.clone() };
        let window = |kind, area: Rect| {
            let mut laid = Laid { state: &state, density: self.density(), nodes: Vec::new() };
            laid.add(&(self.app)(&state, kind == WindowKind::Dialog), area, Some(area), None);
            let bounds = laid.pixels(area);
            let (nodes, handlers) = laid.nodes.into_iter().unzip();
            (Window { kind, bounds, modal: true, nodes, ..Window::default() }, handlers)
        };
        let activity = state.stack.last().map(|_| window(WindowKind::Activity, [0, 0, width, height].into()));
        let dialog = [width / 2 - 140, height / 2 - 150, width / 2 + 140, height / 2 + 150].into();
        activity.into_iter().chain(state.overlay.as_ref().map(|_| window(WindowKind::Dialog, dialog))).collect()
    }

    fn snapshot(&self) -> Screen {
        let (width, height) = (self.size.0 as i32, self.size.1 as i32);
        Screen {
            width,
            height,
            dpi: self.profile.dpi,
            activity: self.state.stack.last().cloned(),
            keyboard: self.state.keyboard.then(|| [0, height * 3 / 5, width, height].into()),
            windows: self.windows().into_iter().map(|(window, _)| window).collect(),
            preferences: self.state.preferences.clone(),
            ..Screen::default()
        }
    }

    fn alive(&self) -> Result<(), DeviceError> {
        if let Some((_, error)) = self.failure.as_ref().filter(|(after, _)| self.inputs.len() >= *after) {
            return Err(error.clone());
        }
        let Some(method) = self.state.thrown else { return Ok(()) };
        let (exception, message) =
            ("java.lang.IllegalStateException".to_owned(), Some(self.state.get("message").to_owned()));
        let stack = format!("{exception}: {}\n\tat app.Main.{method}(Main.java:7)", self.state.get("message"));
        Err(DeviceError::Crashed(Crash { exception, message, thread: "main".to_owned(), stack }))
    }

    fn journal(&mut self, with_screen: bool, observation: Observation) {
        let screen = with_screen.then(|| Observation::Screen { screen: self.snapshot() });
        let entries = screen.into_iter().chain([observation]).filter(|_| self.is_recording);
        self.events.extend(entries.map(|observation| Event::Journal(Entry { time: self.state.now, observation })));
    }

    fn touch(&mut self, touch: &Touch) {
        let (x, y) = (touch.pointers[0].x, touch.pointers[0].y);
        let Some((window, handlers)) = self.windows().pop() else { return };
        if touch.phase == Phase::Down {
            (self.down, self.typing_in) = ((x, y), None);
        }
        if self.snapshot().keyboard.is_some_and(|keyboard| keyboard.contains(self.down.0, self.down.1)) {
            return;
        }
        let index = usize::from(self.state.overlay.is_some());
        self.journal(touch.phase == Phase::Down, Observation::Touch { window: index, touch: touch.clone() });
        if touch.phase != Phase::Up {
            return;
        }
        let (across, down) = ((x - self.down.0) / self.density(), (y - self.down.1) / self.density());
        let is_under = |node: &Node| node.visible.is_some_and(|part| part.contains(self.down.0, self.down.1));
        let mut under =
            window.nodes.iter().zip(handlers).rev().filter(|(node, _)| is_under(node)).collect::<Vec<_>>().into_iter();
        if across.hypot(down) > 8.0 {
            let takes =
                |node: &Node| if across.abs() > down.abs() { node.role == Role::Pager } else { node.role.scrolls() };
            match under.find(|(node, _)| takes(node)) {
                Some((node, _)) if node.role == Role::Pager => {
                    self.state.set("page", self.state.number("page") - across.signum() as i32)
                }
                Some((node, _)) => drop(
                    self.state
                        .scrolled
                        .insert(node.id().unwrap().to_owned(), (node.range.unwrap().value - down) as i32),
                ),
                None => self.state.set("stroke", format!("{across:.0},{down:.0}")),
            }
        } else if !window.bounds.contains(x, y) {
            self.state.overlay = None;
        } else if let Some((_, Some(handler))) =
            under.find(|(_, handler)| handler.is_some()).filter(|(node, _)| !node.disabled)
        {
            handler(&mut self.state);
        }
    }

    fn edit(&mut self, change: impl Fn(&str) -> String) -> Result<(), DeviceError> {
        let screen = self.snapshot();
        let focused = screen.nodes().find(|(_, node)| node.focused);
        let (field, node): (NodeRef, _) =
            focused.ok_or_else(|| DeviceError::Refused("no field has the focus".to_owned()))?;
        let id = node.id().unwrap();
        let text = change(self.state.get(id));
        let is_first = self.typing_in.replace(id.to_owned()).as_deref() != Some(id);
        self.journal(
            is_first,
            Observation::Text { field, text: Some(text.clone()).filter(|text| !node.password || text.is_empty()) },
        );
        self.state.set(id, text);
        Ok(())
    }

    fn input(&mut self, input: &Input) -> Result<(), DeviceError> {
        match input {
            Input::Touch(touch) => self.touch(touch),
            Input::Type { text } => self.edit(|old| format!("{old}{text}"))?,
            Input::SetText { text } => self.edit(|_| text.clone())?,
            Input::Erase { count } => self.edit(|old| old[..old.len().saturating_sub(*count as usize)].to_owned())?,
            Input::Back | Input::HideKeyboard if self.state.keyboard => {
                self.journal(false, Observation::KeyboardHidden);
                self.state.keyboard = false;
            }
            Input::Back => {
                self.journal(true, Observation::Back);
                if self.state.overlay.take().is_none() {
                    self.state.stack.pop();
                }
            }
            &Input::Key(key) => self.journal(key.down, Observation::Key { key }),
            Input::HideKeyboard | Input::EditorAction { .. } => {}
        }
        Ok(())
    }
}

impl Device for Fake {
    fn profile(&self) -> &Profile {
        &self.profile
    }

    fn supports(&self, capability: Capability) -> bool {
        capability == Capability::SimulatedTime || (capability == Capability::Streams && self.has_streams)
    }

    fn install(&mut self, _: &Path) -> Result<(), DeviceError> {
        Ok(())
    }

    fn launch(&mut self, launch: &LaunchOptions) -> Result<(), DeviceError> {
        self.is_recording = launch.record;
        let vars = if launch.clear_data { Default::default() } else { self.state.vars.clone() };
        self.state = State { stack: vec!["Main".to_owned()], now: self.state.now + 1234, vars, ..State::default() };
        self.alive()
    }

    fn now(&self) -> u64 {
        self.state.now
    }

    fn screen(&mut self) -> Result<Screen, DeviceError> {
        self.alive().map(|()| self.snapshot())
    }

    /// It is black until something is drawn, and only one pixel unless the app has a board to draw on.
    fn frame(&mut self) -> Result<Frame, DeviceError> {
        self.alive()?;
        let ink = [self.state.number("ink") as u8, 0, 0, 255];
        if !self.snapshot().nodes().any(|(_, node)| node.id() == Some("board")) {
            return Ok(Frame::new(1, 1, ink.into()).unwrap());
        }
        let (width, height) = (self.size.0 as i32, self.size.1 as i32);
        let mut frame = Frame::new(self.size.0, self.size.1, [0, 0, 0, 255].repeat((width * height) as usize)).unwrap();
        let (top, bottom, right) = match self.state.get("part") {
            "bottom" => (height * 3 / 4, height, width),
            "dot" => (0, 1, 1),
            _ => (0, height / 4, width),
        };
        frame.fill([0, top, right, bottom].into(), ink);
        Ok(frame)
    }

    fn send(&mut self, batch: &[TimedInput]) -> Result<(), DeviceError> {
        let start = self.state.now;
        batch.iter().try_for_each(|timed| {
            self.state.now = start + timed.after;
            self.inputs.push((self.state.now, timed.input.clone()));
            self.input(&timed.input).and_then(|()| self.alive())
        })
    }

    fn advance(&mut self, until: Until) -> Result<(), DeviceError> {
        self.state.now = match until {
            Until::Time { time } => time,
            Until::Settled { limit, .. } if self.is_restless => self.state.now + limit,
            Until::Settled { quiet, .. } => self.state.now + quiet,
        };
        self.alive()
    }

    fn configure(&mut self, change: &DeviceChange) -> Result<(), DeviceError> {
        let (short, long) = (self.size.0.min(self.size.1), self.size.0.max(self.size.1));
        match change {
            DeviceChange::Rotate { orientation } => {
                let size = if *orientation == Orientation::Landscape { (long, short) } else { (short, long) };
                self.state.set("turns", self.state.number("turns") + i32::from(size != self.size));
                self.size = size;
            }
            _ => self.state.stack.clear(),
        }
        self.alive()
    }

    fn configure_streams(&mut self, _: &StreamConfig) -> Result<(), DeviceError> {
        Ok(())
    }

    fn begin_step(&mut self, _: &StepMarker) -> Result<(), DeviceError> {
        self.alive()
    }

    fn feed(&mut self, feed: &Feed) -> Result<(), DeviceError> {
        if let Feed::Storage { .. } = feed {
            let rows = self.state.rows.iter().map(|row| format!("app.db/rows\t{row}\n")).collect::<String>();
            self.events.push(Event::Stream(self.event("storage", EventKind::Stored, "", &rows)));
        }
        self.alive()
    }

    fn take_events(&mut self) -> Vec<Event> {
        self.tell_of_outputs();
        let line = |message| Event::Log(LogLine { time: 0, level: LogLevel::Info, tag: "app".to_owned(), message });
        self.events.drain(..).chain(self.state.log.drain(..).map(line)).collect()
    }
}
