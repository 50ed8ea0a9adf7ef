//! One option, as its table describes it.

use super::Row;

/// One row of a table.
#[derive(Debug)]
pub struct OptionInfo {
    /// The usual spelling, with its dashes.
    pub name: &'static str,
    /// A second spelling.
    pub long: Option<&'static str>,
    /// Further spellings, which help does not list.
    pub also: &'static [&'static str],
    /// The spelling that turns a flag off.
    pub negated: Option<&'static str>,
    /// What stands for the value in help.
    pub placeholder: &'static str,
    /// What the option does.
    pub help: &'static str,
    /// The heading under which help lists the option.
    pub section: &'static str,
    /// Who defined the option, unless it is standard.
    pub owner: Option<&'static str>,
    /// The extension that the option needs.
    pub extension: Option<&'static str>,
    /// The version of its specification that introduced the option.
    pub since: Option<&'static str>,
    /// Why leaving the option out cannot change a program's results, if that is so.
    pub droppable: Option<Droppable>,
    /// Why the option should no longer be used.
    pub deprecated: Option<&'static str>,
    /// The type of its value.
    pub kind: Kind,
    /// How it is spelled and what repeating it does.
    pub attributes: Attributes,
    /// Who it is meant for.
    pub visibility: Visibility,
    /// Its value when it is not given.
    pub default: Option<Literal>,
    /// Its value when it is given without one.
    pub bare: Option<Literal>,
    /// What it stands for, if it is an alias; otherwise what it implies.
    pub effects: &'static [Effect],
    /// Rows that must be on as well.
    pub requires: &'static [Row],
    /// Rows that must not be on as well.
    pub conflicts: &'static [Row],
    /// Rows that make this one do nothing.
    pub ignored_with: &'static [Row],
    /// Rows without which this one does nothing.
    pub ignored_without: &'static [Row],
    /// The tool that its text goes to.
    pub forward: Option<Forward>,
    #[doc(hidden)]
    pub detail: Detail,
}

/// What only the engine needs to know about a row.
#[derive(Clone, Copy, Debug)]
pub struct Detail {
    /// The cell of a result that holds the value, unless that is a boolean.
    pub cell: u32,
    /// One bit for each group that the row is in.
    pub groups: u32,
    /// The bit of the row's owner, or 0 if it has none.
    pub owner: u32,
    /// One bit for each bucket that holds the row as a setting, and from bit 32 on, as items.
    pub buckets: u64,
    /// The bits of a mask that anyone may set.
    pub public_bits: u32,
    /// The aliases that set this row.
    pub aliases: &'static [Row],
    /// The rows whose items can undo this setting, so that the order between them matters.
    pub overridden_by: &'static [Row],
}

/// The ways in which an option can be without effect on what a program computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Droppable {
    /// It changes only how fast the code or the build is.
    Tuning,
    /// It keeps intermediate files, or records information for a debugger or profiler.
    Dump,
    /// It changes only what the compiler reports.
    Warning,
    /// It permits optimisations, which a compiler need not make.
    Promise,
}

impl Droppable {
    /// Why the option cannot change a kernel's results, as a sentence with no full stop.
    pub fn reason(self) -> &'static str {
        match self {
            Self::Tuning => "it only affects speed",
            Self::Dump => "it only keeps files or information for tools",
            Self::Warning => "it only affects what the compiler reports",
            Self::Promise => "it only permits optimisation",
        }
    }
}

/// Where an occurrence of an option has its value.
pub(crate) enum ValuePlace {
    /// It has none, and needs none.
    None,
    /// In the rest of the word.
    Rest,
    NextWord,
    /// The option cannot be written so.
    Wrong,
}

impl OptionInfo {
    /// Where the value is, if the name is followed by `=`, or by anything at all, or by neither.
    #[inline(always)]
    pub(crate) fn value_place(&self, equals: bool, has_rest: bool) -> ValuePlace {
        match self.kind {
            Kind::Flag if !equals => ValuePlace::None,
            Kind::Flag => ValuePlace::Wrong,
            _ if equals && !self.has(Attributes::EQUALS) => ValuePlace::Wrong,
            _ if equals || has_rest && self.has(Attributes::JOINED) => ValuePlace::Rest,
            _ if self.has(Attributes::OPTIONAL) => ValuePlace::None,
            _ if self.has(Attributes::SPACE) => ValuePlace::NextWord,
            _ => ValuePlace::Wrong,
        }
    }

    /// A row that says nothing, for generated code to start from.
    #[doc(hidden)]
    pub const BLANK: Self = Self {
        name: "",
        long: None,
        also: &[],
        negated: None,
        placeholder: "",
        help: "",
        section: "",
        owner: None,
        extension: None,
        since: None,
        droppable: None,
        deprecated: None,
        kind: Kind::Text,
        attributes: Attributes::empty(),
        visibility: Visibility::Public,
        default: None,
        bare: None,
        effects: &[],
        requires: &[],
        conflicts: &[],
        ignored_with: &[],
        ignored_without: &[],
        forward: None,
        detail: Detail {
            cell: 0,
            groups: 0,
            owner: 0,
            buckets: 0,
            public_bits: 0,
            aliases: &[],
            overridden_by: &[],
        },
    };

