//! `clopts_result`: a result, and the C strings that have been asked of it.
//!
//! Each string is made at the first request and then kept, so that its pointer lives as long as
//! the result and many threads can ask at once.

use std::borrow::Cow;
use std::ffi::{CStr, CString};
use std::mem;
use std::sync::{Arc, OnceLock};

use super::string_list::StringList;
use super::table::BuiltTable;
use crate::engine::private::help;
use crate::engine::{Diagnostics, Entry, Row};
use crate::standard::{AsMeant, Call, Conflict, Reading, Request};
use crate::{Bucket, Error, Options, Parser, TABLE};

const CL_INVALID_VALUE: i32 = -30;

/// The two sizes of result that a table made in C can have, in cells.
const SMALL: usize = 128;
pub(super) const LARGEST: usize = 4096;

#[expect(
    clippy::large_enum_variant,
    reason = "the large one is the usual one, and saves an allocation"
)]
enum Verdict {
    /// Accepted under the table of all vendors.
    Shipped(Options<'static>),
    /// Accepted under a runtime's own table, which the options refer into.
    Own(Box<Call<'static>>, Arc<BuiltTable>),
    /// The OpenCL code and the log.
    Refused(i32, String),
}

type Lazy = OnceLock<Option<CString>>;

pub(super) struct Outcome {
    verdict: Verdict,
    /// One bit for each kind of warning that is kept out of the log.
    muted: u64,
    relatives: Option<Box<Relatives>>,
    /// Nearly every caller wants this one, and many want nothing else.
    frontend: OnceLock<StringList>,
    strings: OnceLock<Box<Strings>>,
}

/// The other results that one keeps. Few have any, and a small result is faster to allocate.
#[derive(Default)]
struct Relatives {
    modules: Vec<Outcome>,
    conflicts: Vec<Conflict<&'static str>>,
    /// What it was before each change, from the first. Their strings must stay alive.
    earlier: Vec<Outcome>,
}

#[derive(Default)]
struct Strings {
    buckets: OnceLock<Vec<OnceLock<StringList>>>,
    unknown: OnceLock<StringList>,
    conflicting_options: OnceLock<StringList>,
    texts: OnceLock<Vec<Lazy>>,
    log: Lazy,
    help: Lazy,
    canonical: Lazy,
    key: Lazy,
}

fn lazy<T: Into<Vec<u8>>>(cell: &Lazy, make: impl FnOnce() -> Option<T>) -> Option<&CStr> {
    cell.get_or_init(|| CString::new(make()?).ok()).as_deref()
}

impl Outcome {
    #[inline(always)]
    fn new(verdict: impl FnOnce() -> Verdict, muted: u64) -> Box<Self> {
        let (frontend, strings) = (OnceLock::new(), OnceLock::new());
        // With the memory at hand first, the result is built in it and not copied there.
        let room = Box::new_uninit();
        Box::write(room, Self { verdict: verdict(), muted, relatives: None, frontend, strings })
    }

    /// Reads a request, for `table` or else for the table of all vendors.
    #[inline(always)]
    pub(super) fn read(
        request: Request<'static>,
        parser: Parser,
        table: Option<&Arc<BuiltTable>>,
        muted: u64,
    ) -> Box<Self> {
        let mut outcome = match table.cloned() {
            None => {
                Self::new(|| Verdict::Shipped(Options { call: request.unread(), parser }), muted)
            }
            Some(table) => Self::new(|| Verdict::Own(unread_on_heap(request), table), muted),
        };
        let read = match &mut outcome.verdict {
            Verdict::Shipped(options) => parser.reading.read(&mut options.call),
            Verdict::Own(call, _) => AsMeant.read(call),
            Verdict::Refused(..) => Ok(()),
        };
        read.map_or_else(Self::refused, |()| outcome)
    }

    pub(super) fn refused(error: Error) -> Box<Self> {
        Self::new(|| Verdict::Refused(error.cl_error(), format!("{error}\n")), 0)
    }

    /// The answer to a call that was made wrongly.
    pub(super) fn misuse(message: &str) -> Box<Self> {
        Self::new(|| Verdict::Refused(CL_INVALID_VALUE, format!("error: {message}\n")), 0)
    }

    /// A refusal with the code that this result's own parser would give.
    pub(super) fn refusal(&self, errors: Diagnostics) -> Box<Self> {
        match &self.verdict {
            Verdict::Shipped(options) => Self::refused(options.parser.refuse(errors)),
            _ => Self::refused(
                AsMeant.refuse(self.call().map(|call| call.stage).unwrap_or_default(), errors),
            ),
        }
    }

    pub(super) fn with_cl_error(mut self: Box<Self>, cl_error: i32) -> Box<Self> {
        if let Verdict::Refused(code, _) = &mut self.verdict {
            *code = cl_error;
        }
        self
    }

    /// Reads a request that was made from this result.
    pub(super) fn derive(&self, request: Request<'static>) -> Box<Self> {
        let table = if let Verdict::Own(_, table) = &self.verdict { Some(table) } else { None };
        let parser = Parser { settings: request.settings(), ..Parser::new() };
        Self::read(request, parser, table, self.muted)
    }

    /// The same verdict, in a result of its own.
    pub(super) fn duplicate(&self) -> Box<Self> {
        match &self.verdict {
            Verdict::Shipped(options) => {
                Self::new(|| Verdict::Shipped(options.clone()), self.muted)
            }
            Verdict::Own(call, _) => self.derive(call.request(call.parsed.input.clone())),
            Verdict::Refused(code, log) => Self::new(|| Verdict::Refused(*code, log.clone()), 0),
        }
    }

    /// Takes on other options, and keeps alive what has been handed out.
    pub(super) fn replace(&mut self, changed: Self) {
        let mut old = mem::replace(self, changed);
        self.relatives = old.relatives.take();
        self.relatives.get_or_insert_default().earlier.push(old);
    }

    /// Makes this the result of a link.
    pub(super) fn adopt(&mut self, modules: Vec<Self>, conflicts: Vec<Conflict<&'static str>>) {
        self.relatives = Some(Box::new(Relatives { modules, conflicts, earlier: Vec::new() }));
    }

    pub(super) fn module(&self, index: usize) -> Option<&Self> {
        self.relatives.as_ref()?.modules.get(index)
    }

    fn conflicts(&self) -> impl Iterator<Item = &Conflict<&'static str>> {
        self.relatives.iter().flat_map(|relatives| &relatives.conflicts)
    }

    #[inline]
    pub(super) fn call(&self) -> Option<&Call<'static>> {
        match &self.verdict {
            Verdict::Shipped(options) => Some(&options.call),
            Verdict::Own(call, _) => Some(call),
            Verdict::Refused(..) => None,
        }
    }

