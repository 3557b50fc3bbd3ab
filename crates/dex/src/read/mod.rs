//! Parses the header and the pools.

mod class;
mod value;

use std::borrow::Cow;
use std::collections::HashMap;

use crate::cursor::Cursor;
use crate::model::entry;
use crate::{Dex, Error, FieldRef, HandleKind, MethodHandle, MethodRef, Proto, Result, TypeId, descriptor, mutf8};

pub(crate) const HEADER_SIZE: u32 = 0x70;
const CONTAINER_HEADER_SIZE: u32 = 0x78;
pub(crate) const ENDIAN_TAG: u32 = 0x1234_5678;
pub(crate) const NO_INDEX: u32 = u32::MAX;
pub(crate) const CALL_SITE_IDS: u16 = 0x0007;
pub(crate) const METHOD_HANDLES: u16 = 0x0008;

/// The most times its own size that a file may unfold to. Items may be shared or overlap, but real files stay under
/// twice.
const UNFOLDING_FACTOR: usize = 8;
const UNFOLDING_ALLOWANCE: usize = 4 << 20;

impl<'a> Dex<'a> {
    /// Parses every dex in a file: one, or from version 041 any number.
    pub fn parse(bytes: &'a [u8]) -> Result<Vec<Self>> {
        let budget = bytes.len().saturating_mul(UNFOLDING_FACTOR).saturating_add(UNFOLDING_ALLOWANCE);
        let mut parser = Parser { bytes, budget, debug_items: HashMap::new() };
        let (mut all, mut offset) = (Vec::new(), 0);
        loop {
            let header = Header::parse(bytes, offset)?;
            all.push(parser.dex(&header)?);
            offset += header.file_size;
            if header.version < 41 || offset == bytes.len() {
                return Ok(all);
            }
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Section {
    count: u32,
    offset: u32,
}

struct Header {
    version: u16,
    file_size: usize,
    map: u32,
    /// Strings, types, prototypes, fields, methods and classes.
    sections: [Section; 6],
}

impl Header {
    fn parse(bytes: &[u8], offset: usize) -> Result<Self> {
        let mut header = Cursor::at(bytes, offset, "the header")?;
        let version = match header.bytes(8) {
            Ok([b'd', b'e', b'x', b'\n', digits @ .., 0]) if digits.iter().all(u8::is_ascii_digit) => {
                digits.iter().fold(0, |version, digit| version * 10 + u16::from(digit - b'0'))
            }
            _ => return Err(Error::NotDex),
        };
        if !matches!(version, 35 | 37..=41) {
            return Err(Error::Version(version));
        }
        header.bytes(24)?; // The checksum and the signature.
        let (file_size, header_size) = (header.u32()?, header.u32()?);
        if header.u32()? != ENDIAN_TAG {
            return Err(Error::Malformed("it is not little-endian"));
        }
        if header_size != if version < 41 { HEADER_SIZE } else { CONTAINER_HEADER_SIZE } || file_size < header_size {
            return Err(Error::Malformed("the header has the wrong size"));
        }
        if file_size as usize > bytes.len() - offset {
            return Err(Error::Truncated("the size in its header"));
        }
        header.bytes(8)?; // The link section.
        let map = header.u32()?;
        let mut sections = [Section::default(); 6];
        for section in &mut sections {
            *section = Section { count: header.u32()?, offset: header.u32()? };
        }
        header.bytes(8)?; // The data section.
        if version >= 41 && (header.u32()? as usize, header.u32()? as usize) != (bytes.len(), offset) {
            return Err(Error::Malformed("a header disagrees with its container"));
        }
        Ok(Self { version, file_size: file_size as usize, map, sections })
    }
}

struct Parser<'a> {
    bytes: &'a [u8],
    /// How many more bytes may be read.
    budget: usize,
    /// The debug items read so far, by offset. R8 shares one long item among thousands of methods.
    debug_items: HashMap<u32, &'a [u8]>,
}

impl<'a> Parser<'a> {
    fn spend(&mut self, bytes: usize) -> Result<()> {
        self.budget = self.budget.checked_sub(bytes).ok_or(Error::Malformed("its items overlap without end"))?;
        Ok(())
    }

    /// Reads the item at `offset`, and pays for its bytes.
    fn item<T>(
        &mut self,
        offset: u32,
        what: &'static str,
        read: impl FnOnce(&mut Self, &mut Cursor<'a>) -> Result<T>,
    ) -> Result<T> {
        let mut cursor = Cursor::at(self.bytes, offset as usize, what)?;
        let before = cursor.rest().len();
        let item = read(self, &mut cursor)?;
        self.spend(before - cursor.rest().len())?;
        Ok(item)
    }

    fn section<T>(
        &mut self,
        section: Section,
        item_size: usize,
        what: &'static str,
        mut read: impl FnMut(&mut Self, &mut Cursor<'a>) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.item(section.offset, what, |parser, table| table.list(section.count, item_size, |row| read(parser, row)))
    }

    /// A list that starts with its length. Offset zero is the empty one.
    fn counted<T>(
        &mut self,
        offset: u32,
        item_size: usize,
        what: &'static str,
        mut read: impl FnMut(&mut Self, &mut Cursor<'a>) -> Result<T>,
    ) -> Result<Vec<T>> {
        if offset == 0 {
            return Ok(Vec::new());
        }
        self.item(offset, what, |parser, list| {
            let count = list.u32()?;
            list.list(count, item_size, |row| read(parser, row))
        })
    }

    fn type_list(&mut self, offset: u32) -> Result<Vec<TypeId>> {
        self.counted(offset, 2, "a type list", |_, list| list.u16().map(u32::from))
    }

    fn string(&mut self, offset: u32) -> Result<Cow<'a, [u8]>> {
        self.item(offset, "a string", |_, data| {
            data.uleb()?;
            let text = std::ffi::CStr::from_bytes_until_nul(data.rest()).map_err(|_| Error::Truncated("a string"))?;
            let text = data.bytes(text.count_bytes())?;
            if mutf8::is_valid(text) { Ok(text.into()) } else { Err(Error::Malformed("a string is badly encoded")) }
        })
    }

    fn dex(&mut self, header: &Header) -> Result<Dex<'a>> {
        let [strings, types, protos, fields, methods, classes] = header.sections;
        let map = self.counted(header.map, 12, "the map", |_, row| {
            Ok((row.u32()? as u16, Section { count: row.u32()?, offset: row.u32()? }))
        })?;
        let mapped = |kind| map.iter().find(|row| row.0 == kind).map(|row| row.1).unwrap_or_default();

        let dex = Dex {
            version: header.version,
            strings: self.section(strings, 4, "the string table", |parser, row| parser.string(row.u32()?))?,
            types: self.section(types, 4, "the type table", |_, row| row.u32())?,
            protos: self.section(protos, 12, "the prototype table", |parser, row| {
                row.u32()?; // The short form follows from the types.
                Ok(Proto { returns: row.u32()?, parameters: parser.type_list(row.u32()?)? })
            })?,
            fields: self.section(fields, 8, "the field table", |_, row| {
                Ok(FieldRef { class: row.u16()?.into(), ty: row.u16()?.into(), name: row.u32()? })
            })?,
            methods: self.section(methods, 8, "the method table", |_, row| {
                Ok(MethodRef { class: row.u16()?.into(), proto: row.u16()?.into(), name: row.u32()? })
            })?,
            method_handles: self.section(mapped(METHOD_HANDLES), 8, "the method handle table", |_, row| {
                let kind = *entry(&HandleKind::ALL, row.u32()? & 0xffff, "kind of method handle")?;
                Ok(MethodHandle { kind, member: row.u32()? & 0xffff })
            })?,
            call_sites: self
                .section(mapped(CALL_SITE_IDS), 4, "the call site table", |parser, row| parser.array(row.u32()?))?,
            classes: self.section(classes, 32, "the class table", Self::class)?,
        };
        self.check_pools(&dex)?;
        Ok(dex)
    }

    /// Checks what the pools and class definitions name. Indices in code and constants are checked on use.
    fn check_pools(&mut self, dex: &Dex) -> Result<()> {
        let check = |holds: bool, fault| if holds { Ok(()) } else { Err(Error::Malformed(fault)) };
        for &name in &dex.types {
            let name = dex.string(name)?;
            self.spend(name.len())?;
            check(descriptor::is_valid(name), "a type has no valid descriptor")?;
        }
        for proto in &dex.protos {
            let mut length = dex.descriptor(proto.returns)?.len();
            for &parameter in &proto.parameters {
                check(dex.descriptor(parameter)? != b"V", "a parameter is void")?;
                length += dex.descriptor(parameter)?.len();
            }
            self.spend(length / 8)?;
        }
        for field in &dex.fields {
            dex.descriptor(field.class).and(dex.string(field.name))?;
            check(dex.descriptor(field.ty)? != b"V", "a field is void")?;
        }
        for method in &dex.methods {
            dex.descriptor(method.class).and(dex.string(method.name)).and(dex.proto(method.proto))?;
        }
        for class in &dex.classes {
            for &ty in [class.ty].iter().chain(&class.superclass).chain(&class.interfaces) {
                check(dex.descriptor(ty)?.starts_with(b"L"), "a class definition names something that is no class")?;
            }
            for field in &class.fields {
                check(dex.field(field.id)?.class == class.ty, "a class defines another's field")?;
            }
            for method in &class.methods {
                check(dex.method(method.id)?.class == class.ty, "a class defines another's method")?;
            }
        }
        Ok(())
    }
}
