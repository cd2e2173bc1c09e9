//! The shop over HTTP: it works, and each bug breaks the one thing that it is meant to.

use sayso_demo::{BUGS, Shop, serve};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

const ADDRESS: &str = "name=Vera&street=Lane&town=Kielder&postcode=NE48";

/// A browser session that keeps its cookie and follows redirects. Its answers include the status line.
struct Customer {
    host: String,
    cookie: String,
}

impl Customer {
    fn of(shop: &Shop) -> Self {
        Self { host: shop.url().replace("http://", ""), cookie: String::new() }
    }

    async fn send(&mut self, method: &str, path: &str, body: &str) -> String {
        let Self { host, cookie } = &self;
        let request = format!(
            "{method} {path} HTTP/1.1\r\nhost: {host}\r\nconnection: close\r\ncookie: other=1; {cookie}\r\n\
             content-type: application/x-www-form-urlencoded\r\ncontent-length: {}\r\n\r\n{body}",
            body.len()
        );
        let mut stream = TcpStream::connect(host).await.unwrap();
        stream.write_all(request.as_bytes()).await.unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).await.unwrap();
        if let Some(cookie) = between(&answer, "set-cookie: ", ";").first() {
            self.cookie = cookie.to_string();
        }
        match between(&answer, "location: ", "\r").first() {
            Some(location) => Box::pin(self.send("GET", location, "")).await,
            None => answer,
        }
    }

    async fn get(&mut self, path: &str) -> String {
        self.send("GET", path, "").await
    }

    async fn post(&mut self, path: &str, body: &str) -> String {
        self.send("POST", path, body).await
    }

    async fn add(&mut self, slug: &str) -> String {
        self.post(&format!("/basket/{slug}/add"), "").await
    }

    async fn sign_in(&mut self) -> String {
        self.post("/sign-in", "username=vera&password=andromeda-31").await
    }
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> Vec<&'a str> {
    text.split(start).skip(1).filter_map(|rest| rest.split(end).next()).collect()
}

fn total(page: &str) -> Vec<&str> {
    between(page, "<dd class=\"grand\">", "<")
}

fn prices(page: &str) -> Vec<&str> {
    between(page, "class=\"price\">£", "<")
}

/// Whether the behaviour that a bug is meant to break works.
async fn works(bug: &str, mut customer: Customer) -> bool {
    customer.add("night-flask").await;
    match bug {
        "no-voucher-field" => customer.get("/basket").await.contains("Voucher code"),
        "no-sign-out" => customer.sign_in().await.contains("Sign out"),
        "wrong-total" => total(&customer.post("/basket/night-flask/update", "quantity=2").await) == ["£37.50"],
        "prices-sorted-as-text" => {
            let ascending = ["9.95", "12.50", "14.50", "18.75", "22.00", "42.00", "64.00", "189.00"];
            prices(&customer.get("/?sort=low").await) == ascending
        }
        "history-drops-pence" => {
            customer.sign_in().await;
            customer.post("/checkout", ADDRESS).await;
            between(&customer.get("/orders").await, "£", "<") == ["18.75", "31.95"]
        }
        "remove-does-nothing" => customer.post("/basket/night-flask/remove", "").await.contains("basket is empty"),
        "category-ignored" => prices(&customer.get("/?category=Optics").await) == ["64.00", "189.00", "14.50"],
        "wrong-product" => customer.get("/").await.contains("/products/moon-atlas\">Moon atlas"),
        "orders-opens-basket" => customer.sign_in().await.contains("\"/orders\">Orders"),
        "any-password" => customer.post("/sign-in", "username=vera&password=x").await.contains("Wrong username"),
        "stock-ignored" => {
            customer.post("/basket/travel-telescope/update", "quantity=3").await.contains("Only 2 in stock")
        }
        "postcode-optional" => {
            customer.sign_in().await;
            customer.post("/checkout", "name=Vera&street=Lane&town=Kielder").await.contains("Enter a postcode")
        }
        _ => panic!("nothing tests {bug}"),
    }
}

#[tokio::test]
async fn each_bug_breaks_its_own_behaviour_and_no_other() {
    for on in BUGS.iter().map(Some).chain([None]) {
        let shop = serve(0, on.as_slice()).await.unwrap();
        for bug in BUGS {
            assert_eq!(works(bug.id, Customer::of(&shop)).await, on != Some(bug), "{} with {on:?}", bug.id);
        }
    }
}

