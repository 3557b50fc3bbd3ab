//! Adds to the pools, and changes calls in place.

use crate::opcode::{self, Pool};
use crate::{
    Code, Dex, Error, FieldId, FieldRef, MethodId, MethodRef, Proto, ProtoId, Reference, Result, StringId, TypeId,
    descriptor, mutf8,
};

fn append<T>(pool: &mut Vec<T>, entry: T) -> u32 {
    pool.push(entry);
    pool.len() as u32 - 1
}

/// Additions to the pools. These never search: [`Dex::write`] merges equal entries. So compare what two ids name, not
/// the ids.
impl Dex<'_> {
    pub fn add_string(&mut self, text: impl AsRef<[u8]>) -> Result<StringId> {
        if !mutf8::is_valid(text.as_ref()) {
            return Err(Error::Malformed("a string is badly encoded"));
        }
        Ok(append(&mut self.strings, text.as_ref().to_vec().into()))
    }

    pub fn add_type(&mut self, descriptor: impl AsRef<[u8]>) -> Result<TypeId> {
        if !descriptor::is_valid(descriptor.as_ref()) {
            return Err(Error::Malformed("a type has no valid descriptor"));
        }
        let name = self.add_string(descriptor)?;
        Ok(append(&mut self.types, name))
    }

    /// Adds a prototype from a method descriptor, such as `(IJ)V`.
    pub fn add_proto(&mut self, descriptor: impl AsRef<[u8]>) -> Result<ProtoId> {
        let (parameters, returns) = descriptor::split_method(descriptor.as_ref())
            .ok_or(Error::Malformed("a method has no valid descriptor"))?;
        let parameters = parameters.into_iter().map(|ty| self.add_type(ty)).collect::<Result<_>>()?;
        let returns = self.add_type(returns)?;
        Ok(append(&mut self.protos, Proto { returns, parameters }))
    }

    /// Adds a reference to a field. `class` and `ty` are descriptors.
    pub fn add_field(
        &mut self,
        class: impl AsRef<[u8]>,
        name: impl AsRef<[u8]>,
        ty: impl AsRef<[u8]>,
    ) -> Result<FieldId> {
        let field = FieldRef { class: self.add_type(class)?, name: self.add_string(name)?, ty: self.add_type(ty)? };
        Ok(append(&mut self.fields, field))
    }

    /// Adds a reference to a method. `class` and `proto` are descriptors.
    pub fn add_method(
        &mut self,
        class: impl AsRef<[u8]>,
        name: impl AsRef<[u8]>,
        proto: impl AsRef<[u8]>,
    ) -> Result<MethodId> {
        let (class, name, proto) = (self.add_type(class)?, self.add_string(name)?, self.add_proto(proto)?);
        Ok(append(&mut self.methods, MethodRef { class, name, proto }))
    }
}

impl Code<'_> {
    /// Points a call of this code at another method. Nothing moves, so `opcode` must have the call's format.
    pub fn retarget(&mut self, call: Reference, opcode: u8, method: MethodId) -> Result<()> {
        let shape = |opcode| opcode::info(opcode).map(|info| (info.format, info.pool));
        let start = call.address as usize * 2;
        let slot = self.bytes.to_mut().get_mut(start..start + 4);
        let fits = call.pool == Pool::Method && shape(opcode) == shape(call.opcode);
        let slot =
            slot.filter(|slot| fits && slot[0] == call.opcode).ok_or(Error::Malformed("that is no such call"))?;
        slot[0] = opcode;
        slot[2..].copy_from_slice(&(method as u16).to_le_bytes());
        if u16::try_from(method).is_ok() {
            self.long_indices.remove(&call.unit);
        } else {
            self.long_indices.insert(call.unit, method);
        }
        Ok(())
    }
}
