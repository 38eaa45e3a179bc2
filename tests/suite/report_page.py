"""The report's page in headless Chromium, opened as a file, as a CI artefact is."""
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

GOLDFRAME = Path(os.environ["GOLDFRAME"])
ODD_NAME = "<img src=x onerror=alert(1)><script>'\"]]> \u6c34\u6ce2\r\x1b\n::error"
RED, BLUE = [200, 30, 30], [30, 30, 200]


def start_chromium(profile):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking",
                 "disable-component-update", "disable-sync", "window-size=1400,900", f"user-data-dir={profile}"):
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


def square(color, name="square", **scene):
    """A square of one colour in the middle of a window that is half transparent."""
    node = {"name": name, "type": "color", "color": color, "size": [16, 16], "position": [24, 16]}
    return {"size": [64, 48], "frames": 20, "capture": [0, 10, 19], "background": [250, 10, 10, 3], "nodes": [node],
            **scene}


class ReportPage(unittest.TestCase):
    @classmethod
    def run_in_folder(cls, command):
        path = f"{GOLDFRAME.parent}:{os.environ['PATH']}"
        return subprocess.run(command, shell=True, cwd=cls.folder, env={"PATH": path}, capture_output=True, text=True)

    @classmethod
    def write_cases(cls, root, scenes):
        for name, scene in scenes.items():
            (cls.folder / root / name).mkdir(parents=True, exist_ok=True)
            (cls.folder / root / name / "scene.json").write_text(json.dumps(scene))

    @classmethod
    def setUpClass(cls):
        cls.folder = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.folder, ignore_errors=True)
        cls.write_cases("golden", {"a-good": square(RED), "flicker": square(RED), "recoloured": square(RED),
                                   ODD_NAME: square(RED, ODD_NAME)})
        cls.run_in_folder("goldframe init Ripple3D golden/ripple; goldframe check --update")
        flicker = [{"frame": frame, "node": "square", "call": "run", "action": {"type": "ToggleVisibility"}}
                   for frame in (5, 6)]
        cls.write_cases("golden", {"flicker": square(RED, events=flicker), "recoloured": square(BLUE),
                                   ODD_NAME: square(BLUE, ODD_NAME), "unreadable": {"nodse": []}})
        cls.run_in_folder("sed -i 's/\"waves\": [0-9]*/\"waves\": 7/' golden/ripple/scene.json")
        cls.run_in_folder("goldframe check --report made; mv made \"it's unpacked\"")
        cls.browser = start_chromium(cls.folder / "profile")
        cls.addClassCleanup(cls.browser.quit)

    def setUp(self):
        self.open("it's unpacked")

    def tearDown(self):
        self.assertEqual(self.browser.get_log("browser"), [])

    def open(self, report):
        self.browser.get((self.folder / report / "index.html").as_uri())

    def find(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return self.browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)", selector)

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def wait_for(self, condition):
        WebDriverWait(self.browser, 30, 0.02).until(lambda _: condition())

    def captions(self):
        return self.texts("figure:not([hidden]) figcaption")

    def choose(self, name):
        self.find("#cases li")[self.texts("#cases .name").index(name)].click()
        self.wait_for(lambda: self.captions() != ["Loading"])

    def colour_on(self, selector, across=0.5, down=0.5):
        return self.browser.execute_script(
            """const [selector, across, down] = arguments, canvas = document.querySelector(selector);
               const copy = new OffscreenCanvas(1, 1).getContext("2d");
               copy.drawImage(canvas, -Math.floor(canvas.width * across), -Math.floor(canvas.height * down));
               return [...copy.getImageData(0, 0, 1, 1).data].slice(0, 3)""", selector, across, down)

    def screenshot(self, name):
        if os.environ.get("SCREENSHOTS"):
            os.makedirs(os.environ["SCREENSHOTS"], exist_ok=True)
            self.browser.save_screenshot(f"{os.environ['SCREENSHOTS']}/{name}.png")

    def test_failures_come_first_and_names_stay_text(self):
        self.assertEqual(self.texts("#cases .name"),
                         [ODD_NAME, "flicker", "recoloured", "ripple", "unreadable", "a-good"])
        self.assertEqual(self.texts("#name"), [ODD_NAME])
        self.assertIn(f'node "{ODD_NAME}" changed', self.texts("#causes")[0])
        self.assertEqual(self.find("img"), [])
        self.assertIn("goldframe cpu", self.texts("#renderer")[0])
        self.choose("ripple")
        self.screenshot("side-by-side")
        self.press("w")
        self.screenshot("zoom")
        self.press("02")
        self.screenshot("swipe")

    def test_each_mode_shows_the_right_picture(self):
        self.choose("recoloured")
        self.assertEqual(self.captions(), ["Expected", "Actual", "Difference"])
        panes = [self.colour_on(f"figure:nth-child({n}) canvas") for n in (1, 2, 3)]
        self.assertEqual(panes[:2], [RED, BLUE])
        self.press("2")
        self.assertEqual([self.colour_on("figure canvas", across) for across in (0.48, 0.52)], [RED, BLUE])
        self.find("#swipe")[0].send_keys(Keys.END)
        self.assertEqual(self.colour_on("figure canvas", 0.52), RED)
        self.press("3")
        for colour in (BLUE, RED, BLUE):
            self.wait_for(lambda: self.colour_on("figure canvas") == colour)
        self.press("4")
        self.assertEqual(self.colour_on("figure canvas"), panes[2])
        self.press("1a")
        self.assertEqual(self.colour_on("figure canvas"), [255, 255, 255])

    def test_zoom_gives_exact_values_even_of_a_faint_pixel(self):
        self.choose("recoloured")
        self.press("w")
        self.assertEqual(self.texts("#zoom-fit"), ["6400%"])
        self.assertEqual(self.texts("#readout span"), ["pixel 24,16", "expected 200 30 30 255", "actual 30 30 200 255",
                                                       "difference -170 0 +170 0"])
        ActionChains(self.browser).move_to_element(self.find("figure canvas")[0]).move_by_offset(-64, 0).perform()
        self.assertEqual(self.texts("#readout span")[:2], ["pixel 23,16", "expected 250 10 10 3"])
        self.press("-")
        self.assertEqual(self.texts("#zoom-fit"), ["3200%"])

    def test_a_bad_frame_with_no_golden_is_shown_as_drawn(self):
        self.choose("flicker")
        self.assertEqual(self.texts("#frames button"), ["5"])
        self.assertIn("as drawn", self.captions()[0])
        self.assertEqual(self.colour_on("figure canvas"), [250, 10, 10])
        is_red = [colour[0] > colour[1] for colour in (self.colour_on("#strip", (n + 0.5) / 20) for n in range(20))]
        self.assertEqual(is_red, [frame == 5 for frame in range(20)])
        self.screenshot("no-golden")

    def test_keys_move_between_cases_and_frames(self):
        self.press("jjjk")
        self.assertEqual(self.texts("#name"), ["recoloured"])
        self.press(Keys.ARROW_RIGHT, Keys.ARROW_RIGHT, Keys.ARROW_LEFT)
        self.assertEqual(self.texts("#frames [aria-pressed=true]"), ["10"])
        self.press("/", "unread", Keys.ENTER)
        self.assertEqual(self.texts("#cases li:not([hidden]) .name"), ["unreadable"])
        self.assertIn("nodse", self.texts("#summary")[0])

    def test_tick_boxes_build_a_command_that_works(self):
        self.press("x")
        self.find("#cases input")[2].click()
        accepted = self.run_in_folder(self.texts("#accept")[0])
        self.assertIn("2 accepted, 0 refused", accepted.stdout, accepted.stderr)
        self.assertIn("3 passed, 3 failed", self.run_in_folder("goldframe check").stdout)

    def test_a_thousand_cases_load_only_the_pictures_on_show(self):
        self.write_cases("many", {f"case-{n:04}": square(RED, frames=1, capture=[0]) for n in range(1000)})
        self.run_in_folder("goldframe check many --report big")
        self.open("big")
        self.assertEqual(len(self.texts("#cases li")), 1000)
        self.browser.execute_script("""const arrived = picturesArrived; window.loaded = new Set();
                                       picturesArrived = (stem, pngs) => (loaded.add(stem), arrived(stem, pngs))""")
        self.choose("case-0999")
        self.assertEqual(self.colour_on("figure canvas"), RED)
        self.assertLessEqual(self.browser.execute_script("return loaded.size"), 2)
        self.find("#tick-all")[0].click()
        self.assertTrue(self.texts("#accept")[0].endswith("/big --all"))
        milliseconds = self.browser.execute_script("return performance.getEntriesByType('navigation')[0].duration")
        print(f"\nthe page of 1,000 failed cases loaded in {milliseconds:.0f} ms")


if __name__ == "__main__":
    unittest.main()
