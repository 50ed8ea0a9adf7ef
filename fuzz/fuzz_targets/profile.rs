//! A profile's file, and then hard strings under whatever profile it gives.

#![no_main]

use clopts::Stage;
use clopts::portability::{Runtime, check};

const STRINGS: &[&str] = &[
    r#"-D "X=a b" -I"c\"d/ "" -w -x cl word"#,
    "-Werror -Wall -DM_PI=1\t-DF(a)=#a\n'-U X' \"",
    r#"-create-library -Wf,"a,b"'c' -srt=4 -D"#,
];

libfuzzer_sys::fuzz_target!(|text: &str| match Runtime::from_profile(text) {
    Ok(runtime) => {
        for (string, &stage) in STRINGS.iter().zip(Stage::ALL) {
            check(string, stage, &[runtime]);
        }
    }
    Err(error) => assert!(!error.to_string().contains(char::is_control)),
});
