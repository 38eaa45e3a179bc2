"""Runs `goldframe tune` and opens its page in headless Chromium: for the tests, the benchmark and the manual."""
import base64
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

GOLDFRAME = Path(os.environ.get("GOLDFRAME_BUILD", "build")).resolve() / "goldframe"
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--window-size=1280,900",
         # Each of these saves a process, or the keeping of a page that no test goes back to.
         "--disable-extensions", "--disable-back-forward-cache", "--disable-site-isolation-trials",
         "--enable-features=NetworkServiceInProcess2", "--disable-features=RenderDocument"]

READ_CANVAS = """
    const canvas = document.getElementById(arguments[0]);
    const {data} = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    const reader = new FileReader();
    reader.onload = () => arguments[1](reader.result.split(',')[1] ?? '');
    reader.readAsDataURL(new Blob([data]));"""

SETTLE = """
    const stage = document.getElementById('stage');
    const check = () => stage.ariaBusy === 'false' && arguments[0]();
    new MutationObserver(check).observe(stage, {attributeFilter: ['aria-busy']});
    check();"""


def program(name):
    path = os.environ.get(name.upper()) or shutil.which(name)
    if not path:
        raise SystemExit(f"{name} is missing: install chromium and chromium-driver, or set ${name.upper()}")
    return path


class Browser:
    def __init__(self):
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        options = webdriver.ChromeOptions()
        options.binary_location = program("chromium")
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        for flag in [*FLAGS, *as_root, f"--user-data-dir={self.profile.name}"]:
            options.add_argument(flag)
        self.driver = webdriver.Chrome(service=Service(program("chromedriver")), options=options)
        self.driver.set_script_timeout(120)
        self.server = None

    def tune(self, folder, *arguments):
        self.stop_server()
        self.server = subprocess.Popen([GOLDFRAME, "tune", "--port", "0", *arguments], cwd=folder,
                                       env={**os.environ, "TMPDIR": self.profile.name},
                                       stdout=subprocess.PIPE, text=True)
        self.driver.get(self.server.stdout.readline().strip())
        self.wait(lambda: self.find("#facts").text)
        self.settle()

    def stop_server(self):
        if self.server:
            self.driver.get("about:blank")
            self.server.terminate()
            self.server.communicate()
            assert self.server.returncode == 0
        self.server = None

    def close(self):
        try:
            self.stop_server()
        finally:
            self.driver.quit()
            self.profile.cleanup()

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def wait(self, condition):
        WebDriverWait(self.driver, 30, poll_frequency=0.02).until(lambda _: condition())

    def settle(self):
        self.driver.execute_async_script(SETTLE)

    def click(self, selector):
        self.find(selector).click()
        self.settle()

    def set(self, selector, value):
        self.driver.execute_script("arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('input'))",
                                   self.find(selector), value)
        self.settle()

    def pixels(self, canvas="picture"):
        return base64.b64decode(self.driver.execute_async_script(READ_CANVAS, canvas))

    def text(self, kind):
        return self.driver.execute_script("document.querySelector(arguments[0]).click();"
                                          "return document.getElementById('text').textContent", f"[data-text={kind}]")
