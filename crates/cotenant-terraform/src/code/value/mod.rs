//! Values that may be known only in part, and that remember where they came from.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use cotenant_core::estate::code::UnseenCause;

use super::source::Site;

#[derive(Clone, Debug, Default)]
pub(crate) struct Value {
    pub data: Data,
    /// The expression that made it.
    pub origin: Option<Site>,
    pub trail: Trail,
    pub marks: Marks,
    /// A condition that could not be worked out chose it.
    pub is_doubtful: bool,
    /// The resource whose id, ARN or name it is.
    pub names: Option<InstanceId>,
}

#[derive(Clone, Debug, Default)]
pub(crate) enum Data {
    #[default]
    Unknown,
    Null,
    Bool(bool),
    Number(f64),
    /// The length of a collection of which only some elements are known.
    AtLeast(f64),
    String(Arc<str>),
    /// A string of which only the start, never empty, is known.
    StartsWith(Arc<str>),
    List(Rc<List>),
    Map(Rc<Map>),
    /// Its attributes are evaluated when they are asked for, and so are a module's outputs.
    Resource(InstanceId),
    Module(ScopeId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct InstanceId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ScopeId(pub u32);

/// A list, tuple or set.
#[derive(Clone, Debug, Default)]
pub(crate) struct List {
    pub items: Vec<Value>,
    /// What else may be in it, any number of times. With any, positions mean nothing.
    pub possible: Vec<Value>,
    pub is_set: bool,
    pub contents: Contents,
}

/// A map or object.
#[derive(Clone, Debug, Default)]
pub(crate) struct Map {
    pub entries: BTreeMap<Arc<str>, Entry>,
    /// Entries that are there, under a key that is not wholly known.
    pub unnamed: Vec<Entry>,
    /// Entries that may or may not be there.
    pub possible: Vec<Entry>,
    pub inlets: Vec<InletSite>,
    pub contents: Contents,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Entry {
    pub key: Value,
    pub value: Value,
}

/// A module input that flows into a map.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct InletSite {
    pub call: Site,
    pub input: Arc<str>,
    pub is_direct: bool,
}

/// What a collection holds at every depth, so that nothing has to walk it to find out.
#[derive(Clone, Debug, Default)]
pub(crate) struct Contents {
    pub weight: u64,
    pub depth: u32,
    has_unknown: bool,
    marks: Marks,
}

/// What passes from a value to whatever is computed from it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Marks(Option<Rc<MarkSet>>);

#[derive(Clone, Debug, Default)]
pub(crate) struct MarkSet {
    pub is_sensitive: bool,
    /// The function that gives another result on each run, and the call.
    pub clock: Option<(&'static str, Site)>,
    /// Why it is unknown, where that is worth telling.
    pub unseen: Option<(UnseenCause, Site)>,
}

/// The named places that a value has passed through.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trail(Option<Rc<TrailNode>>);

#[derive(Debug)]
enum TrailNode {
    Hop(Arc<str>, Site),
    Both { earlier: Trail, later: Trail, length: usize },
}

impl Trail {
    const LONGEST: usize = 24;

    pub fn hop(name: impl Into<Arc<str>>, site: Site) -> Self {
        Self(Some(Rc::new(TrailNode::Hop(name.into(), site))))
    }

    fn length(&self) -> usize {
        match self.0.as_deref() {
            None => 0,
            Some(TrailNode::Hop(..)) => 1,
            Some(TrailNode::Both { length, .. }) => *length,
        }
    }

    pub fn then(&self, later: &Self) -> Self {
        match (self.length(), later.length()) {
            (0, _) => later.clone(),
            (first, second) if second == 0 || first + second > Self::LONGEST => self.clone(),
            (first, second) => Self(Some(Rc::new(TrailNode::Both {
                earlier: self.clone(),
                later: later.clone(),
                length: first + second,
            }))),
        }
    }

    pub fn for_each(&self, visit: &mut impl FnMut(&Arc<str>, Site)) {
        match self.0.as_deref() {
            None => {}
            Some(TrailNode::Hop(name, site)) => visit(name, *site),
            Some(TrailNode::Both { earlier, later, .. }) => {
                [earlier, later].into_iter().for_each(|part| part.for_each(visit))
            }
        }
    }
}

impl From<MarkSet> for Marks {
    fn from(set: MarkSet) -> Self {
        Self(Some(Rc::new(set)))
    }
}

impl Marks {
    pub fn sensitive() -> Self {
        MarkSet { is_sensitive: true, ..MarkSet::default() }.into()
    }

    pub fn from_unseen(cause: UnseenCause, site: Site) -> Self {
        MarkSet { unseen: Some((cause, site)), ..MarkSet::default() }.into()
    }

    pub fn is_sensitive(&self) -> bool {
        self.0.as_ref().is_some_and(|set| set.is_sensitive)
    }

    pub fn clock(&self) -> Option<(&'static str, Site)> {
        self.0.as_ref()?.clock
    }

    pub fn unseen(&self) -> Option<&(UnseenCause, Site)> {
        self.0.as_ref()?.unseen.as_ref()
    }

    pub fn changed(&self, change: impl FnOnce(&mut MarkSet)) -> Self {
        let Some(mut set) = self.0.as_deref().cloned() else { return Self::default() };
        change(&mut set);
        set.into()
    }

    pub fn add(&mut self, other: &Self) {
        match (&mut self.0, &other.0) {
            (_, None) => {}
            (None, _) => self.clone_from(other),
            (Some(own), Some(other)) if Rc::ptr_eq(own, other) => {}
            (Some(own), Some(other)) => {
                let own = Rc::make_mut(own);
                own.is_sensitive |= other.is_sensitive;
                own.clock = own.clock.or(other.clock);
                own.unseen = own.unseen.take().or_else(|| other.unseen.clone());
            }
        }
    }
}

impl Contents {
    fn of<'a>(values: impl Iterator<Item = &'a Value>, is_open: bool) -> Self {
        let mut contents = Self { weight: 1, depth: 1, has_unknown: is_open, marks: Marks::default() };
        for value in values {
            contents.weight = contents.weight.saturating_add(value.weight());
            contents.depth = contents.depth.max(1 + value.contents().map_or(0, |inner| inner.depth));
            contents.has_unknown |= !value.is_known();
            contents.marks.add(&value.all_marks());
        }
        contents
    }
}

impl From<Data> for Value {
    fn from(data: Data) -> Self {
        Self { data, ..Self::default() }
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Data::Bool(flag).into()
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        if number.is_finite() { Data::Number(number + 0.0) } else { Data::Unknown }.into()
    }
}

impl From<usize> for Value {
    fn from(number: usize) -> Self {
        Data::Number(number as f64).into()
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Data::String(text.into()).into()
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Data::String(text.into()).into()
    }
}

impl From<List> for Value {
    fn from(mut list: List) -> Self {
        if list.is_set {
            list.make_distinct();
        }
        list.contents = Contents::of(list.items.iter().chain(&list.possible), list.is_open());
        Data::List(Rc::new(list)).into()
    }
}

impl From<Map> for Value {
    fn from(mut map: Map) -> Self {
        map.contents = Contents::of(map.all().flat_map(|entry| [&entry.key, &entry.value]), map.is_open());
        Data::Map(Rc::new(map)).into()
    }
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        List { items: items.into_iter().map(Into::into).collect(), ..List::default() }.into()
    }
}

impl From<&serde_json::Value> for Value {
    fn from(json: &serde_json::Value) -> Self {
        match json {
            serde_json::Value::Null => Data::Null.into(),
            serde_json::Value::Bool(flag) => (*flag).into(),
            serde_json::Value::Number(number) => number.as_f64().map(Self::from).unwrap_or_default(),
            serde_json::Value::String(text) => text.as_str().into(),
            serde_json::Value::Array(items) => items.iter().collect(),
            serde_json::Value::Object(members) => {
                Self::object(members.iter().map(|(key, value)| (key.as_str(), value.into())))
            }
        }
    }
}

impl Value {
    pub fn object<'a>(members: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        let mut map = Map::default();
        members.into_iter().for_each(|(key, value)| map.insert(Entry { key: key.into(), value }));
        map.into()
    }

