//! Whether a control may go by another name depends on how the spec speaks of it.

use sayso_core::step::{Kind, Set};
use sayso_oracle::{Memory, Oracle, Trouble, View};

/// What becomes of a button's name on the demo's catalogue, which has the buttons "Find" and "Add to basket".
fn look_for(name: &str, spec: &str) -> Result<(String, bool), Trouble> {
    let view = View::new(serde_json::from_str(include_str!("snapshots/catalogue.json")).unwrap(), None);
    let memory = Memory::new(spec);
    let first = Set::Nth(sayso_core::step::Ordinal::Nth(1), Box::new(Set::named(Kind::Button, name)));
    let set = if name.starts_with("Add") { first } else { Set::named(Kind::Button, name) };
    Oracle::new(&view, &memory).target(&set).map(|target| (target.description, target.is_guess))
}

#[test]
fn a_described_control_may_be_reworded_as_a_guess() {
    assert_eq!(look_for("Search", "type a word and search"), Ok((r#"button "Find""#.into(), true)));
}

#[test]
fn a_quoted_control_may_not() {
    for spec in [r#"click "Search""#, "then press Search"] {
        assert!(matches!(look_for("Search", spec), Err(Trouble::Missing(_))), "{spec}");
    }
}

#[test]
fn a_synonym_is_no_guess() {
    assert_eq!(look_for("Add to cart", r#"click "Add to cart""#), Ok((r#"button "Add to basket""#.into(), false)));
}

#[test]
fn a_name_that_only_the_plan_uses_is_not_the_fault_of_the_app() {
    assert!(matches!(look_for("Launch", "start it"), Err(Trouble::Unsure(_))));
}
