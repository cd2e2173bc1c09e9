//! Any step prints and parses back to itself, and no text makes the parser panic.

use std::fmt::Debug;
use std::time::Duration;

use proptest::option::of as maybe;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use sayso_core::step::*;

fn member<T: Copy + Debug + 'static>(class: &[(T, &[&str])]) -> BoxedStrategy<T> {
    select(class.iter().map(|(member, _)| *member).collect::<Vec<_>>()).boxed()
}

fn text() -> BoxedStrategy<String> {
    "[a-c \"\\\\\n\t“”é()-]{0,4}|it|each".boxed()
}

fn label() -> BoxedStrategy<String> {
    text().prop_map(|text| format!("x{text}")).boxed()
}

fn identifier() -> BoxedStrategy<String> {
    "[a-zA-Z][a-z0-9_]{0,3}(-[a-z])?".boxed()
}

fn ordinal() -> BoxedStrategy<Ordinal> {
    prop_oneof![Just(Ordinal::Last), Just(Ordinal::Any), (1..125usize).prop_map(Ordinal::Nth)].boxed()
}

/// Strategies for trees up to some depth.
#[derive(Clone)]
struct Trees {
    set: BoxedStrategy<Set>,
    value: BoxedStrategy<Value>,
    check: BoxedStrategy<Check>,
}

fn leaves() -> Trees {
    let name = prop_oneof![
        label().prop_map(Name::Exact),
        label().prop_map(Name::Like),
        label().prop_map(Name::Icon),
        identifier().prop_map(Name::Noted),
    ];
    let kind = (member(Kind::ALL), maybe(name))
        .prop_map(|(kind, name)| if kind == Kind::Css { Set::named(kind, "a > b") } else { Set::Kind(kind, name) });
    let set = prop_oneof![3 => kind, 1 => Just(Set::It)].boxed();
    let value = prop_oneof![
        text().prop_map(Value::Text),
        (-999..999i64, 0..3u32).prop_map(|(digits, scale)| Value::Number(Decimal::new(digits, scale))),
        identifier().prop_map(Value::Noted),
        (1..4usize).prop_map(Value::Password),
        label().prop_map(Value::Unique),
        select(vec![Value::Today, Value::Clipboard, Value::OneTimeCode(None), Value::Noted("a.lines.1.b".into())]),
        set.clone().prop_map(Value::Content),
    ];
    Trees { check: set.clone().prop_map(Check::Visible).boxed(), set, value: value.boxed() }
}

fn deeper(trees: Trees) -> Trees {
    let (set, value, check) = (|| trees.set.clone(), || trees.value.clone(), || trees.check.clone());
    let (inner, clause) = (|| value().prop_map(Box::new), || check().prop_map(Box::new));
    let filter = prop_oneof![
        value().prop_map(Filter::Containing),
        value().prop_map(Filter::NotContaining),
        value().prop_map(Filter::Saying),
        check().prop_map(Filter::Where),
    ];
    let sets = prop_oneof![
        3 => set(),
        1 => (set(), filter).prop_map(|(set, filter)| set.filtered(filter)),
        1 => (set(), member(Relation::ALL), set()).prop_map(|(set, relation, anchor)| set.related(relation, anchor)),
        1 => (ordinal(), set()).prop_map(|(ordinal, set)| Set::Nth(ordinal, Box::new(set))),
    ];
    let amount = (maybe(ordinal()), member(Unit::ALL), maybe((member(Side::ALL), label())), inner());
    let values = prop_oneof![
           4 => value(),
           1 => prop::collection::vec(value(), 0..3).prop_map(Value::List),
           1 => prop::collection::vec(value(), 0..3).prop_map(Value::Joined),
    1 => inner().prop_map(|key| Value::OneTimeCode(Some(key))),
           1 => set().prop_map(Value::Content),
           1 => set().prop_map(Value::NameOf),
           1 => set().prop_map(Value::AddressOf),
           1 => (label(), set()).prop_map(|(label, set)| Value::Labelled(label, set)),
           1 => (label(), set()).prop_map(|(label, set)| Value::Described(label, set)),
           1 => set().prop_map(Value::Count),
           1 => amount.prop_map(|(which, unit, cue, source)| Value::Amount { which, unit, cue, source }),
           1 => inner().prop_map(Value::Sum),
           1 => inner().prop_map(Value::Reverse),
           1 => inner().prop_map(Value::Absolute),
           2 => (inner(), set()).prop_map(|(value, set)| Value::Each(value, set)),
           2 => (inner(), member(Operator::ALL), inner()).prop_map(|(a, operator, b)| Value::Arithmetic(a, operator, b)),
           1 => inner().prop_map(Value::Before),
           1 => (inner(), identifier()).prop_map(|(value, mark)| Value::At(value, mark)),
       ];
    let checks = prop_oneof![
        4 => (value(), member(Comparison::ALL), value()).prop_map(|(a, comparison, b)| Check::Compare(a, comparison, b)),
        1 => (value(), member(Order::ALL)).prop_map(|(list, order)| Check::Sorted(list, order)),
        1 => set().prop_map(Check::Visible),
        1 => (set(), value(), maybe(label())).prop_map(|(set, value, label)| Check::Shows(set, value, label)),
        1 => set().prop_map(Check::Absent),
        1 => set().prop_map(Check::Appears),
        1 => (set(), member(State::ALL)).prop_map(|(set, state)| Check::Is(set, state)),
        1 => (member(Quantifier::ALL), set(), clause()).prop_map(|(all, set, check)| Check::Quantified(all, set, check)),
        1 => clause().prop_map(Check::Not),
        1 => (clause(), clause()).prop_map(|(a, b)| Check::And(a, b)),
        1 => (clause(), clause()).prop_map(|(a, b)| Check::Or(a, b)),
    ];
    Trees { set: sets.boxed(), value: values.boxed(), check: checks.boxed() }
}

