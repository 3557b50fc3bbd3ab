//! Reads a specification's text.

use foldhash::HashMap;
use retake_dex::{descriptor, mutf8};

use super::{Entry, Kind, Mode, PRIMITIVES, Spec, SpecError};

const MAX_LINE: usize = 4096;
/// A call passes at most 255 words, and a stub adds two.
const MAX_WORDS: u16 = 253;
const DEFAULT_STREAM: &str = "custom";
/// The classes of `java.lang` that are known without an import, as are the wrappers.
const JAVA_LANG: [&str; 12] = [
    "CharSequence",
    "Class",
    "ClassLoader",
    "Exception",
    "Iterable",
    "Number",
    "Object",
    "Runnable",
    "String",
    "StringBuilder",
    "Thread",
    "Throwable",
];
/// The modifiers that are allowed and ignored, so that a declaration can be pasted.
const IGNORED_MODIFIERS: [&str; 8] =
    ["public", "protected", "private", "abstract", "final", "native", "synchronized", "default"];

type Parsed<T> = Result<T, String>;

pub fn entries(text: &str) -> Result<Vec<Entry>, SpecError> {
    let mut parser = Parser { stream: DEFAULT_STREAM.into(), owner: None, imports: HashMap::default() };
    if let Some(allowed) = text.as_bytes().get(..Spec::MAX_SIZE).filter(|allowed| allowed.len() < text.len()) {
        let line = allowed.iter().filter(|&&byte| byte == b'\n').count() + 1;
        return Err(SpecError { line, problem: "a file of interceptors may hold at most 1 MiB".into() });
    }
    let (mut entries, mut first_lines) = (Vec::new(), HashMap::default());
    for (content, line) in text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r')).zip(1..) {
        let fail = |problem| SpecError { line, problem };
        if content.len() > MAX_LINE {
            return Err(fail(format!("a line may hold at most {MAX_LINE} bytes")));
        }
        let content = content.split('#').next().unwrap_or_default().trim().trim_end_matches(';');
        if let Some(entry) = parser.line(content).map_err(fail)? {
            if let Some(first) = first_lines.insert(entry.key(), line) {
                return Err(fail(format!("{entry} is already on line {first}")));
            }
            entries.push(Entry { line: Some(line), ..entry });
        }
    }
    Ok(entries)
}

/// The state of reading a specification. Classes are held by their internal names, such as
/// `android/hardware/Camera$Size`.
struct Parser {
    stream: String,
    owner: Option<String>,
    imports: HashMap<String, String>,
}

