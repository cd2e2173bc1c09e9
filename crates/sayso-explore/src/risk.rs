//! What a control may do to the app. A control is taken to write unless it plainly only shows something.

use sayso_core::step::Kind;
use sayso_law::{PHRASES, path_of, words};
use sayso_oracle::inventory::{Control, Inventory};
use sayso_runner::Settings;

use crate::WORDS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Risk {
    Looks,
    Writes,
    /// It would sign out, lock the user out or destroy much at once.
    Forbidden,
}

/// Who the exploration is to the app.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Standing {
    Visitor,
    /// A visitor who may register an account.
    Applicant,
    /// Signed in with a throw-away account.
    Member,
    /// Signed in as the project's user with these names.
    User(Vec<String>),
}

/// Whom and what the exploration must spare.
#[derive(Clone)]
pub(crate) struct Caution<'a> {
    pub standing: Standing,
    pub settings: &'a Settings,
}

/// Where a link leads, unless it only has a script do something.
pub(crate) fn destination(control: &Control) -> Option<&str> {
    control.address.as_deref().filter(|address| !address.starts_with("javascript:") && !address.ends_with('#'))
}

/// The end of an address, which is where it says what it does.
fn deed_of(address: &str) -> String {
    let query = address.split_once('?').map_or("", |(_, query)| query);
    let is_deed = |pair: &&str| {
        pair.split_once('=').is_some_and(|(name, _)| ["do", "action", "act", "op", "cmd"].contains(&name))
    };
    let deeds: Vec<&str> = query.split('&').filter(is_deed).collect();
    format!("{} {}", path_of(address).rsplit('/').next().unwrap_or_default(), deeds.join(" "))
}

impl<'a> Caution<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        Self { standing: Standing::Visitor, settings }
    }

    fn is_signed_in(&self) -> bool {
        matches!(self.standing, Standing::Member | Standing::User(_))
    }

    /// Whether the control may lead to a form for registering, which is being looked for.
    pub fn invites(&self, control: &Control) -> bool {
        self.standing == Standing::Applicant
            && !(control.submits || control.is_field())
            && ["registering", "signing in"].iter().any(|class| WORDS.has(class, &control.name))
    }

    pub fn of_click(&self, control: &Control, page: &Inventory) -> Risk {
        let name = &control.name;
        let is_data = control.is_row || control.row.is_some() && words(name).len() > 4;
        let only_looks = match destination(control) {
            Some(address) if !self.settings.allows(address) || WORDS.has("never", &deed_of(address)) => {
                return Risk::Forbidden;
            }
            _ if !is_data && WORDS.has("never", &format!("{name} {}", control.identifier)) => return Risk::Forbidden,
            // A bare picture may be anything, and one that signs out is often a door or an arrow.
            None if name.is_empty()
                && control.icon.is_none()
                && control.region != Kind::Main
                && self.is_signed_in()
                && !control.opens =>
            {
                return Risk::Forbidden;
            }
            Some(address) => !WORDS.starts("changing", name) && !WORDS.has("changing", &deed_of(address)),
            None if control.submits || control.is_field() => false,
            None if control.is_row || control.kind == Kind::Tab || control.heads.is_some() => true,
            None if WORDS.starts("changing", name) => WORDS.is("leaving", name) && page.overlay.is_some(),
            None => {
                control.opens
                    || control.region == Kind::Navigation
                    || WORDS.starts("looking", name) && !WORDS.has("changing", name)
                    || PHRASES.is("next", name)
                    || !control.is_worded && control.icon.is_some_and(|icon| WORDS.is("looking icon", icon))
            }
        };
        if only_looks { Risk::Looks } else { self.of_write(control, page) }
    }

    /// Nothing is changed about the project's user, nor in the app's settings.
    pub fn of_write(&self, control: &Control, page: &Inventory) -> Risk {
        let place =
            format!("{} {} {}", page.heading, control.caption, page.url.splitn(4, '/').nth(3).unwrap_or_default());
        let form = || page.controls.iter().filter(|other| other.form == control.form && other.is_field());
        let names = if let Standing::User(names) = &self.standing { &names[..] } else { &[] };
        let is_user = |text: &str| names.iter().any(|name| name.eq_ignore_ascii_case(text));
        let row = control.row.map(|(list, row)| &page.lists[list].rows[row]);
        let is_own_affair = self.is_signed_in() && WORDS.has("app affairs", &place)
            || !names.is_empty() && WORDS.has("own affairs", &place)
            || is_user(&page.heading)
            || row.is_some_and(|row| is_user(&row.title))
            || form().any(|field| is_user(&field.value));
        let asks_too_much = page.overlay.is_some() && WORDS.has("never", &page.heading);
        let sends_password = (control.submits || control.is_field() || WORDS.starts("sending", &control.name))
            && form().any(|field| field.input == "password")
            && !self.invites(control);
        if is_own_affair || asks_too_much || sends_password { Risk::Forbidden } else { Risk::Writes }
    }
}

#[cfg(test)]
mod tests {
    use super::Risk::*;
    use super::*;

    fn risk_on(page: &Inventory, control: &Control) -> Risk {
        let settings = Settings::new("http://app.test/".parse().unwrap());
        Caution { standing: Standing::User(vec!["ida".into()]), settings: &settings }.of_click(control, page)
    }

    fn button(name: &str) -> Risk {
        risk_on(&Inventory::default(), &Control::new(Kind::Button, name))
    }

    fn link((name, address): (&str, &str)) -> Risk {
        risk_on(&Inventory::default(), &Control { address: Some(address.into()), ..Control::new(Kind::Link, name) })
    }

    #[test]
    fn a_button_writes_unless_it_plainly_only_shows() {
        assert_eq!(["View details", "Edit", "Show more", "Next"].map(button), [Looks; 4]);
        assert_eq!(
            ["Borrow", "Add to shelf", "Delete", "Close", "Open and mark as read", "Ausleihen"].map(button),
            [Writes; 6]
        );
        assert_eq!(["Log out", "Sign-out", "Change password", "Delete my account"].map(button), [Forbidden; 4]);
    }

    #[test]
    fn a_link_only_shows_unless_its_name_or_its_address_says_otherwise() {
        assert_eq!(
            [("Loans", "http://app.test/loans"), ("New book", "http://app.test/books/new")].map(link),
            [Looks; 2]
        );
        let writing = [
            ("Delete", "http://app.test/a"),
            ("×", "http://app.test/a/1/remove"),
            ("x", "http://app.test/?do=delete"),
            ("Borrow", "http://app.test/#"),
        ];
        assert_eq!(writing.map(link), [Writes; 4]);
        let others = [
            ("Bye", "http://app.test/user/logout"),
            ("Bye", "http://app.test/?do=logout"),
            ("Docs", "http://docs.test/"),
            ("Mail", "mailto:a@b.test"),
        ];
        assert_eq!(others.map(link), [Forbidden; 4]);
    }

    #[test]
    fn nothing_is_saved_about_the_user_or_with_a_password() {
        let save = Control { submits: true, ..Control::new(Kind::Button, "Save") };
        let with = |field: Control| Inventory { controls: vec![field], ..Inventory::default() };
        let field = || Control::new(Kind::Field, "Anything");
        assert_eq!(risk_on(&with(field()), &save), Writes);
        assert_eq!(risk_on(&with(Control { input: "password".into(), ..field() }), &save), Forbidden);
        assert_eq!(risk_on(&with(Control { value: "Ida".into(), ..field() }), &save), Forbidden);
        assert_eq!(risk_on(&Inventory { heading: "Your profile".into(), ..with(field()) }, &save), Forbidden);
    }
}
