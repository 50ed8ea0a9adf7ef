//! Learns which names a runtime predefines or uses in its own header, and what defining one with
//! `-D` does: it may earn a warning, have no effect, or break the build.

use std::collections::{BTreeMap, BTreeSet};

use super::bench::Bench;
use super::culprits::{BATCH, Search};
use super::draft::Draft;
use super::options::in_language;
use super::{faults, vocabulary};
use crate::live::Error;
use crate::live::observe::Subject as Shown;
use crate::opencl::runtime::profile::{Names, Text, Usage};
use crate::{ClStd, Stage};

/// A value that no runtime gives a macro of its own.
const VALUE: &str = "7777";

/// Definitions that programs make on purpose, and that may work although the header has the name.
const IDIOMS: &[&str] = &[
    "__global=",
    "__kernel=",
    "bool=int",
    "const=",
    "constant=__constant",
    "double=float",
    "float=double",
    "float=half",
    "global=__global",
    "half=float",
    "inline=",
    "inline=static",
    "int=long",
    "kernel=",
    "kernel=__kernel",
    "local=__local",
    "long=int",
    "restrict=",
    "size_t=int",
    "size_t=uint",
    "static=",
    "uint=int",
    "uint=unsigned",
    "ulong=uint",
    "volatile=",
];

const BUILT_IN: &[&str] =
    &["__COUNTER__", "__DATE__", "__FILE__", "__LINE__", "__TIME__", "__TIMESTAMP__"];

type Set<'a> = BTreeSet<&'a str>;

/// Each entry is a `NAME`, or a `NAME=VALUE` if that one value is harmless, and how the runtime
/// uses the name.
type Entries = BTreeSet<(String, Usage)>;

