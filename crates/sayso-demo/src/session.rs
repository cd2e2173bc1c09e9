//! [`Session`]: all that the shop remembers of one browser. No session can affect another, unless a test has
//! opened a store for it.

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use serde::Serialize;
use tokio::sync::Mutex;

use crate::money::Pence;
use crate::products::Product;

/// Beyond this many sessions, the oldest is forgotten.
const MAX_SESSIONS: usize = 1000;

pub(crate) struct Session {
    pub products: Vec<Product>,
    pub customers: Vec<Customer>,
    /// The e-mail that the shop would have sent, oldest first.
    pub outbox: Vec<Mail>,
    /// The page that asked for a sign-in.
    pub wanted: Option<&'static str>,
    pub basket: Vec<Line>,
    pub has_voucher: bool,
    /// Newest first.
    pub orders: Vec<Order>,
    /// For the next page to show.
    pub toast: Option<Toast>,
}

#[derive(Clone, Serialize)]
pub(crate) struct Customer {
    pub name: String,
    pub username: String,
    pub email: String,
    pub password: String,
}

#[derive(Clone, Serialize)]
pub(crate) struct Mail {
    pub to: String,
    pub subject: String,
    pub text: String,
}

#[derive(Clone)]
pub(crate) struct Line {
    pub product: Product,
    pub quantity: u32,
}

impl Line {
    pub fn amount(&self) -> Pence {
        Pence(self.product.price.0 * self.quantity)
    }
}

#[derive(Clone)]
pub(crate) struct Order {
    pub number: usize,
    pub items: u32,
    pub total: Pence,
    pub address: String,
    pub status: &'static str,
}

pub(crate) struct Toast {
    pub text: String,
    pub is_refusal: bool,
}

impl Toast {
    pub fn done(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_refusal: false }
    }

    pub fn refusal(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_refusal: true }
    }
}

impl Session {
    fn seeded() -> Self {
        let address = "Vera Lindqvist, Harbour Row, Amble, NE65 0AP".into();
        let [name, username, email, password] = ["Vera", "vera", "vera@example.com", "andromeda-31"].map(String::from);
        Self {
            products: Product::usual(),
            customers: vec![Customer { name, username, email, password }],
            outbox: Vec::new(),
            wanted: None,
            basket: Vec::new(),
            has_voucher: false,
            orders: vec![Order { number: 7301, items: 2, total: Pence(3195), address, status: "Delivered" }],
            toast: None,
        }
    }

    pub fn product(&self, slug: &str) -> Option<Product> {
        self.products.iter().find(|product| product.slug == slug).cloned()
    }

    /// How many things are in the basket.
    pub fn items(&self) -> u32 {
        self.basket.iter().map(|line| line.quantity).sum()
    }
}

/// What a cookie stands for.
#[derive(Clone)]
pub(crate) struct Known {
    pub id: String,
    pub session: Arc<Mutex<Session>>,
    /// Who is signed in. It is kept apart from the data, so that one sign-in serves any store.
    pub customer: Arc<Mutex<Option<Customer>>>,
}

/// Oldest first.
#[derive(Default)]
pub(crate) struct Sessions(VecDeque<Known>);

impl Sessions {
    pub fn find(&self, id: &str) -> Option<Known> {
        self.0.iter().find(|known| known.id == id).cloned()
    }

    pub fn open(&mut self) -> Known {
        if self.0.len() == MAX_SESSIONS {
            self.0.pop_front();
        }
        let new = Known { id: random_id(), session: Arc::new(Mutex::new(Session::seeded())), customer: Arc::default() };
        self.0.push_back(new.clone());
        new
    }

    pub fn forget(&mut self, id: &str) {
        self.0.retain(|known| known.id != id);
    }
}

pub(crate) fn random_id() -> String {
    format!("{:016x}", RandomState::new().hash_one(()))
}
