"""compose.yaml as Compose reads it, and the files that it mounts."""

import json
import re
import unittest
from pathlib import Path
from typing import Any

from processes import DEPLOY, ROOT, run


def services(*profile: str) -> dict[str, Any]:
    """Resolving the file needs no Docker engine."""
    options = [f"--profile={name}" for name in profile]
    text = run("docker-compose", "-f", DEPLOY / "compose.yaml", *options, "config", "--format=json")
    return dict(json.loads(text)["services"])


def mounts(service: dict[str, Any]) -> dict[str, Path]:
    """The project's files and folders, by their paths in the container."""
    volumes = service.get("volumes", [])
    return {v["target"]: Path(v["source"]) for v in volumes if v["type"] == "bind"}


class Compose(unittest.TestCase):
    def test_each_profile_has_its_services(self) -> None:
        self.assertEqual(
            set(services()), {"grafana", "server", "traffic-single", "prometheus-single"}
        )
        self.assertEqual(
            set(services("replicas")),
            {"grafana", "replica-1", "replica-2", "redis", "proxy"}
            | {"traffic-replicas", "prometheus-replicas"},
        )

    def test_whatever_needs_the_token_mounts_the_volume_that_has_it(self) -> None:
        for profile in services(), services("replicas"):
            ours = [service for service in profile.values() if "build" in service]
            volumes = {(v["source"], v["target"]) for service in ours for v in service["volumes"]}
            self.assertEqual([target for _, target in volumes], ["/data"])

    def test_mounts_exist_and_ports_are_on_loopback(self) -> None:
        for name, service in (services() | services("replicas")).items():
            with self.subTest(name):
                self.assertEqual([p for p in mounts(service).values() if not p.exists()], [])
                self.assertLessEqual(
                    {p["host_ip"] for p in service.get("ports", [])}, {"127.0.0.1"}
                )

    def test_every_host_that_is_named_is_in_the_profile(self) -> None:
        for profile in services(), services("replicas"):
            hosts, text = set(profile), ""
            for service in profile.values():
                hosts.update((service["networks"]["default"] or {}).get("aliases", []))
                text += json.dumps(service.get("environment"))
                for source in mounts(service).values():
                    files = [source] if source.suffix == ".yml" else source.glob("*.yml")
                    text += "".join(file.read_text() for file in files)
            named = set(re.findall(r"\b([a-z][-a-z0-9]*):[0-9]{4,5}\b", text))
            self.assertGreaterEqual(named, {"posewire", "prometheus"})
            self.assertLessEqual(named, hosts)

    def test_haproxy_accepts_its_configuration_with_and_without_a_name_server(self) -> None:
        replicas = {"POSEWIRE_REPLICA_1": "127.0.0.1:1", "POSEWIRE_REPLICA_2": "127.0.0.1:2"}
        for variables in replicas, replicas | {"POSEWIRE_PROXY_DNS": "127.0.0.1:3"}:
            configuration = DEPLOY / "haproxy/haproxy.cfg"
            # -dW makes a warning an error.
            run("haproxy", "-c", "-dW", "-f", configuration, variables=variables)


class Alerts(unittest.TestCase):
    def test_the_rules_pass_their_tests(self) -> None:
        run("promtool", "check", "config", DEPLOY / "prometheus/prometheus.yml")
        run("promtool", "test", "rules", DEPLOY / "prometheus/alerts_test.yml")

    def test_each_is_seen_to_fire_and_has_its_remedy(self) -> None:
        def names(pattern: str, file: Path) -> set[str]:
            return set(re.findall(pattern, file.read_text()))

        alerts = names(r"- alert: (\w+)", DEPLOY / "prometheus/alerts.yml")
        fired = names(r"alertname: (\w+)\s+exp_alerts:", DEPLOY / "prometheus/alerts_test.yml")
        self.assertEqual(fired, alerts)
        self.assertEqual(names(r"(?m)^\| `(Posewire\w+)`", ROOT / "docs/operations.md"), alerts)
