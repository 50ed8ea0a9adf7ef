//! `optdump run`: runs a program, and explains, repairs or records its OpenCL builds.
//!
//! The program runs with our loader layer (see `layer/`) in `OPENCL_LAYERS`. For each build,
//! compile or link, a *call*, the layer connects to optdump, which makes all the decisions:
//!
//! - `folder` and `program` set the layer up and run the program;
//! - `conversation` takes one call from its start to its end, and `policy` chooses its options;
//! - `session` hands each finished `Call` to `explain`, `recorder` and `summary`.

mod call;
mod conversation;
mod diagnosis;
mod dump;
mod explain;
mod folder;
mod policy;
mod program;
mod recorder;
mod seen;
mod session;
mod summary;

use std::io::ErrorKind;
use std::process::ExitCode;
use std::sync::Arc;
use std::thread;

use anyhow::{Error, Result};
use folder::Folder;
use program::Program;
use session::Session;

use super::{OWN_FAILURE, Run};
use crate::common::files::shown;
use clopts::report::terminal;

/// The statuses that a shell gives to a program that it cannot start.
const NOT_RUNNABLE: u8 = 126;
const NOT_FOUND: u8 = 127;

pub fn run(args: &Run) -> Result<ExitCode> {
    let (folder, listener) = Folder::create()?;
    let session = Arc::new(Session::new(args)?);
    let program = match Program::start(&args.command, &folder.layer()) {
        Ok(program) => program,
        Err(error) => {
            let status = if error.kind() == ErrorKind::NotFound { NOT_FOUND } else { NOT_RUNNABLE };
            let context = format!("cannot run {}", shown(args.command[0].as_ref()));
            terminal::report(&terminal::describe(&Error::new(error).context(context)));
            return Ok(status.into());
        }
    };
    let (served, id) = (Arc::clone(&session), program.id());
    thread::Builder::new().spawn(move || conversation::serve(&listener, &served, id))?;
    let status = program.wait()?;
    drop(folder);
    let is_complete = session.finish(id, status);
    Ok(if status.success() && !is_complete {
        OWN_FAILURE.into()
    } else {
        program::end_like(status)
    })
}
