//! Drafting on files in a temporary folder, with a scripted server for the model and no browser.

use std::fs;

use sayso_core::outcome::{Authority, Cause, ScenarioOutcome, SentenceOutcome, Status, Verdict};
use sayso_core::secret::Secret;
use sayso_core::trace::{Class, Rule, RuleStatus};
use sayso_draft::{Additions, Book, Decision, Kind, NewRule, NewScenario};
use sayso_explore::Manual;
use sayso_model::scripted::{Reply, Server};
use sayso_model::{Client, Settings};
use serde_json::json;
use tempfile::TempDir;

const LENDING: &str = "# Lending\n\nMembers can borrow a tool for up to 14 days. Each loan has a due date.\n";
const FEATURE: &str = "specs/a.feature";
const RULES: &str = "sayso.rules";

struct Desk(TempDir);

impl Desk {
    fn with(document: &str) -> Self {
        let desk = Self(TempDir::new().unwrap());
        desk.write("a.md", document);
        desk.book().add_documents(&[desk.0.path().join("a.md")], &desk.0.path().join("specs")).unwrap();
        desk
    }

    /// R1 is stated and R2 proposed, and each has a scenario.
    fn lending() -> Self {
        let desk = Self::with(LENDING);
        desk.rules(&[
            rule(Class::Constraint, "A tool can be borrowed for up to 14 days", "borrow a tool for up to", true),
            rule(Class::Constraint, "A loan cannot be due in the past", "a due date", false),
        ]);
        for id in ["R1", "R2"] {
            assert!(desk.scenario(id, Kind::Refusal, &["When I click \"Lend\"", "Then the form is refused"]).is_none());
        }
        desk
    }

