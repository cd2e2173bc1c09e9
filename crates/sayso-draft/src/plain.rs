//! Drafts with no model: a relation that a sentence asks for and the manual offers, and a sentence that the grammar
//! reads whole. Where the manual does not tell the place, nothing is drafted.

use sayso_core::scenario::Span;
use sayso_core::step::{self, Action, Gesture, Name, Set, Step, quote};
use sayso_core::trace::Class;
use sayso_core::words::{find_phrase, is_function_word, spanned_tokens, stem, tokens};
use sayso_explore::{Manual, Operation, OperationKind, Place};
use sayso_suite::Loaded;

use crate::WORDS;
use crate::book::{Additions, Book};
use crate::grounding::{Kind, NewRule, NewScenario, sentences, stems};
use crate::source::{Source, readings};

const VERBS: [&str; 3] = ["sort", "filter", "search"];
const LONGEST_WAY: usize = 4;

/// A rule, with the steps that test it in each place where they can.
struct Idea<'a> {
    class: Class,
    text: String,
    words: Span,
    offers: Vec<(&'a Place, Vec<String>)>,
}

/// Words that a rule quotes already are left alone, even if that rule is rejected or has been reworded.
pub fn draft_plainly(book: &mut Book, manual: &Manual, additions: &mut Additions) -> Loaded<()> {
    book.reopen()?;
    let mut scenarios = Vec::new();
    for source in book.sources.clone().iter().filter(|source| !WORDS.has("unwanted", &source.heading)) {
        let taken: Vec<Span> = book.rules_of(source).filter_map(|rule| source.find(&rule.quote)).collect();
        let is_free = |idea: &Idea| taken.iter().all(|it| it.end <= idea.words.start || idea.words.end <= it.start);
        let ideas = literal(source, manual).map_or_else(|| relations(source, manual), |idea| vec![idea]);
        for idea in ideas.into_iter().filter(is_free) {
            let Some((steps, is_sure)) = best(&idea, source, manual) else { continue };
            let quote = idea.words.slice(&source.text).to_owned();
            let rule = NewRule { class: idea.class, text: idea.text, quote, stated: is_sure };
            if let Some(id) = book.admit(&rule, source)? {
                additions.added_rules.push(id.clone());
                scenarios.push(NewScenario { rule: id, kind: Kind::Plain, name: rule.text, steps });
            }
        }
    }
    book.rules.save()?;
    book.add_scenarios(&scenarios, additions)
}

/// All the steps for the place that the sentence speaks of most, and whether no other place fits as well.
fn best(idea: &Idea, source: &Source, manual: &Manual) -> Option<(Vec<String>, bool)> {
    let spoken = stems(&format!("{} {}", source.heading, source.text));
    let fit = |place: &Place| stems(&format!("{} {}", place.name, place.address)).intersection(&spoken).count();
    let reached = idea.offers.iter().filter_map(|(place, steps)| Some((*place, way(place, manual)?, steps)));
    let mut reached: Vec<_> = reached.collect();
    reached.sort_by_key(|(place, ..)| std::cmp::Reverse(fit(place)));
    let ((place, way, steps), others) = reached.split_first()?;
    let is_sure = others.iter().all(|(other, ..)| fit(other) < fit(place) || other.address == place.address);
    let user = manual.user.iter().map(|user| format!("I am logged in as {user}"));
    let given = user.chain(way.iter().cloned()).enumerate();
    let given = given.map(|(at, words)| format!("{} {words}", if at == 0 { "Given" } else { "And" }));
    Some((given.chain(steps.iter().cloned()).collect(), is_sure))
}

/// The sentences that lead from the first page to a place: its address if that is its own, or else a few clicks.
fn way(place: &Place, manual: &Manual) -> Option<Vec<String>> {
    let first = manual.places.iter().find(|other| other.address == place.address)?;
    match place.id {
        0 => return Some(Vec::new()),
        id if id == first.id && !place.address.contains(char::is_numeric) => {
            return Some(vec![format!("I go to {}", quote(&place.address))]);
        }
        _ if place.way.len() > LONGEST_WAY => return None,
        _ => {}
    }
    let steps =
        place.way.iter().map(|text| step::parse(text).ok()).filter(|step| !matches!(step, Some(Step::ActAs(_))));
    steps.map(|step| Some(format!("I click {}", quote(clicked(&step?)?)))).collect()
}

fn clicked(step: &Step) -> Option<&str> {
    match step {
        Step::Act(Action::Gesture(Gesture::Click, Set::Kind(_, Some(Name::Exact(name))))) => Some(name),
        _ => None,
    }
}

