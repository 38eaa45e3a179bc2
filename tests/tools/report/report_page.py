"""The report's page in headless Chromium, opened as a file, as a CI artefact is."""
import functools
import http.server
import json
import os
import shutil
import subprocess
import tempfile
import threading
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
        cls.write_cases("suite", {f"{kind}/case-{n}": square(RED, capture=list(range(14)))
                                  for kind in ("grid", "tile") for n in range(9)})
        cls.run_in_folder("goldframe check suite --update; sed -i 's/200, 30, 30/30, 30, 200/' suite/*/*/scene.json;"
                          "goldframe check suite --report eighteen")
        cls.browser = start_chromium(cls.folder / "profile")
        cls.addClassCleanup(cls.browser.quit)

    def setUp(self):
        self.open("it's unpacked")
        self.browser.execute_script("sessionStorage.clear()")
        self.open("it's unpacked")

    def tearDown(self):
        self.assertEqual(self.browser.get_log("browser"), [])

    def open(self, report, place=""):
        self.browser.get("about:blank")
        self.browser.get((self.folder / report / "index.html").as_uri() + place)
        self.wait_for_pictures()

    def serve(self, report, before_frame=lambda: None):
        """Opens the report from a server of the test's own, which calls `before_frame` before it gives frame 1."""
        class Handler(http.server.SimpleHTTPRequestHandler):
            def do_GET(self):
                if self.path.endswith("/0001.js"):
                    before_frame()
                super().do_GET()

            def log_message(self, *_):
                pass

        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0),
                                                 functools.partial(Handler, directory=self.folder / report))
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        self.browser.get(f"http://127.0.0.1:{server.server_port}/")
        self.wait_for_pictures()

    def wait_for_pictures(self):
        self.wait_for(lambda: self.captions() != ["Loading"] or not self.find("#viewer")[0].is_displayed())

    def seen(self, selector):
        return self.find(selector)[0].text

    def listed(self):
        return self.texts("#cases li:not([hidden]) .name")

    def ticked(self):
        return self.texts("#cases li:has(:checked) .name")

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
        self.wait_for_pictures()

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

    def test_all_ticks_only_the_listed_cases(self):
        self.open("eighteen")
        self.press("/", "case-3", Keys.ENTER)
        self.find("#tick-all")[0].click()
        self.assertEqual(self.seen("#tick-count"), "2 of 18 ticked")
        self.screenshot("filtered")
        accepted = self.run_in_folder(f"cp -r suite copy && {self.seen('#accept')} --golden copy")
        self.assertIn("2 accepted, 0 refused", accepted.stdout, accepted.stderr)
        self.press(Keys.ESCAPE, "/", "grid", Keys.ENTER)
        self.assertEqual(self.seen("#tick-count"), "2 of 18 ticked (1 hidden by the filter)")

    def test_escape_clears_the_filter_and_an_empty_list_says_so(self):
        self.press("/", "zebra")
        self.assertIn("No case fits", self.seen("nav"))
        self.assertEqual(self.seen("main"), "")
        self.press(Keys.ENTER, "x")
        self.assertEqual(self.ticked(), [])
        self.press("/", Keys.ESCAPE)
        self.assertEqual((self.find("#filter")[0].get_property("value"), len(self.listed())), ("", 6))
        self.wait_for(lambda: self.colour_on("figure canvas") == RED)

    def test_globs_take_the_cases_that_the_command_takes(self):
        self.open("eighteen")
        for glob in ("grid/*", "*-[2-4]", "case-?", "*[!0-7]", "suite/t*1", "g*[[:digit:]]", "*[]5]", "*\\-6", "*[9-0]",
                     "*.*", "*(", "case-[", "GRID/*"):
            self.press(Keys.ESCAPE, "/", glob)
            checked = self.run_in_folder(f"goldframe check suite --json --frames 0 --filter '{glob}'").stdout
            names = [case["name"] for case in json.loads(checked)["cases"]] if checked else []
            self.assertEqual(self.listed(), names, glob)

    def test_every_picture_that_accept_would_store_can_be_seen(self):
        self.run_in_folder("goldframe check suite/grid/case-0 --frames 3 --report partly")
        for report in ("eighteen", "partly"):
            self.open(report, "#frame=0")
            self.assertEqual(self.texts("#frames button"), [str(frame) for frame in range(14)])
            self.find("#frames button")[13].click()
            self.wait_for_pictures()
            self.assertEqual([self.colour_on(f"figure:nth-child({n}) canvas") for n in (1, 2)], [RED, BLUE])

    def test_a_slow_frame_shows_nothing_of_the_last_one(self):
        released = threading.Event()
        self.addCleanup(released.set)
        self.serve("eighteen", released.wait)
        self.press("w", Keys.ARROW_RIGHT)
        self.assertEqual((self.captions(), self.seen("#readout")), (["Loading"], ""))
        self.assertEqual(self.colour_on("figure canvas"), [0, 0, 0])
        released.set()
        self.wait_for(lambda: "actual 30 30 200 255" in self.seen("#readout"))

    def test_a_damaged_frame_shows_the_error(self):
        self.run_in_folder("cp -r eighteen damaged && cd damaged/cases/grid_case-0-* && truncate -s 99 0001.js &&"
                           ": >0002.js && sed -i 's/.\\{40\\}\",/\",/' 0003.js && cp 0000.js 0004.js && rm 0005.js")
        self.open("damaged")
        for frame, word in enumerate(["damaged"] * 4 + ["missing"], 1):
            self.press("w", Keys.ARROW_RIGHT)
            self.wait_for_pictures()
            self.assertIn(f"000{frame}.js is {word}", self.captions()[0])
            self.assertEqual((self.seen("#readout"), self.colour_on("figure canvas")), ("", [0, 0, 0]))
        self.screenshot("damaged")
        self.browser.get_log("browser")  # it has complained too

    def test_over_http_the_page_says_what_to_download(self):
        self.serve("eighteen")
        self.press("x")
        self.assertIn("Download this report's whole folder", self.seen("footer"))
        self.assertEqual(self.seen("#accept"), "goldframe accept PATH/TO/REPORT grid/case-0")
        self.screenshot("http")
        self.find("#folder")[0].send_keys("~/my jk x")
        self.find("#copy")[0].click()
        self.assertEqual(self.seen("#copy"), "Copied")
        accepted = self.run_in_folder(f"cp -r eighteen 'my jk x'; cp -r suite fetched; HOME=$PWD; "
                                      f"{self.seen('#accept')} --golden fetched")
        self.assertIn("1 accepted, 0 refused", accepted.stdout, accepted.stderr)

    def test_ticks_and_place_outlast_a_reload_and_going_back(self):
        def state():
            self.wait_for_pictures()
            return (self.ticked(), self.listed(), self.seen("#name"), self.seen("#accept"),
                    self.texts("[aria-pressed=true]"), self.find("#filter")[0].get_property("value"))

        self.open("eighteen")
        self.press("/", "tile", Keys.ENTER, "xjjx2", Keys.ARROW_RIGHT)
        before = state()
        self.assertEqual(before[0], ["tile/case-0", "tile/case-2"])
        self.browser.refresh()
        self.assertEqual(state(), before)
        self.browser.get("about:blank")
        self.browser.back()
        self.assertEqual(state(), before)
        self.choose("tile/case-7")
        self.browser.back()
        self.wait_for(lambda: state() == before)

    def test_the_address_links_to_a_case(self):
        self.open("eighteen", "#case=tile/case-4&frame=9")
        self.assertEqual((self.seen("#name"), self.texts("#frames [aria-pressed=true]")), ("tile/case-4", ["9"]))
        self.open("it's unpacked", "#case=gone")
        self.assertIn("has no case \u201cgone", self.seen("nav"))
        self.choose("ripple")
        self.choose(ODD_NAME)
        self.open("it's unpacked", "#" + self.browser.current_url.split("#")[1])
        self.assertEqual((self.texts("#name"), self.seen("#listed")), ([ODD_NAME], ""))

    def test_ticks_do_not_pass_to_a_later_run(self):
        self.run_in_folder("goldframe check suite --report again")
        self.open("again")
        self.press("x")
        self.run_in_folder("goldframe check suite --filter 'grid/*' --report again")
        self.browser.refresh()
        self.assertEqual((self.ticked(), self.seen("#tick-count")), ([], "0 of 9 ticked"))

    def test_a_short_window_has_the_readout_and_the_pictures_in_view(self):
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                                     {"width": 1366, "height": 625, "deviceScaleFactor": 1, "mobile": False})
        self.addCleanup(self.browser.execute_cdp_cmd, "Emulation.clearDeviceMetricsOverride", {})
        for name in ("recoloured", "ripple"):
            self.choose(name)
            self.press("w")
            readout, panes, footer = (self.find(part)[0].rect for part in ("#readout", "#panes", "footer"))
            self.assertIn("pixel", self.seen("#readout"))
            self.assertLessEqual(readout["y"] + readout["height"], footer["y"])
            self.assertLessEqual(panes["y"] + panes["height"], readout["y"])
            self.assertLessEqual(footer["y"] + footer["height"], 626)
            self.assertGreater(panes["height"], 180)
        self.screenshot("short")

    def test_dragging_the_divider_moves_it_and_dragging_elsewhere_pans(self):
        self.choose("recoloured")
        self.press("2")
        canvas = self.find("figure canvas")[0]
        ActionChains(self.browser, 0).drag_and_drop_by_offset(canvas, 300, 0).perform()
        self.assertEqual([self.colour_on("figure canvas", across) for across in (0.48, 0.52)], [RED, RED])
        self.assertAlmostEqual(float(self.find("#swipe")[0].get_property("value")), 0.5 + 300 / canvas.rect["width"], 2)
        ActionChains(self.browser, 0).drag_and_drop_by_offset(canvas, 200, 0).perform()
        self.assertEqual(self.colour_on("figure canvas"), [250, 10, 10])

    def test_the_page_says_what_was_compared_with_what(self):
        self.assertIn("compared exactly with the goldens", self.seen("header"))
        self.assertIn("not judged", self.seen("#strip-legend"))
        self.assertIn("colour differs", self.seen("#legend"))
        self.write_cases("drawn", {"noted": square(RED), "whole": square(RED), "wrong": square(RED)})
        self.run_in_folder("goldframe check drawn --update; cp -r drawn shots;"
                           "rm shots/*/scene.json shots/*/frames.sum shots/noted/0010.png;"
                           "sed -i 's/200, 30, 30/30, 30, 200/' drawn/wrong/scene.json")
        for flags, words in (("--set fps=30", "with the goldens"), ("--backend gl", "frames that GL drew"),
                             ("--update", "Nothing was compared"), ("--from shots --lenient", "Another engine's")):
            self.run_in_folder(f"goldframe check drawn {flags} --report kind")
            self.open("kind")
            self.assertEqual(self.seen("#flags"), flags)
            self.assertIn(words, self.seen("header"))
        self.assertIn("outside what GL may give", self.seen("#legend"))
        self.assertIn("cannot be accepted", self.seen("footer"))
        self.screenshot("from")
        self.assertEqual(self.texts("#cases .noted .name"), ["noted"])
        self.assertIn("1 of them with notes", self.seen("header"))
        self.choose("noted")
        self.assertIn("passed with notes", self.seen("#summary"))
        self.screenshot("notes")

    def test_a_report_of_diff_shows_and_accepts_each_kind_of_pair(self):
        self.write_cases("drawn", {"red": square(RED), "blue": square(BLUE), "wide": square(BLUE, size=[80, 48])})
        pictures = {"it's old/changed": "red", "new/changed": "blue", "it's old/in/gone": "red", "new/added": "blue",
                    "it's old/resized": "red", "new/resized": "wide"}
        for path, scene in pictures.items():
            self.run_in_folder(f'goldframe render drawn/{scene} --frames 0 -o "{path}.png"')
        self.run_in_folder('goldframe diff "it\'s old" new --report of-diff')
        self.open("of-diff")
        self.assertIn("new (actual), compared with it's old (expected)", self.seen("header"))
        for name, caption, colour in (("added.png", "no other picture", BLUE), ("in/gone.png", "deletes", RED),
                                      ("resized.png", "Expected", RED), ("changed.png", "Expected", RED)):
            self.choose(name)
            self.assertIn(caption, self.captions()[0])
            self.assertEqual(self.colour_on("figure canvas", 0.49), colour)
            self.screenshot(f"diff-{Path(name).stem}")
            self.press("w0x")
        self.assertIn("4 accepted", self.run_in_folder(self.texts("#accept")[0]).stdout)
        self.assertEqual(self.run_in_folder('goldframe diff "it\'s old" new').stdout, "3 of 3 pictures match\n")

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
