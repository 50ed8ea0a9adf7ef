//! Checks a value, and holds it without copying its text.

use crate::engine::lex::text::Text;
use crate::engine::table::Syntax;
use crate::engine::table::grammar::{self, ValueFault};
use crate::engine::table::row::{Attributes, Kind, Literal, OptionInfo};
use crate::engine::table::value::Value;

/// A value as the engine passes it around. A [`Value`] is what it becomes for a caller.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Raw<'a> {
    /// As in [`Literal::Number`].
    Number(i64),
    Triple([u32; 3]),
    Text(Text<'a>),
}

impl From<Literal> for Raw<'_> {
    #[inline]
    fn from(literal: Literal) -> Self {
        match literal {
            Literal::Number(number) => Self::Number(number),
            Literal::Text(text) => Self::Text(Text::plain(text.as_bytes())),
        }
    }
}

impl<'a> Raw<'a> {
    /// What one occurrence of an option means, when its value has been checked already.
    #[inline(always)]
    pub(crate) fn of(info: &OptionInfo, syntax: Syntax, text: Option<Text<'a>>) -> Option<Self> {
        match (text, &info.kind) {
            (
                Some(text),
                Kind::Text | Kind::Path | Kind::Macro | Kind::Name | Kind::Toggles { .. },
            ) => Some(Self::Text(text)),
            (Some(text), _) => Self::evaluate(info, syntax, text),
            (None, _) => info.bare.map(Self::from),
        }
    }

    #[inline(never)]
    fn evaluate(info: &OptionInfo, syntax: Syntax, text: Text<'_>) -> Option<Self> {
        text.inspect(|text| match info.kind {
            Kind::Triple => grammar::triple(text).ok().map(Self::Triple),
            _ => grammar::evaluate(info, syntax, text).ok()?.map(Self::Number),
        })?
    }

    /// The form of a caller's value. `None` if a choice is not one of the option's.
    pub(crate) fn of_value(info: &OptionInfo, value: &'a Value<'_>) -> Option<Self> {
        Some(match value {
            Value::Bool(on) => Self::Number((*on).into()),
            Value::Int(number) => Self::Number(*number),
            Value::Choice(name) => Self::Number(
                info.kind.choices().iter().position(|choice| choice.name == *name)? as i64,
            ),
            Value::Text(text) => Self::Text(Text::plain(text.as_bytes())),
            Value::Bytes(bytes) => Self::Text(Text::plain(bytes)),
            Value::Triple(sizes) => Self::Triple(*sizes),
        })
    }

    #[inline]
    pub(crate) fn into_value(self, info: &OptionInfo) -> Value<'a> {
        match self {
            Self::Number(number) => Value::of_literal(&info.kind, Literal::Number(number)),
            Self::Triple(sizes) => Value::Triple(sizes),
            Self::Text(text) => Value::of_bytes(text.decode()),
        }
    }
}

/// Checks a value, or each of its items. Returns its number, if it is to be stored as one, or else
/// the text that is at fault.
#[inline(never)]
pub(crate) fn check<'a>(
    info: &OptionInfo,
    syntax: Syntax,
    internal: bool,
    text: Text<'a>,
) -> Result<Option<i64>, (ValueFault, Text<'a>)> {
    let check_item = |item: Text<'a>| {
        let accept = |is_valid: bool| is_valid.then_some(None).ok_or(ValueFault::Invalid);
        let verdict = match info.kind {
            // These can be of any length, so they are not decoded into a buffer.
            Kind::Macro => accept(grammar::starts_macro(item.start())),
            Kind::Name => accept(grammar::is_name(item.bytes())),
            _ => {
                item.inspect(|item| grammar::evaluate(info, syntax, item)).unwrap_or(accept(false))
            }
        };
        match (verdict, info.kind) {
            (Ok(Some(at)), Kind::Choice(choices)) if choices[at as usize].internal && !internal => {
                Err((ValueFault::Internal, item))
            }
            (verdict, _) => verdict.map_err(|fault| (fault, item)),
        }
    };
    if !info.has(Attributes::COMMAS) {
        return check_item(text);
    }
    let mut rest = Some(text);
    while let Some((item, after)) = rest.map(Text::split_at_comma) {
        if !item.is_empty() || syntax.allows_empty() {
            check_item(item)?;
        }
        rest = after;
    }
    Ok(None)
}
