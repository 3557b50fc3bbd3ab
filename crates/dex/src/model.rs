//! A dex file as plain data. Items name each other by their index in the file's pools.

use std::borrow::Cow;
use std::collections::BTreeMap;

use crate::{Error, Result, descriptor, mutf8};

/// An index into [`Dex::strings`].
pub type StringId = u32;
/// An index into [`Dex::types`].
pub type TypeId = u32;
/// An index into [`Dex::protos`].
pub type ProtoId = u32;
/// An index into [`Dex::fields`].
pub type FieldId = u32;
/// An index into [`Dex::methods`].
pub type MethodId = u32;
/// An index into [`Dex::method_handles`].
pub type MethodHandleId = u32;

/// Access flags of classes, fields and methods.
pub mod access {
    pub const PUBLIC: u32 = 0x1;
    pub const PRIVATE: u32 = 0x2;
    pub const PROTECTED: u32 = 0x4;
    pub const STATIC: u32 = 0x8;
    pub const FINAL: u32 = 0x10;
    pub const SYNCHRONIZED: u32 = 0x20;
    pub const BRIDGE: u32 = 0x40;
    pub const NATIVE: u32 = 0x100;
    pub const INTERFACE: u32 = 0x200;
    pub const ABSTRACT: u32 = 0x400;
    pub const SYNTHETIC: u32 = 0x1000;
    pub const ANNOTATION: u32 = 0x2000;
    pub const ENUM: u32 = 0x4000;
    pub const CONSTRUCTOR: u32 = 0x1_0000;
    pub const DECLARED_SYNCHRONIZED: u32 = 0x2_0000;
}

/// One dex file: its pools and its classes.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Dex<'a> {
    /// The format's version: 35, or 37 to 41.
    pub version: u16,
    /// The strings, in modified UTF-8.
    pub strings: Vec<Cow<'a, [u8]>>,
    /// The descriptor of each type.
    pub types: Vec<StringId>,
    pub protos: Vec<Proto>,
    pub fields: Vec<FieldRef>,
    pub methods: Vec<MethodRef>,
    pub method_handles: Vec<MethodHandle>,
    /// The call sites. Each has the bootstrap method's handle, a name, a method type, and further arguments.
    pub call_sites: Vec<Vec<Value>>,
    pub classes: Vec<Class<'a>>,
}

/// A method's return type and parameter types: a `proto_id_item`.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Proto {
    pub returns: TypeId,
    pub parameters: Vec<TypeId>,
}

/// A reference to a field: a `field_id_item`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FieldRef {
    pub class: TypeId,
    pub name: StringId,
    pub ty: TypeId,
}

/// A reference to a method: a `method_id_item`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MethodRef {
    pub class: TypeId,
    pub name: StringId,
    pub proto: ProtoId,
}

/// A reference to a member, with a way of using it: a `method_handle_item`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MethodHandle {
    pub kind: HandleKind,
    /// A field or a method, by `kind`.
    pub member: u32,
}

/// The operation that a method handle stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum HandleKind {
    StaticPut,
    StaticGet,
    InstancePut,
    InstanceGet,
    InvokeStatic,
    InvokeInstance,
    InvokeConstructor,
    InvokeDirect,
    InvokeInterface,
}

impl HandleKind {
    /// The kinds, in the order of their numbers in the file.
    pub const ALL: [Self; 9] = [
        Self::StaticPut,
        Self::StaticGet,
        Self::InstancePut,
        Self::InstanceGet,
        Self::InvokeStatic,
        Self::InvokeInstance,
        Self::InvokeConstructor,
        Self::InvokeDirect,
        Self::InvokeInterface,
    ];

    pub fn is_field(self) -> bool {
        self <= Self::InstanceGet
    }
}

/// The definition of a class, with its members.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Class<'a> {
    pub ty: TypeId,
    pub access: u32,
    pub superclass: Option<TypeId>,
    pub interfaces: Vec<TypeId>,
    pub source_file: Option<StringId>,
    pub annotations: Vec<Annotation>,
    pub fields: Vec<Field>,
    pub methods: Vec<Method<'a>>,
}

/// The definition of a field.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Field {
    pub id: FieldId,
    pub access: u32,
    /// What a static field holds before the class's initializer runs.
    pub value: Option<Value>,
    pub annotations: Vec<Annotation>,
}

/// The definition of a method.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Method<'a> {
    pub id: MethodId,
    pub access: u32,
    pub code: Option<Code<'a>>,
    pub annotations: Vec<Annotation>,
    /// The annotations of each parameter. The list may be short, since compilers leave out the parameters that they
    /// add.
    pub parameter_annotations: Vec<Vec<Annotation>>,
}

