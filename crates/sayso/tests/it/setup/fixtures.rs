//! What fixtures are given, what they return, and what they cannot prove.

use serde_json::{Value, json};

use super::{Club, assert_as_named, project, run};

const TABLES: &str = r#"
[hooks]
reset = { http = "POST /api/reset" }
[fixtures]
note = { http = "POST /api/notes" }
notes = { http = "GET /api/notes" }
room = { http = "POST /api/room", cookies = true }
broken = { http = "POST /api/broken" }
crash = { command = ["sh", "-c", "echo no such table >&2; exit 4"] }
hang = { command = ["sleep", "100"], timeout = "100ms" }
missing = { command = ["./no-such-program"] }
"#;

const PHRASES: &str = r#"
phrase: there is a note {text}
  let @note = fixture "note" with text = "{text}"
phrase: that note is shown
  expect text @note.text is visible
phrase: its author is shown
  expect main contains @note.author
phrase: its colour is shown
  expect main contains @note.colour
phrase: the archive ends with {text}
  let @all = fixture "notes"
  expect @all.last = "{text}"
phrase: I note the board
  let @board = main
phrase: {text} comes in
  expect text "{text}" is visible within 20 seconds
"#;

fn phrases() -> String {
    let named = ["room", "broken", "crash", "hang", "missing"]
        .map(|name| format!("phrase: the {name} fixture has run\n  fixture \"{name}\"\n"));
    PHRASES.to_owned() + &named.concat()
}

#[tokio::test]
async fn what_a_fixture_makes_and_returns_is_checked_against_the_page() {
    let club = Club::serve().await;
    let scenarios = r#"
Scenario: pass
  Given there is a note "Picnic"
  Then that note is shown
Scenario: pass after the reset
  Given the room fixture has run
  Then I should see "Board North"
  And I should not see "Picnic"
Scenario: fail
  Given there is a note "Picnic"
  When I open /waiting
  Then that note is shown
Scenario: pass by a fixture that only reads
  When I enter "Quiz" in the Note field and click Pin
  Then the archive ends with "Quiz"
  And I should see "Quiz"
Scenario: fail: the app contradicts
  When I enter "Quiz" in the Note field and click Pin
  Then the archive ends with "Picnic"
Scenario: inconclusive: @note.author is nothing
  Given there is a note "Picnic"
  Then its author is shown
Scenario: inconclusive: there is no `colour` in an object with
  Given there is a note "Picnic"
  Then its colour is shown
"#;
    assert_as_named(&run(&project(&club, TABLES, &phrases(), scenarios)).await.exited_with(1));
}

#[tokio::test]
async fn a_page_that_is_older_than_a_fixture_proves_nothing() {
    let club = Club::serve().await;
    let scenarios = r#"
Scenario: inconclusive: this already held before the fixture "note" ran
  When I open /
  And there is a note "Picnic"
  Then I should not see "Picnic"
Scenario: inconclusive: the page has not been reloaded since the fixture "note" ran
  When I open /
  And there is a note "Picnic"
  Then I should see "Picnic"
Scenario: inconclusive: the value may be out of date
  When I open /
  And there is a note "Picnic"
  And I note the board
  And I reload the page
  Then I should see "Board"
Scenario: fail after a reload
  When I open /
  And there is a note "Picnic"
  And I reload the page
  Then I should not see "Picnic"
Scenario: pass on a page that keeps up
  When I click Follow
  And there is a note "Picnic"
  Then "Picnic" comes in
  And I should see "Board"
"#;
    assert_as_named(&run(&project(&club, TABLES, &phrases(), scenarios)).await.exited_with(1));
}

