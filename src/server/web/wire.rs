//! A socket's TCP stream, and what is yet to be written to it.
//!
//! The WebSocket library would copy each message into a buffer of the socket's own, and keep that
//! at its largest. Here a message waits as the bytes that all its readers share.

use std::collections::VecDeque;
use std::io::{self, IoSlice};
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use bytes::{Buf, BufMut, Bytes};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::protocol::frame::FrameHeader;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Control, Data, OpCode};

use super::metered::Metered;
use crate::server::node::{Held, Outgoing};

/// Frames in one write.
const BATCH: usize = 4;
const LONGEST_HEAD: usize = 10;
/// Up to this many bytes are copied together, which costs the kernel less than gathering them.
const SHORT: usize = 1_536;

pub struct Wire {
    pub stream: Metered,
    unsent: VecDeque<Frame>,
}

/// What is left of one.
pub struct Frame {
    head: [u8; LONGEST_HEAD],
    head_from: usize,
    body: Bytes,
    ending: Bytes,
    _held: Option<Held>,
}

impl Wire {
    pub fn new(stream: Metered) -> Self {
        Self { stream, unsent: VecDeque::new() }
    }

    pub fn tcp(&mut self) -> &mut TcpStream {
        &mut self.stream.tcp
    }

    pub fn is_flushed(&self) -> bool {
        self.unsent.is_empty()
    }

    /// Writes frames until there are no more.
    pub fn poll_send(
        &mut self,
        context: &mut Context,
        mut next: impl FnMut() -> Option<Frame>,
    ) -> Poll<io::Result<()>> {
        loop {
            let mut frames =
                std::iter::from_fn(|| self.unsent.pop_front().or_else(&mut next)).fuse();
            let mut batch: [_; BATCH] = std::array::from_fn(|_| frames.next());
            if batch[0].is_none() {
                self.unsent = VecDeque::new();
                return Poll::Ready(Ok(()));
            }
            let outcome = self.poll_write_some(context, &batch);
            let mut written = if let Poll::Ready(Ok(written)) = outcome { written } else { 0 };
            batch.iter_mut().for_each(|frame| drop(frame.take_if(|own| own.advance(&mut written))));
            batch.into_iter().rev().flatten().for_each(|frame| self.unsent.push_front(frame));
            if ready!(outcome)? == 0 {
                return Poll::Ready(Err(io::ErrorKind::WriteZero.into()));
            }
        }
    }

    fn poll_write_some(
        &mut self,
        context: &mut Context,
        batch: &[Option<Frame>; BATCH],
    ) -> Poll<io::Result<usize>> {
        let parts = || {
            batch
                .iter()
                .flatten()
                .flat_map(|frame| [&frame.head[frame.head_from..], &frame.body, &frame.ending])
        };
        let (tcp, length) = (Pin::new(&mut self.stream.tcp), parts().map(<[u8]>::len).sum());
        if length > SHORT {
            return tcp.poll_write_vectored(context, &Vec::from_iter(parts().map(IoSlice::new)));
        }
        let mut joined = [0; SHORT];
        let mut room = &mut joined[..];
        parts().for_each(|part| room.put_slice(part));
        tcp.poll_write(context, &joined[..length])
    }
}

impl Frame {
    pub fn text(message: Outgoing) -> Self {
        let length = message.shared_length();
        let mut body = Bytes::from(message.text);
        body.truncate(length);
        Self {
            _held: message.held,
            ..Self::new(OpCode::Data(Data::Text), body, message.ending.into())
        }
    }

    pub fn ping(payload: &[u8]) -> Self {
        Self::new(OpCode::Control(Control::Ping), Bytes::copy_from_slice(payload), Bytes::new())
    }

    fn new(opcode: OpCode, body: Bytes, ending: Bytes) -> Self {
        let header = FrameHeader { opcode, ..FrameHeader::default() };
        let (mut head, length) = ([0; LONGEST_HEAD], (body.len() + ending.len()) as u64);
        let head_from = LONGEST_HEAD - header.len(length);
        header.format(length, &mut &mut head[head_from..]).expect("its length is known");
        Self { head, head_from, body, ending, _held: None }
    }

    /// Takes its share of `written`. True if nothing of it is left.
    fn advance(&mut self, written: &mut usize) -> bool {
        let of_head = (LONGEST_HEAD - self.head_from).min(*written);
        (self.head_from, *written) = (self.head_from + of_head, *written - of_head);
        for part in [&mut self.body, &mut self.ending] {
            let share = part.len().min(*written);
            part.advance(share);
            *written -= share;
        }
        self.head_from == LONGEST_HEAD && self.body.is_empty() && self.ending.is_empty()
    }
}

impl AsyncRead for Wire {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_read(context, buffer)
    }
}

/// For the library's own frames, such as a pong. Each is taken whole, so none is split by a message.
impl AsyncWrite for Wire {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        frames: &[u8],
    ) -> Poll<io::Result<usize>> {
        ready!(self.as_mut().poll_flush(context))?;
        let body = Bytes::copy_from_slice(frames);
        let (head, ending) = ([0; LONGEST_HEAD], Bytes::new());
        self.unsent.push_back(Frame { head, head_from: LONGEST_HEAD, body, ending, _held: None });
        Poll::Ready(Ok(frames.len()))
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        self.poll_send(context, || None)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        ready!(self.as_mut().poll_flush(context))?;
        Pin::new(&mut self.stream.tcp).poll_shutdown(context)
    }
}
