//! The catalogue, with its search, filter and sort, and each product's own page.

use askama::Template;
use axum::extract::{Path, Query};
use axum::response::Response;
use serde::Deserialize;

use super::{Frame, Visit, not_found, render};
use crate::bugs::{CATEGORY_IGNORED, PRICES_SORTED_AS_TEXT, WRONG_PRODUCT};
use crate::products::{CATEGORIES, Product};

/// Each order's value in the address, and its label.
const SORTS: &[(&str, &str)] =
    &[("", "Featured"), ("name", "Name"), ("low", "Lowest price"), ("high", "Highest price")];

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Choices {
    search: String,
    category: String,
    sort: String,
}

#[derive(Template)]
#[template(path = "catalogue.html")]
struct Catalogue {
    frame: Frame,
    choices: Choices,
    categories: &'static [&'static str],
    sorts: &'static [(&'static str, &'static str)],
    cards: Vec<Card>,
}

struct Card {
    product: Product,
    leads_to: String,
}

pub(crate) async fn list(mut visit: Visit, Query(choices): Query<Choices>) -> Response {
    let search = choices.search.trim().to_lowercase();
    let any_category = choices.category.is_empty() || visit.has(CATEGORY_IGNORED);
    let products = &visit.session.products;
    let destinations = products.iter().cycle().skip(usize::from(visit.has(WRONG_PRODUCT)));
    let mut cards: Vec<Card> = (products.iter().zip(destinations))
        .map(|(product, destination)| Card { product: product.clone(), leads_to: destination.slug.clone() })
        .filter(|card| card.product.name.to_lowercase().contains(&search))
        .filter(|card| any_category || card.product.category == choices.category)
        .collect();
    match choices.sort.as_str() {
        "name" => cards.sort_by_key(|card| card.product.name.clone()),
        "low" | "high" if visit.has(PRICES_SORTED_AS_TEXT) => cards.sort_by_key(|card| card.product.price.to_string()),
        "low" | "high" => cards.sort_by_key(|card| card.product.price),
        _ => {}
    }
    if choices.sort == "high" {
        cards.reverse();
    }
    render(Catalogue { frame: visit.frame(), choices, categories: CATEGORIES, sorts: SORTS, cards })
}

#[derive(Template)]
#[template(path = "product.html")]
struct ProductPage {
    frame: Frame,
    product: Product,
}

pub(crate) async fn product(mut visit: Visit, Path(slug): Path<String>) -> Response {
    match visit.session.product(&slug) {
        Some(product) => render(ProductPage { frame: visit.frame(), product }),
        None => not_found(visit).await,
    }
}
