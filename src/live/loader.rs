//! The binding to the OpenCL loader, which is opened at run time so that optdump works without one.
//!
//! A runtime can crash or hang in any of these calls, so only worker processes make them.

use std::ffi::{CString, c_char, c_void};
use std::ptr::{null, null_mut};

use libloading::Library;

use super::info::DeviceInfo;
use super::{Answer, Error, Question};
use crate::Stage;

type Handle = *mut c_void;
type Null = *const c_void;

#[cfg(windows)]
const LIBRARY: &str = "OpenCL.dll";
#[cfg(target_vendor = "apple")]
const LIBRARY: &str = "/System/Library/Frameworks/OpenCL.framework/OpenCL";
#[cfg(target_os = "android")]
const LIBRARY: &str = "libOpenCL.so";
#[cfg(not(any(windows, target_vendor = "apple", target_os = "android")))]
const LIBRARY: &str = "libOpenCL.so.1";

const DEVICE_TYPE_ALL: u64 = 0xFFFF_FFFF;
const PROGRAM_BUILD_LOG: u32 = 0x1183;

/// Declares the loader's functions with the types that `CL/cl.h` gives them.
macro_rules! functions {
    ($($field:ident = $symbol:literal ($($argument:ty),*) -> $result:ty;)*) => {
        /// The system's OpenCL library.
        pub struct Loader {
            $($field: unsafe extern "system" fn($($argument),*) -> $result,)*
        }

        impl Loader {
            /// Opens the library. It is never closed, as runtimes leave threads running in it.
            pub fn open() -> Result<Self, Error> {
                let missing = |error: libloading::Error| {
                    let cause = std::error::Error::source(&error);
                    Error::NoLoader(cause.map_or(error.to_string(), ToString::to_string))
                };
                // SAFETY: this is the system's OpenCL library, and each symbol has the type above.
                unsafe {
                    let library = Box::leak(Box::new(Library::new(LIBRARY).map_err(missing)?));
                    Ok(Self { $($field: *library.get($symbol).map_err(missing)?,)* })
                }
            }
        }
    };
}

functions! {
    platforms = "clGetPlatformIDs"(u32, *mut Handle, *mut u32) -> i32;
    devices = "clGetDeviceIDs"(Handle, u64, u32, *mut Handle, *mut u32) -> i32;
    platform_info = "clGetPlatformInfo"(Handle, u32, usize, *mut u8, *mut usize) -> i32;
    device_info = "clGetDeviceInfo"(Handle, u32, usize, *mut u8, *mut usize) -> i32;
    create_context = "clCreateContext"(Null, u32, *const Handle, Null, Null, *mut i32) -> Handle;
    create_program = "clCreateProgramWithSource"
        (Handle, u32, *const *const u8, *const usize, *mut i32) -> Handle;
    build = "clBuildProgram"(Handle, u32, *const Handle, *const c_char, Null, Null) -> i32;
    compile = "clCompileProgram"
        (Handle, u32, *const Handle, *const c_char, u32, Null, Null, Null, Null) -> i32;
    link = "clLinkProgram"
        (Handle, u32, *const Handle, *const c_char, u32, *const Handle, Null, Null, *mut i32)
        -> Handle;
    build_info = "clGetProgramBuildInfo"(Handle, Handle, u32, usize, *mut u8, *mut usize) -> i32;
    release_program = "clReleaseProgram"(Handle) -> i32;
}

/// Runs a query twice: for the number of items, and then for the items.
fn query<T: Clone, N: Copy + Default + TryInto<usize>>(
    blank: T,
    call: impl Fn(N, *mut T, *mut N) -> i32,
) -> Option<Vec<T>> {
    let mut count = N::default();
    (call(N::default(), null_mut(), &raw mut count) == 0).then_some(())?;
    let mut items = vec![blank; count.try_into().ok()?];
    (items.is_empty() || call(count, items.as_mut_ptr(), null_mut()) == 0).then_some(items)
}

impl Loader {
    /// Every device of every platform, in the loader's order.
    pub fn devices(&self) -> Vec<Device<'_>> {
        // SAFETY, for every `query`: it passes a buffer of the length that it states, or none.
        let platforms = query(null_mut(), |n, list, all| unsafe { (self.platforms)(n, list, all) });
        let devices_of = |platform| {
            let ids = query(null_mut(), |n, list, all| unsafe {
                (self.devices)(platform, DEVICE_TYPE_ALL, n, list, all)
            });
            ids.into_iter().flatten().map(move |id| Device { loader: self, platform, id })
        };
        platforms.into_iter().flatten().flat_map(devices_of).collect()
    }
}