    /// Every name of the option.
    pub fn spellings(&self) -> impl Iterator<Item = &'static str> + Clone + use<> {
        self.listed_spellings().chain(self.also.iter().copied())
    }

    /// The names that help lists.
    pub(crate) fn listed_spellings(&self) -> impl Iterator<Item = &'static str> + Clone + use<> {
        let name = (!self.has(Attributes::POSITIONAL)).then_some(self.name);
        [name, self.negated, self.long].into_iter().flatten()
    }

    /// Whether it has any of `attributes`.
    #[inline]
    pub fn has(&self, attributes: Attributes) -> bool {
        self.attributes.intersects(attributes)
    }

    /// What one occurrence does as an alias. It passes text on only if it has some, or a bare value.
    #[inline]
    pub(crate) fn expansion(
        &self,
        has_text: bool,
    ) -> impl Iterator<Item = &'static Effect> + use<> {
        let (effects, has_value) = (self.effects, has_text || self.bare.is_some());
        let effects = if self.has(Attributes::ALIAS) { effects } else { &[] };
        effects.iter().filter(move |effect| effect.action != Action::Pass || has_value)
    }

    /// Whether the row is a flag that is another name for one value of another option.
    #[inline]
    pub(crate) fn is_synonym(&self) -> bool {
        self.attributes.contains(Attributes::ALIAS.union(Attributes::STORED))
    }
}

bitflags::bitflags! {
    /// The yes-or-no properties of a row.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Attributes: u32 {
        /// The value may follow an equals sign.
        const EQUALS = 1;
        /// The value may be the next word.
        const SPACE = 1 << 1;
        /// The value may follow the name directly.
        const JOINED = 1 << 2;
        /// The value may be left out.
        const OPTIONAL = 1 << 3;
        /// The option is a word with no name.
        const POSITIONAL = 1 << 4;
        /// A result holds one final value for it.
        const STORED = 1 << 5;
        /// Every occurrence is kept, in order.
        const ACCUMULATES = 1 << 6;
        /// Commas split the value into items.
        const COMMAS = 1 << 7;
        /// A second occurrence is an error.
        const ONCE = 1 << 8;
        /// Choices match in either letter case.
        const IGNORE_CASE = 1 << 9;
        /// It stands for other options.
        const ALIAS = 1 << 10;
        /// It is a boolean that starts out on.
        const ON_BY_DEFAULT = 1 << 11;
        /// It implies other options.
        const IMPLIES = 1 << 12;
        /// It requires, or conflicts with, other options.
        const CONSTRAINED = 1 << 13;
        /// Its items can undo a setting.
        const OVERRIDES = 1 << 14;
        /// Only internal users may give it.
        const INTERNAL = 1 << 15;
        /// An alias sets it.
        const ALIASED = 1 << 16;
        /// It is a stored flag, or a list of text whose values are joined or follow a space; and
        /// it has no rule of its own for being read or written.
        const SIMPLE = 1 << 17;
    }
}

/// The type of an option's value.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Kind {
    /// No value: the name turns it on.
    Flag,
    /// On or off, given as a value.
    Bool,
    /// An integer in a range.
    Int {
        /// The lowest value allowed.
        min: i64,
        /// The highest value allowed.
        max: i64,
    },
    /// A 32-bit number whose bits have names, listed from the lowest.
    Mask(&'static [Choice]),
    /// One word of a list.
    Choice(&'static [Choice]),
    /// One to three positive 32-bit numbers with commas between, padded with 1.
    Triple,
    /// Any text.
    Text,
    /// A file or directory.
    Path,
    /// A C macro definition.
    Macro,
    /// A word that starts with a letter and holds no comma, space or quote.
    Name,
    /// `+NAME`, `-NAME`, `+all` or `-all`, applied from left to right.
    Toggles {
        /// The names.
        names: &'static [Choice],
        /// Rows that make every name start out on.
        on_with: &'static [Row],
    },
}

impl Kind {
    /// The choices, bits or toggles that the type names.
    pub fn choices(&self) -> &'static [Choice] {
        match *self {
            Self::Mask(names) | Self::Choice(names) | Self::Toggles { names, .. } => names,
            _ => &[],
        }
    }

    #[inline]
    pub(crate) fn is_boolean(&self) -> bool {
        matches!(self, Self::Flag | Self::Bool)
    }
}

/// A named value, bit or toggle.
#[derive(Debug)]
pub struct Choice {
    /// Its spelling.
    pub name: &'static str,
    /// What it means; may be empty.
    pub help: &'static str,
    /// Whether only internal users may have it.
    pub internal: bool,
    /// Its spelling in the bucket that the option is forwarded to.
    pub forward_as: &'static str,
    /// The extension that it needs.
    pub extension: Option<&'static str>,
    /// The bits of the table's groups that it belongs to.
    pub groups: u32,
}

/// Who an option is for, and so which tier of help lists it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Visibility {
    /// For everyone.
    Public,
    /// Accepted from everyone, but listed only on request.
    Support,
    /// Refused unless the caller turns internal options on.
    Internal,
}

/// A value that a table states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Literal {
    /// An integer, a boolean as 0 or 1, or the position of a choice.
    Number(i64),
    /// Text.
    Text(&'static str),
}

/// What one option does to another.
#[derive(Clone, Copy, Debug)]
pub struct Effect {
    /// The row that changes.
    pub target: Row,
    /// How it changes.
    pub action: Action,
    /// The value, as in [`Literal::Number`], that the acting option must have.
    pub when: Option<i64>,
    /// A row that prevents the effect when it is on.
    pub unless: Option<Row>,
}

/// The change that an [`Effect`] makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// Gives the target a value, as in [`Literal::Number`].
    Set(i64),
    /// Turns these bits on in the target.
    Or(i64),
    /// Gives the target the alias's own value, if it has one.
    Pass,
    /// Turns on the toggle at this position.
    Enable(u8),
}

/// Where an option's text goes.
#[derive(Debug)]
pub struct Forward {
    /// The name of the bucket.
    pub bucket: &'static str,
    /// What it is called there, if not by its own name.
    pub prefix: Option<&'static str>,
    /// Values that are accepted but not passed on.
    pub except: &'static [&'static str],
    #[doc(hidden)]
    pub position: u8,
}
