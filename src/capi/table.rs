//! `clopts_table`: a runtime's own choice of options, made while it runs.
//!
//! The calls only collect a recipe. The first use hands that to the generator's own checks, so a
//! table from C obeys the same rules as one from a build script.

use std::any::Any;
use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char, c_int};
use std::ptr;
use std::sync::{Arc, OnceLock};

use super::declaration::RawOption;
use super::outcome::LARGEST;
use super::{bytes, guard};
use crate::codegen::instance::{Store, instantiate};
use crate::codegen::{Recipe, Source};
use crate::engine::{Code, Escaped, Table};

/// The warnings about other runtimes, which have no place in one runtime's build log.
pub(super) const ADVICE: u64 = 1 << Code::NotPortable as u32
    | 1 << Code::VendorOption as u32
    | 1 << Code::ReservedName as u32
    | 1 << Code::UnknownWarning as u32;

/// What errors call the file that the declared options are written to.
const DECLARED: &str = "clopts_table_add";

pub(super) struct TableHandle {
    recipe: Recipe,
    title: String,
    /// The declared options, as RON.
    rows: String,
    files: Vec<Source>,
    /// The first call that was wrong in itself.
    mistake: Option<String>,
    pub muted: u64,
    built: OnceLock<Result<Arc<BuiltTable>, CString>>,
}

/// A table, and the memory that it points into.
pub(super) struct BuiltTable {
    table: Table,
    _parts: Vec<Box<dyn Any + Send + Sync>>,
}

impl BuiltTable {
    /// The engine wants a static table. Whoever keeps this reference also keeps the `Arc`.
    pub(super) fn table(self: &Arc<Self>) -> &'static Table {
        // SAFETY: the table lies in the `Arc`, and each result that refers to it holds a clone.
        unsafe { &*ptr::from_ref(&self.table) }
    }
}

#[derive(Default)]
struct Parts(RefCell<Vec<Box<dyn Any + Send + Sync>>>);

impl Store for Parts {
    fn list<T: Send + Sync + 'static>(&self, items: impl IntoIterator<Item = T>) -> &'static [T] {
        let items: Vec<T> = items.into_iter().collect();
        // SAFETY: moving a vector does not move its items. It is never changed, and it ends up in
        // the `BuiltTable` that holds the only references to them.
        let slice = unsafe { &*ptr::from_ref(items.as_slice()) };
        self.0.borrow_mut().push(Box::new(items));
        slice
    }

    fn text(&self, text: &str) -> &'static str {
        str::from_utf8(self.list(text.bytes())).unwrap_or_default()
    }
}

impl TableHandle {
    pub(super) fn built(&self) -> Result<&Arc<BuiltTable>, &CStr> {
        let build = || self.build().map_err(|mistake| CString::new(mistake).unwrap_or_default());
        self.built.get_or_init(build).as_ref().map_err(CString::as_c_str)
    }

    fn build(&self) -> Result<Arc<BuiltTable>, String> {
        self.mistake.clone().map_or(Ok(()), Err)?;
        let (title, rows) = (&self.title, &self.rows);
        let text = format!(
            r#"Table(format: 1, title: {title:?}, sections: [(title: "Further options", options: [{rows}])])"#
        );
        let files: Vec<_> =
            [Source::new(DECLARED, &text)].into_iter().chain(self.files.clone()).collect();
        let parts = Parts::default();
        let table = instantiate(&self.recipe, &files, &parts)
            .map_err(|error| error.without_place_in(DECLARED).to_string())?;
        if table.index.cells > LARGEST {
            return Err(
                "a table that is made in C holds about 3,700 options that take a value".into()
            );
        }
        Ok(Arc::new(BuiltTable { table, _parts: parts.0.into_inner() }))
    }
}

