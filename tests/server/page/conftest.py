"""The page, in a headless Chromium."""

import csv
import os
import shutil

import pytest
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

CHROMIUM, DRIVER = shutil.which("chromium"), shutil.which("chromedriver")
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--window-size=1300,1000",
]
ROWS = "#results tbody > tr:first-child"


class Page:
    def __init__(self, browser, downloads):
        self.browser, self.downloads, self.visited = browser, downloads, set()
        stale = [StaleElementReferenceException]
        self.until = WebDriverWait(browser, 60, 0.05, ignored_exceptions=stale).until

    def open(self, url):
        self.visited.add(url.rstrip("/"))
        self.browser.get(url)
        self.wait("#about", "concepts")

    def reload(self):
        self.browser.refresh()
        self.wait("#about", "concepts")

    def open_tab(self, url):
        self.browser.switch_to.new_window("tab")
        self.open(url)
        return self.browser.current_window_handle

    def all(self, selector):
        return self.browser.find_elements("css selector", selector)

    def wait(self, selector, text=""):
        """The first such element that shows the text."""
        script = """return [...document.querySelectorAll(arguments[0])].find(
            (e) => e.checkVisibility() && e.innerText.includes(arguments[1]))"""
        failure = f"no {selector} shows {text!r}"
        return self.until(lambda browser: browser.execute_script(script, selector, text), failure)

    def click(self, selector, text="", path="."):
        """Click the element, or what an XPath leads to from it, however often it is redrawn."""

        def clicked(browser):
            target = self.wait(selector, text).find_element("xpath", path)
            # At the window's edge, it would be under a bar that sticks there.
            browser.execute_script("arguments[0].scrollIntoView({ block: 'center' })", target)
            target.click()
            return True

        self.until(clicked)

    def row(self, text):
        return self.wait(ROWS, text)

    def texts(self, selector=ROWS):
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.innerText)"
        return self.browser.execute_script(script, selector)

    def lists(self, mentions):
        """Wait until the table has these rows."""
        self.until(lambda _: self.texts("td.mention") == mentions, f"not listed: {mentions}")

    def select(self, selector, text):
        Select(self.wait(selector)).select_by_visible_text(text)

    def press(self, *keys):
        webdriver.ActionChains(self.browser, duration=0).send_keys(*keys).perform()

    def paste(self, lines):
        """Replace what the box holds, as pasting a column of Excel's does."""
        text = lines if isinstance(lines, str) else "\r\n".join(lines) + "\r\n"
        script = """const [box, text] = arguments, clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", text);
            box.focus();
            box.select();
            const paste = new ClipboardEvent("paste", { clipboardData, cancelable: true });
            if (!box.dispatchEvent(paste)) return;
            box.value = text;
            box.dispatchEvent(new InputEvent("input", { inputType: "insertFromPaste" }));"""
        self.browser.execute_script(script, self.wait("#mentions"), text)

    def upload(self, path):
        self.all("#chooser")[0].send_keys(str(path))

    def use(self, mention, button):
        """Click a button of a mention's row."""
        self.click("td.mention", mention, f"..//button[.='{button}']")

    def find(self, mention, query):
        if not self.all(".open") or mention not in self.texts(".open .mention")[0]:
            self.use(mention, "Change")
        self.wait(".picker ul:not([aria-busy])")
        self.wait(".picker input").send_keys(query)
        self.wait(".picker ul:not([aria-busy])")

    def choose(self, mention, query, name, action="Use"):
        self.find(mention, query)
        self.click(".picker li", name, f"button[.='{action}']")
        self.shows(mention, name)

    def shows(self, mention, *words):
        """Wait until a mention's row has all these words."""

        def holds(row):
            return row.startswith(mention) and all(word in row for word in words)

        self.until(lambda _: any(map(holds, self.texts())), f"{mention} does not show {words}")

    def fetch(self, button, name):
        """The path of the file that a button downloads."""
        (path := self.downloads / name).unlink(missing_ok=True)
        self.click(f"{button}:enabled:not([aria-busy])")
        self.until(lambda _: path.exists() and path.stat().st_size)
        return path

    def download(self, button, name):
        with self.fetch(button, name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.reader(file))


@pytest.fixture(scope="session")
def browser():
    if not (CHROMIUM and DRIVER):
        pytest.skip("chromium and chromedriver are not on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in [*FLAGS, "--no-sandbox"] if root else FLAGS:
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(DRIVER)) as browser:
        yield browser


@pytest.fixture
def blank(browser, tmp_path):
    """A tab of its own. Afterwards the browser forgets all that the test left in it."""
    first, downloads = browser.current_window_handle, tmp_path / "downloads"
    browser.switch_to.new_window("tab")
    behavior = {"behavior": "allow", "downloadPath": str(downloads)}
    browser.execute_cdp_cmd("Browser.setDownloadBehavior", behavior)
    yield (page := Page(browser, downloads))
    errors = [e["message"] for e in browser.get_log("browser") if e["source"] != "network"]
    for tab in set(browser.window_handles) - {first}:
        browser.switch_to.window(tab)
        browser.close()
    browser.switch_to.window(first)
    for origin in page.visited:
        wipe = {"origin": origin, "storageTypes": "indexeddb"}
        browser.execute_cdp_cmd("Storage.clearDataForOrigin", wipe)
    assert errors == []


@pytest.fixture
def page(blank, url):
    blank.open(url)
    return blank
