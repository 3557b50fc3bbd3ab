//! Writes encoded values.

use super::pools::Numbering;
use crate::encode::Output;
use crate::opcode::Pool;
use crate::{AnnotationBody, Value};

pub fn array<'v>(out: &mut Vec<u8>, new: &Numbering, items: impl ExactSizeIterator<Item = &'v Value>) {
    out.uleb(items.len() as u32);
    items.for_each(|item| value(out, new, item));
}

pub fn annotation(out: &mut Vec<u8>, new: &Numbering, body: &AnnotationBody) {
    let mut elements: Vec<_> = body.elements.iter().map(|(name, value)| (new.of(Pool::String, *name), value)).collect();
    elements.sort_by_key(|&(name, _)| name);
    out.uleb(new.of(Pool::Type, body.ty));
    out.uleb(elements.len() as u32);
    for (name, element) in elements {
        out.uleb(name);
        value(out, new, element);
    }
}

/// What a field of this type holds when it is given nothing.
pub fn default(descriptor: &[u8]) -> Value {
    match descriptor {
        b"Z" => Value::Boolean(false),
        b"B" => Value::Byte(0),
        b"S" => Value::Short(0),
        b"C" => Value::Char(0),
        b"I" => Value::Int(0),
        b"J" => Value::Long(0),
        b"F" => Value::Float(0),
        b"D" => Value::Double(0),
        _ => Value::Null,
    }
}

fn value(out: &mut Vec<u8>, new: &Numbering, value: &Value) {
    let index = || value.reference().map_or(0, |(pool, id)| new.of(pool, id));
    match *value {
        Value::Byte(number) => signed(out, 0x00, number.into()),
        Value::Short(number) => signed(out, 0x02, number.into()),
        Value::Char(number) => unsigned(out, 0x03, number.into()),
        Value::Int(number) => signed(out, 0x04, number.into()),
        Value::Long(number) => signed(out, 0x06, number),
        Value::Float(bits) => floating(out, 0x10, &bits.to_le_bytes()),
        Value::Double(bits) => floating(out, 0x11, &bits.to_le_bytes()),
        Value::MethodType(_) => unsigned(out, 0x15, index()),
        Value::MethodHandle(_) => unsigned(out, 0x16, index()),
        Value::String(_) => unsigned(out, 0x17, index()),
        Value::Type(_) => unsigned(out, 0x18, index()),
        Value::Field(_) => unsigned(out, 0x19, index()),
        Value::Method(_) => unsigned(out, 0x1a, index()),
        Value::Enum(_) => unsigned(out, 0x1b, index()),
        Value::Array(ref items) => {
            out.push(0x1c);
            array(out, new, items.iter());
        }
        Value::Annotation(ref body) => {
            out.push(0x1d);
            annotation(out, new, body);
        }
        Value::Null => out.push(0x1e),
        Value::Boolean(truth) => out.push(0x1f | u8::from(truth) << 5),
    }
}

fn tagged(out: &mut Vec<u8>, tag: u8, bytes: &[u8]) {
    out.push(tag | (bytes.len() as u8 - 1) << 5);
    out.extend_from_slice(bytes);
}

fn signed(out: &mut Vec<u8>, tag: u8, number: i64) {
    let bits = 65 - (number ^ (number >> 63)).leading_zeros();
    tagged(out, tag, &number.to_le_bytes()[..bits.div_ceil(8) as usize]);
}

fn unsigned(out: &mut Vec<u8>, tag: u8, number: u32) {
    tagged(out, tag, &number.to_le_bytes()[..(32 - number.leading_zeros()).div_ceil(8).max(1) as usize]);
}

/// Writes a floating-point value, without the zeros at its low end.
fn floating(out: &mut Vec<u8>, tag: u8, bytes: &[u8]) {
    tagged(out, tag, &bytes[bytes.iter().position(|&byte| byte != 0).unwrap_or(bytes.len() - 1)..]);
}
