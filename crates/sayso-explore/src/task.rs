//! What there is to try on a page. A [`Task`] has a key, so that it is tried once however often its page is seen.

use sayso_core::snapshot::Handle;
use sayso_core::step::Kind;
use sayso_law::{PHRASES, main_list, next_page, path_of, words};
use sayso_oracle::Widget;
use sayso_oracle::inventory::{Control, Inventory, Row};

use crate::WORDS;
use crate::form::{Form, forms, is_dropdown, is_filter, is_search_box, is_sorter, unfitting};
use crate::manual::{Field, Operation, OperationKind};
use crate::registration::registers;
use crate::risk::{Caution, Risk, Standing, destination};
use crate::signature::{is_furniture, plain, template};

/// More controls than these, side by side and alike, do the same for different data.
const MANY: usize = 7;
const DOWNLOADS: [&str; 12] =
    [".pdf", ".zip", ".gz", ".bundle", ".rss", ".atom", ".xml", ".json", ".png", ".jpg", ".svg", ".ics"];

#[derive(Clone, Debug)]
pub(crate) enum Job {
    Click,
    /// Opens the row with this title.
    Open(String),
    Remove(String),
    Search,
    /// Sorts, filters or just chooses, as its options suggest.
    Dropdown,
    /// Sorts by this column.
    Column(String),
    /// The control shows all rows, and each of these some of them.
    Chips(Vec<Control>),
    Facet,
    Page,
    Send(Box<Form>),
    Cancel(Box<Form>),
    Register(Box<Form>),
    /// Sends the form with values that it should refuse.
    Mislead(Box<Form>),
}

#[derive(Clone, Debug)]
pub(crate) struct Task {
    pub key: String,
    /// Tasks that differ only in their record, and likely lead to the same state.
    pub family: String,
    pub job: Job,
    pub control: Control,
    pub risk: Risk,
    /// How soon it is to be tried, from 0 to 100.
    pub urgency: i32,
    /// It is in the furniture of every page.
    pub is_everywhere: bool,
    pub is_in_rows: bool,
}

fn field_of(field: &Control) -> Field {
    let kind = match (field.kind, field.input.as_str()) {
        _ if is_dropdown(field) => "dropdown".into(),
        (Kind::Field, "" | "textarea" | "div") => "text".into(),
        (Kind::Field, input) => input.into(),
        (kind, _) => kind.to_string(),
    };
    Field { name: field.name.clone(), kind, required: field.is_required, options: field.options.clone() }
}

fn label(control: &Control) -> &str {
    if control.name.is_empty() { control.icon.unwrap_or_default() } else { &control.name }
}

impl Task {
    /// Whether it only leads to one of the app's main pages.
    pub fn is_navigation(&self) -> bool {
        let is_link = destination(&self.control).is_some() && self.risk == Risk::Looks;
        self.is_everywhere && is_link && self.control.region != Kind::Footer
    }

    /// What it does, in words that are the same on any page. Each link and each form is one of its kind.
    pub fn deed(&self) -> Option<String> {
        match &self.job {
            Job::Column(_) => Some("column".into()),
            Job::Page => Some("page".into()),
            Job::Facet => Some("facet".into()),
            Job::Click | Job::Dropdown if destination(&self.control).is_none() && !self.control.is_row => {
                Some(format!("{} {}", self.control.kind, plain(label(&self.control))))
            }
            _ => None,
        }
    }

