"""A real Kubernetes API server. It has no nodes, so it checks objects and runs none."""

import os
import secrets
from pathlib import Path

from processes import ProcessTest, attempt, free_address, free_port, run


def make_certificate(folder: Path, name: str) -> None:
    """Writes tls.key, and tls.crt and ca.crt, which are one self-signed certificate."""
    request = "openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=test".split()
    names = f"subjectAltName=IP:127.0.0.1,DNS:{name}"
    run(*request, "-addext", names, "-keyout", folder / "tls.key", "-out", folder / "tls.crt")
    (folder / "ca.crt").write_text((folder / "tls.crt").read_text())


class ClusterTest(ProcessTest):
    # These lead kubectl and helm to this cluster, and away from the user's own.
    access: dict[str, str]

    @classmethod
    def kubectl(cls, *words: str | Path, stdin: str = "") -> str:
        return run("kubectl", "--warnings-as-errors", *words, stdin=stdin, variables=cls.access)

    @classmethod
    def setUpClass(cls) -> None:
        folder, token, port = cls.new_folder(), secrets.token_hex(), free_port()
        etcd = f"http://{free_address()}"
        make_certificate(folder, "localhost")
        (folder / "tokens").write_text(f"{token},admin,1,system:masters\n")
        cls.start(
            "etcd",
            f"--listen-client-urls={etcd}",
            f"--advertise-client-urls={etcd}",
            f"--listen-peer-urls=http://{free_address()}",
        )
        server = cls.start(
            "kube-apiserver",
            f"--etcd-servers={etcd}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            f"--secure-port={port}",
            "--endpoint-reconciler-type=none",
            "--service-cluster-ip-range=10.0.0.0/24",
            f"--tls-cert-file={folder}/tls.crt",
            f"--tls-private-key-file={folder}/tls.key",
            f"--token-auth-file={folder}/tokens",
            "--service-account-issuer=test",
            f"--service-account-key-file={folder}/tls.crt",
            f"--service-account-signing-key-file={folder}/tls.key",
        )

        cls.access = {"KUBECONFIG": f"{folder}/config", "HOME": str(folder)}
        authority = f"--certificate-authority={folder}/ca.crt"
        cls.kubectl(
            "config", "set-cluster", "test", f"--server=https://127.0.0.1:{port}", authority
        )
        cls.kubectl("config", "set-credentials", "test", f"--token={token}")
        cls.kubectl("config", "set-context", "test", "--cluster=test", "--user=test")
        cls.kubectl("config", "use-context", "test")
        ready = "kubectl get --raw /readyz".split()
        server.await_until(lambda: attempt(*ready, variables=cls.access).returncode == 0)

        stand_in = Path(__file__).with_name("service_monitor_crd.yaml")
        cls.kubectl("create", "-f", os.environ.get("SERVICE_MONITOR_CRD", stand_in))
        cls.kubectl("wait", "--for=condition=Established", "crd", "--all")
