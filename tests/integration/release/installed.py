"""The installed tree under test, whose place CMake gives, and ways to run its programs."""

import contextlib
import os
import re
import subprocess
import tempfile
import threading
import unittest
import urllib.request
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[3]
PREFIX = Path(os.environ["PREFIX"])
LIBDIR = Path(os.environ["LIBDIR"])
BUILD = Path(os.environ["BUILD"])
SAMPLE = PREFIX / "share/sightline/sample/sample.json"
PATIENCE_S = 300  # It turns a hang into a failure, and measures nothing.

os.environ.update(
    PATH=f"{PREFIX}/bin:{os.environ['PATH']}:/usr/sbin",
    LD_LIBRARY_PATH=str(LIBDIR),
    PKG_CONFIG_PATH=str(LIBDIR / "pkgconfig"),
    CMAKE_PREFIX_PATH=str(PREFIX),
    CMAKE_GENERATOR="Ninja",
)
os.environ.pop("SIGHTLINE_TOKEN", None)


def run(*command, status=0, **options):
    """Returns the output, followed by the errors if failure was expected."""
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_S, **options)
    assert done.returncode == status, (
        f"{command} gave status {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout + (done.stderr if status else "")


def fetch(url):
    """Returns the page's text, and raises on an error status."""
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as reply:
        return reply.read().decode()


def await_line(stream, pattern):
    """Returns the pattern's first group, from the first line that has it."""
    seen = ""
    for line in stream:
        seen += line
        if found := re.search(pattern, line):
            return found[1]
    raise AssertionError(f"no line had {pattern!r}:\n{seen}")


@contextlib.contextmanager
def serving(*arguments, program="sightlined"):
    """Yields the address of a daemon on a free port."""
    command = [program, "--listen", "127.0.0.1:0", *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as daemon:
        log_reader = threading.Thread(target=daemon.stderr.read)
        try:
            address = await_line(daemon.stderr, r"listening on (\S+)")
            log_reader.start()
            yield address
        finally:
            daemon.terminate()
        log_reader.join()
    assert daemon.returncode == 0, f"the daemon ended with status {daemon.returncode}"


class FolderCase(unittest.TestCase):
    """Each test has an empty folder."""

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="sightline-test-")))