    /// How the manual lists it.
    pub fn operation(&self) -> Option<Operation> {
        let control = &self.control;
        let (kind, fields) = match &self.job {
            Job::Click => (OperationKind::Click, Vec::new()),
            Job::Open(_) => (OperationKind::Open, Vec::new()),
            Job::Remove(_) => (OperationKind::Remove, Vec::new()),
            Job::Search => (OperationKind::Search, Vec::new()),
            Job::Dropdown if is_sorter(control) => (OperationKind::Sort, vec![field_of(control)]),
            Job::Dropdown if is_filter(control) => (OperationKind::Filter, vec![field_of(control)]),
            Job::Dropdown => (OperationKind::Choose, vec![field_of(control)]),
            Job::Column(_) => (OperationKind::Sort, Vec::new()),
            Job::Chips(chips) => {
                let options = chips.iter().map(|chip| chip.name.clone()).collect();
                (
                    OperationKind::Filter,
                    vec![Field { name: control.name.clone(), kind: "buttons".into(), required: false, options }],
                )
            }
            Job::Facet => (OperationKind::Filter, Vec::new()),
            Job::Page => (OperationKind::Page, Vec::new()),
            Job::Send(form) | Job::Register(form) => (OperationKind::Form, form.fields.iter().map(field_of).collect()),
            Job::Cancel(_) | Job::Mislead(_) => return None,
        };
        let name = if let Job::Open(title) = &self.job { title } else { label(control) };
        let writes = self.risk != Risk::Looks && destination(control).is_none_or(|_| self.risk == Risk::Writes);
        Some(Operation { kind, name: name.into(), in_rows: self.is_in_rows, writes, fields, ..Operation::default() })
    }
}

struct Survey<'a> {
    page: &'a Inventory,
    state: usize,
    caution: &'a Caution<'a>,
    tasks: Vec<Task>,
    /// The controls that belong to a task already.
    taken: Vec<Handle>,
}

pub(crate) fn tasks(page: &Inventory, state: usize, caution: &Caution) -> Vec<Task> {
    let mut survey = Survey { page, state, caution, tasks: Vec::new(), taken: Vec::new() };
    forms(page).into_iter().for_each(|form| survey.form(form));
    let usable = || page.controls.iter().filter(|one| one.is_in_front && !one.is_barred);
    if main_list(page).is_some_and(|list| list.rows.len() > 1) && page.overlay != Some(Kind::Menu) {
        usable().for_each(|control| survey.list_control(control));
    }
    usable().for_each(|control| survey.other(control));
    survey.tasks
}

