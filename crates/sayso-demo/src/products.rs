//! What the shop sells.

use crate::money::Pence;

#[derive(Debug, PartialEq)]
pub(crate) struct Product {
    /// Names it in addresses, and its picture in `pictures.svg`.
    pub slug: &'static str,
    pub name: &'static str,
    pub category: &'static str,
    pub price: Pence,
    pub stock: u32,
    pub description: &'static str,
}

impl Product {
    pub fn find(slug: &str) -> Option<&'static Self> {
        PRODUCTS.iter().find(|product| product.slug == slug)
    }
}

pub(crate) const CATEGORIES: &[&str] = &["Charts", "Field kit", "Optics"];

/// In the order in which they are featured.
pub(crate) const PRODUCTS: &[Product] = &[
    Product {
        slug: "comet-binoculars",
        name: "Comet binoculars",
        category: "Optics",
        price: Pence(6400),
        stock: 12,
        description: "Wide, bright and light enough to hold steady while you sweep the Milky Way.",
    },
    Product {
        slug: "moon-atlas",
        name: "Moon atlas",
        category: "Charts",
        price: Pence(2200),
        stock: 30,
        description: "Every crater worth a visit, on pages that shrug off the dew.",
    },
    Product {
        slug: "red-torch",
        name: "Red torch",
        category: "Field kit",
        price: Pence(1250),
        stock: 40,
        description: "Read your charts without losing your night vision.",
    },
    Product {
        slug: "travel-telescope",
        name: "Travel telescope",
        category: "Optics",
        price: Pence(18900),
        stock: 2,
        description: "Shows the rings of Saturn, and packs into a rucksack with its tripod.",
    },
    Product {
        slug: "star-wheel",
        name: "Star wheel",
        category: "Charts",
        price: Pence(995),
        stock: 50,
        description: "Turn it to the date and the hour to see what is overhead.",
    },
    Product {
        slug: "night-flask",
        name: "Night flask",
        category: "Field kit",
        price: Pence(1875),
        stock: 25,
        description: "Keeps cocoa hot from dusk until dawn.",
    },
    Product {
        slug: "moon-filter",
        name: "Moon filter",
        category: "Optics",
        price: Pence(1450),
        stock: 18,
        description: "Screws into the eyepiece and softens the glare of a full moon.",
    },
    Product {
        slug: "wool-blanket",
        name: "Wool blanket",
        category: "Field kit",
        price: Pence(4200),
        stock: 9,
        description: "For lying on your back and counting meteors.",
    },
];