    /// A string of which `start` is known and the rest is not.
    pub fn starting_with(start: &str) -> Self {
        if start.is_empty() { Self::default() } else { Data::StartsWith(start.into()).into() }
    }

    pub fn marked(mut self, marks: &Marks) -> Self {
        self.marks.add(marks);
        self
    }

    pub fn through(mut self, trail: &Trail) -> Self {
        self.trail = self.trail.then(trail);
        self
    }

    /// Another form of the same value.
    pub fn with_data(&self, data: impl Into<Value>) -> Self {
        Self { data: data.into().data, ..self.clone() }
    }

    /// An unknown that is unknown for the same reasons as this value.
    pub fn unknown_part(&self) -> Self {
        Self { marks: self.marks.clone(), is_doubtful: self.is_doubtful, ..Self::default() }
    }

    /// An element of this collection, with the collection's trail and marks.
    pub fn part(&self, element: &Value) -> Self {
        let mut part = element.clone().through(&self.trail).marked(&self.marks);
        part.origin = part.origin.or(self.origin);
        part
    }

    /// The keys of a sensitive map are no secret: the provider shows them in `tags_all`.
    pub fn entry(&self, entry: &Entry) -> Entry {
        let mut key = entry.key.clone().through(&self.trail);
        key.origin = key.origin.or(self.origin);
        Entry { key, value: self.part(&entry.value) }
    }

