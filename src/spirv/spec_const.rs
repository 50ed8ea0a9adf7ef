//! Parses, checks and writes the `ID:TYPE:VALUE` entries of `--spec-const`, which set a SPIR-V
//! module's specialization constants.

use std::collections::BTreeMap;
use std::fmt;
use std::num::FpCategory;

use half::f16;
use nom::bytes::complete::take_till1;
use nom::character::complete::{char, u32 as decimal};
use nom::combinator::rest;
use nom::{IResult, Parser};

use super::{Builder, OptionId, Options};
use crate::engine::Problems;
use crate::engine::escape::Quoted;
use crate::engine::{Code, Diagnostics, Severity};

/// A value for one specialization constant. `Display` gives `id:type:value`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpecConstant {
    /// The constant's `SpecId`.
    pub id: u32,
    /// Its value.
    pub value: SpecValue,
}

/// A typed value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SpecValue {
    /// `i1`.
    Bool(bool),
    /// `i8`.
    I8(u8),
    /// `i16`.
    I16(u16),
    /// `i32`.
    I32(u32),
    /// `i64`.
    I64(u64),
    /// `f16`, as its bits.
    F16(u16),
    /// `f32`.
    F32(f32),
    /// `f64`.
    F64(f64),
}

/// A specialization constant that a module declares, as `--spec-const-info` lists it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ModuleConstant {
    /// Its `SpecId`.
    pub id: u32,
    /// Its size in bytes.
    pub size: usize,
}

impl SpecValue {
    /// The size in bytes.
    pub fn size(self) -> usize {
        match self {
            Self::Bool(_) | Self::I8(_) => 1,
            Self::I16(_) | Self::F16(_) => 2,
            Self::I32(_) | Self::F32(_) => 4,
            Self::I64(_) | Self::F64(_) => 8,
        }
    }

    /// The value's bits, zero-extended to 64.
    pub fn bits(self) -> u64 {
        match self {
            Self::Bool(value) => value.into(),
            Self::I8(value) => value.into(),
            Self::I16(bits) | Self::F16(bits) => bits.into(),
            Self::I32(value) => value.into(),
            Self::I64(value) => value,
            Self::F32(value) => value.to_bits().into(),
            Self::F64(value) => value.to_bits(),
        }
    }
}

/// A float is written in decimal where possible, because release 15 of the translator cannot read
/// the `0x` form. Only subnormals, infinities and NaNs are written as bits.
impl fmt::Display for SpecConstant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (id, width, bits) = (self.id, self.value.size() * 8, self.value.bits());
        match self.value {
            SpecValue::Bool(_) => write!(f, "{id}:i1:{bits}"),
            SpecValue::F16(half) if is_ordinary(f16::from_bits(half).classify()) => {
                write!(f, "{id}:f16:{:?}", f16::from_bits(half).to_f64())
            }
            SpecValue::F32(value) if is_ordinary(value.classify()) => {
                write!(f, "{id}:f32:{value:?}")
            }
            SpecValue::F64(value) if is_ordinary(value.classify()) => {
                write!(f, "{id}:f64:{value:?}")
            }
            SpecValue::F16(_) | SpecValue::F32(_) | SpecValue::F64(_) => {
                write!(f, "{id}:f{width}:{bits:#x}")
            }
            _ => write!(f, "{id}:i{width}:{bits}"),
        }
    }
}

fn is_ordinary(category: FpCategory) -> bool {
    matches!(category, FpCategory::Normal | FpCategory::Zero)
}

/// An error's code, and what is wrong with the entry.
type Fault = (Code, &'static str);

const TOO_LARGE: Fault = (Code::OutOfRange, "the value does not fit its type");

fn entry(text: &str) -> Result<SpecConstant, Fault> {
    let fields: IResult<_, _, ()> =
        (decimal, char(':'), take_till1(|c| c == ':'), char(':'), rest).parse(text);
    let (_, (id, _, kind, _, value)) = fields
        .map_err(|_| (Code::InvalidValue, "write ID:TYPE:VALUE, with a 32-bit decimal ID"))?;
    let value = match kind {
        "i1" => SpecValue::Bool(
            Some(integer::<u8>(value, 10)?).filter(|&bit| bit < 2).ok_or(TOO_LARGE)? == 1,
        ),
        "i8" => SpecValue::I8(integer(value, 10)?),
        "i16" => SpecValue::I16(integer(value, 10)?),
        "i32" => SpecValue::I32(integer(value, 10)?),
        "i64" => SpecValue::I64(integer(value, 10)?),
        "f16" | "f32" | "f64" => float(kind, value)?,
        _ => {
            return Err((
                Code::InvalidValue,
                "the type must be i1, i8, i16, i32, i64, f16, f32 or f64",
            ));
        }
    };
    Ok(SpecConstant { id, value })
}

fn integer<T: TryFrom<u64>>(digits: &str, radix: u32) -> Result<T, Fault> {
    if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
        let expected = if radix == 10 {
            "the value must be unsigned and decimal"
        } else {
            "0x needs hexadecimal digits"
        };
        return Err((Code::InvalidValue, expected));
    }
    u64::from_str_radix(digits, radix).ok().and_then(|wide| wide.try_into().ok()).ok_or(TOO_LARGE)
}

