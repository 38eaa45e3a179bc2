"""The tuning page of a game and of a GL trace."""
import json
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

from selenium.webdriver import Keys

from page_case import browser
from tune_page import GOLDFRAME

GREEN = "[data-key='tint/1']"


class GamePageTest(unittest.TestCase):
    def setUp(self):
        self.page = browser()
        self.addCleanup(self.page.stop_server)
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def assert_picture_is_the_commands(self):
        words = shlex.split(self.page.find("#text").text)
        drawn = subprocess.check_output([*words[:-1], "-"], cwd=self.folder, stderr=subprocess.DEVNULL)
        self.assertTrue(self.page.pixels() == drawn)
        return drawn

    def test_a_slider_changes_a_uniform_of_a_game(self):
        page = self.page
        (self.folder / "game.json").write_text(json.dumps({"command": [f"{GOLDFRAME.parent}/demo-game"], "length": 9}))
        page.tune(self.folder, "game.json")
        page.set("#scrub", 5)
        plain = self.assert_picture_is_the_commands()
        page.set(f"{GREEN} [type=range]", 0.25)
        self.assertIn("--set 'uniform.tint=[null,0.25,null,null]' --frames 5", page.find("#text").text)
        tuned = self.assert_picture_is_the_commands()
        self.assertTrue(tuned != plain and tuned[0::4] == plain[0::4])

        page.driver.refresh()
        page.settle()
        self.assertTrue(page.pixels() == tuned)
        page.find(f"{GREEN} [type=number]").send_keys(Keys.CONTROL, "a", Keys.NULL, "1e60", Keys.ENTER)
        page.settle()
        self.assertIn("so large a number", page.find("#message").text)
        page.click("#reset")
        self.assertTrue(page.pixels() == plain)
        self.assertEqual([line for line in page.driver.get_log("browser") if line["source"] != "network"], [])

    def test_a_trace_has_sliders(self):
        self.page.tune(self.folder, Path("tests/game/apitrace/tour.trace").resolve())
        self.page.set("#controls [type=range]", 0.5)
        self.assertIn("--set", self.page.find("#text").text)
        self.assert_picture_is_the_commands()


if __name__ == "__main__":
    unittest.main()
