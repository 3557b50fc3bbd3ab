//! Writes one class file.

use retake_dex::{Field, Method, Value, access, mutf8};

use crate::app_class::AppClass;
use crate::code::{self, Body};
use crate::jvm::{self, Kind, List, Output};
use crate::link::Linker;
use crate::pool::{MAX_CLASS_SIZE, MAX_TEXT};
use crate::program::Program;
use crate::values::primitive;
use crate::{Translated, Untranslatable};

/// The last version in which, as on ART, any method of a class may write its final fields.
const JAVA_8: u16 = 52;
const JAVA_17: u16 = 61;

const CLASS_FLAGS: u32 = 0x7611;
const FIELD_FLAGS: u32 = 0x50df;
const METHOD_FLAGS: u32 = 0x1ddf;
const ACC_SUPER: u32 = 0x20;
const INITIALIZER: &[u8] = b"<clinit>";

/// What goes into the jar for one class.
pub struct Entry {
    pub extension: &'static str,
    pub bytes: Vec<u8>,
    pub untranslatable: Vec<String>,
}

pub fn translate<'a>(program: &'a Program<'a>, source: &'a AppClass<'a>) -> Entry {
    let writer = ClassWriter {
        linker: Linker::new(program, source),
        fields: List::default(),
        methods: List::default(),
        prologue: Vec::new(),
        untranslatable: Vec::new(),
    };
    writer.write().unwrap_or_else(|fault| {
        let reason = format!("{}: {fault}", mutf8::decode(source.name).replace('/', "."));
        Entry { extension: "untranslatable", bytes: reason.clone().into_bytes(), untranslatable: vec![reason] }
    })
}

struct ClassWriter<'a> {
    linker: Linker<'a>,
    fields: List,
    methods: List,
    /// Code that gives static fields the first values that no attribute can.
    prologue: Vec<u8>,
    untranslatable: Vec<String>,
}

