//! Applies link options to the modules being linked.

use std::fmt;

use super::{Call, Request, Stage, key, layout};
use crate::engine::{Diagnostics, Entries, Escaped, Input, Layer, Reach, Row, Value};

/// One input of `clLinkProgram`.
#[derive(Debug)]
pub enum Module<'a, Options> {
    /// A compiled object, with its compile options.
    Object(&'a Options),
    /// A library.
    Library {
        /// The options that its code was compiled with.
        compiled: &'a Options,
        /// The options of the link that created it.
        created: &'a Options,
    },
}

impl<Options> Clone for Module<'_, Options> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Options> Copy for Module<'_, Options> {}

impl<'a, Options> Module<'a, Options> {
    /// The options that it was compiled with, and for a library those that created it.
    pub fn parts(&self) -> (&'a Options, Option<&'a Options>) {
        match *self {
            Self::Object(compiled) => (compiled, None),
            Self::Library { compiled, created } => (compiled, Some(created)),
        }
    }
}

/// The outcome of `Options::link`.
#[derive(Clone, Debug)]
pub struct Linked<Options, Id> {
    /// The options now in force for each module, in order. What the link added lies in a layer
    /// named `link options`.
    pub modules: Vec<Options>,
    /// The settings on which the modules still disagree.
    pub conflicts: Vec<Conflict<Id>>,
}

/// A setting that affects the code of a whole program, but differs between its modules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict<Id> {
    /// The setting.
    pub option: Id,
    /// Its value in each module, in order.
    pub values: Vec<Option<Value<'static>>>,
}

impl<Id: fmt::Display> fmt::Display for Conflict<Id> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the modules differ in `{}`:", self.option)?;
        for (index, value) in self.values.iter().enumerate() {
            let text = value.as_ref().map_or("unset".into(), Value::describe);
            write!(
                f,
                "{} {} in module {}",
                if index == 0 { "" } else { "," },
                Escaped(&text),
                index + 1
            )?;
        }
        Ok(())
    }
}

impl Call<'_> {
    /// What to read so that a module gets these link options. `None` if they leave it as it is.
    pub fn merge_into(
        &self,
        compiled: &Call<'_>,
        created: Option<&Call<'_>>,
    ) -> Result<Option<Request<'static>>, Diagnostics> {
        let is_open = created.is_none_or(|created| created.is_on("-enable-link-options"));
        if !is_open || self.is_on("-create-library") {
            return Ok(None);
        }
        let selection = &self.parsed.table.buckets[layout::LINK].selection;
        let text = key::join(Entries::of(&self.parsed, selection, Reach::Bucket), 0)?;
        if text.is_empty() {
            return Ok(None);
        }
        let layer = Layer { name: "link options".into(), text: text.into() };
        let mut request =
            compiled.request(Input::bytes(compiled.canonical()?).with_layers(vec![layer]));
        // Both sides were accepted, so whatever either side's parser takes must be taken.
        (request.stage, request.dialect.groups) = (Stage::Compile, Stage::Compile.groups());
        request.dialect.internal |= self.parsed.dialect.internal;
        request.dialect.absent_owners &= self.parsed.dialect.absent_owners;
        request.dialect.absent_rows = &[];
        Ok(Some(request))
    }
}

/// The settings on which modules disagree.
pub fn conflicts<Id>(modules: &[&Call<'_>], id: impl Fn(Row) -> Id) -> Vec<Conflict<Id>> {
    let Some(first) = modules.first().map(|module| &module.parsed) else { return Vec::new() };
    let is_shared = |&row: &Row| first.table.option(row).detail.groups & layout::PER_MODULE == 0;
    let conflict = |row| {
        let values = modules.iter().map(|module| module.parsed.value(row));
        let differs = values.clone().any(|value| value != first.value(row));
        let owned = || values.map(|value| value.map(Value::into_owned)).collect();
        differs.then(|| Conflict { option: id(row), values: owned() })
    };
    first
        .table
        .rows()
        .filter(|&row| first.is_distinct_setting(row))
        .filter(is_shared)
        .filter_map(conflict)
        .collect()
}
