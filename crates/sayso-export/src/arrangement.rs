//! Puts the code of the steps under their sentences, with the waits that keep a check off the page that is being left.

use sayso_core::step::{Action, Check, Comparison, Step, Value};
use sayso_runner::holds_on_blank;

use crate::actions::settle;
use crate::js::{Statement, call, page, text};
use crate::scene::Book;

/// The code of one step.
pub struct Piece<'a> {
    pub sentence: usize,
    pub step: &'a Step,
    /// The index of its footprint.
    pub at: Option<usize>,
    pub code: Vec<Statement>,
}

impl Piece<'_> {
    fn reads(&self) -> bool {
        !matches!(self.step, Step::Act(_) | Step::ActAs(_) | Step::Fixture(_))
    }

    /// A count that must be above nought cannot hold on a blank page.
    fn needs_a_loaded_page(&self) -> bool {
        match self.step {
            Step::Expect {
                check: Check::Compare(Value::Count(_), Comparison::Equal, Value::Number(count)), ..
            } => count.is_zero(),
            step => step.is_check() && holds_on_blank(step),
        }
    }
}

pub fn open(start: &str) -> Vec<Statement> {
    vec![page().method("goto", [text(start)]).done(), settle()]
}

/// What comes before the first sentence, and the code of each.
pub fn arrange(pieces: &[Piece], book: &Book, sentences: usize, start: &str) -> (Vec<Statement>, Vec<Vec<Statement>>) {
    let opens_itself = pieces.first().is_some_and(|first| match first.step {
        Step::Act(Action::Go(_)) => first.at.is_some_and(|at| book.trail[at].deeds.is_empty()),
        step => matches!(step, Step::ActAs(_)),
    });
    let (mut opening, mut codes) = (if opens_itself { Vec::new() } else { open(start) }, vec![Vec::new(); sentences]);
    for (index, piece) in pieces.iter().enumerate() {
        let (last, preludes) = (pieces[..index].last(), book.preludes.borrow());
        let mut prelude =
            preludes.iter().filter(|(at, _)| Some(*at) == piece.at).map(|(_, one)| one.clone()).peekable();
        let is_blocked = piece.at.is_some_and(|at| book.trail[at].moment.view.snapshot().dialog.is_some());
        // The steps between two deeds read one page.
        let mut together = pieces[index..].iter().take_while(|piece| !piece.step.is_deed());
        let needs_proof = last.is_none_or(|last| last.step.is_deed()) && together.any(Piece::needs_a_loaded_page);
        let is_settled = last.is_none_or(|last| {
            last.reads() || matches!(last.step, Step::Act(Action::CloseTab)) || last.code.last() == Some(&settle())
        });
        let previous = last.map_or(&mut opening, |last| &mut codes[last.sentence]);
        if needs_proof && !is_blocked {
            previous.pop_if(|statement| *statement == settle());
            codes[piece.sentence].push(call("loaded", [page()]).done());
        } else if !is_settled && !is_blocked && (piece.reads() || prelude.peek().is_some()) {
            previous.push(settle());
        }
        codes[piece.sentence].extend(prelude.chain(piece.code.iter().cloned()));
    }
    for code in &mut codes {
        let end = code.iter().position(|statement| matches!(statement, Statement::Throw(_)));
        code.truncate(end.map_or(code.len(), |end| end + 1));
    }
    (opening, codes)
}
