//! One option of a string: how it was written, and what it means.

use std::collections::hash_map::{Entry, HashMap};
use std::ops::Range;
use std::rc::Rc;

use bstr::ByteSlice;

use super::Omission;
use crate::engine::{Droppable, Kind};
use crate::standard::preprocessor::split_name;
use crate::{Bucket, Error, OptionId, Options, Parser, Stage};

#[derive(Clone)]
pub(super) struct Item {
    /// `None` for a word that the table does not know.
    pub option: Option<OptionId>,
    /// The value, without its quotes and escapes.
    pub value: Option<Vec<u8>>,
    /// The item as arguments of a command line, which need no quoting and so mean one thing.
    pub words: Vec<Vec<u8>>,
    pub written: Vec<u8>,
    /// Where it lies in the string.
    pub range: Range<usize>,
    /// The words of the last item about the same subject, if that is a later one.
    successor: Option<Rc<Vec<Vec<u8>>>>,
}

impl Item {
    /// The items of `text`, as `options` read it.
    pub(super) fn all_of(text: &[u8], options: &Options<'_>) -> Vec<Self> {
        let items = options.parsed().tokens().map(|token| {
            let option = token.row().map(OptionId::of_row);
            let value = token.value.map(|value| value.decode().into_owned());
            let (written, range) = (text[token.span.range()].to_vec(), token.span.range());
            let words = match (option.map(OptionId::info), value.clone()) {
                (Some(info), Some(value)) if info.separator() == " " => {
                    vec![info.name.into(), value]
                }
                (Some(info), Some(value)) => {
                    vec![[info.name.as_bytes(), info.separator().as_bytes(), &value].concat()]
                }
                // The written name, because it may be the negative form.
                _ => vec![written.replace("\"", "").replace("'", "")],
            };
            Self { option, value, words, written, range, successor: None }
        });
        items.collect()
    }

    /// Tells each item which later one may replace it.
    pub(super) fn with_successors(mut items: Vec<Self>) -> Vec<Self> {
        let mut last = HashMap::new();
        for item in items.iter_mut().rev() {
            match last.entry(item.subject()) {
                Entry::Occupied(later) => item.successor = Some(Rc::clone(later.get())),
                Entry::Vacant(place) => _ = place.insert(Rc::new(item.words.clone())),
            }
        }
        items
    }

    /// Whether the default reading takes the words for another option. A runtime that lacks `-Wf,`
    /// reads `-Wf,x` as a `-W`.
    pub(super) fn is_mistakable(&self) -> bool {
        let option = self.option.filter(|option| matches!(option.info().kind, Kind::Name));
        option.is_some_and(|it| with_meaning(&self.words, |read| read.is_given(it)) != Ok(true))
    }

    /// Whether the string means the same without this item.
    pub(super) fn is_idle(&self) -> bool {
        let later = self.successor.as_deref().map_or(&[][..], Vec::as_slice);
        let both = [&self.words, later].concat();
        let is_same = |alone: &Options<'_>| {
            with_meaning(&both, |both| both.differences_in_intent(alone).is_empty())
        };
        matches!(with_meaning(later, is_same), Ok(Ok(true)))
    }

    /// What a later item must share with this one to replace it: the option, and a macro's name.
    fn subject(&self) -> (Option<OptionId>, String) {
        let is_macro = self.option.is_some_and(|option| matches!(option.info().kind, Kind::Macro));
        let definition = self.value.as_deref().filter(|_| is_macro).unwrap_or_default();
        (self.option, split_name(definition).0.into())
    }

    /// Why the item cannot change a kernel's results, if it cannot.
    pub(super) fn omission(&self, stage: Stage) -> Option<Omission> {
        use OptionId::{ClStd, Define, FastRelaxedMath, Include, Undefine};
        // An option may have a keyword or a number that only some runtime knows, as `-O9` has.
        let named = || {
            let option = OptionId::find(self.written.to_str().ok()?)?;
            matches!(option.info().kind, Kind::Choice(_) | Kind::Int { .. }).then_some(option)
        };
        match (self.option.or_else(named)?, stage) {
            (Define | Undefine | Include | ClStd, Stage::Link) => Some(Omission::AlreadyCompiled),
            // It also defines a macro, but at link no source is left to see that.
            (FastRelaxedMath, Stage::Link) => Some(Omission::Droppable(Droppable::Promise)),
            (option, _) => option.info().droppable.map(Omission::Droppable),
        }
    }

    /// The arguments of a `-Wf,` list as items of their own, with those that the table knows
    /// under their own names: `-Wf,-DN=4` is a `-D`. Any other item has no parts.
    pub(super) fn parts(&self) -> Option<Vec<Self>> {
        let list = self.value.as_ref().filter(|_| self.option == Some(OptionId::FrontendArg))?;
        let part = |argument: &[u8]| {
            let written = [OptionId::FrontendArg.name().as_bytes(), argument].concat();
            let known = with_meaning(&[argument], |read| {
                // Clang's options and ours are the same only where we pass ours on to clang.
                let is_for_clang =
                    read.bucket(Bucket::Frontend).any(|arg| Vec::from(arg) == argument);
                Self::all_of(argument, read).pop().filter(|_| is_for_clang)
            });
            let item = known.ok().flatten().unwrap_or_else(|| Self {
                value: Some(argument.into()),
                words: vec![written.clone()],
                written: Vec::new(),
                range: 0..0,
                option: self.option,
                successor: None,
            });
            Self { written, range: self.range.clone(), ..item }
        };
        let arguments = list.split_str(",").filter(|argument| !argument.is_empty());
        Some(arguments.map(part).collect::<Vec<_>>()).filter(|parts| !parts.is_empty())
    }
}

/// Reads words with every option allowed, and passes the result to `inspect`.
pub(super) fn with_meaning<T>(
    words: &[impl AsRef<[u8]>],
    inspect: impl FnOnce(&Options<'_>) -> T,
) -> Result<T, Error> {
    let words: Vec<_> = words.iter().map(AsRef::as_ref).collect();
    Ok(inspect(&Parser::new().internal(true).parse_byte_words(&words, &[])?))
}
