//! [`Session`]: all that the shop remembers of one browser. No session can affect another.

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use tokio::sync::Mutex;

use crate::money::Pence;
use crate::products::Product;

/// Beyond this many sessions, the oldest is forgotten.
const MAX_SESSIONS: usize = 1000;

pub(crate) struct Session {
    pub is_signed_in: bool,
    /// The page that asked for a sign-in.
    pub wanted: Option<&'static str>,
    pub basket: Vec<Line>,
    pub has_voucher: bool,
    /// Newest first.
    pub orders: Vec<Order>,
    /// For the next page to show.
    pub toast: Option<Toast>,
}

#[derive(Clone, Copy)]
pub(crate) struct Line {
    pub product: &'static Product,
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
        Self {
            is_signed_in: false,
            wanted: None,
            basket: Vec::new(),
            has_voucher: false,
            orders: vec![Order { number: 7301, items: 2, total: Pence(3195), address, status: "Delivered" }],
            toast: None,
        }
    }

    /// How many things are in the basket.
    pub fn items(&self) -> u32 {
        self.basket.iter().map(|line| line.quantity).sum()
    }
}

/// The sessions by their cookies, oldest first.
#[derive(Default)]
pub(crate) struct Sessions(VecDeque<(String, Arc<Mutex<Session>>)>);

impl Sessions {
    /// The session with this id, else a new one with a new id.
    pub fn open(&mut self, id: Option<&str>) -> (String, Arc<Mutex<Session>>) {
        if let Some(known) = self.0.iter().find(|(known, _)| Some(known.as_str()) == id) {
            return known.clone();
        }
        if self.0.len() == MAX_SESSIONS {
            self.0.pop_front();
        }
        let new = (format!("{:016x}", RandomState::new().hash_one(())), Arc::new(Mutex::new(Session::seeded())));
        self.0.push_back(new.clone());
        new
    }
}
