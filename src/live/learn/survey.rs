//! Finds which languages and options a device takes, for `optdump devices`. It only builds with
//! each option alone, which is far quicker than learning a profile.

use super::bench::Bench;
use super::options::in_language;
use super::vocabulary::{self, Candidate};
use crate::live::{Compiler, Error};
use crate::opencl::runtime::known::row_of;
use crate::{ClStd, OptionId, Stage};

/// What a device does when it builds with each option alone.
pub struct Survey {
    pub languages: Vec<ClStd>,
    /// The standard options that it refuses, apart from those that need an extension or a link.
    pub refused: Vec<OptionId>,
    /// The vendors' options that it takes.
    pub others: Vec<OptionId>,
}

/// Asks about every option of the table.
pub fn survey(compiler: &dyn Compiler, jobs: usize) -> Result<Survey, Error> {
    let bench = Bench::new(compiler, jobs, &|_| {})?;
    let built =
        bench.map(ClStd::ALL, |&language| bench.accepts(Stage::Build, &in_language(language)))?;
    let languages = ClStd::ALL.iter().zip(built).filter(|(_, is_built)| *is_built);

    let candidates = vocabulary::options();
    let skipped = [
        OptionId::Define,
        OptionId::Include,
        OptionId::ClStd,
        OptionId::Help,
        OptionId::InputLanguage,
    ];
    let is_asked = |option: &OptionId| {
        let info = option.info();
        let is_for_builds =
            ![OptionId::CreateLibrary, OptionId::EnableLinkOptions].contains(option);
        !skipped.contains(option)
            && is_for_builds
            && (info.owner.is_some() || info.extension.is_none())
    };
    let options: Vec<_> = OptionId::ALL.iter().copied().filter(is_asked).collect();
    let taken = bench.map(&options, |option| {
        let is_sample =
            |one: &&Candidate| row_of(&one.pattern) == Some(option.row()) && one.is_valid();
        for candidate in candidates.iter().filter(is_sample) {
            if bench.accepts(Stage::Build, &candidate.sample)? {
                return Ok(true);
            }
        }
        Ok(false)
    })?;
    let those = |is_standard: bool| {
        let all = options.iter().zip(&taken);
        let all = all.filter(|&(option, &is_taken)| {
            option.info().owner.is_none() == is_standard && is_taken != is_standard
        });
        all.map(|(&option, _)| option).collect()
    };
    Ok(Survey {
        languages: languages.map(|(&one, _)| one).collect(),
        refused: those(true),
        others: those(false),
    })
}
