import pytest
from drivers import Program, ProtobufProgram
from harness import PROGRAMS
from packages import INSTALLED, csharp_tests
from python_driver import PythonDriver

LANGUAGES = {
    "c": lambda: ProtobufProgram(PROGRAMS.parent / "tests/bin/conformance_driver"),
    "python": PythonDriver,
    "typescript": lambda: Program("node", INSTALLED / "driver.mjs"),
    "mono": lambda: Program(*csharp_tests("mono"), "driver"),
    "dotnet": lambda: Program(*csharp_tests("dotnet"), "driver"),
}


@pytest.fixture(scope="session", params=LANGUAGES)
def language(request):
    return request.param


@pytest.fixture(scope="session")
def drivers():
    started = {}
    yield started
    for each in started.values():
        each.close()


@pytest.fixture
def driver(language, drivers):
    if language not in drivers:
        drivers[language] = LANGUAGES[language]()
    return drivers[language]
