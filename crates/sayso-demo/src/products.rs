//! What the shop sells.

use crate::money::Pence;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Product<Text = String> {
    /// Names it in addresses, and its picture in `pictures.svg`.
    pub slug: Text,
    pub name: Text,
    pub category: &'static str,
    pub price: Pence,
    pub stock: u32,
    pub description: &'static str,
}

impl Product {
    /// What a shop sells until a test says otherwise.
    pub fn usual() -> Vec<Self> {
        let owned = |&Product { slug, name, category, price, stock, description }: &Product<&str>| Product {
            slug: slug.into(),
            name: name.into(),
            category,
            price,
            stock,
            description,
        };
        PRODUCTS.iter().map(owned).collect()
    }
}

pub(crate) const CATEGORIES: &[&str] = &["Charts", "Field kit", "Optics"];

/// In the order in which they are featured.
const PRODUCTS: &[Product<&str>] = &[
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
