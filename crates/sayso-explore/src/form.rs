//! Tells the forms of a page from the controls that only narrow or order a list, and says what fits a field.

use sayso_core::step::{Kind, Value};
use sayso_law::{PHRASES, words};
use sayso_oracle::Widget;
use sayso_oracle::inventory::{Control, Inventory};

use crate::WORDS;

const PROSE: &str = "Written by an automated test. It is safe to delete.";
const LONG_AGO: &str = "2020-01-15T09:00";

#[derive(Clone, Debug)]
pub(crate) struct Form {
    pub fields: Vec<Control>,
    /// Without one, the fields take effect as they are filled in.
    pub submit: Option<Control>,
    pub cancel: Option<Control>,
}

/// All that a field is called.
pub(crate) fn labels(field: &Control) -> String {
    format!("{} | {} | {}", field.name, field.placeholder, field.identifier)
}

pub(crate) fn is_dropdown(field: &Control) -> bool {
    matches!(field.widget, Widget::Select | Widget::Picker)
}

pub(crate) fn is_search_box(field: &Control) -> bool {
    let is_named_so =
        [&field.name, &field.placeholder, &field.identifier].iter().any(|text| WORDS.starts("search box", text));
    field.widget == Widget::Textbox
        && (field.input == "search" || ["", "text"].contains(&field.input.as_str()) && is_named_so)
}

pub(crate) fn is_sorter(field: &Control) -> bool {
    let orders = field.options.iter().filter(|option| WORDS.has("order", option)).count();
    is_dropdown(field)
        && (WORDS.has("sorting", &format!("{} | {}", labels(field), field.value))
            || WORDS.has("order", &field.value)
            || orders >= 2)
}

pub(crate) fn is_filter(field: &Control) -> bool {
    let offers_all =
        field.options.first().into_iter().chain([&field.value]).any(|option| PHRASES.starts("everything", option));
    is_dropdown(field) && (offers_all || WORDS.has("filter", &labels(field)))
}

pub(crate) fn forms(page: &Inventory) -> Vec<Form> {
    let usable = || page.controls.iter().filter(|one| one.is_in_front);
    let mut numbers: Vec<usize> = usable().filter(|one| one.is_field() && !one.is_barred).map(|one| one.form).collect();
    numbers.sort_unstable();
    numbers.dedup();
    let form = |number: usize| {
        // A field in a row may be sent by a button in another of its cells.
        let row = usable().find(|one| one.form == number && one.is_field()).and_then(|field| field.row);
        let is_lone = usable().filter(|one| one.form == number).all(|one| one.row == row && !one.submits);
        let own = || {
            usable().filter(|one| one.form == number || is_lone && row.is_some() && one.row == row && !one.is_field())
        };
        let buttons =
            || own().filter(|one| one.kind == Kind::Button && !one.opens && !WORDS.starts("leaving", &one.name));
        let sends = |one: &&Control| WORDS.starts("sending", &one.name) && !WORDS.has("unchecked sending", &one.name);
        let submit = (buttons().filter(|one| one.submits).rfind(sends))
            .or_else(|| buttons().find(|one| one.submits && one.is_worded && !WORDS.starts("changing", &one.name)))
            .or_else(|| buttons().rfind(sends));
        let is_declared = submit.is_some_and(|one| one.submits) || page.overlay.is_some() && submit.is_some();
        let narrows = |one: &Control| is_search_box(one) || is_filter(one) || is_sorter(one);
        let fields: Vec<&Control> =
            own().filter(|one| one.is_field() && !one.is_barred && one.input != "file").collect();
        let is_query =
            submit.is_some_and(|one| WORDS.starts("asking", &one.name)) || fields.iter().all(|one| narrows(one));
        let has_text = fields.iter().any(|one| one.widget == Widget::Textbox && !narrows(one) && one.input != "range");
        let is_own =
            |one: &&Control| is_declared || !narrows(one) && (submit.is_some() || one.widget == Widget::Textbox);
        (!is_query && (has_text || is_declared && !fields.iter().any(|one| narrows(one)))).then(|| Form {
            fields: fields.into_iter().filter(is_own).cloned().collect(),
            submit: submit.cloned(),
            cancel: own().find(|one| WORDS.is("cancel", &one.name)).cloned(),
        })
    };
    numbers.into_iter().filter_map(form).collect()
}

