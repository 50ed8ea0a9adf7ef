//! One build, compile or link of the watched program: its devices, its options before and after any
//! repair, and its result.

use std::sync::Arc;

use clopts::Stage;
use clopts::engine::MAX_INPUT_BYTES;
use clopts::live::DeviceInfo;
use clopts::portability::{Runtime, Translation};
use clopts::watch::message::{Bytes, Log, Plan};

pub const SUCCESS: i32 = 0;

pub struct Device {
    pub info: DeviceInfo,
    /// The profile of its runtime, if one matches.
    pub runtime: Option<Runtime>,
}

pub struct Call {
    pub stage: Stage,
    pub process: u32,
    pub devices: Vec<Arc<Device>>,
    /// The options as the program gave them, unless they are NULL.
    pub options: Option<Bytes>,
    /// The options as the runtime got them.
    pub sent: Option<Bytes>,
    /// The translation that was sent.
    pub repair: Option<Translation>,
    /// The translation to send if the first try fails.
    pub fallback: Option<Translation>,
    /// The OpenCL code, once the build has ended.
    pub result: Option<i32>,
    pub logs: Vec<Log>,
}

impl Call {
    pub fn new(
        stage: Stage,
        process: u32,
        devices: Vec<Arc<Device>>,
        options: Option<Bytes>,
    ) -> Self {
        let (sent, logs) = (options.clone(), Vec::new());
        Self {
            stage,
            process,
            devices,
            options,
            sent,
            repair: None,
            fallback: None,
            result: None,
            logs,
        }
    }

    /// The profile of the runtime that gets this call. The devices of one call belong to one
    /// platform, so the first decides. `None` also for a string too long for our parser, which the
    /// runtime may well accept.
    pub fn runtime(&self) -> Option<Runtime> {
        self.devices.first()?.runtime.filter(|_| self.sent().len() <= MAX_INPUT_BYTES)
    }

    pub fn send_repair(&mut self, repair: Translation) {
        self.sent = Some(repair.text.clone());
        self.repair = Some(repair);
    }

    pub fn plan(&self) -> Plan {
        Plan {
            options: self.sent.clone().filter(|_| self.sent != self.options),
            fallback: self.fallback.as_ref().map(|fallback| fallback.text.clone()),
        }
    }

    /// Records a completion callback. It carries no error code, so the result is derived from each
    /// device's build status.
    pub fn notified(&mut self, logs: Vec<Log>) {
        let has_failed = logs.iter().any(|log| log.has_failed);
        self.result = Some(if has_failed { self.failure_code() } else { SUCCESS });
        self.logs = logs;
    }

    /// Records the call's return. A runtime may return success after its callback has shown a
    /// failure, and then the failure stands.
    pub fn returned(&mut self, code: i32, logs: Vec<Log>) {
        self.result = self.result.filter(|_| code == SUCCESS).or(Some(code));
        self.logs.extend(logs);
    }

    pub fn function(&self) -> &'static str {
        match self.stage {
            Stage::Build => "clBuildProgram",
            Stage::Compile => "clCompileProgram",
            Stage::Link => "clLinkProgram",
        }
    }

    pub fn sent(&self) -> &[u8] {
        self.sent.as_deref().unwrap_or_default()
    }

    /// The code that says that the compiler or linker ran and failed.
    pub fn failure_code(&self) -> i32 {
        match self.stage {
            Stage::Build => -11,
            Stage::Compile => -15,
            Stage::Link => -17,
        }
    }
}

/// Whether the code says that the options are invalid. Any of the three counts at any stage,
/// because AMD's runtime does not always return the stage's own.
pub fn blames_options(code: i32) -> bool {
    matches!(code, -43 | -66 | -67)
}

/// A code with its name, if it is one that the three functions return.
pub fn describe_code(code: i32) -> String {
    let name = match code {
        -3 => "COMPILER_NOT_AVAILABLE",
        -5 => "OUT_OF_RESOURCES",
        -6 => "OUT_OF_HOST_MEMORY",
        -11 => "BUILD_PROGRAM_FAILURE",
        -15 => "COMPILE_PROGRAM_FAILURE",
        -16 => "LINKER_NOT_AVAILABLE",
        -17 => "LINK_PROGRAM_FAILURE",
        -30 => "INVALID_VALUE",
        -33 => "INVALID_DEVICE",
        -34 => "INVALID_CONTEXT",
        -42 => "INVALID_BINARY",
        -43 => "INVALID_BUILD_OPTIONS",
        -44 => "INVALID_PROGRAM",
        -59 => "INVALID_OPERATION",
        -66 => "INVALID_COMPILER_OPTIONS",
        -67 => "INVALID_LINKER_OPTIONS",
        _ => return code.to_string(),
    };
    format!("{code} (CL_{name})")
}
