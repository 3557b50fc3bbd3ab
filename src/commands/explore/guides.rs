//! A person at the terminal, or a program of the user's, that chooses an explorer's actions.

use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use retake_explore::{Decision, Guide};
use retake_recording::Screen;
use serde_json::json;

use crate::output::note;

pub(super) struct Person;

pub(super) struct Program {
    child: Child,
    input: ChildStdin,
    answers: BufReader<ChildStdout>,
}

/// Reads one answer, or `None` if it means nothing. The end of the answers stops the exploration.
fn read_move(answers: &mut impl BufRead, actions: usize) -> Option<Decision> {
    let mut line = String::new();
    match (answers.read_line(&mut line).unwrap_or(0), line.trim()) {
        (0, _) | (_, "stop") => Some(Decision::Stop),
        (_, "restart") => Some(Decision::Restart),
        (_, index) => index.parse().ok().filter(|&index| index < actions).map(Decision::Action),
    }
}

impl Guide for Person {
    fn choose(&mut self, screen: &Screen, actions: &[String]) -> Decision {
        let listed: String =
            actions.iter().enumerate().map(|(index, action)| format!("{index:4}  {action}\n")).collect();
        note(&format!("\n{}\n{listed}", screen.activity.as_deref().unwrap_or("The app has left the screen")));
        loop {
            note("Type a number, restart or stop");
            if let Some(chosen) = read_move(&mut io::stdin().lock(), actions.len()) {
                return chosen;
            }
        }
    }
}

impl Program {
    pub fn start(program: &Path) -> io::Result<Self> {
        let mut child = Command::new(program).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        Ok(Self { child, input, answers: BufReader::new(output) })
    }
}

impl Guide for Program {
    fn choose(&mut self, screen: &Screen, actions: &[String]) -> Decision {
        // A program that has gone has no answer either.
        writeln!(self.input, "{}", json!({"screen": screen, "actions": actions})).ok();
        read_move(&mut self.answers, actions.len()).unwrap_or_else(|| {
            note("warning: the guide's answer is no action's index, nor restart or stop; exploring ends here");
            Decision::Stop
        })
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}
