//! The WebSocket to a remote browser, relayed so that it reads and writes like a local browser's pipe.
//!
//! A machine that is switched off closes no socket. So a quiet browser is asked a harmless question now and then, which
//! also keeps a Grid from ending the session as idle, and one that stays silent counts as gone.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader, DuplexStream};
use tokio::net::TcpStream;
use tokio::sync::{Notify, oneshot};
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Error, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_tls_with_config};
use url::Url;

use super::grid::Lease;
use super::http::without_credentials;
use super::trust;
use crate::options::Endpoint;

/// A service may start its browser only when it is called.
const OPEN_PATIENCE: Duration = Duration::from_secs(60);
/// For a host that a server advertises, which may swallow every packet.
const GUESS_PATIENCE: Duration = Duration::from_secs(5);
const CLOSE_PATIENCE: Duration = Duration::from_secs(2);
const BEAT: Duration = Duration::from_secs(1);
/// After so many beats of silence others are asked about the browser, and after so many it is given up.
const DOUBTFUL_BEATS: u32 = 3;
const SILENT_BEATS: u32 = 20;
/// No call has this id, so the answer is passed over.
const QUESTION: &str = r#"{"id":0,"method":"Browser.getVersion"}"#;
const LARGEST_MESSAGE: usize = 256 << 20;

pub(super) type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

/// Dropping it closes the socket, upon which the browser disposes of sayso's contexts, and ends a Grid's session.
pub(crate) struct Line {
    open: oneshot::Sender<()>,
    relay: JoinHandle<()>,
    lease: Option<Lease>,
}

impl Line {
    pub(super) fn holding(self, lease: Lease) -> Self {
        Self { lease: Some(lease), ..self }
    }

    pub async fn close(self) {
        drop(self.open);
        let _ = self.relay.await;
        drop(self.lease);
    }
}

/// The credentials of `given` go only to its own host and port.
pub(super) async fn open(url: &Url, given: &Endpoint) -> Result<Socket, String> {
    let place = |url: &Url| (url.host_str().map(str::to_owned), url.port_or_known_default());
    let is_given = place(url) == place(&given.0);
    let credentials = given.basic_auth().filter(|_| is_given).or_else(|| Endpoint(url.clone()).basic_auth());
    let connector = trust::for_sockets(url)?;
    let opening = async {
        let mut request = without_credentials(url).as_str().into_client_request()?;
        if let Some(credentials) = credentials {
            request.headers_mut().insert("authorization", credentials.header().expose().parse()?);
        }
        let limit = Some(LARGEST_MESSAGE);
        let config = WebSocketConfig::default().max_message_size(limit).max_frame_size(limit);
        connect_async_tls_with_config(request, Some(config), true, connector).await
    };
    let why = match timeout(if is_given { OPEN_PATIENCE } else { GUESS_PATIENCE }, opening).await {
        Ok(Ok((socket, _))) => return Ok(socket),
        Ok(Err(Error::Http(response))) => format!("HTTP {}", response.status().as_u16()),
        Ok(Err(Error::Io(error))) => error.to_string(),
        Ok(Err(error)) => error.to_string(),
        Err(_) => "it did not answer in time".into(),
    };
    Err(format!("cannot connect to {}: {why}", Endpoint(url.clone())))
}

/// The stream carries messages that each end in a zero byte. It ends when the socket does, and then `ended` is called.
/// `is_lost` may know sooner than time tells that a silent browser has gone.
pub(super) fn relay<Answer: Future<Output = bool> + Send>(
    socket: WebSocketStream<impl AsyncRead + AsyncWrite + Unpin + Send + 'static>,
    is_lost: impl Fn() -> Answer + Send + Sync + 'static,
    ended: impl FnOnce() + Send + 'static,
) -> (Line, DuplexStream) {
    let (messages, ours) = tokio::io::duplex(1 << 18);
    let (open, closed) = oneshot::channel();
    let relay = tokio::spawn(async move {
        let (mut sink, mut source) = socket.split();
        let (commands, mut replies) = tokio::io::split(ours);
        let (silence, question) = (AtomicU32::new(0), Notify::new());
        let writing = async {
            let mut commands = BufReader::new(commands).split(0);
            loop {
                let command = tokio::select! {
                    command = commands.next_segment() => String::from_utf8(command.ok()??).ok()?,
                    () = question.notified() => QUESTION.into(),
                };
                if sink.send(Message::text(command)).await.is_err() {
                    return Some(());
                }
            }
        };
        let reading = async {
            while let Some(Ok(message)) = source.next().await
                && !message.is_close()
            {
                // A hub may go on pinging when the node behind it has gone.
                if message.is_text() || message.is_binary() {
                    silence.store(0, Ordering::Relaxed);
                    replies.write_all(&message.into_data()).await?;
                    replies.write_all(&[0]).await?;
                }
            }
            std::io::Result::Ok(())
        };
        // Beats are counted, not timed, so that a pause of this process is not taken for the browser's silence.
        let listening = async {
            loop {
                sleep(BEAT).await;
                match silence.fetch_add(1, Ordering::Relaxed) {
                    0 => {}
                    1 => question.notify_one(),
                    SILENT_BEATS => return,
                    beats if beats % DOUBTFUL_BEATS == 0 && is_lost().await => return,
                    _ => {}
                }
            }
        };
        tokio::select! {
            _ = writing => {}
            _ = reading => {}
            () = listening => {}
            _ = closed => {}
        }
        drop(replies);
        ended();
        let _ = timeout(CLOSE_PATIENCE, sink.close()).await;
    });
    (Line { open, relay, lease: None }, messages)
}

#[cfg(test)]
mod tests {
    use tokio::io::AsyncReadExt;
    use tokio::time::Instant;
    use tokio_tungstenite::tungstenite::protocol::Role;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn an_idle_browser_is_kept_and_a_silent_one_given_up() {
        assert_eq!(patience_with_silence(false).await, BEAT * (SILENT_BEATS + 1));
        assert_eq!(patience_with_silence(true).await, BEAT * (DOUBTFUL_BEATS + 1));
    }

    async fn patience_with_silence(is_lost: bool) -> Duration {
        let (near, far) = tokio::io::duplex(1 << 16);
        let mut browser = WebSocketStream::from_raw_socket(far, Role::Server, None).await;
        let (release, released) = oneshot::channel();
        let socket = WebSocketStream::from_raw_socket(near, Role::Client, None).await;
        let (_line, mut messages) = relay(socket, move || std::future::ready(is_lost), || release.send(()).unwrap());
        for _ in 0..3 * SILENT_BEATS {
            assert_eq!(browser.next().await.unwrap().unwrap(), Message::text(QUESTION));
            browser.send(Message::text("{}")).await.unwrap();
        }
        let (last_word, mut heard) = (Instant::now(), Vec::new());
        messages.read_to_end(&mut heard).await.unwrap();
        assert_eq!(heard, b"{}\0".repeat(3 * SILENT_BEATS as usize));
        released.await.unwrap();
        last_word.elapsed()
    }
}
