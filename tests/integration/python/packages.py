"""The TypeScript and C# programs that ../packages/install has built."""

import os
from pathlib import Path

import pytest
from harness import PROGRAMS, ROOT

INSTALLED = PROGRAMS.parent / "tests/packages"
DOTNET = ROOT / "tests/dotnet"

os.environ["SIGHTLINE_BUILD_DIR"] = str(PROGRAMS.parent)  # That script keeps the SDK there.


def require_dotnet() -> None:
    if not (INSTALLED / "dotnet").exists():
        assert not os.environ.get("CI"), "CI must have the .NET SDK"
        pytest.skip("there is no .NET SDK, so C# is tested only on Mono")


def csharp_tests(runtime: str) -> list[str | Path]:
    """The command that runs ../packages/csharp/Program.cs."""
    if runtime == "mono":
        return ["mono", INSTALLED / "mono/Tests.exe"]
    require_dotnet()
    return [DOTNET, INSTALLED / "dotnet/Tests.dll"]