    pub fn contents(&self) -> Option<&Contents> {
        match &self.data {
            Data::List(list) => Some(&list.contents),
            Data::Map(map) => Some(&map.contents),
            _ => None,
        }
    }

    /// Roughly, the work that it takes to write it out.
    pub fn weight(&self) -> u64 {
        match &self.data {
            Data::String(text) | Data::StartsWith(text) => 1 + text.len() as u64 / 64,
            _ => self.contents().map_or(1, |contents| contents.weight),
        }
    }

    /// Its own marks and those of everything in it.
    pub fn all_marks(&self) -> Marks {
        let mut marks = self.marks.clone();
        self.contents().into_iter().for_each(|contents| marks.add(&contents.marks));
        marks
    }

    /// Whether all of it is known, at every depth.
    pub fn is_known(&self) -> bool {
        match &self.data {
            Data::Null | Data::Bool(_) | Data::Number(_) | Data::String(_) => true,
            _ => self.contents().is_some_and(|contents| !contents.has_unknown),
        }
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self.data, Data::Unknown)
    }

    pub fn is_null(&self) -> bool {
        matches!(self.data, Data::Null)
    }

    /// The string that it converts to.
    pub fn text(&self) -> Option<Arc<str>> {
        match &self.data {
            Data::String(text) => Some(text.clone()),
            Data::Number(number) => Some(number.to_string().into()),
            Data::Bool(flag) => Some(flag.to_string().into()),
            _ => None,
        }
    }

    /// As much of the start of its string as is known.
    pub fn start(&self) -> Arc<str> {
        match &self.data {
            Data::StartsWith(start) => start.clone(),
            _ => self.text().unwrap_or_default(),
        }
    }

    /// The string, where it is known and may be shown.
    pub fn public_text(&self) -> Option<Arc<str>> {
        self.text().filter(|_| !self.marks.is_sensitive())
    }

    pub fn number(&self) -> Option<f64> {
        match &self.data {
            Data::Number(number) => Some(*number),
            Data::String(text) => text.parse().ok().filter(|number: &f64| number.is_finite()),
            _ => None,
        }
    }

    pub fn whole_number(&self) -> Option<i64> {
        self.number().filter(|number| number.fract() == 0.0).map(|number| number as i64)
    }

    /// Code from before 0.12 also writes 1 and 0.
    pub fn flag(&self) -> Option<bool> {
        match &self.data {
            Data::Bool(flag) => Some(*flag),
            _ => match self.text().as_deref() {
                Some("true" | "1") => Some(true),
                Some("false" | "0") => Some(false),
                _ => None,
            },
        }
    }

    /// Its elements with its trail and marks. An unknown is a list that may hold anything.
    pub fn to_list(&self) -> Option<List> {
        let parts = |values: &[Value]| values.iter().map(|value| self.part(value)).collect();
        match &self.data {
            Data::List(list) => Some(List {
                items: parts(&list.items),
                possible: parts(&list.possible),
                is_set: list.is_set,
                ..List::default()
            }),
            Data::Unknown => Some(List { possible: vec![self.unknown_part()], ..List::default() }),
            _ => None,
        }
    }

    /// Like [`Self::to_list`], for a map.
    pub fn to_map(&self) -> Option<Map> {
        let parts = |entries: &[Entry]| entries.iter().map(|entry| self.entry(entry)).collect();
        match &self.data {
            Data::Map(map) => Some(Map {
                entries: map.entries.iter().map(|(key, entry)| (key.clone(), self.entry(entry))).collect(),
                unnamed: parts(&map.unnamed),
                possible: parts(&map.possible),
                inlets: map.inlets.clone(),
                contents: Contents::default(),
            }),
            Data::Unknown | Data::Resource(_) | Data::Module(_) => Some(Map {
                possible: vec![Entry { key: self.unknown_part(), value: self.unknown_part() }],
                ..Map::default()
            }),
            _ => None,
        }
    }

    /// None unless all of it is known.
    pub fn to_json(&self) -> Option<serde_json::Value> {
        Some(match &self.data {
            _ if !self.is_known() => return None,
            Data::Bool(flag) => (*flag).into(),
            Data::Number(number) if number.fract() == 0.0 && number.abs() < 1e18 => (*number as i64).into(),
            Data::Number(number) => (*number).into(),
            Data::String(text) => (**text).into(),
            Data::List(list) => list.items.iter().map(Self::to_json).collect::<Option<_>>()?,
            Data::Map(map) => {
                map.entries.iter().map(|(key, entry)| Some((&**key, entry.value.to_json()?))).collect::<Option<_>>()?
            }
            _ => serde_json::Value::Null,
        })
    }

    /// Equal known values have equal identities.
    pub fn identity(&self) -> Option<String> {
        self.to_json().map(|json| json.to_string())
    }

    /// None when that hangs on something unknown.
    pub fn equals(&self, other: &Self) -> Option<bool> {
        match (&self.data, &other.data) {
            (Data::Unknown, _) | (_, Data::Unknown) => None,
            (Data::Null, Data::Null) => Some(true),
            (Data::Null, _) | (_, Data::Null) => Some(false),
            (Data::String(own), Data::String(other)) => Some(own == other),
            (Data::Number(own), Data::Number(other)) => Some(own == other),
            (Data::StartsWith(start), Data::String(text)) | (Data::String(text), Data::StartsWith(start)) => {
                (!text.starts_with(&**start)).then_some(false)
            }
            (Data::AtLeast(least), Data::Number(number)) | (Data::Number(number), Data::AtLeast(least)) => {
                (number < least).then_some(false)
            }
            _ => Some(self.to_json()? == other.to_json()?),
        }
    }
}

