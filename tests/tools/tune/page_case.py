"""What the tests of the tuning page share, the browser among it."""
import atexit
import functools
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from selenium.webdriver import ActionChains
from selenium.webdriver.support.ui import Select

from tune_page import GOLDFRAME, Browser

GOLDEN = Path("golden").resolve()
ACTION = "/nodes/0/actions/0"

DROP = """
    const files = new DataTransfer();
    files.items.add(new File([new Uint8Array(arguments[1])], 'mine'));
    arguments[0].dispatchEvent(new DragEvent('drop', {dataTransfer: files, bubbles: true}));"""


def slider(key):
    return f"[data-key='{key}'] [type=range]"


def field(key):
    return f"[data-key='{key}'] .number"


@functools.cache
def browser():
    page = Browser()
    atexit.register(page.close)
    return page


class PageCase(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.page = browser()

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copy(GOLDEN / "images/card-small.png", self.folder / "a.png")

    def tearDown(self):
        self.page.stop_server()
        self.assertEqual([line for line in self.page.driver.get_log("browser") if line["source"] != "network"], [])

    def run_here(self, *words):
        ran = subprocess.run([GOLDFRAME, *words], cwd=self.folder, capture_output=True)
        self.assertEqual(ran.returncode, 0, ran.stderr)
        return ran.stdout

    def tune(self, arguments):
        self.page.tune(self.folder, *shlex.split(arguments))
        self.page.set("#scrub", 20)

    def assert_all_show(self, scenes, canvas="picture", frame=20):
        shown = self.page.pixels(canvas)
        for arguments in scenes:
            drawn = self.run_here("render", *shlex.split(arguments), f"--frames={frame}", "--alpha=opaque", "-o", "-")
            self.assertTrue(shown == drawn, f"the page does not show {arguments}")

    def assert_shows(self, arguments, canvas="picture", frame=20):
        self.assert_all_show([arguments], canvas, frame)

    def assert_hands_back_what_it_shows(self):
        (self.folder / "back.json").write_text(self.page.text("json"))
        self.assert_all_show(["back.json", shlex.join(shlex.split(self.page.text("command"))[2:-2])])

    def drag(self, selector, start, by):
        chain = ActionChains(self.page.driver, duration=0).move_to_element_with_offset(self.page.find(selector), *start)
        chain.click_and_hold().move_by_offset(*by).release().perform()
        self.page.settle()

    def choose(self, selector, word):
        Select(self.page.find(selector)).select_by_visible_text(word)
        self.page.settle()
