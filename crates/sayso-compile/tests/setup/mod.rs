//! Fixtures, named users and secrets in sentences, phrases and proposals.

use std::sync::Arc;

use sayso_compile::proposal::Draft;
use sayso_compile::{Glossary, Plan, SyntaxError, compile};
use sayso_core::catalogue::{Catalogue, Person, Signature};
use sayso_core::scenario::{Argument, Scenario, Span};
use sayso_core::script::Script;
use sayso_core::secret::Secret;
use sayso_core::step::parse;

use crate::common::{all_shown, cases, plan, scenario, shown, unplanned};

const PHRASES: &str = r#"
phrase: the shop has a product {name}
  let @product = fixture "product" with name = "{name}"
phrase: I view this product
  go to join ["/products/", @product.id]
phrase: the following products exist
  fixture "any" with products = attached table
phrase: there is a member {name} identified by {key}
  fixture "any" with name = "{name}", password = "{key}"
phrase: I unlock it for {PRICE}
  fill field "Key" with "${SAFE_KEY}"
  fill field "Fee" with "${PRICE}"
phrase: I have the role {role}
  act as "{role}"
"#;

fn project(entries: &str) -> Result<Glossary, SyntaxError> {
    let person = |alias: &str, has_one_time_codes| Person { aliases: vec![alias.into()], has_one_time_codes };
    let users = [("admin", person("root", true)), ("editor", person("Ida", false)), ("bo", Person::default())];
    let fixtures = [
        ("product", Signature { needs: ["name".into()].into(), takes_others: false }),
        ("any", Signature { takes_others: true, ..Signature::default() }),
    ];
    let catalogue = Catalogue {
        users: users.map(|(name, person)| (name.into(), person)).into(),
        fixtures: fixtures.map(|(name, signature)| (name.into(), signature)).into(),
    };
    Glossary::parse(&format!("sayso glossary 1\n{entries}"))?.knowing(Arc::new(catalogue))
}

fn script(scenario: &Scenario) -> Script {
    compile("", scenario, &Plan::default(), &project(PHRASES).unwrap())
}

fn last(sentences: &str) -> String {
    shown(script(&scenario(&sentences.split(" | ").collect::<Vec<_>>())).readings.last().unwrap())
}

fn attached(sentence: &str, argument: Argument) -> Script {
    let mut scenario = scenario(&[sentence]);
    scenario.sentences[0].argument = Some(argument);
    script(&scenario)
}

fn table(rows: &[&str]) -> Argument {
    Argument::Table(rows.iter().map(|row| row.split('|').map(String::from).collect()).collect())
}

