//! The shop's API for fixtures, under `/test`. A test opens an empty store of its own, stocks it and reads its e-mail.

use std::collections::HashMap;
use std::sync::Arc;

use axum::extract::{FromRequestParts, Path, Query, State};
use axum::http::StatusCode;
use axum::http::header::SET_COOKIE;
use axum::http::request::Parts;
use axum::response::IntoResponse;
use axum::routing::{delete, get, patch, post};
use axum::{Json, Router};
use serde::{Deserialize, Serialize};
use tokio::sync::OwnedMutexGuard;

use crate::money::Pence;
use crate::products::{CATEGORIES, Product};
use crate::server::Shared;
use crate::session::{Customer, Mail, Session, random_id};

/// Together they keep the fullest basket's total within its type.
const MAX_PRODUCTS: usize = 40;
const MAX_PRICE: Pence = Pence(99_999);
const USUAL_STOCK: u32 = 20;

type Refusal = (StatusCode, String);

fn invalid(message: impl Into<String>) -> Refusal {
    (StatusCode::UNPROCESSABLE_ENTITY, message.into())
}

fn missing(what: &str) -> Refusal {
    (StatusCode::NOT_FOUND, format!("there is no such {what}"))
}

pub(crate) fn routes() -> Router<Arc<Shared>> {
    Router::new()
        .route("/test/stores", post(open))
        .route("/test/stores/{store}", delete(close))
        .route("/test/stores/{store}/products", post(add_products))
        .route("/test/stores/{store}/products/{slug}", patch(set_stock))
        .route("/test/stores/{store}/customers", post(add_customer))
        .route("/test/stores/{store}/outbox", get(outbox))
}

/// The store that the path names.
struct Store(OwnedMutexGuard<Session>);

impl FromRequestParts<Arc<Shared>> for Store {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, shared: &Arc<Shared>) -> Result<Self, Refusal> {
        let path = Path::<HashMap<String, String>>::from_request_parts(parts, shared).await;
        let id = path.ok().and_then(|Path(mut names)| names.remove("store")).unwrap_or_default();
        let known = shared.sessions.lock().await.find(&id).ok_or_else(|| missing("store"))?;
        Ok(Self(known.session.lock_owned().await))
    }
}

/// The browser that gets the cookie sees this store from then on.
async fn open(State(shared): State<Arc<Shared>>) -> impl IntoResponse {
    let store = shared.sessions.lock().await.open();
    let mut session = store.session.lock().await;
    (session.products, session.orders) = Default::default();
    let cookie = format!("{}{}; Path=/; HttpOnly; SameSite=Lax", shared.store_cookie, store.id);
    (StatusCode::CREATED, [(SET_COOKIE, cookie)], Json(HashMap::from([("id", store.id.clone())])))
}

async fn close(State(shared): State<Arc<Shared>>, Path(id): Path<String>) -> StatusCode {
    shared.sessions.lock().await.forget(&id);
    StatusCode::NO_CONTENT
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NewProduct {
    name: String,
    price: String,
    category: Option<String>,
}

#[derive(Serialize)]
struct Stocked {
    slug: String,
    name: String,
    price: String,
}

async fn add_products(
    Store(mut store): Store,
    Json(new): Json<Vec<NewProduct>>,
) -> Result<Json<Vec<Stocked>>, Refusal> {
    let mut stocked = Vec::new();
    for NewProduct { name, price, category } in new {
        let price = Pence::parse(&price).filter(|price| *price <= MAX_PRICE);
        let price =
            price.ok_or_else(|| invalid(format!("a price is at most {MAX_PRICE}, and is written like that")))?;
        let category = CATEGORIES.iter().find(|known| category.as_ref().is_none_or(|given| given == *known));
        let category = category.ok_or_else(|| invalid(format!("the categories are {}", CATEGORIES.join(", "))))?;
        let slug = name.to_lowercase().replace(|letter: char| !letter.is_ascii_alphanumeric(), "-");
        if slug.is_empty() || store.product(&slug).is_some() || store.products.len() == MAX_PRODUCTS {
            return Err(invalid(format!("a store has at most {MAX_PRODUCTS} products, each with a name of its own")));
        }
        stocked.push(Stocked { slug: slug.clone(), name: name.clone(), price: price.to_string() });
        store.products.push(Product {
            slug,
            name,
            category,
            price,
            stock: USUAL_STOCK,
            description: "New this season.",
        });
    }
    Ok(Json(stocked))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Stock {
    stock: u32,
}

async fn set_stock(
    Store(mut store): Store,
    Path((_, slug)): Path<(String, String)>,
    Json(Stock { stock }): Json<Stock>,
) -> Result<StatusCode, Refusal> {
    store.products.iter_mut().find(|product| product.slug == slug).ok_or_else(|| missing("product"))?.stock = stock;
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NewCustomer {
    name: String,
    email: String,
}

/// The customer signs in with the address and a password that the answer gives.
async fn add_customer(Store(mut store): Store, Json(NewCustomer { name, email }): Json<NewCustomer>) -> Json<Customer> {
    let customer = Customer { name, username: email.clone(), email, password: format!("pw-{}", random_id()) };
    store.customers.push(customer.clone());
    Json(customer)
}

#[derive(Deserialize)]
struct Recipient {
    to: String,
}

async fn outbox(Store(store): Store, Query(Recipient { to }): Query<Recipient>) -> Json<Vec<Mail>> {
    Json(store.outbox.iter().filter(|mail| mail.to == to).cloned().collect())
}
