//! Applies link options to the modules being linked.

use std::fmt;

use super::{Bucket, Error, Group, OptionId, Options, Owners, Parser, Stage, TABLE};
use crate::engine::entries::Recipient;
use crate::engine::input::{Input, Layer};
use crate::engine::{Escaped, Value, write};

/// One input of `clLinkProgram`.
#[derive(Clone, Copy, Debug)]
pub enum Module<'a> {
    /// A compiled object, with its compile options.
    Object(&'a Options<'a>),
    /// A library.
    Library {
        /// The options that its code was compiled with.
        compiled: &'a Options<'a>,
        /// The options of the link that created it.
        created: &'a Options<'a>,
    },
}

/// The outcome of [`Options::link`].
#[derive(Clone, Debug)]
pub struct Linked {
    /// The options now in force for each module, in order. What the link added lies in a layer
    /// named `link options`.
    pub modules: Vec<Options<'static>>,
    /// The settings on which the modules still disagree.
    pub conflicts: Vec<Conflict>,
}

/// A setting that affects the code of a whole program, but differs between its modules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    /// The setting.
    pub option: OptionId,
    /// Its value in each module, in order.
    pub values: Vec<Option<Value<'static>>>,
}

impl fmt::Display for Conflict {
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

impl Options<'_> {
    /// Applies these link options over the options of each module.
    ///
    /// They apply to every object, and to a library only if it was created with
    /// `-enable-link-options`. A link that itself creates a library changes no module.
    ///
    /// # Errors
    ///
    /// If some options have no [canonical](Self::canonical) form, or together are over the limit.
    pub fn link(&self, modules: &[Module<'_>]) -> Result<Linked, Error> {
        let layer = Layer { name: "link options".into(), text: self.executable_link_options()? };
        let merge = |module: &Module<'_>| {
            let (compiled, is_open) = match *module {
                Module::Object(compiled) => (compiled, true),
                Module::Library { compiled, created } => (compiled, created.enable_link_options()),
            };
            if !is_open || layer.text.is_empty() {
                return Ok(compiled.clone().into_owned());
            }
            let parser = Parser { runtime: None, owners: Owners::all(), ..compiled.parser };
            let parser =
                parser.stage(Stage::Compile).internal(parser.internal || self.parser.internal);
            let input = Input::text(compiled.canonical()?).with_layers(vec![layer.clone()]);
            parser.read(input).map_err(|error| self.parser.refuse(error.diagnostics))
        };
        let modules = modules.iter().map(merge).collect::<Result<Vec<_>, _>>()?;
        Ok(Linked { conflicts: conflicts(&modules), modules })
    }

    fn executable_link_options(&self) -> Result<String, Error> {
        let mut text = String::new();
        if !self.create_library() {
            let rows = Bucket::Link.info().rows;
            for entry in self.parsed().entries_for(rows, Recipient::Parser { legal: rows }) {
                write::push_entry(&mut text, entry)
                    .map_err(|argument| self.inexpressible(&argument))?;
            }
        }
        Ok(text)
    }
}

fn conflicts(modules: &[Options<'_>]) -> Vec<Conflict> {
    let settings = (TABLE.index.stored - Group::PER_MODULE.rows()).iter().map(OptionId::of_row);
    let conflict = |option| {
        let values = modules.iter().map(|module| module.value(option));
        let differs = values.clone().zip(values.clone().skip(1)).any(|(one, next)| one != next);
        let owned = || values.map(|value| value.map(Value::into_owned)).collect();
        differs.then(|| Conflict { option, values: owned() })
    };
    settings.filter_map(conflict).collect()
}
