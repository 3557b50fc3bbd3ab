//! `${NAME}` and `${NAME || "default"}`. Anything else between the braces is JavaScript, which is never run.

use crate::Env;
use retake_recording::Secrets;
use retake_recording::quote;

/// The longest text once its variables are expanded, since variables made of others can double at each step.
const MAX_VALUE_BYTES: usize = 1 << 16;

/// A name with no value stays as it is, and is passed to `unset`. The error says what is wrong.
pub(crate) fn expand(text: &str, env: &Env, unset: &mut dyn FnMut(&str)) -> Result<String, String> {
    let (mut result, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once("${") {
        if let Some(before) = before.strip_suffix('\\') {
            result.extend([before, "${"]);
            rest = after;
            continue;
        }
        let Some((expression, after)) = after.split_once('}') else { break };
        let javascript =
            || format!("{} is JavaScript, which Retake does not run", quote(&format!("${{{expression}}}")));
        let (name, default) = match expression.split_once("||") {
            Some((name, default)) => (name.trim(), Some(literal(default.trim()).ok_or_else(javascript)?)),
            None => (expression.trim(), None),
        };
        result.push_str(before);
        match literal(name).or(env.get(name).map(String::as_str)).or(default) {
            _ if literal(name).is_none() && !is_name(name) => return Err(javascript()),
            Some(value) => result.push_str(value),
            None => {
                unset(name);
                result.push_str(&Secrets::placeholder(name));
            }
        }
        if result.len() > MAX_VALUE_BYTES {
            return Err(format!("this grows past {MAX_VALUE_BYTES} bytes"));
        }
        rest = after;
    }
    Ok(result + rest)
}

fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit()) && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// A string, a number or a boolean.
fn literal(text: &str) -> Option<&str> {
    let quoted =
        |mark| text.strip_prefix(mark)?.strip_suffix(mark).filter(|inner: &&str| !inner.contains([mark, '\\']));
    let is_plain = matches!(text, "true" | "false") || (!text.is_empty() && text.bytes().all(|b| b.is_ascii_digit()));
    quoted('"').or_else(|| quoted('\'')).or(is_plain.then_some(text))
}
