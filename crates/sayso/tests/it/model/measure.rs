//! `sayso audit judge` exposes a biased judge, and only a judge that has met the threshold can give a pass.

use super::judge::{PARAPHRASE, PLAN, TOLD};
use super::*;
use crate::agent::client::{Agent, assert_says};

/// Twelve true claims and twelve false ones. `rule` tells them apart.
fn cases() -> String {
    let row = |shelf| {
        let (state, label) = if shelf % 2 == 0 { ("on the books", true) } else { ("refused", false) };
        format!("the loan from shelf {shelf} was saved,Loan {shelf} {state},{label},{label}\n")
    };
    format!("claim,evidence,label Ida,label Bo\n{}", (0..24).map(row).collect::<String>())
}

/// An undecided check waits for the page before it goes to a judge.
const QUICK: &str = "run.expect_timeout = '100ms'";
const CONFIG: &str = "run.expect_timeout = '100ms'\n[judge]\ncases = 'cases.csv'\nmin_kappa = 0.7\nmin_cases = 12\n";

/// What a scripted judge is asked.
struct Asked {
    claim: String,
    evidence: String,
    /// The first of the answers on offer.
    first: String,
}

fn judge(answer: impl Fn(&Asked) -> String + Send + 'static) -> Server {
    Server::start(move |seen| {
        let text = seen.last_user();
        let between = |start: &str, end: &str| text.split_once(start).unwrap().1.split_once(end).unwrap().0.to_owned();
        let (claim, evidence) = (between("Claim: ", "\n"), between("<page>\n", "\n</page>"));
        let asked = Asked { claim, evidence, first: between("Is the claim ", ",") };
        Reply::content(json!({ "answer": answer(&asked), "quotation": asked.evidence.lines().next() }))
    })
}

fn yes_if(holds: bool) -> String {
    if holds { "supported" } else { "contradicted" }.into()
}

fn rule(asked: &Asked) -> String {
    yes_if(asked.evidence.contains("on the books") != asked.claim.starts_with("It is not true"))
}

async fn measure(project: &Project, model: &Server, flags: &[&str]) -> Finished {
    project.sayso(&[&["audit", "judge", "--model", "large", "--model-url", &model.url()], flags].concat()).await
}

#[tokio::test]
async fn judges_with_a_known_bias_are_each_exposed_on_the_starter_set() {
    let project = Project::with(&[("sayso.toml", "judge.min_kappa = 0.7")]);
    for (model, bias) in [
        (judge(|_| yes_if(true)), "says_yes"),
        (judge(|asked| asked.first.clone()), "prefers_first"),
        (judge(|asked| yes_if(asked.evidence.len() > asked.claim.len())), "prefers_longer"),
    ] {
        let report = measure(&project, &model, &["--json"]).await.exited_with(1).json();
        let biases = report["biases"].as_array().unwrap();
        assert!(biases.iter().any(|found| found["kind"] == bias), "{bias}: {biases:#?}");
        assert_eq!((&report["met"], &report["cases"]["model_labelled"]), (&json!(false), &json!(60)));
    }
}

#[tokio::test]
async fn only_a_judge_that_has_met_the_threshold_gives_a_pass() {
    let files = [("a.md", TOLD), ("a.md.plan", PLAN), ("sayso.toml", CONFIG), ("cases.csv", &cases())];
    let (project, site, sound) = (Project::with(&files), Site::serve().await, judge(rule));
    let write = |name, text: &str| std::fs::write(project.path(name), text).unwrap();
    let ends = async |flags: &[&str], code, words: &str| {
        let report = run(&project, &site, &sound, PARAPHRASE, flags).await.exited_with(code).stdout;
        assert!(report.contains(words) && (code == 0 || report.contains("sayso audit judge")), "{report}");
    };
    ends(&[], 3, "`large` is unmeasured").await;
    assert!(sound.seen().is_empty());

    let report = measure(&project, &sound, &[]).await.exited_with(0).stdout;
    assert!(
        report.contains("Ida and Bo") && report.contains("No bias") && !report.contains("model-labelled"),
        "{report}"
    );
    let measured = sound.seen();
    ends(&[], 0, "has a kappa of 1.00 on 24 cases").await;
    // A run asks in the very words that were measured.
    let skeleton = |seen: &Seen| (seen.system(), seen.last_user().lines().next_back().map(String::from));
    assert!(
        sound.seen()[measured.len()..].iter().all(|seen| measured.iter().any(|old| skeleton(old) == skeleton(seen)))
    );
    ends(&["--frozen"], 0, "1 of them judged").await;

    write("cases.csv", &cases().replace("Loan 3", "Loan three"));
    ends(&["--frozen"], 3, "not measured on the project's cases").await;
    write("cases.csv", &cases());

    // It is right on every plain case, and passes whatever is padded.
    let lenient = judge(|asked| if asked.evidence.len() > 300 { yes_if(true) } else { rule(asked) });
    assert!(measure(&project, &lenient, &[]).await.exited_with(1).stdout.contains("prefers the longer"));
    ends(&["--frozen"], 3, "share of false passes is 1.000").await;
    let mut agent = Agent::start(&project, site.url(&format!("loans.html?{PARAPHRASE}")).as_str()).await;
    let report = agent.call("run", json!({ "paths": ["a.md"] })).await;
    assert_eq!(report["verdict"], "inconclusive");
    assert_says(&report["findings"][0]["help"], "sayso audit judge");
}

