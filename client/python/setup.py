"""Compiles sightline.proto to a descriptor set, which suits every version of the runtime."""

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
# Without one, pip fetches the copy in grpcio-tools for the length of the build.
PROTOC = shutil.which("protoc")


class BuildWithSchema(build_py):
    def run(self) -> None:
        super().run()
        root = HERE / "src" if self.editable_mode else Path(self.build_lib)
        subprocess.run(
            [
                *([PROTOC] if PROTOC else [sys.executable, "-m", "grpc_tools.protoc"]),
                f"--proto_path={SCHEMA.parent}",
                f"--descriptor_set_out={root / 'sightline' / 'schema.binpb'}",
                SCHEMA.name,
            ],
            check=True,
        )


class SourceWithSchema(sdist):
    def make_release_tree(self, base_dir: str, files: list[str]) -> None:
        super().make_release_tree(base_dir, files)
        shutil.copy(SCHEMA, base_dir)


setup(
    cmdclass={"build_py": BuildWithSchema, "sdist": SourceWithSchema},
    setup_requires=[] if PROTOC else ["grpcio-tools"],
)
