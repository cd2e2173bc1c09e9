//! [`Shop`]: the running server, its routes, and the cookie that ties a request to its session.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::HeaderValue;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE, COOKIE, SET_COOKIE};
use axum::middleware::{self, Next};
use axum::response::Response;
use axum::routing::{get, post};
use tokio::net::TcpListener;
use tokio::sync::{Mutex, oneshot};

use crate::pages::{self, Visitor, account, basket, catalogue, orders};
use crate::session::{Known, Sessions};
use crate::{Bug, backstage};

const ASSETS: &[(&str, &str, &str)] = &[
    ("/shop.css", "text/css; charset=utf-8", include_str!("../assets/shop.css")),
    ("/shop.js", "text/javascript; charset=utf-8", include_str!("../assets/shop.js")),
    ("/pictures.svg", "image/svg+xml", include_str!("../assets/pictures.svg")),
];

/// A running shop. It stops when dropped.
#[derive(Debug)]
pub struct Shop {
    address: SocketAddr,
    _stop: oneshot::Sender<()>,
}

impl Shop {
    /// Such as `http://127.0.0.1:8080`.
    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }
}

/// Serves the shop on 127.0.0.1 with these bugs on, as a task of the current runtime. Port 0 takes any free port.
pub async fn serve(port: u16, bugs: &[&'static Bug]) -> io::Result<Shop> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
    let address = listener.local_addr()?;
    // Browsers share cookies among the ports of a host.
    let [cookie, store_cookie] = ["perseid", "perseid-store"].map(|name| format!("{name}-{}=", address.port()));
    let router = router(Arc::new(Shared { bugs: bugs.into(), cookie, store_cookie, sessions: Mutex::default() }));
    let (stop, stopped) = oneshot::channel();
    let server = axum::serve(listener, router).with_graceful_shutdown(async { stopped.await.unwrap_or(()) });
    tokio::spawn(server.into_future());
    Ok(Shop { address, _stop: stop })
}

pub(crate) struct Shared {
    bugs: Arc<[&'static Bug]>,
    /// The session cookie, up to its value.
    cookie: String,
    /// The cookie that puts a test's store in place of the session's own data.
    pub store_cookie: String,
    pub sessions: Mutex<Sessions>,
}

fn router(shared: Arc<Shared>) -> Router {
    let pages = Router::new()
        .route("/", get(catalogue::list))
        .route("/products/{slug}", get(catalogue::product))
        .route("/basket", get(basket::show).post(basket::apply_voucher))
        .route("/basket/{slug}/add", post(basket::add))
        .route("/basket/{slug}/update", post(basket::update))
        .route("/basket/{slug}/remove", post(basket::remove))
        .route("/sign-in", get(account::form).post(account::sign_in))
        .route("/sign-out", post(account::sign_out))
        .route("/checkout", get(orders::checkout).post(orders::place))
        .route("/orders", get(orders::history))
        .route("/orders/{number}", get(orders::confirmation))
        .fallback(pages::not_found)
        .layer(middleware::from_fn_with_state(Arc::clone(&shared), with_session))
        .merge(backstage::routes().with_state(shared));
    ASSETS.iter().fold(pages, |router, &(path, media_type, content)| {
        router.route(path, get(move || async move { ([(CONTENT_TYPE, media_type)], content) }))
    })
}

async fn with_session(State(shared): State<Arc<Shared>>, mut request: Request, next: Next) -> Response {
    let headers = request.headers().get_all(COOKIE).into_iter().filter_map(|header| header.to_str().ok());
    let pairs: Vec<String> = headers.flat_map(|header| header.split(';')).map(|pair| pair.trim().to_owned()).collect();
    let mut sessions = shared.sessions.lock().await;
    let [own, store] = [&shared.cookie, &shared.store_cookie]
        .map(|name| pairs.iter().find_map(|pair| sessions.find(pair.strip_prefix(name)?)));
    let Known { id, session, customer } = own.unwrap_or_else(|| sessions.open());
    drop(sessions);
    let session = store.map_or(session, |store| store.session);
    request.extensions_mut().insert(Visitor { session, customer, bugs: Arc::clone(&shared.bugs) });

    let mut response = next.run(request).await;
    if let Ok(cookie) = format!("{}{id}; Path=/; HttpOnly; SameSite=Lax", shared.cookie).parse() {
        response.headers_mut().insert(SET_COOKIE, cookie);
    }
    response.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response
}
