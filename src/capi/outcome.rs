//! `clopts_result`: a result, and the C strings that have been asked of it.
//!
//! Each string is made at the first request and then kept, so that its pointer lives as long as
//! the result and many threads can ask at once.

use std::ffi::{CStr, CString};
use std::sync::OnceLock;

use super::string_list::StringList;
use crate::engine::Attributes;
use crate::{Bucket, Conflict, Error, Module, OptionId, Options, Value};

pub(super) const CL_INVALID_VALUE: i32 = -30;

/// By their numbers in the header; the number after the last is for unknown options.
const BUCKETS: [Bucket; 6] = [
    Bucket::Runtime,
    Bucket::Frontend,
    Bucket::Link,
    Bucket::Backend,
    Bucket::Finalizer,
    Bucket::Vendor,
];

/// `clopts_status`.
#[derive(Clone, Copy)]
pub(super) enum Status {
    Ok = 0,
    Unset = 1,
    NoSuchOption = 2,
    WrongType = 3,
    Refused = 4,
}

type Lazy = OnceLock<Option<CString>>;

pub(super) struct Outcome {
    /// The options, or the code and the log of a refusal.
    result: Result<Options<'static>, (i32, String)>,
    pub modules: Vec<Outcome>,
    conflicts: Vec<Conflict>,
    buckets: [OnceLock<StringList>; BUCKETS.len() + 1],
    conflicting_options: OnceLock<StringList>,
    texts: OnceLock<Vec<Lazy>>,
    log: Lazy,
    help: Lazy,
    canonical: Lazy,
    key: Lazy,
}

impl From<Result<Options<'static>, Error>> for Outcome {
    #[inline]
    fn from(result: Result<Options<'static>, Error>) -> Self {
        Self::new(result.map_err(|error| (error.cl_error(), format!("{error}\n"))))
    }
}

fn lazy(cell: &Lazy, make: impl FnOnce() -> Option<String>) -> Option<&CStr> {
    cell.get_or_init(|| CString::new(make()?).ok()).as_deref()
}

impl Outcome {
    #[inline]
    fn new(result: Result<Options<'static>, (i32, String)>) -> Self {
        Self {
            result,
            modules: Vec::new(),
            conflicts: Vec::new(),
            buckets: Default::default(),
            conflicting_options: OnceLock::new(),
            texts: OnceLock::new(),
            log: OnceLock::new(),
            help: OnceLock::new(),
            canonical: OnceLock::new(),
            key: OnceLock::new(),
        }
    }

    pub(super) fn failure(cl_error: i32, message: &str) -> Self {
        Self::new(Err((cl_error, format!("error: {message}\n"))))
    }

    pub(super) fn link(link: &Options<'_>, modules: &[Module<'_>]) -> Self {
        match link.link(modules) {
            Ok(linked) => Self {
                modules: linked.modules.into_iter().map(|options| Self::new(Ok(options))).collect(),
                conflicts: linked.conflicts,
                ..Self::new(Ok(link.clone().into_owned()))
            },
            Err(error) => Err(error).into(),
        }
    }

    pub(super) fn options(&self) -> Option<&Options<'static>> {
        self.result.as_ref().ok()
    }

    pub(super) fn cl_error(&self) -> i32 {
        self.result.as_ref().err().map_or(0, |(code, _)| *code)
    }

    pub(super) fn log(&self) -> Option<&CStr> {
        lazy(&self.log, || match &self.result {
            Err((_, log)) => Some(log.clone()),
            Ok(options) => {
                let warnings = Some(options.warnings()).filter(|warnings| !warnings.is_empty());
                let conflicts =
                    self.conflicts.iter().map(|conflict| format!("warning: {conflict}\n"));
                Some(
                    warnings
                        .iter()
                        .map(|warnings| format!("{warnings}\n"))
                        .chain(conflicts)
                        .collect(),
                )
            }
        })
    }

    pub(super) fn help(&self) -> Option<&CStr> {
        lazy(&self.help, || Some(self.options()?.help()?.to_string()))
    }

    pub(super) fn canonical(&self) -> Option<&CStr> {
        lazy(&self.canonical, || self.options()?.canonical().ok())
    }

    pub(super) fn key(&self) -> Option<&CStr> {
        lazy(&self.key, || Some(self.options()?.key().ok()?.to_string()))
    }

    #[inline]
    pub(super) fn bucket(&self, number: usize) -> Option<&StringList> {
        let options = self.options()?;
        Some(self.buckets.get(number)?.get_or_init(|| match BUCKETS.get(number) {
            Some(&bucket) => {
                StringList::new(options.parsed.input.len(), options.bucket(bucket), |arg, text| {
                    arg.append_to(text)
                })
            }
            None => StringList::new(0, options.unknown(), |word, text| text.push_str(&word)),
        }))
    }

    pub(super) fn conflicting_options(&self) -> Option<&StringList> {
        let append = |conflict: &Conflict, text: &mut String| text.push_str(conflict.option.name());
        Some(
            self.conflicting_options
                .get_or_init(|| StringList::new(0, self.conflicts.iter(), append)),
        )
    }

    pub(super) fn is_given(&self, name: &[u8]) -> Option<bool> {
        Some(self.options()?.is_given(option_named(name).ok()?))
    }

    pub(super) fn value(&self, name: &[u8]) -> Result<Value<'_>, Status> {
        let option = option_named(name)?;
        if !option.info().has(Attributes::STORED) {
            return Err(Status::WrongType);
        }
        self.options().ok_or(Status::Refused)?.value(option).ok_or(Status::Unset)
    }

    pub(super) fn text(&self, name: &[u8]) -> Result<&CStr, Status> {
        let value @ (Value::Text(_) | Value::Choice(_)) = self.value(name)? else {
            return Err(Status::WrongType);
        };
        let texts = self.texts.get_or_init(|| OptionId::ALL.iter().map(|_| Lazy::new()).collect());
        lazy(&texts[option_named(name)? as usize], || Some(value.into_text().into()))
            .ok_or(Status::Unset)
    }
}

/// Only a whole positive name counts: `-fno-bin-exe` would make a boolean's sense unclear.
fn option_named(name: &[u8]) -> Result<OptionId, Status> {
    let name = str::from_utf8(name).map_err(|_| Status::NoSuchOption)?;
    let is_named = |option: &OptionId| option.name() == name || option.info().long == Some(name);
    OptionId::find(name).filter(is_named).ok_or(Status::NoSuchOption)
}
