//! Learns which options a runtime takes: each alone, and then combined with others, such as
//! `-cl-std` and `-create-library`.

use super::bench::Bench;
use super::draft::{Draft, Subject};
use super::vocabulary::{self, Candidate};
use crate::live::Error;
use crate::opencl::runtime::pattern::{Fit, Words};
use crate::opencl::runtime::profile::{Condition, Outcome};
use crate::{ClStd, OptionId, Stage};

const LIBRARY: &str = "-create-library";
const OPEN_LIBRARY: &str = "-enable-link-options";

impl Candidate {
    /// How closely a pattern fits the sample.
    fn fit(&self, pattern: &str) -> Option<Fit> {
        let mut words = self.sample.split(' ').map(str::as_bytes);
        let is_valid = pattern.ends_with('?') && self.is_valid();
        Words { first: words.next()?, second: words.next(), are_paired: false, is_valid }
            .fit(pattern)
    }

    fn is_language(&self) -> bool {
        self.sample.starts_with(OptionId::ClStd.name())
    }

    /// Whether it is a `-D` or `-I`. Build and compile always take those, so they need no pattern.
    fn is_preprocessor(&self) -> bool {
        self.sample.len() > 2 && ["-D", "-I"].iter().any(|name| self.sample.starts_with(name))
    }

    fn subject(&self) -> Subject {
        Subject::Option(self.pattern.clone())
    }
}

/// The candidates for a stage, with general patterns before the specific ones that override them.
fn candidates(stage: Stage) -> Vec<Candidate> {
    let mut all = vocabulary::options();
    all.retain(|candidate| stage == Stage::Link || !candidate.is_preprocessor());
    all.sort_by_cached_key(|candidate| candidate.fit(&candidate.pattern));
    all
}

pub(super) fn alone(bench: &Bench<'_>, draft: &mut Draft) -> Result<(), Error> {
    for &stage in &bench.stages {
        let mut chosen = Vec::new();
        // To save time, an option that build treats as unknown is tried at compile and link only if
        // it is standard, or may be meant for link.
        for candidate in candidates(stage) {
            let is_worth_it = stage == Stage::Build
                || candidate.is_core
                || candidate.is_preprocessor()
                || stage == Stage::Link
                    && OptionId::find(&candidate.sample).is_some_and(|one| stage.takes(one))
                || stage == Stage::Link && candidate.sample.starts_with("-c")
                || bench.outcome(Stage::Build, &candidate.sample)?
                    != bench.outcome(Stage::Build, "-zork")?;
            chosen.extend(is_worth_it.then_some(candidate));
        }
        // `-W` options are tried without `-Werror`, since the `warnings` step deals with unknown
        // names.
        let outcomes =
            bench.map(&chosen, |candidate| match candidate.pattern.starts_with("-W") {
                true => bench.outcome(stage, &candidate.sample),
                false => bench.strict_outcome(stage, &candidate.sample),
            })?;
        let mut kept: Vec<(&str, Outcome)> = Vec::new();
        for (candidate, outcome) in chosen.iter().zip(outcomes) {
            let fits = kept
                .iter()
                .filter_map(|(pattern, outcome)| Some((candidate.fit(pattern)?, *outcome)));
            let implied =
                fits.max_by_key(|&(fit, _)| fit).map_or(Outcome::Refused, |(_, outcome)| outcome);
            if outcome != implied {
                kept.push((&candidate.pattern, outcome));
                draft.add(stage, None, candidate.subject(), outcome);
            }
        }
    }
    if !bench.stages.contains(&Stage::Link) {
        let standard = OptionId::ALL.iter().filter(|option| option.info().owner.is_none());
        for option in standard.filter(|&&option| Stage::Link.takes(option)) {
            draft.add(Stage::Link, None, Subject::Option(option.name().into()), Outcome::Accepted);
        }
    }
    for &language in ClStd::ALL {
        draft
            .languages
            .extend(bench.accepts(Stage::Build, &in_language(language))?.then_some(language));
    }
    Ok(())
}

pub(super) fn in_language(language: ClStd) -> String {
    format!("{}={language}", OptionId::ClStd)
}

pub(super) fn together(bench: &Bench<'_>, draft: &mut Draft) -> Result<(), Error> {
    unchecked(bench, draft)?;
    for &stage in &bench.stages {
        libraries(bench, draft, stage)?;
    }
    languages(bench, draft)?;
    inside_values(bench, draft)
}

