//! Probes Intel's GPU compiler through its offline program `ocloc`, which needs no GPU.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use bstr::ByteSlice;
use tempfile::TempDir;
use wait_timeout::ChildExt;

use super::{Answer, Compiler, DeviceInfo, Error, Question};
use crate::Stage;

/// Builds for one kind of Intel GPU.
pub struct Ocloc {
    info: DeviceInfo,
    folder: TempDir,
    time_limit: Duration,
}

impl Ocloc {
    /// `device` is a name that `ocloc -device` takes, such as `tgllp`.
    pub fn new(device: &str, time_limit: Duration) -> Result<Self, Error> {
        let folder = tempfile::tempdir()?;
        let mut query = Command::new("ocloc");
        query.args(["query", "OCL_DRIVER_VERSION"]).current_dir(&folder).output().map_err(|error| {
            Error::Failed(format!(
                "cannot run ocloc: {error}; install intel-ocloc, or intel-opencl-icd on Debian 12"
            ))
        })?;
        let driver = fs::read_to_string(folder.path().join("OCL_DRIVER_VERSION"));
        let info = DeviceInfo {
            platform: "Intel(R) OpenCL".into(),
            name: device.into(),
            driver: driver.unwrap_or_default().trim_matches(['\0', '\n']).into(),
            is_gpu: true,
            ..DeviceInfo::default()
        };
        Ok(Self { info, folder, time_limit })
    }
}

impl Compiler for Ocloc {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn folder(&self) -> &Path {
        self.folder.path()
    }

    fn describe(&self) -> String {
        format!("ocloc {} for {}", self.info.driver, self.info.name)
    }

    fn ask(&self, question: &Question) -> Result<Answer, Error> {
        if question.stage != Stage::Build {
            return Err(Error::Failed("ocloc only builds".into()));
        }
        let files = tempfile::tempdir_in(self.folder())?;
        let (source, log) = (files.path().join("probe.cl"), files.path().join("log"));
        fs::write(&source, &question.source)?;
        let mut command = Command::new("ocloc");
        command.args(["compile", "-device", &self.info.name, "-file"]).arg(&source);
        command.arg("-out_dir").arg(files.path()).current_dir(self.folder());
        command.arg("-options").arg(question.options.to_os_str_lossy());
        let output = File::create(&log)?;
        let mut child =
            command.stdin(Stdio::null()).stderr(output.try_clone()?).stdout(output).spawn()?;
        let Some(status) = child.wait_timeout(self.time_limit)? else {
            child.kill()?;
            child.wait()?;
            return Ok(Answer::Hung);
        };
        // ocloc exits with the OpenCL code, of which Unix keeps only the lowest byte.
        let log = String::from_utf8_lossy(&fs::read(log)?).into_owned();
        let returned = |code: i32| Answer::Returned { code: (code as i8).into(), log };
        Ok(status.code().map_or(Answer::Crashed, returned))
    }
}
