"""A server process, and what can be read of it from outside."""

import json
import os
import subprocess
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

Json = dict[str, Any]
HOST = "127.0.0.1"
TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class Cost:
    """What one request or command took."""

    seconds: float
    # Of its answer, or of its input if that is larger.
    bytes: int
    peak_bytes: int | None = None


@dataclass(frozen=True)
class Server:
    """A running `lastmove serve`."""

    pid: int
    port: int
    metrics_port: int

    def get(self, path: str, port: int | None = None, post: Json | None = None) -> bytes:
        """The body of a request that must succeed, over a new connection."""
        with closing(HTTPConnection(HOST, port or self.port, TIMEOUT_SECONDS)) as connection:
            connection.request("POST" if post else "GET", path, json.dumps(post) if post else None)
            response = connection.getresponse()
            body = response.read()
        if response.status != 200:
            raise RuntimeError(f"{path} gave {response.status}: {body!r}")
        return body

    def get_json(self, path: str) -> Json:
        """The same, parsed."""
        answer: Json = json.loads(self.get(path))
        return answer

    def metrics(self) -> dict[str, float]:
        """Every sample in /metrics, without the common prefix."""
        lines = self.get("/metrics", self.metrics_port).decode().splitlines()
        samples = (line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
        return {name.removeprefix("lastmove_"): float(value) for name, value in samples}

    def cpu_seconds(self) -> float:
        """User and system time, over all threads."""
        fields = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def resident_bytes(self) -> int:
        """Resident memory, which leaves out the kernel's socket buffers."""
        pages = Path(f"/proc/{self.pid}/statm").read_text().split()[1]
        return int(pages) * os.sysconf("SC_PAGE_SIZE")

    def descriptors(self) -> int:
        """Open files and sockets."""
        return len(os.listdir(f"/proc/{self.pid}/fd"))


@dataclass(frozen=True)
class Bench:
    """Where servers run."""

    binary: Path
    database: Path
    core: int

    @contextmanager
    def serve(self, url: str | None = None) -> Iterator[Server]:
        """Starts a server, waits until it is ready, and stops it. `url` replaces the file."""
        command = ["taskset", "--cpu-list", str(self.core), str(self.binary), "serve"]
        command += ["--listen", f"{HOST}:0", "--database", url or str(self.database)]
        command += ["--metrics-listen", f"{HOST}:0", "--no-rate-limits", "--log", "warn"]
        # A setting left in the environment would change what is measured.
        clean = {k: v for k, v in os.environ.items() if not k.startswith("LASTMOVE_")}
        with running(command, clean, None) as process:
            assert process.stdout is not None
            _, found, port = process.stdout.readline().rpartition(f"http://{HOST}:")
            if not found:
                raise RuntimeError("the server did not start")
            metrics = next(line for line in process.stdout if line.startswith("Metrics"))
            server = Server(process.pid, int(port), int(metrics.split(":")[-1].split("/")[0]))
            server.get("/readyz")
            yield server


@contextmanager
def running(
    command: list[str], environment: dict[str, str] | None, stderr: int | None
) -> Iterator[subprocess.Popen[str]]:
    """A process that does not outlive the block."""
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=stderr, text=True
    ) as process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(TIMEOUT_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()
