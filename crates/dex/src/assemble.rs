//! Lays out code whose branches are labels, widening those that do not reach.

use crate::encode::{Output, fits};
use crate::instruction::{ARRAY_PAYLOAD, PACKED_SWITCH_PAYLOAD, SPARSE_SWITCH_PAYLOAD};
use crate::opcode::{self, Format, Pool};
use crate::{ArrayData, Catch, Code, Error, Instruction, Result, Try, TypeId, debug};

/// A long `if` is the opposite one, jumping over a `goto/32`.
const LONG_IF: u32 = 5;
/// The rounds of widening after which all branches are made as wide as can be. Widening one can put another out of
/// reach.
const MAX_ROUNDS: usize = 16;
/// The factor by which payloads may grow. They may be shared in the input, but each instruction gets its own here.
const PAYLOAD_GROWTH: usize = 4;

/// A place in the code that branches can name before its address is known.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Label(usize);

enum Target {
    None,
    Branch(Label),
    Cases(Vec<(i32, Label)>),
    Data { element_size: u16, bytes: Vec<u8> },
}

/// A method's code under construction.
#[derive(Default)]
pub struct Assembler {
    items: Vec<(Instruction, Target)>,
    /// The item that each label stands before.
    labels: Vec<Option<usize>>,
    /// Start, end and an index into `handlers`.
    tries: Vec<(Label, Label, usize)>,
    handlers: Vec<Vec<(Option<TypeId>, Label)>>,
}

impl Assembler {
    pub fn label(&mut self) -> Label {
        self.labels.push(None);
        Label(self.labels.len() - 1)
    }

    /// Puts a label before the next instruction.
    pub fn place(&mut self, label: Label) {
        self.labels[label.0] = Some(self.items.len());
    }

    pub fn here(&mut self) -> Label {
        let label = self.label();
        self.place(label);
        label
    }

    pub fn push(&mut self, instruction: Instruction) {
        self.items.push((instruction, Target::None));
    }

    /// A `goto` or an `if`.
    pub fn branch(&mut self, instruction: Instruction, to: Label) {
        self.items.push((instruction, Target::Branch(to)));
    }

    /// The keys ascend; for `packed-switch`, one at a time.
    pub fn switch(&mut self, instruction: Instruction, cases: Vec<(i32, Label)>) {
        self.items.push((instruction, Target::Cases(cases)));
    }

    pub fn fill_array(&mut self, register: u16, data: &ArrayData) {
        let payload = Target::Data { element_size: data.element_size.max(1), bytes: data.bytes.to_vec() };
        self.items.push((Instruction::new(opcode::FILL_ARRAY_DATA, &[register]), payload));
    }

    /// Adds a try block. Blocks are added in order and do not overlap. A type of `None` catches everything, and comes
    /// last.
    pub fn try_block(&mut self, start: Label, end: Label, catches: Vec<(Option<TypeId>, Label)>) {
        self.tries.push((start, end, self.handlers.len()));
        self.handlers.push(catches);
    }

    pub fn finish(mut self, registers: u16, ins: u16) -> Result<Code<'static>> {
        let layout = self.lay_out()?;
        self.encode(&layout, registers, ins)
    }

    fn lay_out(&mut self) -> Result<Layout> {
        let items = self.labels.iter().map(|item| item.ok_or(Error::Malformed("a branch leads to no instruction")));
        let mut layout = Layout { items: items.collect::<Result<_>>()?, addresses: Vec::new() };
        for round in 0.. {
            layout.addresses.clear();
            layout.addresses.push(0);
            layout.addresses.extend(self.items.iter().scan(0, |end, (instruction, _)| {
                *end += instruction.units;
                Some(*end)
            }));
            let mut widened = false;
            for ((instruction, target), &address) in self.items.iter_mut().zip(&layout.addresses) {
                if let Target::Branch(label) = *target {
                    let distance = i64::from(layout.address(label)) - i64::from(address);
                    widened |= widen(instruction, if round < MAX_ROUNDS { distance } else { i32::MAX.into() });
                }
            }
            if !widened {
                break;
            }
        }
        Ok(layout)
    }

    fn encode(&self, layout: &Layout, registers: u16, ins: u16) -> Result<Code<'static>> {
        let mut code = Code { registers, ins, ..Code::default() };
        let payloads_start = layout.addresses[self.items.len()].next_multiple_of(2);
        let mut payloads = Vec::new();
        for ((instruction, target), &address) in self.items.iter().zip(&layout.addresses) {
            let distance = |to: u32| i64::from(to) - i64::from(address);
            let to_payload = instruction.with_literal(distance(payloads_start + payloads.len() as u32 / 2));
            match target {
                Target::None => code.append(instruction)?,
                &Target::Branch(label) if instruction.units == LONG_IF => {
                    code.append(&instruction.with_opcode(instruction.opcode ^ 1).with_literal(LONG_IF.into()))?;
                    let goto = Instruction::new(opcode::GOTO_32, &[]);
                    code.append(&goto.with_literal(distance(layout.address(label)) - 2))?;
                }
                &Target::Branch(label) => code.append(&instruction.with_literal(distance(layout.address(label))))?,
                Target::Cases(cases) => {
                    code.append(&to_payload)?;
                    let packed = instruction.opcode == opcode::PACKED_SWITCH;
                    payloads.u16(if packed { PACKED_SWITCH_PAYLOAD } else { SPARSE_SWITCH_PAYLOAD });
                    payloads.u16(u16::try_from(cases.len()).map_err(|_| Error::TooLarge("a switch"))?);
                    if packed {
                        payloads.u32(cases.first().map_or(0, |&(key, _)| key as u32));
                    } else {
                        cases.iter().for_each(|&(key, _)| payloads.u32(key as u32));
                    }
                    cases.iter().for_each(|&(_, label)| payloads.u32(distance(layout.address(label)) as u32));
                }
                Target::Data { element_size, bytes } => {
                    code.append(&to_payload)?;
                    payloads.u16(ARRAY_PAYLOAD);
                    payloads.u16(*element_size);
                    payloads.u32((bytes.len() / usize::from(*element_size)) as u32);
                    payloads.extend_from_slice(bytes);
                    payloads.align(4);
                }
            }
            if matches!(instruction.info.pool, Some(Pool::Method | Pool::CallSite)) {
                code.outs = code.outs.max(instruction.arguments.iter().len() as u16);
            }
        }
        if !payloads.is_empty() {
            code.bytes.to_mut().align(4);
            code.bytes.to_mut().extend(payloads);
        }

        let catch = |&(ty, label): &(Option<TypeId>, Label)| Catch { ty, address: layout.address(label) };
        code.handlers = self.handlers.iter().map(|catches| catches.iter().map(catch).collect()).collect();
        for &(start, end, handler) in &self.tries {
            let (mut start, end) = (layout.address(start), layout.address(end));
            // A block's length has 16 bits, so a longer one is cut between instructions.
            while start < end {
                let reach = end.min(start + u32::from(u16::MAX));
                let cut = layout.addresses[layout.addresses.partition_point(|&address| address <= reach) - 1];
                code.tries.push(Try { start, end: cut, handler });
                start = cut;
            }
        }
        Ok(code)
    }
}