    /// The options in the table of all vendors, without those that a runtime declared itself.
    pub(super) fn shipped_options(&self) -> Option<Cow<'_, Options<'static>>> {
        if let Verdict::Shipped(options) = &self.verdict {
            return Some(Cow::Borrowed(options));
        }
        let is_shipped = |entry: &Entry<'_>| {
            TABLE
                .named(entry.info.name)
                .is_some_and(|row| TABLE.option(row).help == entry.info.help)
        };
        let request = self.call()?.rewritten(is_shipped, None);
        Parser::new().stage(request.stage).internal(true).read(request.input).ok().map(Cow::Owned)
    }

    pub(super) fn cl_error(&self) -> i32 {
        if let Verdict::Refused(code, _) = self.verdict { code } else { 0 }
    }

    fn strings(&self) -> &Strings {
        self.strings.get_or_init(Box::default)
    }

    /// The log is about what the application wrote, whatever the runtime has changed since.
    pub(super) fn log(&self) -> Option<&CStr> {
        let first =
            self.relatives.as_ref().and_then(|relatives| relatives.earlier.first()).unwrap_or(self);
        lazy(&first.strings().log, || {
            let warnings = match &first.verdict {
                Verdict::Refused(_, log) => return Some(log.clone()),
                Verdict::Shipped(options) => {
                    options.parser.reading.warnings(options.call(), self.muted)
                }
                Verdict::Own(call, _) => AsMeant.warnings(call, self.muted),
            };
            let warnings = (!warnings.is_empty()).then(|| format!("{warnings}\n"));
            let conflicts = self.conflicts().map(|conflict| format!("warning: {conflict}\n"));
            Some(warnings.into_iter().chain(conflicts).collect::<String>())
        })
    }

    pub(super) fn help(&self) -> Option<&CStr> {
        lazy(&self.strings().help, || Some(help(self.call()?.parsed())?.to_string()))
    }

    pub(super) fn canonical(&self) -> Option<&CStr> {
        lazy(&self.strings().canonical, || self.call()?.canonical().ok())
    }

    pub(super) fn key(&self) -> Option<&CStr> {
        lazy(&self.strings().key, || Some(self.call()?.key().ok()?.to_string()))
    }

    #[inline]
    pub(super) fn bucket(&self, name: &[u8]) -> Option<&StringList> {
        let call = self.call()?;
        let buckets = call.parsed.table.buckets;
        let position = buckets.iter().position(|bucket| bucket.name.as_bytes() == name)?;
        let cell = if position == Bucket::Frontend as usize {
            &self.frontend
        } else {
            &self
                .strings()
                .buckets
                .get_or_init(|| buckets.iter().map(|_| OnceLock::new()).collect())[position]
        };
        let make = || {
            StringList::new(
                call.parsed.input.len(),
                call.bucket(position),
                #[inline(always)]
                |arg, text| arg.append_bytes_to(text),
            )
        };
        Some(cell.get_or_init(make))
    }

    pub(super) fn unknown(&self) -> Option<&StringList> {
        let words = self.call()?.unknown();
        Some(
            self.strings()
                .unknown
                .get_or_init(|| StringList::new(0, words, |word, text| text.extend(&*word))),
        )
    }

    pub(super) fn conflicting_options(&self) -> Option<&StringList> {
        let names = self.conflicts().map(|conflict| conflict.option);
        let make = || StringList::new(0, names, |name, text| text.extend(name.bytes()));
        Some(self.strings().conflicting_options.get_or_init(make))
    }

    /// The value of a row as a C string, which `make` gives the first time.
    pub(super) fn text_of(&self, row: Row, make: impl FnOnce() -> Vec<u8>) -> Option<&CStr> {
        let options = self.call()?.parsed.table.options;
        let texts =
            self.strings().texts.get_or_init(|| options.iter().map(|_| Lazy::new()).collect());
        lazy(&texts[usize::from(row)], || Some(make()))
    }
}

#[inline(never)]
fn unread_on_heap(request: Request<'static>) -> Box<Call<'static>> {
    // A function of its own, so that only a large table pays for a large frame.
    #[inline(never)]
    fn sized<const CELLS: usize>(request: Request<'static>) -> Box<Call<'static>> {
        Box::new(request.unread::<CELLS>())
    }
    if request.table.index.cells <= SMALL {
        sized::<SMALL>(request)
    } else {
        sized::<LARGEST>(request)
    }
}
