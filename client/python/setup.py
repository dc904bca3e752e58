"""Runs generate.py as a part of the build."""

import shutil
import subprocess
import sys
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py
from setuptools.command.sdist import sdist

HERE = Path(__file__).resolve().parent
IN_SDIST = (HERE / "PKG-INFO").exists()
SCHEMA = (HERE if IN_SDIST else HERE.parents[1] / "proto") / "sightline.proto"
GENERATOR = HERE / "generate.py"
# Without one, pip fetches the copy in grpcio-tools for the length of the build.
PROTOC = shutil.which("protoc")


class BuildWithSchema(build_py):
    def run(self) -> None:
        super().run()
        root = HERE / "src" if self.editable_mode else Path(self.build_lib)
        subprocess.run([sys.executable, GENERATOR, SCHEMA, root / "sightline"], check=True)


class SourceWithSchema(sdist):
    def make_release_tree(self, base_dir: str, files: list[str]) -> None:
        super().make_release_tree(base_dir, files)
        shutil.copy(SCHEMA, base_dir)
        shutil.copy(GENERATOR, base_dir)


setup(
    cmdclass={"build_py": BuildWithSchema, "sdist": SourceWithSchema},
    setup_requires=[] if PROTOC else ["grpcio-tools"],
)
