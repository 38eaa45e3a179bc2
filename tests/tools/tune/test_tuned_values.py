"""Tuned values are never lost, and the panel, the picture and the texts agree on them."""
import json
import random
import shlex
import shutil

from selenium.webdriver import ActionChains, Keys

from page_case import ACTION, DROP, PageCase, field, slider

READ_PANEL = """
    const all = selector => [...document.querySelectorAll(selector)];
    const valueOf = input => input.type === 'checkbox' ? input.checked : input.value === '' ? null : +input.value;
    const textOf = kind => {
        document.querySelector(`[data-text=${kind}]`).click();
        return document.getElementById('text').textContent;
    };
    return {
        command: textOf('command'), json: textOf('json'), clock: document.getElementById('clock').textContent,
        values: all('.row .number, .row [type=checkbox]').map(i => [i.closest('.row').dataset.key, valueOf(i)]),
        effects: all('[data-effect]').map(select => [select.dataset.effect, select.value]),
        eases: all('[data-ease]').map(select => [select.dataset.ease, select.value]),
    };"""

CHANGE = """
    const control = document.querySelector(arguments[0]);
    if (control.type === 'checkbox') return control.click();
    control.value = arguments[1];
    for (const name of ['input', 'change']) control.dispatchEvent(new Event(name, {bubbles: true}));"""


def node(name, x, action):
    named = {"name": name} if name else {}
    return {**named, "children": [{"type": "sprite", "image": "a.png", "position": [x, 60], "scale": 0.4}],
            "actions": [action]}


