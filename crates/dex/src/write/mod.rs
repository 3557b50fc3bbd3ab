//! Writes the model as files that ART accepts.

mod annotations;
mod code;
mod layout;
mod pools;
mod value;

use foldhash::HashMap;
use sha1::{Digest, Sha1};

use self::layout::{Layout, Section};
use self::pools::{Numbering, Pools};
use crate::encode::Output;
use crate::opcode::Pool;
use crate::read::{ENDIAN_TAG, HEADER_SIZE, NO_INDEX};
use crate::{Class, Dex, Error, Field, Method, Result, access, mutf8};

/// The newest version that is written. 041 differs from it only in being a container.
const LAST_PLAIN_VERSION: u16 = 40;

impl Dex<'_> {
    /// One file, or several if the classes use more types, fields or methods than one can number.
    ///
    /// Pool entries that no class uses are dropped. The version is kept, except that 041 becomes 040.
    pub fn write(&self) -> Result<Vec<Vec<u8>>> {
        if !matches!(self.version, 35 | 37..=41) {
            return Err(Error::Version(self.version));
        }
        let classes = self.supertypes_first()?;
        let (mut files, mut pending) = (Vec::new(), vec![&classes[..]]);
        while let Some(classes) = pending.pop() {
            let pools = Pools::new(self, classes)?;
            if pools.fit() {
                files.push(file(self, &pools, classes)?);
            } else if classes.len() > 1 {
                let (first, second) = classes.split_at(classes.len() / 2);
                pending.extend([second, first]);
            } else {
                return Err(Error::TooLarge("one class uses more than 65,536 types, fields or methods"));
            }
        }
        Ok(files)
    }

    /// The classes in their own order, except that each follows its superclass and interfaces.
    fn supertypes_first(&self) -> Result<Vec<&Class<'_>>> {
        #[derive(Clone, Copy, PartialEq)]
        enum State {
            New,
            Open,
            Done,
        }

        let mut by_name = HashMap::with_capacity_and_hasher(self.classes.len(), Default::default());
        for (position, class) in self.classes.iter().enumerate() {
            if by_name.insert(self.descriptor(class.ty)?, position).is_some() {
                return Err(Error::Malformed("a class is defined twice"));
            }
        }
        let (mut states, mut ordered) = (vec![State::New; self.classes.len()], Vec::with_capacity(self.classes.len()));
        let mut stack: Vec<_> = (0..self.classes.len()).rev().map(|position| (position, State::Open)).collect();
        while let Some((position, next)) = stack.pop() {
            let class = &self.classes[position];
            match (states[position], next) {
                (State::Done, _) => continue,
                (State::Open, State::Open) => return Err(Error::Malformed("a class inherits from itself")),
                (_, State::Done) => ordered.push(class),
                _ => {
                    stack.push((position, State::Done));
                    for &ty in class.superclass.iter().chain(&class.interfaces).rev() {
                        stack.extend(by_name.get(self.descriptor(ty)?).map(|&parent| (parent, State::Open)));
                    }
                }
            }
            states[position] = next;
        }
        Ok(ordered)
    }
}

