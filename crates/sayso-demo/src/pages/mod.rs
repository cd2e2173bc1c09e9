//! The shop's pages, and what they share: the [`Visit`] that each handles and the [`Frame`] around each.

pub(crate) mod account;
pub(crate) mod basket;
pub(crate) mod catalogue;
pub(crate) mod orders;

use std::sync::Arc;

use askama::Template;
use axum::extract::FromRequestParts;
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{Html, IntoResponse, Redirect, Response};
use tokio::sync::{Mutex, OwnedMutexGuard};

use crate::bugs::{Bug, NO_SIGN_OUT, ORDERS_OPENS_BASKET};
use crate::session::{Customer, Session, Toast};

/// Whom a request comes from, as the server attaches it.
#[derive(Clone)]
pub(crate) struct Visitor {
    pub session: Arc<Mutex<Session>>,
    pub customer: Arc<Mutex<Option<Customer>>>,
    pub bugs: Arc<[&'static Bug]>,
}

/// One request's hold on its session.
pub(crate) struct Visit {
    session: OwnedMutexGuard<Session>,
    customer: OwnedMutexGuard<Option<Customer>>,
    bugs: Arc<[&'static Bug]>,
}

impl<S: Sync> FromRequestParts<S> for Visit {
    type Rejection = StatusCode;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, StatusCode> {
        let Visitor { session, customer, bugs } = parts.extensions.remove().ok_or(StatusCode::INTERNAL_SERVER_ERROR)?;
        Ok(Self { session: session.lock_owned().await, customer: customer.lock_owned().await, bugs })
    }
}

impl Visit {
    fn has(&self, bug: Bug) -> bool {
        self.bugs.contains(&&bug)
    }

    fn frame(&mut self) -> Frame {
        Frame {
            customer: self.customer.as_ref().map(|customer| customer.name.clone()),
            can_sign_out: !self.has(NO_SIGN_OUT),
            orders_address: if self.has(ORDERS_OPENS_BASKET) { "/basket" } else { "/orders" },
            items: self.session.items(),
            toast: self.session.toast.take(),
        }
    }

    /// Goes to another page, which shows the toast.
    fn redirect(&mut self, address: &str, toast: Toast) -> Response {
        self.session.toast = Some(toast);
        Redirect::to(address).into_response()
    }
}

/// What `frame.html` shows.
struct Frame {
    /// The name of who is signed in.
    customer: Option<String>,
    can_sign_out: bool,
    orders_address: &'static str,
    items: u32,
    toast: Option<Toast>,
}

fn render(page: impl Template) -> Response {
    page.render().map(Html).map_err(|_| StatusCode::INTERNAL_SERVER_ERROR).into_response()
}

#[derive(Template)]
#[template(path = "not-found.html")]
struct NotFound {
    frame: Frame,
}

pub(crate) async fn not_found(mut visit: Visit) -> Response {
    (StatusCode::NOT_FOUND, render(NotFound { frame: visit.frame() })).into_response()
}
