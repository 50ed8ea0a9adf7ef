//! Learns which names may follow `-W`, on a runtime that takes that option.

use std::collections::BTreeSet;

use super::bench::Bench;
use super::culprits::Search;
use super::draft::{Draft, Subject};
use super::options::in_language;
use super::vocabulary;
use crate::Stage;
use crate::live::Error;
use crate::opencl::runtime::profile::Outcome;

/// `-Wno-` with one of these would hide clang's warning about unknown names in the same string.
const SILENCERS: [&str; 2] = ["everything", "unknown-warning-option"];

pub(super) fn learn(bench: &Bench<'_>, draft: &mut Draft) -> Result<(), Error> {
    if !bench.accepts(Stage::Build, "-Wzork")? || !bench.accepts(Stage::Build, "-Werror")? {
        return Ok(());
    }
    // Find a language in which an unknown warning fails under `-Werror`. Without one, known names
    // cannot be told from unknown ones.
    let starts = [None].into_iter().chain(draft.languages.iter().copied().map(Some));
    let mut starts = starts.map(|language| {
        language.map_or("-Werror".into(), |one| format!("-Werror {}", in_language(one)))
    });
    let start = loop {
        match starts.next() {
            Some(start) if !bench.accepts(Stage::Build, &format!("{start} -Wzork"))? => {
                break start;
            }
            Some(_) => {}
            None => return Ok(()),
        }
    };
    let mut search = Search { bench, start, undecided: 0 };
    let others: BTreeSet<_> =
        vocabulary::warnings().filter(|name| !SILENCERS.contains(name)).collect();
    let off = |name: &str| format!("-Wno-{name}");
    let mut known = &others - &search.culprits(&others, off, |name| Some(off(name)))?;
    known.extend(SILENCERS);

    // Some warnings are set off by the runtime's own header, or by any kernel.
    let noisy = search.culprits(&known, |name| format!("-W{name}"), |_| None)?;
    for name in noisy {
        for option in [format!("-W{name}"), format!("-Werror={name}")] {
            let outcome = bench.strict_outcome(Stage::Build, &option)?;
            if outcome != Outcome::Accepted {
                draft.add_compiling(None, Subject::Option(option), outcome);
            }
        }
    }
    draft.profile.warnings = known.into_iter().collect::<Vec<_>>().join(" ").into();
    if search.undecided > 0 {
        draft.unexplained.push(
            format!(
                "{} warnings could not be measured, and count as failing under -Werror.",
                search.undecided
            )
            .into(),
        );
    }
    Ok(())
}
