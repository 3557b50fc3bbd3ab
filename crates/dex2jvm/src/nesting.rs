//! Inner and enclosing classes.
//!
//! A dex lets each class speak for itself, and shrinkers drop annotations unevenly. The JVM throws unless both ends
//! of a relation state it, so both are written from what the inner class says.

use foldhash::HashMap;
use retake_dex::{MethodId, Value};

use crate::Translated;
use crate::app_class::AppClass;
use crate::digest::KeyHasher;
use crate::jvm::{List, Output};
use crate::pool::Pool;
use crate::values::system;

/// The inner classes of an app, and the classes that enclose them.
#[derive(Default)]
pub struct Nesting<'a> {
    inner: HashMap<&'a [u8], Inner<'a>>,
    children: HashMap<&'a [u8], Vec<&'a [u8]>>,
}

struct Inner<'a> {
    /// The class's name in the source, or `None` for an anonymous class.
    simple_name: Option<&'a [u8]>,
    flags: u16,
    outer: Option<&'a [u8]>,
    method: Option<MethodId>,
}

impl<'a> Inner<'a> {
    fn of(source: &AppClass<'a>, is_defined: &dyn Fn(&[u8]) -> bool) -> Option<Self> {
        let element = |annotation, name| system(source.dex, &source.class.annotations, annotation, name);
        let &Value::Int(flags) = element("InnerClass", "accessFlags")? else { return None };
        let simple_name = match element("InnerClass", "name") {
            Some(&Value::String(name)) => source.dex.string(name).ok(),
            _ => None,
        };
        let (outer, method) = match element("EnclosingMethod", "value").or(element("EnclosingClass", "value")) {
            Some(&Value::Method(id)) => (source.dex.method(id).ok().map(|method| method.class), Some(id)),
            Some(&Value::Type(ty)) => (Some(ty), None),
            _ => (None, None),
        };
        let outer = outer.and_then(|ty| source.dex.class_name(ty).ok());
        let outer = outer.filter(|&outer| outer != source.name && is_defined(outer));
        Some(Self { simple_name, flags: flags as u16, outer, method })
    }

    fn is_member(&self) -> bool {
        self.simple_name.is_some() && self.method.is_none()
    }
}

impl<'a> Nesting<'a> {
    /// Reads the nesting of an app's classes. `is_defined` tells whether one of them has a name.
    pub fn new(classes: &[AppClass<'a>], is_defined: &dyn Fn(&[u8]) -> bool) -> Self {
        let mut nesting = Self::default();
        for source in classes {
            if let Some(inner) = Inner::of(source, is_defined) {
                if let Some(outer) = inner.outer {
                    nesting.children.entry(outer).or_default().push(source.name);
                }
                nesting.inner.insert(source.name, inner);
            }
        }
        nesting
    }

    /// What [`Self::write`] takes from other classes.
    pub fn describe(&self, source: &AppClass, hasher: &mut KeyHasher) {
        for name in self.children.get(source.name).into_iter().flatten() {
            let Some(inner) = self.inner.get(name) else { continue };
            let kind = [inner.is_member(), inner.simple_name.is_some()].map(u8::from);
            hasher.add(name).add(inner.simple_name.unwrap_or_default()).add(inner.flags.to_le_bytes()).add(kind);
        }
    }

    pub fn write(&self, source: &AppClass, pool: &mut Pool, attributes: &mut List) -> Translated<()> {
        let mut rows = List::default();
        for &name in [&source.name].into_iter().chain(self.children.get(source.name).into_iter().flatten()) {
            let Some(inner) = self.inner.get(name) else { continue };
            let row = rows.item();
            row.u16(pool.class(name));
            row.u16(inner.outer.filter(|_| inner.is_member()).map_or(0, |outer| pool.class(outer)));
            row.u16(inner.simple_name.map_or(0, |name| pool.text(name)));
            row.u16(inner.flags);
        }
        if !rows.is_empty() {
            pool.attribute(attributes, "InnerClasses", &rows.to_bytes()?);
        }
        if let Some(inner @ &Inner { outer: Some(outer), method, .. }) = self.inner.get(source.name)
            && !inner.is_member()
        {
            let mut content = Vec::new();
            content.u16(pool.class(outer));
            content.u16(match method.map(|id| source.dex.method(id)).transpose()? {
                Some(method) => {
                    pool.name_and_type(source.dex.string(method.name)?, &source.dex.method_descriptor(method.proto)?)
                }
                None => 0,
            });
            pool.attribute(attributes, "EnclosingMethod", &content);
        }
        Ok(())
    }
}