/// The sentence as its own test. It must quote what is expected: the grammar takes much else for a check of the page.
fn literal<'a>(source: &Source, manual: &'a Manual) -> Option<Idea<'a>> {
    let text = source.text.trim_end_matches('.');
    let halves = text.strip_prefix("When ").and_then(|rest| rest.split_once(", "));
    let ways = [
        halves.map(|(action, result)| {
            vec![format!("When {action}"), format!("Then {}", result.trim_start_matches("then "))]
        }),
        Some(vec![format!("When {text}")]),
    ];
    let (steps, read) = ways.into_iter().flatten().find_map(|steps| {
        let read = readings(sentences(&steps).ok()?);
        let is_whole = read.iter().all(|reading| reading.open.is_none());
        let read: Vec<Step> = read.into_iter().flat_map(|reading| reading.steps).map(|cited| cited.step).collect();
        (is_whole && text.contains(['"', '“']) && read.last().is_some_and(Step::is_check)).then_some((steps, read))
    })?;
    let words = tokens(text);
    let (class, steps, places): (_, _, Vec<&Place>) = match (clicked(&read[0]), &steps[..]) {
        (Some(name), _) => {
            let has = |operation: &Operation| !operation.in_rows && tokens(&operation.name) == tokens(name);
            let has = |place: &&Place| {
                place.operations.iter().chain(manual.everywhere.iter().filter(|_| place.id == 0)).any(has)
            };
            // A scenario ends with a Then, so an action and its check in one clause are taken apart.
            let steps = if steps.len() == 1 { halved(text, name)? } else { steps };
            (Class::Interaction, steps, manual.places.iter().filter(has).collect())
        }
        (None, [_]) if read.iter().all(Step::is_check) => {
            let is_named = |place: &&Place| {
                let name = tokens(&format!("{} page", place.name));
                name.len() > 1 && find_phrase(&words, &name).is_some()
            };
            (Class::Content, vec![format!("Then {text}")], manual.places.iter().filter(is_named).collect())
        }
        _ => return None,
    };
    let offers = places.into_iter().map(|place| (place, steps.clone())).collect();
    Some(Idea { class, text: text.to_owned(), words: Span::all_of(&source.text), offers })
}

/// `Clicking Renew shows "Renewed"` as an action and a check.
fn halved(text: &str, control: &str) -> Option<Vec<String>> {
    let (action, result) = [" should show ", " must show ", " shows "].iter().find_map(|verb| text.split_once(verb))?;
    let is_plain = tokens(action) == tokens(&format!("clicking {control}"));
    is_plain.then(|| vec![format!("When I click {}", quote(control)), format!("Then I should see {result}")])
}

fn relations<'a>(source: &Source, manual: &'a Manual) -> Vec<Idea<'a>> {
    if WORDS.has("denial", &source.text) {
        return Vec::new();
    }
    let words = spanned_tokens(&source.text);
    let mut ideas = Vec::new();
    let mut add = |class, text: String, words: Span, kind, check: &dyn Fn(&Operation) -> Option<String>| {
        let offer = |place: &'a Place| {
            let check = place.operations.iter().filter(|operation| operation.kind == kind).find_map(check)?;
            Some((place, check.lines().map(String::from).collect()))
        };
        ideas.push(Idea { class, text, words, offers: manual.places.iter().filter_map(offer).collect() });
    };
    for (at, (word, verb)) in words.iter().enumerate() {
        let pair = words.get(at + 1).map(|(next, end)| (format!("{word} {next}"), Span::from(verb.start..end.end)));
        let phrase = |class| pair.iter().find(|(pair, _)| WORDS.is(class, pair)).map(|(_, span)| *span);
        if WORDS.is("search", word) {
            add(Class::Function, "Search works".into(), *verb, OperationKind::Search, &|_| {
                Some("Then search works".into())
            });
        } else if let Some(span) = phrase("page").or(WORDS.is("page", word).then_some(*verb)) {
            add(Class::Function, "Paging works".into(), span, OperationKind::Page, &|_| {
                Some("Then paging works".into())
            });
        } else if let Some(span) = phrase("details") {
            let check = |_: &Operation| Some("Then the list and the details agree".to_owned());
            add(Class::Content, "The list and the details agree".into(), span, OperationKind::Open, &check);
        }
        for (name, end) in attributes(&words[at..]) {
            let (span, sought) = (Span::from(verb.start..end.end), stem(name));
            if WORDS.is("sort", word) {
                let check = |operation: &Operation| {
                    let mut names = operation.fields.iter().flat_map(|field| &field.options).chain([&operation.name]);
                    names.any(|one| stems(one).contains(&sought)).then(|| format!("Then sorting by {name} works"))
                };
                add(Class::Function, format!("Sorting by {name} works"), span, OperationKind::Sort, &check);
            } else if WORDS.is("filter", word) {
                let check = |operation: &Operation| {
                    let field = operation.fields.iter().find(|field| stems(&field.name).contains(&sought))?;
                    let option = field.options.iter().skip(1).find(|option| !WORDS.starts("everything", option))?;
                    let [option, name] = [option, &field.name].map(|text| quote(text));
                    Some(match field.kind == "dropdown" {
                        true => format!(
                            "When I select {option} from the {name} dropdown\nThen filtering by {option} has worked"
                        ),
                        false => format!("Then filtering by {option} works"),
                    })
                };
                add(Class::Function, format!("Filtering by {name} works"), span, OperationKind::Filter, &check);
            }
        }
    }
    ideas
}

/// The words after the first "by", up to the next verb that asks for a relation.
fn attributes(words: &[(String, Span)]) -> impl Iterator<Item = &(String, Span)> {
    /// "Sort and filter them by".
    const FARTHEST_BY: usize = 6;
    let by = words.iter().take(FARTHEST_BY).position(|(word, _)| word == "by").unwrap_or(words.len());
    let listed = words[by..].iter().take_while(|(word, _)| !VERBS.iter().any(|verb| WORDS.is(verb, word)));
    listed.filter(|(word, _)| !is_function_word(word) && !WORDS.is("direction", word))
}
