//! A loopback link that a test can break.

use std::net::SocketAddr;

use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::Runtime;
use tokio::sync::watch;

pub struct Relay {
    pub address: SocketAddr,
    is_up: watch::Sender<bool>,
    _runtime: Runtime,
}

impl Relay {
    /// When it is down, a `silent` link swallows everything, and any other closes its connections.
    pub fn to(target: SocketAddr, silent: bool) -> Self {
        let runtime = Runtime::new().unwrap();
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let (address, (is_up, state)) = (listener.local_addr().unwrap(), watch::channel(true));
        runtime.spawn(async move {
            while let Ok((near, _)) = listener.accept().await {
                tokio::spawn(carry(near, target, state.clone(), silent));
            }
        });
        Self { address, is_up, _runtime: runtime }
    }

    pub fn set_up(&self, is_up: bool) {
        self.is_up.send_replace(is_up);
    }
}

async fn carry(
    mut near: TcpStream,
    target: SocketAddr,
    mut is_up: watch::Receiver<bool>,
    silent: bool,
) {
    let Ok(mut far) = TcpStream::connect(target).await else { return };
    let _ = (near.set_nodelay(true), far.set_nodelay(true));
    tokio::select! {
        biased;
        _ = is_up.wait_for(|&is_up| !is_up) => {}
        _ = tokio::io::copy_bidirectional(&mut near, &mut far) => return,
    }
    if silent {
        let _ = is_up.wait_for(|&is_up| is_up).await;
    }
}
