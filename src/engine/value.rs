//! A value of any type.

use std::borrow::Cow;
use std::fmt;

use super::grammar;
use super::table::{Kind, Literal, OptionInfo, Syntax};

/// The value of an option, for code that handles all options alike.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value<'a> {
    /// A flag or boolean.
    Bool(bool),
    /// An integer or mask.
    Int(i64),
    /// The table's spelling of a choice.
    Choice(&'static str),
    /// Text, without its quotes.
    Text(Cow<'a, str>),
    /// Three sizes.
    Triple([u32; 3]),
}

impl<'a> Value<'a> {
    /// The value that a [`Literal`] stands for in an option of type `kind`.
    #[inline]
    pub fn of_literal(kind: &Kind, literal: Literal) -> Self {
        match (literal, kind) {
            (Literal::Text(text), _) => Self::Text(text.into()),
            (Literal::Number(number), Kind::Flag | Kind::Bool) => Self::Bool(number != 0),
            (Literal::Number(at), Kind::Choice(choices)) => Self::Choice(choices[at as usize].name),
            (Literal::Number(number), _) => Self::Int(number),
        }
    }

    /// The value of text that has been checked already.
    #[inline(always)]
    pub(crate) fn of_text(info: &OptionInfo, syntax: Syntax, text: Cow<'a, str>) -> Self {
        let typed = match info.kind {
            Kind::Text | Kind::Path | Kind::Macro | Kind::Name | Kind::Toggles { .. } => None,
            Kind::Triple => grammar::triple(&text).ok().map(Self::Triple),
            _ => (grammar::evaluate(info, syntax, &text).ok().flatten())
                .map(|number| Self::of_literal(&info.kind, Literal::Number(number))),
        };
        typed.unwrap_or(Self::Text(text))
    }

    /// The value as a command line spells it.
    #[inline]
    pub fn into_text(self) -> Cow<'a, str> {
        match self {
            Self::Text(text) => text,
            Self::Choice(name) => name.into(),
            other => other.to_string().into(),
        }
    }

    /// The value for a person to read: as it is spelled, except that a boolean is `on` or `off`.
    pub fn describe(&self) -> Cow<'a, str> {
        match self {
            Self::Bool(on) => if *on { "on" } else { "off" }.into(),
            other => other.clone().into_text(),
        }
    }

    /// A copy that borrows nothing.
    pub fn into_owned(self) -> Value<'static> {
        match self {
            Self::Bool(on) => Value::Bool(on),
            Self::Int(number) => Value::Int(number),
            Self::Choice(name) => Value::Choice(name),
            Self::Text(text) => Value::Text(text.into_owned().into()),
            Self::Triple(sizes) => Value::Triple(sizes),
        }
    }

    /// Does what `Display` does, without its overhead when `out` is a `String`.
    #[inline(always)]
    pub(crate) fn write(&self, out: &mut impl fmt::Write) -> fmt::Result {
        match self {
            Self::Bool(on) => out.write_str(if *on { "1" } else { "0" }),
            Self::Int(number) => write!(out, "{number}"),
            Self::Choice(name) => out.write_str(name),
            Self::Text(text) => out.write_str(text),
            Self::Triple([x, y, z]) => write!(out, "{x},{y},{z}"),
        }
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f)
    }
}
