//! The JSON report on an accepted input.
//!
//! It lists every option's value, and a file of strings needs one for each line. So it is written
//! straight into a buffer, and the values that are at their defaults are copied there in runs.

use bstr::ByteSlice;
use serde_json::{Value as Json, json};

use super::json;
use crate::engine::parse::origin;
use crate::engine::private::help;
use crate::engine::{Attributes, Code, Diagnostics, Escaped, Origin, Parsed, Row, Setting, Value};
use crate::standard::preprocessor::Outline;
use crate::standard::{CacheKey, Macro, Reading};
use crate::{Bucket, Options, spirv};

/// Writes the reports of one parser.
#[derive(Default)]
pub struct Writer {
    out: Buffer,
    /// `"NAME":VALUE,` for each stored option at its default, and where each row starts in that.
    defaults: Buffer,
    starts: Vec<usize>,
}

impl Writer {
    /// One line about OpenCL options, which ends with the keys of `more` and the line's number.
    pub fn options(&mut self, options: &Options<'_>, more: &Json, line: Option<u64>) -> &[u8] {
        self.begin(options.parsed());
        let out = &mut self.out;
        let canonical = options.canonical_bytes().ok();
        // The canonical form holds every value, so one look at it saves a look at each argument.
        let is_plain = canonical.as_deref().is_some_and(needs_no_escapes);
        out.key("buckets").open('{');
        for &bucket in Bucket::ALL {
            out.key(bucket.name()).open('[');
            if is_plain {
                options
                    .bucket(bucket)
                    .for_each(|arg| out.plain_text(|out| arg.append_bytes_to(out)));
            } else {
                options.bucket(bucket).for_each(|arg| out.text(&Vec::from(arg)));
            }
            out.close(']');
        }
        out.close('}');
        out.key("language").text(options.call().language().as_bytes());
        let items = options.call().frontend_items();
        let outline = items.outline();
        out.key("preprocessor").preprocessor(&outline, is_plain);
        let key = canonical.as_ref().map(|text| CacheKey::new(options.call(), text).to_string());
        out.key("canonical").optional(canonical.as_deref());
        out.key("key").optional(key.as_deref().map(str::as_bytes));
        // Looking for redefinitions is slow, and the outline has shown whether there can be any.
        let muted = u64::from(!outline.has_replaced_macros) << Code::MacroRedefined as u32;
        let warnings = options.parser.reading.warnings(options.call(), muted);
        self.end(options.parsed(), &warnings, more, line)
    }

    /// The same for the options of llvm-spirv.
    pub fn translator(&mut self, options: &spirv::Options<'_>, more: &Json) -> &[u8] {
        self.begin(options.parsed());
        self.end(options.parsed(), &options.warnings(), more, None)
    }

    /// Writes each value, and the origins of those that were set.
    fn begin<'p>(&mut self, parsed: &'p Parsed<'p>) {
        if self.starts.is_empty() {
            self.write_defaults(parsed);
        }
        let (out, defaults, starts) = (&mut self.out, &self.defaults.0, &self.starts);
        let is_listed = |&row: &Row| starts[usize::from(row)] < starts[usize::from(row) + 1];
        let mut rows: Vec<_> = parsed.set_rows().filter(is_listed).collect();
        rows.sort_unstable();
        rows.dedup();
        let settings: Vec<_> = origin::describe(parsed, rows.iter().copied()).collect();

        out.0.clear();
        out.raw(r#"{"ok":true,"values":{"#);
        let mut copied = 0;
        for (row, Setting { option, value, .. }) in rows.into_iter().map(usize::from).zip(&settings)
        {
            out.0.extend_from_slice(&defaults[copied..starts[row]]);
            out.key(option.name).json(&json::value(value.clone()));
            copied = starts[row + 1];
        }
        out.0.extend_from_slice(&defaults[copied..]);
        out.close('}');
        out.key("origins").open('{');
        for Setting { option, origin, .. } in settings {
            let origin = match origin {
                Origin::Default => continue,
                Origin::Given(span) => {
                    json!({"start": span.start, "end": span.end, "layer": parsed.input.layer_name(span.layer)})
                }
                Origin::Implied(cause) => json!({"implied_by": cause.name}),
            };
            out.key(option.name).json(&origin);
        }
        out.close('}');
    }