/// A class's members with their new indices, in the four ascending lists that a file has.
struct Members<'c> {
    /// The static fields, then the instance ones.
    fields: [Vec<(u32, &'c Field)>; 2],
    /// The direct methods, then the virtual ones.
    methods: [Vec<(u32, &'c Method<'c>)>; 2],
}

impl<'c> Members<'c> {
    fn of(class: &'c Class, new: &Numbering) -> Self {
        fn lists<T>(members: &[T], id: impl Fn(&T) -> u32, is_first: impl Fn(&T) -> bool) -> [Vec<(u32, &T)>; 2] {
            [true, false].map(|first| {
                let mut list: Vec<_> = members.iter().filter(|m| is_first(m) == first).map(|m| (id(m), m)).collect();
                list.sort_by_key(|&(id, _)| id);
                list
            })
        }
        Self {
            fields: lists(&class.fields, |f| new.of(Pool::Field, f.id), |f| f.access & access::STATIC != 0),
            methods: lists(&class.methods, |m| new.of(Pool::Method, m.id), Method::is_direct),
        }
    }

    /// Writes the class's data. `code_offsets` has one for each method with code, in the order of the lists.
    fn write(&self, layout: &mut Layout, code_offsets: &mut impl Iterator<Item = u32>) -> u32 {
        let counts = [self.fields[0].len(), self.fields[1].len(), self.methods[0].len(), self.methods[1].len()];
        if counts == [0; 4] {
            return 0;
        }
        let (offset, out) = (layout.begin(Section::ClassData), &mut layout.bytes);
        counts.into_iter().for_each(|count| out.uleb(count as u32));
        for list in &self.fields {
            let mut previous = 0;
            for &(id, field) in list {
                out.uleb(id - std::mem::replace(&mut previous, id));
                out.uleb(field.access);
            }
        }
        for list in &self.methods {
            let mut previous = 0;
            for &(id, method) in list {
                out.uleb(id - std::mem::replace(&mut previous, id));
                out.uleb(method.access);
                out.uleb(method.code.as_ref().and_then(|_| code_offsets.next()).unwrap_or(0));
            }
        }
        offset
    }

    fn write_static_values(&self, layout: &mut Layout, dex: &Dex, new: &Numbering) -> Result<u32> {
        let Some(last) = self.fields[0].iter().rposition(|(_, field)| field.value.is_some()) else { return Ok(0) };
        let values = self.fields[0][..=last].iter().map(|(_, field)| match &field.value {
            Some(value) => Ok(value.clone()),
            None => Ok(value::default(dex.descriptor(dex.field(field.id)?.ty)?)),
        });
        let mut item = Vec::new();
        value::array(&mut item, new, values.collect::<Result<Vec<_>>>()?.iter());
        Ok(layout.share(Section::EncodedArrays, &item))
    }
}

fn file(dex: &Dex, pools: &Pools, classes: &[&Class]) -> Result<Vec<u8>> {
    let new = &pools.numbering;
    let mut layout = Layout::default();
    layout.reserve(Section::Header, 1, HEADER_SIZE as usize);
    let tables = [
        (Section::StringIds, pools.strings.len(), 4),
        (Section::TypeIds, pools.types.len(), 4),
        (Section::ProtoIds, pools.protos.len(), 12),
        (Section::FieldIds, pools.fields.len(), 8),
        (Section::MethodIds, pools.methods.len(), 8),
        (Section::ClassDefs, classes.len(), 32),
        (Section::CallSiteIds, pools.call_sites.len(), 4),
        (Section::MethodHandles, pools.method_handles.len(), 8),
    ]
    .map(|(section, count, item_size)| (count as u32, layout.reserve(section, count, item_size)));
    let data_start = layout.bytes.len() as u32;

    let members: Vec<_> = classes.iter().map(|class| Members::of(class, new)).collect();
    let methods = members.iter().flat_map(|members| members.methods.iter().flatten());
    let mut code = code::write(&mut layout, pools, methods.filter_map(|(_, method)| method.code.as_ref()))?.into_iter();
    let class_data: Vec<_> = members.iter().map(|members| members.write(&mut layout, &mut code)).collect();
    let annotations = annotations::write(&mut layout, new, classes);

    let mut protos = Vec::new();
    for (proto, short_form) in &pools.protos {
        protos.extend([*short_form, proto.returns, type_list(&mut layout, proto.parameters.iter().copied())]);
    }
    let interfaces = classes.iter().map(|class| class.interfaces.iter().map(|&ty| new.of(Pool::Type, ty)));
    let interfaces: Vec<_> = interfaces.map(|types| type_list(&mut layout, types)).collect();

    let call_sites = pools.call_sites.iter().map(|values| {
        let offset = layout.begin(Section::EncodedArrays);
        value::array(&mut layout.bytes, new, values.iter());
        offset
    });
    let call_sites = call_sites.collect();
    let mut class_defs = Vec::with_capacity(classes.len() * 8);
    for (position, class) in classes.iter().enumerate() {
        class_defs.extend([
            new.of(Pool::Type, class.ty),
            class.access,
            class.superclass.map_or(NO_INDEX, |ty| new.of(Pool::Type, ty)),
            interfaces[position],
            class.source_file.map_or(NO_INDEX, |name| new.of(Pool::String, name)),
            annotations[position],
            class_data[position],
            members[position].write_static_values(&mut layout, dex, new)?,
        ]);
    }
    let strings = pools.strings.iter().map(|text| string(&mut layout, text)).collect();
    let map = layout.write_map();

    let rows: [Vec<u32>; 8] = [
        strings,
        pools.types.clone(),
        protos,
        pools.fields.iter().flat_map(|field| [field.class | field.ty << 16, field.name]).collect(),
        pools.methods.iter().flat_map(|method| [method.class | method.proto << 16, method.name]).collect(),
        class_defs,
        call_sites,
        pools.method_handles.iter().flat_map(|handle| [handle.kind as u32, handle.member]).collect(),
    ];
    for (words, (_, offset)) in rows.iter().zip(tables) {
        layout.fill(offset, words.iter().map(|word| word.to_le_bytes()).collect::<Vec<_>>().as_flattened());
    }

    let size = u32::try_from(layout.bytes.len()).map_err(|_| Error::TooLarge("4 GiB of code"))?;
    let mut header = format!("dex\n{:03}\0", dex.version.min(LAST_PLAIN_VERSION)).into_bytes();
    header.resize(32, 0);
    let sections = tables[..6].iter().flat_map(|&(count, offset)| [count, offset]);
    let words = [size, HEADER_SIZE, ENDIAN_TAG, 0, 0, map].into_iter().chain(sections);
    words.chain([size - data_start, data_start]).for_each(|word| header.u32(word));
    layout.fill(0, &header);
    layout.fill(12, &Sha1::digest(&layout.bytes[32..]));
    layout.fill(8, &simd_adler32::adler32(&&layout.bytes[12..]).to_le_bytes());
    Ok(layout.bytes)
}

fn type_list(layout: &mut Layout, types: impl ExactSizeIterator<Item = u32>) -> u32 {
    if types.len() == 0 {
        return 0;
    }
    let mut item = Vec::with_capacity(4 + types.len() * 2);
    item.u32(types.len() as u32);
    types.for_each(|ty| item.u16(ty as u16));
    layout.share(Section::TypeLists, &item)
}

fn string(layout: &mut Layout, text: &[u8]) -> u32 {
    let offset = layout.begin(Section::StringData);
    layout.bytes.uleb(if text.is_ascii() { text.len() } else { mutf8::units(text).count() } as u32);
    layout.bytes.extend_from_slice(text);
    layout.bytes.push(0);
    offset
}
