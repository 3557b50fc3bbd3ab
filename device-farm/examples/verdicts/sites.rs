//! Chooses the instructions to mutate: those of the app's own that a walk has run, without the compiler's bookkeeping.
//!
//! Each mutant costs a replay, and most instructions of a Compose app change nothing. The choice knows nothing of the verdict.

use std::collections::{HashMap, HashSet};

use retake_dex::{Code, Dex, Instruction, MethodId};

use crate::Failure;
use crate::mutation::{Operator, Site, operator};

/// In calls: a method that runs more often in one walk belongs to a library's inner loop.
const MOST_CALLS: u32 = 300;
/// In bytes: a shorter text on the screen may be any library's constant too.
const LEAST_SHOWN_BYTES: usize = 4;
/// The compiler writes these, or they only check and log.
const BOOKKEEPING: [&str; 6] = ["hashCode", "Intrinsics", "ComposerKt", "android.util.Log", "throwOnFailure", "Timber"];

/// The name or the signature of a method that shows or stores something has one of these.
const GIVING_OUT: [&str; 10] = [
    "android.widget.",
    "android.view.",
    "android.graphics.",
    "Dialog",
    "material",
    "androidx.compose.ui.",
    "androidx.compose.foundation.",
    ".setValue",
    "SharedPreferences$Editor",
    "ContentValues",
];

/// How often a walk has entered each method, by the key of its probe.
pub type Calls = HashMap<i32, u32>;

/// The sites of each method. Where minifying has left no package to go by, the app's own classes are those that name a text
/// that the walk showed, or give one of the app's resources to a composable.
pub fn by_method(
    dexes: &[Dex],
    package: &str,
    calls: &Calls,
    shown: &HashSet<String>,
) -> Result<Vec<Vec<Site>>, Failure> {
    let own_prefix = package.split('.').take(2).collect::<Vec<_>>().join("/") + "/";
    let is_seen = |text: &[u8]| {
        let text = String::from_utf8_lossy(text);
        text.len() >= LEAST_SHOWN_BYTES && shown.iter().any(|whole| whole.contains(&*text))
    };
    let mut methods = Vec::new();
    for (file, dex) in dexes.iter().enumerate() {
        let count = |id| probe_key(dex, id).and_then(|key| calls.get(&key).copied());
        // A class none of whose methods ran may be a library's, which has no probes.
        let watched = dex.classes.iter().filter(|class| {
            class.methods.iter().any(|method| count(method.id).is_some())
                || dex.class_name(class.ty).is_ok_and(|name| name.starts_with(own_prefix.as_bytes()))
        });
        let never_run =
            watched.flat_map(|class| &class.methods).filter(|it| it.code.is_some() && count(it.id).is_none());
        let never_run: HashSet<_> = never_run.map(|method| method.id).filter(|&id| !is_accessor(dex, id)).collect();
        for (class, contents) in dex.classes.iter().enumerate() {
            let run =
                contents.methods.iter().enumerate().filter(|(_, it)| count(it.id).is_some_and(|it| it <= MOST_CALLS));
            let run: Vec<_> =
                run.filter_map(|(index, it)| Some((index, it.id, live(it.code.as_ref()?, &never_run)))).collect();
            let name = String::from_utf8_lossy(dex.class_name(contents.ty)?);
            let shows_the_apps = |code: &[Instruction]| {
                let is_shown =
                    |text: &[u8]| text.len() >= LEAST_SHOWN_BYTES && shown.contains(&*String::from_utf8_lossy(text));
                let has_resource = code.iter().any(|it| it.opcode == 0x14 && is_resource(it.literal));
                let is_minified = name.matches('/').count() < 2;
                code.iter().any(|it| it.opcode == 0x1a && dex.string(it.index).is_ok_and(is_shown))
                    || (is_minified && has_resource && code.iter().any(|it| calls_a_composable(dex, it)))
            };
            if !name.starts_with(&own_prefix) && !run.iter().any(|(_, _, code)| shows_the_apps(code)) {
                continue;
            }
            for (method, id, code) in run.into_iter().filter(|(_, id, _)| !is_bookkeeping(dex, *id)) {
                let name = dex.describe_method(id)?;
                let gives_out = code.iter().filter(is_call).any(|call| is_giving_out(dex, call));
                let site = |(instruction, operator, user): (Instruction, Operator, Option<Instruction>)| {
                    let is_promising = match operator {
                        Operator::String => dex.string(instruction.index).is_ok_and(is_seen),
                        Operator::DroppedCall => is_giving_out(dex, &instruction),
                        Operator::Constant => {
                            is_resource(instruction.literal) || user.is_some_and(|it| is_giving_out(dex, &it))
                        }
                        Operator::Comparison | Operator::Arithmetic => gives_out,
                    };
                    let place = format!("{name} at {}", instruction.address);
                    Site { operator, place, is_promising, indices: [file, class, method], instruction }
                };
                methods.push(from_source(dex, &code).map(site).collect());
            }
        }
    }
    Ok(methods)
}