pub(super) fn learn(bench: &Bench<'_>, draft: &mut Draft) -> Result<(), Error> {
    let info = bench.compiler.info();
    let own = info.extensions.iter().chain(&info.features).map(String::as_str);
    let own =
        own.filter(|name| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_'));
    let all: Set<'_> = own
        .chain(vocabulary::keywords().chain(vocabulary::names()).map(|name| -> &str { name }))
        .collect();
    // `None` is the default language, for a runtime that takes no `-cl-std` for it.
    let mut languages: Vec<_> = draft.distinct_languages().map(Some).collect();
    let default = draft.profile.default_language.clone();
    languages.extend(languages.iter().flatten().all(|one| one.name() != &*default).then_some(None));
    let found = bench
        .map(&languages, |&language| in_one_language(bench, &all, language, draft.shows_macros))?;

    let mut language_count = 0;
    let mut by_entry = BTreeMap::<(String, Usage), Vec<&str>>::new();
    for (language, (entries, undecided)) in languages.iter().zip(found) {
        let alike: Vec<_> = language.map_or(vec![&*default], |one| {
            draft.alike(one).map(|one| -> &str { one.name() }).collect()
        });
        entries.into_iter().for_each(|entry| by_entry.entry(entry).or_default().extend(&alike));
        let language = alike.join(", ");
        language_count += alike.len();
        if undecided > 0 {
            draft.unexplained.push(
                format!(
                    "{undecided} names could not be measured in {language}, and count as failing."
                )
                .into(),
            );
        }
    }
    let mut by_languages = BTreeMap::<(String, Vec<&str>), Vec<Usage>>::new();
    for ((entry, usage), some) in by_entry {
        let some = if some.len() == language_count { Vec::new() } else { some };
        by_languages.entry((entry, some)).or_default().push(usage);
    }
    let mut groups = BTreeMap::<(Vec<&str>, Vec<Usage>), Vec<String>>::new();
    for ((entry, languages), usages) in by_languages {
        groups.entry((languages, usages)).or_default().push(entry);
    }
    let names = groups.into_iter().map(|((languages, usages), list)| Names {
        are: usages.into_iter().collect(),
        languages: languages.into_iter().map(Text::from).collect(),
        list: list.join(" ").into(),
    });
    draft.profile.names = names.collect();
    Ok(())
}

fn in_one_language(
    bench: &Bench<'_>,
    all: &Set<'_>,
    language: Option<ClStd>,
    shows_macros: bool,
) -> Result<(Entries, usize), Error> {
    let start = language.map(in_language).unwrap_or_default();
    let mut search = Search { bench, start: start.clone(), undecided: 0 };
    let mut entries = Entries::new();
    let used = header_uses(&mut search, all, &mut entries)?;
    let free = all - &used;
    let defined = if shows_macros { values(&search, all, |_| None)? } else { BTreeMap::new() };

    let numbered = |name: &str| format!("-D {name}={VALUE}");
    let seen = if shows_macros {
        values(&search, &free, |name| Some(numbered(name)))?
    } else {
        BTreeMap::new()
    };
    let is_overridden =
        |name: &&str| seen.get(name).is_some_and(|value| value.as_deref() != Some(VALUE));
    let overridden: Set<'_> = free.iter().copied().filter(is_overridden).collect();

    let mut predefined = Set::new();
    let mut harmless: BTreeMap<_, _> = defined
        .iter()
        .filter_map(|(&name, value)| {
            Some((name, value.as_deref().filter(|value| is_simple(value))?))
        })
        .collect();
    if bench.accepts(Stage::Build, format!("{start} -Werror").trim())? {
        search.start = format!("{start} -Werror").trim().into();
        let named = |name: &str| Some(name.to_owned());
        // Clang's warning about a built-in macro such as `__LINE__` does not name the macro, so
        // each is tried alone.
        let built_in = BUILT_IN.iter().filter_map(|name| free.get(name).copied()).collect();
        predefined = search.culprits(&(&free - &built_in), numbered, named)?;
        for name in built_in {
            predefined.extend(search.culprits(&[name].into(), numbered, named)?);
        }
        // The values that were seen are fully expanded, so they may differ from the runtime's own
        // definitions. Keep only those that can be given again with no warning.
        harmless.retain(|name, _| !BUILT_IN.contains(name));
        let simple =
            predefined.iter().copied().filter(|name| harmless.contains_key(name)).collect();
        let unlike =
            search.culprits(&simple, |name| format!("-D {name}={}", harmless[name]), named)?;
        harmless.retain(|name, _| !unlike.contains(name));
        // A name that the header uses may be predefined too. `-D NAME=NAME` shows that by its
        // warning, without breaking the header.
        let is_defined = |name: &&str| defined.get(name).is_some_and(Option::is_some);
        let both = used.iter().copied().filter(is_defined).collect();
        predefined.extend(search.culprits(&both, |name| format!("-D {name}={name}"), named)?);
    }
    for (names, usage) in [(predefined, Usage::Predefined), (overridden, Usage::Overridden)] {
        let entry =
            |name: &str| harmless.get(name).map_or(name.into(), |value| format!("{name}={value}"));
        entries.extend(names.into_iter().map(|name| (entry(name), usage)));
    }
    Ok((entries, search.undecided))
}

/// Finds the names whose definition stops a plain kernel from building, and adds their entries.
fn header_uses<'n>(
    search: &mut Search<'_>,
    all: &Set<'n>,
    entries: &mut Entries,
) -> Result<Set<'n>, Error> {
    // `NAME##@` is an invalid paste, so wherever the macro is expanded, clang reports an error that
    // names it: pasting formed 'NAME@'.
    let pasted = |name: &str| Some(format!("{name}@"));
    let expanded = search.culprits(all, |name| format!("-D {name}={name}##@"), pasted)?;
    // A header that only tests whether a name is defined can break too.
    let tested =
        search.culprits(&(all - &expanded), |name| format!("-D {name}={VALUE}"), |_| None)?;
    let keywords: Set<'_> =
        vocabulary::keywords().filter_map(|name| expanded.get(name).copied()).collect();
    let renamed = |name: &str| format!("-D {name}=clopts_{name}");
    let needed = &(&search
        .culprits(&(&expanded - &keywords), renamed, |name| Some(format!("clopts_{name}")))?
        | &keywords)
        | &tested;

    let is_variadic =
        search.bench.accepts(Stage::Build, &search.string(&[faults::VARIADIC], str::to_owned))?;
    let parameters = if is_variadic { "..." } else { "a" };
    let called =
        &search.culprits(&expanded, |name| format!("-D {name}({parameters})={name}##@"), pasted)?
            | &tested;
    entries.extend(called.iter().map(|&name| (name.into(), Usage::Called)));

    let used = &expanded | &tested;
    for &name in &used {
        let usage = if needed.contains(name) { Usage::Needed } else { Usage::Declared };
        entries.insert((name.into(), usage));
        for idiom in IDIOMS.iter().filter(|idiom| idiom.split('=').next() == Some(name)) {
            if search
                .bench
                .accepts(Stage::Build, &search.string(&[idiom], |text| format!("-D {text}")))?
            {
                entries.remove(&(name.into(), usage));
                entries.insert(((*idiom).into(), usage));
            }
        }
    }
    Ok(used)
}

/// The value that a kernel sees for each name, when the string holds `option(name)` for each.
fn values<'n>(
    search: &Search<'_>,
    names: &Set<'n>,
    option: impl Fn(&str) -> Option<String>,
) -> Result<BTreeMap<&'n str, Option<String>>, Error> {
    let names: Vec<_> = names.iter().copied().collect();
    let mut groups: Vec<_> = names.chunks(BATCH / 2).collect();
    let (mut found, mut builds) = (BTreeMap::new(), 0..40);
    while let Some(group) = groups.pop().filter(|_| builds.next().is_some()) {
        let given: Vec<_> = group.iter().filter_map(|name| option(name)).collect();
        let text =
            search.string(&given.iter().map(String::as_str).collect::<Vec<_>>(), str::to_owned);
        match search
            .bench
            .look(&text, &group.iter().map(|name| Shown::Macro(name)).collect::<Vec<_>>())?
        {
            Some(seen) => found.extend(group.iter().copied().zip(seen)),
            // One value that `#` cannot make a string of spoils the whole batch, so try its halves.
            None if group.len() > 1 => {
                groups.extend(<[_; 2]>::from(group.split_at(group.len() / 2)))
            }
            None => {}
        }
    }
    Ok(found)
}

/// Whether a user might give just this value, as in `-D cl_khr_fp64`.
fn is_simple(value: &str) -> bool {
    value.len() <= 10 && value.bytes().all(|byte| byte.is_ascii_digit())
}
