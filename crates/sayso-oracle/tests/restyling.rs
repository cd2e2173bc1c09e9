//! Perception must not depend on class names or on how many plain boxes a thing is wrapped in. The snapshots are of
//! the demo shop and of the pages in `crates/sayso/tests/pages`; `cargo run --example snapshot URL` takes a new one.

use std::hash::{DefaultHasher, Hash, Hasher};

use sayso_core::snapshot::{Handle, Node, Snapshot, flag};
use sayso_core::step::{Action, Step, parse};
use sayso_oracle::{Memory, Oracle, Truth, View};

const SEEDS: u64 = 25;
/// HTML allows no plain box directly inside these.
const STRICT_PARENTS: &[&str] = &["html", "table", "thead", "tbody", "tfoot", "tr", "select", "ul", "ol", "dl"];

fn dice(seed: u64, what: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    (seed, what).hash(&mut hasher);
    hasher.finish()
}

/// Renames every class and id, as a build tool does, and wraps about a third of the elements once or twice.
fn restyled(snapshot: &Snapshot, seed: u64) -> Snapshot {
    let (mut nodes, mut moved): (Vec<Node>, Vec<usize>) = Default::default();
    for (index, original) in snapshot.nodes.iter().enumerate() {
        let mut node = Node { parent: moved.get(original.parent).copied().unwrap_or(0), ..original.clone() };
        for names in node
            .attributes
            .iter_mut()
            .filter(|(name, _)| ["class", "id"].contains(&name.as_str()))
            .map(|(_, names)| names)
        {
            *names = names
                .split_whitespace()
                .map(|name| format!("x{}", dice(seed, name) % 100_000))
                .collect::<Vec<_>>()
                .join(" ");
        }
        let may_wrap = !node.tag.is_empty()
            && index > 0
            && !STRICT_PARENTS.contains(&snapshot.nodes[original.parent].tag.as_str());
        for layer in 0..if may_wrap { [0, 0, 0, 0, 1, 2][dice(seed, index) as usize % 6] } else { 0 } {
            let handle = Handle { node: 1_000_000 + node.handle.node * 2 + layer, ..node.handle };
            let tag = if node.is(flag::INLINE) { "span" } else { "div" }.to_owned();
            nodes.push(Node {
                handle,
                parent: node.parent,
                tag,
                rect: node.rect,
                flags: node.flags & (flag::INLINE | flag::UNSEEN),
                ..Node::default()
            });
            node.parent = nodes.len() - 1;
        }
        moved.push(nodes.len());
        nodes.push(node);
    }
    Snapshot { nodes, ..snapshot.clone() }
}

/// Each step's target, or else what its check observed. Every target must be found and every check hold.
fn perceive(snapshot: Snapshot, steps: &str) -> Result<Vec<String>, String> {
    let (view, memory) = (View::new(snapshot, None), Memory::new(steps));
    let oracle = Oracle::new(&view, &memory);
    let answer = |line: &str| match parse(line).unwrap() {
        Step::Act(Action::Gesture(_, set)) => oracle
            .target(&set)
            .map(|target| format!("{line}: {:?}", target.handle))
            .map_err(|trouble| format!("{line}: {trouble:?}")),
        Step::Expect { check, .. } => match oracle.check(&check) {
            finding if finding.truth == Truth::True => Ok(format!("{line}: {}", finding.observed)),
            finding => Err(format!("{line}: {finding:?}")),
        },
        other => panic!("`{other}` is neither a gesture nor a check"),
    };
    steps.lines().map(str::trim).filter(|line| !line.is_empty()).map(answer).collect()
}

fn survives_restyling(json: &str, steps: &str) {
    let snapshot: Snapshot = serde_json::from_str(json).unwrap();
    let original = perceive(snapshot.clone(), steps).unwrap();
    let mut wrappers = 0;
    for seed in 0..SEEDS {
        let changed = restyled(&snapshot, seed);
        wrappers += changed.nodes.len() - snapshot.nodes.len();
        assert_eq!(perceive(changed, steps).as_ref(), Ok(&original), "seed {seed}");
    }
    assert!(wrappers as u64 > SEEDS, "the page was hardly restyled");
}

#[test]
fn the_demo_catalogue() {
    let steps = r#"
        click button "Add to basket" in row "Red torch"
        click link "Moon atlas"
        click link "Basket" in header
        click field "Sort by"
        click button "Find"
        expect count of rows = 8
        expect name of third row = "Red torch"
        expect money in row "Moon atlas" = "£22.00"
        expect heading = "Kit for clear nights""#;
    survives_restyling(include_str!("snapshots/catalogue.json"), steps);
}

#[test]
fn cards_made_of_divs() {
    let steps = r#"
        click button "Buy" in row "Tree fern"
        click field "Search plants"
        expect name of each row = ["Blue fern", "Tree fern", "Lavender", "Olive"]
        expect money in each row = [9.5, 24, 24, 110]
        expect no button "Buy" in row "Olive""#;
    survives_restyling(include_str!("snapshots/cards.json"), steps);
}

#[test]
fn labels_and_values() {
    let steps = r#"
        expect "Customer" of page = "Ann Lund"
        expect "Status" of page = "Not paid"
        expect "Issued by" of page = "Bo Berg"
        expect "Total" of page = "Subtotal" of page + "Shipping" of page
        expect "Pallets" of page = 2
        expect "City" of section "Delivery" = "Bergen""#;
    survives_restyling(include_str!("snapshots/pairs.json"), steps);
}

#[test]
fn fields_with_loose_labels() {
    let steps = r#"
        click field "Name"
        click field "Email" in form "Register"
        click field "Code"
        click checkbox "Remember me"
        click button "Send" in form "Feedback""#;
    survives_restyling(include_str!("snapshots/form.json"), steps);
}

#[test]
fn regions_known_by_their_layout() {
    let steps = r#"
        click link "Help" in header
        click link "Help" in sidebar
        click link "Change" near text "Reminders"
        click link "Go" left of text "Compass""#;
    survives_restyling(include_str!("snapshots/regions.json"), steps);
}

#[test]
fn a_table_made_of_divs() {
    let steps = r#"
        expect name of each row in list "Staff" = ["Ann Lund", "Bo Berg", "Ann Lundgren"]
        expect "Manager" of row "Bo Berg" = "Cy Holm"
        expect name of each row in section "Invited" = ["Dee Falk", "Eli Moss"]"#;
    survives_restyling(include_str!("snapshots/lists.json"), steps);
}

#[test]
fn a_real_table() {
    let steps = r#"
        click button "Delete" in row "Oak bench"
        click checkbox in row "Pine shelf"
        expect "Quantity" of each row = [1, 11, 2]
        expect "Total" of page = sum of "Amount" of each row"#;
    survives_restyling(include_str!("snapshots/table.json"), steps);
}
