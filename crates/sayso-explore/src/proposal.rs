//! The steps that a model may propose. A [`Move`] is an action on one control, held to the same limits as the crawl.

use sayso_core::driver::Driver;
use sayso_core::step::{Action, Gesture, Kind, Part, Set, Step, Value, parse};
use sayso_oracle::inventory::{Control, Inventory};
use sayso_oracle::{Widget, excerpt};

use crate::WORDS;
use crate::form::{is_dropdown, is_search_box};
use crate::probe::{Probe, gesture, press};
use crate::risk::{Caution, Risk};
use crate::task::tasks;

const LONGEST_TEXT: usize = 200;

#[derive(Debug, PartialEq)]
pub(crate) enum Move {
    Gesture(Gesture, Set),
    /// It may be followed by Enter, which anywhere else could work any control.
    Fill {
        field: Set,
        value: Value,
        enters: bool,
    },
    Choose {
        option: String,
        field: Set,
    },
    /// Escape, or scrolling.
    Harmless(Box<Step>),
}

/// What a move has worked.
pub(crate) struct Admission {
    pub name: Option<String>,
    pub risk: Risk,
}

/// A text is typed as it stands, so it must not name a variable, which may be a secret.
fn is_plain(part: &Part) -> bool {
    match part {
        Part::Value(Value::Text(text)) => {
            text.len() <= LONGEST_TEXT && !text.contains("${") && !text.contains(char::is_control)
        }
        Part::Value(value) => matches!(value, Value::Number(_) | Value::Unique(_) | Value::Today),
        Part::Set(set) => !matches!(set, Set::It | Set::Kind(Kind::Css, _)),
        Part::Check(_) => false,
        Part::Action(_) => true,
    }
}

impl Move {
    pub fn parse_all(lines: &[String]) -> Result<Vec<Self>, String> {
        let mut moves = Vec::new();
        for (at, line) in lines.iter().enumerate() {
            let refusal = |why: &str| format!("step {} is refused: {why}", at + 1);
            let step = parse(line.trim()).map_err(|error| refusal(&error.message))?;
            let Step::Act(action) = step.clone() else { return Err(refusal("give only actions")) };
            if !step.parts().iter().all(is_plain) {
                return Err(refusal("use only short, plain texts, and name things as the page shows them"));
            }
            match (action, moves.last_mut()) {
                (Action::Gesture(gesture, set), _) => moves.push(Self::Gesture(gesture, set)),
                (Action::Fill { field, value }, _) => moves.push(Self::Fill { field, value, enters: false }),
                (Action::Choose { value: Value::Text(option), field }, _) => moves.push(Self::Choose { option, field }),
                (_, Some(Self::Fill { enters, .. })) if step == press("Enter") => *enters = true,
                (Action::Scroll { .. }, _) => moves.push(Self::Harmless(Box::new(step))),
                _ if step == press("Escape") => moves.push(Self::Harmless(Box::new(step))),
                _ => return Err(refusal("it is not among the steps that you may give")),
            }
        }
        Ok(moves)
    }

    /// What the crawl would say of the control, and of all that the move may set off besides.
    fn risk(&self, control: &Control, page: &Inventory, caution: &Caution) -> Result<Risk, &'static str> {
        let task = tasks(page, 0, caution).into_iter().find(|task| task.control.handle == control.handle);
        let own = task.map_or_else(|| caution.of_click(control, page), |task| task.risk);
        match self {
            Self::Fill { .. } if control.widget != Widget::Textbox => Err("is no text box"),
            Self::Fill { .. } if control.input == "password" => Ok(Risk::Forbidden),
            Self::Fill { enters: true, .. } if !is_search_box(control) => {
                let senders = page.controls.iter().filter(|one| one.form == control.form && one.submits);
                Ok(senders.map(|one| caution.of_click(one, page)).fold(own, Risk::max))
            }
            Self::Choose { .. } if !(is_dropdown(control) || control.is_field() && control.opens) => {
                Err("is no drop-down")
            }
            Self::Choose { option, .. } if WORDS.has("never", option) => Ok(Risk::Forbidden),
            _ => Ok(own),
        }
    }
}

