//! Turns one scenario and its trail into a [`Test`]. A step that has no faithful code makes the test throw.

use std::collections::HashSet;
use std::time::Duration;

use sayso_core::audit::{Weakness, WeaknessKind};
use sayso_core::catalogue::VISITOR;
use sayso_core::driver::Input;
use sayso_core::script::Reading;
use sayso_core::step::{Action, Kind, Part, Set, Step, Value};
use sayso_runner::{Footprint, holds_on_blank};

use crate::actions::{Actor, settle};
use crate::arrangement::{Piece, arrange, open};
use crate::js::{Statement, call, text, word};
use crate::naming::name_locators;
use crate::scene::{Book, Bound, Scene};
use crate::secrets::Secrets;
use crate::values::Term;

const WAIT: Duration = Duration::from_secs(20);
const JUDGED: &str = "a judge's opinion has no equivalent";
const HELP: &str = "the test fails at this sentence; reword the step, or write its code by hand";

pub struct Test {
    pub title: String,
    pub variables: Vec<(String, String)>,
    /// What comes before the first sentence.
    pub opening: Vec<Statement>,
    /// The title and the code of each sentence.
    pub sentences: Vec<(String, Vec<Statement>)>,
    pub findings: Vec<Weakness>,
}

pub struct Binder<'a> {
    pub secrets: Secrets<'a>,
    pub trail: &'a [Footprint],
    /// The spec's name in the titles of steps.
    pub spec: &'a str,
    pub spec_folder: &'a str,
    /// Where a test starts, from its `baseURL`.
    pub start: &'a str,
    /// The name of the user that some words stand for.
    pub user: &'a dyn Fn(&str) -> String,
}

