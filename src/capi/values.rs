//! Reading and changing one option of a result.

use std::ffi::{CStr, c_char, c_int};

use super::outcome::Outcome;
use super::{ask, bytes, guard, store};
use crate::engine::{Attributes, Row, Value};
use crate::standard::Call;

/// What a getter or setter returns.
#[derive(Clone, Copy)]
enum Status {
    Ok = 0,
    Unset = 1,
    NoSuchOption = 2,
    WrongType = 3,
    Refused = 4,
    InvalidValue = 5,
}

impl Outcome {
    /// Only a whole positive name counts: `-fno-bin-exe` would make a boolean's sense unclear.
    fn option(&self, name: &[u8]) -> Result<(&Call<'static>, Row), Status> {
        let call = self.call().ok_or(Status::Refused)?;
        let row = str::from_utf8(name).ok().and_then(|name| call.parsed.table.named(name));
        Ok((call, row.filter(|&row| call.parsed.has(row)).ok_or(Status::NoSuchOption)?))
    }

    fn value(&self, name: &[u8]) -> Result<Value<'_>, Status> {
        let (Call { parsed, .. }, row) = self.option(name)?;
        match parsed.table.option(row) {
            info if info.has(Attributes::STORED) => parsed.value(row).ok_or(Status::Unset),
            info if info.kind.is_boolean() && info.has(Attributes::ACCUMULATES) => {
                Ok(Value::Bool(parsed.is_given(row)))
            }
            _ => Err(Status::WrongType),
        }
    }

    fn string(&self, name: &[u8]) -> Result<&CStr, Status> {
        let value @ (Value::Text(_) | Value::Bytes(_) | Value::Choice(_)) = self.value(name)?
        else {
            return Err(Status::WrongType);
        };
        self.text_of(self.option(name)?.1, || value.into_bytes().into()).ok_or(Status::Unset)
    }

    fn set(&mut self, name: &[u8], value: Option<&[u8]>) -> Result<(), Status> {
        let (call, row) = self.option(name)?;
        let info = call.parsed.table.option(row);
        if !info.has(Attributes::STORED | Attributes::ACCUMULATES) {
            return Err(Status::WrongType);
        }
        let changed = self.derive(call.with_value(row, value).ok_or(Status::InvalidValue)?);
        let parsed = changed.call().ok_or(Status::InvalidValue)?.parsed();
        // Another option may imply this one, and a flag may have no way of being turned off.
        let is_still_on = info.kind.is_boolean() && value == Some(b"0") && parsed.is_on(row);
        if is_still_on || parsed.is_overruled(row) {
            return Err(Status::InvalidValue);
        }
        self.replace(*changed);
        Ok(())
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_is_given(result: *const Outcome, name: *const c_char) -> c_int {
    // SAFETY: the header asks for null or valid pointers.
    unsafe {
        ask(result, 0, |outcome| {
            outcome.option(bytes(name)).ok().map(|(call, row)| call.parsed.is_given(row).into())
        })
    }
}

/// # Safety
/// `result` is null or a live result, `name` is null or a string, and `value` is null or may be
/// written.
unsafe fn get<T>(
    result: *const Outcome,
    name: *const c_char,
    value: *mut T,
    read: impl FnOnce(&Outcome, &[u8]) -> Result<T, Status>,
) -> c_int {
    // SAFETY: promised by the caller.
    unsafe {
        ask(result, Status::Refused, |outcome| {
            Some(
                read(outcome, bytes(name))
                    .map(|found| store(value, found))
                    .err()
                    .unwrap_or(Status::Ok),
            )
        }) as c_int
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_get_bool(
    result: *const Outcome,
    name: *const c_char,
    value: *mut c_int,
) -> c_int {
    let read = |outcome: &Outcome, name: &[u8]| match outcome.value(name)? {
        Value::Bool(on) => Ok(on.into()),
        _ => Err(Status::WrongType),
    };
    // SAFETY: the header asks for null or valid pointers.
    unsafe { get(result, name, value, read) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_get_int(
    result: *const Outcome,
    name: *const c_char,
    value: *mut i64,
) -> c_int {
    let read = |outcome: &Outcome, name: &[u8]| match outcome.value(name)? {
        Value::Int(number) => Ok(number),
        _ => Err(Status::WrongType),
    };
    // SAFETY: the header asks for null or valid pointers.
    unsafe { get(result, name, value, read) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_get_sizes(
    result: *const Outcome,
    name: *const c_char,
    value: *mut [u32; 3],
) -> c_int {
    let read = |outcome: &Outcome, name: &[u8]| match outcome.value(name)? {
        Value::Triple(sizes) => Ok(sizes),
        _ => Err(Status::WrongType),
    };
    // SAFETY: the header asks for null or valid pointers.
    unsafe { get(result, name, value, read) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_get_string(
    result: *const Outcome,
    name: *const c_char,
    value: *mut *const c_char,
) -> c_int {
    // SAFETY: the header asks for null or valid pointers.
    unsafe { get(result, name, value, |outcome, name| outcome.string(name).map(CStr::as_ptr)) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_set(
    result: *mut Outcome,
    name: *const c_char,
    value: *const c_char,
) -> c_int {
    // SAFETY: the header asks for null or valid pointers, and that no other thread uses the result.
    let (outcome, name, value) =
        unsafe { (result.as_mut(), bytes(name), (!value.is_null()).then(|| bytes(value))) };
    let set = || outcome.ok_or(Status::Refused).and_then(|outcome| outcome.set(name, value));
    guard(Status::Refused, || set().err().unwrap_or(Status::Ok)) as c_int
}