impl Method<'_> {
    /// Whether calls to it are bound without looking at the receiver.
    pub fn is_direct(&self) -> bool {
        self.access & (access::STATIC | access::PRIVATE | access::CONSTRUCTOR) != 0
    }
}

/// A method's body. Addresses count 16-bit units.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Code<'a> {
    pub registers: u16,
    /// How many of the last registers hold the arguments.
    pub ins: u16,
    /// The most argument registers that one of its calls passes.
    pub outs: u16,
    /// The instructions, as little-endian 16-bit units.
    pub bytes: Cow<'a, [u8]>,
    /// Indices that do not fit their instruction until the pools are renumbered, by the unit that should hold each.
    pub long_indices: BTreeMap<u32, u32>,
    /// The try blocks, ascending and without overlap.
    pub tries: Vec<Try>,
    pub handlers: Vec<Vec<Catch>>,
    /// The debug information, still encoded: see [`crate::debug`].
    pub debug_info: Option<Cow<'a, [u8]>>,
}

/// A range of addresses whose exceptions go to one list of handlers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Try {
    pub start: u32,
    pub end: u32,
    /// An index into [`Code::handlers`].
    pub handler: usize,
}

/// One exception handler.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Catch {
    /// The type that it catches. `None` catches everything, and comes last.
    pub ty: Option<TypeId>,
    pub address: u32,
}

/// An annotation on a class, a member or a parameter.
#[derive(Debug, Clone, PartialEq)]
pub struct Annotation {
    pub visibility: Visibility,
    pub body: AnnotationBody,
}

/// The audience of an annotation: the compiler, reflection, or the runtime itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Visibility {
    Build,
    Runtime,
    System,
}

/// The type and the elements of an annotation: an `encoded_annotation`.
#[derive(Debug, Clone, PartialEq)]
pub struct AnnotationBody {
    pub ty: TypeId,
    pub elements: Vec<(StringId, Value)>,
}

/// A constant. Floating-point ones are kept as bits, so that every NaN survives.
#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    Byte(i8),
    Short(i16),
    Char(u16),
    Int(i32),
    Long(i64),
    Float(u32),
    Double(u64),
    MethodType(ProtoId),
    MethodHandle(MethodHandleId),
    String(StringId),
    Type(TypeId),
    Field(FieldId),
    Method(MethodId),
    Enum(FieldId),
    Array(Vec<Value>),
    Annotation(Box<AnnotationBody>),
    Null,
    Boolean(bool),
}

#[inline]
pub(crate) fn entry<'p, T>(pool: &'p [T], index: u32, name: &'static str) -> Result<&'p T> {
    pool.get(index as usize).ok_or(Error::Index { pool: name, index })
}

impl Dex<'_> {
    #[inline]
    pub fn string(&self, id: StringId) -> Result<&[u8]> {
        entry(&self.strings, id, "string").map(|text| &**text)
    }

    #[inline]
    pub fn descriptor(&self, id: TypeId) -> Result<&[u8]> {
        self.string(*entry(&self.types, id, "type")?)
    }

    /// The type as [`descriptor::class_name`] gives it.
    pub fn class_name(&self, id: TypeId) -> Result<&[u8]> {
        self.descriptor(id).map(descriptor::class_name)
    }

    pub fn proto(&self, id: ProtoId) -> Result<&Proto> {
        entry(&self.protos, id, "prototype")
    }

    pub fn field(&self, id: FieldId) -> Result<FieldRef> {
        entry(&self.fields, id, "field").copied()
    }

    pub fn method(&self, id: MethodId) -> Result<MethodRef> {
        entry(&self.methods, id, "method").copied()
    }

    pub fn method_handle(&self, id: MethodHandleId) -> Result<MethodHandle> {
        entry(&self.method_handles, id, "method handle").copied()
    }

    pub fn call_site(&self, id: u32) -> Result<&[Value]> {
        entry(&self.call_sites, id, "call site").map(Vec::as_slice)
    }

    /// Returns a prototype's descriptor, such as `(ILjava/lang/String;)V`.
    pub fn method_descriptor(&self, id: ProtoId) -> Result<Vec<u8>> {
        let proto = self.proto(id)?;
        let mut text = Vec::with_capacity(64);
        text.push(b'(');
        for &parameter in &proto.parameters {
            text.extend_from_slice(self.descriptor(parameter)?);
        }
        text.push(b')');
        text.extend_from_slice(self.descriptor(proto.returns)?);
        Ok(text)
    }

    /// A method for people: `java.lang.Thread.sleep(J)V`.
    pub fn describe_method(&self, id: MethodId) -> Result<String> {
        let method = self.method(id)?;
        Ok(format!(
            "{}.{}{}",
            mutf8::decode(self.class_name(method.class)?).replace('/', "."),
            mutf8::decode(self.string(method.name)?),
            mutf8::decode(&self.method_descriptor(method.proto)?)
        ))
    }
}
