//! A value of any type.

use std::borrow::Cow;
use std::fmt;

use super::row::{Kind, Literal};

/// The value of an option, for code that handles all options alike.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value<'a> {
    /// A flag or boolean.
    Bool(bool),
    /// An integer or mask.
    Int(i64),
    /// The table's spelling of a choice.
    Choice(&'static str),
    /// Text, without its quotes.
    Text(Cow<'a, str>),
    /// Text that is not UTF-8, such as a path in Latin-1.
    Bytes(Cow<'a, [u8]>),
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

    /// [`Text`](Self::Text) if the bytes are UTF-8, and otherwise [`Bytes`](Self::Bytes).
    pub fn of_bytes(bytes: impl Into<Cow<'a, [u8]>>) -> Self {
        match bytes.into() {
            Cow::Borrowed(bytes) => str::from_utf8(bytes)
                .map_or(Self::Bytes(bytes.into()), |text| Self::Text(text.into())),
            Cow::Owned(bytes) => String::from_utf8(bytes).map_or_else(
                |error| Self::Bytes(error.into_bytes().into()),
                |text| Self::Text(text.into()),
            ),
        }
    }

    /// The value as a command line spells it. Bytes that are not UTF-8 become U+FFFD.
    #[inline]
    pub fn into_text(self) -> Cow<'a, str> {
        match self {
            Self::Text(text) => text,
            Self::Choice(name) => name.into(),
            other => other.to_string().into(),
        }
    }

    /// The value as a command line spells it, exactly.
    pub fn into_bytes(self) -> Cow<'a, [u8]> {
        match self {
            Self::Bytes(bytes) => bytes,
            other => match other.into_text() {
                Cow::Borrowed(text) => text.as_bytes().into(),
                Cow::Owned(text) => text.into_bytes().into(),
            },
        }
    }

    /// The value for a person to read: as it is spelled, except that a boolean is `on` or `off`
    /// and that bytes which are not UTF-8 are escaped.
    pub fn describe(&self) -> Cow<'a, str> {
        match self {
            Self::Bool(on) => if *on { "on" } else { "off" }.into(),
            Self::Bytes(bytes) => {
                let chunks = bytes.utf8_chunks();
                chunks
                    .map(|part| format!("{}{}", part.valid(), part.invalid().escape_ascii()))
                    .collect()
            }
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
            Self::Bytes(bytes) => Value::Bytes(bytes.into_owned().into()),
            Self::Triple(sizes) => Value::Triple(sizes),
        }
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(on) => f.write_str(if *on { "1" } else { "0" }),
            Self::Int(number) => write!(f, "{number}"),
            Self::Choice(name) => f.write_str(name),
            Self::Text(text) => f.write_str(text),
            Self::Bytes(bytes) => f.write_str(&String::from_utf8_lossy(bytes)),
            Self::Triple([x, y, z]) => write!(f, "{x},{y},{z}"),
        }
    }
}
