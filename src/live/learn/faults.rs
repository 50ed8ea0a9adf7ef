//! Learns how a runtime treats each kind of `Fault` in a string, such as an unclosed quote or a
//! redefined macro. For each it builds a *witness*: a short string with that fault and no other.

use super::bench::Bench;
use super::draft::{Draft, Subject};
use super::options::in_language;
use crate::live::Error;
use crate::opencl::runtime::profile::{Condition, Fault, Outcome};
use crate::{Parser, Stage};

/// The faults that do not depend on quoting, each with its witness. They are learned first, because
/// the test strings of the `quoting` step may have them too.
const OF_PLAIN_WORDS: [(Fault, &str); 4] = [
    (Fault::RunOfSpaces, "-D MA=1  -D MB=2"),
    (Fault::JoinedDefinition, "-DMA=1"),
    (Fault::JoinedDirectory, "-Iinc"),
    (Fault::OneLetterWord, "-D M"),
];

/// The other faults. Whether a string has one depends on how the runtime splits it, so some have
/// several witnesses, of which the first that fits is used.
const OTHERS: &[(Fault, &[&str])] = &[
    (Fault::UnclosedQuote, &["-D \"MA=pp qq"]),
    (Fault::LoneQuote, &["-D MA=1 \""]),
    (Fault::EmptyDirectory, &["-I \"\" -I inc"]),
    (Fault::MalformedDefinition, &["-D MA(1)=1"]),
    (Fault::NameRunsIntoValue, &["-D MA.B=1"]),
    (Fault::LineBreakInDefinition, &["-D MA=1\n", "-D \"MA=1\n2\""]),
    (Fault::BrokenLiteral, &["-D MA=p'q", "-D \"MA=p'q\""]),
    (Fault::UnicodeSpace, &["-D MA=1\u{a0}2"]),
    (Fault::UnicodeName, &["-D MÉ=1"]),
    (Fault::VariadicMacro, &[VARIADIC]),
    (Fault::Redefinition, &["-D MA=1 -D MA=2"]),
    (Fault::UnknownWarning, &["-Wzork"]),
];

pub(super) const VARIADIC: &str = "-D MA(...)=1";

pub(super) fn of_plain_words(bench: &Bench<'_>, draft: &mut Draft) -> Result<(), Error> {
    for (fault, witness) in OF_PLAIN_WORDS {
        for stage in bench.compiling_stages() {
            add(draft, stage, fault, bench.outcome(stage, witness)?);
        }
    }
    Ok(())
}

pub(super) fn learn(bench: &Bench<'_>, draft: &mut Draft) -> Result<(), Error> {
    let mut questions = Vec::new();
    for &(fault, witnesses) in OTHERS {
        let mut strict = draft.clone();
        for &stage in &bench.stages {
            strict.add(stage, None, Subject::Fault(fault), Outcome::Refused);
        }
        let [lenient, strict] = [&*draft, &strict].map(Draft::runtime);
        for &stage in &bench.stages {
            // A witness counts only if this fault is the one thing that is wrong with it.
            let takes = |runtime, text: &str| {
                Parser::new().stage(stage).runtime(runtime).parse(text).is_ok()
            };
            let witness =
                witnesses.iter().find(|text| takes(lenient, text) && !takes(strict, text));
            questions.extend(witness.map(|&text| (stage, fault, text)));
        }
    }
    let outcomes = bench.map(&questions, |&(stage, _, text)| bench.strict_outcome(stage, text))?;
    for (&(stage, fault, _), outcome) in questions.iter().zip(outcomes) {
        add(draft, stage, fault, outcome);
    }
    questions
        .retain(|&(stage, fault, _)| stage == Stage::Build && fault >= Fault::MalformedDefinition);
    in_each_language(bench, draft, &questions)
}

/// Tries the witnesses in the other languages too. A compiler may allow more in one language, or
/// use a precompiled header only for some.
fn in_each_language(
    bench: &Bench<'_>,
    draft: &mut Draft,
    witnesses: &[(Stage, Fault, &str)],
) -> Result<(), Error> {
    let languages =
        draft.distinct_languages().filter(|one| one.name() != &*draft.profile.default_language);
    let pairs: Vec<_> = languages
        .flat_map(|language| witnesses.iter().map(move |&(_, fault, text)| (language, fault, text)))
        .collect();
    let outcomes = bench.map(&pairs, |&(language, _, text)| {
        let outcome =
            bench.strict_outcome(Stage::Build, &format!("{} {text}", in_language(language)))?;
        Ok((outcome != bench.strict_outcome(Stage::Build, text)?).then_some(outcome))
    })?;
    for ((language, fault, _), outcome) in pairs.into_iter().zip(outcomes) {
        let Some(outcome) = outcome else { continue };
        for language in draft.alike(language).collect::<Vec<_>>() {
            draft.add_compiling(
                Some(Condition::Language(language.name().into())),
                Subject::Fault(fault),
                outcome,
            );
        }
    }
    Ok(())
}

fn add(draft: &mut Draft, stage: Stage, fault: Fault, outcome: Outcome) {
    if outcome != Outcome::Accepted {
        draft.add(stage, None, Subject::Fault(fault), outcome);
    }
}