fn action(trees: &Trees) -> BoxedStrategy<Action> {
    let (set, value) = (|| trees.set.clone(), || trees.value.clone());
    let dismiss = Action::Answer { accept: false, text: None };
    let plain = vec![Action::Back, Action::Forward, Action::Reload, Action::CloseTab, Action::SignOut, dismiss];
    prop_oneof![
        select(plain),
        (member(Gesture::ALL), set()).prop_map(|(gesture, set)| Action::Gesture(gesture, set)),
        (set(), value()).prop_map(|(field, value)| Action::Fill { field, value }),
        (maybe(set()), value()).prop_map(|(field, value)| Action::Type { value, field }),
        (set(), value()).prop_map(|(field, value)| Action::Choose { value, field }),
        (set(), value()).prop_map(|(field, file)| Action::Upload { file, field }),
        (value(), value(), set()).prop_map(|(old, new, field)| Action::Replace { old, new, field }),
        (set(), set()).prop_map(|(source, destination)| Action::Drag { source, destination }),
        "(ctrl\\+)?(Shift\\+)?(esc|F5|a|\\+|\")".prop_map(|keys| Action::Press(keys.parse().unwrap())),
        maybe(value()).prop_map(|text| Action::Answer { accept: true, text }),
        value().prop_map(Action::Go),
        value().prop_map(Action::SetClipboard),
        maybe(set()).prop_map(Action::Paste),
        label().prop_map(Action::SignInAs),
        (1..9usize).prop_map(Action::SwitchTab),
        (value(), value()).prop_map(|(user, password)| Action::SignIn { user, password }),
        (value(), maybe(set())).prop_map(|(query, scope)| Action::Search { query, scope }),
        maybe(set()).prop_map(Action::Submit),
        (label(), maybe(set())).prop_map(|(command, subject)| Action::Do { command, subject }),
        value().prop_map(Action::Sort),
        any::<bool>().prop_map(|down| Action::Scroll { down }),
        (1..=3600u64).prop_map(|seconds| Action::Pause(Duration::from_secs(seconds))),
    ]
    .boxed()
}

fn step() -> impl Strategy<Value = Step> {
    let trees = (0..4).fold(leaves(), |trees, _| deeper(trees));
    let timed = || (trees.check.clone(), maybe((1..=3600u64).prop_map(Duration::from_secs)));
    let given =
        prop_oneof![trees.value.clone().prop_map(Given::Value), member(Attachment::ALL).prop_map(Given::Attached)];
    let arguments = prop::collection::btree_map("[a-c]{1,2}|with|text", given, 0..3).prop_map(Vec::from_iter);
    prop_oneof![
        2 => (label(), arguments, maybe(identifier()))
            .prop_map(|(name, arguments, result)| Step::Fixture(FixtureCall { name, arguments, result })),
        1 => label().prop_map(Step::ActAs),
        3 => action(&trees).prop_map(Step::Act),
        3 => (identifier(), trees.value.clone()).prop_map(|(name, value)| Step::Let { name, value }),
        1 => identifier().prop_map(Step::Mark),
        6 => timed().prop_map(|(check, within)| Step::Expect { check, within }),
        1 => timed().prop_map(|(check, within)| Step::Wait { check, within }),
        1 => (trees.check.clone(), action(&trees)).prop_map(|(check, action)| Step::If { check, action }),
        1 => trees.check.clone().prop_map(Step::Require),
        1 => trees.set.clone().prop_map(|subject| Step::Judge { subject, claim: "it shows a \"mug\"".into() }),
        1 => (member(Law::ALL), trees.value.clone())
            .prop_map(|(law, value)| Step::Verify { law, subject: law.has_subject().then_some(value) }),
        1 => maybe(text()).prop_map(Step::Note),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_step_parses_back_to_itself(step in step()) {
        prop_assert_eq!(parse(&step.to_string()), Ok(step.clone()), "{}", step);
    }

    #[test]
    fn a_damaged_step_is_read_or_refused_at_a_place_in_it(
        step in step(),
        (at, length) in (0..200usize, 0..12usize),
        noise in "\\PC{0,3}|[ ()\\[\\]\"@:,.0-9-]{0,4}",
    ) {
        let mut letters: Vec<char> = step.to_string().chars().collect();
        let at = at % letters.len();
        letters.splice(at..(at + length).min(letters.len()), noise.chars());
        let source = String::from_iter(letters);
        match parse(&source) {
            Ok(step) => prop_assert_eq!(parse(&step.to_string()), Ok(step)),
            Err(error) => prop_assert!(source.get(error.span.start..error.span.end).is_some()),
        }
    }
}
