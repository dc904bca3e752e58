"""The image's and the pod's command lines start a daemon that answers the pod's probes."""

import json
import re
import subprocess
import unittest

import yaml

from installed import PREFIX, SOURCE, FolderCase, await_line, fetch

DOCKERFILE = (SOURCE / "deploy/docker/Dockerfile").read_text()
MANIFESTS = {manifest["kind"]: manifest["spec"] for manifest in
             yaml.safe_load_all((SOURCE / "deploy/kubernetes/sightline.yaml").read_text())}
POD = MANIFESTS["Deployment"]["template"]
[CONTAINER] = POD["spec"]["containers"]
PORTS = {port["name"]: port["containerPort"] for port in CONTAINER["ports"]}


def instruction(name):
    return json.loads(re.search(rf"^{name} (.*)", DOCKERFILE, re.MULTILINE)[1])


class Containers(FolderCase):
    def probe(self, arguments, tokens_path):
        tokens = self.folder / "tokens"
        tokens.write_text("read 0123456789abcdef\n")
        command = [re.sub(r"0\.0\.0\.0:\d+", "127.0.0.1:0", word)
                   .replace(tokens_path, str(tokens)).replace("/usr/share", f"{PREFIX}/share")
                   for word in instruction("ENTRYPOINT") + arguments]
        daemon = self.enterContext(subprocess.Popen(command, stderr=subprocess.PIPE, text=True))
        self.addCleanup(daemon.terminate)
        address = await_line(daemon.stderr, r"metrics on ([\d.:]+)")
        await_line(daemon.stderr, "(listening) on")
        for probe in "livenessProbe", "readinessProbe":
            self.assertTrue(fetch(f"http://{address}{CONTAINER[probe]['httpGet']['path']}"))

    def test_the_images_own_arguments(self):
        self.probe(instruction("CMD"), "/run/secrets/sightline-tokens")

    def test_the_pods_arguments(self):
        self.probe(CONTAINER["args"], CONTAINER["volumeMounts"][0]["mountPath"] + "/tokens")

    def test_ports_and_labels_agree(self):
        entry = " ".join(instruction("ENTRYPOINT"))
        [service_port] = MANIFESTS["Service"]["ports"]
        self.assertIn(f"--listen 0.0.0.0:{PORTS[service_port['targetPort']]} ", entry)
        for probe in "livenessProbe", "readinessProbe":
            self.assertIn(f"--metrics 0.0.0.0:{PORTS[CONTAINER[probe]['httpGet']['port']]} ", entry)
        for selector in (MANIFESTS["Service"]["selector"],
                         MANIFESTS["Deployment"]["selector"]["matchLabels"],
                         MANIFESTS["PodDisruptionBudget"]["selector"]["matchLabels"]):
            self.assertEqual(selector, POD["metadata"]["labels"])


if __name__ == "__main__":
    unittest.main()
