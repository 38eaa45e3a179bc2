"""The tuning page, used as a person would use it."""
import json
import os
import shlex
import unittest

from selenium.webdriver import Keys

from page_case import ACTION, DROP, GOLDEN, PageCase, field, slider


class PageTest(PageCase):
    def test_a_slider_gives_the_pixels_of_render_set(self):
        self.tune("Waves3D --image a.png")
        self.assert_shows("Waves3D --image a.png")
        self.drag(slider(ACTION + "/amplitude"), (0, 0), (-55, 0))
        amplitude = self.page.find(field(ACTION + "/amplitude")).get_attribute("value")
        self.assertNotEqual(amplitude, "40")
        self.page.find(slider(ACTION + "/grid/1")).send_keys(Keys.RIGHT)
        self.page.settle()
        self.assert_shows(f"Waves3D --image a.png --set amplitude={amplitude} --set grid=[15,11]")
        self.assertIn(f"CCWaves3D::create(5, {float(amplitude)}f, ccg(15, 11), 3.0f)", self.page.text("cpp"))
        self.assert_hands_back_what_it_shows()
        self.page.click("#reset")
        self.assert_shows("Waves3D --image a.png")

    def test_every_key_of_every_action_has_a_control(self):
        types = [type for type in json.loads(self.run_here("list", "--json"))["actions"]
                 if type["family"] != "model" and type["name"] != "Animate"]
        nodes, wanted = [], set()
        for index, type in enumerate(types):
            self.run_here("init", type["name"], type["name"], "--image", "a.png", "--set", "/frames=1")
            nodes.append(json.loads((self.folder / type["name"] / "scene.json").read_text())["nodes"][0])
            if type["name"] != "TargetedAction":
                del nodes[-1]["name"]
            wanted |= {f"/nodes/{index}/actions/0/{key['name']}" +
                       ("/0/0" if key["kind"] == "points" else "/0" if key["count"] > 1 else "")
                       for key in type["keys"] if not key["kind"].startswith("action")}
        nodes.append({"type": "sprite", "image": "a.png", "actions": [
            {"type": "Animate", "atlas": os.path.abspath("golden/images/sheet-pivot.plist"), "frames": ["pivoted"],
             "delay": 1}]})
        wanted |= {f"/nodes/{len(types)}/actions/0/{key}" for key in ("atlas", "frames", "delay", "loops")}
        wanted |= {"/nodes/0/cascade_opacity", "/nodes/0/cascade_color"}
        (self.folder / "all.json").write_text(json.dumps({"engine": "3.17", "frames": 1, "nodes": nodes}))
        self.tune("all.json")
        shown = self.page.driver.execute_script(
            "return [...document.querySelectorAll('[data-key]')].map(row => row.dataset.key)")
        self.assertEqual(wanted - set(shown), set())
        self.assertGreater(len(wanted), len(types))

    def test_a_fast_drag_leaves_no_queue(self):
        self.tune("Waves3D --image a.png")
        self.page.driver.execute_script("""
            performance.clearResourceTimings();
            for (let value = 1; value <= 90; value++) {
                arguments[0].value = value;
                arguments[0].dispatchEvent(new Event('input'));
            }""", self.page.find(slider(ACTION + "/amplitude")))
        self.page.settle()
        self.assert_shows("Waves3D --image a.png --set amplitude=90")
        views = "return performance.getEntriesByType('resource').filter(entry => entry.name.endsWith('/view')).length"
        self.assertLessEqual(self.page.driver.execute_script(views), 2)

    def test_a_browser_that_cannot_read_into_old_memory_shows_the_same(self):
        self.tune("Waves3D --image a.png")
        self.page.driver.execute_script("ReadableStream.prototype.getReader = () => { throw new TypeError(); }")
        self.page.set(field(ACTION + "/amplitude"), 7)
        self.assert_shows("Waves3D --image a.png --set amplitude=7")

    def test_an_ease_wraps_and_unwraps(self):
        self.tune("Twirl --image a.png")
        self.choose("[data-ease]", "EaseIn")
        self.page.set(field(ACTION + "/action/twirls"), 2)
        self.assert_shows(f"""Twirl --image a.png --set '{ACTION}=
                          {{"type": "EaseIn", "rate": 2, "action": {{"type": "Twirl", "twirls": 2}}}}'""")
        self.assert_hands_back_what_it_shows()
        self.choose("[data-ease]", "no ease")
        self.assert_shows("Twirl --image a.png --set twirls=2")
        self.choose(".title select", "Liquid")
        self.assert_shows("Liquid --image a.png")

    def test_dragging_moves_the_centre(self):
        self.tune("Lens3D --image a.png")
        scale = self.page.find("#picture").size["width"] // 180
        self.drag("#surface", (0, 0), (30 * scale, -20 * scale))
        self.assert_shows("Lens3D --image a.png --set position=[120,80]")

    def test_dragging_turns_a_model(self):
        model = GOLDEN / "models/Worm.glb"
        self.tune(shlex.quote(str(model)))
        before = self.page.pixels()
        self.drag("#surface", (0, 0), (self.page.find("#picture").size["width"] // 4, 0))
        turn = json.loads(self.page.text("json"))["nodes"][0]["rotation3d"]
        self.assertEqual(turn, {"axis": [0, 1, 0], "angle": 60})
        self.assertTrue(self.page.pixels() != before)
        self.assert_hands_back_what_it_shows()

    def test_play_step_and_overlay(self):
        self.tune("Liquid --image a.png")
        self.page.find("#play").click()
        self.page.wait(lambda: self.page.find("#scrub").get_attribute("value") != "20")
        self.page.set("#scrub", 20)
        self.assertEqual(self.page.find("#play").text, "Play")
        self.page.click("#forward")
        self.page.click("#overlay")
        self.assert_shows("Liquid --image a.png --overlay grid", frame=21)

    def test_a_pinned_variant_stays(self):
        self.tune("Waves --image a.png")
        self.page.click("#pin")
        self.page.click(f"[data-key='{ACTION}/vertical'] input")
        self.assert_shows("Waves --image a.png", "pinned")
        self.assert_shows("Waves --image a.png --set vertical=false")
        self.page.click("#swap")
        self.assert_shows("Waves --image a.png")
        self.assert_shows("Waves --image a.png --set vertical=false", "pinned")

    def test_a_transition_has_keys_of_its_own(self):
        self.tune("TransitionPageTurn --image a.png --to a.png --set duration=0.5")
        self.assertEqual(self.page.find(field("duration")).get_attribute("value"), "0.5")
        self.page.set(field("duration"), 0.4)
        self.page.click("[data-key=backward] input")
        self.choose("[data-key='/engine'] select", "3.17")
        self.assert_shows("TransitionPageTurn --image a.png --to a.png --engine 3.17 --set duration=0.4 "
                          "--set backward=true")
        self.assertIn("replaceScene(TransitionPageTurn::create(0.4f, next, true));", self.page.text("cpp"))
        self.assert_hands_back_what_it_shows()

    def test_a_dropped_picture_is_saved_with_the_case(self):
        self.tune("Ripple3D")
        self.page.set(field(ACTION + "/amplitude"), 30)
        self.page.driver.execute_script(DROP, self.page.find("#stage"), list(b"words"))
        self.page.wait(lambda: self.page.find("#message").text.startswith("mine: "))
        self.page.driver.execute_script(DROP, self.page.find("#stage"), list((self.folder / "a.png").read_bytes()))
        self.page.wait(lambda: "180×120" in self.page.find("#facts").text)
        self.assert_shows("Ripple3D --image a.png --set amplitude=30")
        self.page.click("#save")
        self.page.wait(lambda: "Saved in golden/Ripple3D." in self.page.find("#message").text)
        self.assert_shows("golden/Ripple3D")
        self.run_here("check")

    def test_a_bad_value_is_told_and_can_be_mended(self):
        self.tune("Waves3D --image a.png")
        self.page.set(field(ACTION + "/grid/0"), 0)
        self.assertIn("grid", self.page.find("#message").text)
        self.page.set(field(ACTION + "/grid/0"), 4)
        self.assertFalse(self.page.find("#message").is_displayed())
        self.assert_shows("Waves3D --image a.png --set grid=[4,10]")

    def test_a_changed_file_keeps_the_other_tuned_values(self):
        scene = self.folder / "s.json"
        text = """{"size": [180, 120], "Nodes": [{"name": "<b>x</b>", "children": [{"type": "sprite", "image": "a.png",
                  "position": [90, 60]}], "actions": [{"TYPE": "ccwaves3d", "Waves": %s, "Amplitude": 9}]}]}"""
        scene.write_text(text % 1)
        self.tune("s.json")
        self.assertEqual(self.page.find("h2").text, "<b>x</b>")
        self.page.set(field(ACTION + "/amplitude"), 15)
        self.page.set(field(ACTION + "/waves"), 2)
        scene.write_text(text % "oops")
        self.page.wait(lambda: "s.json: line 2" in self.page.find("#message").text)
        scene.write_text(text % 3)
        self.page.wait(lambda: not self.page.find("#message").is_displayed())
        self.page.settle()
        self.assert_shows("s.json --set amplitude=15")


if __name__ == "__main__":
    unittest.main()
