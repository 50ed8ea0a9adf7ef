//! The layer's connection to optdump: a Unix socket in the folder that this library was loaded
//! from.

use std::ffi::{CStr, OsStr, c_char, c_int, c_void};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::ptr;
use std::time::Duration;

use crate::message::{self, FromLayer, ToLayer};

/// How long the program waits for an optdump that has been stopped or is stuck.
const PATIENCE: Duration = Duration::from_secs(10);

pub struct Connection(UnixStream);

impl Connection {
    pub fn open() -> Option<Self> {
        let stream = UnixStream::connect(own_path()?.with_file_name(message::SOCKET)).ok()?;
        // If the program has closed a standard stream, the socket may have taken its descriptor. A
        // duplicate always gets one above 2.
        let stream = stream.try_clone().ok()?;
        stream.set_read_timeout(Some(PATIENCE)).ok()?;
        stream.set_write_timeout(Some(PATIENCE)).ok()?;
        Some(Self(stream))
    }

    /// Sends a message and waits for the reply. Writing to a closed socket raises no `SIGPIPE`,
    /// because the standard library sends with `MSG_NOSIGNAL`.
    pub fn exchange(&self, message: &FromLayer) -> Option<ToLayer> {
        message::send(&self.0, message).ok()?;
        message::receive(&self.0).ok()
    }
}

/// The file that this library was loaded from.
pub fn own_path() -> Option<&'static Path> {
    /// `Dl_info`.
    #[repr(C)]
    struct Place {
        file: *const c_char,
        rest: [*const c_void; 3],
    }
    unsafe extern "C" {
        fn dladdr(address: *const c_void, place: &mut Place) -> c_int;
    }
    let mut place = Place { file: ptr::null(), rest: [ptr::null(); 3] };
    // SAFETY: the name lives for as long as the library is loaded, and it is never unloaded.
    unsafe {
        let is_found = dladdr(own_path as *const c_void, &mut place) != 0 && !place.file.is_null();
        is_found.then(|| Path::new(OsStr::from_bytes(CStr::from_ptr(place.file).to_bytes())))
    }
}
