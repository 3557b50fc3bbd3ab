//! Builds a real app with one fault in it, by adding the code of tests/apps/saboteur and starting that with each screen.

use std::fmt;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use retake_apk::Apk;
use retake_dex::{Dex, opcode};

use crate::Failure;

const SABOTEUR: &str = "Ldev/retake/fixture/saboteur/Saboteur;";
/// The string in the saboteur's code that the fault takes the place of.
const PLACEHOLDER: &[u8] = b"KIND\tVICTIM";

#[derive(Clone)]
pub struct Fault {
    pub kind: String,
    /// The text, description or id of the view that it strikes.
    victim: String,
}

impl Fault {
    /// Each with the name of its scenario.
    pub fn all() -> Result<Vec<(String, Self)>, Failure> {
        let list = fs::read_to_string(retake_testkit::checkout().join("tests/scenarios/faults.tsv"))?;
        let read = |line: &str| match line.split('\t').collect::<Vec<_>>()[..] {
            [scenario, kind, victim] => Ok((scenario.to_owned(), Self { kind: kind.into(), victim: victim.into() })),
            _ => Err(format!("faults.tsv has the line {line:?}").into()),
        };
        list.lines().skip(1).map(read).collect()
    }

    pub fn plant(&self, apk: &Path, output: &Path) -> Result<(), Failure> {
        let saboteur = Apk::open(retake_testkit::checkout().join("tests/apps/saboteur.apk"))?.dex_files()?;
        let mut saboteur = Dex::parse(&saboteur[0])?.remove(0);
        let placeholder = saboteur.strings.iter_mut().find(|string| ***string == *PLACEHOLDER);
        *placeholder.ok_or("the saboteur has changed")? = format!("{}\t{}", self.kind, self.victim).into_bytes().into();

        let app = Apk::open(apk)?;
        let screens: Vec<String> =
            app.info().activities.iter().map(|activity| format!("L{};", activity.name.replace('.', "/"))).collect();
        let mut files = app.dex_files()?.iter().map(|file| armed(file, &screens)).collect::<Result<Vec<_>, _>>()?;
        files.push(saboteur.write()?);
        let files = files.concat();

        let (mut original, mut faulty) =
            (zip::ZipArchive::new(File::open(apk)?)?, zip::ZipWriter::new(File::create(output)?));
        for index in 0..original.len() {
            let entry = original.by_index_raw(index)?;
            if !entry.name()?.starts_with("classes") {
                faulty.raw_copy_file(entry)?;
            }
        }
        for (index, file) in files.iter().enumerate() {
            let number = if index == 0 { String::new() } else { (index + 1).to_string() };
            faulty.start_file(format!("classes{number}.dex"), zip::write::SimpleFileOptions::default())?;
            faulty.write_all(file)?;
        }
        Ok(faulty.finish().map(drop)?)
    }
}

/// The constructor of each screen first calls the saboteur.
fn armed(file: &[u8], screens: &[String]) -> Result<Vec<Vec<u8>>, Failure> {
    let mut dex = Dex::parse(file)?.remove(0);
    let arm = dex.add_method(SABOTEUR, "arm", "()V")?;
    let Dex { strings, types, methods, classes, .. } = &mut dex;
    let is_screen = |ty: u32| screens.iter().any(|name| *strings[types[ty as usize] as usize] == *name.as_bytes());
    let members = classes.iter_mut().filter(|class| is_screen(class.ty)).flat_map(|class| &mut class.methods);
    let constructors = members.filter(|method| *strings[methods[method.id as usize].name as usize] == *b"<init>");
    for code in constructors.filter_map(|method| method.code.as_mut()).filter(|code| code.tries.is_empty()) {
        // With the `nop` it is four units, which keeps payloads aligned.
        code.bytes = [&[opcode::INVOKE_STATIC, 0, 0, 0, 0, 0, 0, 0], &code.bytes[..]].concat().into();
        code.long_indices.insert(1, arm);
        code.debug_info = None;
    }
    Ok(dex.write()?)
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}", self.kind, self.victim)
    }
}
