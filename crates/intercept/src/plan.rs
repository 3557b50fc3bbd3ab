//! Finds what to hook in one dex, and the stub that each place needs.

use foldhash::HashMap;
use retake_dex::opcode::{Dispatch, Pool};
use retake_dex::{Class, Dex, HandleKind, MethodId, Reference, Result, access, descriptor};

use crate::hierarchy::Hierarchy;
use crate::spec::{Entry, Kind, Spec};
use crate::stub::{Action, OBJECT, Stub};

/// The agent's package, whose own calls are left alone.
const AGENT: &[u8] = b"dev/retake/agent/";
const HIDDEN_TYPE: &str = "its signature has a type that is not visible there";

/// A method of the dex, by its class's position and its own.
pub type MethodPosition = (usize, usize);

/// The places to hook in one dex file.
#[derive(Default)]
pub struct Plan<'s> {
    /// The calls to hook, in the order of the dex.
    pub calls: Vec<(MethodPosition, Reference, Stub<'s>)>,
    pub callbacks: Vec<(MethodPosition, &'s Entry)>,
    pub handles: Vec<(usize, Stub<'s>)>,
    pub skipped: Vec<Skip<'s>>,
}

/// A place that matches an interceptor but cannot be hooked, with the reason.
pub struct Skip<'s> {
    pub entry: &'s Entry,
    pub place: String,
    pub reason: &'static str,
}

impl<'s> Plan<'s> {
    pub fn is_empty(&self) -> bool {
        self.entries().next().is_none()
    }

    pub fn stubs(&self) -> impl Iterator<Item = &Stub<'s>> {
        self.calls.iter().map(|(.., stub)| stub).chain(self.handles.iter().map(|(_, stub)| stub))
    }

    /// Returns a text that differs between any two plans that would change one dex in different ways.
    pub fn changes(&self) -> String {
        let stubs = self
            .stubs()
            .map(|Stub { entry, action, owner, receiver, is_local }| (entry.number, action, owner, receiver, is_local));
        let calls: Vec<_> = self.calls.iter().map(|(place, call, _)| (place, call.address)).collect();
        let callbacks: Vec<_> = self.callbacks.iter().map(|(place, entry)| (place, entry.number)).collect();
        let handles: Vec<_> = self.handles.iter().map(|(position, _)| position).collect();
        format!("{:?}", (calls, callbacks, handles, stubs.collect::<Vec<_>>()))
    }

    /// The entry of each hooked place.
    pub fn entries(&self) -> impl Iterator<Item = &'s Entry> {
        self.stubs().map(|stub| stub.entry).chain(self.callbacks.iter().map(|&(_, entry)| entry))
    }
}

/// A method id that names an entry's method, perhaps through a subtype of its class.
#[derive(Clone, Copy)]
struct Match<'s> {
    entry: &'s Entry,
    /// Whether the class that the id names is an interface. `None` if the id names the entry's class itself.
    owner_is_interface: Option<bool>,
}

/// A finder of the places that the interceptors match.
pub struct Planner<'a, 's> {
    hierarchy: &'a Hierarchy<'a>,
    /// The interceptors by their method's name, each with its descriptor.
    entries: HashMap<&'s [u8], Vec<(&'s Entry, Vec<u8>)>>,
}

impl<'a, 's> Planner<'a, 's> {
    pub fn new(hierarchy: &'a Hierarchy<'a>, spec: &'s Spec) -> Self {
        let mut entries: HashMap<_, Vec<_>> = HashMap::default();
        for entry in &spec.entries {
            entries.entry(&entry.name[..]).or_default().push((entry, entry.descriptor()));
        }
        Self { hierarchy, entries }
    }

