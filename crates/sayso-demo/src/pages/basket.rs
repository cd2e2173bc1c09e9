//! The basket: its lines, the voucher and the [`Totals`].

use askama::Template;
use axum::extract::Path;
use axum::response::{IntoResponse, Response};
use axum::{Form, Json};
use serde::{Deserialize, Serialize};

use super::{Frame, Visit, not_found, render};
use crate::bugs::{NO_VOUCHER_FIELD, REMOVE_DOES_NOTHING, STOCK_IGNORED, WRONG_TOTAL};
use crate::money::Pence;
use crate::products::Product;
use crate::session::{Line, Toast};

const VOUCHER: &str = "CLEARSKY";
const VOUCHER_PERCENT: u32 = 10;
const MAX_QUANTITY: u32 = 99;

pub(super) struct Totals {
    pub subtotal: Pence,
    pub discount: Option<Pence>,
    pub total: Pence,
}

impl Totals {
    pub fn of(visit: &Visit) -> Self {
        let amount = |line: &Line| if visit.has(WRONG_TOTAL) { line.product.price.0 } else { line.amount().0 };
        let subtotal: u32 = visit.session.basket.iter().map(amount).sum();
        let discount = visit.session.has_voucher.then(|| (subtotal * VOUCHER_PERCENT).div_ceil(100));
        Self {
            subtotal: Pence(subtotal),
            discount: discount.map(Pence),
            total: Pence(subtotal - discount.unwrap_or(0)),
        }
    }
}

#[derive(Template)]
#[template(path = "basket.html")]
struct Basket {
    frame: Frame,
    lines: Vec<Line>,
    totals: Totals,
    takes_voucher: bool,
    refused_code: Option<String>,
}

fn page(mut visit: Visit, refused_code: Option<String>) -> Response {
    render(Basket {
        frame: visit.frame(),
        lines: visit.session.basket.clone(),
        totals: Totals::of(&visit),
        takes_voucher: !visit.session.has_voucher && !visit.has(NO_VOUCHER_FIELD),
        refused_code,
    })
}

pub(crate) async fn show(visit: Visit) -> Response {
    page(visit, None)
}

#[derive(Deserialize)]
pub(crate) struct Voucher {
    code: String,
}

pub(crate) async fn apply_voucher(mut visit: Visit, Form(Voucher { code }): Form<Voucher>) -> Response {
    if !code.trim().eq_ignore_ascii_case(VOUCHER) {
        return page(visit, Some(code));
    }
    visit.session.has_voucher = true;
    visit.redirect("/basket", Toast::done("Voucher applied"))
}

/// The answer that `shop.js` reads.
#[derive(Serialize)]
struct Added {
    text: String,
    refused: bool,
    items: u32,
}

pub(crate) async fn add(mut visit: Visit, Path(slug): Path<String>) -> Response {
    let Some(product) = visit.session.product(&slug) else { return not_found(visit).await };
    let held = visit.session.basket.iter().find(|line| line.product.slug == slug).map_or(0, |line| line.quantity);
    let toast = set_quantity(&mut visit, &product, held + 1, format!("{} added to your basket", product.name));
    Json(Added { text: toast.text, refused: toast.is_refusal, items: visit.session.items() }).into_response()
}

#[derive(Deserialize)]
pub(crate) struct Update {
    quantity: String,
}

pub(crate) async fn update(mut visit: Visit, Path(slug): Path<String>, Form(update): Form<Update>) -> Response {
    let Some(product) = visit.session.product(&slug) else { return not_found(visit).await };
    let quantity = update.quantity.trim().parse().unwrap_or(0);
    let toast = set_quantity(&mut visit, &product, quantity, "Basket updated".into());
    visit.redirect("/basket", toast)
}

fn set_quantity(visit: &mut Visit, product: &Product, quantity: u32, success: String) -> Toast {
    if quantity > product.stock && !visit.has(STOCK_IGNORED) {
        return Toast::refusal(format!("Only {} in stock", product.stock));
    }
    if !(1..=MAX_QUANTITY).contains(&quantity) {
        return Toast::refusal(format!("Enter a quantity from 1 to {}", product.stock));
    }
    match visit.session.basket.iter_mut().find(|line| line.product.slug == product.slug) {
        Some(line) => line.quantity = quantity,
        None => visit.session.basket.push(Line { product: product.clone(), quantity }),
    }
    Toast::done(success)
}

pub(crate) async fn remove(mut visit: Visit, Path(slug): Path<String>) -> Response {
    if !visit.has(REMOVE_DOES_NOTHING) {
        visit.session.basket.retain(|line| line.product.slug != slug);
    }
    visit.redirect("/basket", Toast::done("Removed from your basket"))
}
