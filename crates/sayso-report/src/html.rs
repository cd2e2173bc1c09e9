//! The report for people in a browser: one page that works from disk, with the run's pictures beside it.
//!
//! The page holds the run as JSON, and the scripts in `html/` draw it. Its security policy allows those scripts and
//! styles by their hashes, pictures from where the page lies, and nothing else.

use std::io;
use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use sayso_core::outcome::Verdict;
use sayso_core::run::{Run, Summary};
use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::audit::Totals;
use crate::{CauseGroup, Format, causes};

/// It has slots, such as `{{ style }}`.
const MARKUP: &str = include_str!("../html/index.html");

/// A file may use at once only what comes before it.
const SCRIPTS: &[&str] = &[
    include_str!("../html/dom.js"),
    include_str!("../html/words.js"),
    include_str!("../html/preferences.js"),
    include_str!("../html/run.js"),
    include_str!("../html/route.js"),
    include_str!("../html/search.js"),
    include_str!("../html/list.js"),
    include_str!("../html/picture.js"),
    include_str!("../html/overview.js"),
    include_str!("../html/evidence.js"),
    include_str!("../html/audit.js"),
    include_str!("../html/trace.js"),
    include_str!("../html/testimony.js"),
    include_str!("../html/player.js"),
    include_str!("../html/scenario.js"),
    include_str!("../html/sign-off.js"),
    include_str!("../html/keys.js"),
    include_str!("../html/views.js"),
];
const START: &str = include_str!("../html/main.js");

const STYLES: &[&str] = &[
    include_str!("../html/base.css"),
    include_str!("../html/frame.css"),
    include_str!("../html/overview.css"),
    include_str!("../html/scenario.css"),
    include_str!("../html/audit.css"),
    include_str!("../html/trace.css"),
    include_str!("../html/sign-off.css"),
];

/// What the scripts are given. `html/types.js` describes it to them.
#[derive(Serialize)]
struct Embedded<'a> {
    run: &'a Run,
    /// As text, because a script's numbers cannot hold every seed.
    seed: String,
    /// Each cause's title and members.
    causes: Vec<(String, Vec<usize>)>,
    audit: Option<Totals>,
    uncovered: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    served: Option<&'a serde_json::Value>,
}

/// What a server adds to the page. Its scripts share the report's scope, and may connect to that server.
pub struct Served<'a> {
    pub scripts: &'a [&'a str],
    pub style: &'a str,
    pub data: serde_json::Value,
}

pub struct Page {
    pub markup: String,
    /// The Content-Security-Policy that the markup declares.
    pub policy: String,
}

/// Writes `index.html`. It shows the pictures that the run names by paths inside `folder`, and no others.
pub fn write(run: &Run, folder: &Path) -> io::Result<()> {
    sayso_disk::put(&folder.join(Format::Html.file_name()), page(run, None)?.markup.as_bytes())
}

pub fn page(run: &Run, served: Option<&Served>) -> io::Result<Page> {
    let (scripts, style) = served.map(|served| (served.scripts, served.style)).unwrap_or_default();
    // A browser takes the hashes after it has turned every line break into a line feed.
    let script =
        format!("(() => {{\n'use strict';\n{}{START}}})();", [SCRIPTS, scripts].concat().concat()).replace('\r', "");
    let style = (STYLES.concat() + style).replace('\r', "");
    // Browsers disagree on whether 'self' covers the neighbours of a page on disk.
    let sources =
        if served.is_some() { "img-src 'self' data:; connect-src 'self'" } else { "img-src 'self' file: data:" };
    let policy = format!(
        "default-src 'none'; script-src {}; style-src {}; {sources}; base-uri 'none'; \
         form-action 'none'; require-trusted-types-for 'script'",
        hash(&script),
        hash(&style)
    );
    let causes = causes(run).into_iter().map(|CauseGroup { title, members, .. }| (title, members)).collect();
    let audit = run.scenarios.iter().any(|scenario| scenario.audit.is_some()).then(|| Totals::of(run));
    let uncovered = run.about.requirements.iter().flat_map(crate::trace::gaps).collect();
    let served = served.map(|served| &served.data);
    let embedded = Embedded { run, seed: run.about.seed.to_string(), causes, audit, uncovered, served };
    // Without a `<`, no text can end the element that holds the data, or start a comment in it.
    let data = serde_json::to_string(&embedded)?.replace('<', "\\u003c");
    let verdict = match (run.gate, run.verdict) {
        (Verdict::Pass, Verdict::Pass) => "pass",
        (Verdict::Pass, _) if run.summary.waived > 0 => "passes only with waivers",
        (Verdict::Fail, _) => "fail",
        _ => "inconclusive",
    };
    let Summary { passed, failed, inconclusive, .. } = run.summary;
    let verdict = format!("{verdict} ({passed} passed, {failed} failed, {inconclusive} inconclusive)");
    // The data goes in last, so that nothing in it is taken for a slot.
    let slots =
        [("policy", policy.clone()), ("verdict", verdict), ("style", style), ("script", script), ("data", data)];
    let fill = |page: String, (name, text): &(&str, String)| page.replacen(&format!("{{{{ {name} }}}}"), text, 1);
    Ok(Page { markup: slots.iter().fold(MARKUP.to_owned(), fill), policy })
}

fn hash(source: &str) -> String {
    format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(source)))
}

#[cfg(test)]
mod tests {
    use sayso_core::outcome::{ScenarioOutcome, Standing, Waiver, WaiverKind};
    use sayso_core::run::About;

    use super::*;

    fn page_of(scenario: ScenarioOutcome) -> String {
        page(&Run::new(About { seed: u64::MAX, ..About::default() }, vec![scenario], 0, None), None).unwrap().markup
    }

    fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
        text.split_once(start).unwrap().1.split_once(end).unwrap().0
    }

    #[test]
    fn text_cannot_end_the_data_and_comes_back_whole() {
        let name = "</script><!-- <script> \\u003c {{ script }} \0 & \u{202e}";
        let page = page_of(ScenarioOutcome { name: name.into(), ..ScenarioOutcome::default() });
        let data = between(&page, r#"type="application/json">"#, "</script>");
        assert!(!data.contains(['<', '\0']));
        let data: serde_json::Value = serde_json::from_str(data).unwrap();
        assert_eq!(data["run"]["scenarios"][0]["name"], name);
        assert_eq!(data["seed"], "18446744073709551615");
    }

    #[test]
    fn the_policy_allows_the_script_and_the_styles_as_they_stand_in_the_page() {
        let page = page_of(ScenarioOutcome::default());
        let policy = between(&page, r#"Content-Security-Policy" content=""#, "\"");
        assert!(policy.starts_with("default-src 'none';") && !policy.contains("unsafe"), "{policy}");
        assert!(!policy.contains("connect-src"), "{policy}");
        assert!(policy.contains(&format!("script-src {};", hash(between(&page, "<script>", "</script>")))));
        assert!(policy.contains(&format!("style-src {};", hash(between(&page, "<style>", "</style>")))));
    }

    #[test]
    fn without_scripts_a_waived_failure_does_not_read_as_a_pass() {
        let waiver =
            Waiver { kind: WaiverKind::Known, reason: "late".into(), expires: "".into(), standing: Standing::Applies };
        let page = page_of(ScenarioOutcome { verdict: Verdict::Fail, waiver: Some(waiver), ..Default::default() });
        assert!(page.contains("Verdict: passes only with waivers (0 passed, 1 failed, 0 inconclusive)."));
    }
}
