//! Equal keys, or an empty diff, must mean that a real compiler does the same.

use std::collections::HashMap;

use clopts::{Bucket, Compare, Options, Owners, Parser, Unknown};

use crate::Folder;

/// Each string is drawn from one theme, so that its words act on each other.
const THEMES: [&[&str]; 6] = [
    &[
        "-Werror",
        "-Wno-error",
        "-w",
        "-Wno-#warnings",
        "-Werror=#warnings",
        "-Wf,-Wno-error",
        "-Wf,-Werror",
    ],
    &[
        "-Werror",
        "-Wno-#warnings",
        "-DB=1",
        "-DB=2",
        "-DB",
        "-UB",
        "-Wf,-DB=2",
        "-Werror=macro-redefined",
    ],
    &[
        "-O1",
        "-Os",
        "-O0",
        "-Wf,-O0",
        "-Wf,-Os",
        "-cl-std=CL2.0",
        "-Wf,-cl-std=CL3.0",
        "-cl-std=CL1.2",
    ],
    &[
        "-Werror",
        "-Wno-#warnings",
        "-U__ENDIAN_LITTLE__",
        "-D__ENDIAN_LITTLE__=2",
        "-DF(1)=1",
        "-DF=2",
        "-UF",
    ],
    &["-Ia", "-Ib", "-Ia/", "-Wf,-Ib", "-Ia\\", "-cl-fast-relaxed-math", "-cl-finite-math-only"],
    &["-DA=/*", "-DB=*/", "-DC", "-DA", "-DC.D=1", "-Werror", "-Wno-#warnings"],
];
const STRINGS_PER_THEME: usize = 70;

const SOURCE: &str = "#warning w\n#if __has_include(<h.h>)\n#include <h.h>\n#endif\n";

/// Runs clang's preprocessor, and remembers what came of each list of arguments.
struct Clang {
    folder: Folder,
    outcomes: HashMap<Vec<String>, Option<String>>,
}

impl Clang {
    /// The macros at the end of the source, or `None` if the build fails.
    fn outcome(&mut self, args: Vec<String>) -> Option<String> {
        let run = |args: &Vec<String>| {
            let fixed = ["--target=spir64", "-cl-no-stdinc", "-E", "-dM", "k.cl"];
            let run = self
                .folder
                .run("clang-15", &args.iter().map(String::as_str).chain(fixed).collect::<Vec<_>>());
            (run.status == 0).then_some(run.stdout)
        };
        self.outcomes.entry(args).or_insert_with_key(run).clone()
    }
}

#[test]
#[ignore = "needs clang 15"]
fn clang_does_the_same_with_a_string_its_bucket_and_its_equals() {
    let files = [("k.cl", SOURCE), ("a/h.h", "#define FROM a"), ("b/h.h", "#define FROM b")];
    let mut clang = Clang { folder: Folder::with(&files), outcomes: HashMap::new() };
    let (mut random, mut equal_pairs) = (fastrand::Rng::with_seed(7), 0);
    for theme in THEMES {
        let draw = |_| {
            (0..random.usize(2..6)).map(|_| theme[random.usize(..theme.len())]).collect::<Vec<_>>()
        };
        let strings: Vec<_> = (0..STRINGS_PER_THEME).map(draw).collect();
        let outcomes: Vec<_> = (strings.iter())
            .map(|words| {
                clang.outcome(
                    words.iter().map(|word| word.trim_start_matches("-Wf,").into()).collect(),
                )
            })
            .collect();
        for (words, outcome) in strings.iter().zip(&outcomes) {
            let options = Parser::new().parse_words(words).unwrap();
            let bucket = options.bucket(Bucket::Frontend).map(String::from).collect();
            assert!(
                clang.outcome(bucket) == *outcome,
                "{words:?} became {:?}",
                options.bucket(Bucket::Frontend)
            );
        }
        for parser in
            [Parser::new(), Parser::new().owners(Owners::empty()).unknown(Unknown::HandBack)]
        {
            let read: Vec<Options<'_>> =
                strings.iter().map(|words| parser.parse_words(words).unwrap()).collect();
            for (a, b) in (0..read.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
                if strings[a] != strings[b]
                    && (read[a].key() == read[b].key()
                        || read[a].diff(&read[b], Compare::All).is_empty())
                {
                    assert!(outcomes[a] == outcomes[b], "{:?} is not {:?}", strings[a], strings[b]);
                    equal_pairs += 1;
                }
            }
        }
    }
    println!("{equal_pairs} pairs of different strings were called equal");
    assert!(equal_pairs > 100);
}
