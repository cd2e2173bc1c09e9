//! What is known of the app so far. A [`Chart`] becomes the map and the manual.

use std::rc::Rc;

use sayso_core::step::{Action, Step};
use sayso_law::main_list;
use sayso_oracle::inventory::{Control, Inventory};

use crate::exploration::{Edge, Map, State, VERSION};
use crate::manual::{self, Manual, Operation, OperationKind, Place};
use crate::signature::Signature;
use crate::task::{Job, Task};
use crate::trail::Way;

/// Operations by their families, in the order in which they were seen.
type Operations = Vec<(String, Operation)>;

struct Known {
    signature: Signature,
    name: String,
    columns: Vec<String>,
    /// How it was first reached.
    way: Option<Rc<Way>>,
    /// All the steps of that way.
    steps: Vec<Step>,
    operations: Operations,
}

#[derive(Default)]
pub(crate) struct Chart {
    states: Vec<Known>,
    everywhere: Operations,
    edges: Vec<Edge>,
}

/// What came of a task.
pub(crate) struct Upshot<'a> {
    pub from: usize,
    pub to: usize,
    pub steps: &'a [Step],
    /// Those of a drop-down that had to be opened.
    pub options: Vec<String>,
    pub message: Option<String>,
}

/// The steps that do an operation once, without those that only tested it.
fn essentials<'s>(job: &Job, steps: &'s [Step]) -> &'s [Step] {
    let after = |test: fn(&Step) -> bool| steps.iter().position(test).unwrap_or(0);
    let start = match job {
        Job::Click | Job::Open(_) | Job::Send(_) | Job::Cancel(_) | Job::Register(_) | Job::Mislead(_) => return steps,
        Job::Remove(_) => return &steps[steps.len().saturating_sub(2)..],
        Job::Dropdown => after(|step| matches!(step, Step::Act(Action::Choose { .. }))),
        Job::Search | Job::Column(_) | Job::Chips(_) | Job::Facet | Job::Page => 0,
    };
    &steps[start..steps.len().min(start + 1)]
}

impl Chart {
    /// The state that the page is in, which may be a new one.
    pub fn state_of(&mut self, page: &Inventory) -> usize {
        let signature = Signature::of(page);
        let fits =
            self.states.iter().enumerate().filter_map(|(at, known)| Some((known.signature.fit(&signature)?, at)));
        if let Some((_, state)) = fits.rev().max_by(|a, b| a.0.total_cmp(&b.0)) {
            return state;
        }
        let name = if page.heading.is_empty() { &page.title } else { &page.heading }.clone();
        let columns =
            main_list(page).iter().flat_map(|list| &list.columns).filter(|name| !name.is_empty()).cloned().collect();
        self.states.push(Known { signature, name, columns, way: None, steps: Vec::new(), operations: Vec::new() });
        self.states.len() - 1
    }

    fn operations(&mut self, task: &Task, state: usize) -> &mut Operations {
        if task.is_everywhere { &mut self.everywhere } else { &mut self.states[state].operations }
    }

    pub fn len(&self) -> usize {
        self.states.len()
    }

    pub fn way_to(&self, state: usize) -> Option<Rc<Way>> {
        self.states.get(state)?.way.clone()
    }

    /// `steps` spells the way out.
    pub fn note(&mut self, state: usize, tasks: &[Task], way: &Rc<Way>, steps: impl FnOnce() -> Vec<Step>) {
        if let known @ Known { way: None, .. } = &mut self.states[state] {
            (known.way, known.steps) = (Some(Rc::clone(way)), steps());
        }
        for task in tasks {
            let listed = self.operations(task, state);
            if listed.iter().all(|(family, _)| *family != task.family) {
                listed.extend(task.operation().map(|operation| (task.family.clone(), operation)));
            }
        }
    }

    pub fn record(&mut self, task: &Task, Upshot { from, to, steps, options, message }: Upshot) {
        let options = if options.is_empty() { task.control.options.clone() } else { options };
        let seen = Task { control: Control { options, ..task.control.clone() }, ..task.clone() }.operation();
        self.link(from, to, seen.as_ref().map_or(&task.control.name, |seen| &seen.name));
        let is_untried = |(family, one): &&mut (String, Operation)| *family == task.family && one.steps.is_empty();
        if let (Some((_, listed)), Some(seen)) = (self.operations(task, from).iter_mut().find(is_untried), seen) {
            let steps = essentials(&task.job, steps).iter().map(Step::to_string).collect();
            *listed = Operation { steps, leads_to: (to != from).then_some(to), message, ..seen };
        }
    }

    /// Lists the steps of a model as one operation, by the name of the last control that they worked.
    pub fn record_advice(&mut self, (from, to): (usize, usize), name: &str, steps: &[Step], writes: bool) {
        self.link(from, to, name);
        let fills = steps.iter().any(|step| matches!(step, Step::Act(Action::Fill { .. })));
        let kind = if fills { OperationKind::Form } else { OperationKind::Click };
        let (steps, leads_to) = (steps.iter().map(Step::to_string).collect::<Vec<_>>(), (to != from).then_some(to));
        let listed = &mut self.states[from].operations;
        if listed.iter().all(|(_, one)| one.steps != steps) {
            let operation = Operation { kind, name: name.into(), writes, steps, leads_to, ..Operation::default() };
            listed.push((String::new(), operation));
        }
    }

    fn link(&mut self, from: usize, to: usize, by: &str) {
        if to != from && self.edges.iter().all(|edge| (edge.from, edge.to) != (from, to)) {
            self.edges.push(Edge { from, to, by: by.into() });
        }
    }

    /// The manual lacks its own address and its user.
    pub fn draw(&self) -> (Map, Manual) {
        let named =
            |all: &Operations| all.iter().map(|(_, one)| one).filter(|one| !one.name.is_empty()).cloned().collect();
        let (mut states, mut places) = (Vec::new(), Vec::new());
        for (id, Known { signature, name, columns, way, steps, operations }) in self.states.iter().enumerate() {
            let address = way.as_deref().map_or("", |way| &way.address);
            let kind = signature.overlay.map_or("page".into(), |kind| kind.to_string());
            states.push(State { id, kind, name: name.clone(), address: address.into() });
            let way = steps.iter().map(Step::to_string).collect();
            let (name, columns, operations) = (name.clone(), columns.clone(), named(operations));
            places.push(Place { id, name, address: address.into(), way, columns, operations });
        }
        let manual =
            Manual { version: manual::VERSION, everywhere: named(&self.everywhere), places, ..Manual::default() };
        (Map { version: VERSION, states, edges: self.edges.clone() }, manual)
    }
}