/// What to type into a text box. A `unique "name"` can be looked for afterwards.
pub(crate) fn fitting(field: &Control, today: jiff::civil::Date) -> Value {
    let labels = labels(field);
    let asks = |class| WORDS.has(class, &labels);
    let day = || match () {
        () if asks("birth") => "1990-05-17".to_owned(),
        () => today.saturating_add(jiff::Span::new().days(if asks("end") { 37 } else { 30 })).to_string(),
    };
    let hour = if asks("end") { "15:30" } else { "14:30" };
    let number = || match field.value.parse::<u32>() {
        Ok(present @ 1..) => present.saturating_add(1).to_string(),
        _ if asks("year") => today.year().to_string(),
        _ if asks("few") => "2".into(),
        _ => if asks("end") { "50" } else { "25" }.into(),
    };
    let text = match field.input.as_str() {
        "email" | "url" => return Value::Unique(field.input.clone()),
        "tel" => return Value::Unique("phone".into()),
        "date" => day(),
        "month" => day()[..7].into(),
        "time" => hour.into(),
        "datetime-local" => format!("{}T{hour}", day()),
        "number" => number(),
        "textarea" | "div" => PROSE.into(),
        _ if let Some(sort) = ["email", "phone", "url"].into_iter().find(|sort| asks(sort)) => {
            return Value::Unique(sort.into());
        }
        _ if asks("postcode") => "12345".into(),
        _ if asks("date") || asks("birth") => day(),
        _ if (asks("number") || asks("few") || asks("year")) && !asks("title") => number(),
        _ => return Value::Unique("name".into()),
    };
    Value::Text(text)
}

/// A value that a field's label rules out, and what is wrong with it. `earlier` are the fields before it, as they stand.
pub(crate) fn unfitting(field: &Control, earlier: &[Control]) -> Option<(&'static str, &'static str)> {
    let said = words(field.name.split('(').next().unwrap_or_default());
    let ends_in = |class| (0..said.len()).any(|at| WORDS.is(class, &said[at..].join(" ")));
    let is_start = |start: &Control| start.input == field.input && WORDS.has("start", &start.name);
    let start = earlier.last().filter(|start| is_start(start) && WORDS.has("finish", &field.name));
    match field.input.as_str() {
        _ if field.widget != Widget::Textbox || field.opens || WORDS.has("either", &labels(field)) => None,
        "email" | "text" | "" if ends_in("email field") => Some(("nobody.example.com", "an address with no @")),
        "number" if ends_in("never negative") => Some(("-5", "a negative number")),
        "date" | "month" | "datetime-local" => {
            let day = if field.input == "month" {
                &LONG_AGO[..7]
            } else {
                &LONG_AGO[..if field.input == "date" { 10 } else { 16 }]
            };
            start
                .filter(|start| start.value.is_empty() || *start.value > *day)
                .map(|_| (day, "an end before the start"))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn textbox(name: &str, input: &str) -> Control {
        Control { widget: Widget::Textbox, input: input.into(), ..Control::new(Kind::Field, name) }
    }

    fn fields_of(controls: Vec<Control>) -> Vec<Vec<String>> {
        let forms = forms(&Inventory { controls, ..Inventory::default() });
        forms.iter().map(|form| form.fields.iter().chain(&form.submit).map(|one| one.name.clone()).collect()).collect()
    }

    #[test]
    fn a_bar_of_filters_is_no_form_though_it_has_a_button_to_add() {
        let genre =
            Control { widget: Widget::Picker, value: "All genres".into(), ..Control::new(Kind::Field, "Genre") };
        let button = |name| Control::new(Kind::Button, name);
        assert!(fields_of(vec![textbox("Search books", ""), genre, button("Add book")]).is_empty());
        assert!(fields_of(vec![textbox("Author", ""), Control { submits: true, ..button("Find") }]).is_empty());
        let adding = vec![textbox("Title", ""), button("Cancel"), button("Save"), button("Save draft")];
        assert_eq!(fields_of(adding), [["Title", "Save"]]);
    }

    #[test]
    fn a_value_is_wrong_only_where_the_label_leaves_no_doubt() {
        let wrong =
            |(name, input)| unfitting(&textbox(name, input), &[textbox("Start date", "date")]).map(|(text, _)| text);
        let plain =
            [("Your e-mail *", ""), ("Unit price (£)", "number"), ("Number of guests", "number"), ("End date", "date")];
        assert_eq!(plain.map(wrong), ["nobody.example.com", "-5", "-5", "2020-01-15"].map(Some));
        let doubtful = [
            ("Name or email", ""),
            ("Email subject", ""),
            ("Amount", "number"),
            ("Price change", "number"),
            ("Born", "date"),
        ];
        assert_eq!(doubtful.map(wrong), [None; 5]);
        assert_eq!(unfitting(&textbox("End date", "date"), &[textbox("Signed", "date")]), None);
    }

    #[test]
    fn a_value_fits_the_type_and_the_label() {
        let value = |(name, input)| fitting(&textbox(name, input), jiff::civil::date(2030, 1, 1)).to_string();
        let fields =
            [("Your e-mail", ""), ("Start", "date"), ("End", "date"), ("Quantity", "number"), ("Title", "text")];
        assert_eq!(
            fields.map(value),
            [r#"unique "email""#, r#""2030-01-31""#, r#""2030-02-07""#, r#""2""#, r#"unique "name""#]
        );
    }
}
