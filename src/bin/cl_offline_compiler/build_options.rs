//! Parses the build options, which callers pass as one string, as repeated `--option` words, or as
//! arguments after `--`.

use anyhow::{Result, anyhow};
use clopts::{Bucket, Error, Options, Parser};

use crate::args::Cli;

/// The advice for someone who passes clang's flags for choosing a target, such as `-mcpu`.
pub const TARGET_ADVICE: &str = "the target comes from the device, not from an option: \
    pass --device with opencl-1.2, opencl-2.0, opencl-3.0 or an AMD GPU such as gfx90a, or pass \
    --cl-device-info, whose CL_DEVICE_ADDRESS_BITS and CL_DEVICE_NAME choose it";

pub fn is_target_flag(word: &[u8]) -> bool {
    let name = word.split(|&byte| byte == b'=').next().unwrap_or_default();
    matches!(
        name,
        b"-target"
            | b"--target"
            | b"-triple"
            | b"-mtriple"
            | b"-mcpu"
            | b"-march"
            | b"--offload-arch"
    )
}

pub fn from_command_line(cli: &Cli) -> Result<Options<'static>> {
    if let Some(text) = &cli.options {
        return from_string(text.as_encoded_bytes());
    }
    let words = cli.option.iter().chain(&cli.build_options).map(|word| word.as_encoded_bytes());
    let words: Vec<_> = words.collect();
    match words[..] {
        // The suite passes separate words, and Khronos's batch script passes one string.
        [text] if cli.option.is_empty() && !is_one_word(text) => from_string(text),
        _ => advised(Parser::new().parse_byte_words(&words, &[]), &words.join(&b' ')),
    }
}

pub fn from_string(text: &[u8]) -> Result<Options<'static>> {
    advised(Parser::new().parse_bytes(text), text)
}

fn advised(outcome: Result<Options<'_>, Error>, text: &[u8]) -> Result<Options<'static>> {
    outcome.map(Options::into_owned).map_err(|error| {
        let names_target = text.split(u8::is_ascii_whitespace).any(is_target_flag);
        if names_target { anyhow!(error).context(TARGET_ADVICE) } else { error.into() }
    })
}

/// Whether the only argument after `--` is a single `-D` or `-I` with its value, and not a whole
/// option string. Its quotes and spaces are then literal, as they would be among other words. The
/// suite's shell produces such arguments from `-DS=\"hi\"` and `-I"my dir"`.
fn is_one_word(text: &[u8]) -> bool {
    let [b'-', b'D' | b'I', value @ ..] = text else { return false };
    if matches!(value, [b' ' | b'"' | b'\'', ..] | [.., b' '])
        || value.iter().any(u8::is_ascii_control)
    {
        return false;
    }
    match Parser::new().parse_bytes(text) {
        Ok(options) => {
            options.given().count() == 1 && options.bucket(Bucket::Frontend).count() == 1
        }
        // A space and then a dash suggest a second, faulty option, so this is a whole string. Any
        // non-ASCII byte counts as a dash, since text pasted from a document may have an en dash.
        Err(_) => !value.windows(2).any(|pair| matches!(pair, [b' ', b'-' | 0x80..=0xFF])),
    }
}