/// The instructions on a way from the entry to a return that calls no method that never ran.
fn live(code: &Code, never_run: &HashSet<MethodId>) -> Vec<Instruction> {
    let all: Vec<_> = code.instructions().flatten().collect();
    let successors = |it: &Instruction| -> Vec<u32> {
        let (next, target) = (it.address + it.units, || it.target().ok());
        match it.opcode {
            0x0e..=0x11 | 0x27 => Vec::new(),
            0x28..=0x2a => Vec::from_iter(target()),
            0x2b | 0x2c => code.switch_cases(it).into_iter().flatten().map(|case| case.1).chain([next]).collect(),
            0x32..=0x3d => target().into_iter().chain([next]).collect(),
            0x70 | 0x71 | 0x76 | 0x77 if never_run.contains(&it.index) => Vec::new(),
            _ => vec![next],
        }
    };
    let edges: Vec<_> = all.iter().flat_map(|it| successors(it).into_iter().map(|to| (it.address, to))).collect();
    let returns = all.iter().filter(|it| (0x0e..=0x11).contains(&it.opcode)).map(|it| it.address);
    let returning = reached(returns.collect(), edges.iter().map(|&(from, to)| (to, from)));
    let entered = reached(vec![0], edges.into_iter());
    all.into_iter().filter(|it| entered.contains(&it.address) && returning.contains(&it.address)).collect()
}

fn reached(mut open: Vec<u32>, edges: impl Iterator<Item = (u32, u32)>) -> HashSet<u32> {
    let (mut onward, mut seen) = (HashMap::<u32, Vec<u32>>::new(), HashSet::new());
    edges.for_each(|(from, to)| onward.entry(from).or_default().push(to));
    while let Some(address) = open.pop() {
        seen.insert(address);
        open.extend(onward.remove(&address).unwrap_or_default());
    }
    seen
}

/// The instructions of one method that came from its source, each with its operator and the call that uses it.
fn from_source<'a>(
    dex: &'a Dex,
    code: &'a [Instruction],
) -> impl Iterator<Item = (Instruction, Operator, Option<Instruction>)> + 'a {
    // Compose's compiler gives each composable a key, and fills it with tests and masks that only decide what is skipped.
    let is_composable = code.iter().any(|it| it.opcode == 0x14 && is_group_key(it.literal))
        || code.iter().any(|it| calls_a_composable(dex, it));
    // Kotlin's null checks and Compose's markers keep this shape when they are minified.
    let is_check = move |call: &Instruction| {
        let descriptor = dex.method(call.index).and_then(|method| dex.method_descriptor(method.proto));
        is_bookkeeping(dex, call.index)
            || (matches!(call.opcode, 0x71 | 0x77) && descriptor.is_ok_and(|it| it.ends_with(b"Ljava/lang/String;)V")))
    };
    code.iter().enumerate().filter_map(move |(place, &instruction)| {
        let operator = operator(dex, &instruction)?;
        let user =
            code[place..].iter().filter(is_call).find(|call| call.arguments.iter().any(|it| it == instruction.a));
        let is_from_source = match operator {
            Operator::DroppedCall => {
                !is_check(&instruction) && (!is_composable || instruction.arguments.iter().len() > 2)
            }
            Operator::String => !user.is_some_and(is_check),
            Operator::Constant if instruction.opcode == 0x14 => !is_group_key(instruction.literal),
            Operator::Constant if instruction.opcode == 0x15 => !is_composable || is_float(instruction.literal),
            Operator::Constant => {
                !is_composable
                    || (instruction.opcode == 0x13 && instruction.literal % 4 == 0 && instruction.literal < 48)
            }
            Operator::Arithmetic => !is_composable || instruction.info.name.contains("float"),
            Operator::Comparison => !is_composable,
        };
        is_from_source.then_some((instruction, operator, user.copied()))
    })
}

fn is_call(instruction: &&Instruction) -> bool {
    matches!(instruction.opcode, 0x6e..=0x72 | 0x74..=0x78)
}

/// Whether the call is to something that shows or stores.
fn is_giving_out(dex: &Dex, call: &Instruction) -> bool {
    let name = dex.describe_method(call.index).unwrap_or_default();
    calls_a_composable(dex, call) || (GIVING_OUT.iter().any(|word| name.contains(word)) && !name.contains("Listener"))
}

/// Whether it calls what looks like a composable, even minified: a static method that ends with a composer and masks.
fn calls_a_composable(dex: &Dex, instruction: &Instruction) -> bool {
    let ends_with_masks = |name: String| [";I)V", ";II)V", ";III)V"].iter().any(|end| name.ends_with(end));
    matches!(instruction.opcode, 0x71 | 0x77)
        && instruction.arguments.iter().len() > 3
        && dex.describe_method(instruction.index).is_ok_and(ends_with_masks)
}

fn is_resource(literal: i64) -> bool {
    literal >> 24 == 0x7f
}

/// Whether the bits are those of a size or a fraction, from a hundredth to a thousand.
fn is_float(literal: i64) -> bool {
    (0.01..1000.0).contains(&f32::from_bits(literal as u32))
}

/// Whether it is a large number that is no resource, size or opaque colour.
fn is_group_key(literal: i64) -> bool {
    literal.abs() > 1 << 24 && !is_resource(literal) && !is_float(literal)
}

fn is_bookkeeping(dex: &Dex, method: MethodId) -> bool {
    dex.describe_method(method).is_ok_and(|name| BOOKKEEPING.iter().any(|word| name.contains(word)))
}

/// Whether it is one of javac's accessors, which get no probe.
fn is_accessor(dex: &Dex, method: MethodId) -> bool {
    dex.method(method).and_then(|it| dex.string(it.name)).is_ok_and(|name| name.starts_with(b"access$"))
}

/// The key of the virtual device's probe at the method's entry: Java's hash of its name.
fn probe_key(dex: &Dex, method: MethodId) -> Option<i32> {
    let reference = dex.method(method).ok()?;
    let signature = [dex.string(reference.name).ok()?, &dex.method_descriptor(reference.proto).ok()?].concat();
    let class = String::from_utf8_lossy(dex.class_name(reference.class).ok()?);
    let name = format!("{class}.{} 0", String::from_utf8_lossy(&signature));
    Some(name.encode_utf16().fold(0_i32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into())))
}
