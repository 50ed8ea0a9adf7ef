//! What the benchmarks share: inputs, and a clock for things that divan cannot time.

#![allow(dead_code, reason = "each benchmark uses a part")]

pub mod inputs;

use std::time::{Duration, Instant};

/// The median time of each job. They take turns, so that a change in the machine's load falls on
/// all of them.
pub fn medians<const N: usize>(rounds: usize, mut jobs: [&mut dyn FnMut(); N]) -> [Duration; N] {
    let mut times = [(); N].map(|()| Vec::new());
    for _ in 0..rounds {
        for (job, times) in jobs.iter_mut().zip(&mut times) {
            let start = Instant::now();
            job();
            times.push(start.elapsed());
        }
    }
    times.map(|mut times| {
        times.sort();
        times[times.len() / 2]
    })
}
