"""The .deb, unpacked into a folder so that the test needs no privileges."""

import re
import unittest

from installed import BUILD, FolderCase, run, serving


class Package(FolderCase):
    def test_it_serves_the_sample_as_its_unit_says(self):
        run("cpack", "--config", BUILD / "CPackConfig.cmake", cwd=self.folder)
        [package] = self.folder.glob("sightline_*.deb")
        self.assertIn("libuv1", run("dpkg-deb", "--field", package, "Depends"))
        root = self.folder / "root"
        run("dpkg-deb", "--extract", package, root)
        self.assertEqual({path.name for path in root.iterdir()}, {"etc", "usr"})

        settings = dict(re.findall(r'^(\w+)="(.*)"', (root / "etc/default/sightlined").read_text(),
                                   re.MULTILINE))
        with serving(f"{root}{settings['WORLDS']}", program=root / "usr/bin/sightlined") as address:
            answer = run(root / "usr/bin/sightline", "--server", address, "ground", "sample",
                         input="20,-10,5\n")
        self.assertEqual(answer, "index,status,height\n0,found,1.2\n")

        # The check looks for the program where systemd would.
        unit = root / "usr/lib/systemd/system/sightlined.service"
        unit.write_text(unit.read_text().replace("=sightlined", f"={root}/usr/bin/sightlined"))
        self.assertEqual(run("sh", "-c", 'systemd-analyze verify --man=no "$0" 2>&1', unit), "")
        run("systemd-analyze", "security", "--offline=yes", "--threshold=20", unit)


if __name__ == "__main__":
    unittest.main()
