//! Runs a Lastmove server inside another program, on that program's runtime, until Ctrl-C.
//!
//! ```sh
//! cargo run --example embed -- club.db
//! ```

use std::error::Error;
use std::net::Ipv4Addr;

use lastmove::Server;

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let database = std::env::args().nth(1).ok_or("name a database file, such as club.db")?;
    // Port 0 asks for any free port, which is known once the server is bound.
    let settings =
        Server::builder().listen((Ipv4Addr::LOCALHOST, 0)).database(database).chat(false);
    let server = settings.bind().await?;
    println!("The club is open at http://{}", server.local_addr());

    server.run(async { tokio::signal::ctrl_c().await.expect("Ctrl-C can be awaited") }).await;
    println!("The club is closed, and every move is saved.");
    Ok(())
}
