"""The Helm chart: its schema, what an API server makes of it, and whether a pod would start."""

import base64
import json
import re
import unittest
from pathlib import Path
from typing import Any

from cluster import ClusterTest, make_certificate
from processes import DEPLOY, attempt, free_address, run

CHART = DEPLOY / "helm/posewire"
REDIS = {"store": {"url": "redis://redis:6379/1"}}
EVERYTHING: dict[str, Any] = {
    "image": {"tag": "1.2", "pullSecrets": ["registry"]},
    "store": {
        "url": "rediss://redis:6379",
        "password": {"secretName": "redis"},
        "tls": {"secretName": "redis-tls", "mutual": True},
    },
    "networkPolicy": {"clients": [{"ipBlock": {"cidr": "10.0.0.0/8"}}], "scrapers": []},
    "persistence": {"existingClaim": "recordings"},
    "tls": {"secretName": "certificate", "mutual": True},
    "tokens": {"secretName": "tokens"},
    "service": {"type": "LoadBalancer", "port": 443, "annotations": {"a": "b"}},
    "websocket": {"origins": ["https://game.example", "http://localhost:5173"]},
    "autoscaling": {"enabled": True},
    "disruptionBudget": {"maxUnavailable": "25%"},
    "serviceMonitor": {"enabled": True, "labels": {"release": "monitoring"}},
    "settings": {"max-message-bytes": 2000000, "checkpoint-interval": 0.5, "log-level": "debug"},
    "podAnnotations": {"a": "b"},
    "podLabels": {"a": "b", "app.kubernetes.io/name": "must not win"},
    "nodeSelector": {"pool": "games"},
    "tolerations": [{"key": "games", "operator": "Exists"}],
    "affinity": {"nodeAffinity": {}},
    "priorityClassName": "matches",
    "podSecurityContext": {"runAsUser": 1000000000, "runAsGroup": None},
}
BARE: dict[str, Any] = {
    "persistence": {"recordings": False},
    "allowAnonymous": True,
    "disruptionBudget": {"enabled": False},
    "networkPolicy": {"enabled": False},
}
ALWAYS = ["Deployment", "Service", "Service"]
BUDGET = "PodDisruptionBudget"
CLAIM = "PersistentVolumeClaim"
USUAL = [*ALWAYS, BUDGET, "NetworkPolicy"]

# Values, and the kinds of object that they give.
VARIANTS: dict[str, tuple[dict[str, Any], list[str]]] = {
    "plain": ({}, [*USUAL, CLAIM, "Secret"]),
    "bare": (REDIS | BARE, ALWAYS),
    "replicas": (REDIS | {"replicas": 3}, [*USUAL, CLAIM, "Secret"]),
    "everything": (EVERYTHING, [*USUAL, "HorizontalPodAutoscaler", "ServiceMonitor"]),
}

# Values, and what their refusal names.
MISTAKES: list[tuple[dict[str, Any], str]] = [
    ({"replica": 2}, "replica"),
    ({"replicas": "two"}, "replicas"),
    ({"replicas": 2}, "replicas"),
    ({"autoscaling": {"enabled": True}}, "enabled"),
    (REDIS | {"autoscaling": {"enabled": True, "minReplicas": 11}}, "maxReplicas"),
    (REDIS | {"autoscaling": {"enabled": True}, "resources": {"requests": None}}, "requests.cpu"),
    ({"store": {"url": "redis://:password@redis"}}, "url"),
    ({"store": {"url": "redis://redis", "tls": {"secretName": "ca"}}}, "url"),
    ({"allowAnonymous": True, "tokens": {"secretName": "tokens"}}, "secretName"),
    ({"settings": {"allow-anonymous": "true"}}, "allow-anonymous"),
    ({"settings": {"log-level": ""}}, "log-level"),
    ({"store": {"password": {"secretName": "redis"}}}, "secretName"),
    ({"tls": {"mutual": True}}, "secretName"),
    ({"websocket": {"origins": ["game.example"]}}, "origins"),
    ({"service": {"port": 70000}}, "port"),
    ({"image": {"pullPolicy": "Sometimes"}}, "pullPolicy"),
    ({"podSecurityContext": {"runAsUser": 0}}, "runAsUser"),
    ({"settings": {"listen": "127.0.0.1:1"}}, "listen"),
    ({"settings": {"store-password": "x"}}, "store-password"),
    ({"settings": {"--workers": 2}}, "workers"),
]


