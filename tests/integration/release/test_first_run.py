"""A first try: deploy/tour, which is deploy/run after its build, and the viewer."""

import re
import subprocess
import unittest
import urllib.parse

from installed import SAMPLE, SOURCE, FolderCase, await_line, fetch, run, serving

TOUR = SOURCE / "deploy/tour"
# Y is up. A wall at x = 60 parts the floor.
YARD = """o floor
v 0 7 0\nv 0 7 100\nv 100 7 100\nv 100 7 0\nf 1 2 3 4
o wall
v 60 7 0\nv 60 30 0\nv 60 30 100\nv 60 7 100\nf 5 6 7 8
"""


class Tour(FolderCase):
    def test_the_sample_answers_each_query(self):
        output = run(TOUR, "--once")
        for answer in (r"0 +clear\n +1 +blocked", r"found +1.2\n +0 +found +-3\n",
                       r"cluster +0 +hall +1", r"\d+ +clip +2",
                       r"entered +mover +2\n\n", r"3 +occluded +It is hidden behind"):
            self.assertRegex(output, answer)

    def test_a_given_level_is_asked_about_where_it_has_ground(self):
        level = self.folder / "my yard.obj"
        level.write_text(YARD)
        output = run(TOUR, "--once", level)
        for answer in (r"0 +clear", r"found +7\n", r"object +0 +floor", r"\d+ +(draw|clip) "):
            self.assertRegex(output, answer)

    def test_a_level_without_ground_is_still_toured(self):
        level = self.folder / "wall.obj"
        level.write_text("v 0 0 0\nv 0 1 0\nv 0 1 1\nf 1 2 3\n")
        self.assertRegex(run(TOUR, "--once", level), r"0 +none")

    def test_a_missing_file_is_named(self):
        self.assertIn("absent.obj", run(TOUR, "--once", "absent.obj", status=1))

    def test_it_serves_until_stopped_and_its_commands_can_be_pasted(self):
        with subprocess.Popen([TOUR, "--listen", "127.0.0.1:0"], stdout=subprocess.PIPE,
                              text=True) as tour:
            try:
                command = await_line(tour.stdout, r"^\$ (.* sight sample)")
                address = await_line(tour.stdout, r"Serving on (\S+)")
                answer = run("bash", "-c", f"{command} --server {address}")
                self.assertEqual(re.findall("clear|blocked", answer), ["clear", "blocked"])
            finally:
                tour.terminate()
        self.assertIn("connect", run("sightline", "--server", address, "worlds", status=1))


class Viewer(unittest.TestCase):
    def test_the_moved_tree_serves_its_page(self):
        address = self.enterContext(serving(SAMPLE))
        viewer = self.enterContext(subprocess.Popen(["sightline", "--server", address, "view"],
                                                    stdout=subprocess.PIPE, text=True))
        self.addCleanup(viewer.terminate)
        page = await_line(viewer.stdout, r"(http://127\S+)")
        self.assertEqual(fetch(page), (SOURCE / "client/viewer/page/index.html").read_text())
        self.assertIn("WebGLRenderer",
                      fetch(urllib.parse.urljoin(page, "/three/build/three.module.js")))


if __name__ == "__main__":
    unittest.main()
