"""The manual's test notices a page that is wrong."""

import sys
import unittest
from pathlib import Path

from installed import FolderCase, run

RUNNER = Path(__file__).with_name("run_page.py")


class Pages(FolderCase):
    def check(self, text, status):
        page = self.folder / "page.md"
        page.write_text("# A title\n\n" + text + "\n")
        return run(sys.executable, "-B", RUNNER, page, status=status)

    def test_each_kind_of_fault_is_reported_with_its_line(self):
        faults = [
            ("sh", "false\ntrue"),
            ("console", "$ echo one\ntwo"),
            ("console", "$ echo one; echo two\none"),
            ("console", "$ sightline ground nowhere --pick best"),
            ("python", "assert 1 == 2"),
            ("c", "sl_batch_destroy(undeclared);"),
            ("c", "int main(void) { return 3; }"),
        ]
        blocks = [f"```{language}\n{text}\n```\n" for language, text in faults]
        report = self.check("".join(blocks), status=1)
        line = 3
        for block in blocks:
            self.assertIn(f"page.md:{line}: ", report)
            line += block.count("\n")

    def test_joined_blocks_must_compile_and_succeed(self):
        for block in "ts\nconst one: number = '1';", "csharp\nTrace.Assert(false);":
            self.assertIn("joined blocks fail", self.check(f"```{block}\n```", status=1))

    def test_links_must_lead_somewhere(self):
        report = self.check("[a](absent.md) [b](#no-title) [c](page.md#a-title)", status=1)
        self.assertEqual(report.count("leads nowhere"), 2)

    def test_files_are_written_and_marked_blocks_skipped(self):
        self.check("<!-- file: rows.csv -->\n```\n20,-10,5\n```\n"
                   "<!-- not run: it fails -->\n```sh\nfalse\n```\n"
                   "```console\n$ sightline ground sample rows.csv\nindex  status ...\n"
                   "    0  found      1.2\n```", status=0)


if __name__ == "__main__":
    unittest.main()
