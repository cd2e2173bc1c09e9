//! Signing in and out. The shop has one customer.

use askama::Template;
use axum::Form;
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;

use super::{Frame, Visit, render};
use crate::bugs::ANY_PASSWORD;
use crate::session::Toast;

const USERNAME: &str = "vera";
const PASSWORD: &str = "andromeda-31";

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
    if username.trim().eq_ignore_ascii_case(USERNAME) && (password == PASSWORD || visit.has(ANY_PASSWORD)) {
        visit.session.is_signed_in = true;
        Redirect::to(visit.session.wanted.take().unwrap_or("/")).into_response()
    } else {
        render(SignIn { frame: visit.frame(), username, is_refused: true })
    }
}

pub(crate) async fn sign_out(mut visit: Visit) -> Response {
    visit.session.is_signed_in = false;
    visit.redirect("/", Toast::done("You have signed out"))
}

/// Sends a visitor who is not signed in to do so, and on to `wanted` afterwards.
pub(super) fn turn_away(visit: &mut Visit, wanted: &'static str) -> Option<Response> {
    (!visit.session.is_signed_in).then(|| {
        visit.session.wanted = Some(wanted);
        Redirect::to("/sign-in").into_response()
    })
}
