//! Standard output is the result, as text or as one JSON document. Everything else goes to standard error.

use std::io::{self, Write};
use std::process::ExitCode;

use serde::Serialize;
use serde_json::json;

use crate::failure::Failure;

/// How results are printed: as text, or as JSON.
#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
}

impl Output {
    pub fn result(self, document: &impl Serialize, text: impl FnOnce() -> String) {
        match self.json {
            true => print(&serde_json::to_string_pretty(document).expect("results are plain data")),
            false => print(&printable(&text())),
        }
    }

    pub fn fail(self, failure: &Failure) -> ExitCode {
        let detail = failure.detail.replace(char::is_control, " ");
        match self.json {
            true => self.result(&json!({"code": failure.code, "detail": detail}), String::new),
            false => note(&format!("error: {detail}")),
        }
        failure.exit_code.into()
    }
}

/// Prints on standard output. A reader that has gone away, as `head` does, is no reason to change the exit code.
pub fn print(text: &str) {
    writeln!(io::stdout(), "{}", text.trim_end()).ok();
}

pub fn note(text: &str) {
    writeln!(io::stderr(), "{}", printable(text)).ok();
}

/// Removes control characters, so that text from an app cannot drive the terminal.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), " ")
}

/// Lays out rows of cells, with each column as wide as its widest. Rows whose last cell is empty are left out.
pub fn table<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) -> String {
    let rows: Vec<_> = rows.into_iter().filter(|row| !row[N - 1].is_empty()).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: [usize; N] = std::array::from_fn(|column| if column + 1 < N { width(column).min(200) } else { 0 });
    let line =
        |row: &[String; N]| row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).collect::<Vec<_>>();
    rows.iter().map(|row| line(row).join("  ") + "\n").collect()
}

/// Words a number with its noun: `1 step`, `2 steps`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
