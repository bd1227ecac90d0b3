"""What today's programs offer, as lists of lines. A release's lists must stay subsets of them."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from processes import DEPLOY, attempt, get, run
from programs import Server
from release import Release

# A flag, what it takes, and its description with any further lines.
HELP_ENTRY = re.compile(r"^  (?:-\w,)?(--[\w-]+)(?: (\S+))?(.*(?:\n {4}.*)*)", re.MULTILINE)
LIMIT_DEFAULT = re.compile(r"(posewire-server --max-\S+) default (\d+)")


def missing(recorded: list[str], offered: set[str]) -> list[str]:
    """The recorded lines that do not hold today. A limit's default may have risen."""
    limits = {match[1]: int(match[2]) for match in map(LIMIT_DEFAULT.fullmatch, offered) if match}

    def holds(line: str) -> bool:
        if limit := LIMIT_DEFAULT.fullmatch(line):
            return limits.get(limit[1], 0) >= int(limit[2])
        return line in offered

    return [line for line in recorded if not holds(line)]


def flags(server: Server) -> set[str]:
    """Commands, flags, their choices and defaults, and variables."""
    return {
        *_flags_of("posewire"),
        *_flags_of("posewire-server"),
        *_choices_in_refusals(server),
        *(f"posewire ${variable}" for variable in _further_variables(server)),
    }


def _flags_of(*command: str) -> Iterator[str]:
    text, name = run(*command, "--help"), " ".join(command)
    yield name
    yield from (f"{command[0]} ${variable}" for variable in re.findall(r"POSEWIRE_\w+", text))
    for flag, value, rest in HELP_ENTRY.findall(text):
        yield f"{name} {flag}"
        # Its choices and its default are the CPU's.
        if flag == "--simd":
            continue
        if command[0] == "posewire-server":
            kind, _, default = value.partition("=")
        else:
            kind, default = value, _default_in(" ".join(rest.split()), value)
        if default:
            yield f"{name} {flag} default {default}"
        if "|" in kind or "{" in kind:
            choices = re.split(r"[|,]", re.sub(r".*\{|\}.*|:/.*", "", kind))
            yield from (f"{name} {flag} takes {choice}" for choice in choices)
    commands = text.partition("\nCommands:\n")[2].partition("\n\n")[0]
    for subcommand in re.findall(r"^  (\S+)", commands, re.MULTILINE):
        yield from _flags_of(*command, subcommand)


def _default_in(description: str, takes: str) -> str:
    """Its numbers, or the one word that it is. Other wording is for people, and may change."""
    if marked := re.search(r"(\w+) \(the default\)", description):
        return marked[1] if "|" not in takes or marked[1] in takes.split("|") else ""
    stated = description.partition("Default: ")[2]
    return stated if stated.isalpha() else " ".join(re.findall(r"\d[\d.:/]*", stated))


def _choices_in_refusals(server: Server) -> Iterator[str]:
    """Those that help gives only in prose."""
    for line in ("bench --asset walker.gltf --workload", "load --encoding", "schema"):
        command, *rest = line.split()
        name = " ".join(["posewire", command, *rest[-1:]])
        listed = server.posewire(f"{line} ?").stderr.partition('"?"')[2]
        yield from (f"{name} takes {choice}" for choice in re.findall(r'"(\w+)"', listed))


def _further_variables(server: Server) -> Iterator[str]:
    """Those that help does not spell out."""
    assert server.posewire("health").returncode == 0
    for flag in re.findall(r"^  --(t(?:ls|oken)[\w-]*)", run("posewire", "health", "--help"), re.M):
        variable = "POSEWIRE_" + flag.upper().replace("-", "_")
        # A variable that is read makes the check fail.
        variables = {"POSEWIRE_SERVER": server.address, variable: "absent"}
        if attempt("posewire", "health", variables=variables).returncode != 0:
            yield variable
    # A tiny allowance has no memory for a large file.
    Path("large.gltf").write_text(Path("walker.gltf").read_text() + " " * 2**23)
    run("posewire", "info", "large.gltf")
    variable = "POSEWIRE_IMPORT_ALLOWANCE"
    if attempt("posewire", "info", "large.gltf", variables={variable: "1e-6"}).returncode != 0:
        yield variable


def json_keys(release: Release, server: Server) -> set[str]:
    """Runs the release's command lines, each of which must end with its status."""
    keys: set[str] = set()
    for line, status in release.yaml("commands.yaml"):
        done = server.posewire(line)
        assert done.returncode == status, f"{line}: status {done.returncode}\n{done.stderr}"
        words = line.split()
        has_commands = words[0] in ("rigs", "graphs", "sessions", "snapshots", "recordings")
        command = " ".join(["posewire", *words[: 2 if has_commands else 1]])
        for output in done.stdout.splitlines() if "--json" in words else []:
            keys.update(f"{command} {key}" for key in _keys_of(json.loads(output), ""))
    return keys


def _keys_of(value: Any, path: str) -> Iterator[str]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _keys_of(item, f"{path}.{key}")
    elif isinstance(value, list):
        yield f"{path} list"
        for item in value:
            yield from _keys_of(item, f"{path}[]")
    elif value is not None:
        yield f"{path} { {str: 'string', bool: 'boolean'}.get(type(value), 'number')}"


def metrics(server: Server) -> set[str]:
    """Each metric's type and exact set of labels, and each label's values."""
    page = get(f"http://{server.metrics_address}/metrics")
    types = dict(re.findall(r"^# TYPE (\S+) (\S+)", page, re.MULTILINE))
    lines = set()
    for series, label_text in re.findall(
        r"^((?:posewire|process)_\w+)(\{.*\})? ", page, re.MULTILINE
    ):
        name = series if series in types else series.rpartition("_")[0]
        labels = dict(re.findall(r'(\w+)="([^"]*)"', label_text))
        labels.pop("le", None)
        lines.add(f"{name} {types[name]} {{{','.join(sorted(labels))}}}")
        # These values are the build's and the store's own business.
        if name not in ("posewire_build_info", "posewire_store_operation_duration_seconds"):
            lines.update(f"{name} {label}={value}" for label, value in labels.items())
    return lines


def helm_values() -> set[str]:
    """The chart's values, with their defaults."""

    def leaves(value: Any, path: str) -> Iterator[str]:
        if not isinstance(value, dict) or not value:
            yield f"{path} default {json.dumps(value)}"
            return
        for key, item in value.items():
            yield from leaves(item, f"{path}.{key}")

    return set(leaves(yaml.safe_load((DEPLOY / "helm/posewire/values.yaml").read_text()), ""))
