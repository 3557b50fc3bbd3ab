//! Generates the code of stubs. In Java, each would read:
//!
//! ```java
//! if (!Hooks.isActive()) return real(arguments);
//! Call call = Hooks.begin("the hook", receiver, new Object[] {arguments});
//! if (call.proceeds()) {
//!   try { call.returned(real(call.argument(0), ...)); } catch (Throwable t) { call.threw(t); }
//! }
//! return call.finish();
//! ```

use retake_dex::opcode::{self as op, Dispatch};
use retake_dex::{Arguments, Assembler, Code, Dex, Instruction, MethodId, Result, descriptor};

use crate::spec::{Entry, PRIMITIVES, method_descriptor};

pub const OBJECT: &[u8] = b"Ljava/lang/Object;";
const HOOKS: &str = "Ldev/retake/agent/hooks/Hooks;";
const CALL: &str = "Ldev/retake/agent/hooks/Call;";
const BEGIN: &str = "(Ljava/lang/String;Ljava/lang/Object;[Ljava/lang/Object;)Ldev/retake/agent/hooks/Call;";

/// The first registers. After them comes a copy of the arguments, and then the arguments.
const THE_CALL: u16 = 0;
const VALUE: u16 = 1;
const INDEX: u16 = 3;
const ARRAY: u16 = 4;
const COPIES: u16 = 5;

/// The job that a stub does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Action {
    /// Stands in for a call.
    Call(Dispatch),
    /// Follows a constructor, since nothing else may be given an object before that.
    Constructed,
    /// Stands in for a reference to a constructor.
    Create,
    /// Stands in for an app's method, whose code has moved to [`moved_descriptor`].
    Callback,
}

/// The description of one stub, from which its code is generated.
#[derive(Debug, Clone)]
pub struct Stub<'s> {
    pub entry: &'s Entry,
    pub action: Action,
    /// The class that its real call names.
    pub owner: Vec<u8>,
    /// The type of its first argument, if the method has a receiver.
    pub receiver: Option<Vec<u8>>,
    /// Whether it lives in the calling class.
    pub is_local: bool,
}

/// One more parameter tells a callback's code from its stub, and lets both keep the name that stack traces show.
pub fn moved_descriptor(entry: &Entry) -> Vec<u8> {
    method_descriptor(entry.parameter_types().chain([HOOKS.as_bytes()]), &entry.returns)
}

impl<'s> Stub<'s> {
    pub fn name(&self) -> &[u8] {
        match self.action {
            Action::Constructed => b"constructed",
            Action::Create => b"create",
            _ => &self.entry.name,
        }
    }

    /// Returns its descriptor as a static method.
    pub fn descriptor(&self) -> Vec<u8> {
        method_descriptor(
            self.arguments(),
            if self.action == Action::Create { &self.owner } else { &self.entry.returns },
        )
    }

    pub fn shared_class(&self) -> String {
        format!("L{}Stub{};", crate::STUB_PACKAGE, self.entry.number)
    }

    /// The stub that a [`Action::Create`] calls.
    pub fn constructed(&self) -> Self {
        Self { action: Action::Constructed, receiver: Some(OBJECT.to_vec()), ..self.clone() }
    }

    fn arguments(&self) -> impl Iterator<Item = &[u8]> {
        self.receiver.as_deref().into_iter().chain(self.entry.parameter_types())
    }

    pub fn code(&self, dex: &mut Dex) -> Result<Code<'static>> {
        let words = self.arguments().map(descriptor::width).sum();
        let mut writer = Writer { dex, out: Assembler::default(), stub: self, words };
        if self.action == Action::Create { writer.create() } else { writer.intercept() }?;
        let registers = writer.first_argument() + words;
        writer.out.finish(registers, words)
    }
}

struct Writer<'w, 'd> {
    dex: &'w mut Dex<'d>,
    out: Assembler,
    stub: &'w Stub<'w>,
    /// How many registers its arguments take.
    words: u16,
}

/// The opcode for a type, from a family that has one for narrow values, wide ones and objects, `step` apart.
fn for_type(first: u8, step: u8, ty: &[u8]) -> u8 {
    first + step * if ty.len() > 1 { 2 } else { u8::from(descriptor::width(ty) == 2) }
}

