//! The messages between the loader layer and `optdump run`.

#![no_main]

use clopts::watch::message::{FromLayer, ToLayer, Wire, receive, send};

/// A message has one encoding, so whatever is read is written back the same.
fn check<T: Wire>(frame: &[u8]) {
    if let Ok(message) = receive::<T>(frame) {
        let mut written = Vec::new();
        send(&mut written, &message).unwrap();
        assert!(frame.starts_with(&written));
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let framed = [&(bytes.len() as u32).to_le_bytes(), bytes].concat();
    for frame in [bytes, &framed] {
        check::<FromLayer>(frame);
        check::<ToLayer>(frame);
    }
});
