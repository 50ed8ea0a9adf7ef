//! A table as it is written. `docs/tables.md` explains each field.

use std::fmt;

use ron::value::RawValue;
use serde::Deserialize;
use serde::de::{self, Deserializer};

/// The version of the format that this generator reads.
pub(super) const FORMAT: u32 = 1;

/// Read first, so that a newer file is refused for its version and not for a field.
#[derive(Deserialize)]
#[serde(rename = "Table")]
pub(super) struct Version {
    pub format: u32,
}

#[derive(Deserialize)]
#[serde(rename = "Table", deny_unknown_fields)]
pub(super) struct File<'a> {
    #[serde(rename = "format")]
    pub _format: u32,
    pub title: String,
    pub syntax: Option<Syntax>,
    pub extends: Option<Base>,
    #[serde(default)]
    pub id_prefixes: Vec<String>,
    #[serde(default, borrow)]
    pub groups: Vec<&'a RawValue>,
    #[serde(default, borrow)]
    pub buckets: Vec<&'a RawValue>,
    #[serde(borrow)]
    pub sections: Vec<Section<'a>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub(super) enum Syntax {
    #[default]
    Gnu,
    Llvm,
    OpenCl,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
pub(super) enum Base {
    Standard,
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub(super) enum Droppable {
    Tuning,
    Dump,
    Warning,
    Promise,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Group {
    pub name: String,
    pub help: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Bucket {
    pub name: String,
    #[serde(default)]
    pub holds: Holds,
    pub help: String,
}

#[derive(Default, PartialEq, Deserialize)]
pub(super) enum Holds {
    #[default]
    Forwarded,
    Settings,
    Group(String),
}

/// Rows stay raw at first: their place in the text gives their line, which serde does not.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Section<'a> {
    pub title: String,
    pub owner: Option<String>,
    pub visibility: Option<Visibility>,
    pub droppable: Option<Droppable>,
    #[serde(default)]
    pub groups: Vec<String>,
    #[serde(borrow)]
    pub options: Vec<&'a RawValue>,
}

/// Enough of a row to name it in an error.
#[derive(Deserialize)]
#[serde(rename = "Row")]
pub(super) struct RowName {
    pub name: String,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Row {
    pub name: String,
    pub long: Option<String>,
    pub also: Vec<String>,
    pub id: Option<String>,
    #[serde(rename = "type")]
    pub kind: Type,
    pub form: Form,
    pub value: Option<Need>,
    pub separator: Option<Vec<Separator>>,
    pub placeholder: Option<String>,
    pub default: Option<Literal>,
    pub bare: Option<Literal>,
    pub repeat: Repeat,
    pub ignore_case: bool,
    pub visibility: Option<Visibility>,
    pub groups: Vec<String>,
    pub alias: Vec<Effect>,
    pub implies: Vec<Effect>,
    pub implied_by: Vec<(String, Literal)>,
    pub overrides: Vec<String>,
    pub requires: Vec<String>,
    pub conflicts: Vec<String>,
    pub ignored_with: Vec<String>,
    pub ignored_without: Vec<String>,
    pub to: Option<String>,
    pub prefix: Option<String>,
    pub except: Vec<String>,
    pub extension: Option<String>,
    pub since: Option<String>,
    pub droppable: Option<Droppable>,
    pub deprecated: Option<String>,
    pub help: String,
    /// Whether a choice of another row names this flag as its `synonym`.
    #[serde(skip)]
    pub is_synonym: bool,
}

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) enum Type {
    #[default]
    Flag,
    Bool,
    Uint,
    Int {
        min: i64,
        max: i64,
    },
    Mask(Vec<Choice>),
    Choice(Vec<Choice>),
    Triple,
    Text,
    Path,
    Macro,
    Name,
    Toggles {
        names: Vec<Choice>,
        #[serde(default)]
        on_with: Vec<String>,
    },
    Help,
}

impl Type {
    pub(super) fn choices(&self) -> &[Choice] {
        match self {
            Self::Mask(names) | Self::Choice(names) | Self::Toggles { names, .. } => names,
            _ => &[],
        }
    }

    pub(super) fn is_boolean(&self) -> bool {
        matches!(self, Self::Flag | Self::Bool)
    }

    pub(super) fn is_text(&self) -> bool {
        matches!(self, Self::Text | Self::Path | Self::Macro | Self::Name)
    }
}

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Choice {
    pub name: String,
    pub id: Option<String>,
    pub internal: bool,
    pub owner: Option<String>,
    pub synonym: Option<String>,
    pub forward_as: Option<String>,
    pub extension: Option<String>,
    pub groups: Vec<String>,
    pub help: String,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
pub(super) enum Form {
    #[default]
    Plain,
    Negatable,
    Positional,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
pub(super) enum Need {
    Required,
    Optional,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
pub(super) enum Separator {
    Equals,
    Space,
    Joined,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
pub(super) enum Repeat {
    #[default]
    Last,
    Once,
    Each,
    EachItem,
    EachAndLast,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub(super) enum Visibility {
    #[default]
    Public,
    Support,
    Internal,
}

#[derive(Deserialize)]
pub(super) enum Effect {
    On(String),
    Off(String),
    Set(String, Literal),
    Or(String, u32),
    Pass(String),
    Enable(String, String),
    When(Literal, Box<Effect>),
    Unless(String, Box<Effect>),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Literal {
    Bool(bool),
    Int(i64),
    Text(String),
}

impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => write!(f, "{value}"),
            Self::Int(value) => write!(f, "{value}"),
            Self::Text(value) => write!(f, "{value:?}"),
        }
    }
}

// By hand, because the error for an untagged enum does not say what was expected.
impl<'de> Deserialize<'de> for Literal {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(LiteralVisitor)
    }
}

struct LiteralVisitor;

impl de::Visitor<'_> for LiteralVisitor {
    type Value = Literal;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a boolean, an integer or a string")
    }

    fn visit_bool<E>(self, value: bool) -> Result<Literal, E> {
        Ok(Literal::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Literal, E> {
        Ok(Literal::Int(value))
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Literal, E> {
        value.try_into().map(Literal::Int).map_err(E::custom)
    }

    fn visit_str<E>(self, value: &str) -> Result<Literal, E> {
        Ok(Literal::Text(value.into()))
    }
}