def only(kind: str, objects: list[Any]) -> Any:
    (item,) = [item for item in objects if item["kind"] == kind]
    return item


class Values(unittest.TestCase):
    def test_lint_passes_in_every_variant(self) -> None:
        for values, _ in VARIANTS.values():
            run("helm", "lint", "--strict", CHART, "--values=-", stdin=json.dumps(values))

    def test_mistakes_are_refused_by_name(self) -> None:
        for values, name in MISTAKES:
            with self.subTest(values):
                done = attempt("helm", "template", CHART, "--values=-", stdin=json.dumps(values))
                self.assertNotEqual(done.returncode, 0)
                self.assertIn(name, done.stderr)


class Installed(ClusterTest):
    def setUp(self) -> None:
        self.root = self.new_folder()
        self.addresses: dict[str, str] = {}

    def local(self, text: str) -> str:
        """The pod's paths are under `root`, and each of its ports is one on loopback."""
        if text.startswith("/"):
            return f"{self.root}{text}"
        return re.sub(
            r"[^/]*:(\d+)", lambda m: self.addresses.setdefault(m[1], free_address()), text
        )

    def folder(self, path: str) -> Path:
        Path(self.local(path)).mkdir(parents=True)
        return Path(self.local(path))

    def start_pod(self, objects: list[Any]) -> Any:
        """Runs the server with its container's variables, and returns the container."""
        container = only("Deployment", objects)["spec"]["template"]["spec"]["containers"][0]
        variables = {
            entry["name"]: self.local(entry.get("value", ""))
            for entry in container["env"]
            if "valueFrom" not in entry
        }
        known = set(re.findall(r"POSEWIRE_\w+", run("posewire-server", "--help")))
        self.assertLessEqual(set(variables), known)
        self.start("posewire-server", variables=variables).await_log('"serving"')
        return container

    def install(self, namespace: str, values: dict[str, Any]) -> list[Any]:
        """Returns the objects as the API server has them. Any warning of its is a failure."""
        self.kubectl("create", "namespace", namespace)
        self.kubectl("label", "namespace", namespace, "pod-security.kubernetes.io/warn=restricted")
        release = ["game", str(CHART), f"--namespace={namespace}", "--values=-"]
        manifest = run("helm", "template", *release, stdin=json.dumps(values))
        self.kubectl("create", "--dry-run=server", "--validate=strict", "-f-", stdin=manifest)
        run("helm", "install", *release, stdin=json.dumps(values), variables=self.access)
        return list(json.loads(self.kubectl("get", "-ojson", "-f-", stdin=manifest))["items"])

    def test_the_api_server_refuses_what_is_wrong(self) -> None:
        with self.assertRaisesRegex(AssertionError, "unknown field"):
            self.install("wrong", {"affinity": {"noSuchAffinity": {}}})

    def test_every_variant_is_accepted_and_its_parts_find_one_another(self) -> None:
        for name, (values, kinds) in VARIANTS.items():
            with self.subTest(name):
                objects = self.install(name, values)
                self.assertCountEqual([item["kind"] for item in objects], kinds)
                self.check_references(objects)

    def check_references(self, objects: list[Any]) -> None:
        def of_kind(kind: str) -> list[Any]:
            return [item for item in objects if item["kind"] == kind]

        pod = of_kind("Deployment")[0]["spec"]["template"]
        container = pod["spec"]["containers"][0]
        labels = pod["metadata"]["labels"].items()
        self.assertTrue(container["securityContext"]["readOnlyRootFilesystem"])
        for service in of_kind("Service"):
            self.assertLessEqual(service["spec"]["selector"].items(), labels)
            port = service["spec"]["ports"][0]["targetPort"]
            self.assertIn(port, [entry["name"] for entry in container["ports"]])
        for budget in of_kind(BUDGET):
            self.assertLessEqual(budget["spec"]["selector"]["matchLabels"].items(), labels)
        for policy in of_kind("NetworkPolicy"):
            self.assertLessEqual(policy["spec"]["podSelector"]["matchLabels"].items(), labels)
            for rule in policy["spec"]["ingress"]:
                port = rule["ports"][0]["port"]
                self.assertIn(port, ["grpc", "metrics", "websocket"])
                self.assertEqual(bool(rule.get("from")), port != "websocket")
        # Nothing is written where it would go with the pod.
        data, mount = pod["spec"]["volumes"][0], container["volumeMounts"][0]
        self.assertEqual("emptyDir" in data, mount.get("readOnly", False))
        for claim in of_kind(CLAIM):
            self.assertEqual(data["persistentVolumeClaim"]["claimName"], claim["metadata"]["name"])
            shared = of_kind("Deployment")[0]["spec"]["replicas"] > 1
            self.assertEqual(claim["spec"]["accessModes"] == ["ReadWriteMany"], shared)
        for monitor in of_kind("ServiceMonitor"):
            wanted = monitor["spec"]["selector"]["matchLabels"].items()
            (service,) = [
                s for s in of_kind("Service") if wanted <= s["metadata"]["labels"].items()
            ]
            self.assertEqual(service["metadata"]["labels"][monitor["spec"]["jobLabel"]], "posewire")
            self.assertEqual(
                service["spec"]["ports"][0]["name"], monitor["spec"]["endpoints"][0]["port"]
            )

    def test_by_default_a_call_needs_a_token_that_upgrades_keep(self) -> None:
        objects = self.install("closed", {})
        secret = only("Secret", objects)
        volumes = only("Deployment", objects)["spec"]["template"]["spec"]["volumes"]
        self.assertEqual(volumes[1]["secret"]["secretName"], secret["metadata"]["name"])
        folder = self.folder("/etc/posewire/tokens")
        for key, value in secret["data"].items():
            (folder / key).write_bytes(base64.b64decode(value))
        self.start_pod(objects)
        call = ["posewire", "sessions", "list", "--server", self.local(":50051")]
        self.assertIn("needs a token", attempt(*call).stderr)
        run(*call, "--token-file", folder / "token")

        run("helm", "upgrade", "game", CHART, "--namespace=closed", variables=self.access)
        kept = self.kubectl("get", "secret", "-nclosed", secret["metadata"]["name"], "-ojson")
        self.assertEqual(json.loads(kept)["data"], secret["data"])
        self.assertNotEqual(only("Secret", self.install("another", {}))["data"], secret["data"])

    def test_the_server_starts_with_the_pods_settings_and_passes_its_probes(self) -> None:
        make_certificate(self.folder("/etc/posewire/tls"), "game-posewire.run.svc")
        (self.folder("/etc/posewire/tokens") / "tokens").write_text("game writer 0123456789abcdef")
        (self.folder("/etc/posewire/store") / "password").write_text("secret")
        tls = self.folder("/etc/posewire/store-tls")
        make_certificate(tls, "redis")
        host, port = self.local(":6379").split(":")
        self.start(
            *f"redis-server --bind {host} --port 0 --tls-port {port} --requirepass secret".split(),
            *["--tls-cert-file", f"{tls}/tls.crt", "--tls-key-file", f"{tls}/tls.key"],
            *["--tls-ca-cert-file", f"{tls}/ca.crt", "--appendonly", "yes"],
        ).await_log("Ready to accept")
        container = self.start_pod(self.install("run", EVERYTHING))

        for probe in "startupProbe", "readinessProbe", "livenessProbe":
            check = container[probe]["grpc"]
            request = ["-plaintext", "-d", json.dumps({"service": check["service"]})]
            target = [self.local(f":{check['port']}"), "grpc.health.v1.Health/Check"]
            reply = run("grpcurl", *request, *target)
            self.assertEqual(json.loads(reply), {"status": "SERVING"})
