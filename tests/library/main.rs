//! Tests of the library, through its public API.

mod allocation;
mod bytes;
mod canonical;
mod composition;
mod device;
mod diagnostics;
mod invariants;
mod learner;
mod order;
mod portability;
mod profiles;
mod properties;
mod recorded;
mod released;
mod runtime_support;
mod spirv;
mod table;
mod toy;
mod warnings;
mod words;

use clopts::engine::{Code, Diagnostics};
use clopts::{Bucket, Options};

fn bucket(options: &Options<'_>, bucket: Bucket) -> Vec<String> {
    options.bucket(bucket).map(String::from).collect()
}

fn frontend(text: &str) -> Vec<String> {
    bucket(&clopts::parse(text).unwrap(), Bucket::Frontend)
}

fn codes(diagnostics: &Diagnostics) -> Vec<Code> {
    diagnostics.iter().map(|diagnostic| diagnostic.code).collect()
}
