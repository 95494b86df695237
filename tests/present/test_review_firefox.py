"""Saving and loading decisions in Firefox, whose downloads and file inputs are not Chromium's."""

import shutil
import socket
from pathlib import Path

import pytest
from reviewer import embedded, rows_of, sheet
from selenium.webdriver import ActionChains, Firefox, FirefoxOptions, FirefoxService
from selenium.webdriver.support.wait import WebDriverWait

import linkdb


@pytest.fixture
def firefox(tmp_path, monkeypatch):
    """It downloads to the folder `downloads`, and its proxy is a local port that takes no connection."""
    driver, binary = shutil.which("geckodriver"), shutil.which("firefox-esr") or shutil.which("firefox")
    if not (driver and binary):
        pytest.skip("needs geckodriver and Firefox on the PATH")
    monkeypatch.setenv("SE_OFFLINE", "true")
    monkeypatch.setenv("SE_AVOID_STATS", "true")
    monkeypatch.setenv("no_proxy", "localhost,127.0.0.1")
    (tmp_path / "downloads").mkdir()
    with socket.socket() as nowhere:
        nowhere.bind(("127.0.0.1", 0))
        options = FirefoxOptions()
        options.binary_location = binary
        options.add_argument("-headless")
        host, port = nowhere.getsockname()
        for name, value in {
            "browser.download.folderList": 2,
            "browser.download.dir": str(tmp_path / "downloads"),
            "browser.download.alwaysOpenPanel": False,
            "network.proxy.type": 1,
            "network.proxy.http": host,
            "network.proxy.http_port": port,
            "network.proxy.ssl": host,
            "network.proxy.ssl_port": port,
            "network.proxy.failover_direct": False,
            "network.proxy.allow_bypass": False,
        }.items():
            options.set_preference(name, value)
        with Firefox(options, FirefoxService(driver)) as browser:
            yield browser


def test_decisions_are_saved_loaded_and_merged(firefox, people, write_csv, pairs):
    left = [row | {"id": f'é,"{row["id"]}'} for row in people.left]
    files = write_csv("a.csv", left), write_csv("b.csv", people.right)
    run = linkdb.link(*files, id="id")
    first, second, *_ = ((c["left"], c["candidates"][0]["right"]) for c in embedded(run, between=(-99, 999))["cases"])
    wait = WebDriverWait(firefox, 30, poll_frequency=0.05)

    def text(id):
        return firefox.find_element("id", id).text

    def save(keys, path):
        ActionChains(firefox).send_keys(keys + "s").perform()
        download = Path("downloads/decisions.csv")
        wait.until(lambda _: list(download.parent.iterdir()) == [download] and download.stat().st_size)
        return rows_of(download.rename(path))

    def load(path):
        firefox.find_element("id", "file").send_keys(str(Path(path).resolve()))
        wait.until(lambda _: path in text("message"))

    firefox.get(Path("review.html").resolve().as_uri())
    ActionChains(firefox).double_click(firefox.find_element("id", "match")).perform()
    assert save("n", "anna.csv") == [(*first, "match"), (*second, "non-match")]

    firefox.refresh()
    load(sheet("other.csv", ("p7", "q7", "match")))
    assert "not loaded" in text("message")
    load("anna.csv")
    load(sheet("ben.csv", (*first, "non-match")))
    assert "by anna.csv" in text("conflict") and "by ben.csv" in text("conflict")
    assert save("m", "merged.csv") == rows_of("anna.csv")
    linked = pairs(linkdb.link(*files, id="id", decisions="merged.csv"))
    assert first in linked and second not in linked
