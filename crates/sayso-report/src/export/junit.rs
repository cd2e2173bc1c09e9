//! JUnit XML: a suite for each file and a test case for each scenario.
//!
//! The plain form keeps to the schemas of Jenkins and Maven Surefire, which fix the order of a case's elements and
//! give it no properties. The other form adds the properties by which Xray and TestRail match results to their cases.

use std::io;
use std::path::Path;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use quick_xml::writer::ElementWriter;
use sayso_core::outcome::{Attempt, Verdict};
use sayso_core::run::Run;

use super::{Case, Mark};
use crate::{clean, grounds, terminal, wording};

type Xml = Writer<Vec<u8>>;

/// `folder` is where the run's pictures are.
pub(crate) fn document(run: &Run, folder: &Path, has_properties: bool) -> io::Result<Vec<u8>> {
    let files = super::files(run);
    let mut xml = Writer::new_with_indent(Vec::new(), b' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let mut attributes = vec![("name", "sayso".to_owned()), ("time", seconds(run.duration_ms))];
    // The schema has no count of skipped cases here.
    attributes.extend(counts(files.iter().flatten()).into_iter().take(3));
    element(&mut xml, "testsuites", &attributes)
        .write_inner_content(|xml| files.iter().try_for_each(|cases| suite(xml, run, cases, folder, has_properties)))?;
    Ok([xml.into_inner(), b"\n".to_vec()].concat())
}

fn counts<'a>(cases: impl Iterator<Item = &'a Case<'a>> + Clone) -> [(&'static str, String); 4] {
    let count = |counts: fn(Mark) -> bool| cases.clone().filter(|case| counts(case.mark)).count().to_string();
    [
        ("tests", count(|_| true)),
        ("failures", count(|mark| mark == Mark::Failed)),
        ("errors", count(|mark| mark == Mark::Inconclusive)),
        ("skipped", count(|mark| matches!(mark, Mark::Waived(_)))),
    ]
}

fn suite(xml: &mut Xml, run: &Run, cases: &[Case], folder: &Path, has_properties: bool) -> io::Result<()> {
    let time = cases.iter().map(|case| case.scenario.duration_ms).fold(0, u64::saturating_add);
    let started = cases.iter().filter_map(|case| case.scenario.started_ms).min().unwrap_or(run.about.started_ms);
    let mut attributes = vec![("name", cases[0].scenario.file.clone()), ("time", seconds(time))];
    attributes.extend(counts(cases.iter()));
    attributes.extend(wording::timestamp(started).map(|moment| ("timestamp", moment)));
    let written = element(xml, "testsuite", &attributes).write_inner_content(|xml| {
        properties(xml, wording::facts(&run.about))?;
        cases.iter().try_for_each(|case| test_case(xml, case, folder, has_properties))
    });
    written.map(drop)
}

fn test_case(xml: &mut Xml, case: &Case, folder: &Path, has_properties: bool) -> io::Result<()> {
    let scenario = &*case.scenario;
    let attributes =
        [("name", case.title.clone()), ("classname", scenario.file.clone()), ("time", seconds(scenario.duration_ms))];
    let message = || ("message", case.message().unwrap_or_default());
    let result = |xml: &mut Xml, name, kind: Option<&str>| {
        let attributes: Vec<_> = [message()].into_iter().chain(kind.map(|kind| ("type", kind.to_owned()))).collect();
        with_text(element(xml, name, &attributes), &grounds::text(scenario).unwrap_or(message().1))
    };
    let attempts = |xml: &mut Xml, name, wanted| {
        for Attempt { verdict, cause, .. } in scenario.attempts.iter().filter(|attempt| attempt.verdict == wanted) {
            let attributes = [("message", wording::headline(cause)), ("type", wording::verdict(*verdict).to_owned())];
            let trace = grounds::diagnostic(scenario, *verdict, cause).render(false);
            element(xml, name, &attributes)
                .write_inner_content(|xml| with_text(xml.create_element("stackTrace"), &trace))?;
        }
        io::Result::Ok(())
    };
    let is_flaky = case.mark == Mark::Passed;
    let written = element(xml, "testcase", &attributes).write_inner_content(|xml| {
        if has_properties {
            properties(xml, case_properties(case, folder))?;
        }
        if case.mark == Mark::Failed {
            result(xml, "failure", Some(if scenario.flaky { "flaky" } else { "fail" }))?;
        }
        attempts(xml, if is_flaky { "flakyFailure" } else { "rerunFailure" }, Verdict::Fail)?;
        match case.mark {
            Mark::Waived(_) => result(xml, "skipped", None)?,
            Mark::Inconclusive => {
                result(xml, "error", Some(if scenario.not_run { "not_run" } else { "inconclusive" }))?
            }
            Mark::Passed | Mark::Failed => {}
        }
        attempts(xml, if is_flaky { "flakyError" } else { "rerunError" }, Verdict::Inconclusive)?;
        xml.create_element("system-out").write_text_content(BytesText::new(&output(case, folder))).map(drop)
    });
    written.map(drop)
}