impl ClassWriter<'_> {
    fn write(mut self) -> Translated<Entry> {
        let (program, source) = (self.linker.program, self.linker.source);
        source.class.fields.iter().try_for_each(|field| self.field(field))?;
        source.class.methods.iter().try_for_each(|method| self.method(method))?;
        if !self.prologue.is_empty() {
            let code = [&std::mem::take(&mut self.prologue)[..], &[jvm::RETURN]].concat();
            self.add_method(access::STATIC, INITIALIZER, b"()V", Some(Body::straight(code, 0)?), List::default())?;
        }

        let mut linker = self.linker;
        let mut attributes = List::default();
        if let Some(file) = source.class.source_file {
            let file = linker.pool.text(source.dex.string(file)?);
            linker.pool.attribute(&mut attributes, "SourceFile", &file.to_be_bytes());
        }
        let version = if linker.describe_class(&mut attributes)? { JAVA_17 } else { JAVA_8 };

        let mut flags = source.class.access & CLASS_FLAGS;
        flags |= if source.is(access::INTERFACE) { access::ABSTRACT } else { ACC_SUPER };
        flags |= if program.must_be_public(source) { access::PUBLIC } else { 0 };
        let superclass = if source.is(access::INTERFACE) { jvm::OBJECT } else { linker.replaced(source.superclass()) };
        let header = [flags as u16, linker.pool.class(source.name), linker.pool.class(superclass)];
        let mut interfaces = List::default();
        for name in &linker.interfaces {
            interfaces.item().u16(linker.pool.class(name));
        }

        let mut bytes = linker.pool.finish(version, &mut attributes)?;
        header.into_iter().for_each(|word| bytes.u16(word));
        [interfaces, self.fields, self.methods, attributes].iter().try_for_each(|list| list.write(&mut bytes))?;
        Ok(Entry { extension: "class", bytes, untranslatable: self.untranslatable })
    }

    fn field(&mut self, field: &Field) -> Translated<()> {
        let (dex, linker) = (self.linker.dex, &mut self.linker);
        let reference = dex.field(field.id)?;
        let (name, descriptor) = (dex.string(reference.name)?, dex.descriptor(reference.ty)?);
        let constant = match (field.value.as_ref(), field.value.as_ref().and_then(primitive)) {
            (None | Some(Value::Null), _) | (_, Some((_, _, 0))) => None,
            (_, Some((_, kind, bits))) if Kind::of(descriptor) == Some(kind) => Some(linker.pool.number(kind, bits)),
            (Some(&Value::String(id)), _)
                if descriptor == b"Ljava/lang/String;" && dex.string(id)?.len() <= MAX_TEXT =>
            {
                Some(linker.pool.string(dex.string(id)?))
            }
            (Some(value), _) if Kind::of(descriptor) == Some(Kind::Object) => {
                linker.push_object(value, &mut self.prologue)?;
                self.prologue.op(jvm::PUTSTATIC, linker.pool.field(linker.source.name, name, descriptor));
                None
            }
            _ => return Err(Untranslatable::Invalid("a field starts with a value of another type")),
        };
        let mut attributes = List::default();
        if let Some(constant) = constant {
            linker.pool.attribute(&mut attributes, "ConstantValue", &constant.to_be_bytes());
        }
        linker.describe_field(&field.annotations, &mut attributes)?;
        let out = self.fields.item();
        out.u16((field.access & FIELD_FLAGS) as u16);
        out.u16(linker.pool.text(name));
        out.u16(linker.pool.text(descriptor));
        attributes.write(out)
    }

    fn method(&mut self, method: &Method) -> Translated<()> {
        let dex = self.linker.dex;
        let reference = dex.method(method.id)?;
        let (name, descriptor) = (dex.string(reference.name)?, dex.method_descriptor(reference.proto)?);
        let mut flags = method.access & METHOD_FLAGS;
        // The code takes the lock itself, but reflection shows the modifier, and taking a lock twice is harmless.
        if method.access & (access::SYNCHRONIZED | access::DECLARED_SYNCHRONIZED) != 0 && !name.starts_with(b"<") {
            flags |= access::SYNCHRONIZED;
        }
        let mut attributes = List::default();
        self.linker.describe_method(method, &mut attributes)?;
        if flags & (access::ABSTRACT | access::NATIVE) != 0 {
            return self.add_method(flags, name, &descriptor, None, attributes);
        }
        let prologue = if name == INITIALIZER { std::mem::take(&mut self.prologue) } else { Vec::new() };
        let (body, parts) = match code::translate(&mut self.linker, method, &prologue) {
            Ok(translation) => translation,
            Err(fault) => (self.raise(method, &fault)?, Vec::new()),
        };
        self.add_method(flags, name, &descriptor, Some(body), attributes)?;
        for (name, body) in parts {
            let flags = access::PRIVATE | access::STATIC | access::SYNTHETIC;
            self.add_method(flags, &name, code::PART_DESCRIPTOR, Some(body), List::default())?;
        }
        Ok(())
    }

    /// The body of a method that cannot be translated.
    fn raise(&mut self, method: &Method, fault: &Untranslatable) -> Translated<Body> {
        const MAX_NAME: usize = 1000;

        let linker = &mut self.linker;
        let name: String = linker.dex.describe_method(method.id)?.chars().take(MAX_NAME).collect();
        let reason = format!("{name}: {fault}");
        let mut code = Vec::new();
        code.ldc(linker.pool.string(&mutf8::encode(&reason)));
        let raise = linker.call_static(
            b"dev/retake/dex2jvm/Untranslatable",
            b"raise",
            b"(Ljava/lang/String;)Ljava/lang/Error;",
        );
        code.op(raise.opcode, raise.constant);
        code.push(jvm::ATHROW);
        self.untranslatable.push(reason);
        Body::straight(
            code,
            code::parameters(linker.dex, method)?.iter().map(|ty| retake_dex::descriptor::width(ty)).sum(),
        )
    }

    fn add_method(
        &mut self,
        flags: u32,
        name: &[u8],
        descriptor: &[u8],
        body: Option<Body>,
        mut attributes: List,
    ) -> Translated<()> {
        let pool = &mut self.linker.pool;
        if let Some(body) = body {
            body.write(pool, &mut attributes)?;
        }
        let out = self.methods.item();
        out.u16(flags as u16);
        out.u16(pool.text(name));
        out.u16(pool.text(descriptor));
        attributes.write(out)?;
        if self.methods.size() > MAX_CLASS_SIZE { Err(Untranslatable::TooLarge) } else { Ok(()) }
    }
}
