//! Internal to sayso, with no stable interface.
//!
//! The demo: a small shop ([`serve`]), the specs that test it ([`FILES`]) and defects to switch on in it ([`BUGS`]).

mod backstage;
mod bugs;
mod money;
mod pages;
mod products;
mod server;
mod session;

pub use bugs::{BUGS, Bug, BugKind, SHOWCASE};
pub use server::{Shop, serve};

macro_rules! specs {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../specs/", $name)))),*]
    };
}

/// The name and content of each spec and plan.
pub const FILES: &[(&str, &str)] = specs![
    "basket.md",
    "basket.md.plan",
    "catalogue.md",
    "catalogue.md.plan",
    "changes.feature",
    "changes.feature.plan",
    "orders.csv",
    "orders.csv.plan",
    "search.md",
    "sign-in.txt",
    "voucher.txt",
    "voucher.txt.plan",
];
