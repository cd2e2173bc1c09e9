//! Whose certificates a remote browser's address may have: the public authorities', or those in `SSL_CERT_FILE`.

use std::sync::Arc;

use rustls::crypto::CryptoProvider;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, RootCertStore};
use tokio_tungstenite::Connector;
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use url::Url;

fn own_roots(url: &Url) -> Result<Option<Vec<CertificateDer<'static>>>, String> {
    let is_secure = ["https", "wss"].contains(&url.scheme());
    let Some(file) = std::env::var_os("SSL_CERT_FILE").filter(|file| is_secure && !file.is_empty()) else {
        return Ok(None);
    };
    let roots = CertificateDer::pem_file_iter(&file).and_then(Iterator::collect);
    roots.map(Some).map_err(|error| format!("cannot read SSL_CERT_FILE, {}: {error}", file.display()))
}

fn crypto() -> Arc<CryptoProvider> {
    #[allow(deprecated, reason = "the other provider is far slower to build")]
    Arc::new(rustls::crypto::ring::default_provider())
}

pub(super) fn for_requests(url: &Url) -> Result<TlsConfig, String> {
    let roots = own_roots(url)?
        .map_or(RootCerts::WebPki, |roots| roots.iter().map(|root| Certificate::from_der(root).to_owned()).into());
    Ok(TlsConfig::builder().unversioned_rustls_crypto_provider(crypto()).root_certs(roots).build())
}

/// With none, the socket trusts the public authorities.
pub(super) fn for_sockets(url: &Url) -> Result<Option<Connector>, String> {
    let Some(roots) = own_roots(url)? else { return Ok(None) };
    let mut store = RootCertStore::empty();
    store.add_parsable_certificates(roots);
    let config = ClientConfig::builder_with_provider(crypto()).with_safe_default_protocol_versions();
    let config = config.map_err(|error| error.to_string())?.with_root_certificates(store).with_no_client_auth();
    Ok(Some(Connector::Rustls(Arc::new(config))))
}
