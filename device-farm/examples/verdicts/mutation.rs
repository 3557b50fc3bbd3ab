//! Changes one instruction of an app's dex, as a slip in its source would.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use retake_dex::{Dex, Instruction, Method};

use crate::Failure;

/// A method that runs more often than this in one walk belongs to a library's inner loop.
const MOST_CALLS: u32 = 300;
/// A shorter text on the screen may be any library's constant too.
const LEAST_SHOWN_CHARS: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Constant,
    Comparison,
    Arithmetic,
    String,
    DroppedCall,
}

pub const OPERATORS: [Operator; 5] =
    [Operator::Constant, Operator::Comparison, Operator::Arithmetic, Operator::String, Operator::DroppedCall];

/// An instruction that can be changed: its dex, class and method by index.
pub struct Site {
    pub operator: Operator,
    pub place: String,
    indices: [usize; 3],
    instruction: Instruction,
}

pub fn dex_files(apk: &Path) -> Result<Vec<Vec<u8>>, Failure> {
    let (mut zip, mut files) = (zip::ZipArchive::new(File::open(apk)?)?, Vec::new());
    while let Ok(mut entry) = zip.by_name(&dex_name(files.len())) {
        entry.read_to_end(files.push_mut(Vec::new()))?;
    }
    Ok(files)
}

/// The sites in the app's own methods that a walk has run. Where minifying has left no package to go by, the app's own
/// classes are those that name a text that the walk showed, or one of the app's resources.
pub fn sites(
    dexes: &[Dex],
    package: &str,
    calls: &HashMap<i32, u32>,
    shown: &HashSet<String>,
) -> Result<Vec<Site>, Failure> {
    let own_prefix = package.split('.').take(2).collect::<Vec<_>>().join("/") + "/";
    let mut sites = Vec::new();
    for (file, dex) in dexes.iter().enumerate() {
        for (class, contents) in dex.classes.iter().enumerate() {
            let name = String::from_utf8_lossy(dex.class_name(contents.ty)?);
            let has_run = |(_, method): &(usize, &Method)| {
                probe_key(dex, &name, method).and_then(|key| calls.get(&key)).is_some_and(|&count| count <= MOST_CALLS)
            };
            let run: Vec<_> = contents.methods.iter().enumerate().filter(has_run).collect();
            let names_the_apps = |instruction: &Instruction| match instruction.opcode {
                0x14 => instruction.literal >> 24 == 0x7f && !name.contains('/'),
                0x1a => dex.string(instruction.index).is_ok_and(|text| {
                    text.len() >= LEAST_SHOWN_CHARS && shown.contains(&*String::from_utf8_lossy(text))
                }),
                _ => false,
            };
            if !name.starts_with(&own_prefix)
                && !run.iter().any(|(_, method)| instructions(method).any(|it| names_the_apps(&it)))
            {
                continue;
            }
            for (method, contents) in run {
                for instruction in instructions(contents) {
                    let Some(operator) = operator(dex, &instruction) else { continue };
                    let place = format!("{} at {}", dex.describe_method(contents.id)?, instruction.address);
                    sites.push(Site { operator, place, indices: [file, class, method], instruction });
                }
            }
        }
    }
    Ok(sites)
}

