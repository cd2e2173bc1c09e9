use sayso_core::outcome::Incident;
use sayso_core::step::{Kind, Law};
use sayso_oracle::Truth::{self, False, True, Unknown};
use sayso_oracle::Widget;
use sayso_oracle::inventory::{Cell, Control, Inventory, Line, Listing, Notice, Row};

use crate::{Case, path_of};

const DUNE: &str = "Dune | Novels | £9.50";
const EMMA: &str = "Emma | Novels | £12.00";
const ODES: &str = "Odes | Poetry | £100.00";
const RUTH: &str = "Ruth | Plays | £7.00";

/// A page with a list, whose rows have their cells between bars.
fn list(rows: &[&str]) -> Inventory {
    let mut page = Inventory { url: "http://app.test/books".into(), heading: "Books".into(), ..Inventory::default() };
    let mut listing = Listing { is_main: true, ..Listing::default() };
    for (at, row) in rows.iter().enumerate() {
        let cell = |(slot, text): (usize, &str)| Cell { text: text.into(), slot: slot.to_string(), is_field: false };
        let cells: Vec<Cell> = row.split(" | ").enumerate().map(cell).collect();
        page.lines.extend(cells.iter().map(|cell| Line { row: Some((0, at)), ..line(&cell.text) }));
        listing.rows.push(Row { title: cells[0].text.clone(), cells });
    }
    page.lists.push(listing);
    page
}

fn line(text: &str) -> Line {
    Line { text: text.into(), is_in_front: true, ..Line::default() }
}

fn other(path: &str, heading: &str) -> Inventory {
    Inventory { url: format!("http://app.test{path}"), heading: heading.into(), ..Inventory::default() }
        .saying(&[heading])
}

trait Build {
    fn saying(self, lines: &[&str]) -> Self;
    fn with(self, control: Control) -> Self;
    fn telling(self, notice: &str) -> Self;
}

impl Build for Inventory {
    fn saying(mut self, lines: &[&str]) -> Self {
        self.lines.extend(lines.iter().map(|text| line(text)));
        self
    }

    fn with(mut self, control: Control) -> Self {
        self.controls.push(control);
        self
    }

    fn telling(mut self, notice: &str) -> Self {
        self.notices.push(Notice { text: notice.into(), is_error: false });
        self
    }
}

fn field(name: &str, value: &str) -> Control {
    Control { value: value.into(), widget: Widget::Textbox, ..Control::new(Kind::Field, name) }
}

fn next() -> Control {
    Control::new(Kind::Button, "Next")
}

/// The last of the pages is the one in view.
fn truth_with(law: Law, subject: &str, pages: &[Inventory], incidents: &[Incident]) -> Truth {
    let (now, earlier) = pages.split_last().unwrap();
    let is_own = |address: &str| address.starts_with("http://app.test");
    Case { now, earlier: earlier.iter().collect(), glimpses: Vec::new(), incidents, subject, is_own: &is_own }
        .weigh(law)
        .truth
}

fn truth(law: Law, subject: &str, pages: &[Inventory]) -> Truth {
    truth_with(law, subject, pages, &[])
}

#[test]
fn sorting_keeps_the_rows_and_orders_them_as_its_label_says() {
    let sorted = |label, rows: &[&str]| truth(Law::Sorting, label, &[list(&[ODES, DUNE, EMMA]), list(rows)]);
    assert_eq!(sorted("Price: low to high", &[DUNE, EMMA, ODES]), True);
    assert_eq!(sorted("Price: high to low", &[DUNE, EMMA, ODES]), False);
    assert_eq!(sorted("Lowest price", &[ODES, EMMA, DUNE]), False);
    assert_eq!(sorted("Price", &[ODES, DUNE, EMMA]), False);
    assert_eq!(sorted("Lowest price", &[DUNE, EMMA]), False);
    assert_eq!(sorted("Title Z-A", &[ODES, EMMA, DUNE]), True);
    assert_eq!(sorted("Title A-Z", &[EMMA, DUNE, ODES]), False);
    assert_eq!(sorted("Newest", &[EMMA, DUNE, ODES]), Unknown);
    assert_eq!(sorted("Price per page", &[EMMA, DUNE, ODES]), Unknown);
}

