#![no_main]

#[path = "../../tests/scenes/safety.rs"]
mod safety;

libfuzzer_sys::fuzz_target!(|text: &str| safety::assert_lecture_is_safe(text));