/// The candidates that are accepted in only one of the strings `before(sample)` and
/// `place(sample)`, each with the outcome of the second.
fn changed<'c>(
    bench: &Bench<'_>,
    stage: Stage,
    subjects: &'c [Candidate],
    before: impl Fn(&str) -> String + Sync,
    place: impl Fn(&str) -> String + Sync,
) -> Result<Vec<(&'c Candidate, Outcome)>, Error> {
    let outcomes = bench.map(subjects, |Candidate { sample, .. }| {
        let outcome = bench.outcome(stage, &place(sample))?;
        let was_accepted = bench.accepts(stage, &before(sample))?;
        Ok(((outcome == Outcome::Accepted) != was_accepted).then_some(outcome))
    })?;
    let pairs = subjects.iter().zip(outcomes);
    Ok(pairs.filter_map(|(candidate, outcome)| Some((candidate, outcome?))).collect())
}

fn standard_flags() -> Vec<Candidate> {
    let is_flag = |one: &Candidate| one.is_core && !one.pattern.contains(['*', '=', ' ']);
    candidates(Stage::Build).into_iter().filter(is_flag).collect()
}

/// Some runtimes split a string twice: to check and translate its options, and again in the
/// compiler. Learns what happens to an option that the first split misses, here behind a tab, and
/// that so reaches the compiler untranslated.
fn unchecked(bench: &Bench<'_>, draft: &mut Draft) -> Result<(), Error> {
    if draft.profile.first_check.is_none() {
        return Ok(());
    }
    let mut subjects = Vec::new();
    for candidate in candidates(Stage::Build).into_iter().filter(|one| !one.sample.contains(' ')) {
        let is_language = candidate.is_language();
        let is_taken = !is_language && bench.accepts(Stage::Build, &candidate.sample)?;
        subjects
            .extend((is_taken && (candidate.is_core || subjects.len() < 40)).then_some(candidate));
    }
    let hide = |sample: &str| format!("-D MA=1\t{sample}");
    let outcomes = bench.map(&subjects, |one| bench.outcome(Stage::Build, &hide(&one.sample)))?;
    // These must come before the rule that `quoting` has added for any unchecked option.
    let general = std::mem::take(&mut draft.facts);
    let unknown = bench.outcome(Stage::Build, &hide("-zork"))?;
    for (candidate, outcome) in subjects.iter().zip(outcomes).filter(|(_, one)| *one != unknown) {
        draft.add_compiling(Some(Condition::Unchecked), candidate.subject(), outcome);
    }
    let specific = std::mem::replace(&mut draft.facts, general);
    draft.facts.splice(0..0, specific);
    Ok(())
}

/// Learns which options are treated differently with `-create-library`, and with
/// `-enable-link-options` after it.
fn libraries(bench: &Bench<'_>, draft: &mut Draft, stage: Stage) -> Result<(), Error> {
    if !bench.accepts(stage, LIBRARY)? {
        return Ok(());
    }
    let mut subjects = Vec::new();
    for candidate in candidates(stage).into_iter().filter(|one| one.sample != LIBRARY) {
        let matters = match stage {
            Stage::Link => {
                candidate.is_core
                    || bench.has_seen(stage, &candidate.sample)
                        && bench.accepts(stage, &candidate.sample)?
                        && !bench.accepts(stage, "-zork")?
            }
            _ => candidate.sample == OPEN_LIBRARY,
        };
        subjects.extend(matters.then_some(candidate));
    }
    let after_library = |sample: &str| format!("{LIBRARY} {sample}");
    if stage == Stage::Link && bench.accepts(stage, &after_library(OPEN_LIBRARY))? {
        let after_both = |sample: &str| format!("{LIBRARY} {OPEN_LIBRARY} {sample}");
        for (candidate, outcome) in changed(bench, stage, &subjects, after_library, after_both)? {
            draft.add(
                stage,
                Some(Condition::After(OPEN_LIBRARY.into())),
                candidate.subject(),
                outcome,
            );
        }
    }
    let found = changed(bench, stage, &subjects, str::to_owned, after_library)?;
    let takes_anything =
        found.iter().any(|(one, outcome)| one.pattern == "-*" && *outcome == Outcome::Accepted);
    for (candidate, outcome) in found {
        if takes_anything
            && outcome == Outcome::Accepted
            && !["-*", "*"].contains(&&*candidate.pattern)
        {
            continue;
        }
        let reversed = bench.accepts(stage, &format!("{} {LIBRARY}", candidate.sample))?;
        let is_alike = reversed == (outcome == Outcome::Accepted);
        let when = if is_alike { Condition::With } else { Condition::After };
        draft.add(stage, Some(when(LIBRARY.into())), candidate.subject(), outcome);
    }
    Ok(())
}

