#![no_main]

#[path = "../../tests/scenes/safety.rs"]
mod safety;

libfuzzer_sys::fuzz_target!(|text: &str| safety::assert_refused_or_safe(warpweft::exhibit::open(text)));
