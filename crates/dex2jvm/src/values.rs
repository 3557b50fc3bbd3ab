//! Reads a dex file's encoded values: numbers, and the elements of annotations.

use retake_dex::{Annotation, AnnotationBody, Dex, Value};

use crate::jvm::Kind;

/// Returns an element of the annotation `dalvik.annotation.<name>`.
pub fn system<'v>(dex: &Dex, set: &'v [Annotation], name: &str, element_name: &str) -> Option<&'v Value> {
    let is_it = |annotation: &&Annotation| {
        let class = dex.class_name(annotation.body.ty).unwrap_or_default();
        class.strip_prefix(b"dalvik/annotation/") == Some(name.as_bytes())
    };
    element(dex, &set.iter().find(is_it)?.body, element_name.as_bytes())
}

/// Returns the element of an annotation that has this name.
pub fn element<'v>(dex: &Dex, body: &'v AnnotationBody, name: &[u8]) -> Option<&'v Value> {
    body.elements.iter().find(|(id, _)| dex.string(*id) == Ok(name)).map(|(_, value)| value)
}

/// Returns the descriptor, kind and bits of a number.
pub fn primitive(value: &Value) -> Option<(u8, Kind, i64)> {
    Some(match *value {
        Value::Boolean(value) => (b'Z', Kind::Int, value.into()),
        Value::Byte(value) => (b'B', Kind::Int, value.into()),
        Value::Short(value) => (b'S', Kind::Int, value.into()),
        Value::Char(value) => (b'C', Kind::Int, value.into()),
        Value::Int(value) => (b'I', Kind::Int, value.into()),
        Value::Long(value) => (b'J', Kind::Long, value),
        Value::Float(bits) => (b'F', Kind::Float, bits.into()),
        Value::Double(bits) => (b'D', Kind::Double, bits as i64),
        _ => return None,
    })
}
