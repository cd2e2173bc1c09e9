//! The checkout form, the confirmation and the order history, all for a signed-in customer.

use askama::Template;
use axum::Form;
use axum::extract::Path;
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;

use super::account::turn_away;
use super::basket::Totals;
use super::{Frame, Visit, not_found, render};
use crate::bugs::{HISTORY_DROPS_PENCE, POSTCODE_OPTIONAL};
use crate::session::{Mail, Order};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Address {
    name: String,
    street: String,
    town: String,
    postcode: String,
}

struct Field {
    name: &'static str,
    label: &'static str,
    value: String,
    error: Option<&'static str>,
}

impl Address {
    /// The form's fields, each with its complaint if it is blank.
    fn fields(self) -> [Field; 4] {
        [
            ("name", "Full name", self.name, "Enter your name"),
            ("street", "Street", self.street, "Enter a street"),
            ("town", "Town", self.town, "Enter a town"),
            ("postcode", "Postcode", self.postcode, "Enter a postcode"),
        ]
        .map(|(name, label, value, error)| Field {
            name,
            label,
            error: value.trim().is_empty().then_some(error),
            value,
        })
    }
}

#[derive(Template)]
#[template(path = "checkout.html")]
struct Checkout {
    frame: Frame,
    fields: [Field; 4],
    totals: Totals,
}

/// Where a visitor must go first, if not ready to check out.
fn detour(visit: &mut Visit) -> Option<Response> {
    turn_away(visit, "/checkout")
        .or_else(|| visit.session.basket.is_empty().then(|| Redirect::to("/basket").into_response()))
}

pub(crate) async fn checkout(mut visit: Visit) -> Response {
    let fields = Address::default().fields().map(|field| Field { error: None, ..field });
    detour(&mut visit).unwrap_or_else(|| render(Checkout { frame: visit.frame(), fields, totals: Totals::of(&visit) }))
}

pub(crate) async fn place(mut visit: Visit, Form(address): Form<Address>) -> Response {
    if let Some(detour) = detour(&mut visit) {
        return detour;
    }
    let mut fields = address.fields();
    if visit.has(POSTCODE_OPTIONAL) {
        let [.., postcode] = &mut fields;
        postcode.error = None;
    }
    let totals = Totals::of(&visit);
    if fields.iter().any(|field| field.error.is_some()) {
        return render(Checkout { frame: visit.frame(), fields, totals });
    }
    let session = &mut *visit.session;
    let number = session.orders.first().map_or(1, |newest| newest.number + 1);
    let address = fields.map(|field| field.value).join(", ");
    session.orders.insert(0, Order { number, items: session.items(), total: totals.total, address, status: "Packing" });
    session.outbox.extend(visit.customer.as_ref().map(|customer| Mail {
        to: customer.email.clone(),
        subject: format!("Your order {number}"),
        text: format!("Thank you, {}. Your order comes to {}.", customer.name, totals.total),
    }));
    session.basket.clear();
    session.has_voucher = false;
    Redirect::to(&format!("/orders/{number}")).into_response()
}

#[derive(Template)]
#[template(path = "confirmation.html")]
struct Confirmation {
    frame: Frame,
    order: Order,
}

pub(crate) async fn confirmation(mut visit: Visit, Path(number): Path<String>) -> Response {
    if let Some(detour) = turn_away(&mut visit, "/orders") {
        return detour;
    }
    match visit.session.orders.iter().find(|order| order.number.to_string() == number).cloned() {
        Some(order) => render(Confirmation { frame: visit.frame(), order }),
        None => not_found(visit).await,
    }
}

#[derive(Template)]
#[template(path = "history.html")]
struct History {
    frame: Frame,
    orders: Vec<Order>,
}

pub(crate) async fn history(mut visit: Visit) -> Response {
    let mut orders = visit.session.orders.clone();
    if visit.has(HISTORY_DROPS_PENCE) {
        orders.iter_mut().for_each(|order| order.total.0 -= order.total.0 % 100);
    }
    turn_away(&mut visit, "/orders").unwrap_or_else(|| render(History { frame: visit.frame(), orders }))
}
