"""Real programs on free loopback ports, which end with the test class that started them."""

import os
import socket
import subprocess
import tempfile
import time
import unittest
import urllib.request
from collections.abc import Callable, Mapping
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DEPLOY = ROOT / "deploy"

_given_ports: set[int] = set()


def free_port() -> int:
    while True:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port: int = probe.getsockname()[1]
        if port not in _given_ports:
            _given_ports.add(port)
            return port


def free_address() -> str:
    return f"127.0.0.1:{free_port()}"


def environment(variables: Mapping[str, str] | None = None) -> dict[str, str]:
    """The caller's, without whatever would point a program at something of the caller's own."""
    foreign = ("POSEWIRE_", "COMPOSE_", "KUBE", "HELM_", "ETCD_", "REDIS", "DOCKER_")
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(foreign) and not name.lower().endswith("_proxy")
    }
    return kept | {"DOCKER_HOST": "unix:///nonexistent"} | dict(variables or {})


def attempt(
    *words: str | Path, stdin: str = "", variables: Mapping[str, str] | None = None
) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        words, input=stdin, env=environment(variables), capture_output=True, text=True, timeout=120
    )


def run(*words: str | Path, stdin: str = "", variables: Mapping[str, str] | None = None) -> str:
    """The output of a command that must succeed."""
    done = attempt(*words, stdin=stdin, variables=variables)
    if done.returncode != 0:
        raise AssertionError(f"{words[0]} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def get(url: str) -> str:
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(url, timeout=30) as reply:
        return str(reply.read().decode())


def eventually(condition: Callable[[], object]) -> bool:
    deadline = time.monotonic() + 90
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.2)
    return True


class Process:
    def __init__(self, words: list[str], variables: Mapping[str, str], folder: Path) -> None:
        self._log = folder / "log"
        with self._log.open("w") as log:
            self._child = subprocess.Popen(
                words,
                env=environment(variables),
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def log(self) -> str:
        return self._log.read_text()

    def await_until(self, is_ready: Callable[[], object]) -> None:
        ready = eventually(lambda: self._child.poll() is not None or is_ready())
        if not ready or self._child.poll() is not None:
            raise AssertionError(f"{self._child.args!r} did not start:\n{self.log()}")

    def await_log(self, text: str) -> None:
        self.await_until(lambda: text in self.log())

    def kill(self) -> None:
        self._child.kill()
        self._child.wait()


class ProcessTest(unittest.TestCase):
    @classmethod
    def new_folder(cls) -> Path:
        return Path(cls.enterClassContext(tempfile.TemporaryDirectory(prefix="posewire-")))

    @classmethod
    def start(cls, *words: str | Path, variables: Mapping[str, str] | None = None) -> Process:
        """Runs it in a new folder."""
        process = Process([str(word) for word in words], variables or {}, cls.new_folder())
        cls.addClassCleanup(process.kill)
        return process