impl Binder<'_> {
    pub fn test(&self, title: String) -> Test {
        let (script, book) = (self.secrets.script, Book { trail: self.trail, ..Book::default() });
        let (mut findings, mut pieces, mut sessions) = (Vec::new(), Vec::new(), HashSet::new());
        for (sentence, reading) in script.readings.iter().enumerate() {
            for (index, cited) in
                reading.steps.iter().enumerate().filter(|(_, cited)| !matches!(cited.step, Step::Note(_)))
            {
                let at = self.trail.iter().rposition(|footprint| footprint.place == (sentence, index));
                let code = at.map_or(Err(JUDGED.to_owned()), |at| self.step(&book, &cited.step, at, &mut sessions));
                let code = self.guarded(code, &book).unwrap_or_else(|reason| {
                    let (step, reason) = (self.secrets.hidden(&cited.step.to_string()), self.secrets.hidden(&reason));
                    let thrown = Statement::Throw(format!("Not exported: `{step}`: {reason}"));
                    findings.push(Weakness {
                        kind: WeaknessKind::NotExportable,
                        sentence,
                        line: reading.sentence.line,
                        words: cited.words,
                        step: Some(step),
                        message: format!("this step cannot be exported: {reason}"),
                        help: HELP.to_owned(),
                    });
                    vec![thrown]
                });
                pieces.push(Piece { sentence, step: &cited.step, at, code });
            }
        }
        let (mut opening, mut codes) = arrange(&pieces, &book, script.readings.len(), self.start);
        let variables = book.variables.borrow().clone();
        let constants = name_locators(&mut codes.iter_mut().flatten().collect::<Vec<_>>(), &book).into_iter();
        opening.splice(..0, constants.map(|(name, js)| Statement::Assign(format!("const {name}"), js)));
        let titles = script.readings.iter().map(|Reading { sentence, .. }| {
            let keyword = sentence.keyword.as_ref().map_or(String::new(), |word| format!("{word} "));
            format!("{}:{} {keyword}{}", self.spec, sentence.line, self.secrets.hidden(&sentence.text))
        });
        Test { title, variables, opening, sentences: titles.zip(codes).collect(), findings }
    }

    /// No secret may be in a step's code, nor in what it needs done earlier.
    fn guarded(&self, code: Bound<Vec<Statement>>, book: &Book) -> Bound<Vec<Statement>> {
        let mut preludes = book.preludes.borrow_mut();
        let count = preludes.len();
        preludes.retain(|(_, statement)| !self.secrets.is_in(statement));
        match code? {
            code if preludes.len() == count && !code.iter().any(|statement| self.secrets.is_in(statement)) => Ok(code),
            _ => Err("its code would have a secret in it".into()),
        }
    }

    fn step<'a>(
        &'a self,
        book: &'a Book<'a>,
        step: &'a Step,
        at: usize,
        sessions: &mut HashSet<String>,
    ) -> Bound<Vec<Statement>> {
        let (scene, footprint) = (Scene::of_footprint(book, at), &self.trail[at]);
        let actor = Actor { book, secrets: &self.secrets, step, at, spec_folder: self.spec_folder };
        let mentions = |wanted: &[Kind]| {
            step.parts().iter().any(|part| matches!(part, Part::Set(Set::Kind(kind, _)) if wanted.contains(kind)))
        };
        let is_surveyed = mentions(&[Kind::Row, Kind::Option, Kind::List]) || holds_on_blank(step);
        if !step.is_deed() && is_surveyed && footprint.moment.view.panes().iter().any(|pane| pane.is_virtual) {
            return Err("the list draws only the rows in view".into());
        }
        if mentions(&[Kind::Download]) {
            return Err("a download has no equivalent".into());
        }
        let is_typed = footprint.deeds.iter().any(|deed| matches!(deed.input, Input::Write { .. }));
        let earlier = self.secrets.script.steps().take_while(|other| !std::ptr::eq(*other, step));
        let mut changes =
            earlier.filter(|other| other.signs_in() || matches!(other, Step::ActAs(_) | Step::Act(Action::SignOut)));
        let is_new_session = match step {
            Step::Act(Action::SignInAs(_)) => {
                changes.last().is_some_and(|last| last.signs_in() && last.user().is_some())
            }
            Step::ActAs(_) => changes.any(|other| matches!(other, Step::Act(_))),
            _ => false,
        };
        match step {
            _ if is_new_session => Err("it starts a session that no name leads back to".into()),
            Step::Act(Action::SignInAs(_)) if !is_typed => Err("the user does not sign in through the form".into()),
            Step::Act(_) => actor.statements(),
            Step::If { check, .. } => Ok(vec![Statement::If(scene.condition(check)?, actor.statements()?)]),
            Step::Let { name, value } => {
                let term = self.noting(&scene, name, value)?;
                let variable = book.declare(name, &term.type_name());
                book.noted.borrow_mut().insert(name.clone(), Term::new(word(&variable), term.datum));
                Ok(vec![Statement::Assign(variable, term.js)])
            }
            Step::Mark(name) => {
                book.marks.borrow_mut().insert(name.clone(), at);
                Ok(Vec::new())
            }
            Step::Expect { check, within } => scene.assertions(check, *within),
            Step::Require(check) => scene.assertions(check, None),
            Step::Wait { check, within } => {
                Ok([scene.assertions(check, Some(within.unwrap_or(WAIT)))?, vec![settle()]].concat())
            }
            Step::ActAs(words) => {
                let user = (self.user)(words);
                let is_visitor = user == VISITOR;
                let is_new = sessions.insert(user.clone());
                if is_new && !is_typed && !is_visitor {
                    return Err("the user does not sign in through the form".into());
                }
                let session = Statement::Assign("page".into(), call("sessionOf", [text(user)]).awaited());
                let is_unopened = footprint.end.snapshot().url.is_empty();
                let opening = if is_unopened { open(self.start) } else { actor.statements()? };
                Ok([vec![session], opening].concat())
            }
            Step::Fixture(_) => Err("a fixture is called by sayso alone".into()),
            Step::Judge { .. } => Err(JUDGED.into()),
            Step::Verify { .. } => Err("a law is weighed by sayso's own reading of the page".into()),
            Step::Note(_) => Ok(Vec::new()),
        }
    }

    /// What is generated or picked depends on the name that it is noted under.
    fn noting<'a>(&self, scene: &Scene<'a>, name: &'a str, value: &Value) -> Bound<Term> {
        let mut scene = scene.clone();
        scene.cases[0].oracle = scene.oracle().noting(name);
        scene.term(value)
    }
}
