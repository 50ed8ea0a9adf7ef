//! Macros that a runtime's parser lets through, but that make its clang fail.

use super::Runtime;
use super::profiles::Rule;
use crate::OptionId;
use crate::engine::grammar::starts_macro;
use crate::engine::{Code, Parsed, Problem, Quoted};
use crate::standard::preprocessor::{Definitions, split_name};

/// What lies between a macro's name and its `=`.
fn after_name(definition: &[u8]) -> &[u8] {
    split_name(definition).1.split(|&byte| byte == b'=').next().unwrap_or_default()
}

fn has_line_break(text: &[u8]) -> bool {
    memchr::memchr2(b'\n', b'\r', text).is_some()
}

/// Why a definition is a syntax error.
pub(super) fn syntax_error(definition: &[u8]) -> Option<&'static str> {
    let head = after_name(definition);
    if !starts_macro(definition) {
        Some("it does not start with a macro's name")
    } else if has_line_break(head) {
        Some("a line break follows the macro's name")
    } else {
        (head.starts_with(b"(") && !head.contains(&b')'))
            .then_some("its parameter list is not closed")
    }
}

/// The definitions that earn a warning, which `-Werror` makes fatal unless `-w` hides it.
pub(super) fn fatal_warnings(
    runtime: Runtime,
    parsed: &Parsed<'_>,
) -> impl Iterator<Item = Problem> {
    let is_fatal =
        parsed.is_on(OptionId::WarningsAsErrors.row()) && !parsed.is_on(OptionId::NoWarnings.row());
    let mut definitions = Definitions::default();
    is_fatal.then(|| parsed.tokens()).into_iter().flatten().filter_map(move |token| {
        let (option, text) = (OptionId::of_row(token.row()?), token.value?.decode());
        match option {
            OptionId::Define => {}
            OptionId::Undefine => {
                definitions.undefine(&text);
                return None;
            }
            _ => return None,
        }
        let cause = match definitions
            .define(text.clone())
            .filter(|_| !runtime.has_rule(&Rule::RedefinesQuietly))
        {
            Some(earlier) => format!("it replaces {}", Quoted(&earlier)),
            None if syntax_error(&text).is_some() => return None,
            None if has_line_break(&text) => "it holds a line break".into(),
            None if after_name(&text)
                .first()
                .is_some_and(|&b| b != b'(' && !b.is_ascii_whitespace()) =>
            {
                "no `=` follows its name".into()
            }
            None => return None,
        };
        let message = format!("with -Werror, {runtime} fails on {}: {cause}", Quoted(&text));
        Some(Problem::new(Code::BuildFails, token.span, message))
    })
}
