"""The manual's guide to plugins, followed as it is written: from init through tune, fit and race to a red check."""
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from selenium.webdriver import ActionChains

from page_case import browser
from tune_page import GOLDFRAME

GUIDE = Path("docs/guides/plugins.md").read_text()


def section(title):
    return GUIDE.split(f"\n## {title}\n")[1].split("\n## ")[0]


def scripts(title):
    return re.findall(r"```sh\n(.*?)```", section(title), re.S)


def typed(title):
    return re.search(r"^\$ (.*)", section(title), re.M)[1]


class GuideTest(unittest.TestCase):
    def shell(self, script, expected=0):
        path = f"{GOLDFRAME.parent}:{os.environ['PATH']}"
        done = subprocess.run(["sh", "-ec", script], cwd=self.folder, env={**os.environ, "PATH": path},
                              capture_output=True, text=True)
        self.assertEqual(done.returncode, expected, done.stdout + done.stderr)
        return done.stdout

    def tune(self, build):
        page = browser()
        self.addCleanup(page.stop_server)
        page.tune(self.folder, *typed("Tune it").split()[2:])
        page.set("#scrub", 100)
        usual = page.pixels()
        page.set("[data-key$='strength'] [type=range]", -0.5)
        tuned = page.pixels()
        self.assertNotEqual(tuned, usual)
        self.assertIn("--plugin swell.so", page.text("command"))

        sliders = page.driver.find_elements("css selector", "[data-key*='centre'] [type=range], "
                                                            "[data-key$='radius'] [type=range]")
        self.assertEqual([(slider.get_attribute("min"), slider.get_attribute("max")) for slider in sliders],
                         [("0", "480"), ("0", "320"), ("10", "400")])
        ActionChains(page.driver, duration=0).drag_and_drop_by_offset(page.find("#surface"), 40, 0).perform()
        page.settle()
        self.assertIn("centre", page.text("command"))
        tuned = page.pixels()

        # A file that is cut short in place, as cp leaves it for a moment, must not bring the server down.
        library, source = self.folder / "swell.so", self.folder / "swell.c"
        library.write_bytes(library.read_bytes()[:5000])
        page.wait(lambda: "ends early" in page.find("body").text)
        text = source.read_text()
        source.write_text(text.replace('"radius"', '"reach"').replace("{150, 0}", "{90, 0}"))
        self.shell(build)
        page.wait(lambda: page.driver.find_elements("css selector", "[data-key$='reach']"))
        page.wait(lambda: page.pixels() != tuned)
        source.write_text(text)
        self.shell(build)
        page.wait(lambda: page.pixels() == tuned)
        page.stop_server()
        page.driver.get_log("browser")  # so that the next test does not find the bad build in it

    def test_from_init_to_a_red_check(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        build = self.shell(typed("Write and build it")).splitlines()[1]
        self.shell(build)
        self.assertIn("strength=0.8", self.shell(scripts("Write and build it")[0]))
        self.tune(build)

        promised = re.search(r"It prints `(.*?)`", section("Find values from frames"))[1]
        self.assertIn(promised + "\n", self.shell(scripts("Find values from frames")[0]))
        race = scripts("Race a faster loop")[0].strip() + " --min-speedup 0"  # a test is never timed
        self.assertIn("60 of 60 frames are right", self.shell(race))

        green, weaken = scripts("Put it under test")
        self.assertIn("1 passed, 0 failed", self.shell(green))
        self.shell(weaken + build)
        red = self.shell(typed("Put it under test"), 1)
        for line in re.findall(r"^(?:FAIL|  - |  to ).*", section("Put it under test"), re.M):
            self.assertIn(line, red)
        self.assertIn("FAIL Swell_without_roots", self.shell(race, 1))


if __name__ == "__main__":
    unittest.main()
