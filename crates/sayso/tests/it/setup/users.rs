//! Named users: one sign-in for many scenarios, several users in one, and sign-ins that do not work.

use std::os::unix::fs::PermissionsExt;

use super::{Club, assert_as_named, club, project, run};

const TABLES: &str = r#"
[users]
ida = { username = "ida", password = "${CLUB_WORD}", aliases = ["editor"] }
bo = { username = "bo", password = "${CLUB_WORD}", signed_in = 'css "header p" = "Hello, bo"' }
[fixtures]
expire = { http = "POST /api/expire" }
room = { http = "POST /api/room", cookies = true }
me = { http = "GET /api/me", cookies = true }
"#;

const PHRASES: &str = r#"
phrase: all sessions have expired
  fixture "expire"
phrase: we meet in the north room
  fixture "room"
phrase: the server takes me for {name}
  let @me = fixture "me"
  expect @me.user = "{name}"
"#;

fn greeted(verdict: &str, user: &str) -> String {
    format!("Scenario: {verdict}\n  Given I am logged in as {user}\n  Then I should see \"Hello, {user}\"\n")
}

#[tokio::test]
async fn a_user_signs_in_once_for_all_workers() {
    let club = Club::serve().await;
    let project = project(&club, TABLES, PHRASES, &greeted("pass", "ida").repeat(4));
    assert_as_named(&project.sayso(&["run", "--json", "--workers", "2"]).await.exited_with(0));
    assert_eq!(club.log("sign-in"), ["sign-in ida"]);
}

#[tokio::test]
async fn a_stale_sign_in_is_renewed_and_signing_out_spoils_nobody_elses() {
    let club = Club::serve().await;
    let scenarios = r#"
Scenario: pass and share no room
  Given we meet in the north room
  And I am an editor
  Then I should see "Board North"
Scenario: pass with a sign-in of its own
  Given I am an editor
  When I sign out
  Then I should not see "Hello, ida"
Scenario: pass with the first sign-in
  Given I am an editor
  Then I should not see "North"
  And the server takes me for "ida"
Scenario: fail though a stranger's page would pass
  Given all sessions have expired
  And I am an editor
  Then I should not see "Hello, ida"
"#;
    assert_as_named(&run(&project(&club, TABLES, PHRASES, scenarios)).await.exited_with(1));
    assert_eq!(club.log("sign-in").len(), 3);
}

#[tokio::test]
async fn several_users_have_sessions_of_their_own_in_one_scenario() {
    let club = Club::serve().await;
    let scenarios = r#"
Scenario: pass
  Given we meet in the north room
  And I am logged in as Ida
  And Bo is signed in
  When Ida enters "Picnic" in the Note field
  And as a visitor, I open /
  Then I should not see "Hello"
  When Ida clicks Pin
  Then Bo sees "Picnic"
  And Bo sees "Hello, bo"
  And Bo sees "Board North"
Scenario: inconclusive: this already held before "ida" acted
  Given I am logged in as Bo
  When I open /
  And as Ida, I enter "Quiz" in the Note field and click Pin
  Then Bo should not see "Quiz"
Scenario: fail
  Given I am logged in as Ida
  Then Bo sees "Hello, ida"
"#;
    assert_as_named(&run(&project(&club, TABLES, PHRASES, scenarios)).await.exited_with(1));
    assert_eq!(club.log("sign-in"), ["sign-in ida", "sign-in bo"]);
}

#[tokio::test]
async fn a_wrong_password_is_inconclusive_and_is_tried_once() {
    let club = Club::serve().await;
    let tables = "[users]\nida = { username = \"ida\", password = \"short-oak\" }\nbo = { username = \"bo\", password = \"${BO_WORD}\" }";
    let scenarios = greeted("inconclusive: the app refused to sign in \"ida\"", "ida").repeat(2)
        + &greeted("inconclusive: the variable BO_WORD is not set", "bo");
    assert_as_named(&run(&project(&club, tables, "", &scenarios)).await.exited_with(3));
    assert_eq!(club.log("sign-in"), ["sign-in ida"]);
}

#[tokio::test]
async fn a_sign_in_comes_from_a_file_or_a_fixture_and_is_saved_for_the_next_run() {
    let club = Club::serve().await;
    let tables = format!(
        r#"
[users]
cy = {{ storage_state = "cy.json" }}
di = {{ storage_state = "di.json" }}
ed = {{ storage_state = "ed.json" }}
flo = {{ fixture = "session" }}
ida = {{ username = "ida", password = "${{CLUB_WORD}}", storage_state = ".auth/ida.json" }}
[fixtures]
session = {{ http = "POST /api/session", json = {{ user = "{{user}}", origin = "{}" }} }}
"#,
        club.url
    );
    let scenarios = [
        greeted("pass", "cy"),
        greeted("inconclusive: does not seem to be signed in", "di"),
        greeted("inconclusive: cannot read the storage state", "ed"),
        greeted("pass", "flo").repeat(2),
        greeted("pass", "ida"),
    ];
    let project = project(&club, &tables, "", &scenarios.concat());
    let token = club.data().admit("cy");
    for (file, token) in [("cy.json", token.as_str()), ("di.json", "expired")] {
        std::fs::write(project.path(file), format!("\u{feff}{:#}", club::state(&club.url, token))).unwrap();
    }
    assert_as_named(&run(&project).await.exited_with(3));
    assert_eq!(club.log("POST /api/session").len(), 1);
    assert_eq!(project.path(".auth/ida.json").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    project.sayso(&["run", "club.feature:17"]).await.exited_with(0);
    assert_eq!(club.log("sign-in"), ["sign-in ida"]);
}

#[tokio::test]
async fn one_time_codes_are_typed_by_the_sign_in_or_by_a_step() {
    let club = Club::serve().await;
    let tables = r#"
[users]
root = { username = "root", password = "${CLUB_WORD}", totp = "${CLUB_SEED}" }
keyless = { username = "root", password = "${CLUB_WORD}" }
mistaken = { username = "root", password = "${CLUB_WORD}", totp = "otpauth://totp/club?secret=MFRGGZDF&period=1" }
"#;
    let by_hand = r#"
Scenario: pass step by step
  When I log in as root
  And I enter the one-time code and click Verify
  Then I should see "Hello, root"
"#;
    let scenarios = greeted("pass", "root")
        + by_hand
        + &greeted("inconclusive: check their `totp`", "keyless")
        + &greeted("inconclusive: the app refused", "mistaken");
    let mut project = project(&club, tables, "", &scenarios);
    project.variables.push(("CLUB_SEED", club::KEY.into()));
    let finished = run(&project).await.exited_with(3);
    assert_as_named(&finished);
    assert!(!finished.all().contains("GEZDGNBV"));
}
