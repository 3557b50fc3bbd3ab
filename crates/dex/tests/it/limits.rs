//! Where a number outgrows its field, and files that claim too much.

use retake_dex::{Arguments, ArrayData, Assembler, Dex, Error, Instruction, Method, opcode};

use crate::{add_class, add_class_with_code, check_structure, code_of, empty, parse, write};

fn set_word(file: &mut [u8], offset: usize, value: usize) {
    file[offset..offset + 4].copy_from_slice(&(value as u32).to_le_bytes());
}

fn word(file: &[u8], offset: usize) -> usize {
    u32::from_le_bytes(file[offset..offset + 4].try_into().unwrap()) as usize
}

fn small() -> Dex<'static> {
    let mut dex = empty();
    add_class_with_code(&mut dex, "LSmall;", Assembler::default());
    dex
}

#[test]
#[ignore = "needs dexdump"]
fn far_strings_become_jumbo_and_all_that_points_into_the_code_follows() {
    const LOADS: usize = 16_000;

    let mut dex = empty();
    let mut crowd = Assembler::default();
    for number in 0..70_001 {
        let text = dex.add_string(format!("a{number}")).unwrap();
        crowd.push(Instruction::new(opcode::CONST_STRING, &[0]).with_index(text));
    }
    add_class_with_code(&mut dex, "LCrowd;", crowd);

    let load = Instruction::new(opcode::CONST_STRING, &[0]).with_index(dex.add_string("z").unwrap());
    let mut assembler = Assembler::default();
    let (start, near, end) = (assembler.here(), assembler.label(), assembler.label());
    assembler.branch(Instruction::new(opcode::IF_LTZ, &[0]), end);
    assembler.switch(Instruction::new(opcode::SPARSE_SWITCH, &[0]), vec![(-5, near), (9, end)]);
    assembler.branch(Instruction::new(opcode::GOTO, &[]), near);
    (0..61).for_each(|_| assembler.push(load));
    assembler.place(near);
    (0..LOADS).for_each(|_| assembler.push(load));
    assembler.fill_array(0, &ArrayData { element_size: 1, bytes: &[1, 2, 3] });
    assembler.place(end);
    assembler.try_block(near, end, vec![(None, start)]);
    add_class_with_code(&mut dex, "LWidened;", assembler);

    let file = write(&dex);
    check_structure(&file);
    let dex = parse(&file);
    let code = code_of(&dex, 1);
    let all: Vec<_> = code.instructions().map(Result::unwrap).collect();
    let names: Vec<_> = all[..5].iter().map(|instruction| instruction.info.name).collect();
    assert_eq!(names, ["if-gez", "goto/32", "sparse-switch", "goto/16", "const-string/jumbo"]);
    assert_eq!(dex.string(all[4].index).unwrap(), b"z");
    let (near, fill, end) = (all[65].address, all[65 + LOADS], all[66 + LOADS].address);
    assert_eq!([0, 1, 3].map(|n| all[n].target().unwrap()), [all[2].address, end, near]);
    assert_eq!(code.switch_cases(&all[2]).unwrap(), [(-5, near), (9, end)]);
    assert_eq!(code.array_data(&fill).unwrap().bytes, [1, 2, 3]);
    assert!(all.iter().filter(|instruction| instruction.is_payload()).all(|payload| payload.address % 2 == 0));
    assert_eq!((code.tries[0].start, code.tries[0].end), (near, end));
}

#[test]
fn a_try_block_longer_than_its_field_is_cut_between_instructions() {
    let mut assembler = Assembler::default();
    let start = assembler.here();
    (0..40_000).for_each(|_| assembler.push(Instruction::new(opcode::CONST_16, &[0])));
    let end = assembler.here();
    assembler.try_block(start, end, vec![(None, end)]);
    let tries = assembler.finish(1, 0).unwrap().tries;
    assert_eq!(tries.iter().map(|block| (block.start, block.end)).collect::<Vec<_>>(), [(0, 65534), (65534, 80000)]);
}

fn calling(classes: usize, calls: usize) -> Dex<'static> {
    let mut dex = empty();
    for class in 0..classes {
        let mut assembler = Assembler::default();
        for call in 0..calls {
            let method = dex.add_method("LLibrary;", format!("m{class}_{call}"), "()V").unwrap();
            let none = Arguments::Range { count: 0, first: 0 };
            assembler.push(Instruction::new(opcode::INVOKE_STATIC, &[]).with_index(method).with_arguments(none));
        }
        add_class_with_code(&mut dex, &format!("LCaller{class};"), assembler);
    }
    dex
}

