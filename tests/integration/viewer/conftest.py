import pytest
from browser import Page


@pytest.fixture(scope="session")
def page():
    """Chromium is slow to start, so the tests share one."""
    opened = Page()
    yield opened
    opened.driver.quit()