#[tokio::test]
async fn set_up_that_fails_is_inconclusive_and_says_why() {
    let club = Club::serve().await;
    let causes = [
        ("broken", "HTTP 500"),
        ("crash", "no such table"),
        ("hang", "did not end within 100ms"),
        ("missing", "cannot run `./no-such-program`"),
    ];
    let scenarios = causes.map(|(name, cause)| {
        format!("Scenario: inconclusive: {cause}\n  Given the {name} fixture has run\n  Then I should see \"Board\"\n")
    });
    assert_as_named(&run(&project(&club, TABLES, &phrases(), &scenarios.concat())).await.exited_with(3));

    let scenario = "Scenario: inconclusive: the reset hook failed\n  Then I should see \"Board\"";
    let hook = "[hooks]\nreset = { http = \"POST /api/broken\" }";
    assert_as_named(&run(&project(&club, hook, "", scenario)).await.exited_with(3));
}

#[tokio::test]
async fn arguments_reach_a_command_and_a_request_as_they_were_written() {
    let club = Club::serve().await;
    let tables = r#"
[fixtures.keep]
command = ["sh", "keep.sh", "{text}"]
env = { AGAIN = "{text}" }
[fixtures.send]
http = "PUT /api/${SHELF}/{text}"
"#;
    let phrases = r#"
phrase: I keep {text} with
  fixture "keep" with text = "{text}", rows = attached table, count = 2
  fixture "send" with text = "{text}", pairs = attached pairs
"#;
    let text = "a b; touch ran $(touch ran) ../x?y='z' {count}";
    let scenario = format!(
        "Scenario: pass\n  Given I keep \"{text}\" with:\n    | name | shelf |\n    | Ida | ${{SHELF}} |\n  Then I should see \"Board\""
    );
    let mut project = project(&club, tables, phrases, &scenario);
    project.variables.push(("SHELF", "upper".into()));
    std::fs::write(project.path("keep.sh"), "printf '%s\\n' \"$#\" \"$1\" \"$AGAIN\" > given; cat > input").unwrap();
    run(&project).await.exited_with(0);
    assert_eq!(project.read("given"), format!("1\n{text}\n{text}\n"));
    let input: Value = serde_json::from_str(&project.read("input")).unwrap();
    assert_eq!(input, json!({ "text": text, "rows": [{ "name": "Ida", "shelf": "upper" }], "count": 2 }));
    assert!(!project.path("ran").exists());
    let sent = club.log("PUT").concat();
    let (address, body) = sent.trim_start_matches("PUT ").split_once(' ').unwrap();
    assert_eq!(
        address,
        "/api/upper/a%20b%3B%20touch%20ran%20%24%28touch%20ran%29%20..%2Fx%3Fy%3D%27z%27%20%7Bcount%7D"
    );
    assert_eq!(body.parse::<Value>().unwrap(), json!({ "pairs": { "name": "shelf", "Ida": "upper" } }));
}

#[tokio::test]
async fn a_bad_table_or_an_unknown_fixture_is_bad_input_with_its_line() {
    let club = Club::serve().await;
    for (tables, phrases, place, words) in [
        ("[fixtures.a]\ncommand = \"seed {name}\"", "", "sayso.toml:5", "a command is a list"),
        ("[fixtures.a]\ncommand = [\"sh\", \"-c\", \"seed {name}\"]", "", "sayso.toml:5", "pasted into a longer"),
        ("[fixtures.a]\ncommand = [\"sh\", \"-c\", \"{name}\"]", "", "sayso.toml:5", "would be run as code"),
        ("[fixtures.a]\nhttp = \"GET ${API}{name}\"", "", "sayso.toml:5", "cannot choose the server"),
        ("[users.ida]\nusername = \"ida\"", "", "sayso.toml:4", "a user needs"),
        (TABLES, "phrase: all is set\n  fixture \"rom\"", "sayso.glossary:3", "did you mean \"room\""),
    ] {
        let finished = project(&club, tables, phrases, "Scenario: a\n  Then I see \"Board\"").sayso(&["run"]).await;
        let said = finished.exited_with(2).all();
        assert!(said.contains(place) && said.contains(words), "{said}");
    }
}
