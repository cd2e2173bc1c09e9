//! Tests of the driver in a real browser, on the pages in `tests/pages`.

mod access;
mod breakdown;
mod emulation;
mod evidence;
mod files;
mod grid;
mod hub;
mod large;
mod remote;
mod site;
mod storage;
mod user;
