//! Reads the named values of URLs, forms, JSON and XML. A body may be cut off and a log quotes them, so all that can be
//! read is, wherever it stands.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::encodings::{Escaping, pattern};

const NAME: &str = r"[\w.:\[\]%-]{1,80}";

/// A named value.
pub(crate) struct Field {
    pub name: String,
    /// The value, with its escapes undone.
    pub value: String,
    /// Where the value is written.
    pub range: Range<usize>,
}

/// One way of writing named values. In its pattern, the group `name` is the name and the group `value` the value.
struct Syntax {
    pattern: Regex,
    escaping: Option<Escaping>,
    /// The name to use for a value that has none of its own.
    name: &'static str,
}

fn syntax(text: &str, escaping: Option<Escaping>) -> Syntax {
    Syntax { pattern: pattern(&text.replace("NAME", NAME)), escaping, name: "password" }
}

static OF_DATA: LazyLock<[Syntax; 9]> = LazyLock::new(|| {
    let (json, xml) = (Some(Escaping::Json), Some(Escaping::Xml));
    [
        syntax(r#""(?<name>NAME)"\s*:\s*(?:\{\s*"value"\s*:\s*|\[\s*)?"(?<value>(?:[^"\\]|\\.)+)"#, json),
        syntax(r#""(?<name>NAME)"\s*:\s*(?<value>\d+)"#, None),
        syntax(r#"(?:^|[?&#])(?<name>NAME)=(?<value>[^&#\s"<>\\]+)"#, Some(Escaping::Form)),
        syntax(r#"name="(?<name>NAME)"\r\n(?:[^\r]+\r\n)*\r\n(?<value>[^\r]+)"#, None),
        syntax(r"<(?<name>NAME)>(?<value>[^<]+)", xml),
        syntax(r#"\sname="(?<name>NAME)">(?<value>[^<]+)"#, xml),
        syntax(r#"\sname="(?<name>NAME)"\s+(?:value|content)="(?<value>[^"]+)"#, xml),
        syntax(r#"\s(?<name>NAME)="(?<value>[^"]+)"#, xml),
        syntax(r#"://[^/:@\s"]+:(?<value>[^/@\s"]+)@"#, Some(Escaping::Percent)),
    ]
});

/// The ways in which programs print their data: a header on its line, a form after other words, or `User(name=ada,
/// pin=1234)`.
static OF_PROSE: LazyLock<[Syntax; 4]> = LazyLock::new(|| {
    [
        syntax(r"(?i)\b(?<name>(?:set-)?cookie|[\w-]*authorization): *(?<value>[^\r\n]+)", None),
        syntax(
            r#"\b(?<name>[\w.-]{1,80})'?(?:: +| ?= ?)['"]?(?<value>[^\s&,;'"(){}:=]+={0,2})(?:[\s&,;'")}]|$)"#,
            None,
        ),
        syntax(r"\s(?<name>[\w.-]{1,80})=(?<value>[^&\s]+)&", Some(Escaping::Form)),
        syntax(r"\b(?:Bearer|Basic) (?<value>[\w.~+/=-]{6,})", None),
    ]
});

/// The fields of a URL or a body.
pub(crate) fn of_data(text: &[u8]) -> impl Iterator<Item = Field> {
    OF_DATA.iter().flat_map(|syntax| syntax.fields(text))
}

/// The fields of a line of a log, or of an exception's message.
pub(crate) fn of_prose(text: &[u8]) -> impl Iterator<Item = Field> {
    of_data(text).chain(OF_PROSE.iter().flat_map(|syntax| syntax.fields(text)))
}

/// The texts in a binary format that puts their length before them, as Protocol Buffers and Java's streams do.
pub(crate) fn of_binary(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    static PRINTABLE: LazyLock<Regex> = LazyLock::new(|| pattern(r"[ -~]{4,}"));
    PRINTABLE.find_iter(bytes).map(|run| {
        // The field's number and the length may be printable too.
        let counted = |start: usize| {
            let length = match *bytes.get(start.checked_sub(2)?..start)? {
                [low @ 0x80..=0xff, high] => usize::from(low & 0x7f) | usize::from(high) << 7,
                [_, length] => usize::from(length),
                _ => 0,
            };
            (start + length <= run.end() && 2 * length > run.len()).then(|| &bytes[start..start + length])
        };
        (run.start()..run.start() + 3)
            .filter_map(counted)
            .max_by_key(|text| text.as_ptr_range().end)
            .unwrap_or(run.as_bytes())
    })
}

impl Syntax {
    fn fields(&self, text: &[u8]) -> impl Iterator<Item = Field> {
        self.pattern.captures_iter(text).filter_map(|found| {
            let value = found.name("value")?;
            let name = found.name("name").map_or(self.name.as_bytes(), |name| name.as_bytes());
            let unescaped = |bytes: &[u8]| {
                let decoded = self.escaping.and_then(|escaping| escaping.decode(bytes));
                String::from_utf8_lossy(decoded.as_ref().map_or(bytes, |decoded| &decoded.bytes)).into_owned()
            };
            Some(Field { name: unescaped(name), value: unescaped(value.as_bytes()), range: value.range() })
        })
    }
}
