//! The grammars of values.

use super::Syntax;
use super::row::{Attributes, Choice, Kind, OptionInfo};

/// Why a value was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ValueFault {
    Invalid,
    OutOfRange,
    /// The value is a choice for internal users.
    Internal,
}

/// Checks a value, or one item of a list. Returns its number, for the types that have one.
#[inline]
pub(crate) fn evaluate(
    info: &OptionInfo,
    syntax: Syntax,
    text: &[u8],
) -> Result<Option<i64>, ValueFault> {
    let number = match info.kind {
        Kind::Flag | Kind::Bool => boolean(text, syntax).ok_or(ValueFault::Invalid)?,
        Kind::Int { min, max } => integer(text, syntax, min, max)?,
        Kind::Mask(_) => integer(text, syntax, 0, u32::MAX.into())?,
        Kind::Choice(choices) => {
            let any_case = info.has(Attributes::IGNORE_CASE);
            let same = |(ours, theirs): (u8, &u8)| {
                ours == *theirs || any_case && ours.eq_ignore_ascii_case(theirs)
            };
            // Choices are short and mostly differ at their ends, so they are compared from there.
            let matches = |choice: &Choice| {
                choice.name.len() == text.len() && choice.name.bytes().zip(text).rev().all(same)
            };
            choices.iter().position(matches).ok_or(ValueFault::Invalid)? as i64
        }
        Kind::Triple => return triple(text).map(|_| None),
        Kind::Toggles { names, .. } => return toggle(names, text).map(|_| None),
        Kind::Macro if !starts_macro(text) => return Err(ValueFault::Invalid),
        Kind::Name if !is_name(text.iter().copied()) => return Err(ValueFault::Invalid),
        Kind::Text | Kind::Path | Kind::Macro | Kind::Name => return Ok(None),
    };
    Ok(Some(number))
}

/// Whether `text` starts as a macro's name can. Clang allows `$` and any letter.
#[inline(always)]
pub(crate) fn starts_macro(text: &[u8]) -> bool {
    match text {
        [first, ..] if first.is_ascii_alphabetic() => true,
        [first, ..] if first.is_ascii() => matches!(first, b'_' | b'$'),
        _ => (text[..text.len().min(4)].utf8_chunks().next())
            .is_some_and(|chunk| chunk.valid().starts_with(char::is_alphabetic)),
    }
}

pub(crate) fn is_name(mut text: impl Iterator<Item = u8>) -> bool {
    text.next().is_some_and(|first| first.is_ascii_alphabetic() || first == b'#')
        && text.all(|byte| byte.is_ascii_alphanumeric() || b"-+=_#.".contains(&byte))
}

fn boolean(text: &[u8], syntax: Syntax) -> Option<i64> {
    match (syntax, text) {
        (Syntax::Llvm, b"1" | b"true" | b"True" | b"TRUE") => Some(1),
        (Syntax::Llvm, b"0" | b"false" | b"False" | b"FALSE") => Some(0),
        (Syntax::Llvm, _) => None,
        _ => integer(text, syntax, 0, 1).ok(),
    }
}

/// An integer from `min` to `max`, as C or LLVM spells it.
fn integer(text: &[u8], syntax: Syntax, min: i64, max: i64) -> Result<i64, ValueFault> {
    let is_llvm = syntax == Syntax::Llvm;
    let (sign, text) = match text {
        [b'-', rest @ ..] => (-1, rest),
        [b'+', rest @ ..] if !is_llvm => (1, rest),
        _ => (1, text),
    };
    let (radix, digits) = match text {
        [b'0', b'x' | b'X', digits @ ..] => (16, digits),
        [b'0', b'b' | b'B', digits @ ..] if is_llvm => (2, digits),
        [b'0', b'o', digits @ ..] if is_llvm => (8, digits),
        [b'0', ..] => (8, text),
        _ => (10, text),
    };
    // A number that is too large saturates, and so fails any check of its range.
    let magnitude = digits.iter().try_fold(0_u64, |total, &digit| {
        let digit = char::from(digit).to_digit(radix)?;
        Some(total.saturating_mul(radix.into()).saturating_add(digit.into()))
    });
    let magnitude = magnitude.filter(|_| !digits.is_empty()).ok_or(ValueFault::Invalid)?;
    let number = i64::try_from(i128::from(magnitude) * sign).ok();
    number.filter(|number| (min..=max).contains(number)).ok_or(ValueFault::OutOfRange)
}

/// `x[,y[,z]]`, padded with 1.
pub(crate) fn triple(text: &[u8]) -> Result<[u32; 3], ValueFault> {
    let mut parts = text.split(|&byte| byte == b',');
    let mut size =
        || parts.next().map_or(Ok(1), |part| integer(part, Syntax::Gnu, 1, u32::MAX.into()));
    let sizes @ [x, y, z] = [size(), size(), size()];
    if parts.next().is_some() || sizes.contains(&Err(ValueFault::Invalid)) {
        return Err(ValueFault::Invalid);
    }
    Ok([x? as u32, y? as u32, z? as u32])
}

/// `+NAME` or `-NAME`: whether it turns on, and the position of the name unless that is `all`.
pub(crate) fn toggle(names: &[Choice], text: &[u8]) -> Result<(bool, Option<usize>), ValueFault> {
    let [sign @ (b'+' | b'-'), name @ ..] = text else { return Err(ValueFault::Invalid) };
    let position = names.iter().position(|known| known.name.as_bytes() == name);
    if position.is_none() && name != b"all" {
        return Err(ValueFault::Invalid);
    }
    Ok((*sign == b'+', position))
}