/// A dex with only the site's class, mutated.
pub fn mutate(dexes: &[Dex], site: &Site) -> Result<Vec<u8>, Failure> {
    let ([file, class, method], instruction) = (site.indices, site.instruction);
    let mut dex = dexes[file].clone();
    dex.classes = vec![dex.classes.swap_remove(class)];
    let longer =
        (site.operator == Operator::String).then(|| dex.string(instruction.index).map(|text| [text, b"X"].concat()));
    let longer = longer.transpose()?.map(|text| dex.add_string(text)).transpose()?;
    let code = dex.classes[0].methods[method].code.as_mut().ok_or("the method has no code")?;
    let bytes = &mut code.bytes.to_mut()[instruction.address as usize * 2..][..instruction.units as usize * 2];
    match (site.operator, instruction.opcode) {
        // A 1 is most often `true`.
        (Operator::Constant, 0x12) => {
            bytes[1] = bytes[1] & 0xf | if instruction.literal == 1 { 0 } else { (instruction.literal as u8 + 1) << 4 }
        }
        // The high half of a float, which this makes half as large again or so.
        (Operator::Constant, 0x15) => bytes[2] ^= 0x40,
        (Operator::Constant, _) | (Operator::Arithmetic, 0xd8) => {
            bytes[bytes.len().min(if instruction.opcode == 0xd8 { 4 } else { 3 }) - 1] ^= 1
        }
        // Each test lies beside its opposite, and each operator beside its inverse.
        (Operator::Comparison, _) => bytes[0] ^= 1,
        (Operator::Arithmetic, opcode) => bytes[0] = inverse(opcode).ok_or("it is no operator")?,
        (Operator::String, _) => code.long_indices.extend(longer.map(|id| (instruction.address + 1, id))),
        (Operator::DroppedCall, _) => bytes.fill(0),
    }
    Ok(dex.write()?.remove(0))
}

/// Copies the APK, with `first` before its own dex files. Android takes the first class of each name.
pub fn repack(apk: &Path, first: Option<&[u8]>, output: &Path) -> Result<(), Failure> {
    let (mut original, mut copy) =
        (zip::ZipArchive::new(File::open(apk)?)?, zip::ZipWriter::new(File::create(output)?));
    let dex_names: Vec<_> = (0..).map(dex_name).take_while(|name| original.index_for_name(name).is_some()).collect();
    for index in 0..original.len() {
        let entry = original.by_index_raw(index)?;
        match dex_names.iter().position(|name| entry.name().is_ok_and(|own| own == **name)) {
            Some(number) if first.is_some() => copy.raw_copy_file_rename(entry, dex_name(number + 1))?,
            _ => copy.raw_copy_file(entry)?,
        }
    }
    if let Some(first) = first {
        copy.start_file(dex_name(0), zip::write::SimpleFileOptions::default())?;
        copy.write_all(first)?;
    }
    Ok(copy.finish().map(drop)?)
}

fn dex_name(index: usize) -> String {
    if index == 0 { "classes.dex".to_owned() } else { format!("classes{}.dex", index + 1) }
}

fn instructions<'a>(method: &'a Method) -> impl Iterator<Item = Instruction> + use<'a> {
    method.code.iter().flat_map(|code| code.instructions().flatten())
}

/// What the virtual device's probe at the method's entry is called: Java's hash of its name.
fn probe_key(dex: &Dex, class: &str, method: &Method) -> Option<i32> {
    let reference = dex.method(method.id).ok()?;
    let signature = [dex.string(reference.name).ok()?, &dex.method_descriptor(reference.proto).ok()?].concat();
    let name = format!("{class}.{} 0", String::from_utf8_lossy(&signature));
    Some(name.encode_utf16().fold(0_i32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into())))
}

fn operator(dex: &Dex, instruction: &Instruction) -> Option<Operator> {
    let is_droppable = || {
        let method = dex.method(instruction.index).ok()?;
        Some(dex.method_descriptor(method.proto).ok()?.ends_with(b")V") && dex.string(method.name).ok()? != b"<init>")
    };
    match instruction.opcode {
        // A zero may be a null.
        0x12 if (1..7).contains(&instruction.literal) => Some(Operator::Constant),
        0x13..=0x16 if instruction.literal != 0 => Some(Operator::Constant),
        0x1a => Some(Operator::String),
        0x32..=0x3d => Some(Operator::Comparison),
        0x6e | 0x70..=0x72 | 0x74 | 0x76..=0x78 if is_droppable()? => Some(Operator::DroppedCall),
        0xd8 => Some(Operator::Arithmetic),
        opcode => inverse(opcode).map(|_| Operator::Arithmetic),
    }
}

/// Adding for subtracting and multiplying for dividing, and the other way round, for each type and both forms.
fn inverse(opcode: u8) -> Option<u8> {
    let additions = [0x90, 0x9b, 0xa6, 0xab, 0xb0, 0xbb, 0xc6, 0xcb];
    additions.into_iter().find(|&add| (add..add + 4).contains(&opcode)).map(|add| add + ((opcode - add) ^ 1))
}