fn float(kind: &str, text: &str) -> Result<SpecValue, Fault> {
    if let Some(bits) = text.strip_prefix("0x") {
        return Ok(match kind {
            "f16" => SpecValue::F16(integer(bits, 16)?),
            "f32" => SpecValue::F32(f32::from_bits(integer(bits, 16)?)),
            _ => SpecValue::F64(f64::from_bits(integer(bits, 16)?)),
        });
    }
    let invalid = |_| (Code::InvalidValue, "the value must be a decimal number, or bits after 0x");
    let wide: f64 = text.parse().map_err(invalid)?;
    let (half, single) = (f16::from_f64(wide), text.parse::<f32>().map_err(invalid)?);
    let (value, category) = match kind {
        "f16" => (SpecValue::F16(half.to_bits()), half.classify()),
        "f32" => (SpecValue::F32(single), single.classify()),
        _ => (SpecValue::F64(wide), wide.classify()),
    };
    // The translator refuses an underflow as it does an overflow.
    let mantissa = text.split(['e', 'E']).next().unwrap_or_default();
    let is_nonzero_number = mantissa.contains(|digit| matches!(digit, '1'..='9'));
    if is_nonzero_number && category != FpCategory::Normal {
        return Err(TOO_LARGE);
    }
    Ok(value)
}

fn entries(text: &str) -> impl Iterator<Item = &str> {
    text.split(' ').filter(|entry| !entry.is_empty())
}

impl Options<'_> {
    /// The text of `--spec-const`, unless the translator ignores it.
    fn effective_spec_const(&self) -> std::borrow::Cow<'_, str> {
        self.spec_const().filter(|_| self.reverse()).unwrap_or_default()
    }

    pub(super) fn check_spec_const_syntax(&self, errors: &mut Problems) {
        errors.extend(entries(&self.effective_spec_const()).filter_map(|text| {
            let (code, reason) = entry(text).err()?;
            Some(self.problem(
                OptionId::SpecConst,
                code,
                format!("in the constant {}, {reason}", Quoted(text)),
            ))
        }));
    }

    /// The values that `--spec-const` gives, by rising id. The last entry for an id wins.
    pub fn spec_constants(&self) -> Vec<SpecConstant> {
        let text = self.effective_spec_const();
        let valid = entries(&text).filter_map(|text| entry(text).ok());
        let mut by_id = BTreeMap::new();
        by_id.extend(valid.map(|constant| (constant.id, constant)));
        by_id.into_values().collect()
    }

    /// Checks that the module has each constant, and at the size of the type given for it.
    pub fn check_spec_constants(&self, module: &[ModuleConstant]) -> Result<(), Diagnostics> {
        let sizes: BTreeMap<_, _> =
            module.iter().map(|constant| (constant.id, constant.size)).collect();
        let mut errors = Problems::default();
        errors.extend(entries(&self.effective_spec_const()).filter_map(|text| {
            let SpecConstant { id, value } = entry(text).ok()?;
            let reason = match sizes.get(&id) {
                None => format!("the module has no constant with id {id}"),
                Some(&size) if size == value.size() => return None,
                Some(size) => {
                    format!("the type has {} bytes, but the module's has {size}", value.size())
                }
            };
            Some(self.problem(
                OptionId::SpecConst,
                Code::InvalidValue,
                format!("in the constant {}, {reason}", Quoted(text)),
            ))
        }));
        if errors.is_empty() {
            Ok(())
        } else {
            Err(errors.report(Severity::Error, &self.parsed.input))
        }
    }
}

impl Builder {
    /// Sets `--spec-const` from typed values.
    pub fn spec_constants(&mut self, constants: &[SpecConstant]) -> &mut Self {
        self.spec_const(&constants.iter().map(ToString::to_string).collect::<Vec<_>>().join(" "))
    }
}
