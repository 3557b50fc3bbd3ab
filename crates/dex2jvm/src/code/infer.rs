//! Finds, by forward data flow, what each register can be read as, and settles the operations that depend on it.

use super::graph::{Budget, Graph};
use super::ir::{Action, Kinds, Op, Read, Shape, Type};
use crate::jvm::Kind;
use crate::{Translated, Untranslatable};

pub fn run(graph: &mut Graph) -> Translated<()> {
    let blocks = graph.blocks.len();
    let mut flow = Flow {
        entry: vec![Type::default(); blocks * graph.method.registers],
        reached: vec![false; blocks],
        changed: vec![false; blocks],
        budget: graph.budget(),
    };
    let mut state = vec![Type::default(); graph.method.registers];
    for &(register, ty) in &graph.method.parameters {
        state[usize::from(register)] = ty;
    }
    flow.continue_at(graph, 0, &state)?;
    while flow.changed.contains(&true) {
        flow.budget.spend(blocks)?;
        for block in 0..blocks {
            if std::mem::take(&mut flow.changed[block]) {
                flow.visit(graph, block, &mut state)?;
            }
        }
    }
    for block in (0..blocks).filter(|&block| flow.reached[block]) {
        state.copy_from_slice(&flow.entry[graph.row(block)]);
        for op in &mut graph.method.ops[graph.blocks[block].clone()] {
            let reads = &mut graph.method.reads[op.reads.clone()];
            let written = written(op, reads, &state);
            settle(op, reads, &state)?;
            if let Some(write) = &mut op.write {
                write.ty = written;
                store(&mut state, write.register, written);
            }
        }
    }
    graph.reachable = flow.reached;
    Ok(())
}

struct Flow {
    /// The type of each register at the start of each block.
    entry: Vec<Type>,
    reached: Vec<bool>,
    changed: Vec<bool>,
    budget: Budget,
}

impl Flow {
    fn visit(&mut self, graph: &Graph, block: usize, state: &mut [Type]) -> Translated<()> {
        state.copy_from_slice(&self.entry[graph.row(block)]);
        self.budget.spend(state.len() + graph.ops(block).len())?;
        for op in graph.ops(block) {
            for catch in graph.catches(op) {
                self.merge(graph, catch.target as usize, state)?;
            }
            if let Some(write) = op.write {
                store(state, write.register, written(op, graph.reads(op), state));
            }
        }
        graph.successors(block).try_for_each(|next| self.continue_at(graph, next, state))
    }

    fn continue_at(&mut self, graph: &Graph, block: usize, state: &[Type]) -> Translated<()> {
        if graph.takes_exception(block) {
            return Err(Untranslatable::Invalid("it takes an exception where none was thrown"));
        }
        self.merge(graph, block, state)
    }

    fn merge(&mut self, graph: &Graph, block: usize, state: &[Type]) -> Translated<()> {
        let entry = &mut self.entry[graph.row(block)];
        if std::mem::replace(&mut self.reached[block], true) {
            for (known, &new) in entry.iter_mut().zip(state) {
                let merged = known.merge(new);
                self.changed[block] |= merged != *known;
                *known = merged;
            }
        } else {
            entry.copy_from_slice(state);
            self.changed[block] = true;
        }
        self.budget.spend(state.len())
    }
}

fn store(state: &mut [Type], register: u16, ty: Type) {
    let register = usize::from(register);
    state[register] = ty;
    if ty.kinds & Kinds::WIDE != Kinds::NONE
        && let Some(upper_half) = state.get_mut(register + 1)
    {
        *upper_half = Type::default();
    }
}

/// The type that an operation writes, if it writes.
fn written(op: &Op, reads: &[Read], state: &[Type]) -> Type {
    let declared = op.write.map(|write| write.ty).unwrap_or_default();
    let source = || state[usize::from(reads[0].register)];
    match op.action {
        Action::Move => source(),
        Action::Cast(_) if source().shape == Shape::Null => Type { shape: Shape::Null, ..declared },
        Action::ArrayGet(_) => element(source().shape, declared.kinds),
        _ => declared,
    }
}

/// The type of an array's element, which the instruction says is one of `kinds`.
fn element(array: Shape, kinds: Kinds) -> Type {
    match array {
        // The access throws, but what follows it still has to make sense.
        Shape::Null => Type { kinds, shape: Shape::Null },
        Shape::PrimitiveArray { dimensions: 1, element } => Type::plain(kinds & Kinds::of(element)),
        Shape::PrimitiveArray { dimensions, element } => Type {
            kinds: kinds & Kinds::of(Kind::Object),
            shape: Shape::PrimitiveArray { dimensions: dimensions - 1, element },
        },
        Shape::Other => Type::plain(kinds & Kinds::of(Kind::Object)),
    }
}

/// Leaves each read with one kind.
fn settle(op: &mut Op, reads: &mut [Read], state: &[Type]) -> Translated<()> {
    const WRONG_TYPE: Untranslatable = Untranslatable::Invalid("it reads a register as a type that it does not hold");

    let ty = |read: &Read| state[usize::from(read.register)];
    match op.action {
        Action::Unreachable => return Err(Untranslatable::Invalid("it runs into something that is no code")),
        Action::Move => return Ok(()),
        Action::If { .. } => {
            let common = reads.iter().fold(Kinds::ANY, |common, read| common & ty(read).kinds);
            reads.iter_mut().for_each(|read| read.kinds = read.kinds & common);
        }
        Action::ArrayGet(_) | Action::ArrayPut(_) if ty(&reads[0]).shape == Shape::Null => {
            op.action = Action::NullAccess;
            op.reads = 0..0;
            return Ok(());
        }
        Action::ArrayGet(_) if written(op, reads, state).kinds == Kinds::NONE => return Err(WRONG_TYPE),
        Action::ArrayPut(_) => reads[2].kinds = element(ty(&reads[0]).shape, reads[2].kinds).kinds,
        _ => {}
    }
    for read in reads {
        read.kinds = Kinds::of((read.kinds & ty(read).kinds).first().ok_or(WRONG_TYPE)?);
    }
    Ok(())
}