impl<D: Driver> Probe<'_, '_, D> {
    /// The step that is taken names the target as the crawl would, so that a fresh session finds it again.
    pub async fn make(&mut self, proposed: &Move, caution: &Caution<'_>) -> Result<Admission, String> {
        let set = match proposed {
            Move::Gesture(_, set) | Move::Fill { field: set, .. } | Move::Choose { field: set, .. } => set,
            Move::Harmless(step) => {
                self.take(Step::clone(step)).await.ok_or_else(|| self.hindrance())?;
                return Ok(Admission { name: None, risk: Risk::Looks });
            }
        };
        let (view, oracle) = (self.view(), self.walk.trial.oracle());
        let (page, refusal) = (view.inventory(), |why: &str| format!("`{set}` {why}"));
        let target = oracle.click_target(set).map_err(|trouble| trouble.message().to_owned())?;
        if target.is_guess {
            return Err(refusal(&format!("is not the name of {}", excerpt(&target.name))));
        }
        let control = page.controls.iter().find(|one| one.handle == target.handle && one.is_in_front);
        let risk = match (proposed, control) {
            (Move::Gesture(Gesture::Hover | Gesture::ScrollTo, _), _) => Risk::Looks,
            (_, Some(control)) => proposed.risk(control, page, caution).map_err(refusal)?,
            (_, None) => return Err(refusal("is no control that can be used now")),
        };
        match risk {
            Risk::Forbidden => return Err(refusal("is left alone")),
            Risk::Writes if !self.may_write => return Err(refusal("may change data")),
            Risk::Looks | Risk::Writes => {}
        }
        let own = self.walk.naming(target.handle).ok_or_else(|| refusal("has no name of its own"))?;
        let done = async {
            match proposed {
                Move::Gesture(kind, _) => self.take(gesture(*kind, own)).await,
                Move::Choose { option, .. } => {
                    self.take(Step::Act(Action::Choose { value: self.walk.value(option), field: own })).await
                }
                Move::Fill { value, enters, .. } => {
                    let value = self.dictated(&target.name, value).await?;
                    let fill = self.take(Step::Act(Action::Fill { field: own, value })).await?;
                    if *enters { self.take(press("Enter")).await } else { Some(fill) }
                }
                Move::Harmless(_) => None,
            }?;
            self.answer(risk == Risk::Writes).await
        };
        let done = done.await;
        done.map(|()| Admission { name: Some(target.name), risk }).ok_or_else(|| self.hindrance())
    }

    async fn dictated(&mut self, label: &str, value: &Value) -> Option<Value> {
        match value {
            Value::Unique(_) => self.make_up(label, value.clone()).await,
            Value::Text(text) => {
                self.lessons.dictated.push(text.clone());
                Some(self.walk.value(text))
            }
            _ => Some(value.clone()),
        }
    }

    fn hindrance(&mut self) -> String {
        self.walk.refused.take().unwrap_or("the budget is spent".into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn moves(lines: &[&str]) -> Result<Vec<Move>, String> {
        Move::parse_all(&lines.iter().map(|line| (*line).into()).collect::<Vec<_>>())
    }

    #[test]
    fn a_model_writes_no_check_and_takes_no_short_cut() {
        let refused = [
            "verify effect",
            r#"expect text "Saved" is visible"#,
            r#"if no dialog then click button "Save""#,
            r#"let @a = unique "name""#,
            r#"fixture "wipe""#,
            r#"act as "ida""#,
            "sign out",
            r#"do "sign out""#,
            r#"go to "/admin""#,
            r#"press "Tab""#,
            r#"press "Enter""#,
            r#"upload "a.txt" to field"#,
            r#"click css "a""#,
            r#"fill field "Note" with "${CARD_TOKEN}""#,
            r#"fill field "Note" with "a\nb""#,
            r#"fill field "Note" with password 1"#,
            r#"fill field "Note" with clipboard"#,
        ];
        for line in refused {
            assert!(parse(line).is_ok(), "{line}");
            assert!(moves(&[r#"click link "Loans""#, line]).unwrap_err().starts_with("step 2 is refused"), "{line}");
        }
        let fill = Move::Fill { field: Set::named(Kind::Field, "Card"), value: Value::Text("1".into()), enters: true };
        assert_eq!(moves(&[r#"fill field "Card" with "1""#, r#"press "Enter""#]), Ok(vec![fill]));
    }

    #[test]
    fn a_move_is_as_risky_as_what_it_sets_off() {
        let settings = sayso_runner::Settings::new("http://app.test/".parse().unwrap());
        let field = |number, widget, name| Control {
            widget,
            handle: sayso_core::snapshot::Handle { node: number, ..Default::default() },
            ..Control::new(Kind::Field, name)
        };
        let controls = vec![
            field(1, Widget::Textbox, "Name"),
            field(2, Widget::Textbox, "Reason"),
            field(3, Widget::Select, "Action"),
            Control { submits: true, ..Control::new(Kind::Button, "Delete account") },
        ];
        let page = Inventory { controls, ..Inventory::default() };
        let risk = |at: usize, lines: &[&str]| {
            moves(lines).unwrap()[0].risk(&page.controls[at], &page, &Caution::new(&settings))
        };
        assert_eq!(risk(1, &[r#"fill field with "a""#]), Ok(Risk::Writes));
        assert_eq!(risk(1, &[r#"fill field with "a""#, r#"press "Enter""#]), Ok(Risk::Forbidden));
        assert_eq!(risk(2, &[r#"choose "Archive" in field"#]), Ok(Risk::Writes));
        assert_eq!(risk(2, &[r#"choose "Log out" in field"#]), Ok(Risk::Forbidden));
        assert!(risk(2, &[r#"fill field with "Log out""#]).is_err());
    }
}
