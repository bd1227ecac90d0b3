"""Today's programs, as found on the PATH."""

import json
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from dataclasses import dataclass
from pathlib import Path

from processes import Process, attempt, run
from release import Release

ROLES = ("admin", "writer", "read-only")


def token_of(role: str) -> str:
    return f"{role}-0123456789abcdef"


def behavior_version() -> int:
    return int(json.loads(run("posewire", "version", "--json"))["behavior_version"])


@dataclass
class Server:
    address: str
    metrics_address: str

    def posewire(self, line: str) -> subprocess.CompletedProcess[str]:
        """Runs a command line as this server's admin."""
        variables = {"POSEWIRE_SERVER": self.address, "POSEWIRE_TOKEN": token_of("admin")}
        return attempt("posewire", *shlex.split(line), variables=variables)


@contextmanager
def new_server(release: Release) -> Iterator[Server]:
    """An empty server on loopback. Meanwhile the working folder is a copy of the release's."""
    with tempfile.TemporaryDirectory(prefix="posewire-") as scratch, chdir(scratch):
        shutil.copytree(release.folder, scratch, dirs_exist_ok=True)
        Path("tokens").write_text("".join(f"{role} {role} {token_of(role)}\n" for role in ROLES))
        # With this interval a checkpoint is written only when a call asks for one.
        flags = "--listen 127.0.0.1:0 --metrics-listen 127.0.0.1:0 --tokens-file tokens"
        words = ["posewire-server", *flags.split(), "--checkpoint-interval", "3600"]
        process = Process(words, {}, Path(scratch))
        try:
            process.await_log('"serving"')
            entry = json.loads(next(x for x in process.log().splitlines() if '"serving"' in x))
            yield Server(entry["address"], entry["metrics_address"])
        finally:
            process.kill()
