"""Fixtures: a project to write and build, and a browser to read it in."""

import os
import shutil
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings
from playwright.sync_api import sync_playwright
from support.project import Project
from support.reader import Reader

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "seeded"))


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "project")


@pytest.fixture(scope="session")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    installed = next(filter(None, map(shutil.which, names)), None)
    if not installed:
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=installed)
        yield browser
        browser.close()


@pytest.fixture
def reader(browser):
    """Opens built sites in Chromium; the test fails on a console error or a third-party request."""
    reader = Reader(browser)
    yield reader
    reader.close()
    assert reader.faults == []
