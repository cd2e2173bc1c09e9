//! A [`Measurement`] for people to read.

use super::forms::Form;
use super::measurement::{Census, Change, Measurement, Mistake, Pair, People, Undecided};
use crate::statistics::Label;
use crate::text::{AGREEMENT, agreement, figure, list, share, table, unread};

impl Measurement {
    /// The lines of the report. They may hold any text of the cases.
    pub fn lines(&self) -> Vec<String> {
        let Self { rulings, answers, .. } = self;
        let agreements = [
            agreement("rulings, as a run takes them", &rulings.all),
            agreement("only the decided rulings", &rulings.decided),
            agreement("single answers, claim first", &answers.claim_first),
            agreement("single answers, evidence first", &answers.evidence_first),
        ];
        let Undecided { unclear, misquoted, disagreed, unusable } = rulings.undecided;
        let undecided =
            [(unclear, "unclear"), (misquoted, "misquoted"), (disagreed, "disagreed"), (unusable, "unusable")];
        let undecided = undecided.iter().filter(|(count, _)| *count > 0).map(|(count, why)| format!(", {count} {why}"));
        let (first, last) = (answers.supported_only_claim_first, answers.supported_only_evidence_first);
        let counts = [
            format!("decided: {}{}", share(rulings.share_decided), undecided.collect::<String>()),
            format!("false passes: {}", share(rulings.false_passes)),
            format!("false alarms: {}", share(rulings.false_alarms)),
            format!("the two orders differ: {}", share(answers.differ)),
            format!("supported in one order only: {first} with the claim first, {last} with the evidence first"),
        ];
        let changes = ["rulings changed", "answers changed", "kappa", "false passes"];
        let biases = match &self.biases[..] {
            [] => vec![String::new(), "No bias stands out from chance.".into()],
            biases => list("Biases", biases.iter().map(|bias| bias.message.clone())),
        };
        [
            census(&self.cases),
            table("Against the labels", &AGREEMENT, agreements),
            list("Rulings", counts),
            table("When the case is", &changes, self.changes.iter().map(change)),
            self.people.as_ref().map(people).unwrap_or_default(),
            list("Mistakes", self.mistakes.iter().map(mistake)),
            biases,
        ]
        .concat()
    }
}

fn census(cases: &Census) -> Vec<String> {
    let Census { total, r#true: yes, r#false: no, unclear, disputed, model_labelled, .. } = *cases;
    let source = cases.file.as_deref().unwrap_or("the starter set");
    let disputed = if disputed > 0 { format!(", {disputed} disputed and without a label") } else { String::new() };
    let origin = (model_labelled > 0).then(|| {
        let how_many = if model_labelled == total { "all".into() } else { model_labelled.to_string() };
        format!("labels: {how_many} are model-labelled, and no person has confirmed them")
    });
    let head = format!("cases: {total} of {source}: {yes} true, {no} false, {unclear} unclear{disputed}");
    [Some(head), origin, unread(&cases.unread_columns)].into_iter().flatten().collect()
}

fn change(&Change { form, rulings_changed, answers_changed, kappa, false_passes }: &Change) -> Vec<String> {
    let name = if form == Form::Flipped { "flipped (changed: did not flip)" } else { form.word() };
    if rulings_changed.of == 0 {
        return vec![name.into(), "no such case".into()];
    }
    vec![name.into(), share(rulings_changed), share(answers_changed), figure(kappa), share(false_passes)]
}

fn people(people: &People) -> Vec<String> {
    let row = |pair: &Pair, suffix| agreement(&(pair.people.join(" and ") + suffix), &pair.agreement);
    let pairs = people.pairs.iter().map(|pair| row(pair, ""));
    let rows = pairs.chain(people.with_judge.iter().map(|pair| row(pair, " and the judge")));
    let (among, with) = (figure(people.mean_kappa), figure(people.mean_kappa_with_judge));
    let means = format!("  mean kappa: {among} among the people, {with} between them and the judge");
    table("Beside people", &AGREEMENT, rows).into_iter().chain([means]).collect()
}

fn mistake(Mistake { line, form, claim, label, ruling, .. }: &Mistake) -> String {
    let form = if *form == Form::Plain { String::new() } else { format!(", {}", form.word()) };
    let ruling = if *ruling == Label::Unclear { "undecided".into() } else { format!("ruled {}", ruling.word()) };
    format!("line {line}{form}: {}, but {ruling}: {claim}", label.word())
}
