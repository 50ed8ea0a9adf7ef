//! A device file, in each of its forms.

#![no_main]

#[path = "../../tests/library/invariants.rs"]
mod invariants;

libfuzzer_sys::fuzz_target!(|text: &str| {
    invariants::check_device(text);
    // Whatever the seeds are, the same lines reach the readers of clinfo's two forms.
    let properties = || text.lines().filter_map(|line| line.split_once('='));
    let raw: String = properties()
        .map(|(key, value)| format!("[FUZZ/0]  {key}  {}\n", value.trim_matches('"')))
        .collect();
    invariants::check_device(&format!("[FUZZ/0]  CL_DEVICE_NAME  fuzz\n{raw}"));
    let fields: Vec<_> = properties().map(|(key, value)| format!("\"{key}\" : {value}")).collect();
    let fields = fields.join(", ");
    invariants::check_device(&format!(
        "{{ \"devices\" : [ {{ \"online\" : [ {{ {fields} }} ] }} ] }}"
    ));
});
