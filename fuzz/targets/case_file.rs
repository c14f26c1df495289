#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| lastmove::fuzzing::case_file(input));
