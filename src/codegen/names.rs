//! Checks spellings, and derives Rust names from them.

use std::collections::BTreeMap;

use heck::{ToSnakeCase, ToUpperCamelCase};

use super::schema::{Choice, Form, Row, Syntax};

/// Shorter than the buffer into which the engine decodes a quoted name.
const MAX_NAME_BYTES: usize = 100;

/// Rust's keywords, and the methods and types that generated code has or uses anyway.
const RESERVED: &str = "abstract as async await become box break const continue crate do dyn else \
    enum extern false final fn for gen if impl in let loop macro match mod move mut override priv \
    pub ref return self static struct super trait true try type typeof unsafe unsized use virtual \
    where while yield \
    bucket build clone default each_value given help into_owned is_given new origin parsed settings to_args value warnings";
const RESERVED_TYPES: &str = "Self Bucket Builder Clone Copy Debug Default Eq Err Group Into Iterator \
    None Ok Option OptionId Options Owners Parser Result Some String Vec";

/// What an OpenCL table has besides.
const RESERVED_FOR_OPENCL: &str = "canonical canonical_bytes define_as diff dump_path dumps key language \
    layer_name link preprocessor stage unknown unknown_bytes";
const RESERVED_TYPES_FOR_OPENCL: &str = "Conflict Difference Linked Module Reading Subject";

fn is_listed(list: &str, name: &str) -> bool {
    list.split(' ').any(|word| word == name)
}

pub(super) fn check_spelling(name: &str) -> Result<(), String> {
    let body = name.strip_prefix("--").or(name.strip_prefix('-')).unwrap_or_default();
    let is_allowed = |byte: u8| byte.is_ascii_graphic() && !b"=\"'\\`".contains(&byte);
    if body.is_empty() || body.starts_with('-') || !body.bytes().all(is_allowed) {
        return Err(format!(
            "`{name}` is not a name: write one or two dashes, then ASCII with no blank, quote or `=`"
        ));
    }
    if name.len() > MAX_NAME_BYTES {
        return Err(format!("a name is at most {MAX_NAME_BYTES} bytes long"));
    }
    Ok(())
}

/// `-fname` becomes `-fno-name`, and `--name` becomes `--no-name`.
pub(super) fn negated(name: &str) -> String {
    let (prefix, rest) = name.split_at(2);
    format!("{prefix}no-{rest}")
}

/// The form in which the engine looks a name up.
pub(super) fn key(name: &str, syntax: Syntax) -> &str {
    match syntax {
        Syntax::Gnu | Syntax::OpenCl => &name[1..],
        Syntax::Llvm => name.trim_start_matches('-'),
    }
}

/// The name of an option's getter.
pub(super) fn getter(row: &Row, prefixes: &[String]) -> String {
    row.id.clone().unwrap_or_else(|| {
        let name = if row.form == Form::Negatable { &row.name[2..] } else { &row.name };
        let name = name.trim_start_matches('-');
        prefixes.iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name).to_snake_case()
    })
}

pub(super) fn check_getter(id: &str, makes_type: bool, is_opencl: bool) -> Result<(), String> {
    let is_taken = |getters, types| {
        is_listed(getters, id) || makes_type && is_listed(types, &id.to_upper_camel_case())
    };
    let clashes = is_taken(RESERVED, RESERVED_TYPES)
        || is_opencl && is_taken(RESERVED_FOR_OPENCL, RESERVED_TYPES_FOR_OPENCL);
    if !is_identifier(id) || id != id.to_snake_case() || clashes {
        return Err(format!(
            "`{id}` cannot name a getter; give the row another `id`, in snake case"
        ));
    }
    Ok(())
}

pub(super) fn variant(choice: &Choice) -> String {
    choice.id.clone().unwrap_or_else(|| choice.name.to_upper_camel_case())
}

pub(super) fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && !name.eq_ignore_ascii_case("self")
}

/// Finds the names that are used twice.
#[derive(Default)]
pub(super) struct Namespace(BTreeMap<String, String>);

impl Namespace {
    /// Takes `name` for `user`, or returns who has it.
    pub(super) fn claim(&mut self, name: &str, user: String) -> Result<(), String> {
        self.0.insert(name.into(), user).map_or(Ok(()), Err)
    }
}
