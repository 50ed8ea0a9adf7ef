//! What a runtime's `clBuildProgram` does with its options: `cargo run -- '-DN=4 -toy-lanes=16'`.

#[allow(dead_code, reason = "a table generates more than one program uses")]
mod options {
    include!(concat!(env!("OUT_DIR"), "/runtime.rs"));
}

use std::ffi::OsString;

use options::{Bucket, Parser};

fn main() {
    let text = std::env::args_os().nth(1).unwrap_or_default();
    match Parser::new().parse_bytes(text.as_encoded_bytes()) {
        Ok(options) => {
            if let Some(help) = options.help() {
                print!("{help}");
            }
            let arguments: Vec<OsString> =
                options.bucket(Bucket::Frontend).map(Into::into).collect();
            println!("clang {arguments:?}, for {} lanes", options.lanes());
        }
        Err(error) => println!("return {}, with this log:\n{error}", error.cl_error()),
    }
}
