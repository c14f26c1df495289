//! A socket's TCP stream, and what is yet to be written to it.
//!
//! The WebSocket library would copy each message into a buffer of the socket's own, and keep that
//! at its largest. Here a message is written from the bytes that all its readers share.

use std::collections::VecDeque;
use std::io::{self, IoSlice};
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use bytes::{Buf, Bytes};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::protocol::frame::FrameHeader;
use tokio_tungstenite::tungstenite::protocol::frame::coding::OpCode;

/// Frames in one write.
const BATCH: usize = 4;
const LONGEST_HEAD: usize = 10;

pub struct Wire {
    tcp: TcpStream,
    unsent: VecDeque<Frame>,
}

/// What is left of one.
struct Frame {
    head: [u8; LONGEST_HEAD],
    head_from: usize,
    body: Bytes,
}

impl Wire {
    pub fn new(tcp: TcpStream) -> Self {
        Self { tcp, unsent: VecDeque::new() }
    }

    pub fn tcp(&mut self) -> &mut TcpStream {
        &mut self.tcp
    }

    pub fn is_flushed(&self) -> bool {
        self.unsent.is_empty()
    }

    /// Writes frames until there are no more.
    pub fn poll_send(
        &mut self,
        context: &mut Context,
        mut next: impl FnMut() -> Option<(OpCode, Bytes)>,
    ) -> Poll<io::Result<()>> {
        loop {
            while self.unsent.len() < BATCH
                && let Some((opcode, body)) = next()
            {
                self.unsent.push_back(Frame::new(opcode, body));
            }
            if self.unsent.is_empty() {
                self.unsent = VecDeque::new();
                return Poll::Ready(Ok(()));
            }
            ready!(self.poll_write_some(context))?;
        }
    }

    fn poll_write_some(&mut self, context: &mut Context) -> Poll<io::Result<()>> {
        let mut slices = [[IoSlice::new(&[]); 2]; BATCH];
        for (frame, slices) in self.unsent.iter().zip(&mut slices) {
            *slices = [&frame.head[frame.head_from..], &frame.body].map(IoSlice::new);
        }
        let slices = slices[..self.unsent.len()].as_flattened();
        let mut written = ready!(Pin::new(&mut self.tcp).poll_write_vectored(context, slices))?;
        if written == 0 {
            return Poll::Ready(Err(io::ErrorKind::WriteZero.into()));
        }
        while self.unsent.pop_front_if(|frame| frame.advance(&mut written)).is_some() {}
        Poll::Ready(Ok(()))
    }
}

impl Frame {
    fn new(opcode: OpCode, body: Bytes) -> Self {
        let header = FrameHeader { opcode, ..FrameHeader::default() };
        let (mut head, length) = ([0; LONGEST_HEAD], body.len() as u64);
        let head_from = LONGEST_HEAD - header.len(length);
        header.format(length, &mut &mut head[head_from..]).expect("its length is known");
        Self { head, head_from, body }
    }

    /// Takes its share of `written`. True if nothing of it is left.
    fn advance(&mut self, written: &mut usize) -> bool {
        let of_head = (LONGEST_HEAD - self.head_from).min(*written);
        let of_body = self.body.len().min(*written - of_head);
        self.head_from += of_head;
        self.body.advance(of_body);
        *written -= of_head + of_body;
        self.head_from == LONGEST_HEAD && self.body.is_empty()
    }
}

impl AsyncRead for Wire {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.tcp).poll_read(context, buffer)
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
        self.unsent.push_back(Frame { head: [0; LONGEST_HEAD], head_from: LONGEST_HEAD, body });
        Poll::Ready(Ok(frames.len()))
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        self.poll_send(context, || None)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        ready!(self.as_mut().poll_flush(context))?;
        Pin::new(&mut self.tcp).poll_shutdown(context)
    }
}
