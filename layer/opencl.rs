//! The part of OpenCL's dispatch table that the layer uses, with safe wrappers for its
//! `clGet...Info` queries.

use std::ffi::{c_char, c_void};
use std::ptr;

use crate::message::{Bytes, Device, Log};

pub const SUCCESS: i32 = 0;
pub const INVALID_VALUE: i32 = -30;

const CL_PLATFORM_NAME: u32 = 0x0902;
const CL_DEVICE_NAME: u32 = 0x102B;
const CL_DRIVER_VERSION: u32 = 0x102D;
const CL_DEVICE_PLATFORM: u32 = 0x1031;
const CL_CONTEXT_DEVICES: u32 = 0x1081;
const CL_PROGRAM_DEVICES: u32 = 0x1163;
const CL_PROGRAM_SOURCE: u32 = 0x1164;
const CL_PROGRAM_BUILD_STATUS: u32 = 0x1181;
const CL_PROGRAM_BUILD_LOG: u32 = 0x1183;
const CL_BUILD_SUCCESS: i32 = 0;
const CL_BUILD_ERROR: i32 = -2;

/// An OpenCL object, or a callback's data. One is only ever made from a pointer that the program
/// or the runtime gave us for that purpose, which is why the queries below are safe.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Handle(usize);

impl Handle {
    pub const NULL: Self = Self(0);

    /// The data for a callback of our own.
    pub fn of_ticket(ticket: usize) -> Self {
        Self(ticket)
    }

    pub fn ticket(self) -> usize {
        self.0
    }
}

/// The type of `clBuildProgram`, `clCompileProgram` or `clLinkProgram`. The input is the extra
/// arguments before the callback, `=>`, those after its data, `=>`, and the result.
macro_rules! build_function {
    ($($more:ty),* => $($last:ty),* => $result:ty) => {
        unsafe extern "C-unwind" fn(
            Handle, u32, *const Handle, *const c_char, $($more,)* Option<Notify>, Handle, $($last,)*
        ) -> $result
    };
}

// All are `C-unwind`, so that a C++ exception or a thread's cancellation passes through the layer.
pub type Notify = unsafe extern "C-unwind" fn(program: Handle, data: Handle);
type Build = build_function!(=> => i32);
type Compile = build_function!(u32, *const Handle, *const *const c_char => => i32);
type Link = build_function!(u32, *const Handle => *mut i32 => Handle);
type Info = unsafe extern "C-unwind" fn(Handle, u32, usize, *mut c_void, *mut usize) -> i32;
type BuildInfo =
    unsafe extern "C-unwind" fn(Handle, Handle, u32, usize, *mut c_void, *mut usize) -> i32;

/// The start of `cl_icd_dispatch`. The loader bypasses a layer wherever its table holds NULL.
#[repr(C)]
pub struct Dispatch {
    _0: [usize; 1],
    platform_info: Option<Info>,
    _2: [usize; 1],
    device_info: Option<Info>,
    _4: [usize; 4],
    context_info: Option<Info>,
    _9: [usize; 20],
    release_program: Option<unsafe extern "C-unwind" fn(Handle) -> i32>,
    pub build: Option<Build>,
    _31: [usize; 1],
    program_info: Option<Info>,
    build_info: Option<BuildInfo>,
    _34: [usize; 64],
    pub compile: Option<Compile>,
    pub link: Option<Link>,
}

impl Dispatch {
    pub const ENTRIES: u32 = (size_of::<Self>() / size_of::<usize>()) as u32;

    /// A table with only these three functions.
    pub const fn of(build: Build, compile: Compile, link: Link) -> Self {
        // SAFETY: zero is a valid number, and it is `None` for a function.
        let empty = unsafe { std::mem::zeroed() };
        Self { build: Some(build), compile: Some(compile), link: Some(link), ..empty }
    }

    pub fn device_value(&self, device: Handle, parameter: u32) -> Option<Bytes> {
        value_of(self.device_info, device, parameter)
    }

    /// A value of the device's platform.
    pub fn platform_value(&self, device: Handle, parameter: u32) -> Option<Bytes> {
        let platform = *handles(self.device_value(device, CL_DEVICE_PLATFORM)).first()?;
        value_of(self.platform_info, platform, parameter)
    }

    pub fn describe(&self, device: Handle) -> Device {
        Device {
            platform: text(self.platform_value(device, CL_PLATFORM_NAME)),
            name: text(self.device_value(device, CL_DEVICE_NAME)),
            driver: text(self.device_value(device, CL_DRIVER_VERSION)),
        }
    }

    pub fn context_devices(&self, context: Handle) -> Vec<Handle> {
        handles(value_of(self.context_info, context, CL_CONTEXT_DEVICES))
    }

    pub fn program_devices(&self, program: Handle) -> Vec<Handle> {
        handles(value_of(self.program_info, program, CL_PROGRAM_DEVICES))
    }

    /// Empty for a program that was made from a binary or from IL.
    pub fn source(&self, program: Handle) -> Bytes {
        text(value_of(self.program_info, program, CL_PROGRAM_SOURCE))
    }

    /// The log of each device that lacks a successful build.
    pub fn logs(&self, program: Handle, devices: &[Handle]) -> Vec<Log> {
        let log = |(index, &device)| {
            let ask = self.build_info.filter(|_| program != Handle::NULL)?;
            // SAFETY: both are handles, and `value` passes a buffer with its size.
            let get =
                |name| value(|n, to, size| unsafe { ask(program, device, name, n, to, size) });
            let status = i32::from_ne_bytes(*get(CL_PROGRAM_BUILD_STATUS)?.first_chunk()?);
            (status != CL_BUILD_SUCCESS).then(|| Log {
                device: index,
                has_failed: status == CL_BUILD_ERROR,
                text: text(get(CL_PROGRAM_BUILD_LOG)),
            })
        };
        (0..).zip(devices).filter_map(log).collect()
    }

    /// # Safety
    /// Nothing uses the program afterwards.
    pub unsafe fn release(&self, program: Handle) {
        if let Some(release) = self.release_program.filter(|_| program != Handle::NULL) {
            // SAFETY: promised by the caller.
            unsafe { release(program) };
        }
    }
}

fn value_of(function: Option<Info>, object: Handle, parameter: u32) -> Option<Bytes> {
    let function = function.filter(|_| object != Handle::NULL)?;
    // SAFETY: the object is a handle, and `value` passes a buffer with its size.
    value(|room, buffer, size| unsafe { function(object, parameter, room, buffer, size) })
}

/// Asks for a value's size and then for the value.
fn value(ask: impl Fn(usize, *mut c_void, *mut usize) -> i32) -> Option<Bytes> {
    let (mut size, mut bytes) = (0, Bytes::new());
    if ask(0, ptr::null_mut(), &mut size) != SUCCESS {
        return None;
    }
    bytes.try_reserve_exact(size).ok()?;
    bytes.resize(size, 0);
    (size == 0 || ask(size, bytes.as_mut_ptr().cast(), ptr::null_mut()) == SUCCESS).then_some(bytes)
}

fn text(value: Option<Bytes>) -> Bytes {
    let mut bytes = value.unwrap_or_default();
    bytes.truncate(bytes.iter().position(|&byte| byte == 0).unwrap_or(usize::MAX));
    bytes
}

fn handles(value: Option<Bytes>) -> Vec<Handle> {
    let bytes = value.unwrap_or_default();
    bytes.as_chunks().0.iter().map(|&chunk| Handle(usize::from_ne_bytes(chunk))).collect()
}