#[test]
#[ignore = "needs dexdump"]
fn a_dex_is_split_just_when_it_passes_65536_methods() {
    assert_eq!(parse(&write(&calling(2, 32_767))).methods.len(), 65_536);
    let files = calling(2, 32_768).write().unwrap();
    assert_eq!(files.len(), 2);
    for (class, file) in files.iter().enumerate() {
        check_structure(file);
        let dex = parse(file);
        for (call, instruction) in code_of(&dex, 0).instructions().take(32_768).enumerate() {
            assert_eq!(dex.describe_method(instruction.unwrap().index).unwrap(), format!("Library.m{class}_{call}()V"));
        }
    }
    assert!(matches!(calling(1, 65_536).write(), Err(Error::TooLarge(_))));
}

#[test]
#[ignore = "needs dexdump"]
fn supertypes_are_written_first_and_circles_are_refused() {
    let mut dex = Dex { version: 37, ..empty() };
    for (class, superclass) in [("LC;", "LB;"), ("LB;", "LA;"), ("LA;", "Ljava/lang/Object;")] {
        add_class(&mut dex, class, superclass);
    }
    let file = write(&dex);
    check_structure(&file);
    let read = parse(&file);
    assert_eq!(
        read.classes.iter().map(|class| read.class_name(class.ty).unwrap()).collect::<Vec<_>>(),
        [b"A", b"B", b"C"]
    );
    dex.classes[2].superclass = Some(dex.classes[0].ty);
    assert_eq!(dex.write(), Err(Error::Malformed("a class inherits from itself")));
}

#[test]
#[ignore = "needs dexdump"]
fn versions_are_kept_and_unknown_ones_refused() {
    for version in [35, 37, 38, 39, 40] {
        let file = write(&Dex { version, ..small() });
        check_structure(&file);
        assert_eq!(parse(&file).version, version);
    }
    let mut file = write(&small());
    for version in [34, 36, 42] {
        file[4..7].copy_from_slice(format!("{version:03}").as_bytes());
        assert_eq!(Dex::parse(&file), Err(Error::Version(version)));
    }
    assert_eq!(Dex::parse(b"PK\x03\x04"), Err(Error::NotDex));
}

/// Two headers share one set of tables, as offsets in a container count from its start.
#[test]
fn a_container_gives_each_of_its_dex_files() {
    const HEADER: usize = 0x78;

    let mut file = write(&small());
    // The longer header takes the place of the first strings' offsets.
    let (strings, moved) = (word(&file, 0x38), file.len());
    file.extend_from_within(0x70..0x70 + strings * 4);
    let second = file.len();
    file[4..7].copy_from_slice(b"041");
    for (offset, value) in [(0x20, second), (0x24, HEADER), (0x3c, moved), (0x70, second + HEADER), (0x74, 0)] {
        set_word(&mut file, offset, value);
    }
    file.extend_from_within(..HEADER);
    set_word(&mut file, second + 0x20, HEADER);
    set_word(&mut file, second + 0x74, second);

    let all = Dex::parse(&file).unwrap();
    assert_eq!(all.len(), 2);
    assert!(all.iter().all(|dex| write(dex) == write(&Dex { version: 40, ..small() })));
    set_word(&mut file, second + 0x74, 0);
    assert_eq!(Dex::parse(&file), Err(Error::Malformed("a header disagrees with its container")));
}

#[test]
fn counts_that_the_file_cannot_hold_are_refused() {
    let file = write(&small());
    for count in (0x38..0x68).step_by(8) {
        let mut file = file.clone();
        set_word(&mut file, count, u32::MAX as usize);
        assert!(matches!(Dex::parse(&file), Err(Error::Truncated(_))));
    }
    assert!((0..file.len()).all(|length| Dex::parse(&file[..length]).is_err()));
}

#[test]
fn a_file_that_unfolds_by_sharing_one_item_is_refused() {
    let mut dex = small();
    for name in (0..2000).map(|number| format!("m{number}")).chain(["x".repeat(100_000)]) {
        let id = dex.add_method("LSmall;", name, "()V").unwrap();
        dex.classes[0].methods.push(Method { id, ..Method::default() });
    }
    let mut file = write(&dex);
    let (count, table) = (word(&file, 0x38), word(&file, 0x3c));
    let longest = word(&file, table + (count - 1) * 4);
    (0..count).for_each(|string| set_word(&mut file, table + string * 4, longest));
    assert_eq!(Dex::parse(&file), Err(Error::Malformed("its items overlap without end")));
}