#[test]
fn sorting_goes_by_the_option_that_was_chosen_and_may_change_the_rows_of_a_page() {
    let chosen = list(&[DUNE, EMMA, ODES]).with(field("Sort", "Highest price"));
    assert_eq!(truth(Law::Sorting, "price", &[list(&[ODES, DUNE, EMMA]), chosen]), False);
    let pages = [list(&[ODES, EMMA]).with(next()), list(&[RUTH, DUNE]).with(next())];
    assert_eq!(truth(Law::Sorting, "Lowest price", &pages), True);
    assert_eq!(truth(Law::Sorting, "Price", &[list(&[DUNE, EMMA]), list(&[DUNE, EMMA])]), Unknown);
}

#[test]
fn a_filter_leaves_just_the_rows_that_show_its_value() {
    let filtered = |value, rows: &[&str]| truth(Law::Filtering, value, &[list(&[DUNE, ODES, EMMA]), list(rows)]);
    assert_eq!(filtered("Novels", &[DUNE, EMMA]), True);
    assert_eq!(filtered("Novels", &[DUNE, ODES, EMMA]), False);
    assert_eq!(filtered("Novels", &[DUNE]), False);
    assert_eq!(filtered("Novels", &[]), False);
    assert_eq!(filtered("In print", &[ODES]), Unknown, "any subset would look the same");
    assert_eq!(filtered("In print", &[DUNE, ODES, EMMA]), Unknown);
    let [all, chosen] = ["All genres", "In print"].map(|value| field("Genre", value));
    assert_eq!(truth(Law::Filtering, "In print", &[list(&[DUNE]).with(all), list(&[DUNE, RUTH]).with(chosen)]), False);
}

#[test]
fn a_button_that_applies_a_filter_may_find_it_applied() {
    let page = |value, rows: &[&str]| list(rows).with(field("Genre", value));
    let (all, some) = (page("All", &[DUNE, ODES]), page("Poetry", &[ODES]));
    assert_eq!(truth(Law::Filtering, "Poetry", &[all.clone(), some.clone(), some.clone()]), True);
    assert_eq!(truth(Law::Restoration, "", &[all.clone(), some, all.clone(), all]), True);
}

#[test]
fn a_row_is_not_missing_if_it_is_shown_or_the_filter_is_about_something_else() {
    let all = || list(&[DUNE, ODES, EMMA]);
    assert_eq!(truth(Law::Filtering, "Novels", &[all(), list(&[DUNE]).saying(&["Emma"])]), Unknown);
    assert_eq!(truth(Law::Filtering, "Dune", &[all(), all()]), Unknown);
    let menu = |other| ["Novels", other].iter().fold(all(), |page, name| page.with(Control::new(Kind::Option, name)));
    let filtered = |other| truth(Law::Filtering, "Novels", &[menu(other), all(), list(&[])]);
    assert_eq!([filtered("Poetry"), filtered("Paperbacks")], [False, Unknown]);
}

#[test]
fn clearing_brings_every_row_back() {
    let cleared = |rows: &[&str]| truth(Law::Restoration, "", &[list(&[DUNE, ODES, EMMA]), list(&[ODES]), list(rows)]);
    assert_eq!([cleared(&[EMMA, DUNE, ODES]), cleared(&[ODES]), cleared(&[DUNE, ODES])], [True, False, False]);
    assert_eq!(truth(Law::Restoration, "", &[list(&[DUNE]), list(&[DUNE])]), Unknown);
}

#[test]
fn a_search_finds_what_was_listed_and_narrows_the_list() {
    let all = [DUNE, EMMA, ODES, RUTH];
    let found = |query, rows: &[&str]| truth(Law::Search, query, &[list(&all), list(rows)]);
    assert_eq!([found("dune", &[DUNE]), found("Dune", &[]), found("Dune", &all)], [True, False, False]);
    assert_eq!(found("Ulysses", &[]), Unknown);
    assert_eq!(truth(Law::Search, "Dune", &[list(&all), other("/help", "No results")]), Unknown);
}