/// The sentences with their statuses, then the lines from which CI systems take properties and attachments.
fn output(case: &Case, folder: &Path) -> String {
    let scenario = &*case.scenario;
    let mut lines = Vec::from_iter((scenario.line > 0).then(|| wording::location(scenario)));
    lines.extend(case.message());
    let sentences = scenario.sentences.iter();
    lines.extend(sentences.map(|one| format!("{}: {}", terminal::status(one.status).0, wording::sentence(one))));
    let mut lines: Vec<String> = lines.iter().map(|line| text(&clean::line(line))).collect();
    let mut tell =
        |kind, value: &str| lines.push(format!("[[{kind}|{}]]", text(&clean::line(value)).replace(']', ")")));
    scenario.id.iter().for_each(|id| tell("PROPERTY", &format!("id={id}")));
    case.tags().iter().for_each(|tag| tell("PROPERTY", &format!("tag={tag}")));
    screenshots(case, folder).iter().for_each(|path| tell("ATTACHMENT", path));
    lines.join("\n")
}

/// Jenkins and GitLab look for an attachment from the workspace, and not from the report.
fn screenshots(case: &Case, folder: &Path) -> Vec<String> {
    let causes = case.scenario.cause.iter().chain(case.scenario.attempts.iter().map(|attempt| &attempt.cause));
    let mut paths: Vec<_> =
        causes.filter_map(|cause| Some(folder.join(cause.screenshot.as_ref()?).display().to_string())).collect();
    paths.dedup();
    paths
}

fn case_properties(case: &Case, folder: &Path) -> Vec<(&'static str, String)> {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let is_testrail_id = |name: &str| name.strip_prefix('C').is_some_and(is_number);
    let is_jira_key = |name: &str| {
        let is_project = |project: &str| {
            project.starts_with(|c: char| c.is_ascii_uppercase())
                && project.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_')
        };
        name.split_once('-').is_some_and(|(project, number)| is_project(project) && is_number(number))
    };
    let (id, tags) = (case.scenario.id.as_deref(), || case.scenario.tags.iter().map(String::as_str));
    // A bare key among the tags may as well be that of a story or a bug, so Xray's prefixes are asked for.
    let keys = |prefix| tags().filter_map(move |tag| tag.strip_prefix(prefix)).filter(|key| is_jira_key(key));
    let list = |items: Vec<&str>| (!items.is_empty()).then(|| items.join(","));
    let properties = [
        ("test_id", list(id.into_iter().chain(tags()).filter(|name| is_testrail_id(name)).collect())),
        ("test_key", keys("TEST_").next().or(id.filter(|id| is_jira_key(id))).map(str::to_owned)),
        ("requirements", list(keys("REQ_").collect())),
        ("tags", list(case.tags())),
    ];
    let attachments = screenshots(case, folder).into_iter().map(|path| ("testrail_attachment", path));
    properties.into_iter().filter_map(|(name, value)| Some((name, value?))).chain(attachments).collect()
}

fn properties(xml: &mut Xml, properties: Vec<(&str, String)>) -> io::Result<()> {
    if !properties.is_empty() {
        xml.create_element("properties").write_inner_content(|xml| {
            properties.into_iter().try_for_each(|(name, value)| {
                element(xml, "property", &[("name", name.to_owned()), ("value", value)]).write_empty().map(drop)
            })
        })?;
    }
    Ok(())
}

fn element<'a>(xml: &'a mut Xml, name: &'a str, attributes: &[(&str, String)]) -> ElementWriter<'a, Vec<u8>> {
    attributes.iter().fold(xml.create_element(name), |element, (name, value)| {
        element.with_attribute((*name, text(&clean::line(value)).as_str()))
    })
}

fn with_text(element: ElementWriter<'_, Vec<u8>>, content: &str) -> io::Result<()> {
    element.write_text_content(BytesText::new(&text(content))).map(drop)
}

/// Leaves out the characters that XML forbids even when escaped. A page's `[[ATTACHMENT|…]]` would have a CI system
/// publish any file of its machine, so brackets are kept apart.
fn text(text: &str) -> String {
    let mut safe = String::new();
    for c in clean::lines(text).chars().filter(|c| !matches!(c, '\u{fffe}' | '\u{ffff}')) {
        if c == '[' && safe.ends_with('[') {
            safe.push(' ');
        }
        safe.push(c);
    }
    safe
}

fn seconds(ms: u64) -> String {
    format!("{}.{:03}", ms / 1000, ms % 1000)
}
