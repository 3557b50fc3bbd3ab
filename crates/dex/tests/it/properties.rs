//! Seeded properties of the encodings, and of damaged files.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use retake_dex::{
    Annotation, AnnotationBody, ArrayData, Assembler, Dex, Field, HandleKind, Instruction, MethodHandle, Value,
    Visibility, access, debug, mutf8, opcode,
};

use crate::{add_class, add_class_with_code, check_structure, code_of, empty, parse, write};

fn values() -> impl Strategy<Value = Value> {
    // Shifting spreads the numbers over every encoded length.
    let bits = || (any::<i64>(), 0..64u32).prop_map(|(bits, shift)| (bits >> shift, bits << shift));
    let leaf = prop_oneof![
        any::<i8>().prop_map(Value::Byte),
        any::<bool>().prop_map(Value::Boolean),
        bits().prop_map(|(low, _)| Value::Short(low as i16)),
        bits().prop_map(|(low, _)| Value::Char(low as u16)),
        bits().prop_map(|(low, _)| Value::Int(low as i32)),
        bits().prop_map(|(low, _)| Value::Long(low)),
        bits().prop_map(|(_, high)| Value::Float(high as u32)),
        bits().prop_map(|(_, high)| Value::Double(high as u64)),
        Just(Value::Null),
    ];
    leaf.prop_recursive(3, 32, 8, |item| prop::collection::vec(item, 0..8).prop_map(Value::Array))
}

fn units() -> impl Strategy<Value = Vec<u16>> {
    prop::collection::vec(prop_oneof![0..3u16, 0x7e..0x82u16, 0x7fe..0x802u16, 0xd7ff..0xe001u16, any::<u16>()], 0..5)
}

/// Has something in every section.
static SAMPLE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let mut dex = Dex { version: 39, ..empty() };
    let (name, ty) = (dex.add_string("value").unwrap(), dex.add_type("LSample;").unwrap());
    let (field, proto) = (dex.add_field("LSample;", "field", "J").unwrap(), dex.add_proto("()V").unwrap());
    let member = dex.add_method("LOther;", "link", "(I[J)Ljava/lang/Object;").unwrap();
    dex.method_handles.push(MethodHandle { kind: HandleKind::InvokeStatic, member });
    dex.call_sites.push(vec![Value::MethodHandle(0), Value::String(name), Value::MethodType(proto)]);
    let mut assembler = Assembler::default();
    let start = assembler.here();
    assembler.push(Instruction::new(opcode::INVOKE_CUSTOM, &[]));
    assembler.switch(Instruction::new(opcode::PACKED_SWITCH, &[0]), vec![(1, start), (2, start)]);
    assembler.fill_array(0, &ArrayData { element_size: 2, bytes: &[1, 2] });
    let end = assembler.here();
    assembler.try_block(start, end, vec![(Some(ty), end), (None, end)]);
    add_class_with_code(&mut dex, "LSample;", assembler);

    let value = Value::Array(vec![Value::Enum(field), Value::Method(member), Value::Type(ty)]);
    let body = AnnotationBody { ty, elements: vec![(name, value)] };
    let annotations = vec![Annotation { visibility: Visibility::Runtime, body }];
    let class = &mut dex.classes[0];
    class.methods[0].code.as_mut().unwrap().debug_info = Some(vec![7, 0, 0x0e, 3, 0, 1, 1, 0x3c, 5, 0, 0].into());
    class.methods[0].parameter_annotations = vec![vec![], annotations.clone()];
    class.annotations = annotations.clone();
    class.fields.push(Field { id: field, access: access::STATIC, value: Some(Value::Long(-2)), annotations });
    write(&dex)
});

#[test]
#[ignore = "needs dexdump"]
fn art_accepts_call_sites_and_method_handles() {
    check_structure(&SAMPLE);
    let dex = parse(&SAMPLE);
    let [Value::MethodHandle(handle), Value::String(name), _] = dex.call_sites[0][..] else { panic!() };
    assert_eq!(dex.string(name).unwrap(), b"value");
    let link = dex.describe_method(dex.method_handle(handle).unwrap().member).unwrap();
    assert_eq!(link, "Other.link(I[J)Ljava/lang/Object;");
}

#[test]
fn lines_follow_their_instructions_when_code_moves() {
    let dex = parse(&SAMPLE);
    let moved = code_of(&dex, 0).rewrite(|instruction, assembler| {
        (0..100).for_each(|_| assembler.push(Instruction::new(opcode::NOP, &[])));
        assembler.push(instruction);
        Ok(())
    });
    let item = moved.unwrap().debug_info.unwrap();
    let mut reader = debug::Reader::new(&item).unwrap();
    let events: Vec<_> = std::iter::from_fn(|| reader.next_event().unwrap()).collect();
    assert_eq!(events[0], (0, debug::Event::Line(7)));
    assert_eq!(events[2..], [(103, debug::Event::Line(8)), (103, debug::Event::EndLocal(0))]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn text_keeps_its_units_and_their_order(left in units(), right in units()) {
        let [a, b] = [&left, &right].map(|units| mutf8::from_units(units.iter().copied()));
        prop_assert!(mutf8::is_valid(&a));
        prop_assert_eq!(&mutf8::units(&a).collect::<Vec<_>>(), &left);
        prop_assert_eq!(mutf8::compare(&a, &b), left.cmp(&right));
    }

    #[test]
    fn constants_survive(value in values()) {
        let mut dex = empty();
        let id = dex.add_field("LA;", "field", "Ljava/lang/Object;").unwrap();
        let field = Field { id, access: access::STATIC, value: Some(value.clone()), ..Field::default() };
        add_class(&mut dex, "LA;", "Ljava/lang/Object;").fields.push(field);
        let file = write(&dex);
        prop_assert_eq!(parse(&file).classes[0].fields[0].value.clone(), Some(value));
    }

    #[test]
    fn every_branch_reaches_its_label(steps in prop::collection::vec((any::<Index>(), 0..60usize), 1..12)) {
        let mut assembler = Assembler::default();
        let labels: Vec<_> = steps.iter().map(|_| assembler.label()).collect();
        for (&label, (target, padding)) in labels.iter().zip(&steps) {
            assembler.place(label);
            assembler.branch(Instruction::new(opcode::GOTO, &[]), *target.get(&labels));
            (0..*padding).for_each(|_| assembler.push(Instruction::new(opcode::NOP, &[])));
        }
        let code = assembler.finish(0, 0).unwrap();
        let branches: Vec<_> = code.instructions().map(Result::unwrap).filter(|i| i.opcode != opcode::NOP).collect();
        for (branch, (target, _)) in branches.iter().zip(&steps) {
            prop_assert_eq!(branch.target().unwrap(), target.get(&branches).address);
            prop_assert!(branch.literal != 0 || branch.opcode == opcode::GOTO_32);
        }
    }

    #[test]
    fn a_damaged_file_is_refused_or_written_readably(damage in prop::collection::vec(any::<(Index, u8)>(), 1..4)) {
        let mut file = SAMPLE.clone();
        damage.iter().for_each(|(place, byte)| *place.get_mut(&mut file) = *byte);
        for written in Dex::parse(&file).iter().flatten().flat_map(Dex::write).flatten() {
            prop_assert!(write(&parse(&written)) == written);
        }
    }
}