/// One installed device.
#[derive(Clone, Copy)]
pub struct Device<'l> {
    loader: &'l Loader,
    platform: Handle,
    id: Handle,
}

impl<'l> Device<'l> {
    /// What the device reports about itself.
    pub fn info(&self) -> DeviceInfo {
        let Self { loader, platform, id } = *self;
        // SAFETY: the loader gave out both handles.
        DeviceInfo::query(
            |key| {
                query(0, |n, to, all| unsafe { (loader.platform_info)(platform, key, n, to, all) })
            },
            |key| query(0, |n, to, all| unsafe { (loader.device_info)(id, key, n, to, all) }),
        )
    }

    /// Makes a context for the device, which lasts until the process ends.
    pub fn open(self) -> Result<Context<'l>, Error> {
        let mut code = 0;
        // SAFETY: the list holds the one device that the count states.
        let handle = unsafe {
            (self.loader.create_context)(null(), 1, &self.id, null(), null(), &raw mut code)
        };
        check("clCreateContext", code)?;
        Ok(Context { device: self, handle, object: None })
    }
}

/// A device that is ready to build programs.
pub struct Context<'l> {
    device: Device<'l>,
    handle: Handle,
    /// The source that was linked last and its compiled object, since most links share one.
    object: Option<(String, Program<'l>)>,
}

impl<'l> Context<'l> {
    /// Makes the call of the question's stage. A link takes the source compiled with no options.
    pub fn ask(&mut self, question: &Question) -> Result<Answer, Error> {
        let options = CString::new(&*question.options)
            .map_err(|_| Error::Failed("a NUL byte cannot be passed to a runtime".into()))?;
        let Device { loader, id, .. } = self.device;
        if question.stage != Stage::Link {
            let program = self.program(&question.source)?;
            let code = program.translate(question.stage, &options);
            return Ok(Answer::Returned { code, log: program.log() });
        }
        let object = match self.object.take() {
            Some((source, object)) if source == question.source => object,
            _ => {
                let object = self.program(&question.source)?;
                check("clCompileProgram", object.translate(Stage::Compile, &CString::default()))?;
                object
            }
        };
        let (mut code, options, input) = (0, options.as_ptr(), &object.handle);
        // SAFETY: each list holds the one live handle that its count states.
        let handle = unsafe {
            (loader.link)(self.handle, 1, &id, options, 1, input, null(), null(), &raw mut code)
        };
        let log = (!handle.is_null()).then(|| Program { device: self.device, handle }.log());
        self.object = Some((question.source.clone(), object));
        Ok(Answer::Returned { code, log: log.unwrap_or_default() })
    }

    fn program(&self, source: &str) -> Result<Program<'l>, Error> {
        let (mut code, create) = (0, self.device.loader.create_program);
        // SAFETY: there is one piece of source, and its length is given.
        let handle =
            unsafe { create(self.handle, 1, &source.as_ptr(), &source.len(), &raw mut code) };
        check("clCreateProgramWithSource", code)?;
        Ok(Program { device: self.device, handle })
    }
}

struct Program<'l> {
    device: Device<'l>,
    handle: Handle,
}

impl Program<'_> {
    /// Builds or compiles it, and returns the call's code.
    fn translate(&self, stage: Stage, options: &CString) -> i32 {
        let (Device { loader, id, .. }, options) = (self.device, options.as_ptr());
        // SAFETY: the program is live, the list holds one device, and the options end in a NUL.
        unsafe {
            if stage == Stage::Build {
                (loader.build)(self.handle, 1, &id, options, null(), null())
            } else {
                (loader.compile)(self.handle, 1, &id, options, 0, null(), null(), null(), null())
            }
        }
    }

    fn log(&self) -> String {
        let Device { loader, id, .. } = self.device;
        // SAFETY: the program is live.
        let log = query(0, |n, to, all| unsafe {
            (loader.build_info)(self.handle, id, PROGRAM_BUILD_LOG, n, to, all)
        });
        String::from_utf8_lossy(&log.unwrap_or_default()).trim_end_matches('\0').into()
    }
}

impl Drop for Program<'_> {
    fn drop(&mut self) {
        // SAFETY: this is the only reference to a live program.
        unsafe { (self.device.loader.release_program)(self.handle) };
    }
}

fn check(call: &str, code: i32) -> Result<(), Error> {
    if code == 0 { Ok(()) } else { Err(Error::Failed(format!("{call} returned {code}"))) }
}