    fn book(&self) -> Book {
        Book::open(self.0.path(), &[Secret::new("k-77-acorn")]).unwrap()
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn edit(&self, name: &str, old: &str, new: &str) {
        assert!(self.read(name).contains(old), "{old}");
        self.write(name, &self.read(name).replace(old, new));
    }

    fn rules(&self, rules: &[NewRule]) -> Additions {
        let mut additions = Additions::default();
        self.book().add_rules(rules, &mut additions).unwrap();
        additions
    }

    /// Why it is refused.
    fn scenario(&self, rule: &str, kind: Kind, steps: &[&str]) -> Option<String> {
        let steps = steps.iter().map(ToString::to_string).collect();
        let mut additions = Additions::default();
        let scenario = NewScenario { rule: rule.into(), kind, name: "Lending".into(), steps };
        self.book().add_scenarios(&[scenario], &mut additions).unwrap();
        additions.refused.pop().map(|refusal| refusal.reason)
    }

    fn traced(&self) -> Vec<Rule> {
        self.book().trace(&[]).requirements.into_iter().flat_map(|requirement| requirement.rules).collect()
    }

    fn lines(&self) -> String {
        let lines = sayso_report::trace::lines(&self.book().trace(&[]).requirements, &[]).join("\n");
        lines.replace(&format!("{}/", self.0.path().display()), "")
    }

    fn plainly(&self) -> Additions {
        let mut additions = Additions::default();
        sayso_draft::draft_plainly(&mut self.book(), &manual(), &mut additions).unwrap();
        additions
    }

    async fn with_model(&self, model: &Server) -> (Additions, Result<(), String>) {
        let client = Client::new(Settings { url: Some(model.url()), ..Settings::new("large") }, |_| None).unwrap();
        let (guide, mut additions) = (sayso_draft::guide(Some(&manual()), &Default::default()), Additions::default());
        let done = sayso_draft::draft_with_model(&mut self.book(), &guide, &client, &mut additions).await.unwrap();
        (additions, done)
    }
}

fn rule(class: Class, text: &str, quote: &str, stated: bool) -> NewRule {
    NewRule { class, text: text.into(), quote: quote.into(), stated }
}

fn manual() -> Manual {
    let choice = |kind, name, options: &[&str]| json!({ "kind": kind, "name": name, "fields": [{ "name": name, "kind": "dropdown", "options": options }] });
    let search = json!({ "kind": "search", "name": "Search" });
    let tools = json!([
        choice("sort", "Order", &["Name", "Lowest fee"]),
        choice("filter", "Shelf", &["All", "Garden"]),
        search
    ]);
    let lend = json!({ "kind": "click", "name": "Lend" });
    let loans = json!([search, { "kind": "click", "name": "Renew", "message": "Loan extended" }, lend]);
    let place = |id, name, address, operations| json!({ "id": id, "name": name, "address": address, "way": [], "operations": operations });
    let places = [place(0, "Tools", "/", tools), place(1, "Loans", "/loans", loans)];
    serde_json::from_value(json!({ "version": 1, "url": "", "everywhere": [], "places": places })).unwrap()
}

#[test]
fn a_document_is_listed_sentence_by_sentence_without_its_secrets() {
    let desk = Desk::with(
        "---\ntitle: Club\n---\n# Members\n\nIda pays **2.50** a day, e.g. Mondays. The page says \"Paid. Thanks\".\n\n\
        Members may not:\n\n- lend a tool on\n- borrow when:\n  - a fine is open\n\nIt is listed.\n\n```\nlet code = 1.\n```\n\n\
        # Staff\n\nIt is listed.\n\n| Role | May |\n|---|---|\n| Clerk | lend |\n\n\
        Staff sign in as ida with the password Oak-Bench-77. The scanner sends k-77-acorn.\n",
    );
    let requirements = desk.book().trace(&[]).requirements;
    let listed: Vec<_> = requirements.iter().map(|one| (one.line.unwrap(), one.text.as_str())).collect();
    let expected = [
        (6, "Ida pays 2.50 a day, e.g. Mondays."),
        (6, "The page says \"Paid. Thanks\"."),
        (10, "Members may not: lend a tool on"),
        (12, "Members may not: borrow when: a fine is open"),
        (14, "It is listed."),
        (22, "Staff: It is listed."),
        (26, "Role: Clerk; May: lend"),
        (28, "Staff sign in as ida with the password [password 1]."),
        (28, "The scanner sends [secret]."),
    ];
    assert_eq!(listed, expected);
}

#[test]
fn a_rule_is_refused_unless_its_quotation_is_in_one_sentence() {
    let desk = Desk::with("Members can borrow a tool. Staff can borrow a van.\n");
    for (quote, reason) in [
        ("Members can borrow two tools", "not in the document"),
        ("ember", "not in the document"),
        ("a tool. Staff", "not in the document"),
        ("can borrow", "several sentences"),
        ("a", "no word of substance"),
        ("", "no word of substance"),
    ] {
        let refused = desk.rules(&[rule(Class::Function, "Borrowing works", quote, true)]).refused;
        assert!(refused[0].reason.contains(reason), "{quote}: {refused:?}");
    }
    assert!(desk.traced().is_empty());
    desk.rules(&[rule(Class::Function, "Staff can \"borrow\"\n[[rule]] a van", "STAFF  can borrow", true)]);
    let [only] = &desk.traced()[..] else { panic!("{}", desk.read(RULES)) };
    assert_eq!((&*only.quote, &*only.basis.text), ("Staff can borrow", "Staff can \"borrow\" [[rule]] a van"));
}

#[test]
fn a_rule_that_strays_from_its_sentence_is_only_proposed() {
    let desk = Desk::with(&format!("{LENDING}\nGuests cannot renew a loan.\n"));
    let cases = [
        (Class::Constraint, "A tool is borrowed for at most fourteen days", "up to 14 days", true, true),
        (Class::Content, "A loan has a due date", "has a due date", true, true),
        (Class::Content, "Each loan has a due date", "has a due date", false, false),
        (Class::Constraint, "A tool is borrowed for at most 7 days", "up to 14 days", true, false),
        (Class::Constraint, "A loan needs its due date", "has a due date", true, false),
        (Class::Function, "The due date of a loan cannot change", "has a due date", true, false),
        (Class::Content, "A loan shows \"Overdue\" by its due date", "has a due date", true, false),
        (Class::Function, "Reminders go out by email", "has a due date", true, false),
        (Class::Function, "Guests can renew a loan", "Guests cannot renew", true, false),
    ];
    for (class, text, quote, claimed, is_stated) in cases {
        desk.rules(&[rule(class, text, quote, claimed)]);
        let status = desk.traced().into_iter().find(|rule| rule.basis.text == text).unwrap().basis.status;
        assert_eq!(status == RuleStatus::Stated, is_stated, "{text}");
    }
}

#[test]
fn a_scenario_expects_only_what_its_rule_says_or_it_has_entered() {
    let desk = Desk::lending();
    desk.rules(&[rule(Class::Function, "Members can borrow a tool", "Members can borrow", true)]);
    let enter = "When I enter \"Saw\" in the \"Tool\" field";
    for (rule, kind, steps, reason) in [
        ("R3", Kind::Plain, &[enter, "Then I should see \"Loan extended\""][..], "it expects \"loan\""),
        ("R3", Kind::Plain, &[enter, "Then the page says 'booked'"], "it expects \"booked\""),
        ("R3", Kind::Plain, &[enter, "Then the list has a column Fee"], "it expects \"fee\""),
        ("R3", Kind::Plain, &[enter, "Then 5 rows are listed"], "it expects \"5\""),
        ("R3", Kind::Plain, &[enter, "And I should see \"Booked\"", "Then \"Saw\" is listed"], "it expects \"booked\""),
        ("R3", Kind::Plain, &[enter, "Then the form is refused"], "refuses nothing"),
        ("R3", Kind::Refusal, &[enter, "Then \"Saw\" is not listed"], "refuses nothing"),
        ("R3", Kind::Plain, &[enter], "must end with"),
        ("R3", Kind::Plain, &[], "must end with"),
        ("R3", Kind::Plain, &["@sayso:R1", "Then \"Saw\" is listed"], "each step is"),
        ("R3", Kind::Plain, &["When I enter ${HOME} in the Tool field", "Then a tool is listed"], "secret"),
        ("R9", Kind::Plain, &[enter, "Then \"Saw\" is listed"], "no such rule"),
    ] {
        let refusal = desk.scenario(rule, kind, steps);
        assert!(refusal.as_ref().is_some_and(|why| why.contains(reason)), "{steps:?}: {refusal:?}");
    }
    assert_eq!(desk.scenario("R3", Kind::Plain, &[enter, "Then \"Saw\" is\nlisted"]), None);
    assert_eq!(desk.scenario("R1", Kind::Boundary, &[enter, "Then the loan shows 14 days"]), None);
    let end = "  @sayso:R1 @boundary\n  Scenario: Lending (4)\n    When I enter \"Saw\" in the \"Tool\" field\n    \
        Then the loan shows 14 days\n";
    assert!(desk.read(FEATURE).ends_with(end), "{}", desk.read(FEATURE));
}

#[test]
fn a_failure_has_the_authority_of_its_rule() {
    let desk = Desk::lending();
    let authority = |id: &str| {
        let (tags, cause) = (vec![format!("sayso:{id}")], Some(Cause::default()));
        let mut outcome = ScenarioOutcome { tags, verdict: Verdict::Fail, cause, ..Default::default() };
        desk.book().trace(&[]).mark(&mut outcome);
        outcome.cause.unwrap().authority
    };
    assert_eq!(["R1", "R2", "R9"].map(authority), [Authority::Spec, Authority::Proposed, Authority::Proposed]);
    desk.book().decide(&[("r2", Decision::Approve), ("R1", Decision::Reject)]).unwrap();
    assert_eq!(authority("R2"), Authority::Spec);
    let rejects =
        |tags: &[&str]| desk.book().trace(&[]).rejects(&tags.iter().map(ToString::to_string).collect::<Vec<_>>());
    assert!(rejects(&["sayso:R1"]) && !rejects(&["sayso:R1", "sayso:R2"]) && !rejects(&["smoke"]));

    let before = desk.read(RULES);
    assert!(desk.book().decide(&[("R1", Decision::Approve), ("R9", Decision::Approve)]).is_err());
    assert!(desk.book().decide(&[("R1", Decision::Approve), ("R1", Decision::Reject)]).is_err());
    assert_eq!(desk.read(RULES), before);
}

#[test]
fn a_failure_in_the_set_up_says_nothing_of_the_rule() {
    let trace = Desk::lending().book().trace(&[]);
    let verdict = |tag: &str, leads: &[&str]| {
        let sentence = |lead: &&str| SentenceOutcome { lead: (*lead).into(), ..Default::default() };
        let mut sentences: Vec<_> = leads.iter().map(sentence).collect();
        sentences.last_mut().unwrap().status = Status::Fail;
        let (tags, cause) = (vec![tag.into()], Some(Cause::default()));
        let mut outcome = ScenarioOutcome { tags, verdict: Verdict::Fail, cause, sentences, ..Default::default() };
        trace.mark(&mut outcome);
        outcome.verdict
    };
    assert_eq!(verdict("sayso:R1", &["Given", "And"]), Verdict::Inconclusive);
    assert_eq!([verdict("sayso:R1", &["Given", "When", "And"]), verdict("smoke", &["Given"])], [Verdict::Fail; 2]);
}

#[test]
fn scenarios_go_stale_when_their_sentence_changes_and_not_when_it_moves() {
    let desk = Desk::lending();
    desk.write("a.md", "Each loan has\na **due** date.\n\nMembers can borrow a tool for up to 7 days.\n");
    let expected = "a.md:1: Each loan has a due date.
  R2 constraint, proposed: A loan cannot be due in the past
    not run: Lending (2) (specs/a.feature:12)
a.md (stale: it no longer says this): Members can borrow a tool for up to 14 days.
  R1 constraint, stated: A tool can be borrowed for up to 14 days
    not run, stale: Lending (specs/a.feature:6)

not covered:
  a.md:1: only proposed rules: Each loan has a due date.
  a.md:4: no rule: Members can borrow a tool for up to 7 days.

0 of 2 requirements covered, by 2 rules, of which 1 proposed and 1 stale wait for `sayso draft --approve` or `--reject`";
    assert_eq!(desk.lines(), expected);
    desk.book().decide(&[("R1", Decision::Approve)]).unwrap();
    assert!(desk.traced().iter().all(|rule| !rule.basis.stale));

    desk.edit(RULES, "quote = \"a due date\"", "quote = \"a due time\"");
    assert!(desk.traced().iter().any(|rule| rule.basis.id == "R2" && rule.basis.stale));
    assert!(desk.book().decide(&[("R2", Decision::Approve)]).unwrap_err().message.contains("not in the document"));
    fs::remove_file(desk.0.path().join("a.md")).unwrap();
    assert!(desk.traced().iter().all(|rule| rule.basis.stale));
}

#[test]
fn a_broken_file_of_rules_is_bad_input_with_its_line() {
    for (old, new, line, message) in [
        ("version = 1", "version = 2", 2, "version 1 only"),
        ("id = \"R2\"", "id = \"R1\"", 18, "an earlier rule has this id"),
        ("id = \"R1\"", "id = \"first\"", 8, "an R and a number"),
        ("\"proposed\"", "\"aproved\"", 20, "aproved"),
    ] {
        let desk = Desk::lending();
        desk.edit(RULES, old, new);
        let error = Book::open(desk.0.path(), &[]).err().unwrap();
        assert!(error.line == Some(line) && error.message.contains(message), "{error:?}");
    }
}

#[test]
fn with_no_model_relations_and_whole_sentences_are_drafted_where_the_manual_has_the_place() {
    let desk = Desk::with(
        "Visitors can sort and filter the tools by fee, shelf or weight, and print a monthly usage report.\n\n\
        Staff can search the loans.\n\nEverything is searchable.\n\nGuests cannot search.\n\n\
        When the user clicks Renew, the page shows \"Renewed\".\n\nClicking Renew should show \"Thanks\".\n\n\
        The Loans page shows \"Overdue\".\n\nThe Fines page shows \"Paid\".\n\nThe password must be at least 8 characters.\n\n\
        # Out of scope\n\nSorting by name.\n",
    );
    assert!(desk.plainly().refused.is_empty());
    let statuses: Vec<_> = desk.traced().iter().map(|rule| format!("{} {}", rule.basis.status, rule.class)).collect();
    let expected = "stated function, stated function, stated function, proposed function, stated interaction, \
        stated interaction, stated content";
    assert_eq!(statuses.join(", "), expected, "{}", desk.lines());
    let feature = desk.read(FEATURE);
    let steps: Vec<&str> = feature.lines().filter_map(|line| line.strip_prefix("    ")).collect();
    let there = "Given I go to \"/loans\"";
    let expected = [
        "Then sorting by fee works",
        "When I select \"Garden\" from the \"Shelf\" dropdown",
        "Then filtering by \"Garden\" has worked",
        there,
        "Then search works",
        "Then search works",
        there,
        "When the user clicks Renew",
        "Then the page shows \"Renewed\"",
        there,
        "When I click \"Renew\"",
        "Then I should see \"Thanks\"",
        there,
        "Then The Loans page shows \"Overdue\"",
    ];
    assert_eq!(steps, expected);
    assert!(desk.lines().contains("a.md:1: no rule quotes \"or weight, and print a monthly usage report\""));
    desk.edit(RULES, "Sorting by fee works", "Tools sort by their fee");
    assert!(desk.plainly().added_rules.is_empty() && desk.read(FEATURE) == feature);
}

fn model() -> Server {
    Server::start(|seen| {
        let (text, is_second) = (seen.last_user(), seen.last_user().contains("<refused>"));
        let rule = |text, quote| json!({ "class": "constraint", "text": text, "quote": quote, "stated": false });
        let scenario = |rule, then| json!({ "rule": rule, "kind": "refusal", "name": rule, "steps": ["When I click \"Lend\"", then] });
        let refused = "Then the form is refused";
        Reply::content(match seen.system().starts_with("You turn") {
            true if text.contains("+ Fines") => json!({ "rules": [rule("A fine is not negative", "Fines are paid")] }),
            true if is_second => json!({ "rules": [rule("No loan is due in the past", "a due date")] }),
            true => json!({ "rules": [rule("No loan is too long", "14 days"), rule("No past", "no past dates")] }),
            false if is_second => json!({ "scenarios": [scenario("R2", refused)] }),
            false => {
                let guess = "Then I should see \"Loan extended\"";
                json!({ "scenarios": [scenario("R1", refused), scenario("R2", guess), scenario("R3", refused)] })
            }
        })
    })
}

#[tokio::test]
async fn a_model_mends_what_is_refused_and_drafting_again_keeps_every_edit() {
    let (desk, model) = (Desk::with(LENDING), model());
    let (first, done) = desk.with_model(&model).await;
    assert_eq!((done, first.added_rules.len(), first.added_scenarios.len(), first.refused.len()), (Ok(()), 2, 2, 2));
    let asked: Vec<String> = model.seen().iter().map(|seen| seen.last_user()).collect();
    assert!(asked.len() == 4 && !asked[0].contains("Renew") && asked[2].contains("click \"Renew\""), "{asked:?}");
    assert!(!asked[2].contains("extended") && !asked[3].contains("R1 (constraint)"), "{asked:?}");

    desk.book().decide(&[("R2", Decision::Approve)]).unwrap();
    desk.edit(RULES, "text = \"No loan is too long\"", "text = 'Loans are short' # Ida's wording");
    let feature = desk.read(FEATURE);
    let (start, end) = (feature.find("  # R1").unwrap(), feature.find("  # R2").unwrap());
    desk.write(FEATURE, &feature.replace(&feature[start..end], "").replace("Lend", "Lend now"));
    let (rules, feature) = (desk.read(RULES), desk.read(FEATURE));
    assert!(desk.with_model(&model).await.0.added_rules.is_empty());
    assert_eq!((model.seen().len(), desk.read(RULES), desk.read(FEATURE)), (4, rules.clone(), feature.clone()));

    desk.write("a.md", &format!("{LENDING}\nFines are paid at the desk.\n"));
    assert_eq!(desk.with_model(&model).await.0.added_scenarios, ["R3"]);
    assert!(model.seen()[4].last_user().contains("- Each loan has a due date.\n  known rule: No loan is due"));
    assert!(desk.read(RULES).contains(&rules[rules.find("[[rule]]").unwrap()..]));
    assert!(desk.read(FEATURE).starts_with(&feature));
}

#[tokio::test]
async fn a_control_that_the_manual_lacks_is_not_guessed() {
    let model = Server::start(|seen| {
        let rule = json!({ "class": "constraint", "text": "No loan is too long", "quote": "14 days", "stated": false });
        let scenario = |name| json!({ "rule": "R1", "kind": "refusal", "name": name, "steps": [format!("Then clicking \"{name}\" is refused")] });
        Reply::content(match seen.system().starts_with("You turn") {
            true => json!({ "rules": [rule] }),
            false => json!({ "scenarios": [scenario("Hand out"), scenario("Lend")] }),
        })
    });
    let (added, _) = Desk::with(LENDING).with_model(&model).await;
    assert_eq!(added.added_scenarios, ["Lend"]);
    assert!(added.refused[0].reason.starts_with("\"Hand out\" is not in the manual"), "{}", added.refused[0].reason);
}

#[tokio::test]
async fn what_a_model_could_not_read_is_left_for_the_next() {
    let desk = Desk::with(LENDING);
    let denied = Server::start(|_| Reply::raw(401, "{}"));
    assert!(desk.with_model(&denied).await.1.unwrap_err().contains("denied access"));
    let invented = json!({ "rules": [{ "class": "function", "text": "Vans", "quote": "hire a van", "stated": true }] });
    let inventor = Server::start(move |_| Reply::content(invented.clone()));
    assert_eq!((desk.with_model(&inventor).await.0.refused.len(), desk.traced().len()), (2, 0));
    assert_eq!(desk.with_model(&model()).await.0.added_rules, ["R1", "R2"]);
}