impl<'w> Writer<'w, '_> {
    /// Returns the register of the first argument. The copies have room for one more word.
    fn first_argument(&self) -> u16 {
        COPIES + self.words + 1
    }

    /// The type of each of the method's parameters, with its distance from the first argument.
    fn parameters(&self) -> impl Iterator<Item = (&'w [u8], u16)> + use<'w> {
        self.stub.entry.parameter_types().scan(u16::from(self.stub.receiver.is_some()), |next, ty| {
            Some((ty, std::mem::replace(next, *next + descriptor::width(ty))))
        })
    }

    fn push(&mut self, opcode: u8, registers: &[u16]) {
        self.out.push(Instruction::new(opcode, registers));
    }

    fn push_indexed(&mut self, opcode: u8, registers: &[u16], index: u32) {
        self.out.push(Instruction::new(opcode, registers).with_index(index));
    }

    fn constant(&mut self, register: u16, value: usize) {
        self.out.push(Instruction::new(op::CONST_16, &[register]).with_literal(value as i64));
    }

    fn copy(&mut self, ty: &[u8], to: u16, from: u16) {
        self.push(for_type(op::MOVE_16, 3, ty), &[to, from]);
    }

    fn take_result(&mut self, ty: &[u8], register: u16) {
        if ty != b"V" {
            self.push(for_type(op::MOVE_RESULT, 1, ty), &[register]);
        }
    }

    fn give(&mut self, ty: &[u8]) {
        self.push(if ty == b"V" { op::RETURN_VOID } else { for_type(op::RETURN, 1, ty) }, &[VALUE]);
    }

    fn invoke_range(&mut self, dispatch: Dispatch, method: MethodId, first: u16, count: u16) {
        let arguments = Arguments::Range { count: count as u8, first };
        self.out.push(Instruction::new(dispatch.range(), &[]).with_index(method).with_arguments(arguments));
    }

    /// Writes a call. `method` is its class, name and descriptor.
    fn invoke(&mut self, opcode: u8, method: [&str; 3], list: &[u16]) -> Result<()> {
        let registers = std::array::from_fn(|position| list.get(position).map_or(0, |&register| register as u8));
        let call = Instruction::new(opcode, &[]).with_index(self.dex.add_method(method[0], method[1], method[2])?);
        self.out.push(call.with_arguments(Arguments::List { count: list.len() as u8, registers }));
        Ok(())
    }

    /// Makes [`VALUE`] an object. Void becomes null.
    fn box_value(&mut self, ty: &[u8]) -> Result<()> {
        match primitive(ty) {
            None => {}
            Some(("V", ..)) => self.constant(VALUE, 0),
            Some((letter, _, wrapper)) => {
                let registers = &[VALUE, VALUE + 1][..descriptor::width(ty).into()];
                self.invoke(op::INVOKE_STATIC, [&wrapper, "valueOf", &format!("({letter}){wrapper}")], registers)?;
                self.take_result(OBJECT, VALUE);
            }
        }
        Ok(())
    }

    /// Takes the object that a call has just returned into [`VALUE`], as this type.
    fn take_unboxed(&mut self, ty: &[u8]) -> Result<()> {
        if ty == b"V" {
            return Ok(());
        }
        self.take_result(OBJECT, VALUE);
        let primitive = primitive(ty);
        let class = self.dex.add_type(primitive.as_ref().map_or(ty, |(.., wrapper)| wrapper.as_bytes()))?;
        self.push_indexed(op::CHECK_CAST, &[VALUE], class);
        if let Some((letter, keyword, wrapper)) = primitive {
            self.invoke(op::INVOKE_VIRTUAL, [&wrapper, &format!("{keyword}Value"), &format!("(){letter}")], &[VALUE])?;
            self.take_result(ty, VALUE);
        }
        Ok(())
    }

    fn copy_receiver(&mut self) {
        if self.stub.receiver.is_some() {
            self.copy(OBJECT, COPIES, self.first_argument());
        }
    }

    /// Calls the real method with the registers from `first` on, and leaves its result in [`VALUE`].
    fn real_call(&mut self, first: u16) -> Result<()> {
        let Stub { entry, owner, .. } = self.stub;
        let (dispatch, descriptor, count) = match self.stub.action {
            Action::Call(dispatch) => (dispatch, entry.descriptor(), self.words),
            Action::Callback => {
                self.constant(VALUE, 0);
                self.copy(OBJECT, first + self.words, VALUE);
                (Dispatch::Direct, moved_descriptor(entry), self.words + 1)
            }
            Action::Constructed | Action::Create => return Ok(()),
        };
        let method = self.dex.add_method(owner, &entry.name, descriptor)?;
        self.invoke_range(dispatch, method, first, count);
        self.take_result(&entry.returns, VALUE);
        Ok(())
    }

    fn intercept(&mut self) -> Result<()> {
        let (stub, arguments) = (self.stub, self.first_argument());
        let returns = &stub.entry.returns[..];
        let [active, finish, caught] = [(); 3].map(|()| self.out.label());
        self.invoke(op::INVOKE_STATIC, [HOOKS, "isActive", "()Z"], &[])?;
        self.take_result(b"Z", VALUE);
        self.out.branch(Instruction::new(op::IF_NEZ, &[VALUE]), active);
        if stub.action == Action::Callback {
            self.copy_receiver();
            self.parameters().for_each(|(ty, offset)| self.copy(ty, COPIES + offset, arguments + offset));
            self.real_call(COPIES)?;
        } else {
            self.real_call(arguments)?;
        }
        self.give(returns);

        self.out.place(active);
        self.begin()?;
        self.invoke(op::INVOKE_VIRTUAL, [CALL, "proceeds", "()Z"], &[THE_CALL])?;
        self.take_result(b"Z", VALUE);
        self.out.branch(Instruction::new(op::IF_EQZ, &[VALUE]), finish);
        let start = self.out.here();
        if stub.action != Action::Constructed {
            self.copy_receiver();
            for (position, (ty, offset)) in self.parameters().enumerate() {
                self.constant(INDEX, position);
                self.invoke(op::INVOKE_VIRTUAL, [CALL, "argument", "(I)Ljava/lang/Object;"], &[THE_CALL, INDEX])?;
                self.take_unboxed(ty)?;
                self.copy(ty, COPIES + offset, VALUE);
            }
            self.real_call(COPIES)?;
        }
        self.box_value(returns)?;
        self.invoke(op::INVOKE_VIRTUAL, [CALL, "returned", "(Ljava/lang/Object;)V"], &[THE_CALL, VALUE])?;

        self.out.place(finish);
        self.out.try_block(start, finish, vec![(None, caught)]);
        self.invoke(op::INVOKE_VIRTUAL, [CALL, "finish", "()Ljava/lang/Object;"], &[THE_CALL])?;
        self.take_unboxed(returns)?;
        self.give(returns);

        self.out.place(caught);
        self.push(op::MOVE_EXCEPTION, &[VALUE]);
        self.invoke(op::INVOKE_VIRTUAL, [CALL, "threw", "(Ljava/lang/Throwable;)V"], &[THE_CALL, VALUE])?;
        self.out.branch(Instruction::new(op::GOTO, &[]), finish);
        Ok(())
    }

    /// Tells the listener, and leaves what it may have changed in [`THE_CALL`].
    fn begin(&mut self) -> Result<()> {
        let (stub, arguments) = (self.stub, self.first_argument());
        let array = self.dex.add_type("[Ljava/lang/Object;")?;
        self.constant(INDEX, stub.entry.parameters.len());
        self.push_indexed(op::NEW_ARRAY, &[ARRAY, INDEX], array);
        for (position, (ty, offset)) in self.parameters().enumerate() {
            self.copy(ty, VALUE, arguments + offset);
            self.box_value(ty)?;
            self.constant(INDEX, position);
            self.push(op::APUT_OBJECT, &[VALUE, ARRAY, INDEX]);
        }
        let hook = self.dex.add_string(stub.entry.hook())?;
        self.push_indexed(op::CONST_STRING, &[INDEX], hook);
        match stub.receiver {
            Some(_) => self.copy(OBJECT, VALUE, arguments),
            None => self.constant(VALUE, 0),
        }
        let may_be_inherited = matches!(stub.action, Action::Callback | Action::Call(Dispatch::Super));
        let name = if may_be_inherited { "beginUnlessBegun" } else { "begin" };
        self.invoke(op::INVOKE_STATIC, [HOOKS, name, BEGIN], &[INDEX, VALUE, ARRAY])?;
        self.take_result(OBJECT, THE_CALL);
        Ok(())
    }

    fn create(&mut self) -> Result<()> {
        let (stub, arguments) = (self.stub, self.first_argument());
        let (class, after) = (self.dex.add_type(&stub.owner)?, stub.constructed());
        let constructor = self.dex.add_method(&stub.owner, &stub.entry.name, stub.entry.descriptor())?;
        let after = self.dex.add_method(after.shared_class(), after.name(), after.descriptor())?;
        self.push_indexed(op::NEW_INSTANCE, &[COPIES], class);
        self.parameters().for_each(|(ty, offset)| self.copy(ty, COPIES + 1 + offset, arguments + offset));
        self.invoke_range(Dispatch::Direct, constructor, COPIES, self.words + 1);
        self.invoke_range(Dispatch::Static, after, COPIES, self.words + 1);
        self.push(op::RETURN_OBJECT, &[COPIES]);
        Ok(())
    }
}

/// A primitive type's descriptor, its keyword, and its wrapper's descriptor.
fn primitive(ty: &[u8]) -> Option<(&'static str, &'static str, String)> {
    let (letter, keyword, wrapper) = PRIMITIVES.into_iter().find(|(letter, ..)| letter.as_bytes() == ty)?;
    Some((letter, keyword, format!("Ljava/lang/{wrapper};")))
}
