//! Chooses which faults are tried. The choice depends on the seed and the actions, and never on the checks, so that the
//! scores of a scenario with and without a check can be compared.

use std::collections::HashMap;

use sayso_core::audit::FaultKind;
use sayso_core::evidence::digest;
use sayso_core::script::Script;

use crate::fault::Aimed;

/// Every fault that is aimed at a check, and at most so many others. The kinds take turns, and once each
/// has had one, obvious faults come last.
pub(crate) fn choose(aimed: Vec<Aimed>, script: &Script, most: usize, seed: u64) -> Vec<Aimed> {
    let (at_checks, mut others): (Vec<_>, Vec<_>) = aimed.into_iter().partition(|one| one.is_at_check);
    others.sort_by_cached_key(|one| {
        let (sentence, step) = one.place;
        let before = script.readings[..sentence].iter().flat_map(|it| &it.steps);
        let deeds = before.chain(&script.readings[sentence].steps[..step]).filter(|it| it.step.is_deed()).count();
        (one.fault.is_obvious, digest(format!("{seed} {deeds} {:?} {}", one.fault.kind, one.number)))
    });
    let mut turns: HashMap<FaultKind, usize> = HashMap::new();
    let turn = |one: Aimed| (*turns.entry(one.fault.kind).and_modify(|turn| *turn += 1).or_default(), one);
    let mut others: Vec<(usize, Aimed)> = others.into_iter().map(turn).collect();
    others.sort_by_key(|(turn, one)| (*turn > 0 && one.fault.is_obvious, *turn));
    let mut chosen: Vec<Aimed> = others.into_iter().take(most).map(|(_, one)| one).collect();
    for one in at_checks {
        if chosen.iter().all(|other| (other.moment, &other.fault.harm) != (one.moment, &one.fault.harm)) {
            chosen.push(one);
        }
    }
    chosen
}

#[cfg(test)]
mod tests {
    use sayso_core::script::{Author, CitedStep, Reading};
    use sayso_core::step::parse;

    use super::*;
    use crate::fault::{Fault, Harm};

    fn script(steps: &[&str]) -> Script {
        let cited = |step| CitedStep { step: parse(step).unwrap(), words: Default::default(), author: Author::Person };
        let readings = steps.iter().map(|step| Reading { steps: vec![cited(step)], ..Reading::default() }).collect();
        Script { readings, ..Script::default() }
    }

    /// The faults that are chosen, when each action could be dead and the first could meet a server error.
    fn chosen(steps: &[&str], most: usize, seed: u64) -> Vec<String> {
        let aim = |at: usize, kind| {
            let name = format!("{kind:?} {}", steps[at]);
            let fault = Fault::new(kind, Harm::Detour(name.clone()), name);
            Aimed::all(vec![fault], at, (at, 0), steps[at].starts_with("expect"))
        };
        let aimed =
            (0..steps.len()).flat_map(|at| aim(at, FaultKind::DeadAction)).chain(aim(0, FaultKind::ServerError));
        choose(aimed.collect(), &script(steps), most, seed).into_iter().map(|one| one.fault.description).collect()
    }

    #[test]
    fn the_choice_follows_the_seed_gives_each_kind_a_turn_and_ignores_the_checks() {
        let actions = ["reload", "go back", "go forward", "sign out", "submit", "scroll down"];
        let checked = [&actions[..1], &["expect no error"], &actions[1..]].concat();
        for seed in 0..20 {
            let few = chosen(&actions, 3, seed);
            assert!(few.len() == 3 && few.contains(&"ServerError reload".into()), "{few:?}");
            assert_eq!(chosen(&checked, 3, seed), [few, vec!["DeadAction expect no error".into()]].concat());
        }
        assert!((1..20).any(|seed| chosen(&actions, 3, seed) != chosen(&actions, 3, 0)));
    }
}
