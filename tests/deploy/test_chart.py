"""The Helm chart: its schema, what an API server makes of it, and whether a pod would start."""

import json
import re
import unittest
from typing import Any

from cluster import ClusterTest, make_certificate
from processes import DEPLOY, attempt, free_address, run

CHART = DEPLOY / "helm/posewire"
REDIS = {"store": {"url": "redis://redis:6379/1"}}
EVERYTHING: dict[str, Any] = {
    "image": {"tag": "1.2", "pullSecrets": ["registry"]},
    "store": {"url": "redis://redis:6379", "password": {"secretName": "redis"}},
    "persistence": {"existingClaim": "recordings"},
    "tls": {"secretName": "certificate", "mutual": True},
    "tokens": {"secretName": "tokens"},
    "service": {"type": "LoadBalancer", "port": 443, "annotations": {"a": "b"}},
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
ALWAYS = ["Deployment", "Service", "Service"]
BUDGET = "PodDisruptionBudget"

# Values, and the kinds of object that they give.
VARIANTS: dict[str, tuple[dict[str, Any], list[str]]] = {
    "plain": ({}, [*ALWAYS, BUDGET, "PersistentVolumeClaim"]),
    "bare": (
        {"persistence": {"existingClaim": "mine"}, "disruptionBudget": {"enabled": False}},
        ALWAYS,
    ),
    "replicas": (REDIS | {"replicas": 3}, [*ALWAYS, BUDGET]),
    "everything": (EVERYTHING, [*ALWAYS, BUDGET, "HorizontalPodAutoscaler", "ServiceMonitor"]),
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
    ({"store": {"url": "rediss://redis"}}, "url"),
    ({"store": {"password": {"secretName": "redis"}}}, "secretName"),
    ({"tls": {"mutual": True}}, "secretName"),
    ({"service": {"port": 70000}}, "port"),
    ({"image": {"pullPolicy": "Sometimes"}}, "pullPolicy"),
    ({"podSecurityContext": {"runAsUser": 0}}, "runAsUser"),
    ({"settings": {"listen": "127.0.0.1:1"}}, "listen"),
    ({"settings": {"store-password": "x"}}, "store-password"),
    ({"settings": {"--workers": 2}}, "workers"),
]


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
        for monitor in of_kind("ServiceMonitor"):
            wanted = monitor["spec"]["selector"]["matchLabels"].items()
            (service,) = [
                s for s in of_kind("Service") if wanted <= s["metadata"]["labels"].items()
            ]
            self.assertEqual(service["metadata"]["labels"][monitor["spec"]["jobLabel"]], "posewire")
            self.assertEqual(
                service["spec"]["ports"][0]["name"], monitor["spec"]["endpoints"][0]["port"]
            )

    def test_the_server_starts_with_the_pods_settings_and_passes_its_probes(self) -> None:
        (deployment,) = [o for o in self.install("run", EVERYTHING) if o["kind"] == "Deployment"]
        container = deployment["spec"]["template"]["spec"]["containers"][0]
        root = self.new_folder()
        for mount in container["volumeMounts"]:
            (root / mount["mountPath"].lstrip("/")).mkdir(parents=True)
        make_certificate(root / "etc/posewire/tls", "game-posewire.run.svc")
        (root / "etc/posewire/tokens/tokens").write_text("game writer 0123456789abcdef\n")
        (root / "etc/posewire/store/password").write_text("secret")

        addresses: dict[str, str] = {}

        def local(text: str) -> str:
            """The pod's paths are under `root`, and each of its ports is one on loopback."""
            if text.startswith("/"):
                return f"{root}{text}"
            return re.sub(
                r"[^/]*:(\d+)", lambda m: addresses.setdefault(m[1], free_address()), text
            )

        host, port = local(":6379").split(":")
        redis = self.start(
            "redis-server", "--bind", host, "--port", port, "--requirepass", "secret"
        )
        redis.await_log("Ready to accept")
        variables = {
            entry["name"]: local(entry.get("value", ""))
            for entry in container["env"]
            if "valueFrom" not in entry
        }
        known = set(re.findall(r"POSEWIRE_\w+", run("posewire-server", "--help")))
        self.assertLessEqual(set(variables), known)
        self.start("posewire-server", variables=variables).await_log('"serving"')

        for probe in "startupProbe", "readinessProbe", "livenessProbe":
            check = container[probe]["grpc"]
            health = ["-proto", "grpc/health/v1/health.proto", "-import-path=/usr/share/grpc-proto"]
            request = ["-plaintext", "-d", json.dumps({"service": check["service"]})]
            target = [local(f":{check['port']}"), "grpc.health.v1.Health/Check"]
            reply = run("grpcurl", *health, *request, *target)
            self.assertEqual(json.loads(reply), {"status": "SERVING"})
