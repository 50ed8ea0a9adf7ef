//! The grammars of values.

use nom::branch::alt;
use nom::character::complete::{alphanumeric1, anychar, char, one_of, satisfy};
use nom::combinator::{all_consuming, opt, peek, rest, success, value};
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::table::{Attributes, Choice, Kind, OptionInfo, Syntax};

/// Why a value was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ValueFault {
    Invalid,
    OutOfRange,
}

type Outcome<'a, T> = IResult<&'a str, T, ()>;

/// Checks a value, or one item of a list. Returns its number, for the types that have one.
pub(crate) fn evaluate(
    info: &OptionInfo,
    syntax: Syntax,
    text: &str,
) -> Result<Option<i64>, ValueFault> {
    let number = match info.kind {
        Kind::Flag | Kind::Bool => boolean(text, syntax).ok_or(ValueFault::Invalid)?.into(),
        Kind::Int { min, max } => in_range(whole(integer(syntax), text)?, min, max)?,
        Kind::Mask(_) => in_range(whole(integer(syntax), text)?, 0, u32::MAX.into())?,
        Kind::Choice(choices) => {
            let find = |same: fn(&str, &str) -> bool| {
                choices.iter().position(|choice| same(choice.name, text))
            };
            let in_any_case =
                || find(str::eq_ignore_ascii_case).filter(|_| info.has(Attributes::IGNORE_CASE));
            // Choices are short and mostly differ at their ends, where `memcmp` would look last.
            find(|name, text| name.len() == text.len() && name.bytes().rev().eq(text.bytes().rev()))
                .or_else(in_any_case)
                .ok_or(ValueFault::Invalid)? as i64
        }
        Kind::Triple => return triple(text).map(|_| None),
        Kind::Toggles { names, .. } => return toggle(names, text).map(|_| None),
        Kind::Macro if !starts_macro(text.chars().next()) => return Err(ValueFault::Invalid),
        Kind::Name if !is_name(text) => return Err(ValueFault::Invalid),
        Kind::Text | Kind::Path | Kind::Macro | Kind::Name => return Ok(None),
    };
    Ok(Some(number))
}

/// Whether a macro's name can start with this character. Clang allows `$` and any letter.
#[inline(always)]
pub(crate) fn starts_macro(first: Option<char>) -> bool {
    first.is_some_and(|first| first.is_alphabetic() || matches!(first, '_' | '$'))
}

fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '#')
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-+=_#.".contains(&byte))
}

fn whole<'a, T>(
    parser: impl Parser<&'a str, Output = T, Error = ()>,
    text: &'a str,
) -> Result<T, ValueFault> {
    let (_, output) = all_consuming(parser).parse(text).map_err(|_| ValueFault::Invalid)?;
    Ok(output)
}

fn boolean(text: &str, syntax: Syntax) -> Option<bool> {
    match (syntax, text) {
        (Syntax::Llvm, "1" | "true" | "True" | "TRUE") => Some(true),
        (Syntax::Llvm, "0" | "false" | "False" | "FALSE") => Some(false),
        (Syntax::Llvm, _) => None,
        (Syntax::Gnu, _) => Some(in_range(whole(integer(syntax), text).ok()?, 0, 1).ok()? == 1),
    }
}

/// An integer as C or LLVM spells it. One that is too large saturates, to fail any range check.
fn integer<'a>(syntax: Syntax) -> impl Fn(&'a str) -> Outcome<'a, i128> {
    move |text| {
        let (text, sign) =
            opt(satisfy(|c| c == '-' || c == '+' && syntax == Syntax::Gnu)).parse(text)?;
        let letter = anychar.map_opt(|letter| match (letter, syntax) {
            ('x' | 'X', _) => Some(16),
            ('b' | 'B', Syntax::Llvm) => Some(2),
            ('o', Syntax::Llvm) => Some(8),
            _ => None,
        });
        let (text, radix) =
            alt((preceded(char('0'), letter), value(8, peek(char('0'))), success(10)))
                .parse(text)?;
        let magnitude = |digits: &str| {
            digits.chars().try_fold(0_u64, |total, digit| {
                let digit = digit.to_digit(radix)?;
                Some(total.saturating_mul(radix.into()).saturating_add(digit.into()))
            })
        };
        let signed = |magnitude| i128::from(magnitude) * if sign == Some('-') { -1 } else { 1 };
        alphanumeric1.map_opt(magnitude).map(signed).parse(text)
    }
}

fn in_range(number: i128, min: i64, max: i64) -> Result<i64, ValueFault> {
    let number = i64::try_from(number).ok().filter(|number| (min..=max).contains(number));
    number.ok_or(ValueFault::OutOfRange)
}

/// `x[,y[,z]]`, padded with 1.
pub(crate) fn triple(text: &str) -> Result<[u32; 3], ValueFault> {
    let more = || opt(preceded(char(','), integer(Syntax::Gnu)));
    let (x, y, z) = whole((integer(Syntax::Gnu), more(), more()), text)?;
    let size = |number: Option<i128>| Ok(in_range(number.unwrap_or(1), 1, u32::MAX.into())? as u32);
    Ok([size(Some(x))?, size(y)?, size(z)?])
}

/// `+NAME` or `-NAME`: whether it turns on, and the position of the name unless that is `all`.
pub(crate) fn toggle(names: &[Choice], text: &str) -> Result<(bool, Option<u8>), ValueFault> {
    let (sign, name) = whole((one_of("+-"), rest), text)?;
    let position = names.iter().position(|known| known.name == name);
    if position.is_none() && name != "all" {
        return Err(ValueFault::Invalid);
    }
    Ok((sign == '+', position.map(|position| position as u8)))
}
