//! One WebSocket: frames in, the client's queue out, and heartbeats, all on one small task.

use std::collections::VecDeque;
use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::task::{Context, Poll, Wake, Waker, ready};
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use tokio::io::AsyncWriteExt;
use tokio::time::{Instant, Sleep, sleep, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::CloseFrame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::{Error, Message as Frame};

use super::listener::hang_up;
use super::wire::Wire;
use super::{Site, wire};
use crate::catalogue::say;
use crate::server::metrics::Counted;
use crate::server::node::limits::SOCKETS;
use crate::server::node::{CloseReason, Payer};
use crate::server::protocol::{Message, Problem};
use crate::server::session::{Session, Work};

const HEARTBEAT: Duration = Duration::from_secs(10);
/// A link is dead when this many heartbeats have passed in silence. Nothing is read from a peer
/// whose queue is full, so this also ends one that has stopped reading.
const SILENT_BEATS: u8 = 3;
/// Frames read before other sockets get a turn.
const FRAMES_PER_TURN: usize = 16;
/// Frames that may wait behind a request at work. After a longer one, nothing more is read.
const MOST_HELD: usize = 16;
const LONGEST_HELD: usize = 1_024;
const CONTROL_HEAD: usize = 6;
const CLOSING_WAIT: Duration = Duration::from_secs(2);

pub type Stream = WebSocketStream<Wire>;
type Received = Option<Result<Frame, Error>>;

enum Ending {
    Dead,
    ClosedByPeer,
    Dismissed(CloseReason),
    Refused(Box<Problem>, CloseCode),
    Broken(CloseCode),
}

pub async fn run(site: &Site, stream: &mut Stream, payer: Arc<Payer>) {
    let _counted = Counted::new(&site.services.node.metrics.sockets);
    let address = payer.address;
    let ending = match site
        .services
        .node
        .budget
        .open(SOCKETS, address)
        .map_err(|full| Box::new(address.explain(full)))
    {
        Ok(_permit) => converse(site, stream, payer).await,
        // A browser cannot see why an upgrade was refused, so it is accepted and then told.
        Err(problem) => Ending::Refused(problem, CloseCode::Again),
    };
    let _ = Box::pin(async { timeout(CLOSING_WAIT, close(site, stream, ending)).await }).await;
}

async fn converse(site: &Site, stream: &mut Stream, payer: Arc<Payer>) -> Ending {
    let mut unwelcome = pin!(site.services.readiness.welcome().cancelled_owned());
    let mut socket = Socket {
        stream,
        session: Session::new(site.services.clone(), payer),
        work: None,
        held: VecDeque::new(),
        heartbeat: pin!(sleep(HEARTBEAT)),
        silent_beats: 0,
        ping_due: false,
        ping: None,
        unflushed: false,
        is_drained: false,
    };
    let alarm = Arc::new(Alarm {
        has_rung: true.into(),
        task: poll_fn(|context| Poll::Ready(context.waker().clone())).await,
    });
    poll_fn(|context| {
        if alarm.has_rung.swap(false, Acquire) {
            let waker = Waker::from(alarm.clone());
            let context = &mut Context::from_waker(&waker);
            if unwelcome.as_mut().poll(context).is_ready() {
                socket.session.client().dismiss(CloseReason::Reconnect);
            }
            if socket.session.client().payer.plug.poll_pulled(context).is_ready()
                || socket.poll_silence(context).is_ready()
            {
                return Poll::Ready(Ending::Dead);
            }
        }
        socket.poll(context)
    })
    .await
}

/// Wakes a socket's task for what is rare, so that other wakings need not look for that.
struct Alarm {
    has_rung: AtomicBool,
    task: Waker,
}

impl Wake for Alarm {
    fn wake(self: Arc<Self>) {
        self.has_rung.store(true, Release);
        self.task.wake_by_ref();
    }
}

struct Socket<'a> {
    stream: &'a mut Stream,
    session: Session,
    /// The request that must finish before the next begins.
    work: Option<Work>,
    /// What was read meanwhile, in looking for frames that need not wait.
    held: VecDeque<Received>,
    heartbeat: Pin<&'a mut Sleep>,
    silent_beats: u8,
    ping_due: bool,
    /// The last ping's payload, and when it was sent.
    ping: Option<([u8; 4], Instant)>,
    unflushed: bool,
    /// Whether the library has nothing left to parse, or to send.
    is_drained: bool,
}

