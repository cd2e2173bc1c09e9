//! Tests of every report on the saved runs in `runs/`, with the expected output in `golden/`.

mod audit;
mod causes;
mod compare;
mod exports;
mod load;
mod merge;
mod samples;
mod terminal;
mod testimony;