impl Survey<'_> {
    /// The row of data that a control is in. A row of one word is an entry of a menu.
    fn row_of(&self, control: &Control) -> Option<&Row> {
        let (list, row) = control.row?;
        let (list, row) = (&self.page.lists[list], &self.page.lists[list].rows[row]);
        (row.cells.len() > 1 || list.is_main && row.title != control.name).then_some(row)
    }

    fn add(&mut self, job: Job, control: &Control, risk: Risk, urgency: i32) {
        let is_everywhere = is_furniture(control)
            && self.page.overlay.is_none()
            && (matches!(job, Job::Click) || control.region == Kind::Header);
        let is_in_rows = self.row_of(control).is_some();
        let place = match control.kind {
            _ if is_everywhere => control.region.to_string(),
            // Each tab is a state, and offers all the others.
            Kind::Tab => template(&self.page.url),
            _ => self.state.to_string(),
        };
        let name = match &job {
            Job::Open(_) => "row".into(),
            Job::Send(form) | Job::Cancel(form) | Job::Register(form) | Job::Mislead(form) => {
                form.fields.iter().chain([control]).take(3).map(|one| plain(&one.name)).collect()
            }
            Job::Dropdown if control.name == control.value => format!("{} {}", control.identifier, self.tasks.len()),
            Job::Facet => format!(
                "{} {}",
                plain(&control.caption),
                self.tasks.iter().filter(|task| matches!(task.job, Job::Facet)).count() % 2
            ),
            _ => plain(label(control)),
        };
        let (key, family) = match (destination(control), &job) {
            (Some(address), Job::Click | Job::Open(_)) => {
                let template = template(address);
                let folder = template.rsplit_once('/').map_or("", |(folder, _)| folder);
                let kin = if is_in_rows {
                    format!("{place} {folder} {}", control.class)
                } else {
                    format!("{template} {name}")
                };
                let own = if is_everywhere || matches!(job, Job::Open(_)) { name.as_str() } else { "" };
                (format!("{own} > {address}"), kin)
            }
            // Controls in rows may be named after their row.
            _ if is_in_rows => {
                let is_alike = |other: &&Control| {
                    other.row.is_some() && other.row != control.row && label(other) == label(control)
                };
                let repeats = self.page.controls.iter().any(|other| is_alike(&other));
                let name = if repeats || !matches!(job, Job::Click | Job::Remove(_)) {
                    name
                } else {
                    words(&name).first().filter(|_| control.kind == Kind::Button).cloned().unwrap_or_default()
                };
                let family = format!("{place} rows {} {name}", control.kind);
                (format!("{family} {}", control.row.map_or(0, |(_, row)| row.min(2))), family)
            }
            _ => {
                let key = format!(
                    "{place} {} {name}{}",
                    control.kind,
                    match job {
                        Job::Cancel(_) => " cancel",
                        Job::Mislead(_) => " mislead",
                        _ => "",
                    }
                );
                // The days of a calendar, or a cloud of tags.
                let is_sibling = |other: &&Control| {
                    (other.group, other.kind, &other.class) == (control.group, control.kind, &control.class)
                };
                let is_one_of_many =
                    self.page.controls.iter().filter(is_sibling).count() > MANY && matches!(job, Job::Click);
                (
                    key.clone(),
                    if is_one_of_many && control.kind != Kind::Tab && control.kind != Kind::Option {
                        format!("{place} {}", control.class)
                    } else {
                        key
                    },
                )
            }
        };
        self.taken.push(control.handle);
        if self.tasks.iter().all(|task| task.key != key) {
            self.tasks.push(Task {
                key,
                family,
                job,
                control: control.clone(),
                risk,
                urgency,
                is_everywhere,
                is_in_rows,
            });
        }
    }

    fn form(&mut self, form: Form) {
        let Some(control) = form.submit.as_ref().or(form.fields.first()).cloned() else { return };
        self.taken.extend(form.fields.iter().map(|field| field.handle));
        if self.caution.standing == Standing::Applicant && registers(&form, self.page) {
            return self.add(Job::Register(Box::new(form)), &control, Risk::Writes, 100);
        }
        let risk = self.caution.of_click(&control, self.page).max(self.caution.of_write(&control, self.page));
        if let Some(cancel) = form.cancel.clone().filter(|_| form.submit.is_some()) {
            self.add(Job::Cancel(Box::new(form.clone())), &cancel, risk, 40);
        }
        let urgency = if form.submit.is_none() || control.region == Kind::Footer { 45 } else { 75 };
        self.add(Job::Send(Box::new(form.clone())), &control, risk, urgency);
        let rules_out = |at: usize| unfitting(&form.fields[at], &form.fields[..at]).is_some();
        if form.submit.is_some() && (0..form.fields.len()).any(rules_out) {
            self.add(Job::Mislead(Box::new(form)), &control, risk, 38);
        }
    }

    /// What sorts, filters or pages the main list.
    fn list_control(&mut self, control: &Control) {
        let page = self.page;
        if self.taken.contains(&control.handle) || control.row.is_some_and(|(list, _)| page.lists[list].is_main) {
            return;
        }
        let is_shown = |name: &str| {
            page.lists[0].rows.iter().flat_map(|row| &row.cells).any(|cell| plain(&cell.text) == plain(name))
        };
        let has_filters = || page.lines.iter().any(|line| line.is_furniture && WORDS.is("filter", &line.text));
        let is_beside_list = control.kind == Kind::Tab || matches!(control.region, Kind::Main | Kind::Sidebar);
        let is_facet = || {
            let is_among_filters = control.region == Kind::Sidebar && has_filters();
            let fits = match control.kind {
                Kind::Checkbox => is_among_filters || is_beside_list && is_shown(&control.name),
                Kind::Button | Kind::Control => control.region == Kind::Sidebar && is_shown(&control.name),
                _ => false,
            };
            fits && !control.is_selected && !plain(&control.name).is_empty()
        };
        let is_chip = |other: &&Control| {
            (other.group, other.kind) == (control.group, control.kind)
                && other.handle != control.handle
                && !other.is_barred
                && !other.submits
                && !["changing", "sending"].iter().any(|class| WORDS.starts(class, &other.name))
                && self.caution.of_click(other, page) != Risk::Forbidden
        };
        if let Some(column) = control.heads.as_ref().filter(|_| !control.is_field()) {
            self.add(Job::Column(column.clone()), control, Risk::Looks, 72);
        } else if next_page(page).is_some_and(|next| next.handle == control.handle)
            && !control.submits
            && page.overlay.is_none()
        {
            self.add(Job::Page, control, Risk::Looks, 70);
        } else if PHRASES.starts("everything", &control.name)
            && words(&control.name).len() <= 3
            && is_beside_list
            && !control.opens
            && !matches!(control.kind, Kind::Field | Kind::Checkbox)
        {
            let chips: Vec<Control> = page.controls.iter().filter(is_chip).cloned().collect();
            if !chips.is_empty() {
                self.taken.extend(chips.iter().map(|chip| chip.handle));
                self.add(Job::Chips(chips), control, Risk::Looks, 70);
            }
        } else if is_facet() {
            let is_plainly_a_filter = control.kind == Kind::Checkbox || has_filters();
            let risk = self.caution.of_click(control, page);
            self.add(
                Job::Facet,
                control,
                if is_plainly_a_filter && risk == Risk::Writes { Risk::Looks } else { risk },
                68,
            );
        }
    }

    fn other(&mut self, control: &Control) {
        if self.taken.contains(&control.handle) {
            return;
        }
        let (page, name) = (self.page, label(control));
        let title = self.row_of(control).map(|row| row.title.clone()).filter(|title| !title.is_empty());
        let risk = self.caution.of_click(control, page);
        if is_search_box(control) {
            return self.add(Job::Search, control, Risk::Looks, if page.overlay == Some(Kind::Menu) { 10 } else { 70 });
        } else if is_dropdown(control) {
            let only_looks = title.is_none() && risk != Risk::Forbidden
                // What it offers shows only when it is opened.
                && (is_sorter(control) || is_filter(control) || control.widget == Widget::Picker && page.overlay.is_none());
            return self.add(
                Job::Dropdown,
                control,
                if only_looks { Risk::Looks } else { risk },
                if is_sorter(control) || is_filter(control) { 72 } else { 50 },
            );
        }
        let address = destination(control);
        let stays = |address: &str| {
            address.split('#').next() == page.url.split('#').next() && path_of(address) == path_of(&page.url)
        };
        let is_download = |address: &str| DOWNLOADS.iter().any(|ending| path_of(address).ends_with(ending));
        let leads_away = |address: &str| !self.caution.settings.allows(address) || is_download(address);
        let is_repeat = control.is_selected && control.kind != Kind::Checkbox
            || address.is_some_and(stays) && !is_furniture(control);
        if control.widget == Widget::Textbox || control.input == "file" || is_repeat || address.is_some_and(leads_away)
        {
            return;
        }
        let is_removal = |title: &str| {
            let rest = words(name).into_iter().skip(1).collect::<Vec<_>>();
            WORDS.starts("removing", name) && (rest.is_empty() || rest == ["item"] || rest == words(title))
        };
        let opens_row = |title: &str| {
            control.is_row
                || control.name == title && control.kind == Kind::Link
                || WORDS.starts("opening", name) && !control.opens
        };
        // A box that listens for its children's sake.
        let is_only_text = || page.heading == name || page.notices.iter().any(|notice| notice.text.starts_with(name));
        let (job, urgency) = match title.clone() {
            Some(title) if is_removal(&title) => (Job::Remove(title), 34),
            Some(title) if risk == Risk::Looks && opens_row(&title) => (Job::Open(title), 66),
            _ if self.caution.invites(control) => (Job::Click, 95),
            _ if WORDS.starts("leaving", name) => (Job::Click, 12),
            _ if WORDS.starts("removing", name) || control.icon == Some("delete") => (Job::Click, 25),
            _ if control.kind == Kind::Control && !name.is_empty() && is_only_text() => (Job::Click, 10),
            _ if control.kind == Kind::Checkbox && title.is_some() => (Job::Click, 56),
            _ if control.region == Kind::Footer || control.is_field() => (Job::Click, 36),
            _ if is_furniture(control)
                && (address.is_some() || main_list(page).is_none() && control.region != Kind::Header) =>
            {
                (Job::Click, 78)
            }
            _ if is_furniture(control) && control.kind == Kind::Control => (Job::Click, 30),
            _ if address.is_some() || control.kind == Kind::Tab => (Job::Click, 60),
            _ if WORDS.starts("sending", name) || control.icon == Some("add") => (Job::Click, 62),
            _ => (Job::Click, 52),
        };
        self.add(job, control, risk, urgency);
    }
}
