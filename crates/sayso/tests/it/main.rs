//! Tests of the whole of sayso in a real browser: the step language on small pages, the command line, and the demo.

mod agent;
mod audit;
mod behaviour;
mod cases;
mod check;
mod cli;
mod command;
mod demo;
mod draft;
mod engine;
mod explore;
mod export;
mod glossary;
mod html;
mod model;
mod mutants;
#[cfg(target_os = "linux")]
mod processes;
mod recording;
mod report;
mod serve;
mod setup;
mod site;
mod suite;
mod weak;