#[test]
fn pages_share_no_row_and_skip_none() {
    let first = || list(&[DUNE, EMMA]).saying(&["1–2 of 5"]);
    let turned = |rows: &[&str], range| truth(Law::Paging, "", &[first(), list(rows).saying(&[range])]);
    assert_eq!(turned(&[ODES, RUTH], "3–4 of 5"), True);
    assert_eq!(turned(&[EMMA, ODES], "3–4 of 5"), False);
    assert_eq!(turned(&[DUNE, EMMA], "3–4 of 5"), False);
    assert_eq!(turned(&[ODES, RUTH], "4–5 of 5"), False);
    assert_eq!(turned(&[DUNE, EMMA, ODES], "1–3 of 5"), True);
    assert_eq!(truth(Law::Paging, "", &[list(&[DUNE, EMMA]), list(&[EMMA, ODES])]), Unknown, "a carousel");
}

#[test]
fn a_count_is_that_of_the_rows() {
    let counted = |text| truth(Law::Count, "", &[list(&[DUNE, EMMA]).saying(&[text])]);
    assert_eq!(["2 books found", "Showing 2 of 9", "11-12 of 12", "2 books"].map(counted), [True; 4]);
    assert_eq!(["3 books found", "Showing 1 of 9", "1 to 3 of 12"].map(counted), [False; 3]);
    assert_eq!(["3 shelves", "Open since 1902"].map(counted), [Unknown; 2]);
    assert_eq!(truth(Law::Count, "", &[list(&[DUNE]).saying(&["9 results"]).with(next())]), Unknown);
    assert_eq!(truth(Law::Count, "", &[list(&[]).saying(&["1 book found"])]), Unknown);
    let hiding = list(&[DUNE]).saying(&["1-2 of 9"]).with(Control::new(Kind::Button, "Undo"));
    assert_eq!(truth(Law::Count, "", &[hiding]), Unknown);
}

#[test]
fn a_total_is_the_sum_of_the_rows_unless_there_are_other_charges() {
    let summed = |lines: &[&str]| truth(Law::Total, "", &[list(&["Dune | £5.00 | 2 | £10.00", EMMA]).saying(lines)]);
    assert_eq!(summed(&["Total", "£22.00"]), True);
    assert_eq!(summed(&["Total: £17.00"]), False);
    assert_eq!(summed(&["Postage", "£3.00", "Total", "£25.00"]), Unknown);
    assert_eq!(summed(&["Subtotal (3 books)", "£17.00", "Postage", "£3.00", "Total", "£20.00"]), False);
}

#[test]
fn details_are_those_of_the_row_and_have_its_price() {
    let opened = |heading, price| {
        truth(Law::Detail, "Dune", &[list(&[DUNE, EMMA]), other("/books/1", heading).saying(&["Price", price])])
    };
    assert_eq!([opened("Dune", "£9.50"), opened("Emma", "£12.00"), opened("Dune", "£9.00")], [True, False, False]);
    assert_eq!([opened("Dune", "£10"), opened("Sign in", "£9.50")], [Unknown; 2]);
}

#[test]
fn what_was_saved_survives_a_reload_that_changes_nothing_else() {
    let reloaded = |before: Inventory, rows: &[&str]| truth(Law::Saving, "Ruth", &[before, list(rows)]);
    assert_eq!(reloaded(list(&[DUNE, RUTH]), &[DUNE, RUTH]), True);
    assert_eq!(reloaded(list(&[DUNE, RUTH]), &[DUNE]), False);
    assert_eq!(reloaded(list(&[DUNE, RUTH]).with(field("Shelf", "Drafts")), &[DUNE]), Unknown);
    assert_eq!(reloaded(list(&[DUNE]), &[DUNE]), Unknown);
}

