//! Serves the socket that the loader layer connects to.
//!
//! The layer opens one connection for each build, compile or link. Over it, optdump asks for the
//! details that it needs, says which options to use, and then waits for the result.

use std::collections::HashMap;
use std::io::{self, ErrorKind};
use std::os::unix::net::{UnixListener, UnixStream};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use clopts::Stage;
use clopts::live::DeviceInfo;
use clopts::watch::message::{self, Bytes, FromLayer, Function, Plan, Query, Question, ToLayer};

use super::call::{Call, Device};
use super::dump::Kernel;
use super::session::Session;

/// Gives each connection a thread, so that one long build holds up no other.
pub fn serve(listener: &UnixListener, session: &Arc<Session>, program: u32) {
    for stream in listener.incoming() {
        let started = stream.and_then(|stream| {
            let (layer, session) = (Layer(Arc::new(stream)), Arc::clone(session));
            thread::Builder::new().spawn(move || layer.converse(&session, program))
        });
        if started.is_err() {
            // We are out of files or threads until some call ends.
            thread::sleep(Duration::from_millis(10));
        }
    }
}

/// The connection for one call.
#[derive(Clone)]
pub struct Layer(Arc<UnixStream>);

impl Layer {
    fn receive(&self) -> io::Result<FromLayer> {
        message::receive(&*self.0)
    }

    fn send(&self, message: &ToLayer) -> io::Result<()> {
        message::send(&*self.0, message)
    }

    fn ask(&self, question: Question) -> io::Result<Option<Bytes>> {
        self.send(&ToLayer::Ask(question))?;
        match self.receive()? {
            FromLayer::Answer(answer) => Ok(answer),
            _ => Err(ErrorKind::InvalidData.into()),
        }
    }

    /// Whether the process at the other end still holds the connection.
    pub fn is_alive(&self) -> bool {
        io::Write::write(&mut &*self.0, &[]).is_ok()
    }

    fn converse(&self, session: &Session, program: u32) -> io::Result<()> {
        match self.receive()? {
            FromLayer::Loaded => session.note_loaded(),
            FromLayer::Call(made) => {
                let call = self.begin(made, session)?;
                let (process, plan) = (call.process, call.plan());
                let number = session.open(call, self.clone());
                // If the program itself dies in a call, the report waits for its exit status.
                if self.follow(number, plan, session).is_ok() || process != program {
                    session.close(number);
                }
            }
            _ => return Err(ErrorKind::InvalidData.into()),
        }
        // The layer blocks until this reply, so our report is printed before the program's own.
        self.send(&ToLayer::Seen)
    }

    /// Chooses the options and writes any dump now, because the runtime may crash the program.
    fn begin(&self, made: message::Call, session: &Session) -> io::Result<Call> {
        let devices = (0..).zip(&made.devices);
        let devices = devices.map(|(at, device)| session.device(device, || self.device(at)));
        let stage = match made.function {
            Function::Build => Stage::Build,
            Function::Compile => Stage::Compile,
            Function::Link => Stage::Link,
        };
        let devices = devices.collect::<io::Result<_>>()?;
        let mut call = Call::new(stage, made.process, devices, made.options);
        session.policy.choose_options(&mut call);
        if session.is_dumping && stage != Stage::Link {
            session.dump(&call, &self.kernel(made.headers)?);
        }
        Ok(call)
    }

    fn device(&self, device: u32) -> io::Result<Device> {
        let answers = |keys: &[u32], about: fn(Query) -> Question| {
            let answer =
                |&parameter| Ok((parameter, self.ask(about(Query { device, parameter }))?));
            keys.iter().map(answer).collect::<io::Result<HashMap<_, _>>>()
        };
        let of_platform = answers(DeviceInfo::PLATFORM_KEYS, Question::Platform)?;
        let of_device = answers(DeviceInfo::DEVICE_KEYS, Question::Device)?;
        let info = DeviceInfo::query(
            |key| of_platform.get(&key)?.clone(),
            |key| of_device.get(&key)?.clone(),
        );
        Ok(Device { runtime: info.runtime(), info })
    }

    fn kernel(&self, header_names: Vec<Bytes>) -> io::Result<Kernel> {
        let text = |question| self.ask(question).map(Option::unwrap_or_default);
        let header = |(at, name)| Ok((name, text(Question::Header(at))?));
        Ok(Kernel {
            source: text(Question::Source)?,
            headers: (0..).zip(header_names).map(header).collect::<io::Result<_>>()?,
            directory: text(Question::Directory)?,
        })
    }

    /// Lets the call go to the runtime, and listens until the build has ended.
    fn follow(&self, number: u64, plan: Plan, session: &Session) -> io::Result<()> {
        self.send(&ToLayer::Go(plan))?;
        let mut has_returned = false;
        loop {
            match self.receive()? {
                FromLayer::Retrying => session.retry(number),
                FromLayer::Notified(logs) => {
                    session.update(number, |call| call.notified(logs));
                    if has_returned {
                        return Ok(());
                    }
                }
                FromLayer::Returned(returned) if returned.is_pending => has_returned = true,
                FromLayer::Returned(returned) => {
                    session.update(number, |call| call.returned(returned.code, returned.logs));
                    return Ok(());
                }
                _ => return Err(ErrorKind::InvalidData.into()),
            }
            self.send(&ToLayer::Seen)?;
        }
    }
}
