#![allow(clippy::unwrap_used)]

mod apk;
mod apps;
mod limits;
mod properties;

use std::path::Path;
use std::process::Command;

use retake_dex::{Assembler, Class, Code, Dex, Instruction, Method, access, opcode};

fn output_of(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// Runs ART's own check of a file's structure.
fn check_structure(file: &[u8]) {
    let dexdump = retake_testkit::tool("dexdump");
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(Path::new("classes.dex"));
    std::fs::write(&path, file).unwrap();
    output_of(Command::new(dexdump).arg("-c").arg(path));
}

fn parse(file: &[u8]) -> Dex<'_> {
    let [dex] = Dex::parse(file).unwrap().try_into().unwrap();
    dex
}

fn write(dex: &Dex) -> Vec<u8> {
    let [file] = dex.write().unwrap().try_into().unwrap();
    file
}

fn empty() -> Dex<'static> {
    Dex { version: 35, ..Dex::default() }
}

fn add_class<'d>(dex: &'d mut Dex<'static>, name: &str, superclass: &str) -> &'d mut Class<'static> {
    let (ty, superclass) = (dex.add_type(name).unwrap(), dex.add_type(superclass).ok());
    dex.classes.push_mut(Class { ty, access: access::PUBLIC, superclass, ..Class::default() })
}

/// Adds a class with one method, which ends by returning.
fn add_class_with_code(dex: &mut Dex<'static>, name: &str, mut assembler: Assembler) {
    assembler.push(Instruction::new(opcode::RETURN_VOID, &[]));
    let (id, code) = (dex.add_method(name, "run", "()V").unwrap(), assembler.finish(1, 0).ok());
    let method = Method { id, access: access::STATIC, code, ..Method::default() };
    add_class(dex, name, "Ljava/lang/Object;").methods.push(method);
}

fn code_of<'d>(dex: &'d Dex, class: usize) -> &'d Code<'d> {
    dex.classes[class].methods[0].code.as_ref().unwrap()
}