struct Layout {
    /// The item of each label.
    items: Vec<usize>,
    /// The address of each item, and of the end.
    addresses: Vec<u32>,
}

impl Layout {
    fn address(&self, label: Label) -> u32 {
        self.addresses[self.items[label.0]]
    }
}

/// Makes a branch wide enough, and says whether it had to. Only `goto/32` may jump to itself.
fn widen(branch: &mut Instruction, distance: i64) -> bool {
    let reaches = |bits| distance != 0 && fits(distance, bits);
    match branch.info.format {
        Format::F10t if !reaches(8) => *branch = branch.with_opcode(opcode::GOTO_16),
        Format::F20t if !reaches(16) => *branch = branch.with_opcode(opcode::GOTO_32),
        Format::F21t | Format::F22t if !reaches(16) && branch.units != LONG_IF => branch.units = LONG_IF,
        _ => return false,
    }
    true
}

impl Code<'_> {
    /// The same code with some instructions replaced. Branches, try blocks and debug information follow.
    ///
    /// `edit` sees each instruction that neither branches nor has a payload, and pushes what is to stand in its place.
    pub fn rewrite(&self, mut edit: impl FnMut(Instruction, &mut Assembler) -> Result<()>) -> Result<Code<'static>> {
        let instructions = self.instructions().collect::<Result<Vec<_>>>()?;
        // Each instruction's label is its number, and one more stands at the end.
        let mut assembler = Assembler { labels: vec![None; instructions.len() + 1], ..Assembler::default() };
        let from = |address| Label(instructions.partition_point(|instruction| instruction.address < address));
        let at = |address| match instructions.get(from(address).0) {
            Some(instruction) if instruction.address == address && !instruction.is_payload() => Ok(from(address)),
            _ => Err(Error::Malformed("a branch leads to no instruction")),
        };
        let mut payload_units = 0;
        for (number, &instruction) in instructions.iter().enumerate() {
            assembler.place(Label(number));
            match instruction.opcode {
                _ if instruction.is_payload() => {}
                opcode::GOTO..=opcode::GOTO_32 | opcode::IF_EQ..=opcode::IF_LEZ => {
                    assembler.branch(instruction, at(instruction.target()?)?);
                }
                opcode::PACKED_SWITCH | opcode::SPARSE_SWITCH => {
                    let cases = self.switch_cases(&instruction)?;
                    payload_units += cases.len() * 2;
                    let cases = cases.into_iter().map(|(key, target)| Ok((key, at(target)?)));
                    assembler.switch(instruction, cases.collect::<Result<_>>()?);
                }
                opcode::FILL_ARRAY_DATA => {
                    let data = self.array_data(&instruction)?;
                    payload_units += data.bytes.len() / 2;
                    assembler.fill_array(instruction.a, &data);
                }
                _ => edit(instruction, &mut assembler)?,
            }
            if payload_units > (self.units() as usize + usize::from(u16::MAX)) * PAYLOAD_GROWTH {
                return Err(Error::TooLarge("a method's shared payloads"));
            }
        }
        assembler.place(Label(instructions.len()));
        assembler.tries = self.tries.iter().map(|block| (from(block.start), from(block.end), block.handler)).collect();
        for catches in &self.handlers {
            assembler
                .handlers
                .push(catches.iter().map(|catch| Ok((catch.ty, at(catch.address)?))).collect::<Result<_>>()?);
        }

        let layout = assembler.lay_out()?;
        let mut code = assembler.encode(&layout, self.registers, self.ins)?;
        if let Some(item) = &self.debug_info {
            let mut moved = Vec::new();
            let address = |old| (old <= self.units()).then(|| layout.address(from(old)));
            debug::transcode(debug::Reader::new(item)?, &mut moved, address, |_, id| Ok(id))?;
            code.debug_info = Some(moved.into());
        }
        Ok(code)
    }
}
