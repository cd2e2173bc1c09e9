//! `sayso mcp` as a coding agent meets it: the real binary, through the protocol's official Rust client.

pub mod client;
mod filling;
mod input;
#[cfg(target_os = "linux")]
mod lifetime;
mod refusals;
mod secrets;