impl List {
    pub fn is_open(&self) -> bool {
        !self.possible.is_empty()
    }

    pub fn push(&mut self, value: Value, is_certain: bool) {
        if is_certain { self.items.push(value) } else { self.possible.push(value) }
    }

    pub fn append(&mut self, mut other: List) {
        self.items.append(&mut other.items);
        self.possible.append(&mut other.possible);
    }

    /// Each element, and whether it is certainly there.
    pub fn into_elements(self) -> impl Iterator<Item = (Value, bool)> {
        self.items.into_iter().map(|item| (item, true)).chain(self.possible.into_iter().map(|item| (item, false)))
    }

    /// Puts a set in Terraform's order. An unknown element may equal another, so the size is unknown then.
    fn make_distinct(&mut self) {
        let (mut known, unknown): (Vec<Value>, Vec<Value>) = self.items.drain(..).partition(Value::is_known);
        if known.iter().all(|item| matches!(item.data, Data::Number(_))) {
            known.sort_by(|a, b| a.number().unwrap_or_default().total_cmp(&b.number().unwrap_or_default()));
        } else {
            known.sort_by_cached_key(|item| item.text().or_else(|| item.identity().map(Into::into)));
        }
        known.dedup_by(|a, b| a.equals(b) == Some(true));
        if self.possible.is_empty() && known.len() + unknown.len() > 1 {
            self.possible.extend(unknown.first().cloned());
        }
        self.items = [known, unknown].concat();
    }
}

impl Map {
    pub fn is_open(&self) -> bool {
        !self.unnamed.is_empty() || !self.possible.is_empty()
    }

    pub fn all(&self) -> impl Iterator<Item = &Entry> {
        self.entries.values().chain(&self.unnamed).chain(&self.possible)
    }

    /// Each entry, and whether it is certainly there.
    pub fn into_elements(self) -> impl Iterator<Item = (Entry, bool)> {
        let certain = self.entries.into_values().chain(self.unnamed);
        certain.map(|entry| (entry, true)).chain(self.possible.into_iter().map(|entry| (entry, false)))
    }

    pub fn insert(&mut self, entry: Entry) {
        self.add(entry, true);
    }

    pub fn add(&mut self, mut entry: Entry, is_certain: bool) {
        match entry.key.text() {
            Some(key) if is_certain => {
                entry.key.data = Data::String(key.clone());
                self.entries.insert(key, entry);
            }
            None if is_certain => self.unnamed.push(entry),
            _ => self.possible.push(entry),
        }
    }

    /// The entries under which a key that [`Self::entries`] lacks may still turn up.
    pub fn that_may_be(&self, key: &str) -> Option<&Entry> {
        self.unnamed.iter().chain(&self.possible).find(|entry| entry.may_have_key(key))
    }

    pub fn add_inlets(&mut self, inlets: impl IntoIterator<Item = InletSite>) {
        for inlet in inlets {
            if !self.inlets.contains(&inlet) {
                self.inlets.push(inlet);
            }
        }
    }
}

impl Entry {
    pub fn may_have_key(&self, key: &str) -> bool {
        self.key.text().map_or_else(|| key.starts_with(&*self.key.start()), |own| *own == *key)
    }
}

impl InletSite {
    pub fn indirect(&self) -> Self {
        Self { is_direct: false, ..self.clone() }
    }
}
