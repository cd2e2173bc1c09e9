//! How the specs are read, without a browser.

use sayso_core::audit::Weakness;
use sayso_core::review::Review;

use crate::parallel;
use crate::spec::{Spec, plan_path};

/// Where the steps of the spec's scenario at this index demand less than its words.
pub fn weaknesses(spec: &Spec, scenario: usize) -> Vec<Weakness> {
    sayso_compile::weaknesses(&spec.scenarios[scenario], &spec.plan, &spec.glossary)
}

pub fn review(specs: &[Spec]) -> Review {
    let scenarios: Vec<_> =
        specs.iter().flat_map(|spec| spec.scenarios.iter().map(move |scenario| (spec, scenario))).collect();
    let cases = parallel::map(&scenarios, |(spec, scenario)| {
        sayso_compile::review(&spec.path.to_string_lossy(), scenario, &spec.plan, &spec.glossary)
    });
    let (mut stale, mut rest) = (Vec::new(), &cases[..]);
    for spec in specs {
        let (own, later) = rest.split_at(spec.scenarios.len());
        stale.extend(sayso_compile::stale_entries(&plan_path(&spec.path).to_string_lossy(), &spec.plan, own));
        rest = later;
    }
    Review { files: specs.len(), open_phrases: sayso_compile::open_phrases(&cases), cases, stale }
}
