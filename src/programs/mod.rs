//! Other people's programs: running them, and examining their answers.