impl Parser {
    fn line(&mut self, line: &str) -> Parsed<Option<Entry>> {
        let (keyword, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let rest = rest.trim();
        match keyword {
            "" => {}
            "stream" if !rest.is_empty() && rest.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c)) => {
                self.stream = rest.into();
            }
            "stream" => return Err("a stream's name is one word of letters, digits, `-` and `_`".into()),
            "import" => {
                let class = internal_name(rest)?;
                self.imports.insert(rest.rsplit(['.', '$']).next().unwrap_or(rest).into(), class);
            }
            "class" | "interface" => {
                self.owner = None;
                self.owner = Some(self.class(rest)?);
            }
            "call" | "callback" => return self.entry(keyword == "callback", &without_generics(rest)?).map(Some),
            _ => return Err(format!("a line starts with stream, import, class, call or callback, not `{keyword}`")),
        }
        Ok(None)
    }

    fn entry(&self, is_callback: bool, text: &str) -> Parsed<Entry> {
        let owner = self.owner.as_ref().ok_or("a `class` line must come before its methods")?;
        let (head, list, tail) = text
            .split_once('(')
            .and_then(|(head, rest)| rest.split_once(')').map(|(list, tail)| (head, list, tail.trim())))
            .ok_or("expected a method such as `int read(out byte[] buffer)`")?;
        if !tail.is_empty() && !tail.starts_with("throws ") {
            return Err(format!("`{tail}` follows the method"));
        }
        let (kind, returns, name) = match (is_callback, &words(head)[..]) {
            (false, ["new"]) => (Kind::Constructor, "void", "<init>"),
            (false, ["static", returns, name]) => (Kind::StaticCall, *returns, *name),
            (true, ["new"] | ["static", ..]) => return Err("a callback is an instance method".into()),
            (_, &[returns, name]) if returns != "static" => {
                (if is_callback { Kind::Callback } else { Kind::Call }, returns, name)
            }
            _ => return Err("expected a return type and a name, or `new`, before the parameters".into()),
        };
        if kind != Kind::Constructor && !is_identifier(name) {
            return Err(format!("`{name}` is not a method's name"));
        }
        let parameters = list.split(',').filter(|_| !list.trim().is_empty()).map(|text| self.parameter(text, kind));
        let parameters = parameters.collect::<Parsed<Vec<_>>>()?;
        if parameters.iter().map(|(_, ty)| descriptor::width(ty)).sum::<u16>() > MAX_WORDS {
            return Err("the method has too many parameters".into());
        }
        Ok(Entry {
            number: 0,
            line: None,
            kind,
            stream: self.stream.clone(),
            owner: mutf8::encode(&format!("L{owner};")),
            name: mutf8::encode(name),
            parameters,
            returns: self.ty(returns)?,
        })
    }

    fn parameter(&self, text: &str, kind: Kind) -> Parsed<(Mode, Vec<u8>)> {
        let words = words(text);
        let (mode, rest) = match &words[..] {
            ["out", rest @ ..] => (Mode::Out, rest),
            ["varying", rest @ ..] => (Mode::Varying, rest),
            all => (Mode::In, all),
        };
        let ty = match rest {
            [ty] => self.ty(ty)?,
            [ty, name] if is_identifier(name) => self.ty(ty)?,
            _ => return Err(format!("`{}` is not a parameter such as `out byte[] buffer`", text.trim())),
        };
        match mode {
            _ if ty == b"V" => Err("a parameter cannot be void".into()),
            Mode::Out | Mode::Varying if ty.len() == 1 => {
                Err("only an array or an object is `out` or `varying`".into())
            }
            Mode::Varying if kind != Kind::Callback => Err("only a callback's parameter is `varying`".into()),
            _ => Ok((mode, ty)),
        }
    }

    fn ty(&self, text: &str) -> Parsed<Vec<u8>> {
        let text = text.replace("...", "[]");
        let element = text.trim_end_matches("[]");
        let brackets = "[".repeat((text.len() - element.len()) / 2);
        let ty = mutf8::encode(&match PRIMITIVES.iter().find(|(_, keyword, _)| *keyword == element) {
            Some((letter, ..)) => brackets + letter,
            None => format!("{brackets}L{};", self.class(element)?),
        });
        if descriptor::is_valid(&ty) { Ok(ty) } else { Err(format!("`{text}` is not a type")) }
    }

    /// A name that is not in full starts with an import, a class of `java.lang`, or one of the owner's package.
    fn class(&self, text: &str) -> Parsed<String> {
        let name = internal_name(text)?;
        if name.contains('/') {
            return Ok(name);
        }
        let (first, nested) = name.split_at(name.find('$').unwrap_or(name.len()));
        let in_java_lang = JAVA_LANG.contains(&first) || PRIMITIVES.iter().any(|(.., wrapper)| *wrapper == first);
        let package = self.owner.as_ref().and_then(|owner| owner.rsplit_once('/')).map(|(package, _)| package);
        Ok(match (self.imports.get(first), package) {
            (Some(class), _) => format!("{class}{nested}"),
            _ if in_java_lang => format!("java/lang/{name}"),
            (None, Some(package)) => format!("{package}/{name}"),
            (None, None) => name,
        })
    }
}

fn words(text: &str) -> Vec<&str> {
    text.split_whitespace().filter(|word| !IGNORED_MODIFIERS.contains(word) && !word.starts_with('@')).collect()
}

fn is_identifier(word: &str) -> bool {
    !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "_$-".contains(c))
}

/// What follows a part that starts with a capital is a nested class.
fn internal_name(text: &str) -> Parsed<String> {
    let (mut name, mut separator) = (String::new(), "");
    for part in text.split('.') {
        if !is_identifier(part) {
            return Err(format!("`{text}` is not a class's name"));
        }
        name = name + separator + part;
        separator = if separator == "$" || part.starts_with(char::is_uppercase) { "$" } else { "/" };
    }
    Ok(name)
}

fn without_generics(text: &str) -> Parsed<String> {
    let (mut plain, mut depth) = (String::new(), 0usize);
    for character in text.chars() {
        match character {
            '<' => depth += 1,
            '>' if depth > 0 => depth -= 1,
            _ if depth == 0 => plain.push(character),
            _ => {}
        }
    }
    if depth == 0 { Ok(plain) } else { Err("a `<` is not closed".into()) }
}
