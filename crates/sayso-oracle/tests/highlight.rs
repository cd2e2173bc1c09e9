//! What a report points at for a check, on the saved pages.

use sayso_oracle::{Memory, Oracle, View};

/// The text of each thing that is pointed at.
fn highlights(page: &str, step: &str) -> Vec<String> {
    let path = format!("{}/tests/snapshots/{page}.json", env!("CARGO_MANIFEST_DIR"));
    let view = View::new(serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap(), None);
    let nodes = &view.snapshot().nodes;
    let handles = Oracle::new(&view, &Memory::new(step)).highlights(&sayso_core::step::parse(step).unwrap());
    let first_text = |handle| {
        let from_there = nodes.iter().skip_while(|node| node.handle != handle);
        from_there.map(|node| node.text.trim()).find(|text| !text.is_empty()).unwrap().to_owned()
    };
    handles.into_iter().map(first_text).collect()
}

#[test]
fn a_check_points_at_what_it_reads_whether_or_not_it_holds() {
    assert_eq!(highlights("table", r#"expect "Quantity" of row "Pine shelf" = 7"#), ["2"]);
    assert_eq!(highlights("table", r#"expect sum of "Quantity" of each row = 0"#), ["1", "11", "2"]);
    assert_eq!(highlights("table", "expect count of rows = 3"), ["Oak bench", "Oak bench cushion", "Pine shelf"]);
    assert_eq!(highlights("pairs", r#"expect "Terms" of page = "Net 60""#), ["Terms", "Net 30"]);
    assert_eq!(highlights("pairs", r#"expect heading = "Receipt""#), ["Invoice"]);
    assert_eq!(highlights("pairs", r#"expect "Discount" of page = 5"#), [""; 0]);
}
