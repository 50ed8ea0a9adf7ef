//! `clopts_check_device`.

use std::ffi::c_char;

use super::outcome::Outcome;
use super::{bytes, create};
use crate::device::Device;

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_check_device(
    result: *const Outcome,
    device: *const c_char,
) -> *mut Outcome {
    // SAFETY: the header asks for null or valid pointers.
    let (outcome, device) = unsafe { (result.as_ref(), bytes(device)) };
    create(|| {
        let device = match Device::parse(&String::from_utf8_lossy(device)) {
            Ok(device) => device,
            Err(errors) => {
                return Outcome::misuse(&format!("the device's description is wrong\n{errors}"));
            }
        };
        let Some((outcome, options)) =
            outcome.and_then(|outcome| Some((outcome, outcome.shipped_options()?)))
        else {
            return Outcome::misuse("clopts_check_device needs a result that was accepted");
        };
        device.check(&options).map_or_else(Outcome::refused, |()| outcome.duplicate())
    })
}
