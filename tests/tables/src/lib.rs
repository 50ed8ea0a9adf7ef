//! The generated parsers that the tests use.

/// Each feature of the table format, with nothing of OpenCL.
pub mod toy {
    include!(concat!(env!("OUT_DIR"), "/toy.rs"));
}

/// A runtime with the standard's options, some vendors' and its own.
pub mod acme {
    include!(concat!(env!("OUT_DIR"), "/acme.rs"));
}

/// A table of 600 rows.
pub mod large {
    include!(concat!(env!("OUT_DIR"), "/large.rs"));
}

/// The OpenCL table of release 0.1.0, as a table of a user's own.
pub mod released {
    include!(concat!(env!("OUT_DIR"), "/options.def.rs"));
}
