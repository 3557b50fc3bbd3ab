//! A person at the terminal, or a program of the user's, that chooses an explorer's actions.

use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use retake_explore::{Guide, Move};
use retake_recording::Screen;
use serde_json::json;

use crate::output::note;

pub(super) struct Person;

pub(super) struct Program {
    child: Child,
    input: ChildStdin,
    answers: BufReader<ChildStdout>,
}

/// The end of the answers stops the exploration. `None` for one that means nothing.
fn read_move(answers: &mut impl BufRead, actions: usize) -> Option<Move> {
    let mut line = String::new();
    match (answers.read_line(&mut line).unwrap_or(0), line.trim()) {
        (0, _) | (_, "stop") => Some(Move::Stop),
        (_, "restart") => Some(Move::Restart),
        (_, index) => index.parse().ok().filter(|&index| index < actions).map(Move::Action),
    }
}

impl Guide for Person {
    fn choose(&mut self, screen: &Screen, actions: &[String]) -> Move {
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
    fn choose(&mut self, screen: &Screen, actions: &[String]) -> Move {
        // A program that has gone has no answer either.
        writeln!(self.input, "{}", json!({"screen": screen, "actions": actions})).ok();
        read_move(&mut self.answers, actions.len()).unwrap_or_else(|| {
            note("warning: the guide's answer is no action's index, nor restart or stop; exploring ends here");
            Move::Stop
        })
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}
