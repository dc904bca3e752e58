"""The shipped HAProxy files, with a real HAProxy and real daemons on loopback."""

import os
import secrets
import signal
import socket
import subprocess
import unittest

from installed import SAMPLE, SOURCE, FolderCase, await_line, run

PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT,
         "text": True}


class Replicas(FolderCase):
    def setUp(self):
        super().setUp()
        self.token = secrets.token_hex(16)
        self.tokens = self.folder / "tokens"
        self.tokens.write_text(f"read {self.token}\n")
        self.certificate = self.make_certificate("proxy")

    def make_certificate(self, name):
        path = self.folder / f"{name}.pem"
        run("openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=proxy.test",
            "-keyout", f"{path}.key", "-out", path)
        return path

    def start(self, *command, **options):
        process = self.enterContext(subprocess.Popen(command, **PIPES, **options))
        self.addCleanup(process.kill)
        return process

    def start_daemon(self, *options):
        daemon = self.start("sightlined", "--listen", "127.0.0.1:0", *options, SAMPLE)
        daemon.address = await_line(daemon.stdout, r"listening on (\S+)")
        return daemon

    def start_haproxy(self, name, bind, changes):
        """Changes only the file's addresses and paths."""
        text = (SOURCE / "deploy/haproxy" / name).read_text()
        with socket.create_server(("127.0.0.1", 0)) as listener:
            for old, new in {f"bind {bind}": f"bind fd@{listener.fileno()}", **changes}.items():
                self.assertIn(old, text)
                text = text.replace(old, str(new))
            self.assertNotIn(".example", text)
            (self.folder / name).write_text(text)
            proxy = self.start("haproxy", "-db", "-n", "100", "-f", self.folder / name,
                               pass_fds=[listener.fileno()])
            proxy.address = "%s:%d" % listener.getsockname()
        return proxy

    def start_proxies(self, daemons, trusted):
        """Returns the replicas' proxy, and the options of a client that reaches it by a tunnel."""
        proxy = self.start_haproxy("replicas.cfg", ":7371", {
            "/etc/haproxy/sightline.pem": self.certificate,
            "replica-1.example:7370": daemons[0].address,
            "replica-2.example:7370": daemons[1].address})
        tunnel = self.start_haproxy("tunnel.cfg", "127.0.0.1:7370", {
            "/etc/haproxy/sightline-ca.pem": trusted,
            "proxy.example:7371": proxy.address,
            "proxy.example": "proxy.test"})
        return proxy, {**os.environ, "SIGHTLINE_SERVER": tunnel.address,
                       "SIGHTLINE_TOKEN": self.token}

    def start_guarded_pair(self):
        return [self.start_daemon("--token-file", self.tokens) for _ in range(2)]

    def test_killing_a_replica_loses_no_answer(self):
        daemons = self.start_guarded_pair()
        _, environment = self.start_proxies(daemons, self.certificate)

        def send(reader):
            print(file=reader.stdin, flush=True)
            self.assertEqual(reader.stdout.readline(), "sent\n")

        readers = []
        for _ in daemons:
            readers.append(self.start(os.environ["STEADY_READER"], env=environment))
            send(readers[-1])
            self.assertEqual(readers[-1].stdout.readline(), "1\n")

        # Stopped first, so that it dies with a flight of requests unanswered.
        daemons[0].send_signal(signal.SIGSTOP)
        os.waitpid(daemons[0].pid, os.WUNTRACED)
        for reader in readers:
            send(reader)
        daemons[0].kill()
        spared, moved = sorted(int(reader.stdout.readline()) for reader in readers)
        self.assertEqual(spared, 1)
        # A dying process may close its listener last, so a retry can still reach it.
        self.assertGreater(moved, 1)

    def test_a_client_needs_a_token(self):
        _, environment = self.start_proxies(self.start_guarded_pair(), self.certificate)
        self.assertIn("sample", run("sightline", "worlds", env=environment))
        del environment["SIGHTLINE_TOKEN"]
        self.assertIn("token", run("sightline", "worlds", env=environment, status=1))

    def test_a_replica_without_tokens_gets_no_clients(self):
        daemons = [self.start_daemon("--token-file", self.tokens), self.start_daemon()]
        proxy, environment = self.start_proxies(daemons, self.certificate)
        self.assertEqual(await_line(proxy.stdout, r"Server sightline/(\w+) is DOWN"), "second")
        self.assertIn("sample", run("sightline", "worlds", env=environment))
        del environment["SIGHTLINE_TOKEN"]
        for _ in daemons:
            self.assertIn("token", run("sightline", "worlds", env=environment, status=1))

    def test_the_tunnel_refuses_another_certificate(self):
        other = self.make_certificate("other")
        _, environment = self.start_proxies(self.start_guarded_pair(), other)
        run("sightline", "worlds", "--timeout", "0.5", env=environment, status=1)


if __name__ == "__main__":
    unittest.main()
