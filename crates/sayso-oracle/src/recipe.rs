//! Finds the controls that recipes work: the sign-in form, the search box, a form's submit button, a dialog's answers.

use sayso_core::snapshot::Handle;
use sayso_core::step::{Kind, Relation, Set};
use sayso_core::words::tokens;

use crate::find::Purpose;
use crate::lexicon::{hints, identifier_words};
use crate::naming::{Style, Wanted};
use crate::oracle::{Oracle, Trouble, listing};
use crate::perceive::{Role, Thing};
use crate::target::Target;

/// A sign-in form. One that asks for the user first and the password afterwards has only one of them at a time.
pub struct SignInForm {
    pub user: Option<Target>,
    pub password: Option<Target>,
}

impl Oracle<'_> {
    fn is_password(&self, node: usize) -> bool {
        self.view.node(node).attribute("type") == "password"
    }

    /// Whether a control's names, or else its identifier, have a word of a kind in `data/hints.txt`.
    pub(crate) fn is_about(&self, node: usize, kind: &str) -> bool {
        let identifiers = ["name", "id", "type", "autocomplete", "role"]
            .into_iter()
            .flat_map(|name| identifier_words(self.view.node(node).attribute(name)));
        let mut words = self.view.names(node).into_iter().flat_map(|name| tokens(&name)).chain(identifiers);
        words.any(|word| hints(kind).contains(&word.as_str()))
    }

    fn textboxes(&self, scope: Thing) -> Vec<usize> {
        self.view.controls(scope).filter(|node| self.view.role(*node) == Role::Textbox).collect()
    }

    /// The form with one password field and at most two other text boxes; a form with more is for registering.
    pub fn sign_in_form(&self) -> Option<SignInForm> {
        let view = self.view;
        let target = |node: usize| self.target_of(view.thing(node));
        let all = self.textboxes(view.page());
        let with_password = all.iter().filter(|node| self.is_password(**node)).find_map(|password| {
            let (secret, plain): (Vec<usize>, Vec<usize>) =
                self.textboxes(view.form_around(*password)).into_iter().partition(|node| self.is_password(*node));
            let user = plain.iter().rfind(|node| *node < password).copied();
            (secret.len() == 1 && plain.len() <= 2)
                .then(|| SignInForm { user: user.map(target), password: Some(target(*password)) })
        });
        let invites = Wanted::new("sign in", Style::Exact);
        let is_sign_in_page = || {
            view.main_headings().into_iter().any(|heading| {
                tokens(view.text(heading))
                    .windows(2)
                    .chain(tokens(view.text(heading)).windows(1))
                    .any(|words| invites.is_equivalent(&words.join(" "), &[]))
            })
        };
        let user_only = || {
            all.iter()
                .find(|node| self.is_about(**node, "user") && self.textboxes(view.form_around(**node)).len() == 1)
                .filter(|_| is_sign_in_page())
        };
        with_password.or_else(|| user_only().map(|user| SignInForm { user: Some(target(*user)), password: None }))
    }

    /// The field for a one-time code: one that is marked or named so, or else the only text box, if it asks for a code.
    pub fn code_field(&self) -> Option<Target> {
        let view = self.view;
        let mut boxes = self.textboxes(view.page());
        boxes.retain(|node| view.furniture_around(view.thing(*node)).is_none() && !self.is_about(*node, "search"));
        let is_marked = |node: &&usize| view.node(**node).attribute("autocomplete") == "one-time-code";
        let named =
            boxes.iter().find(is_marked).or_else(|| boxes.iter().find(|node| self.is_about(**node, "one-time")));
        let coded = || boxes.first().filter(|node| boxes.len() == 1 && self.is_about(**node, "code"));
        named.or_else(coded).map(|node| self.target_of(view.thing(*node)))
    }

    /// The control whose name is, or starts with, "sign in", "sign out" or the like, in any of their spellings.
    pub fn control_for(&self, purpose: &str) -> Option<Target> {
        let (view, wanted) = (self.view, Wanted::new(purpose, Style::Exact));
        let starts_so = |name: &String| {
            let words = tokens(name);
            (1..=words.len().min(2))
                .find(|length| wanted.is_equivalent(&words[..*length].join(" "), &[]))
                .map(|length| words.len() - length)
        };
        let controls = view.controls(view.page()).filter(|node| !view.role(*node).is_field());
        let (_, node) =
            controls.filter_map(|node| Some((view.names(node).iter().filter_map(starts_so).min()?, node))).min()?;
        Some(self.target_of(view.thing(node)))
    }

    /// Controls in the page's furniture that may open a menu about the signed-in user, likeliest first.
    pub fn account_menus(&self, user: Option<&str>) -> Vec<Target> {
        let (view, account) = (self.view, Wanted::new("account", Style::Icon));
        let evidence = |node: usize| {
            let (element, thing) = (view.node(node), view.thing(node));
            let name = view.names(node).join(" ");
            let opens = element.has("aria-haspopup")
                || element.has("aria-expanded")
                || view.hints_at(node, "dropdown")
                || element.tag == "summary";
            let is_personal = account.is_pictured_by(&[view.icon_words(thing), identifier_words(&name)].concat())
                || user.is_some_and(|user| name.to_lowercase().contains(&user.to_lowercase()));
            let leads_away = view.role(node) == Role::Link && !opens;
            (is_personal && !leads_away && !view.role(node).is_field() || opens && view.role(node) != Role::Textbox)
                .then_some((is_personal, opens, node))
        };
        let furniture = [Kind::Header, Kind::Sidebar, Kind::Navigation].into_iter().flat_map(|kind| view.region(kind));
        let mut menus: Vec<_> = furniture.flat_map(|region| view.controls(*region)).filter_map(evidence).collect();
        menus.sort_unstable_by(|a, b| b.cmp(a));
        menus.dedup();
        menus.into_iter().map(|(.., node)| self.target_of(view.thing(node))).collect()
    }

    /// The search box. One in the content wins over one in the header, which searches the whole site.
    pub fn search_box(&self, scope: Option<&Set>) -> Result<Target, Trouble> {
        let view = self.view;
        let fields =
            scope.map_or(Set::any(Kind::Field), |scope| Set::any(Kind::Field).related(Relation::In, scope.clone()));
        let mut boxes = self.members(&fields, Purpose::Pick)?;
        boxes.retain(|thing| view.role(thing.node) == Role::Textbox);
        let searches = |thing: &Thing| {
            self.is_about(thing.node, "search")
                || view.lineage(thing.node).any(|outer| view.is_a(outer, &["search"], &["search"]))
        };
        if scope.is_none() || boxes.iter().any(searches) {
            boxes.retain(searches);
        }
        if boxes.iter().any(|thing| view.furniture_around(*thing).is_none()) {
            boxes.retain(|thing| view.furniture_around(*thing).is_none());
        }
        match self.the_one(&boxes) {
            Ok(thing) => Ok(self.target_of(thing)),
            Err(rivals) if rivals.is_empty() && self.members(&fields, Purpose::Pick)?.is_empty() => {
                Err(Trouble::Missing("there is no search box".into()))
            }
            Err(rivals) if rivals.is_empty() => Err(Trouble::Unsure("no field was recognized as a search box".into())),
            Err(rivals) => Err(self.ambiguous(&fields, &rivals)),
        }
    }

    /// The button that sends the given form, or else the form of the field that was last filled in.
    pub fn submit_button(&self, form: Option<&Set>, last_field: Option<Handle>) -> Result<Target, Trouble> {
        let view = self.view;
        let any_form = Set::any(Kind::Form);
        let field = last_field.filter(|_| form.is_none()).and_then(|handle| self.thing_of(handle));
        let form = match field {
            Some(field) => view.form_around(field.node),
            None => {
                let set = form.unwrap_or(&any_form);
                self.the_one(&self.some_members(set)?).map_err(|rivals| self.ambiguous(set, &rivals))?
            }
        };
        let buttons: Vec<usize> = view
            .controls(form)
            .filter(|node| view.role(*node) == Role::Button && !self.is_about(*node, "dismiss"))
            .collect();
        let of_type = |kind: &str| {
            buttons
                .iter()
                .copied()
                .filter(|node| {
                    view.node(*node).attribute("type") == kind && view.is_a(*node, &["button", "input"], &[])
                })
                .collect::<Vec<_>>()
        };
        let worded: Vec<usize> =
            buttons.iter().copied().filter(|node| !view.text(view.thing(*node)).is_empty()).collect();
        let untyped: Vec<usize> = of_type("").into_iter().filter(|node| worded.contains(node)).collect();
        let found =
            [of_type("submit"), untyped, worded].into_iter().find(|found| !found.is_empty()).unwrap_or_default();
        // In a real form the first submit button is the one that Enter presses. Elsewhere there must be no choice.
        match found[..] {
            [first, ..] if found.len() == 1 || view.node(form.node).tag == "form" => {
                Ok(self.target_of(view.thing(first)))
            }
            [] => Err(Trouble::Missing("the form has no button to send it".into())),
            _ => Err(Trouble::Unsure(format!(
                "the form could be sent by {}",
                listing(found.iter().map(|node| self.describe(view.thing(*node))))
            ))),
        }
    }

    /// The button that accepts or dismisses the dialog that is open.
    pub fn dialog_answer(&self, accept: bool) -> Result<Target, Trouble> {
        let view = self.view;
        let set = Set::any(Kind::Dialog);
        let dialog = self.the_one(&self.some_members(&set)?).map_err(|rivals| self.ambiguous(&set, &rivals))?;
        let starts_with = |node: usize, kind: &str| {
            tokens(&view.name(node)).first().is_some_and(|word| hints(kind).contains(&word.as_str()))
        };
        let all: Vec<usize> = view.controls(dialog).filter(|node| !view.role(*node).is_field()).collect();
        let is_worded = |node: &usize| {
            view.node(*node).handle.document == 0
                || view.text(view.thing(*node)).chars().filter(|letter| letter.is_alphabetic()).count() > 1
        };
        let is_button = |node: &usize| view.role(*node) != Role::Link;
        let choices: [Vec<usize>; 2] = match accept {
            true => [
                all.iter().copied().filter(|node| starts_with(*node, "accept")).collect(),
                all.iter()
                    .copied()
                    .filter(|node| is_worded(node) && is_button(node) && !starts_with(*node, "dismiss"))
                    .collect(),
            ],
            false => [
                all.iter().copied().filter(|node| is_worded(node) && starts_with(*node, "dismiss")).collect(),
                all.iter()
                    .copied()
                    .filter(|node| {
                        starts_with(*node, "dismiss")
                            || !is_worded(node)
                                && Wanted::new("close", Style::Icon).is_pictured_by(&view.icon_words(view.thing(*node)))
                            || all.len() == 1 && view.node(*node).handle.document == 0
                    })
                    .collect(),
            ],
        };
        let verb = if accept { "accept" } else { "dismiss" };
        match choices.into_iter().find(|found| !found.is_empty()).unwrap_or_default()[..] {
            [one] => Ok(self.target_of(view.thing(one))),
            [] => Err(Trouble::Missing(format!("the dialog has no button to {verb} it"))),
            ref several => Err(Trouble::Unsure(format!(
                "several buttons could {verb} the dialog: {}",
                listing(several.iter().map(|node| self.describe(view.thing(*node))))
            ))),
        }
    }
}
