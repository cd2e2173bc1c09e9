//! Actions that the scenario has done before: "repeat the search", "do the same for Emma".

use sayso_core::step::{Action, Gesture, Name, Part, Set, Step, Value};

use crate::english::Scene;
use crate::english::build::{around, drop_last};
use crate::english::clause::Meaning;
use crate::english::discourse::{Fact, agree, label_of, stems};
use crate::english::nouns::Article;
use crate::lexicon::after;
use crate::literal::rewrite;
use crate::token::Token;

impl<'t> Scene<'_, 't> {
    /// What an earlier sentence did, without its checks. Nothing, if it was not understood.
    fn deeds(&self, sentence: usize) -> Option<Vec<Step>> {
        let facts = self.discourse.facts.iter().filter(|(_, moment)| moment.sentence == sentence);
        let steps = facts.filter_map(|(fact, _)| match fact {
            Fact::Gap | Fact::Step(Step::Let { .. }) => Some(None),
            Fact::Step(step) if step.is_deed() => Some(Some(step.clone())),
            _ => None,
        });
        steps.collect()
    }

    /// "the advanced search", perhaps "for genre Poetry": the sentence that started by opening it, with that value.
    pub(super) fn repeat_named(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let (what, value) =
            around(&["for", "with"], tokens).next().map_or((tokens, None), |(what, value)| (what, Some(value)));
        let noun = self
            .unresolved(what)
            .filter(|noun| noun.is_simple() && matches!(noun.article, Article::The | Article::That))?;
        let is_it = |step: &Step| match step {
            Step::Act(Action::Gesture(Gesture::Click, set)) => stems(label_of(set)) == stems(&noun.wording()),
            Step::Act(Action::Search { .. }) => noun.wording() == "search",
            _ => false,
        };
        let (_, at) = self.discourse.steps().find(|(step, _)| is_it(step))?;
        let mut steps = self.deeds(at.sentence)?;
        steps.drain(..steps.iter().position(is_it)?);
        if matches!(steps.first()?, Step::Act(Action::Search { .. })) {
            steps.truncate(1);
        } else if !matches!(steps.last()?, Step::Act(Action::Submit(_))) {
            return None;
        }
        if let Some(value) = value {
            let (label, new) = self.labelled_value(value)?;
            *steps.iter_mut().find_map(|step| match step {
                Step::Act(Action::Fill { field, value } | Action::Choose { field, value })
                    if agree(label_of(field), &label.wording()) =>
                {
                    Some(value)
                }
                _ => None,
            })? = new;
        }
        Some(Meaning::of(steps))
    }

    /// "do the same for Emma": the latest actions, with her in place of the one record that they were about.
    pub(super) fn likewise(&self, tokens: &'t [Token]) -> Option<Meaning<'t>> {
        let noun = self.noun(drop_last("repetition", after("likewise", tokens)?)).filter(|noun| noun.is_simple())?;
        let Name::Exact(new) = noun.title()? else { return None };
        let (_, at) = self.discourse.steps().find(|(step, _)| matches!(step, Step::Act(_)))?;
        let old = self.sole_entity(at.sentence)?;
        let steps = self.deeds(at.sentence)?;
        let names_it = |step: &Step| {
            step.parts().iter().any(|part| match part {
                Part::Set(Set::Kind(_, Some(Name::Exact(name) | Name::Like(name))))
                | Part::Value(Value::Text(name)) => *name == old,
                _ => false,
            })
        };
        steps.iter().any(names_it).then_some(())?;
        let steps =
            steps.iter().map(|step| rewrite(step, |text| if text == old { new.clone() } else { text.to_owned() }).ok());
        Some(Meaning::of(steps.collect::<Option<Vec<_>>>()?).about(noun))
    }
}
