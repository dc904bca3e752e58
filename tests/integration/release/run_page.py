"""Runs the blocks of a page of the manual, and checks its links. docs/install.md has the rules."""

import contextlib
import os
import pty
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import textwrap
import traceback
from pathlib import Path

from installed import BUILD, PATIENCE_S, PREFIX, SAMPLE, SOURCE, run, serving

BLOCK = re.compile(
    r"^(?: *<!-- (?P<note>not run|file): (?P<argument>[^\n]+?) -->\n+)?"
    r" *(?P<fence>```+)(?P<language>\w*)\n(?P<text>.*?)^ *(?P=fence)$",
    re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*[\\|]\n)*.*)\n", re.MULTILINE)
USING = re.compile(r"^using [\w.]+;\n", re.MULTILINE)
END_OF_OUTPUT = "\x1e"
PACKAGES = BUILD / "tests/packages"


def matches(expected, actual):
    """Compares lines without their trailing space. "..." stands for any text."""
    expected, actual = (re.sub(r"[ \r]+$", "", text, flags=re.MULTILINE).strip("\n")
                        for text in (expected, actual))
    pattern = ".*".join(map(re.escape, re.split(r"\s*\.\.\.\s*", expected)))
    return re.fullmatch(pattern, actual, re.DOTALL) is not None


def run_typescript(text):
    tools = BUILD / "packages/typescript/node_modules"
    Path("blocks").mkdir()
    Path("blocks/node_modules").symlink_to(PACKAGES / "node_modules")
    Path("blocks/page.mts").write_text(text)
    run(tools / ".bin/tsc", "--strict", "--module", "nodenext", "--skipLibCheck",
        "--typeRoots", tools / "@types", "blocks/page.mts")
    run("node", "blocks/page.mjs")


def run_csharp(text):
    """Mono's compiler has no top-level statements, and its Trace.Assert only logs."""
    Path("page.cs").write_text(f"""{"".join(USING.findall(text))}
        static class Page {{
            static class Trace {{
                public static void Assert(bool ok) {{ if (!ok) throw new System.Exception(); }}
            }}
            static void Main() => Run().Wait();
            static async System.Threading.Tasks.Task Run() {{ {USING.sub("", text)} }}
        }}""")
    shutil.copy(PACKAGES / "mono/Sightline.dll", ".")
    run("mcs", "-langversion:7.2", "-r:Sightline.dll,System.Numerics.dll", "page.cs")
    run("mono", "page.exe")


def lacks_dotnet(text):
    """Debian has no .NET SDK. In CI, the packages' installation fails without one."""
    return re.search(r"^(\$ )?dotnet ", text, re.MULTILINE) and not (PACKAGES / "dotnet").exists()


