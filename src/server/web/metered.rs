//! A TCP stream that counts what it has read of a request against its address's memory. The
//! libraries keep their buffers at their largest, so the count never falls.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;

use crate::server::node::{Gauge, Payer};

/// Buffers hold this much anyway.
const USUAL: usize = 4_096;
/// A request may be in a buffer, joined up from its frames, and parsed, all at once.
const COPIES: usize = 3;

pub struct Metered {
    pub tcp: TcpStream,
    payer: Arc<Payer>,
    unanswered: usize,
    gauge: Gauge,
}

impl Metered {
    pub fn new(tcp: TcpStream, payer: Arc<Payer>) -> Self {
        Self { tcp, payer, unanswered: 0, gauge: Gauge::default() }
    }

    /// What has been read is done with. Writing through this says so too, as a response does.
    pub fn next_request(&mut self) {
        self.unanswered = 0;
    }

    /// For bytes that were no part of a request.
    pub fn discount(&mut self, bytes: usize) {
        self.unanswered = self.unanswered.saturating_sub(bytes);
    }
}

impl AsyncRead for Metered {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        let (Self { tcp, payer, unanswered, gauge }, before) = (&mut *self, buffer.filled().len());
        ready!(Pin::new(tcp).poll_read(context, buffer))?;
        *unanswered += buffer.filled().len() - before;
        if *unanswered > USUAL {
            gauge.raise(payer, COPIES * *unanswered, false);
        }
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for Metered {
    fn poll_write(
        self: Pin<&mut Self>,
        context: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(context, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        slices: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        self.next_request();
        Pin::new(&mut self.tcp).poll_write_vectored(context, slices)
    }

    /// So that hyper writes a response from its own bytes, and not from a copy.
    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.tcp).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.tcp).poll_shutdown(context)
    }
}
