//! Whether a form was turned down or accepted.

use sayso_core::step::quote;
use sayso_oracle::Widget;
use sayso_oracle::inventory::{Control, Inventory, Notice};

use crate::page::{is_same, listed, refuses, shows};
use crate::{Case, PHRASES, Ruling, broken, holds, main_list, undecided};

fn can_sign_out(page: &Inventory) -> bool {
    page.controls.iter().any(|control| PHRASES.has("sign out", &control.name))
}

fn says(notice: &Notice) -> String {
    format!("the page says {}", quote(&notice.text))
}

impl Case<'_> {
    /// A spec says that a click on the subject is refused. A form that goes without a complaint contradicts that, and
    /// one that stays without a word proves nothing: it may have been saved in place.
    pub(crate) fn refusal_of_click(&self) -> Ruling {
        let (before, now) = (self.before()?, self.now);
        let is_called = |one: &Control| is_same(&one.name, self.subject) || one.icon == Some(self.subject);
        let is_subject = |one: &&Control| one.is_in_front && !one.is_field() && is_called(one);
        let buttons: Vec<&Control> = before.controls.iter().filter(is_subject).collect();
        if buttons.is_empty() {
            return undecided(format!("there was no {} to click", quote(self.subject)));
        } else if buttons.iter().all(|button| button.is_barred) {
            return holds(format!("{} is disabled", quote(self.subject)));
        }
        self.all_answered()?;
        let is_entry = |field: &&Control| field.widget == Widget::Textbox && field.is_in_front && !field.is_barred;
        let entries = || before.controls.iter().filter(is_entry);
        let in_form: Vec<&Control> = entries().filter(|field| buttons.iter().any(|it| it.form == field.form)).collect();
        let fields = if in_form.is_empty() { entries().collect() } else { in_form };
        let is_kept = |field: &&Control| {
            now.controls.iter().any(|own| is_same(&own.name, &field.name) && own.value == field.value)
        };
        let stays = now.controls.iter().any(|one| is_subject(&one)) && fields.iter().all(is_kept);
        let seen = self.glimpses.iter().chain([&now]).flat_map(|page| &page.notices);
        let news: Vec<&Notice> = seen.filter(|notice| !before.notices.contains(notice)).collect();
        let rows = |page| main_list(page).map(|list| list.rows.len());
        let has_grown = matches!((rows(before), rows(now)), (Some(old), Some(new)) if new > old);
        let complaint = news.iter().find(|it| it.is_error).or(news.iter().find(|it| stays && refuses(it)));
        let praise = news.iter().find(|it| PHRASES.has("success", &it.text) && !it.is_error && !(stays && refuses(it)));
        match (complaint, praise) {
            (Some(_), Some(praise)) => undecided(format!("{}, and complains too", says(praise))),
            (Some(complaint), None) => holds(says(complaint)),
            (None, Some(praise)) => broken(says(praise)),
            (None, None) if news.iter().any(|it| refuses(it)) => undecided("the form is gone, with an unclear message"),
            (None, None) if stays && has_grown => broken("the list has gained a row"),
            (None, None) if stays && now.notices.iter().any(|it| it.is_error) => {
                holds("the form is still there, with its complaint")
            }
            (None, None) if stays => undecided("the form is still there, and does not say why"),
            (None, None) if now.notices.iter().any(|it| it.is_error) => undecided("the page has an earlier complaint"),
            (None, None) => broken("the page went on without a complaint"),
        }
    }

    /// The same where no spec says so, which takes plainer evidence.
    pub(crate) fn refusal(&self) -> Ruling {
        let (before, now) = (self.before()?, self.now);
        let is_filled =
            |field: &&Control| field.widget == Widget::Textbox && field.is_in_front && !field.value.is_empty();
        let filled: Vec<&Control> = before.controls.iter().filter(is_filled).collect();
        let is_kept = |field: &&Control| {
            now.controls.iter().any(|own| is_same(&own.name, &field.name) && own.value == field.value)
        };
        let news = || now.notices.iter().filter(|notice| !before.notices.contains(notice));
        if let Some(notice) = news().find(|notice| refuses(notice)) {
            return holds(format!("the page says {}", quote(&notice.text)));
        }
        self.all_answered()?;
        if let Some(notice) = news().find(|notice| PHRASES.has("success", &notice.text)) {
            return broken(format!("the page says {}", quote(&notice.text)));
        }
        if now.notices.iter().any(refuses) && filled.iter().any(is_kept) {
            return holds("the form is still there, with its complaint");
        }
        let entered = filled.iter().map(|field| &field.value).filter(|value| value.len() >= 8);
        let shown: Vec<&String> = entered.filter(|value| shows(now, value) && !shows(before, value)).collect();
        let has_thanks = PHRASES.has("success", &now.heading) && now.heading != before.heading;
        // A preview, or the next step of a longer form, shows what was entered too.
        let is_listed = |value: &&String| now.lines.iter().any(|line| line.row.is_some() && line.text == **value);
        match () {
            () if filled.iter().any(is_kept) => undecided("the form is still there, and does not say why"),
            () if can_sign_out(now) && !can_sign_out(before) => broken("the user is signed in"),
            () if has_thanks => broken(format!("the page says {}", quote(&now.heading))),
            () if shown.iter().any(|value| is_same(value, &now.heading) || is_listed(value)) => {
                broken(format!("the page now shows {}", listed(shown)))
            }
            () => undecided("the page does not say whether the form was accepted"),
        }
    }
}
