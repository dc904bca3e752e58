"""Other projects build against the libraries, in each of the ways that the manual offers."""

import re
import unittest

from installed import LIBDIR, PREFIX, SOURCE, FolderCase, run, serving

EXAMPLE = SOURCE / "examples/c"
HEADER_FOLDERS = {
    "sightline": "core/include",
    "sightline-formats": "core/formats/include",
    "sightline-client": "client/c/include",
}


class Exports(FolderCase):
    def test_each_library_exports_what_its_headers_declare_and_no_more(self):
        for library, folder in HEADER_FOLDERS.items():
            headers = "".join(path.read_text() for path in (SOURCE / folder).rglob("*.h"))
            declared = set(re.findall(r"^SL_API [^(;]*?(\w+)\(", headers, re.MULTILINE))
            exported = run("nm", "--dynamic", "--defined-only", "--just-symbols",
                           LIBDIR / f"lib{library}.so")
            self.assertEqual(set(exported.split()), declared, library)

    def test_libraries_are_versioned_and_link_alone(self):
        for library in HEADER_FOLDERS:
            path = LIBDIR / f"lib{library}.so"
            self.assertRegex(run("objdump", "-p", path), rf"SONAME +lib{library}\.so\.\d")
            self.assertNotIn("undefined symbol", run("ldd", "-r", path))

    def test_the_core_needs_only_the_c_library(self):
        needed = re.findall(r"NEEDED +(\w+)", run("objdump", "-p", LIBDIR / "libsightline.so"))
        self.assertEqual(set(needed), {"libc", "libm"})

    def test_each_header_stands_alone_in_c_and_in_cpp(self):
        headers = sorted(PREFIX.glob("include/sightline/*.h"))
        self.assertIn(PREFIX / "include/sightline/client.h", headers)
        for language, standard in ("c", "c11"), ("c++", "c++11"):
            run("cc", "-fsyntax-only", "-Wall", "-Wextra", "-Wpedantic", "-Werror",
                f"-std={standard}", f"-I{PREFIX}/include", "-x", language, *headers)


class GameServer(FolderCase):
    def play(self, program):
        with serving(EXAMPLE / "arena.json") as address:
            self.assertIn("rides the lift", run(program, address))

    def build_project(self, source):
        run("cmake", "-S", source, "-B", self.folder / "build")
        run("cmake", "--build", self.folder / "build", "--target", "game_server")

    def test_through_pkg_config(self):
        flags = run("pkg-config", "--cflags", "--libs", "sightline-client").split()
        run("cc", EXAMPLE / "game_server.c", *flags, "-lm", "-o", self.folder / "game_server")
        self.play(self.folder / "game_server")

    def test_through_find_package(self):
        self.build_project(EXAMPLE)
        self.play(self.folder / "build/game_server")

    def test_through_fetch_content(self):
        (self.folder / "CMakeLists.txt").write_text(f"""
            cmake_minimum_required(VERSION 3.21)
            project(Game LANGUAGES C)
            include(CTest)
            include(FetchContent)
            FetchContent_Declare(Sightline SOURCE_DIR "{SOURCE}")
            FetchContent_MakeAvailable(Sightline)
            add_executable(game_server "{EXAMPLE}/game_server.c")
            target_link_libraries(game_server PRIVATE Sightline::client m)
            """)
        self.build_project(self.folder)
        self.play(self.folder / "build/game_server")
        self.assertIn("Total Tests: 0", run("ctest", "--show-only", cwd=self.folder / "build"))


if __name__ == "__main__":
    unittest.main()
