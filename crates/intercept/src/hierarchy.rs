//! The app's classes, on top of a table of the platform's.

use std::sync::LazyLock;

use foldhash::HashMap;
use retake_dex::{Class, Dex, Method, access};

/// Bounds every walk, since hostile input can make the hierarchy circular.
const MAX_SUPERTYPES: usize = 256;
const OBJECT: &[u8] = b"java/lang/Object";

/// The platform's types, each with the rest of its row: its superclass or `-`, and its interfaces.
static PLATFORM: LazyLock<HashMap<&[u8], &str>> = LazyLock::new(|| {
    let tables = [include_str!("supertypes.txt"), include_str!("apache-supertypes.txt")];
    let rows = tables.into_iter().flat_map(|table| table.lines().skip(1)).filter_map(|row| row.split_once(' '));
    rows.map(|(name, supertypes)| (name.as_bytes(), supertypes)).collect()
});

/// A class that the app defines.
#[derive(Clone, Copy)]
pub struct AppClass<'a> {
    pub name: &'a [u8],
    pub dex: &'a Dex<'a>,
    pub class: &'a Class<'a>,
}

impl<'a> AppClass<'a> {
    pub fn superclass(&self) -> Option<&'a [u8]> {
        self.dex.class_name(self.class.superclass?).ok()
    }

    pub fn method(&self, name: &[u8], descriptor: &[u8]) -> Option<&'a Method<'a>> {
        self.class.methods.iter().find(|method| {
            self.dex.method(method.id).is_ok_and(|method| {
                self.dex.string(method.name) == Ok(name)
                    && self.dex.method_descriptor(method.proto).is_ok_and(|own| own == descriptor)
            })
        })
    }
}

/// A type that a walk up the hierarchy has come to.
#[derive(Clone, Copy)]
pub struct Supertype<'a> {
    pub name: &'a [u8],
    /// Whether it is an interface. `None` for the type that the walk started at.
    pub is_interface: Option<bool>,
}

/// The supertypes of the app's classes and the platform's. Classes are named as in `java/lang/String`.
pub struct Hierarchy<'a> {
    classes: HashMap<&'a [u8], AppClass<'a>>,
    subclasses: HashMap<&'a [u8], Vec<&'a [u8]>>,
}

impl<'a> Hierarchy<'a> {
    pub fn new(dexes: impl Iterator<Item = &'a Dex<'a>>) -> Self {
        let mut hierarchy = Self { classes: HashMap::default(), subclasses: HashMap::default() };
        for (dex, class) in dexes.flat_map(|dex| dex.classes.iter().map(move |class| (dex, class))) {
            let Ok(name) = dex.class_name(class.ty) else { continue };
            hierarchy.classes.entry(name).or_insert_with(|| {
                let class = AppClass { name, dex, class };
                if let Some(superclass) = class.superclass() {
                    hierarchy.subclasses.entry(superclass).or_default().push(name);
                }
                class
            });
        }
        hierarchy
    }

    pub fn has_package(&self, package: &str) -> bool {
        self.classes.keys().any(|name| name.starts_with(package.as_bytes()))
    }

    pub fn find(&self, name: &[u8]) -> Option<AppClass<'a>> {
        self.classes.get(name).copied()
    }

    /// The class and its superclasses, as far as the app defines them.
    pub fn ancestry(&self, name: &[u8]) -> impl Iterator<Item = AppClass<'a>> {
        std::iter::successors(self.find(name), |class| self.find(class.superclass()?)).take(MAX_SUPERTYPES)
    }

    /// The type and all that it extends or implements, nearest first.
    pub fn supertypes(&self, name: &'a [u8]) -> Vec<Supertype<'a>> {
        let mut found = vec![Supertype { name, is_interface: None }];
        let mut next = 0;
        while let Some(&Supertype { name, .. }) = found.get(next) {
            let mut add = |name: &'a [u8], is_interface| {
                if name != OBJECT && found.len() < MAX_SUPERTYPES && found.iter().all(|known| known.name != name) {
                    found.push(Supertype { name, is_interface: Some(is_interface) });
                }
            };
            // As in class loading, the platform's definition comes before the app's.
            if let Some(row) = PLATFORM.get(name) {
                let parents = row.split(' ').enumerate().filter(|&(_, parent)| parent != "-");
                parents.for_each(|(position, parent)| add(parent.as_bytes(), position > 0));
            } else if let Some(class) = self.find(name) {
                class.superclass().into_iter().for_each(|superclass| add(superclass, false));
                let interfaces = class.class.interfaces.iter().take(MAX_SUPERTYPES);
                interfaces.filter_map(|&ty| class.dex.class_name(ty).ok()).for_each(|name| add(name, true));
            }
            next += 1;
        }
        found.push(Supertype { name: OBJECT, is_interface: Some(false) });
        found
    }

    pub fn is_subtype(&self, name: &'a [u8], supertype: &[u8]) -> bool {
        self.supertypes(name).iter().any(|found| found.name == supertype)
    }

    /// The class's subclasses that inherit this method from it.
    pub fn heirs(&self, name: &'a [u8], method: &[u8], descriptor: &[u8]) -> Vec<&'a [u8]> {
        let mut heirs = vec![name];
        let mut next = 0;
        while let Some(&heir) = heirs.get(next).filter(|_| heirs.len() <= self.classes.len()) {
            let inherits =
                |name: &&[u8]| self.find(name).is_some_and(|class| class.method(method, descriptor).is_none());
            heirs.extend(self.subclasses.get(heir).into_iter().flatten().copied().filter(inherits));
            next += 1;
        }
        heirs.split_off(1)
    }

    /// Whether code in the class `from`, or in any class for `None`, may cast to this type.
    pub fn is_visible(&self, ty: &[u8], from: Option<&[u8]>) -> bool {
        fn package(name: &[u8]) -> &[u8] {
            &name[..name.iter().rposition(|&byte| byte == b'/').unwrap_or(0)]
        }
        let element = &ty[ty.iter().take_while(|&&byte| byte == b'[').count()..];
        let class = element.strip_prefix(b"L").and_then(|name| self.find(name.strip_suffix(b";")?));
        class.is_none_or(|class| {
            class.class.access & access::PUBLIC != 0 || from.is_some_and(|from| package(from) == package(class.name))
        })
    }
}
