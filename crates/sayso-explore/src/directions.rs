//! The part of a [`Manual`] that bears on some goals, for whoever has to reach them.

use std::cmp::Reverse;
use std::collections::HashSet;

use sayso_core::step::{Action, Kind, Name, Set, Step, parse, quote};
use sayso_core::words::{is_function_word, stem, tokens};
use sayso_law::PHRASES;

use crate::manual::{Field, Manual, Operation, OperationKind, Place};

/// About 400 tokens.
const ROOM: usize = 1600;
const MOST_PLACES: usize = 3;

fn stems(text: &str) -> HashSet<String> {
    tokens(text).iter().filter(|word| !is_function_word(word)).map(|word| stem(word)).collect()
}

fn words_of(operation: &Operation) -> String {
    operation.fields.iter().fold(operation.name.clone(), |words, field| format!("{words} {}", field.name))
}

impl Operation {
    /// As an author is told it. What the app said is left out, so that it cannot become what is expected, but for
    /// the complaint of a form that could not be sent. A drop-down
    /// whose options are not known has the one that was chosen in it, and a button that was pressed in a form counts as a field.
    pub fn as_told(&self) -> Self {
        let is_unsent = self.kind == OperationKind::Form && self.leads_to.is_none();
        let message = self.message.clone().filter(|message| is_unsent && PHRASES.has("refusal", message));
        let mut told = Self { message, ..self.clone() };
        for field in told.fields.iter_mut().filter(|field| field.options.is_empty()) {
            let opening = format!("click field {}", quote(&field.name));
            let next = self.steps.iter().skip_while(|step| **step != opening).nth(1);
            if let Some(Ok(Step::Act(Action::Gesture(_, Set::Kind(Kind::Option, Some(Name::Exact(option))))))) =
                next.map(|step| parse(step))
            {
                field.options.push(option);
            }
        }
        let clicked = self.steps.iter().filter_map(|step| match parse(step) {
            Ok(Step::Act(Action::Gesture(_, Set::Kind(Kind::Button, Some(Name::Exact(name)))))) => Some(name),
            _ => None,
        });
        let chosen = clicked.filter(|name| self.kind == OperationKind::Form && *name != self.name);
        told.fields.extend(chosen.map(|name| Field { name, kind: "button".into(), ..Field::default() }));
        told
    }
}

impl Manual {
    /// The few places that share most words with the goals, each with the way there and the operations that share any.
    pub fn directions(&self, goals: &str) -> String {
        let wanted = stems(goals);
        let fit = |text: &str| stems(text).intersection(&wanted).count();
        let fit_of = |place: &Place| {
            let best = place.operations.iter().map(|operation| fit(&words_of(operation))).max();
            fit(&format!("{} {}", place.name, place.way.last().map_or("", String::as_str))) + best.unwrap_or_default()
        };
        let mut places: Vec<&Place> = self.places.iter().filter(|place| fit_of(place) > 0).collect();
        places.sort_by_cached_key(|place| (Reverse(fit_of(place)), place.way.len()));
        let mut text = String::new();
        for place in places.into_iter().take(MOST_PLACES) {
            let way = if place.way.is_empty() { "the first page".into() } else { place.way.join("; ") };
            let mut entry = format!("{}: {way}\n", quote(&place.name));
            for operation in place.operations.iter().filter(|operation| fit(&words_of(operation)) > 0) {
                let line = format!("  {}\n", Operation { leads_to: None, ..operation.as_told() });
                entry.extend((text.len() + entry.len() + line.len() <= ROOM).then_some(line));
            }
            text.extend((text.len() + entry.len() <= ROOM).then_some(entry));
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn manual() -> Manual {
        let lend = Operation {
            kind: OperationKind::Form,
            name: "Lend".into(),
            fields: vec![Field { name: "Member".into(), kind: "text".into(), ..Field::default() }],
            message: Some("Done".into()),
            ..Operation::default()
        };
        let print = Operation { name: "Print".into(), ..Operation::default() };
        let place = |name: &str, link: &str, operations| Place {
            name: name.into(),
            way: vec![format!("click link {}", quote(link))],
            operations,
            ..Place::default()
        };
        let places = vec![
            place("Members", "People", Vec::new()),
            place("Fines", "Money", vec![print.clone()]),
            place("New loan", "Desk", vec![print, lend]),
        ];
        Manual { places, ..Manual::default() }
    }

    #[test]
    fn the_places_that_fit_come_best_first_with_their_way_and_without_messages() {
        let directions = manual().directions("Lend a ladder to a member");
        let loan = "\"New loan\": click link \"Desk\"\n  form \"Lend\": text \"Member\"\n";
        assert_eq!(directions, format!("{loan}\"Members\": click link \"People\"\n"));
        assert_eq!(manual().directions("Water the plants"), "");
    }

    #[test]
    fn a_drop_down_with_unknown_options_is_told_with_the_one_that_was_chosen() {
        let steps = ["click field \"Member\"", "click option \"Ida\"", "click button \"Lend\""].map(String::from);
        let lend = Operation { steps: steps.into(), ..manual().places[2].operations[1].clone() };
        assert_eq!(lend.as_told().fields[0].options, ["Ida"]);
    }

    #[test]
    fn a_large_place_is_cut_to_the_room() {
        let mut manual = manual();
        manual.places[1].operations = vec![manual.places[1].operations[0].clone(); 500];
        let directions = manual.directions("Print the fines");
        assert!(directions.starts_with("\"Fines\"") && directions.len() <= ROOM, "{directions}");
    }
}
