//! Type descriptors (`I`, `[J`, `Ljava/lang/String;`) and method descriptors (`(IJ)V`).

/// Whether this is the descriptor of one type, `V` included.
pub fn is_valid(descriptor: &[u8]) -> bool {
    descriptor == b"V" || split_first(descriptor).is_some_and(|(_, rest)| rest.is_empty())
}

/// Whether this is a class name such as `java/lang/String`.
pub fn is_class_name(name: &[u8]) -> bool {
    let mut previous = b'/';
    for &byte in name {
        if matches!(byte, b'.' | b';' | b'[' | b'(' | b')') || (byte == b'/' && previous == b'/') {
            return false;
        }
        previous = byte;
    }
    previous != b'/'
}

/// The first type of a run of descriptors, and the rest.
fn split_first(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let dimensions = text.iter().take_while(|&&byte| byte == b'[').count();
    let element = &text[dimensions..];
    let length = match element.first()? {
        b'Z' | b'B' | b'S' | b'C' | b'I' | b'J' | b'F' | b'D' => 1,
        b'L' => element.iter().position(|&byte| byte == b';').filter(|&end| is_class_name(&element[1..end]))? + 1,
        _ => return None,
    };
    (dimensions <= 255).then(|| text.split_at(dimensions + length))
}

/// The parameters and return type of a method descriptor, if it is one.
pub fn split_method(descriptor: &[u8]) -> Option<(Vec<&[u8]>, &[u8])> {
    let mut rest = descriptor.strip_prefix(b"(")?;
    let mut parameters = Vec::new();
    loop {
        if let Some(returns) = rest.strip_prefix(b")") {
            return is_valid(returns).then_some((parameters, returns));
        }
        let (parameter, after) = split_first(rest)?;
        parameters.push(parameter);
        rest = after;
    }
}

/// Returns `java/lang/String` for `Ljava/lang/String;`. Any other descriptor stays as it is, as class files want for
/// arrays.
pub fn class_name(descriptor: &[u8]) -> &[u8] {
    match descriptor {
        [b'L', name @ .., b';'] => name,
        _ => descriptor,
    }
}

/// How many registers a value of this type takes.
pub fn width(descriptor: &[u8]) -> u16 {
    match descriptor {
        b"V" => 0,
        b"J" | b"D" => 2,
        _ => 1,
    }
}
