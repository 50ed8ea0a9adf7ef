//! What a C preprocessor makes of the value of `-D`.
//!
//! Every runtime that we know has clang behind it. Clang turns the value into a `#define` line: the
//! first `=` becomes a blank, a missing one means `=1`, and a line break ends the value.

use super::profile::Fault;
use crate::standard::preprocessor::identifier_length;

/// One definition, taken apart.
pub(crate) struct Definition<'a> {
    pub name: &'a [u8],
    /// The text between the brackets, if the macro has parameters.
    pub parameters: Option<&'a [u8]>,
    /// What follows the `=`, without the blanks round it.
    pub value: &'a [u8],
    /// Why it is not valid C.
    pub error: Option<&'static str>,
    /// One bit for each other [`Fault`] that it has.
    faults: u32,
}

/// The faults that a definition can have while still being valid.
const FLAWS: [Fault; 6] = [
    Fault::NameRunsIntoValue,
    Fault::LineBreakInDefinition,
    Fault::BrokenLiteral,
    Fault::UnicodeSpace,
    Fault::UnicodeName,
    Fault::VariadicMacro,
];

/// What follows `??` in a trigraph.
const TRIGRAPHS: &[u8] = b"=/'()!<>-";

/// The names that clang's preprocessor computes. No list of predefined macros shows them.
const BUILT_IN: &[&str] = &[
    "_Pragma",
    "__BASE_FILE__",
    "__COUNTER__",
    "__DATE__",
    "__FILE__",
    "__FILE_NAME__",
    "__INCLUDE_LEVEL__",
    "__LINE__",
    "__TIME__",
    "__TIMESTAMP__",
    "__has_attribute",
    "__has_builtin",
    "__has_c_attribute",
    "__has_declspec_attribute",
    "__has_extension",
    "__has_feature",
    "__has_include",
    "__has_include_next",
    "__has_warning",
    "__is_identifier",
];

/// The bytes with which a fault in a macro's value can start.
static NEEDS_A_LOOK: [bool; 256] = {
    let (mut table, mut byte) = ([true; 256], 0_u8);
    while byte.is_ascii() {
        table[byte as usize] = matches!(byte, b'/' | b'#' | b'"' | b'\'' | b'\n' | b'\r');
        byte += 1;
    }
    table
};

type Checked = Result<(), &'static str>;

impl<'a> Definition<'a> {
    #[inline(always)]
    pub(crate) fn read(text: &'a [u8]) -> Self {
        let (name, rest) = text.split_at(identifier_length(text));
        let (after_name, value) = match rest.iter().position(|&byte| byte == b'=') {
            Some(at) => (&rest[..at], &rest[at + 1..]),
            None => (rest, &b"1"[..]),
        };
        let mut definition = Self { name, parameters: None, value, error: None, faults: 0 };
        // Most names and values are ones in which nothing can go wrong.
        let needs_a_look = value.iter().any(|&byte| NEEDS_A_LOOK[usize::from(byte)]);
        let has_usual_name = matches!(name, [b'A'..=b'Z' | b'a'..=b'z' | b'_', ..])
            && name.is_ascii()
            && name != b"defined";
        if !has_usual_name || !after_name.is_empty() || needs_a_look {
            definition = definition.checked(after_name);
        }
        definition.value = definition.value.trim_ascii();
        definition
    }

    /// Whether no compiler has anything to say about its form.
    pub(crate) fn is_flawless(&self) -> bool {
        self.error.is_none() && self.faults == 0
    }

    /// Whether it holds a sequence such as `??=`, which C replaces with another character.
    pub(crate) fn has_trigraph(&self) -> bool {
        let is_third = |byte: &u8| TRIGRAPHS.contains(byte);
        memchr::memchr_iter(b'?', self.value)
            .any(|at| matches!(&self.value[at..], [_, b'?', third, ..] if is_third(third)))
    }

    /// Whether C++ has an operator of this name, which no macro may take there.
    pub(crate) fn names_an_operator(&self) -> bool {
        matches!(self.name, b"and" | b"and_eq" | b"bitand" | b"bitor" | b"compl" | b"not")
            || matches!(self.name, b"not_eq" | b"or" | b"or_eq" | b"xor" | b"xor_eq")
    }

    /// Whether the preprocessor itself computes the macro of this name.
    pub(crate) fn is_built_in(&self) -> bool {
        self.name.starts_with(b"_") && BUILT_IN.iter().any(|name| name.as_bytes() == self.name)
    }

    /// Whether the name is one that `-cl-fast-relaxed-math` defines.
    pub(super) fn names_fast_math(&self) -> bool {
        matches!(self.name, b"__FAST_RELAXED_MATH__" | b"__FAST_MATH__")
    }

    /// Whether only a runtime's own use of its name could make it matter.
    pub(crate) fn is_ordinary(&self) -> bool {
        !self.names_fast_math()
            && self.is_flawless()
            && !(self.has_trigraph() || self.names_an_operator() || self.is_built_in())
    }

    /// Its faults. One that is not valid has no others.
    pub(crate) fn faults(&self) -> impl Iterator<Item = Fault> + use<> {
        let bits = if self.error.is_some() { 0 } else { self.faults };
        let flaws = FLAWS.into_iter().filter(move |&fault| bits >> fault as u32 & 1 == 1);
        self.error.map(|_| Fault::MalformedDefinition).into_iter().chain(flaws)
    }

    fn has(&self, fault: Fault) -> bool {
        self.faults >> fault as u32 & 1 == 1
    }

    fn note(&mut self, fault: Fault, applies: bool) {
        self.faults |= u32::from(applies) << fault as u32;
    }

