//! Signing in and out.

use askama::Template;
use axum::Form;
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;

use super::{Frame, Visit, render};
use crate::bugs::ANY_PASSWORD;
use crate::session::Toast;

#[derive(Template)]
#[template(path = "sign-in.html")]
struct SignIn {
    frame: Frame,
    username: String,
    is_refused: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Credentials {
    username: String,
    password: String,
}

pub(crate) async fn form(mut visit: Visit) -> Response {
    render(SignIn { frame: visit.frame(), username: String::new(), is_refused: false })
}

pub(crate) async fn sign_in(mut visit: Visit, Form(Credentials { username, password }): Form<Credentials>) -> Response {
    let named =
        visit.session.customers.iter().find(|customer| username.trim().eq_ignore_ascii_case(&customer.username));
    if let Some(customer) = named.filter(|customer| password == customer.password || visit.has(ANY_PASSWORD)).cloned() {
        *visit.customer = Some(customer);
        Redirect::to(visit.session.wanted.take().unwrap_or("/")).into_response()
    } else {
        render(SignIn { frame: visit.frame(), username, is_refused: true })
    }
}

pub(crate) async fn sign_out(mut visit: Visit) -> Response {
    *visit.customer = None;
    visit.redirect("/", Toast::done("You have signed out"))
}

/// Sends a visitor who is not signed in to do so, and on to `wanted` afterwards.
pub(super) fn turn_away(visit: &mut Visit, wanted: &'static str) -> Option<Response> {
    visit.customer.is_none().then(|| {
        visit.session.wanted = Some(wanted);
        Redirect::to("/sign-in").into_response()
    })
}