#[test]
fn removing_takes_that_row_and_its_amount_away() {
    let removed = |after| truth(Law::Removal, "Dune", &[list(&[DUNE, EMMA]).saying(&["Total £21.50"]), after]);
    assert_eq!(removed(list(&[EMMA]).saying(&["Total £12.00"])), True);
    assert_eq!(removed(list(&[EMMA]).saying(&["Total £21.50"])), False);
    assert_eq!(removed(list(&[DUNE])), False);
    assert_eq!(removed(list(&[DUNE, EMMA]).telling("Removed")), False);
    assert_eq!(removed(list(&[DUNE, EMMA]).telling("A book on loan cannot be removed")), Unknown);
    assert_eq!(removed(list(&[DUNE, EMMA]).with(Control::new(Kind::Button, "Really?"))), Unknown);
    let numbered = [list(&["Loan 1 | Dune", "Loan 2 | Emma"]), list(&["Loan 1 | Emma"])];
    assert_eq!(truth(Law::Removal, "Loan 1", &numbered), Unknown);
}

#[test]
fn an_action_that_changes_another_list_is_not_held_against_this_one() {
    let beside = |rows: &[&str]| {
        let mut page = list(&[DUNE, EMMA, ODES]);
        page.lists.push(Listing { is_main: false, shape: "aside".into(), ..list(rows).lists.remove(0) });
        page
    };
    assert_eq!(truth(Law::Removal, "Dune", &[beside(&[RUTH, ODES]), beside(&[RUTH, ODES])]), False);
    assert_eq!(truth(Law::Removal, "Dune", &[beside(&[RUTH, ODES]), beside(&[ODES])]), Unknown);
    let offering = |rows: &[&str]| {
        ["Novels", "Poetry"].iter().fold(list(rows), |page, name| page.with(Control::new(Kind::Button, name)))
    };
    let filtered = |rows| truth(Law::Filtering, "Poetry", &[offering(&[DUNE, RUTH, EMMA, ODES]), offering(rows)]);
    assert_eq!([filtered(&[DUNE, ODES]), filtered(&[EMMA, ODES])], [Unknown, False]);
}

#[test]
fn another_page_or_another_kind_of_row_proves_nothing() {
    let opened = |rows| truth(Law::Detail, "Dune", &[list(rows), other("/books/2", "Emma")]);
    assert_eq!([opened(&[DUNE, EMMA]), opened(&["Dune", EMMA])], [False, Unknown]);
    let form = list(&[]).with(field("Note", "Persuasion")).with(Control::new(Kind::Button, "Cancel"));
    let cancelled = |start| {
        truth(
            Law::Cancellation,
            "",
            &[other("/books", start), form.clone(), other("/books", "Dune").saying(&["Persuasion"])],
        )
    };
    assert_eq!([cancelled("Dune"), cancelled("Emma")], [False, Unknown]);
}

#[test]
fn cancelling_neither_saves_nor_removes() {
    let form = || Inventory { overlay: Some(Kind::Dialog), ..list(&[DUNE, EMMA]).with(field("Title", "Persuasion")) };
    let cancelled = |rows: &[&str]| truth(Law::Cancellation, "", &[list(&[DUNE, EMMA]), form(), list(rows)]);
    assert_eq!([cancelled(&[DUNE, EMMA]), cancelled(&[DUNE, "Persuasion"]), cancelled(&[DUNE])], [True, False, False]);
}

#[test]
fn a_form_is_accepted_only_on_plain_evidence() {
    let form = || other("/join", "Join").with(field("Name", "Ida Lundgren"));
    let sent = |after| truth(Law::Refusal, "", &[form(), after]);
    assert_eq!(sent(form().telling("Please enter a town")), True);
    assert_eq!(sent(other("/join", "Join").telling("Member created")), False);
    assert_eq!(sent(list(&["Ida Lundgren | new"])), False);
    assert_eq!(sent(other("/", "Hello").with(Control::new(Kind::Link, "Log out"))), False);
    assert_eq!(sent(other("/join/2", "Check your details").saying(&["Ida Lundgren"])), Unknown);
}