impl Socket<'_> {
    fn poll_silence(&mut self, context: &mut Context) -> Poll<()> {
        while self.heartbeat.as_mut().poll(context).is_ready() {
            self.silent_beats += 1;
            if self.silent_beats >= SILENT_BEATS {
                return Poll::Ready(());
            }
            self.ping_due = true;
            self.heartbeat.as_mut().reset(Instant::now() + HEARTBEAT);
        }
        Poll::Pending
    }

    fn poll(&mut self, context: &mut Context) -> Poll<Ending> {
        for _ in 0..FRAMES_PER_TURN {
            self.work.take_if(|work| work.as_mut().poll(context).is_ready());
            // What a peer asked for before it hung up is still done, though it cannot be answered.
            let is_ending = self
                .held
                .back()
                .is_some_and(|last| !matches!(last, Some(Ok(Frame::Text(_) | Frame::Binary(_)))));
            if !is_ending && let Poll::Ready(Err(_)) = self.poll_write(context) {
                return Poll::Ready(Ending::Dead);
            }
            if let Some(close_reason) = self.session.client().close_reason() {
                return Poll::Ready(Ending::Dismissed(close_reason));
            }
            if !is_ending && !self.session.client().may_ask() {
                return Poll::Pending;
            }
            let frame = match (&self.work, self.held.is_empty()) {
                (None, false) => self.held.pop_front().flatten(),
                (None, true) => ready!(self.poll_read(context)),
                (Some(_), _) if is_ending || !self.may_read_ahead() => return Poll::Pending,
                (Some(_), _) => match ready!(self.poll_read(context)) {
                    frame if self.may_overtake(&frame) => frame,
                    frame => {
                        self.held.push_back(frame);
                        continue;
                    }
                },
            };
            if let Some(ending) = self.receive(frame) {
                return Poll::Ready(ending);
            }
        }
        context.waker().wake_by_ref();
        Poll::Pending
    }

    /// Most wakings are for a write, and asking the library costs more than asking the socket.
    fn poll_read(&mut self, context: &mut Context) -> Poll<Received> {
        if self.is_drained {
            let _ = ready!(self.stream.get_mut().tcp().poll_read_ready(context));
        }
        let frame = self.stream.poll_next_unpin(context);
        // A control frame may come between the parts of a message, and so does not end one.
        match &frame {
            Poll::Ready(Some(Ok(Frame::Text(_) | Frame::Binary(_)))) => {
                self.stream.get_mut().stream.next_request()
            }
            Poll::Ready(Some(Ok(control))) => {
                self.stream.get_mut().stream.discount(CONTROL_HEAD + control.len())
            }
            _ => {}
        }
        self.is_drained = frame.is_pending() && self.stream.get_ref().is_flushed();
        frame
    }

    fn may_read_ahead(&self) -> bool {
        let is_long =
            |last: &Received| matches!(last, Some(Ok(frame)) if frame.len() > LONGEST_HELD);
        !self.session.is_greeting()
            && self.held.len() < MOST_HELD
            && !self.held.back().is_some_and(is_long)
    }

    fn may_overtake(&self, frame: &Received) -> bool {
        match frame {
            Some(Ok(Frame::Text(text))) => {
                let held = self.held.iter().flatten().flatten();
                Session::may_overtake(text, held.filter_map(|frame| frame.to_text().ok()))
            }
            frame => matches!(frame, Some(Ok(Frame::Ping(_) | Frame::Pong(_)))),
        }
    }

    /// Writes all that is queued, and a ping if one is due.
    fn poll_write(&mut self, context: &mut Context) -> Poll<std::io::Result<()>> {
        let (client, waker) = (self.session.client(), context.waker());
        let next = || {
            let frame = match client.next_message(waker) {
                Some(message) => wire::Frame::text(message),
                None if std::mem::take(&mut self.ping_due) | client.take_lag_request() => {
                    let (payload, _) = self.ping.insert((rand::random(), Instant::now()));
                    wire::Frame::ping(payload)
                }
                None => return None,
            };
            self.unflushed = true;
            Some(frame)
        };
        ready!(self.stream.get_mut().poll_send(&mut Context::from_waker(waker), next))?;
        if std::mem::take(&mut self.unflushed) {
            self.session.catch_up();
        }
        Poll::Ready(Ok(()))
    }

    fn receive(&mut self, frame: Received) -> Option<Ending> {
        self.silent_beats = 0;
        match frame {
            Some(Ok(Frame::Text(text))) => {
                // A frame that overtakes makes no work of its own.
                self.work = self.session.receive(&text).or(self.work.take());
            }
            Some(Ok(Frame::Binary(_))) => {
                self.session.reject(Problem::bad_message(say!("error.binary_frame")));
            }
            Some(Ok(Frame::Close(_))) => return Some(Ending::ClosedByPeer),
            Some(Ok(control)) => {
                // A control frame cannot be refused, but too many of them close the socket.
                let _ = self.session.count_frame();
                let answers = |ping: &mut ([u8; 4], _)| matches!(&control, Frame::Pong(pong) if **pong == ping.0);
                if let Some((_, sent)) = self.ping.take_if(answers) {
                    self.session.client().set_lag(sent.elapsed().as_millis() as i64);
                }
            }
            Some(Err(Error::Capacity(_))) => {
                return Some(Ending::Refused(Box::new(Problem::too_large()), CloseCode::Size));
            }
            Some(Err(Error::Utf8(_))) => return Some(Ending::Broken(CloseCode::Invalid)),
            Some(Err(Error::Protocol(_))) => return Some(Ending::Broken(CloseCode::Protocol)),
            Some(Err(_)) | None => return Some(Ending::Dead),
        }
        None
    }
}

async fn close(site: &Site, stream: &mut Stream, ending: Ending) -> Result<(), Error> {
    let (code, reason) = match ending {
        Ending::Dead => return Ok(()),
        Ending::ClosedByPeer => {
            stream.flush().await?;
            return Ok(stream.get_mut().flush().await?);
        }
        Ending::Dismissed(CloseReason::SignedOut) => (CloseCode::Normal, "signed out"),
        Ending::Dismissed(CloseReason::Reconnect) => (CloseCode::Restart, "please reconnect"),
        Ending::Dismissed(CloseReason::Flooding) => (CloseCode::Policy, "too many requests"),
        Ending::Broken(code) => (code, "malformed frame"),
        Ending::Refused(problem, code) => {
            site.services.node.metrics.refused(problem.code);
            let reason = problem.limit.unwrap_or("message too large");
            stream.feed(Frame::Text(Message::Error(*problem).encode())).await?;
            (code, reason)
        }
    };
    stream.close(Some(CloseFrame { code, reason: reason.into() })).await?;
    Ok(hang_up(stream.get_mut().tcp()).await.map(drop)?)
}
