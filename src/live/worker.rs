//! Keeps a runtime in a process of its own, where its crashes and hangs do no harm.
//!
//! The parent writes one JSON request on each line, and the worker answers each with one line.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::loader::{Context, Loader};
use super::{Answer, DeviceInfo, Error, Question};

/// Starts each reply, to tell it from what a runtime prints on the same stream.
const REPLY: &str = "clopts-reply ";

#[derive(Serialize, Deserialize)]
enum Request {
    List,
    Open(usize),
    Ask(Question),
}

/// The worker's side: answers requests until the input ends.
pub fn serve(input: impl BufRead, mut output: impl Write) -> io::Result<()> {
    let loader = Loader::open();
    let devices = loader.as_ref().map(Loader::devices).map_err(Clone::clone);
    let mut context: Result<Context<'_>, _> = Err(Error::NoDevice);
    for line in input.lines() {
        let reply = match serde_json::from_str(&line?)? {
            Request::List => serde_json::to_string(
                &devices.as_ref().map(|all| all.iter().map(|one| one.info()).collect::<Vec<_>>()),
            ),
            Request::Open(number) => {
                let device = devices.clone().map(|all| all.get(number).copied());
                context = device.and_then(|device| device.ok_or(Error::NoDevice)?.open());
                serde_json::to_string(&context.as_ref().map(|_| ()))
            }
            Request::Ask(question) => serde_json::to_string(
                &context.as_mut().map_err(|e| e.clone()).and_then(|open| open.ask(&question)),
            ),
        };
        write!(output, "\n{REPLY}{}\n", reply?)?;
        output.flush()?;
    }
    Ok(())
}

/// The parent's handle on a worker, which ends the process when it is dropped.
pub(super) struct Worker {
    child: Child,
    requests: ChildStdin,
    replies: Receiver<Vec<u8>>,
    time_limit: Duration,
}

impl Worker {
    /// Starts a command that runs [`serve`].
    pub fn start(mut command: Command, time_limit: Duration) -> Result<Self, Error> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn()?;
        let (requests, output) = child.stdin.take().zip(child.stdout.take()).expect("both piped");
        let (sender, replies) = mpsc::channel();
        thread::spawn(move || {
            let lines = BufReader::new(output).split(b'\n').map_while(Result::ok);
            let mut replies =
                lines.filter_map(|l| Some(l.strip_prefix(REPLY.as_bytes())?.to_vec()));
            replies.try_for_each(|reply| sender.send(reply))
        });
        Ok(Self { child, requests, replies, time_limit })
    }

    pub fn list(&mut self) -> Result<Vec<DeviceInfo>, Error> {
        self.request(&Request::List).unwrap_or_else(|end| Err(broken("listing devices", &end)))
    }

    pub fn open(&mut self, device: usize) -> Result<(), Error> {
        let reply = self.request(&Request::Open(device));
        reply.unwrap_or_else(|end| Err(broken("opening the device", &end)))
    }

    /// After an answer other than [`Answer::Returned`], the worker is of no further use.
    pub fn ask(&mut self, question: &Question) -> Result<Answer, Error> {
        self.request(&Request::Ask(question.clone())).unwrap_or_else(Ok)
    }

    /// The reply, or else how the worker ended.
    fn request<T: DeserializeOwned>(&mut self, request: &Request) -> Result<T, Answer> {
        let line = serde_json::to_string(request).expect("plain data") + "\n";
        self.requests.write_all(line.as_bytes()).map_err(|_| Answer::Crashed)?;
        match self.replies.recv_timeout(self.time_limit) {
            Ok(reply) => serde_json::from_slice(&reply).map_err(|_| Answer::Crashed),
            Err(RecvTimeoutError::Timeout) => Err(Answer::Hung),
            Err(RecvTimeoutError::Disconnected) => Err(Answer::Crashed),
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // Either fails only if the process has gone already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn broken(doing: &str, end: &Answer) -> Error {
    let verb = if *end == Answer::Hung { "hung" } else { "crashed" };
    Error::Failed(format!(
        "an installed runtime {verb} while {doing}; to leave it out, set OCL_ICD_VENDORS to a \
         folder that holds only the other runtimes' .icd files"
    ))
}
