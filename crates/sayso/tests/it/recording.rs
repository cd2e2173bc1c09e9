//! The pictures, boxes and logs that a run keeps for its steps.

use sayso_core::outcome::StepOutcome;
use sayso_core::run::Run;

use crate::command::Project;
use crate::site::Site;

const SPEC: &str = r#"# Discarding

1. The "Discard" button is enabled
2. Click "Discard"
3. Accept the dialog
4. I should see "All gone"
"#;

#[tokio::test]
async fn each_step_has_its_own_pictures_with_the_target_where_a_phone_drew_it() {
    let (project, url) = (Project::with(&[("a.md", SPEC)]), Site::serve().await.url("recorded.html"));
    let arguments = ["run", "a.md", "--url", url.as_str(), "--device", "Pixel 7", "--reporter", "html"];
    project.sayso(&arguments).await.exited_with(0);
    let run: Run = serde_json::from_str(&project.read("sayso-report/run.json")).unwrap();
    let steps: Vec<&StepOutcome> = run.scenarios[0].sentences.iter().flat_map(|sentence| &sentence.steps).collect();
    let [enabled, click, accept, gone] = steps[..] else { panic!("{steps:?}") };
    let frame = |at: Option<usize>| &run.scenarios[0].recording[at.unwrap()];

    let (before, zoom) = (frame(click.before), 412.0 / 980.0);
    assert!((before.targets[0].x - 500.0 * zoom).abs() < 2.0, "{before:?}");
    assert_eq!(frame(enabled.after).targets, before.targets);
    assert_eq!(click.after, None);
    assert_ne!(frame(accept.after).image, before.image);
    assert_eq!((&frame(gone.after).image, frame(gone.after).targets.len()), (&frame(accept.after).image, 1));
    assert!(project.path("sayso-report").join(&before.image).is_file());
    assert!(accept.requests[0].url.ends_with("/api/plants") && accept.console[0].message.contains("no fern"));
}
