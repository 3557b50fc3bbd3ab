//! Splits a method that passes the JVM's 64 KB.
//!
//! Runs of blocks become static methods, the parts. Between parts the registers live in five arrays, one for each
//! kind, whose last cell carries an exception or the result. A part is told the block to start at, and gives the block
//! to go on with, or -1. The method itself only fills the arrays and calls parts in a loop.

use std::collections::BTreeSet;
use std::ops::Range;

use retake_dex::{Method, access, descriptor};

use super::Parts;
use super::assembler::{Body, Jumps};
use super::emit::{Emitter, only};
use super::graph::Graph;
use super::ir::{Kinds, Read};
use crate::jvm::{self, Kind, Output};
use crate::link::Linker;
use crate::pool::{OwnerKind, Pool};
use crate::{Translated, Untranslatable};

pub const PART_DESCRIPTOR: &[u8] = b"(I[I[J[F[D[Ljava/lang/Object;)I";
/// The bytes of code above which HotSpot never compiles a method. A part must stay interpreted, since it takes objects
/// out of the array without casts, and the compilers trust static types.
const HUGE_METHOD: usize = 8000;
const MAX_PARTS: usize = 1024;

pub fn translate(graph: &Graph, linker: &mut Linker, method: &Method, prologue: &[u8]) -> Translated<(Body, Parts)> {
    if graph.method.has_locks {
        return Err(Untranslatable::Invalid("it is too large for the JVM, and a lock cannot be held across its parts"));
    }
    let (dex, source) = (linker.dex, linker.source);
    let reference = dex.method(method.id)?;
    let stem: Vec<u8> = dex.string(reference.name)?.iter().copied().filter(|byte| !b"<>".contains(byte)).collect();
    let owner_kind = if source.is(access::INTERFACE) { OwnerKind::Interface } else { OwnerKind::Class };

    let (mut parts, mut calls) = (Parts::new(), Vec::new());
    let mut pending = Vec::new();
    pending.push(0..graph.blocks.len());
    while let Some(blocks) = pending.pop() {
        match part(graph, &mut linker.pool, blocks.clone()) {
            Ok(body) if parts.len() < MAX_PARTS => {
                let name = [&stem, format!("${}-{}", method.id, parts.len()).as_bytes()].concat();
                calls.push((blocks.end, linker.pool.method(owner_kind, source.name, &name, PART_DESCRIPTOR)));
                parts.push((name, body));
            }
            Err(Untranslatable::TooLarge) if blocks.len() > 1 => {
                let middle = blocks.start + blocks.len() / 2;
                pending.extend([middle..blocks.end, blocks.start..middle]);
            }
            _ => return Err(Untranslatable::TooLarge),
        }
    }
    let returns = dex.descriptor(dex.proto(reference.proto)?.returns)?;
    Ok((driver(graph, &mut linker.pool, prologue, &calls, returns)?, parts))
}

/// The locals that hold the block number and, after it, the arrays.
#[derive(Clone, Copy)]
struct Frame(usize);

impl Frame {
    const OF_PART: Self = Self(0);

    fn declare(emitter: &mut Emitter) -> Self {
        let frame = Self(emitter.out.new_local(Kind::Int));
        for _ in Kind::ALL {
            emitter.out.new_local(Kind::Object);
        }
        frame
    }

    fn array(self, kind: Kind) -> usize {
        self.0 + 1 + kind as usize
    }

    /// Pushes an array and an index.
    fn cell(self, emitter: &mut Emitter, kind: Kind, index: usize) {
        emitter.out.load(Kind::Object, self.array(kind));
        push(emitter, index as i64);
    }

    fn get(self, emitter: &mut Emitter, kind: Kind, index: usize) {
        self.cell(emitter, kind, index);
        emitter.out.code.push(jvm::IALOAD + kind as u8);
    }

    fn put(self, emitter: &mut Emitter, index: usize, read: Read) {
        self.cell(emitter, only(read.kinds), index);
        let kind = emitter.load(read);
        emitter.out.code.push(jvm::IASTORE + kind as u8);
    }

    fn save_live(self, emitter: &mut Emitter, block: usize) {
        for (register, kind) in live(emitter.graph, block) {
            self.put(emitter, register.into(), Read { register, kinds: Kinds::of(kind) });
        }
    }
}

fn push(emitter: &mut Emitter, value: i64) {
    emitter.out.constant(emitter.pool, Kind::Int, value);
}

fn live(graph: &Graph, block: usize) -> impl Iterator<Item = (u16, Kind)> {
    let row = graph.live_in[graph.row(block)].iter().zip(0..=u16::MAX);
    row.flat_map(|(kinds, register)| kinds.iter().map(move |kind| (register, kind)))
}