    pub fn plan(&self, dex: &'a Dex<'a>) -> Result<Plan<'s>> {
        let matches = (0..dex.methods.len() as u32).map(|id| self.match_call(dex, id)).collect::<Result<Vec<_>>>()?;
        let has_calls = matches.iter().any(Option::is_some);
        let matched = |id: MethodId| matches.get(id as usize).copied().flatten();
        let mut plan = Plan::default();
        for (class_position, class) in dex.classes.iter().enumerate() {
            if dex.class_name(class.ty)?.starts_with(AGENT) {
                continue;
            }
            for (position, method) in class.methods.iter().enumerate() {
                let Some(code) = &method.code else { continue };
                let place = (class_position, position);
                let skip = |entry, reason| Result::Ok(Skip { entry, place: dex.describe_method(method.id)?, reason });
                if let Some(entry) = self.match_callback(dex, method)? {
                    if !self.sees_signature(entry, Some(dex.class_name(class.ty)?)) {
                        plan.skipped.push(skip(entry, HIDDEN_TYPE)?);
                    } else if code.registers == u16::MAX {
                        plan.skipped.push(skip(entry, "it has no register to spare")?);
                    } else {
                        plan.callbacks.push((place, entry));
                    }
                }
                if !has_calls {
                    continue;
                }
                code.for_each_reference(|call| {
                    let found = if call.pool == Pool::Method { matched(call.index) } else { None };
                    let (Some(found), Some(dispatch)) = (found, Dispatch::of(call.opcode)) else { return Ok(()) };
                    // `this(...)` is part of a construction that is reported where it starts.
                    let delegates = found.entry.kind == Kind::Constructor
                        && method.access & (access::CONSTRUCTOR | access::STATIC) == access::CONSTRUCTOR
                        && dex.descriptor(class.ty)? == found.entry.owner;
                    if fits(found.entry, dispatch) && !delegates {
                        match self.stub_for_call(dex, class, found, dispatch, call.index)? {
                            Ok(stub) => plan.calls.push((place, call, stub)),
                            Err(reason) => plan.skipped.push(skip(found.entry, reason)?),
                        }
                    }
                    Ok(())
                })?;
            }
        }
        for (position, handle) in dex.method_handles.iter().enumerate() {
            let dispatch = match handle.kind {
                HandleKind::InvokeStatic => Dispatch::Static,
                HandleKind::InvokeInstance => Dispatch::Virtual,
                HandleKind::InvokeInterface => Dispatch::Interface,
                HandleKind::InvokeConstructor | HandleKind::InvokeDirect => Dispatch::Direct,
                _ => continue,
            };
            let Some(found) = matched(handle.member).filter(|found| fits(found.entry, dispatch)) else { continue };
            let mut stub = shared_stub(found, dispatch);
            if found.entry.kind == Kind::Constructor {
                (stub.action, stub.receiver) = (Action::Create, None);
            } else if stub.receiver.is_some() {
                // The handle must keep its exact type.
                stub.receiver = Some(dex.descriptor(dex.method(handle.member)?.class)?.to_vec());
            }
            if self.is_public(found.entry) && handle.kind != HandleKind::InvokeDirect {
                plan.handles.push((position, stub));
            } else {
                let (place, reason) = ("a method reference".into(), "only a public method's references can be");
                plan.skipped.push(Skip { entry: found.entry, place, reason });
            }
        }
        Ok(plan)
    }

    /// The entries, for callbacks or for calls, that have this method's name and descriptor.
    fn namesakes(&self, dex: &Dex, id: MethodId, callbacks: bool) -> Result<Vec<&'s Entry>> {
        let method = dex.method(id)?;
        let Some(entries) = self.entries.get(dex.string(method.name)?) else { return Ok(Vec::new()) };
        let count = dex.proto(method.proto)?.parameters.len();
        let owner = dex.descriptor(method.class)?;
        let mut found = Vec::new();
        for (entry, descriptor) in entries {
            if (entry.kind == Kind::Callback) == callbacks
                && entry.parameters.len() == count
                && (entry.kind != Kind::Constructor || entry.owner == owner)
                && dex.method_descriptor(method.proto)? == *descriptor
            {
                found.push(*entry);
            }
        }
        Ok(found)
    }

    /// The entry for the nearest supertype of `class` that has one.
    fn nearest(&self, class: &'a [u8], entries: &[&'s Entry]) -> Option<Match<'s>> {
        self.hierarchy.supertypes(class).into_iter().find_map(|supertype| {
            let entry = entries.iter().find(|entry| descriptor::class_name(&entry.owner) == supertype.name)?;
            Some(Match { entry, owner_is_interface: supertype.is_interface })
        })
    }

    fn match_call(&self, dex: &'a Dex, id: MethodId) -> Result<Option<Match<'s>>> {
        let entries = self.namesakes(dex, id, false)?;
        if entries.is_empty() {
            return Ok(None);
        }
        let class = dex.class_name(dex.method(id)?.class)?;
        Ok(self.nearest(class, &entries).filter(|&Match { entry, .. }| {
            // A call to the app's own override does not leave the app. If that calls `super`, it is hooked there.
            let (owner, descriptor) = (descriptor::class_name(&entry.owner), entry.descriptor());
            let mut between = self.hierarchy.ancestry(class).take_while(|class| class.name != owner);
            let overrides_count = entry.kind == Kind::Call && self.hierarchy.find(owner).is_some();
            overrides_count
                || !between.any(|class| class.method(&entry.name, &descriptor).is_some_and(|own| own.code.is_some()))
        }))
    }

    fn match_callback(&self, dex: &'a Dex, method: &retake_dex::Method) -> Result<Option<&'s Entry>> {
        let entries = if method.is_direct() { Vec::new() } else { self.namesakes(dex, method.id, true)? };
        let Some(first) = entries.first() else { return Ok(None) };
        let class = dex.class_name(dex.method(method.id)?.class)?;
        // A class may get an interface's method from a superclass that does not implement the interface.
        let through_heir = || {
            let heirs = self.hierarchy.heirs(class, &first.name, &first.descriptor());
            heirs.into_iter().find_map(|heir| self.nearest(heir, &entries))
        };
        Ok(self.nearest(class, &entries).or_else(through_heir).map(|found| found.entry))
    }

    fn sees_signature(&self, entry: &Entry, from: Option<&[u8]>) -> bool {
        entry.parameter_types().chain([&entry.returns[..]]).all(|ty| self.hierarchy.is_visible(ty, from))
    }

    /// Whether any class may make this call, as far as the app's own classes tell.
    fn is_public(&self, entry: &Entry) -> bool {
        let descriptor = entry.descriptor();
        let mut ancestry = self.hierarchy.ancestry(descriptor::class_name(&entry.owner));
        let declaration = ancestry.find_map(|class| class.method(&entry.name, &descriptor));
        declaration.is_none_or(|method| method.access & access::PUBLIC != 0)
            && self.hierarchy.is_visible(&entry.owner, None)
            && self.sees_signature(entry, None)
    }

    /// The stub for one call in `caller`, or why there can be none.
    fn stub_for_call(
        &self,
        dex: &'a Dex,
        caller: &Class,
        found: Match<'s>,
        dispatch: Dispatch,
        id: MethodId,
    ) -> Result<std::result::Result<Stub<'s>, &'static str>> {
        let (entry, caller_name) = (found.entry, dex.class_name(caller.ty)?);
        let owner = descriptor::class_name(&entry.owner);
        // Whether a platform's method is protected is not known here. No built-in one is.
        let may_be_protected = entry.line.is_some()
            && self.hierarchy.find(owner).is_none()
            && caller.access & access::INTERFACE == 0
            && self.hierarchy.is_subtype(caller_name, owner);
        let needs_callers_rights =
            matches!(dispatch, Dispatch::Super | Dispatch::Direct) || may_be_protected || !self.is_public(entry);
        if entry.kind == Kind::Constructor || !needs_callers_rights {
            return Ok(Ok(shared_stub(found, dispatch)));
        }
        if !self.sees_signature(entry, Some(caller_name)) {
            return Ok(Err(HIDDEN_TYPE));
        }
        if caller.access & access::INTERFACE != 0 && dex.version < 37 {
            return Ok(Err("an interface in a dex of this version cannot hold the stub"));
        }
        let owner = dex.descriptor(dex.method(id)?.class)?.to_vec();
        let receiver = match dispatch {
            Dispatch::Static => None,
            Dispatch::Super | Dispatch::Direct => Some(dex.descriptor(caller.ty)?.to_vec()),
            Dispatch::Virtual | Dispatch::Interface => Some(owner.clone()),
        };
        Ok(Ok(Stub { entry, action: Action::Call(dispatch), owner, receiver, is_local: true }))
    }
}

fn fits(entry: &Entry, dispatch: Dispatch) -> bool {
    match entry.kind {
        Kind::StaticCall => dispatch == Dispatch::Static,
        Kind::Constructor => dispatch == Dispatch::Direct,
        Kind::Call | Kind::Callback => dispatch != Dispatch::Static,
    }
}

/// Returns a stub that any class can call. It takes the receiver as the entry's class. A narrower type could make ART
/// refuse the caller.
fn shared_stub(found: Match, dispatch: Dispatch) -> Stub {
    let entry = found.entry;
    let (action, receiver) = match (entry.kind, found.owner_is_interface) {
        (Kind::Constructor, _) => (Action::Constructed, Some(OBJECT.to_vec())),
        (Kind::StaticCall, _) => (Action::Call(Dispatch::Static), None),
        (_, None) => (Action::Call(dispatch), Some(entry.owner.clone())),
        (_, Some(true)) => (Action::Call(Dispatch::Interface), Some(entry.owner.clone())),
        (_, Some(false)) => (Action::Call(Dispatch::Virtual), Some(entry.owner.clone())),
    };
    Stub { entry, action, owner: entry.owner.clone(), receiver, is_local: false }
}
