"""The man pages and the completion, which are both made from --help."""

import re
import unittest

from installed import PREFIX, SAMPLE, FolderCase, run, serving


def commands():
    return re.findall(r"^  ([a-z][\w-]*) ", run("sightline", "--help"), re.MULTILINE)


def words(text):
    return set(re.findall(r"[\w-]+", text.lower()))


def complete(line):
    """Returns what bash would offer at the end of the line."""
    *_, previous, typed = parts = line.split(" ")
    script = f"""source {PREFIX}/share/bash-completion/completions/{parts[0]}
                 COMP_LINE=$1 COMP_POINT=${{#1}}
                 _sightline "${{@:2}}"
                 printf '%s\\n' "${{COMPREPLY[@]}}" """
    return run("bash", "-c", script, "bash", line, parts[0], typed, previous).strip().splitlines()


class ManPages(unittest.TestCase):
    def check(self, program, help_text):
        page = PREFIX / f"share/man/man1/{program}.1"
        self.assertEqual(run("sh", "-c", 'groff -man -ww -z -Tascii "$0" 2>&1', page), "")
        shown = run("groff", "-man", "-Tascii", "-P-cbou", "-rLL=500n", page)
        self.assertEqual(words(help_text) - words(shown) - {"usage"}, set())

    def test_the_daemons_page_has_all_of_its_help(self):
        self.check("sightlined", run("sightlined", "--help"))

    def test_the_commands_page_has_the_help_of_every_command(self):
        self.assertIn("ground", commands())
        self.check("sightline", "".join(run("sightline", name, "--help") for name in commands()))


class Completion(FolderCase):
    def test_commands_options_and_choices(self):
        self.assertEqual(complete("sightline "), commands())
        self.assertEqual(complete("sightline --format json gro"), ["ground"])
        self.assertEqual(complete("sightline ground sample --pi"), ["--pick"])
        self.assertEqual(complete("sightline ground sample --pick "),
                         ["highest", "nearest", "lowest", "all"])
        self.assertEqual(complete("sightlined --up "), ["y", "z"])
        self.assertEqual(complete("sightlined --ver"), ["--version"])

    def test_files_are_left_to_bash(self):
        self.assertEqual(complete("sightlined "), [])
        self.assertEqual(complete("sightline ground sample "), [])

    def test_worlds_come_from_the_daemon_and_stay_text(self):
        with serving(SAMPLE, f"$(echo x)={SAMPLE}") as address:
            offers = complete(f"sightline --server {address} ground --normals ")
        self.assertCountEqual(offers, ["sample", r"\$\(echo\ x\)"])


if __name__ == "__main__":
    unittest.main()
