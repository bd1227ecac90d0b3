#!/usr/bin/env python3
"""Runs clang-tidy on the given C++ files, a folder at a time.

Nearly all of clang-tidy's time goes on library headers, so a folder's sources are joined into one
translation unit that reads them once. They are concatenated, not included, because some checks look
only at the main file. Findings are mapped back to the real file and line, and cached by the content
of everything that the unit reads.
"""

from __future__ import annotations

import argparse
import bisect
import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

CLANG = "clang++-19"
CLANG_TIDY = "clang-tidy-19"
ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
FINDING_START = re.compile(r"^(?=\S+:\d+:\d+: (?:warning|error): )", re.MULTILINE)
EXCERPT_LINE_NUMBER = re.compile(r"^ *\d+(?= \|)", re.MULTILINE)


@dataclass
class Unit:
    """Files that clang-tidy reads as one. Paths are relative to the project's root."""

    name: str
    sources: list[Path]
    headers: list[Path]
    flags: list[str]

    @property
    def path(self) -> Path:
        return BUILD / "tidy" / (self.name.replace("/", "_") + ".cc")

    def write(self) -> list[int]:
        """Writes the joined file, and returns the line at which each source starts in it."""
        text, starts = "", []
        for source in self.sources:
            starts.append(text.count("\n") + 1)
            text += (ROOT / source).read_text() + "\n"
        text += "".join(f'#include "{header}"\n' for header in self.headers)
        self.path.parent.mkdir(exist_ok=True)
        self.path.write_text(text)
        return starts

    def with_real_locations(self, output: str, starts: list[int]) -> str:
        def locate(match: re.Match[str]) -> str:
            line = int(match[1])
            index = bisect.bisect_right(starts, line) - 1
            return f"{self.sources[index]}:{line - starts[index] + 1}"

        output = re.sub(re.escape(str(self.path)) + r":(\d+)", locate, output)
        output = EXCERPT_LINE_NUMBER.sub(lambda match: " " * len(match[0]), output)
        return output.replace(f"{ROOT}/", "")


def sources_in(compiled: Path) -> list[Path]:
    """The files in one of CMake's batches, or the file itself."""
    if compiled.parent.name != "Unity":
        return [compiled]
    return [Path(name) for name in re.findall(r'#include "(.+)"', compiled.read_text())]


def compile_flags() -> dict[Path, list[str]]:
    """The flags with which the build compiles each of its sources."""
    flags = {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        for source in sources_in(Path(entry["file"])):
            flags[Path(os.path.relpath(source.resolve(), ROOT))] = [
                *words[1 : words.index("-o")],
                "-Wno-unknown-warning-option",
            ]
    return flags


def includes_itself(source: Path) -> bool:
    """Highway compiles a kernel file once for each instruction set, by including it again."""
    return "hwy/foreach_target.h" in (ROOT / source).read_text()


def folder_units(folder: Path, flags: dict[Path, list[str]]) -> list[Unit]:
    sources = sorted(source for source in flags if source.parent == folder)
    alone = [source for source in sources if includes_itself(source)]
    units = [Unit(str(source.with_suffix("")), [source], [], flags[source]) for source in alone]
    if joined := [source for source in sources if source not in alone]:
        headers = [folder / header.name for header in sorted((ROOT / folder).glob("*.h"))]
        headers = [header for header in headers if not header.name.endswith("-inl.h")]
        # A program's main.cc has the flags of its folder's library, and perhaps more.
        widest = max((flags[source] for source in joined), key=len)
        units.append(Unit(str(folder), joined, headers, widest))
    return units


@functools.cache
def file_digest(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


@functools.cache
def linter_digest() -> bytes:
    version = subprocess.run([CLANG, "-dumpversion"], capture_output=True, check=True).stdout
    return version + file_digest(ROOT / ".clang-tidy") + file_digest(Path(__file__))


def cache_key(unit: Unit) -> str:
    """A digest of all that decides the unit's findings, wherever the project is checked out."""
    command = [CLANG, *unit.flags, "-M", "-MG", str(unit.path)]
    rule = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    read = [unit.path, *map(Path, shlex.split(rule.replace("\\\n", " "))[2:])]
    digest = hashlib.sha256(linter_digest())
    digest.update(repr((unit.sources, unit.flags, read)).replace(str(ROOT), "").encode())
    for path in filter(Path.is_file, read):
        digest.update(file_digest(path))
    return digest.hexdigest()


def tidy(unit: Unit, cache: Path) -> list[str]:
    """The unit's findings, each starting with its file's path."""
    starts = unit.write()
    entry = cache / cache_key(unit)
    if not entry.exists():
        began = time.monotonic()
        command = [CLANG_TIDY, "--quiet", str(unit.path), "--", *unit.flags]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        if result.returncode not in (0, 1) or (result.returncode == 1 and not result.stdout):
            sys.exit(f"{CLANG_TIDY} failed on {unit.name}:\n{result.stderr}")
        print(f"{time.monotonic() - began:5.0f} s  {unit.name}", file=sys.stderr)
        draft = entry.with_suffix(f".{os.getpid()}")
        draft.write_text(unit.with_real_locations(result.stdout, starts))
        draft.replace(entry)
    return [finding for finding in FINDING_START.split(entry.read_text()) if finding.strip()]


def concerns(finding: str, files: set[Path]) -> bool:
    """A compiler error counts wherever it is, since it hides the rest of its unit's findings."""
    return Path(finding.partition(":")[0]) in files or "[clang-diagnostic-error]" in finding


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="sources and headers to report on")
    parser.add_argument("--cache", type=Path, required=True, help="folder for earlier results")
    parser.add_argument("--jobs", type=int, default=1, help="units to check at once")
    arguments = parser.parse_args()
    arguments.cache.mkdir(parents=True, exist_ok=True)

    files = {file.resolve().relative_to(ROOT) for file in arguments.files}
    flags = compile_flags()
    folders = sorted({file.parent for file in files})
    units = [unit for folder in folders for unit in folder_units(folder, flags)]
    # The largest go first, so that no core is left with a long one at the end.
    units.sort(key=lambda unit: -len(unit.sources))
    with ThreadPoolExecutor(arguments.jobs) as pool:
        results = list(pool.map(functools.partial(tidy, cache=arguments.cache), units))

    # Several units may see the same finding in a header.
    findings = {f.partition("\n")[0]: f for found in results for f in found if concerns(f, files)}
    for file in files:
        if file.suffix == ".cc" and file not in flags:
            findings[str(file)] = f"{file}: error: no CMake target builds this file\n"
    for _, finding in sorted(findings.items()):
        print(finding, end="")
    return 1 if findings else 0


if __name__ == "__main__":
    sys.exit(main())