#[test]
fn users_codes_and_the_clipboard_are_read() {
    let readings = cases(include_str!("../cases/setup.txt")).map(|line| line.split_once(" => ").unwrap());
    let wrong = readings.filter(|(sentences, steps)| last(sentences) != *steps);
    let wrong: Vec<_> = wrong.map(|(sentences, _)| format!("{sentences} => {}", last(sentences))).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn having_users_changes_no_other_reading() {
    let readings = cases(include_str!("../cases/readings.txt")).map(|line| line.split_once(" => ").unwrap().0);
    let own = [
        "Log in as admin, password Tall-Pine-9",
        "~ Account: admin / Tall-Pine-9 | Log in as admin",
        "As the admin, sign in as ida / Tall-Pine-9",
        "Log in as admin / Tall-Pine-9 | = I am logged in as admin",
        "Switch to Admin",
        "the admin clicks Save",
        "I am a writer",
        "Click Copy | = the link is copied to the clipboard",
    ];
    for sentences in readings.chain(own) {
        let without = unplanned(&sentences.split(" | ").collect::<Vec<_>>());
        let with = compile(
            "",
            &scenario(&sentences.split(" | ").collect::<Vec<_>>()),
            &Plan::default(),
            &project("").unwrap(),
        );
        assert_eq!(all_shown(&with), all_shown(&without), "{sentences}");
    }
}

#[test]
fn set_up_never_stands_in_for_a_check_or_for_other_data() {
    assert!(last("I am an editor | = I am logged in as Bo").starts_with("expect "));
    assert!(!last("I am an editor | I am not logged in").starts_with("note"));
    assert!(
        last("the shop has a product Lamp | I am an editor | the shop has a voucher \"TEN\"").starts_with("open: ")
    );
    assert!(last("= the shop has a product Lamp").contains("no step checks anything"));
}

#[test]
fn a_phrase_calls_a_fixture_and_a_later_one_points_at_its_result() {
    assert_eq!(last("the shop has a product Lamp"), r#"let @product = fixture "product" with name = "Lamp""#);
    assert_eq!(last("the shop has a product Lamp | I view this product"), r#"go to join ["/products/", @product.id]"#);
    assert_eq!(last("the shop has a product Lamp | I am on /sale"), r#"go to "/sale""#);
    assert!(last("I view this product").contains("no earlier step defines `@product.id`"));
    assert_eq!(last("I unlock it for 5"), r#"fill field "Key" with "${SAFE_KEY}"; fill field "Fee" with "$5""#);
}

#[test]
fn a_table_counts_as_used_only_when_a_fixture_gets_all_of_it() {
    let read = |sentence, argument| all_shown(&attached(sentence, argument)).remove(0);
    let listed = "the following products exist:";
    assert_eq!(read(listed, table(&["name|price", "Lamp|5"])), r#"fixture "any" with products = attached table"#);
    assert!(read(listed, table(&["name|name", "Lamp|5"])).contains("has `name` twice"));
    assert!(read(listed, table(&["Lamp|5"])).contains("needs rows below"));
    assert!(read(listed, Argument::Text("Lamp".into())).contains("no data table"));
    assert!(read("the shop has a product Lamp", table(&["colour", "red"])).contains("no step uses"));
}

#[test]
fn an_unknown_fixture_user_or_argument_is_found_without_a_run() {
    for (step, message) in [
        (r#"fixture "prodcut" with name = "a""#, r#"no fixture "prodcut"; did you mean "product"?"#),
        (r#"fixture "product""#, "needs the argument `name`"),
        (r#"fixture "product" with name = "a", price = 1"#, "does not use the argument `price`"),
        (r#"act as "writer""#, r#"no user "writer"; it has admin, bo, editor"#),
    ] {
        let error = project(&format!("phrase: all is ready\n  reload\n  {step}")).unwrap_err();
        assert!(error.line == 4 && error.message.contains(message), "{error}");
        let planned = compile("", &scenario(&["Go"]), &plan(&format!("> Go\n  {step}")), &project("").unwrap());
        assert!(all_shown(&planned)[0].contains(message));
    }
    assert!(last("I have the role editr").contains(r#"did you mean "editor"?"#));
}

#[test]
fn passwords_for_fixtures_are_masked_and_labelled_values_are_known_as_secrets() {
    let member = script(&scenario(&["there is a member Ted identified by \"bear\""]));
    assert_eq!(member.readings[0].sentence.text, "there is a member Ted identified by \"[password 1]\"");
    assert_eq!(all_shown(&member), [r#"fixture "any" with name = "Ted", password = password 1"#]);

    let text = "db_password: open sesame\nrole: keeper\n{\"apiKey\":\"acorn \\\"x\", \"id\":\"plain\"}\n<Secret>hush</Secret>\n/in?a=1&token=ticket&b=2";
    let unmasked =
        |argument| attached("Post this:", argument).unmasked.iter().map(Secret::expose).collect::<Vec<_>>().join("|");
    assert_eq!(unmasked(Argument::Text(text.into())), "open sesame|acorn \\\"x|hush|ticket");
    assert_eq!(unmasked(table(&["host|Database password|port", "north|swordfish|5432"])), "swordfish");
    assert_eq!(unmasked(table(&["Mail token|swordfish", "host|north"])), "swordfish");
}

#[test]
fn a_proposal_reaches_no_fixture_user_or_variable_that_the_scenario_does_not_name() {
    let scenario = scenario(&["the shop has a product Lamp", "Flumph ${DOOR_KEY} about the Lamp"]);
    let propose = |step: &str| {
        let mut draft =
            Draft::new("", std::slice::from_ref(&scenario), 0, Plan::default(), Arc::new(project(PHRASES).unwrap()));
        assert!(draft.reopen(1));
        draft.add(1, &[parse(step).unwrap()], Span::all_of(&scenario.sentences[1].text)).map_err(|open| open.reason)
    };
    for (step, reason) in [
        (r#"fixture "any""#, "only a person"),
        (r#"act as "admin""#, "only a person"),
        (r#"sign in as "admin""#, "only a person"),
        (r#"set clipboard to "Lamp""#, "only a person"),
        (r#"expect @product.name = "Lamp""#, "only a person"),
        (r#"fill field "Note" with "key: ${CLOUD_KEY}""#, "does not name the variable CLOUD_KEY"),
        (r#"fill field "Note" with one-time code from ${CLOUD_KEY}"#, "does not name the variable CLOUD_KEY"),
        (r#"fill field "Note" with one-time code"#, "do not ask for a one-time code"),
        (r#"go to one-time code"#, "may only be typed"),
        (r#"type one-time code from "GEZDGNBV""#, "is a secret"),
    ] {
        assert!(propose(step).is_err_and(|refusal| refusal.contains(reason)), "{step}: {:?}", propose(step));
    }
    for step in [r#"fill field "Key" with ${DOOR_KEY}"#, "expect heading = @product.name"] {
        assert_eq!(propose(step), Ok(()));
    }
}