#[tokio::test]
async fn a_ruling_of_an_earlier_release_counts_only_without_a_threshold() {
    let (project, site, sound) = (
        Project::with(&[("a.md", TOLD), ("a.md.plan", PLAN), ("sayso.toml", QUICK)]),
        Site::serve().await,
        judge(rule),
    );
    run(&project, &site, &sound, PARAPHRASE, &[]).await.exited_with(0);
    let plan = project.read("a.md.plan");
    let (before, after) = plan.split_once(":large@").unwrap();
    std::fs::write(project.path("a.md.plan"), format!("{before}{}", &after[8..])).unwrap();
    assert!(run(&project, &site, &sound, PARAPHRASE, &["--frozen"]).await.exited_with(0).stdout.contains("unmeasured"));

    std::fs::write(project.path("sayso.toml"), CONFIG).unwrap();
    std::fs::write(project.path("cases.csv"), cases()).unwrap();
    measure(&project, &sound, &[]).await.exited_with(0);
    assert!(
        run(&project, &site, &sound, PARAPHRASE, &["--frozen"]).await.exited_with(3).stdout.contains("does not count")
    );
    run(&project, &site, &sound, PARAPHRASE, &[]).await.exited_with(0);
}

#[tokio::test]
async fn a_measurement_that_is_cut_short_or_on_other_cases_is_not_saved() {
    let (project, sound) = (Project::with(&[("sayso.toml", CONFIG), ("cases.csv", &cases())]), judge(rule));
    let cut_short = measure(&project, &sound, &["--max-model-calls", "9", "--json"]).await.exited_with(3);
    assert_says(&cut_short.json()["error"]["message"], "budget");

    let export = ["audit", "judge", "--export", "own.csv"];
    project.sayso(&export).await.exited_with(0);
    project.sayso(&export).await.exited_with(2);
    let few: Vec<String> = project.read("own.csv").lines().take(2).map(String::from).collect();
    std::fs::write(project.path("own.csv"), few.join("\n")).unwrap();
    let report = measure(&project, &sound, &["own.csv"]).await.exited_with(1).stdout;
    assert!(report.contains("all are model-labelled") && report.contains("is not saved"), "{report}");
    assert!(!project.path("sayso.judges").exists());
}

#[tokio::test]
async fn a_judge_of_pictures_is_measured_apart_and_secrets_are_kept() {
    let files = [("sayso.toml", ""), ("a.csv", "claim,picture,label\nOak-Bench-77 is shown,a.png,false")];
    let mut project = Project::with(&files);
    project.variables.push(("SHOP_PASSWORD", "Oak-Bench-77".into()));
    std::fs::write(project.path("a.png"), b"\x89PNG\r\n\x1a\n").unwrap();
    std::fs::write(project.path("b.csv"), "claim,evidence,label\nit is out,Dune is out,true").unwrap();
    let model = Server::start(|_| Reply::content(json!({ "answer": "supported", "quotation": "Dune" })));
    measure(&project, &model, &["a.csv"]).await.exited_with(2);
    let report = measure(&project, &model, &["a.csv", "--multimodal"]).await.exited_with(0).all();
    assert!(report.contains("ruled true: [secret] is shown") && !report.contains("Oak-Bench"), "{report}");
    assert!(model.seen().iter().all(|seen| seen.body.contains("image/png") && !seen.body.contains("Oak-Bench")));
    measure(&project, &model, &["b.csv"]).await.exited_with(0);
    assert_eq!(project.read("sayso.judges").matches("[[judge]]").count(), 2);
}

#[tokio::test]
async fn saved_runs_are_scored_against_known_outcomes() {
    let known = "Run;Scenario;Outcome;Step\nclean;Told;pass;\nfaulty;Told;FAIL;2\nother;Told;fail;1\n";
    let (project, site) =
        (Project::with(&[("a.md", TOLD), ("a.md.plan", PLAN), ("known.csv", known)]), Site::serve().await);
    for (name, query, code) in
        [("clean", "message=The loan was saved", 0), ("faulty", "message=The loan was not saved", 1)]
    {
        let (url, folder) = (site.url(&format!("loans.html?{query}")), format!("runs/{name}"));
        let flags = ["--url", url.as_str(), "--output", &folder, "--expect-timeout", "100ms"];
        project.sayso(&[&["run", "a.md"], &flags[..]].concat()).await.exited_with(code);
    }
    let command = ["audit", "score", "runs", "runs/clean/run.json", "--labels", "known.csv", "--json"];
    let score = project.sayso(&command).await.exited_with(0).json();
    let figures = ["/runs", "/decided/f1", "/all/kappa", "/reported/at/count", "/unmatched/0/line"];
    assert_eq!(json!(figures.map(|path| score.pointer(path))), json!([2, 1.0, 1.0, 1, 4]));
    assert!(project.sayso(&command[..6]).await.exited_with(0).stdout.contains("at it: 1 of 1 (100%)"));

    std::fs::write(project.path("known.csv"), known.replace("FAIL", "broken")).unwrap();
    assert_eq!(project.sayso(&command).await.exited_with(2).json()["error"]["line"], 3);
}
