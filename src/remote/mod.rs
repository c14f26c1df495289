//! Our own client of the protocol: the bridge for engines, and the load generator.
