//! Plain text: titles, numbering and wrapped lines.

use crate::digest;

fn read(content: &str) -> Vec<String> {
    digest("spec.txt", content)
}

#[test]
fn a_title_gives_the_name_and_the_id() {
    for (title, meant) in [
        ("Pay by card", "# Pay by card"),
        ("Test: pay by card", "# pay by card"),
        ("PAY-07 By card", "# [PAY-07] By card"),
        ("[C2] - By card", "# [C2] By card"),
        ("Test case ID: 9\nTitle: By card", "# [9] By card"),
        ("S3 uploads", "# S3 uploads"),
        ("By card\n=======", "# By card"),
    ] {
        let lines = read(&format!("{title}\n\nAdd a bench\nClick Pay\n"));
        assert_eq!((lines[0].as_str(), lines.len()), (meant, 3));
    }
}

#[test]
fn a_first_line_that_may_be_a_step_is_a_step() {
    for spec in [
        "Log in\nClick Pay",
        "Log in.\n\nClick Pay.",
        "Open /a\n\nClick Pay\nGo",
        "Log in\n\nPay\n\nGo",
        "Pay\nExpected: A",
    ] {
        assert!(read(spec)[1].starts_with("1 step"), "{spec:?} gave {:?}", read(spec));
    }
}

#[test]
fn numbering_goes_and_amounts_stay() {
    let sentences =
        ["# spec", "1 step A", "2 step B", "3 step C", "4 expect D.", "5 step 2.5 kg is shown.", "6 step Step 2 opens"];
    assert_eq!(read("1. A\n2) B\nStep 3: C\nExpected: D.\n2.5 kg is shown.\nStep 2 opens"), sentences);
}

#[test]
fn wrapped_lines_are_joined() {
    let spec = "1. Open the list\n   Of orders\n2. Click the\nPay button\n3. See that it\nworks\n";
    assert_eq!(
        read(spec)[1..],
        ["1 step Open the list Of orders", "3 step Click the Pay button", "5 step See that it works"]
    );
    assert_eq!(read("open /a\nclick Pay\n")[1..], ["1 step open /a", "2 step click Pay"]);
}

#[test]
fn a_file_may_hold_several_cases() {
    assert_eq!(read("One\n1. Add\n\nTwo\n1. Pay\n"), ["# One", "2 step Add", "# Two", "5 step Pay"]);
    assert_eq!(read("TC-1 One\nAdd\n\nTC-2 Two\nPay\n"), ["# [TC-1] One", "2 step Add", "# [TC-2] Two", "5 step Pay"]);
}

#[test]
fn a_field_called_title_opens_no_case() {
    assert_eq!(read("1. Fill in\n\nTitle: Hello\n"), ["# spec", "1 step Fill in", "3 step Title: Hello"]);
}
