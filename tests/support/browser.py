"""Headless Chromium, found on the PATH."""

import shutil
from contextlib import contextmanager

import pytest

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
needs_browser = pytest.mark.skipif(not CHROMIUM, reason="needs chromium")


@contextmanager
def browser_page():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic"])
        try:
            yield browser.new_page()
        finally:
            browser.close()
