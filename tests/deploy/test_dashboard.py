"""The dashboard and the alerts, against compose.yaml's `replicas` profile run as plain processes.

Commands, variables and files are the profile's own; only its addresses and paths are replaced.
"""

import json
import math
import re
import shutil
import urllib.parse
from pathlib import Path
from typing import Any

from processes import DEPLOY, Process, ProcessTest, eventually, free_address, get
from test_compose import mounts, services

DASHBOARD = json.loads((DEPLOY / "grafana/dashboards/posewire.json").read_text())

# What Grafana puts in place of its variables.
VARIABLES = {"$job": "posewire", "$instance": ".+", "$__rate_interval": "1m"}


def expanded(query: str) -> str:
    for name, value in VARIABLES.items():
        query = query.replace(name, value)
    return query


class LoadedStack(ProcessTest):
    profile: dict[str, Any]
    addresses: dict[str, str] = {}
    replicas: dict[str, Process]
    # The volume that the replicas and the traffic share.
    data: Path

    @classmethod
    def local(cls, text: str) -> str:
        """Gives each HOST:PORT of the profile a port on loopback."""
        return re.sub(
            r"\b[a-z][-a-z0-9]*:[0-9]{4,5}\b",
            lambda match: cls.addresses.setdefault(match[0], free_address()),
            text,
        )

    @classmethod
    def variables(cls, service: str) -> dict[str, str]:
        return {
            name: cls.local(text).replace("/data/", f"{cls.data}/")
            for name, text in cls.profile[service]["environment"].items()
        }

    @classmethod
    def start_redis(cls) -> None:
        redis = cls.profile["redis"]
        words = [mounts(redis).get(word, word) for word in redis["command"]]
        host, port = cls.local("redis:6379").split(":")
        cls.start(*words, "--bind", host, "--port", port).await_log("Ready to accept")

    @classmethod
    def start_replica(cls, name: str) -> Process:
        # On every interface, as in the image, so that it makes the token.
        port = cls.local(f"{name}:50051").split(":")[1]
        flags = [f"--listen=0.0.0.0:{port}", cls.local(f"--metrics-listen={name}:9464")]
        flags.append(f"--data-dir={cls.data}")
        replica = cls.start("posewire-server", *flags, variables=cls.variables(name))
        replica.await_log('"serving"')
        return replica

    @classmethod
    def start_proxy(cls) -> None:
        variables = cls.variables("proxy") | {"POSEWIRE_PROXY_LISTEN": cls.local("posewire:50051")}
        del variables["POSEWIRE_PROXY_DNS"]
        cls.start(
            "haproxy", "-db", "-f", *mounts(cls.profile["proxy"]).values(), variables=variables
        )

    @classmethod
    def start_prometheus(cls) -> None:
        folder = cls.new_folder()
        for target, source in mounts(cls.profile["prometheus-replicas"]).items():
            shutil.copy(source, folder / target.removeprefix("/etc/prometheus/"))
        (folder / "targets.yml").write_text(cls.local((folder / "targets.yml").read_text()))
        cls.start(
            "prometheus",
            f"--config.file={folder}/prometheus.yml",
            f"--storage.tsdb.path={folder}/data",
            cls.local("--web.listen-address=prometheus:9090"),
        ).await_log("Server is ready")

    @classmethod
    def setUpClass(cls) -> None:
        cls.profile = services("replicas")
        cls.data = cls.new_folder()
        cls.start_redis()
        cls.replicas = {name: cls.start_replica(name) for name in ("replica-1", "replica-2")}
        cls.start_proxy()
        cls.start_prometheus()
        traffic = cls.profile["traffic-replicas"]
        load = cls.start(
            *traffic["entrypoint"], *traffic["command"], variables=cls.variables("traffic-replicas")
        )
        load.await_until(lambda: cls.values("sum(rate(posewire_checkpoint_bytes_total[1m])) > 0"))

    @classmethod
    def ask(cls, path: str, **parameters: str) -> Any:
        url = f"http://{cls.local('prometheus:9090')}/api/v1/{path}"
        return json.loads(get(f"{url}?{urllib.parse.urlencode(parameters)}"))["data"]

    @classmethod
    def values(cls, query: str) -> list[float]:
        """NaN, which a quantile of no samples gives, is not data."""
        numbers = [float(item["value"][1]) for item in cls.ask("query", query=query)["result"]]
        return [number for number in numbers if not math.isnan(number)]

    def test_every_query_of_the_dashboard_returns_data(self) -> None:
        queries = [
            (panel["title"], expanded(target["expr"]))
            for panel in DASHBOARD["panels"]
            for target in panel.get("targets", [])
        ]
        self.assertGreater(len(queries), 30)
        eventually(lambda: all(self.values(query) for _, query in queries))
        self.assertEqual([entry for entry in queries if not self.values(entry[1])], [])

    def test_the_dashboards_menus_have_choices(self) -> None:
        choices = {}
        for variable in DASHBOARD["templating"]["list"]:
            if match := re.fullmatch(r"label_values\((.*), (\w+)\)", expanded(variable["query"])):
                choices[match[2]] = {"match[]": match[1]}
        self.assertEqual(self.ask("label/job/values", **choices["job"]), ["posewire"])
        self.assertTrue(
            eventually(lambda: len(self.ask("label/instance/values", **choices["instance"])) == 2)
        )

    def test_every_series_that_an_alert_reads_exists(self) -> None:
        rules = [rule for group in self.ask("rules")["groups"] for rule in group["rules"]]
        self.assertGreater(len(rules), 10)
        selectors = {
            # A code has no series until a call has failed with it.
            re.sub(r'code=~?"[^"]*",?', "", selector)
            for rule in rules
            for selector in re.findall(r"\b(?:up|posewire_\w+)\b(?:\{[^}]*\})?", rule["query"])
        }
        self.assertEqual([selector for selector in selectors if not self.values(selector)], [])

    def test_then_a_killed_replica_shows_as_recoveries_and_an_alert(self) -> None:
        # Its name puts it last, since the others need both replicas.
        def sessions(name: str) -> list[float]:
            return self.values(self.local(f'posewire_sessions{{instance="{name}:9464"}}'))

        self.replicas.pop(max(self.replicas, key=sessions)).kill()
        (survivor,) = self.replicas
        firing = 'ALERTS{alertname="PosewireCrashRecoveries", alertstate="firing"}'
        self.assertTrue(eventually(lambda: self.values(firing)), self.replicas[survivor].log())
        self.assertTrue(eventually(lambda: sessions(survivor) == [4]))