/// The blocks at which control enters a run of blocks, and those outside it to which it leaves.
fn border(graph: &Graph, blocks: &Range<usize>) -> (BTreeSet<usize>, BTreeSet<usize>) {
    let (mut entries, mut exits) = (BTreeSet::from_iter(blocks.contains(&0).then_some(0)), BTreeSet::new());
    for from in (0..graph.blocks.len()).filter(|&from| graph.reachable[from]) {
        let handlers = graph.ops(from).iter().flat_map(|op| graph.catches(op)).map(|catch| catch.target as usize);
        for to in graph.successors(from).chain(handlers) {
            match (blocks.contains(&from), blocks.contains(&to)) {
                (false, true) => entries.insert(to),
                (true, false) => exits.insert(to),
                _ => false,
            };
        }
    }
    (entries, exits)
}

fn part(graph: &Graph, pool: &mut Pool, blocks: Range<usize>) -> Translated<Body> {
    let (entries, exits) = border(graph, &blocks);
    let carried = graph.method.registers;
    let mut whole = Emitter::new(graph, pool, Jumps::Far);
    let emitter = &mut whole;
    let frame = Frame::declare(emitter);
    let check_size =
        |emitter: &Emitter| if emitter.out.is_too_large() { Err(Untranslatable::TooLarge) } else { Ok(()) };

    let cases: Vec<_> = entries.iter().map(|&block| (block as i32, emitter.out.new_label())).collect();
    emitter.out.load(Kind::Int, frame.0);
    emitter.out.switch(&cases);
    emitter.out.code.extend([jvm::ACONST_NULL, jvm::ATHROW]);
    for (&block, &(_, label)) in entries.iter().zip(&cases) {
        emitter.out.place(label);
        for (register, kind) in live(graph, block) {
            frame.get(emitter, kind, register.into());
            emitter.store(register, kind);
        }
        if graph.takes_exception(block) {
            frame.get(emitter, Kind::Object, carried);
        }
        emitter.out.goto(block);
        check_size(emitter)?;
    }

    emitter.blocks(blocks, |emitter, value| {
        value.into_iter().for_each(|read| Frame::OF_PART.put(emitter, emitter.graph.method.registers, read));
        push(emitter, -1);
        emitter.out.code.push(jvm::IRETURN);
    })?;

    for block in exits {
        emitter.out.place(block);
        if graph.takes_exception(block) {
            let exception = emitter.out.new_local(Kind::Object);
            emitter.out.store(Kind::Object, exception);
            frame.cell(emitter, Kind::Object, carried);
            emitter.out.load(Kind::Object, exception);
            emitter.out.code.push(jvm::IASTORE + Kind::Object as u8);
        }
        frame.save_live(emitter, block);
        push(emitter, block as i64);
        emitter.out.code.push(jvm::IRETURN);
        check_size(emitter)?;
    }
    let code = &mut emitter.out.code;
    code.resize(code.len().max(HUGE_METHOD), jvm::NOP);
    code.extend([jvm::ACONST_NULL, jvm::ATHROW]);
    whole.out.finish()
}

/// Writes the code that calls the parts of a split method. `calls` has, for each part, the block after its last and its
/// constant.
fn driver(graph: &Graph, pool: &mut Pool, prologue: &[u8], calls: &[(usize, u16)], returns: &[u8]) -> Translated<Body> {
    let mut whole = Emitter::new(graph, pool, Jumps::Far);
    let emitter = &mut whole;
    emitter.declare_parameters();
    emitter.out.code.extend_from_slice(prologue);
    let frame = Frame::declare(emitter);
    for (kind, letter) in Kind::ALL.into_iter().zip(*b"IJFDL") {
        push(emitter, graph.method.registers as i64 + 1);
        match jvm::array_code(letter) {
            Some(code) => emitter.out.code.extend([jvm::NEWARRAY, code]),
            None => emitter.out.code.op(jvm::ANEWARRAY, emitter.pool.class(jvm::OBJECT)),
        }
        emitter.out.store(Kind::Object, frame.array(kind));
    }
    frame.save_live(emitter, 0);
    push(emitter, 0);

    let (again, done) = (emitter.out.new_label(), emitter.out.new_label());
    emitter.out.place(again);
    emitter.out.code.push(jvm::DUP);
    emitter.out.store(Kind::Int, frame.0);
    emitter.out.branch(jvm::IFLT, done);
    for &(end, constant) in calls {
        let later = emitter.out.new_label();
        emitter.out.load(Kind::Int, frame.0);
        push(emitter, end as i64);
        emitter.out.branch(jvm::IF_ICMPGE, later);
        emitter.out.load(Kind::Int, frame.0);
        Kind::ALL.into_iter().for_each(|kind| emitter.out.load(Kind::Object, frame.array(kind)));
        emitter.out.code.op(jvm::INVOKESTATIC, constant);
        emitter.out.goto(again);
        emitter.out.place(later);
    }
    emitter.out.place(done);
    let kind = Kind::of(returns);
    if let Some(kind) = kind {
        frame.get(emitter, kind, graph.method.registers);
    }
    if kind == Some(Kind::Object) {
        emitter.out.code.op(jvm::CHECKCAST, emitter.pool.class(descriptor::class_name(returns)));
    }
    emitter.out.code.push(kind.map_or(jvm::RETURN, |kind| jvm::IRETURN + kind as u8));
    whole.out.finish()
}
