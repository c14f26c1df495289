//! A disk that is really full: a small file system in a namespace of the test's own.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use crate::support::*;

/// It lasts until its holder's input is closed.
struct Disk {
    holder: Child,
    database: Database,
}

impl Disk {
    fn new() -> Self {
        let (database, mut holder) = (Database::sqlite(), Command::new("unshare"));
        let script = "mount -t tmpfs -o size=8m tmpfs \"$0\" && echo mounted && exec cat";
        holder.args(["--map-root-user", "--mount", "sh", "-c", script]).arg(database.folder.path());
        let mut holder = holder.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let said = BufReader::new(holder.stdout.take().unwrap()).lines().next();
        assert_eq!(said.expect("a file system is mounted").unwrap(), "mounted");
        Self { holder, database }
    }

    fn lastmove(&self) -> Command {
        let mut command = Command::new("nsenter");
        command.args(["--target", &self.holder.id().to_string(), "--user", "--mount"]);
        command.arg("--preserve-credentials").arg(lastmove().get_program());
        command
    }

    /// Its folder, as seen from outside.
    fn outside(&self) -> String {
        format!("/proc/{}/root{}", self.holder.id(), self.database.folder.path().display())
    }

    fn fill(&self) {
        std::fs::write(self.outside() + "/filler", vec![0; 9 << 20]).unwrap_err();
    }

    fn free(&self) {
        std::fs::remove_file(self.outside() + "/filler").unwrap();
    }

    fn serve(&self) -> Server {
        Server::through(self.lastmove(), self.database.clone(), &[])
    }

    /// Standard error, if it fails.
    fn run(&self, command: &str, place: &str) -> Result<(), String> {
        let arguments = [command, place, "--database", &self.database.location];
        let output = self.lastmove().args(arguments).output().unwrap();
        output.status.success().then_some(()).ok_or(String::from_utf8(output.stderr).unwrap())
    }
}

impl Drop for Disk {
    fn drop(&mut self) {
        self.holder.wait().unwrap();
    }
}

#[test]
#[ignore = "needs unshare, nsenter and user namespaces"]
fn a_server_that_starts_on_a_full_disk_reads_names_it_and_resumes() {
    race(["TERM", "KILL"], |signal| {
        let disk = Disk::new();
        let mut first = disk.serve();
        let mut table = Table::new(&first, marathon(), json!({"clock": clock(600_000, 0)}));
        (0..2).for_each(|_| drop(table.take_one()));
        first.signal(signal);
        first.wait();
        disk.fill();

        let server = disk.serve();
        let mut player = server.again(&table.players[0]);
        assert_eq!(player.about("join", &table.id)["ply"], 2);
        until("the disk is named", || {
            let ready = server.get("/readyz");
            ready.status == 503 && ready.text().contains("The disk that holds the database is full")
        });
        assert!(server.log().contains("the disk is full"));
        assert_eq!(player.play(&table.id, 2, json!({"multiple": 1}))["code"], "unavailable");

        disk.free();
        until("a move lands", || player.play(&table.id, 2, json!({"multiple": 1}))["ply"] == 3);
        let backup = Database::sqlite();
        until("other processes are let in", || disk.run("backup", &backup.location).is_ok());
        assert_eq!(player.about("resign", &table.id)["status"], "finished");
        assert_eq!(Server::on(backup, &[]).find(&table.id)["ply"], 3);
    });
}

#[test]
#[ignore = "needs unshare, nsenter and user namespaces"]
fn a_full_disk_can_be_backed_up_and_spoils_no_backup_or_restore() {
    let (disk, backup) = (Disk::new(), Database::sqlite());
    let mut server = disk.serve();
    let id = Table::new(&server, marathon(), json!({})).id;
    server.signal("TERM");
    server.wait();
    disk.fill();
    disk.run("backup", &backup.location).unwrap();

    let files = || {
        let names = std::fs::read_dir(disk.outside()).unwrap().map(|own| own.unwrap().file_name());
        Vec::from_iter(names.filter(|name| name != "test.db-shm" && name != "test.db-wal"))
    };
    let (before, folder) = (files(), disk.database.folder.path().to_str().unwrap());
    for (command, place) in [("backup", folder), ("restore", &backup.location)] {
        let complaint = disk.run(command, place).unwrap_err();
        assert!(complaint.contains("the disk is full"), "{complaint}");
        assert_eq!(files(), before);
    }
    assert_eq!(disk.serve().find(&id)["status"], "playing");
}
