//! Lastmove.