#[test]
fn a_click_is_refused_by_a_complaint_or_a_disabled_button_and_silence_proves_nothing() {
    let save = |is_barred| Control { is_barred, ..Control::new(Kind::Button, "Save") };
    let form = |days, is_barred| list(&[DUNE]).with(field("Days", days)).with(save(is_barred));
    let sent = |after| truth(Law::Refusal, "Save", &[form("-3", false), after]);
    assert_eq!(sent(form("-3", false).telling("Days must be positive")), True);
    assert_eq!(sent(form("-3", false).telling("The loan could not be saved")), True);
    assert_eq!(truth(Law::Refusal, "Save", &[form("-3", true), form("-3", true)]), True);

    assert_eq!(sent(form("-3", false).telling("Loan saved")), False);
    assert_eq!(sent(list(&[DUNE]).telling("Thank you! Please check your mail")), False);
    assert_eq!([sent(list(&[DUNE])), sent(form("", true))], [False; 2]);
    assert_eq!(sent(list(&[DUNE, EMMA]).with(field("Days", "-3")).with(save(false))), False);

    assert_eq!([sent(form("-3", false)), sent(form("-3", true))], [Unknown; 2]);
    assert_eq!(sent(list(&[DUNE]).telling("Please check your mail")), Unknown);
    assert_eq!(truth(Law::Refusal, "Send", &[form("-3", true), form("-3", true)]), Unknown);
}

#[test]
fn raw_values_are_told_from_talk_of_them() {
    let shown = |text| truth(Law::NoRawValue, "", &[list(&[]).saying(&[text])]);
    assert_eq!(
        ["£NaN", "Lent to undefined", "[object Object]", "Due Invalid Date", "NaNh left"].map(shown),
        [False; 5]
    );
    assert_eq!(
        ["Nancy", "NaNoWriMo", "undefined is not a function", "Avoid undefined behaviour"].map(shown),
        [True; 4]
    );
}

#[test]
fn only_the_apps_own_troubles_are_its_fault() {
    let error = |url: &str, status| Incident::ServerError { method: "GET".into(), url: url.into(), status };
    let after = |law, incidents: &[Incident]| truth_with(law, "", &[list(&[DUNE])], incidents);
    assert_eq!(after(Law::NoServerError, &[error("http://app.test/a", 500)]), False);
    assert_eq!(after(Law::NoServerError, &[error("http://app.test/a", 503)]), Unknown);
    assert_eq!(after(Law::NoServerError, &[error("http://ads.test/a", 500)]), True);
    let thrown = || Incident::Exception { message: "Failed to fetch".into() };
    let lost = Incident::NoAnswer { method: "GET".into(), url: "http://ads.test".into(), error: "refused".into() };
    assert_eq!([after(Law::NoException, &[thrown()]), after(Law::NoException, &[thrown(), lost])], [False, Unknown]);
    let pictured = |address: &str| {
        truth(Law::NoBrokenImage, "", &[Inventory { broken_images: vec![address.into()], ..list(&[]) }])
    };
    assert_eq!([pictured("http://app.test/a.png"), pictured("http://cdn.test/a.png")], [False, True]);
}

#[test]
fn a_missing_page_is_known_by_its_status_and_its_words() {
    let reached = |status, page| truth(Law::NoBrokenLink, "", &[Inventory { status: Some(status), ..page }]);
    assert_eq!([reached(404, other("/a", "Sorry")), reached(200, other("/a", "Page not found"))], [False; 2]);
    assert_eq!([reached(404, list(&[DUNE, EMMA])), reached(200, other("/a", "Lost and found"))], [True; 2]);
}

#[test]
fn a_menu_entry_misleads_if_it_leads_to_its_neighbours_page() {
    let entry =
        |name| Control { address: Some("/loans".into()), region: Kind::Header, ..Control::new(Kind::Link, name) };
    let menu = || list(&[]).with(entry("Loans")).with(entry("Fines")).with(entry("Get started"));
    let followed = |name| truth(Law::Destination, name, &[menu(), other("/loans", "Your loans")]);
    assert_eq!(["Loans", "Fines", "Get started"].map(followed), [True, False, Unknown]);
}

#[test]
fn a_click_has_an_effect_if_anything_is_drawn_otherwise() {
    let clicked = |looks| truth(Law::Effect, "", &[list(&[DUNE]), Inventory { looks, ..list(&[DUNE]) }]);
    assert_eq!([clicked(1), clicked(0)], [True, False]);
}

#[test]
fn a_path_has_the_route_and_no_query() {
    let paths = ["http://a.test", "http://a.test/a/b/?c=/d#e", "http://a.test/#/a/1?b"].map(path_of);
    assert_eq!(paths, ["/", "/a/b", "/a/1"]);
}
