//! `optdump devices`: what is installed.

use std::io::Write;
use std::time::Duration;

use anyhow::{Result, anyhow};
use clopts::engine::Escaped;
use clopts::live::DeviceInfo;

use super::worker;
use crate::output::Output;

#[derive(clap::Args)]
pub struct Devices {
    /// Print the file of the device with this number, for --device-info and cl_offline_compiler
    #[arg(value_name = "N")]
    number: Option<usize>,
}

pub fn run(args: &Devices, out: &mut Output) -> Result<()> {
    let devices = worker::launcher(Duration::from_secs(60))?.devices()?;
    if let Some(number) = args.number {
        return Ok(out.write_all(pick(&devices, number)?.device_file().as_bytes())?);
    }
    for (number, device) in devices.iter().enumerate() {
        out.field(&format!("device {number}"), Escaped(&device.name))?;
        out.field("platform", Escaped(&device.platform))?;
        out.field("driver", Escaped(&device.driver))?;
        out.field("languages", device.languages.join(", "))?;
        out.list("profile", device.runtime())?;
    }
    Ok(())
}

pub fn pick(devices: &[DeviceInfo], number: usize) -> Result<&DeviceInfo> {
    let last = devices.len() - 1;
    devices.get(number).ok_or_else(|| anyhow!("there is no device {number}; the last is {last}"))
}