    #[inline(never)]
    fn checked(mut self, after_name: &'a [u8]) -> Self {
        Self { error: self.check(after_name).err(), ..self }
    }

    fn check(&mut self, mut after_name: &'a [u8]) -> Checked {
        match self.name {
            [] | [b'0'..=b'9', ..] => return Err("it does not start with a macro's name"),
            b"defined" => return Err("`defined` cannot be a macro's name"),
            name => self.note(Fault::UnicodeName, !name.is_ascii()),
        }
        if after_name.iter().any(is_line_break) {
            return Err("a line break follows the macro's name");
        }
        if let Some(list) = after_name.strip_prefix(b"(") {
            let end = memchr::memchr(b')', list).ok_or("its parameter list is not closed")?;
            self.check_parameters(&list[..end])?;
            after_name = &list[end + 1..];
        } else {
            let is_apart = after_name.first().is_none_or(u8::is_ascii_whitespace)
                || after_name.starts_with(b"/*")
                || after_name.starts_with(b"//");
            self.note(Fault::NameRunsIntoValue, !is_apart);
        }
        if let Some(end) = self.value.iter().position(is_line_break) {
            self.value = &self.value[..end];
            self.note(Fault::LineBreakInDefinition, true);
        }
        if after_name.is_empty() {
            return self.check_body(self.value);
        }
        let body = [after_name, b" ", self.value].into_iter().flatten().copied();
        super::in_buffer(after_name.len() + 1 + self.value.len(), body, |body| {
            self.check_body(body)
        })
    }

    fn check_parameters(&mut self, list: &'a [u8]) -> Checked {
        self.parameters = Some(list);
        if list.trim_ascii().is_empty() {
            return Ok(());
        }
        for (index, parameter) in names_in(list).enumerate() {
            if self.has(Fault::VariadicMacro) {
                return Err("a parameter follows `...`");
            }
            let (name, rest) = parameter.split_at(identifier_length(parameter));
            let is_variadic = rest.trim_ascii() == b"...";
            self.note(Fault::VariadicMacro, is_variadic);
            let is_name = name.first().is_some_and(|first| !first.is_ascii_digit());
            if !(is_name && (rest.is_empty() || is_variadic) || name.is_empty() && is_variadic) {
                return Err("a parameter is not a name");
            }
            if names_in(list).take(index.min(MAX_PARAMETERS)).any(|earlier| earlier == name) {
                return Err("two parameters have the same name");
            }
        }
        Ok(())
    }

    /// Walks over the tokens of the macro's replacement.
    fn check_body(&mut self, body: &[u8]) -> Checked {
        let (mut rest, mut previous) = (body, &b""[..]);
        while let Some(token) = self.next_token(&mut rest)? {
            if previous == b"#" && self.parameters.is_some() && !self.is_parameter(token) {
                return Err(NO_PARAMETER);
            }
            if token == b"##" && previous.is_empty() {
                return Err("its value starts with `##`");
            }
            previous = token;
        }
        match previous {
            b"##" => Err("its value ends with `##`"),
            b"#" if self.parameters.is_some() => Err(NO_PARAMETER),
            _ => Ok(()),
        }
    }

    fn is_parameter(&self, token: &[u8]) -> bool {
        let names = names_in(self.parameters.unwrap_or_default()).take(MAX_PARAMETERS);
        let mut names = names.map(|name| match name.strip_suffix(b"...") {
            Some(b"") => b"__VA_ARGS__",
            shorter => shorter.unwrap_or(name).trim_ascii(),
        });
        names.any(|name| name == token)
    }

    /// Takes the next token from `rest`, passing over blanks and comments.
    fn next_token<'t>(&mut self, rest: &mut &'t [u8]) -> Result<Option<&'t [u8]>, &'static str> {
        loop {
            *rest = rest.trim_ascii_start();
            let length = match *rest {
                [] | [b'/', b'/', ..] => return Ok(None),
                [b'/', b'*', comment @ ..] => {
                    let end = memchr::memmem::find(comment, b"*/");
                    *rest = &comment[end.ok_or("a comment in it is never closed")? + 2..];
                    continue;
                }
                [b'#', b'#', ..] => 2,
                [quote @ (b'"' | b'\''), inside @ ..] => {
                    let length = literal_length(*quote, inside);
                    let is_empty_character = *quote == b'\'' && length == Some(2);
                    self.note(Fault::BrokenLiteral, length.is_none() || is_empty_character);
                    length.unwrap_or(rest.len())
                }
                _ => {
                    let (first, width) = bstr::decode_utf8(*rest);
                    let is_space = width > 1 && first.is_some_and(char::is_whitespace);
                    self.note(Fault::UnicodeSpace, is_space);
                    identifier_length(rest).max(width)
                }
            };
            let token;
            (token, *rest) = rest.split_at(length);
            return Ok(Some(token));
        }
    }
}

const NO_PARAMETER: &str = "a `#` in it is not followed by a parameter";

/// Searches of a parameter list stop here, so that a huge one takes linear time. C promises 127.
const MAX_PARAMETERS: usize = 256;

fn is_line_break(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

fn names_in(list: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    list.split(|&byte| byte == b',').map(<[u8]>::trim_ascii)
}

/// The length of a literal with both its quotes, given the text after the first.
fn literal_length(quote: u8, inside: &[u8]) -> Option<usize> {
    let mut at = 0;
    while *inside.get(at)? != quote {
        at += if inside[at] == b'\\' { 2 } else { 1 };
    }
    Some(at + 2)
}