    fn write_defaults(&mut self, parsed: &Parsed<'_>) {
        for (row, info) in parsed.table.rows().zip(parsed.table.options) {
            self.starts.push(self.defaults.0.len());
            if info.has(Attributes::STORED) && parsed.has(row) {
                let value = info.default.map(|default| Value::of_literal(&info.kind, default));
                self.defaults.key(info.name).json(&json::value(value));
            }
        }
        self.starts.push(self.defaults.0.len());
    }

    fn end(
        &mut self,
        parsed: &Parsed<'_>,
        warnings: &Diagnostics,
        more: &Json,
        line: Option<u64>,
    ) -> &[u8] {
        let (out, help) = (&mut self.out, help(parsed).map(|help| help.to_string()));
        out.key("help").optional(help.as_deref().map(str::as_bytes));
        out.key("diagnostics").json(&json::diagnostics(warnings));
        more.as_object().into_iter().flatten().for_each(|(key, value)| out.key(key).json(value));
        line.into_iter().for_each(|line| out.key("line").json(&line.into()));
        out.0.pop();
        out.raw("}\n");
        &out.0
    }
}

/// With no early exit, the compiler tests many bytes at a time.
fn needs_no_escapes(text: &[u8]) -> bool {
    let is_plain = |byte: u8| (b' '..=b'~').contains(&byte) & (byte != b'"') & (byte != b'\\');
    text.iter().fold(true, |all, &byte| all & is_plain(byte))
}

/// JSON in the making. Each value is followed by a comma, which closing a list or object removes.
#[derive(Default)]
struct Buffer(Vec<u8>);

impl Buffer {
    fn raw(&mut self, json: &str) {
        self.0.extend_from_slice(json.as_bytes());
    }

    fn open(&mut self, bracket: char) {
        self.0.push(bracket as u8);
    }

    fn close(&mut self, bracket: char) {
        self.0.pop_if(|last| *last == b',');
        self.0.extend([bracket as u8, b',']);
    }

    /// The names of keys, options and buckets need no escapes.
    #[inline]
    fn key(&mut self, key: &str) -> &mut Self {
        ["\"", key, "\":"].into_iter().for_each(|part| self.raw(part));
        self
    }

    fn json(&mut self, value: &Json) {
        // Writing to a `Vec` cannot fail.
        let _ = serde_json::to_writer(&mut self.0, value);
        self.0.push(b',');
    }

    fn text(&mut self, text: &[u8]) {
        match needs_no_escapes(text) {
            true => self.plain_text(|out| out.extend_from_slice(text)),
            false => self.json(&json::text(text)),
        }
    }

    #[inline]
    fn plain_text(&mut self, append: impl FnOnce(&mut Vec<u8>)) {
        self.0.push(b'"');
        append(&mut self.0);
        self.raw("\",");
    }

    fn optional(&mut self, text: Option<&[u8]>) {
        match text {
            Some(text) => self.text(text),
            None => self.raw("null,"),
        }
    }

    /// A function-like macro is listed with its parameters, and an undefined one as null.
    fn preprocessor(&mut self, outline: &Outline<'_>, is_plain: bool) {
        self.raw(r#"{"macros":{"#);
        let text = |out: &mut Self, text: &[u8]| match is_plain {
            true => out.plain_text(|out| out.extend_from_slice(text)),
            false => out.text(text),
        };
        for &(name, ref rest) in &outline.macros {
            let parts = rest.as_deref().map(Macro::parts);
            match parts {
                None | Some(([], _)) => text(self, name),
                Some((list, _)) => {
                    self.text(format!("{}{}", name.as_bstr(), Escaped(list)).as_bytes())
                }
            }
            self.0.pop();
            self.0.push(b':');
            match parts {
                Some((_, body)) => text(self, &body),
                None => self.optional(None),
            }
        }
        self.close('}');
        self.key("directories").open('[');
        outline.directories.iter().for_each(|directory| self.text(directory));
        self.close(']');
        self.close('}');
    }
}
