"""Holds today's programs to what was recorded of every release."""

import json
import os
import unittest
from contextlib import closing

import surface
from caller import Caller
from compare import Comparison
from processes import run
from programs import behavior_version, new_server, token_of
from release import RELEASES, Release, all_releases

CORRECTED = RELEASES.parent / "corrected"


def comparison_with(release: Release) -> Comparison:
    return Comparison(release, release.lines("behavior-version.txt") == [str(behavior_version())])


class ReleaseTest(unittest.TestCase):
    maxDiff = None

    def expect_only_corrections(self, release: Release, name: str, differences: list[str]) -> None:
        """Each difference from a record must be listed, with today's value, as a correction."""
        listed = CORRECTED / release.folder.name / name
        if differences and os.environ.get("POSEWIRE_WRITE_CORRECTIONS"):
            listed.parent.mkdir(parents=True, exist_ok=True)
            listed.write_text("".join(f"{line}\n" for line in differences))
        with self.subTest(f"{release.folder.name}/{name}"):
            corrections = listed.read_text().splitlines() if listed.exists() else []
            self.assertEqual(differences, corrections)

    def expect_kept(self, release: Release, name: str, offered: set[str]) -> None:
        with self.subTest(f"{release.folder.name}/{name}"):
            self.assertTrue(release.lines(name))
            self.assertEqual(surface.missing(release.lines(name), offered), [])


class Calls(ReleaseTest):
    def test_recorded_requests_get_their_replies_errors_and_metrics(self) -> None:
        for release in all_releases():
            comparison = comparison_with(release)
            differences: list[str] = []
            with new_server(release) as server, closing(Caller(release, server)) as caller:
                for line, recorded in enumerate(release.json_lines("calls.jsonl"), 1):
                    found = comparison.of_calls(recorded, caller.play(recorded))
                    differences += (f"{line}: {difference}" for difference in found)
                self.expect_only_corrections(release, "calls.txt", differences)
                self.expect_kept(release, "metrics.txt", surface.metrics(server))


class Files(ReleaseTest):
    def test_the_scenario_plays_as_it_did(self) -> None:
        for release in all_releases():
            with self.subTest(release.folder.name), new_server(release) as server:
                for where in ("", f"--server {server.address}"):
                    done = server.posewire(f"run scenario.yaml --json {where}")
                    self.assertEqual(done.returncode, 0, done.stderr)
                    then = release.json_lines("scenario.jsonl")
                    now = [json.loads(step) for step in done.stdout.splitlines()]
                    differences = comparison_with(release).of_json(then, now)
                    self.expect_only_corrections(release, "scenario.txt", differences)


class Commands(ReleaseTest):
    def test_command_lines_keep_their_statuses_and_keys(self) -> None:
        for release in all_releases():
            with new_server(release) as server:
                self.expect_kept(release, "json-keys.txt", surface.json_keys(release, server))

    def test_flags_and_helm_values_are_kept(self) -> None:
        for release in all_releases():
            with new_server(release) as server:
                self.expect_kept(release, "flags.txt", surface.flags(server))
            self.expect_kept(release, "helm-values.txt", surface.helm_values())


class Sdk(ReleaseTest):
    def test_the_game_runs_embedded_and_remote(self) -> None:
        for release in all_releases():
            with self.subTest(release.folder.name), new_server(release) as server:
                game = f"sdk_game_{release.folder.name}"
                run("posewire", "upload", "walker.gltf", "graph.yaml", "--preload-dir", "content")
                run(game)
                run(game, server.address, token_of("admin"))