class Page:
    """What the blocks of a page share. Each method run_LANGUAGE runs one block."""

    def __init__(self, cleanup):
        self.cleanup = cleanup
        self.variables = {"__name__": "__main__"}
        self.typescript = self.csharp = ""

    def start_shell(self, script, **options):
        shell = subprocess.Popen(["bash", "-c", script], stdin=subprocess.DEVNULL,
                                 start_new_session=True, **options)
        self.cleanup.callback(self.end_group, shell.pid)
        return shell

    @staticmethod
    def end_group(leader):
        """Ends what a block left in the background."""
        with contextlib.suppress(ProcessLookupError):
            os.killpg(leader, signal.SIGTERM)

    def run_sh(self, text):
        status = self.start_shell("set -e\n" + text).wait()
        assert status == 0, f"exit status {status}"

    def run_console(self, text):
        _, *parts = COMMAND.split(text)
        commands, outputs = parts[::2], parts[1::2]
        assert commands, 'no line starts with "$ "'
        # The programs print for people only on a terminal.
        screen, terminal = pty.openpty()
        self.cleanup.callback(os.close, screen)
        script = "".join(f"{command}\necho {END_OF_OUTPUT}$?\n" for command in commands)
        self.start_shell(script, stdout=terminal, stderr=terminal)
        os.close(terminal)
        with open(screen, errors="replace", closefd=False) as lines:
            for command, expected in zip(commands, outputs):
                actual = ""
                while END_OF_OUTPUT not in actual:
                    actual += lines.readline()
                actual, status = actual.split(END_OF_OUTPUT)
                good = matches(expected, actual) if expected.strip() else int(status) == 0
                assert good, f"$ {command}\n{actual}(status {int(status)}) in place of:\n{expected}"

    def run_python(self, text):
        exec(text, self.variables)

    def run_js(self, text):
        run("node", input=text)

    # These two take seconds to compile, so a page's blocks are joined and run at its end.

    def run_ts(self, text):
        self.typescript += text

    def run_csharp(self, text):
        self.csharp += text

    def finish(self):
        if self.typescript:
            run_typescript(self.typescript)
        if self.csharp:
            run_csharp(self.csharp)

    def run_c(self, text):
        if not re.search(r"\bmain\(", text):
            headers = [f"sightline/{path.name}" for path in PREFIX.glob("include/sightline/*.h")]
            headers += ["assert.h", "stdio.h", "stdlib.h"]
            includes = "".join(f"#include <{name}>\n" for name in headers)
            text = f"{includes}int main(void) {{\n{text}}}"
        flags = run("pkg-config", "--cflags", "--libs", "sightline", "sightline-client",
                    "sightline-formats").split()
        run("cc", "-Werror", "-x", "c", "-", "-o", "block", *flags, "-lm", input=text)
        run("./block")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in headings}


def broken_links(page):
    prose = re.sub(r"`[^`]*`", "", BLOCK.sub("", page.read_text()))
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"{page}: the link to {path}#{anchor} leads nowhere"


def failed_blocks(page, text, cleanup):
    state = Page(cleanup)
    for block in BLOCK.finditer(text):
        content = textwrap.dedent(block["text"])
        runner = getattr(state, "run_" + block["language"], None)
        try:
            if block["note"] == "file":
                Path(block["argument"]).parent.mkdir(parents=True, exist_ok=True)
                Path(block["argument"]).write_text(content)
            elif lacks_dotnet(content):
                print(f"{page}: skipped a block that needs the .NET SDK")
            elif runner and not block["note"]:
                runner(content)
        except Exception:
            line = text.count("\n", 0, block.start("text"))
            yield f"{page}:{line}: {traceback.format_exc(limit=-1)}"
    try:
        state.finish()
    except AssertionError as failure:
        yield f"{page}: its joined blocks fail: {failure}"


def furnish(folder):
    """Makes the folder look like a checkout, and this interpreter the pages' python3."""
    for name in ("deploy", "examples", "proto"):
        shutil.copytree(SOURCE / name, folder / name)
    shutil.copytree(BUILD / "packages", folder / "build/packages",
                    ignore=shutil.ignore_patterns("node_modules", "bin", "obj", "dist"))
    (folder / ".bin").mkdir()
    (folder / ".bin/dotnet").symlink_to(SOURCE / "tests/dotnet")
    os.environ["SIGHTLINE_BUILD_DIR"] = str(BUILD)
    (folder / ".bin/python3").symlink_to(sys.executable)
    os.environ["PATH"] = f"{folder}/.bin:{os.environ['PATH']}"
    os.environ["PYTHONPATH"] = str(BUILD / "tests/python-site")
    sys.path[:0] = [str(folder), os.environ["PYTHONPATH"]]


def main(page):
    signal.signal(signal.SIGALRM, lambda *_: sys.exit(f"{page}: a block does not end"))
    signal.alarm(PATIENCE_S)
    with contextlib.ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="sightline-test-")))
        furnish(folder)
        cleanup.enter_context(contextlib.chdir(folder))
        address = os.environ["SIGHTLINE_SERVER"] = cleanup.enter_context(serving(SAMPLE))
        text = re.sub(r"\b7370\b", address.split(":")[1], page.read_text())
        problems = [*broken_links(page), *failed_blocks(page, text, cleanup)]
    sys.exit("\n".join(problems) or None)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
