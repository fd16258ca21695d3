"""The machine's own Chromium, driven by Playwright, which downloads no browser."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from playwright.sync_api import Browser, sync_playwright

from tests.services.programs import DEBIAN_PACKAGES, require

# Without these, Chromium calls Google at every start.
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@contextmanager
def chromium() -> Iterator[Browser]:
    DEBIAN_PACKAGES["chromium"] = "chromium"  # only now, so that starting the servers installs no browser
    program, flags = require("chromium"), [*OFFLINE, "--disable-gpu", "--no-first-run"]
    with sync_playwright() as driver, closing(driver.chromium.launch(executable_path=program, args=flags)) as browser:
        yield browser
