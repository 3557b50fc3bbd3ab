//! Changes one instruction of an app's dex, as a slip in its source would.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use retake_dex::{Dex, Instruction};

use crate::Failure;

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
    /// Whether it is close to something that the app shows or stores, and so is tried before the others.
    pub is_promising: bool,
    pub indices: [usize; 3],
    pub instruction: Instruction,
}

pub fn dex_files(apk: &Path) -> Result<Vec<Vec<u8>>, Failure> {
    let (mut zip, mut files) = (zip::ZipArchive::new(File::open(apk)?)?, Vec::new());
    while let Ok(mut entry) = zip.by_name(&dex_name(files.len())) {
        entry.read_to_end(files.push_mut(Vec::new()))?;
    }
    Ok(files)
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

/// The operator that can change the instruction, if any can.
pub fn operator(dex: &Dex, instruction: &Instruction) -> Option<Operator> {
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
