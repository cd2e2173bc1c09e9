//! Secrets reach the app and nothing else. The clipboard is here too.

use std::path::Path;

use super::{Club, assert_as_named, project, run};

fn contents(folder: &Path) -> Vec<Vec<u8>> {
    let read = |entry: std::fs::DirEntry| match entry.path() {
        path if path.is_dir() => contents(&path),
        path => vec![std::fs::read(path).unwrap()],
    };
    std::fs::read_dir(folder).unwrap().flatten().flat_map(read).collect()
}

const TABLES: &str = r#"
[users]
ida = { username = "ida", password = "${CLUB_WORD}" }
[hooks]
reset = { http = "POST /api/reset" }
[fixtures]
broken = { http = "POST /api/broken" }
voucher = { command = ["cat", "voucher.json"], secret = ["code"] }
"#;

const PHRASES: &str = r#"
phrase: I hand in {value}
  fixture "broken" with value = "{value}"
phrase: the settings are
  fixture "broken" with settings = attached pairs
phrase: I pin a voucher
  let @voucher = fixture "voucher"
  fill field "Note" with @voucher.code
  click button "Pin"
"#;

#[tokio::test]
async fn no_output_has_a_secret_plain_or_encoded() {
    let club = Club::serve().await;
    let scenarios = r#"
Scenario: fail with the secret on the page and in its address
  Given I am logged in as Ida
  When I enter ${DOOR} in the Note field and click Pin
  Then I should not see "Board"
Scenario: inconclusive with the page's outline
  When I pin a voucher
  Then the page looks right
Scenario: inconclusive: the disk is full
  Given I hand in "${DOOR}"
  Then I should see "Board"
Scenario: inconclusive: the disk is full
  Given the settings are:
    | host       | north        |
    | Mail token | quiet-walrus |
  Then I should see "Board"
"#;
    let project = project(&club, TABLES, PHRASES, scenarios);
    std::fs::write(project.path(".env"), "DOOR='blue heron&4/ü'\n").unwrap();
    std::fs::write(project.path("voucher.json"), r#"{ "code": "green marten+7" }"#).unwrap();
    let reporters = ["--reporter", "junit,ctrf,cucumber,html", "--output", "out"];
    let told = project.sayso(&[&["run", "--verbose", "--workers", "1"][..], &reporters].concat()).await.exited_with(1);
    let printed = run(&project).await;
    assert_as_named(&printed);
    assert!(club.log("POST /api/broken").iter().any(|call| call.contains("blue heron&4/ü")));
    assert!(club.log("POST /api/broken").iter().any(|call| call.contains("quiet-walrus")));

    let files = contents(&project.path("out"));
    assert!(files.len() > 4);
    let all = [files.concat(), told.all().into(), printed.all().into()].concat();
    let (all, tokens) = (String::from_utf8_lossy(&all), club.data().secrets.clone());
    // Each is a word of a secret that no encoding changes, or a spelling of the user's password.
    for word in ["heron", "marten", "walrus", "tall pine", "tall+pine", "tall%20pine"]
        .into_iter()
        .chain(tokens.iter().map(String::as_str))
    {
        assert!(!all.contains(word), "{word} is in the output");
    }
}

#[tokio::test]
async fn pictures_are_the_same_whatever_the_secret() {
    let scenario =
        "Scenario: fail\n  When I enter ${DOOR} in the Note field and click Pin\n  Then I should not see \"Board\"";
    let picture = async |secret: &str, variable: &str| {
        let club = Club::serve().await;
        let mut project = project(&club, TABLES, "", &scenario.replace("${DOOR}", variable));
        project.variables.push(("DOOR", secret.into()));
        let finished = run(&project).await.exited_with(1);
        assert_eq!(club.data().notes, [secret]);
        std::fs::read(project.path(super::scenarios(&finished)[0]["cause"]["screenshot"].as_str().unwrap())).unwrap()
    };
    // Digits are equally wide.
    let covered = picture("40404040", "${DOOR}").await;
    assert!(covered == picture("97979797", "${DOOR}").await);
    assert!(covered != picture("40404040", "40404040").await);
}

#[tokio::test]
async fn a_variable_is_only_typed_and_only_where_a_person_wrote_it() {
    let club = Club::serve().await;
    let scenarios = r#"
Scenario: inconclusive: the variable NOWHERE is not set
  When I enter ${NOWHERE} in the Note field
  Then I should see "Board"
Scenario: inconclusive: the variable CLUB_WORD can only be typed
  When I enter ${CLUB_WORD} in the Note field and click Pin
  Then I should not see "${CLUB_WORD}"
Scenario: pass as a password
  When I sign in as ida with password ${CLUB_WORD}
  Then I should see "Hello, ida"
Scenario: pass
  When I enter "$${CLUB_WORD}" in the Note field and click Pin
  And I pin that note again
  Then I should see "Board"
"#;
    let phrases = "phrase: I pin that note again\n  let @note = css \"li\"\n  fill field \"Note\" with @note\n  click button \"Pin\"";
    assert_as_named(&run(&project(&club, TABLES, phrases, scenarios)).await.exited_with(3));
    assert_eq!(club.data().notes, ["${CLUB_WORD}"; 2]);
}

#[tokio::test]
async fn the_clipboard_is_read_and_pasted_and_starts_empty() {
    let club = Club::serve().await;
    let scenarios = r#"
Scenario: pass
  When I click Copy
  Then the clipboard contains "A-17"
  When I paste into the Note field from the clipboard
  Then the Note field shows "A-17"
Scenario: fail
  When I click Share
  Then the clipboard contains "A-17"
Scenario: pass with the test's own text
  When I copy "B-4" to the clipboard
  And I paste into the Note field from the clipboard
  Then the Note field shows "B-4"
"#;
    assert_as_named(&run(&project(&club, "", "", scenarios)).await.exited_with(1));
}