/// # Safety
/// `table` is null or a live table that no other thread uses, and `text` is null or a string.
unsafe fn change(
    table: *mut TableHandle,
    text: *const c_char,
    edit: impl FnOnce(&mut TableHandle, String) -> Result<(), String>,
) {
    // SAFETY: promised by the caller.
    let (Some(table), text) = (unsafe { (table.as_mut(), bytes(text)) }) else { return };
    guard((), || {
        table.built.take();
        let text =
            String::from_utf8(text.into()).map_err(|_| format!("`{}` is not UTF-8", Escaped(text)));
        if let Err(mistake) = text.and_then(|text| edit(table, text)) {
            table.mistake.get_or_insert(mistake);
        }
    });
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_table_new(title: *const c_char) -> *mut TableHandle {
    // SAFETY: the header asks for null or a string.
    let title = Some(unsafe { bytes(title) }).filter(|title| !title.is_empty());
    Box::into_raw(Box::new(TableHandle {
        recipe: Recipe { standard: true, ..Recipe::default() },
        title: title
            .map_or(crate::TABLE.title.into(), |title| String::from_utf8_lossy(title).into()),
        rows: String::new(),
        files: Vec::new(),
        mistake: None,
        muted: ADVICE,
        built: OnceLock::new(),
    }))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_table_free(table: *mut TableHandle) {
    if !table.is_null() {
        // SAFETY: it came from `clopts_table_new`, and the header forbids freeing it twice.
        drop(unsafe { Box::from_raw(table) });
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_table_pick(table: *mut TableHandle, name: *const c_char) {
    // SAFETY: the header asks for null or valid pointers.
    unsafe { list_name(table, name, |recipe| &mut recipe.picked) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_table_vendor(table: *mut TableHandle, name: *const c_char) {
    // SAFETY: the header asks for null or valid pointers.
    unsafe { list_name(table, name, |recipe| &mut recipe.vendors) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_table_without(table: *mut TableHandle, name: *const c_char) {
    // SAFETY: the header asks for null or valid pointers.
    unsafe { list_name(table, name, |recipe| &mut recipe.dropped) }
}

/// # Safety
/// As for [`change`].
unsafe fn list_name(
    table: *mut TableHandle,
    name: *const c_char,
    list: fn(&mut Recipe) -> &mut Vec<String>,
) {
    let push = |table: &mut TableHandle, name| {
        list(&mut table.recipe).push(name);
        Ok(())
    };
    // SAFETY: promised by the caller.
    unsafe { change(table, name, push) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_table_add(table: *mut TableHandle, option: *const RawOption) {
    // SAFETY: the header asks for null or valid pointers, here and inside `option`.
    unsafe {
        change(table, ptr::null(), |table, _| {
            let option = option.as_ref().ok_or("clopts_table_add was given no option")?;
            let row = option.to_ron(table.rows.len())?;
            table.rows += &row;
            Ok(())
        });
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_table_extend(table: *mut TableHandle, ron: *const c_char) {
    let extend = |table: &mut TableHandle, text: String| {
        table.files.push(Source::new("clopts_table_extend", &text));
        Ok(())
    };
    // SAFETY: the header asks for null or valid pointers.
    unsafe { change(table, ron, extend) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_table_warn(
    table: *mut TableHandle,
    code: *const c_char,
    is_wanted: c_int,
) {
    let choose = |table: &mut TableHandle, name: String| {
        let bit = |name: &str| name.parse::<Code>().map(|code| 1 << code as u32);
        let bits = if name == "all" {
            u64::MAX
        } else {
            bit(&name).map_err(|error| format!("in clopts_table_warn, {error}"))?
        };
        table.muted = if is_wanted == 0 { table.muted | bits } else { table.muted & !bits };
        Ok(())
    };
    // SAFETY: the header asks for null or valid pointers.
    unsafe { change(table, code, choose) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clopts_table_error(table: *const TableHandle) -> *const c_char {
    // SAFETY: the header asks for null or a live table.
    let Some(table) = (unsafe { table.as_ref() }) else { return c"the table is NULL".as_ptr() };
    guard(c"a fault inside clopts".as_ptr(), || {
        table.built().err().map_or(ptr::null(), CStr::as_ptr)
    })
}