/// Learns which options depend on the language, and what happens when `-cl-std` is given twice.
fn languages(bench: &Bench<'_>, draft: &mut Draft) -> Result<(), Error> {
    let (flags, all) = (standard_flags(), draft.languages.clone());
    for &language in
        all.iter().filter(|one| one.name() != &*draft.profile.default_language).collect::<Vec<_>>()
    {
        let place = |sample: &str| format!("{} {sample}", in_language(language));
        for (candidate, outcome) in changed(bench, Stage::Build, &flags, str::to_owned, place)? {
            draft.add_compiling(
                Some(Condition::Language(language.name().into())),
                candidate.subject(),
                outcome,
            );
        }
    }
    let usual = [ClStd::Cl11, ClStd::Cl12, ClStd::Cl20, ClStd::Cl30];
    let usual: Vec<_> =
        usual.into_iter().filter(|one| all.contains(one)).map(in_language).collect();
    if let Some(good) = usual.first() {
        // A language that would fail may do no harm when a later one replaces it.
        let mut bad = candidates(Stage::Build);
        bad.retain(|one| one.is_language() && one.is_core);
        let replaced = |sample: &str| format!("{sample} {good}");
        for (candidate, outcome) in changed(bench, Stage::Build, &bad, str::to_owned, replaced)? {
            if outcome == Outcome::Accepted {
                let later = format!("{}=*", OptionId::ClStd).into();
                draft.add_compiling(Some(Condition::Before(later)), candidate.subject(), outcome);
            }
        }
    }
    let pairs: Vec<_> =
        usual.iter().flat_map(|first| usual.iter().map(move |second| (first, second))).collect();
    let outcomes = bench.map(&pairs, |(first, second)| {
        bench.strict_outcome(Stage::Build, &format!("{first} {second}"))
    })?;
    for ((first, second), outcome) in pairs.into_iter().zip(outcomes) {
        if outcome != bench.strict_outcome(Stage::Build, second)? {
            draft.add_compiling(
                Some(Condition::After(first.as_str().into())),
                Subject::Option(second.clone()),
                outcome,
            );
        }
    }
    Ok(())
}

/// Learns which options a runtime reacts to even inside a macro's value, because it searches the
/// whole string for their text.
fn inside_values(bench: &Bench<'_>, draft: &mut Draft) -> Result<(), Error> {
    let inside = |text: &str| format!("-D MA=aa{text}");
    let flags = standard_flags();
    let outcomes = bench.map(&flags, |flag| bench.outcome(Stage::Build, &inside(&flag.sample)))?;
    for (flag, outcome) in flags.iter().zip(outcomes).filter(|(_, one)| *one != Outcome::Accepted) {
        draft.add_compiling(None, Subject::InsideValue(flag.sample.clone()), outcome);
    }

    let start = format!("{}=", OptionId::ClStd);
    let (any, bad) = (Subject::InsideValue(start.clone()), inside(&format!("{start}CL9")));
    let general = bench.outcome(Stage::Build, &bad)?;
    if let Some(&last) = draft.languages.last().filter(|_| general != Outcome::Accepted) {
        // A real `-cl-std` may hide the one inside the value if it comes first, or else clash with
        // it.
        let (real, pattern) = (in_language(last), format!("{start}*"));
        let after = bench.outcome(Stage::Build, &format!("{real} {bad}"))?;
        draft.add_compiling(Some(Condition::After(pattern.as_str().into())), any.clone(), after);
        let harmless = inside(&in_language(ClStd::Cl12));
        let before = bench.outcome(Stage::Build, &format!("{harmless} {real}"))?;
        if before != Outcome::Accepted {
            draft.add_compiling(Some(Condition::With(pattern.into())), any.clone(), before);
        }
        draft.add_compiling(None, any, general);
    }
    let outcomes = bench
        .map(ClStd::ALL, |&one| bench.strict_outcome(Stage::Build, &inside(&in_language(one))))?;
    for (&language, outcome) in ClStd::ALL.iter().zip(outcomes).filter(|(_, one)| *one != general) {
        // The outcome may hold only if the word ends right after the language, without even a
        // closing quote. A trailing space in the pattern says so.
        let followed = bench
            .strict_outcome(Stage::Build, &format!("{}/zz", inside(&in_language(language))))?;
        let end = if followed == outcome { "" } else { " " };
        draft.add_compiling(None, Subject::InsideValue(in_language(language) + end), outcome);
    }
    Ok(())
}
