//! `clopts_option`: writes an option that C declares as a row of a table.

use std::ffi::{c_char, c_int};

use super::bytes;
use crate::engine::Escaped;

const SEPARATORS: [(u32, &str); 3] = [(1, "Equals"), (2, "Space"), (4, "Joined")];
const GROUPS: [(u32, &str); 3] =
    [(8, r#""link_executable""#), (16, r#""link_library""#), (32, r#""per_module""#)];
const FIELDS: [(u32, &str); 3] =
    [(64, "repeat: Each"), (128, "form: Negatable"), (256, "visibility: Support")];
const ALL_FLAGS: u32 = 511;

/// `clopts_option`.
#[repr(C)]
pub(super) struct RawOption {
    name: *const c_char,
    kind: c_int,
    flags: u32,
    help: *const c_char,
    bucket: *const c_char,
    default: *const c_char,
    min: i64,
    max: i64,
    choices: *const *const c_char,
    placeholder: *const c_char,
}

/// # Safety
/// `pointer` is null or a string.
unsafe fn text(pointer: *const c_char) -> Option<String> {
    // SAFETY: promised by the caller.
    (!pointer.is_null()).then(|| String::from_utf8_lossy(unsafe { bytes(pointer) }).into())
}

impl RawOption {
    /// The row in RON, with a comma after it. `serial` makes its Rust name, which C has no use
    /// for, differ from every other.
    ///
    /// # Safety
    /// The pointers are null or valid, and the list of choices ends with a null.
    pub(super) unsafe fn to_ron(&self, serial: usize) -> Result<String, String> {
        let pointers = [self.name, self.help, self.bucket, self.default, self.placeholder];
        // SAFETY: promised by the caller.
        let [name, help, bucket, default, placeholder] =
            pointers.map(|pointer| unsafe { text(pointer) });
        let name = name.unwrap_or_default();
        let mistake = |what: &str| format!("option `{}`: {what}", Escaped(&name));
        if self.flags & !ALL_FLAGS != 0 {
            return Err(mistake("`flags` has a bit that this version does not know"));
        }
        // SAFETY: as above.
        let kind =
            unsafe { self.kind() }.ok_or_else(|| mistake("`type` is not a CLOPTS_TYPE value"))?;
        let default = default.map(|text| match (self.kind, &*text) {
            (0 | 1, "0" | "1") => (text == "1").to_string(),
            (2, _) if text.parse::<i64>().is_ok() => text,
            _ => format!("{text:?}"),
        });
        let chosen = |list: &[(u32, &'static str)]| {
            let words: Vec<_> = list
                .iter()
                .filter(|(bit, _)| self.flags & bit != 0)
                .map(|(_, word)| *word)
                .collect();
            (!words.is_empty()).then(|| words.join(", "))
        };
        let fields = [
            Some(format!(
                r#"name: {name:?}, id: "declared{serial}", type: {kind}, help: {:?}"#,
                help.unwrap_or_default()
            )),
            default.map(|default| format!("default: {default}")),
            bucket.filter(|bucket| bucket != "runtime").map(|bucket| format!("to: {bucket:?}")),
            placeholder.map(|placeholder| format!("placeholder: {placeholder:?}")),
            chosen(&SEPARATORS).map(|list| format!("separator: [{list}]")),
            chosen(&GROUPS).map(|list| format!("groups: [{list}]")),
            chosen(&FIELDS),
        ];
        Ok(format!("({}),\n", fields.into_iter().flatten().collect::<Vec<_>>().join(", ")))
    }

    /// # Safety
    /// As for [`to_ron`](Self::to_ron).
    unsafe fn kind(&self) -> Option<String> {
        // SAFETY: promised by the caller.
        let choice = |at: usize| unsafe {
            let name = text((!self.choices.is_null()).then(|| self.choices.add(at).read())?)?;
            Some(format!(r#"(name: {name:?}, id: "Choice{at}"), "#))
        };
        Some(match self.kind {
            0 => "Flag".into(),
            1 => "Bool".into(),
            2 if (self.min, self.max) == (0, 0) => "Uint".into(),
            2 => format!("Int(min: {}, max: {})", self.min, self.max),
            3 => format!("Choice([{}])", (0..).map_while(choice).collect::<String>()),
            4 => "Text".into(),
            5 => "Path".into(),
            _ => return None,
        })
    }
}