class TunedValuesTest(PageCase):
    def write(self, nodes):
        (self.folder / "new").write_text(json.dumps({"size": [180, 120], "frames": 40, "nodes": nodes}))
        (self.folder / "new").rename(self.folder / "s.json")

    def rewrite(self, nodes):
        """Waits for the page to ask for the catalogue, which it does when the files have changed."""
        self.page.driver.execute_script("performance.clearResourceTimings()")
        self.write(nodes)
        self.page.wait(lambda: self.page.driver.execute_script(
            "return /catalogue.*view/.test(performance.getEntriesByType('resource').map(entry => entry.name))"))
        self.page.settle()

    def change(self, selector, value):
        self.page.driver.execute_script(CHANGE, selector, value)
        self.page.settle()

    def type(self, key, *keys):
        self.page.find(field(key)).send_keys(Keys.CONTROL, "a", Keys.NULL, *keys)
        self.page.settle()

    def value(self, key):
        return self.page.find(field(key)).get_attribute("value")

    def message(self):
        return self.page.find("#message").text

    def drop_another_size(self):
        self.run_here("render", "Show", "--set", "/size=[90,110]", "--frames", "0", "-o", "b.png")
        self.page.driver.execute_script(DROP, self.page.find("#stage"), list((self.folder / "b.png").read_bytes()))
        self.page.wait(lambda: "dropped" in self.page.text("command"))
        self.page.settle()

    def reload(self):
        self.page.driver.refresh()
        self.page.settle()

    def save(self):
        self.page.click("#save")
        self.page.wait(self.message)
        return self.message()

    def test_a_reload_keeps_values_pin_frame_and_history(self):
        self.tune("Waves3D --image a.png")
        self.change(field(ACTION + "/amplitude"), 9)
        self.page.click("#pin")
        self.type(ACTION + "/waves", "12", Keys.ENTER)
        self.page.click("#reset")
        self.page.click("#undo")
        self.reload()
        self.assert_shows("Waves3D --image a.png --set amplitude=9 --set waves=12")
        self.assert_shows("Waves3D --image a.png --set amplitude=9", "pinned")
        self.page.find("body").send_keys(Keys.CONTROL, "z")
        self.page.settle()
        self.assert_shows("Waves3D --image a.png --set amplitude=9")
        self.page.click("#redo")
        self.assertEqual(self.value(ACTION + "/waves"), "12")
        self.tune("Waves3D --image a.png")
        self.assert_shows("Waves3D --image a.png")

    def test_values_stay_with_their_node(self):
        left, right = node("left", 45, {"type": "Waves3D"}), node(None, 135, {"type": "Waves3D"})
        self.write([left, right])
        self.tune("s.json")
        self.change(field("/nodes/0/actions/0/amplitude"), 11)
        self.change(field("/nodes/1/actions/0/amplitude"), 22)
        above = node(None, 90, {"type": "Waves3D", "waves": 1})
        renamed, moved = {**left, "name": "other"}, {**right, "position": [3, 3]}
        for nodes, amplitudes in [([above, left, right], [40, 11, 22]), ([right, above, left], [22, 40, 11]),
                                  ([above, moved, renamed], [40, 22, 11]), ([above, moved], [40, 22]),
                                  ([renamed, above, moved], [11, 40, 22])]:
            self.rewrite(nodes)
            shown = [int(self.value(f"/nodes/{i}/actions/0/amplitude")) for i in range(len(nodes))]
            self.assertEqual(shown, amplitudes)
            self.assert_shows("s.json " + " ".join(f"--set /nodes/{i}/actions/0/amplitude={amplitude}"
                                                   for i, amplitude in enumerate(amplitudes)))

    def test_the_file_may_change_another_key_of_an_eased_action_or_of_grid(self):
        self.write([node("n", 90, {"type": "Waves3D", "grid": [6, 6]})])
        self.tune("s.json")
        self.change(field(ACTION + "/grid/0"), 3)
        self.change(field(ACTION + "/amplitude"), 12)
        self.choose("[data-ease]", "EaseSineIn")
        self.rewrite([node("n", 90, {"type": "Waves3D", "grid": [6, 9], "waves": 2})])
        self.assertEqual(json.loads(self.page.text("json"))["nodes"][0]["actions"], [
            {"type": "EaseSineIn", "action": {"type": "Waves3D", "grid": [3, 9], "waves": 2, "amplitude": 12}}])
        self.assert_hands_back_what_it_shows()

    def test_a_transition_keeps_its_tuning_when_its_own_keys_change(self):
        self.tune("TransitionPageTurn --image a.png --to a.png")
        self.change(field("/nodes/1/actions/0/actions/0/grid/0"), 5)
        self.choose("[data-ease='/nodes/1/actions/0/actions/0']", "EaseSineIn")
        self.change(slider("duration"), 2)
        eased = {"type": "EaseSineIn", "action": {"type": "PageTurn3D", "duration": 2, "grid": [5, 12]}}
        self.assertEqual(json.loads(self.page.text("json"))["nodes"][1]["actions"][0]["actions"][0], eased)
        self.page.click("[data-key=backward] input")
        self.change(field("/nodes/1/actions/0/actions/0/action/action/grid/1"), 4)
        eased["action"]["grid"] = [5, 4]
        self.assertEqual(json.loads(self.page.text("json"))["nodes"][1]["actions"][0]["actions"][0]["action"], eased)
        self.assertNotIn("replaceScene", self.page.text("cpp"))
        self.assert_hands_back_what_it_shows()

    def test_art_of_another_size_keeps_the_effect_the_ease_and_the_pin(self):
        self.tune("Ripple3D --image a.png")
        self.choose("[data-effect]", "Twirl")
        self.page.click("#pin")
        self.choose("[data-ease]", "EaseSineIn")
        self.drop_another_size()
        self.assert_shows("Twirl --image b.png", "pinned")
        eased = json.dumps({"type": "EaseSineIn", "action": {"type": "Twirl"}})
        self.assert_shows(f"Twirl --image b.png --set '{ACTION}={eased}'")
        self.assert_hands_back_what_it_shows()

    def test_the_command_draws_a_replaced_picture_of_a_file(self):
        self.write([node("a", 45, {"type": "Waves3D"}), node("b", 135, {"type": "Liquid"})])
        self.tune("s.json")
        before = self.page.pixels()
        self.drop_another_size()
        self.assertTrue(self.page.pixels() != before)
        self.assert_hands_back_what_it_shows()

    def test_a_bad_pin_stops_nothing(self):
        self.tune("Waves3D --image a.png")
        self.change(field(ACTION + "/grid/0"), 0)
        self.assertEqual(self.page.text("command"), "")
        self.assertFalse(self.page.find("#picture").is_displayed())
        self.page.click("#pin")
        self.change(field(ACTION + "/grid/0"), 4)
        self.assertRegex(self.message(), "pinned values are bad.*grid")
        self.assert_shows("Waves3D --image a.png --set grid=[4,10]")
        self.assert_hands_back_what_it_shows()

    def test_what_is_no_number_is_told_and_changes_nothing(self):
        self.tune("Waves3D --image a.png")
        self.type(ACTION + "/amplitude", "7.5", Keys.ENTER)
        for text in ["abc", "1e999", "12,5"]:
            self.type(ACTION + "/amplitude", text, Keys.ENTER)
            self.assertIn(f'"{text}"', self.message())
            self.assertEqual(self.value(ACTION + "/amplitude"), "7.5")
            self.assert_shows("Waves3D --image a.png --set amplitude=7.5")

    def test_a_correction_costs_neither_the_range_nor_the_focus(self):
        self.tune("TransitionPageTurn --image a.png --to a.png")
        most = self.page.find(slider("duration")).get_attribute("max")
        self.type("duration", "99999")
        self.assertEqual(self.page.find(slider("duration")).get_attribute("max"), "99999")
        for key in [Keys.BACKSPACE * 5, "-", "1", Keys.BACKSPACE * 2, "0", ".", "5"]:
            ActionChains(self.page.driver).send_keys(key).perform()
            self.page.settle()
        self.assertEqual(self.page.driver.switch_to.active_element, self.page.find(field("duration")))
        self.assertEqual(self.page.find(slider("duration")).get_attribute("max"), most)
        self.assert_shows("TransitionPageTurn --image a.png --to a.png --set duration=0.5")

    def test_the_banner_fades_and_space_plays(self):
        self.tune("Waves3D --image a.png")
        self.page.click("#pin")
        ActionChains(self.page.driver).send_keys(" ").perform()
        self.assertEqual(self.page.find("#play").text, "Pause")
        self.assertEqual(self.page.find("#pin").get_attribute("aria-pressed"), "true")
        self.page.set("#scrub", 20)
        self.assertIn("Saved", self.save())
        self.page.click("#swap")
        self.page.wait(lambda: not self.message())

    def test_a_case_is_saved_under_the_right_name(self):
        self.tune("Waves3D --image a.png --set /frames=3")
        self.choose("[data-effect]", "Liquid")
        self.choose("[data-ease]", "EaseSineIn")
        self.assertIn("Saved in golden/Liquid.", self.save())
        shutil.move(self.folder / "golden/Liquid", self.folder / "engine-3.17-x")
        self.tune("engine-3.17-x")
        self.assertIn("Saved in golden/engine-3.17-x.", self.save())

    def test_reference_frames_lie_over_the_picture(self):
        self.run_here(*"render Waves3D --image a.png --set amplitude=9 --frames 10,30 -o old".split())
        self.tune("Waves3D --image a.png --reference old")
        self.assertFalse(self.page.find("#reference").is_displayed())
        self.page.click("#next-reference")
        self.assertEqual(self.page.find("#reference").rect, self.page.find("#picture").rect)
        self.assert_shows("Waves3D --image a.png --set amplitude=9", "reference", frame=30)
        self.assert_shows("Waves3D --image a.png", frame=30)

    def assert_all_agree(self, defaults):
        panel = self.page.driver.execute_script(READ_PANEL)
        command = shlex.split(panel["command"])[2:-2]
        scene = json.loads(panel["json"])
        (self.folder / "back.json").write_text(panel["json"])
        self.assert_all_show([shlex.join(command), "back.json"], frame=int(panel["clock"].split()[0]))

        def at(pointer):
            value = scene
            for step in pointer.split("/")[1:]:
                if isinstance(value, dict) and step not in value:
                    value = defaults.get((value.get("type"), step))
                    value = [side / 2 for side in scene["size"]] if value == "centre" else value
                else:
                    value = value[int(step) if step.isdigit() else step]
            return value

        for pointer, shown in panel["values"]:
            if "/actions/" in pointer:
                self.assertEqual(shown, at(pointer), pointer)
        for pointer, shown in panel["effects"] + panel["eases"]:
            name = at(pointer)["type"]
            self.assertEqual(shown, "no ease" if shown == "no ease" and "Ease" not in name else name, pointer)
        return panel

    def edit_at_random(self, chance, panel, nodes):
        key = chance.choice([key for key, _ in panel["values"] if not key.endswith(("tag", "_test"))])
        kind = chance.choice(["value"] * 4 + ["ease", "effect", "undo", "redo", "pin", "reload", "base", "base"])
        if kind == "value":
            self.change(f"[data-key='{key}'] :is(.number, [type=checkbox])", chance.randint(1, 9))
        elif kind == "ease":
            self.change(f"[data-ease='{chance.choice(panel['eases'])[0]}']",
                        chance.choice(["no ease", "EaseIn", "EaseSineOut"]))
        elif kind == "effect":
            self.change(f"[data-effect='{chance.choice(panel['effects'])[0]}']",
                        chance.choice(["Twirl", "Waves", "SplitRows", "Lens3D"]))
        elif kind == "reload":
            self.reload()
        elif kind == "base" and nodes:
            chance.shuffle(nodes)
            nodes[0]["rotation"] = chance.random()
            self.rewrite(nodes)
        elif kind == "base":
            self.change("[data-key=backward] input", None)
        else:
            self.page.click("#swap" if kind == "pin" and self.page.find("#swap").is_displayed() else "#" + kind)

    def test_after_random_edits_the_panel_the_picture_and_the_command_agree(self):
        catalogue = json.loads(self.run_here("list", "--json"))
        defaults = {(type["name"], key["name"]): key.get("default") for type in catalogue["actions"]
                    for key in type["keys"] + catalogue["common_keys"]}
        nodes = [node("a", 45, {"type": "EaseIn", "rate": 3, "tag": 1, "action": {"type": "Ripple3D"}}),
                 node(None, 135, {"type": "Sequence", "actions": [{"type": "Liquid"}, {"type": "Liquid"}]})]
        self.write(nodes)
        chance = random.Random(19)
        for arguments, file in [("s.json", nodes), ("TransitionPageTurn --image a.png --to a.png", None)]:
            self.tune(arguments)
            for _ in range(20):
                self.edit_at_random(chance, self.assert_all_agree(defaults), file)
            self.assert_all_agree(defaults)