#[tokio::test]
async fn an_order_goes_from_the_basket_through_sign_in_to_its_confirmation() {
    let shop = serve(0, &[]).await.unwrap();
    let mut customer = Customer::of(&shop);
    customer.add("comet-binoculars").await;
    assert!(customer.add("comet-binoculars").await.contains("\"items\":2"));
    let refused = customer.post("/basket", "code=CLOUDY").await;
    assert!(refused.contains("Unknown voucher") && total(&refused) == ["£128.00"]);
    assert_eq!(total(&customer.post("/basket", "code=CLEARSKY").await), ["£115.20"]);
    assert!(customer.post("/checkout", ADDRESS).await.contains("Welcome back"));
    assert!(customer.sign_in().await.contains("Delivery address"));
    assert_eq!(between(&customer.post("/checkout", "town=Kielder").await, "class=\"error\">", "<").len(), 3);
    let confirmation = customer.post("/checkout", ADDRESS).await;
    assert!(confirmation.contains("7302") && total(&confirmation) == ["£115.20"]);
    assert!(customer.get("/checkout").await.contains("basket is empty"));
    assert!(customer.post("/sign-out", "").await.contains("You have signed out"));
    assert!(customer.get("/orders/7302").await.contains("Welcome back"));
}

#[tokio::test]
async fn search_category_and_sort_combine() {
    let shop = serve(0, &[]).await.unwrap();
    let mut customer = Customer::of(&shop);
    assert_eq!(prices(&customer.get("/?search=MOON&sort=high").await), ["22.00", "14.50"]);
    assert_eq!(prices(&customer.get("/?category=Field+kit&sort=name").await), ["18.75", "12.50", "42.00"]);
    assert!(customer.get("/?search=moon&category=Field+kit").await.contains("Nothing matches"));
}

#[tokio::test]
async fn sessions_share_nothing() {
    let shop = serve(0, &[]).await.unwrap();
    let (mut first, mut second) = (Customer::of(&shop), Customer::of(&shop));
    first.add("red-torch").await;
    first.sign_in().await;
    for (customer, expected) in [(&mut second, false), (&mut first, true)] {
        let basket = customer.get("/basket").await;
        assert_eq!([basket.contains("Red torch"), basket.contains("Hello, Vera")], [expected; 2]);
    }
}

#[tokio::test]
async fn what_a_customer_types_is_escaped() {
    let shop = serve(0, &[]).await.unwrap();
    let mut customer = Customer::of(&shop);
    customer.add("red-torch").await;
    customer.sign_in().await;
    let markup = "%22%3E%3Cmarquee%3E";
    for page in [
        customer.get(&format!("/?search={markup}")).await,
        customer.post("/basket", &format!("code={markup}")).await,
        customer.post("/sign-in", &format!("username={markup}")).await,
        customer.post("/checkout", &format!("name={markup}")).await,
        customer.post("/checkout", &format!("{ADDRESS}{markup}")).await,
    ] {
        assert!(page.contains("marquee") && !page.contains("<marquee"), "{page}");
    }
}

#[tokio::test]
async fn bad_input_is_refused() {
    let shop = serve(0, &[]).await.unwrap();
    let mut customer = Customer::of(&shop);
    customer.add("red-torch").await;
    customer.sign_in().await;
    for quantity in ["0", "-1", "", "two", "1.5", "4294967295", "99999999999999999999"] {
        let page = customer.post("/basket/red-torch/update", &format!("quantity={quantity}")).await;
        assert!(page.contains("role=\"alert\"") && total(&page) == ["£12.50"], "{quantity}");
    }
    for path in ["/nowhere", "/products/nothing", "/orders/1", "/orders/x"] {
        assert!(customer.get(path).await.starts_with("HTTP/1.1 404"), "{path}");
    }
}

#[tokio::test]
async fn the_port_is_held_until_the_shop_is_dropped() {
    let shop = serve(0, &[]).await.unwrap();
    let host = Customer::of(&shop).host;
    let port = host.strip_prefix("127.0.0.1:").unwrap().parse().unwrap();
    assert_eq!(serve(port, &[]).await.unwrap_err().kind(), std::io::ErrorKind::AddrInUse);
    drop(shop);
    let freed = async {
        while serve(port, &[]).await.is_err() {
            tokio::task::yield_now().await;
        }
    };
    tokio::time::timeout(std::time::Duration::from_secs(60), freed).await.unwrap();
}
