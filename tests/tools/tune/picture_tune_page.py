"""picture_tune_page.py FILE: takes the manual's screenshot of the tuning page."""
import sys

from selenium.webdriver.support.ui import Select

from tune_page import Browser

page = Browser()
try:
    page.driver.set_window_size(1420, 840)
    page.tune(".", "Ripple3D")
    page.click("#pin")
    for key, value in [("amplitude", 60), ("radius", 200), ("position/0", 290), ("position/1", 190)]:
        page.set(f"[data-key$='/{key}'] .number", value)
    Select(page.find("[data-ease]")).select_by_visible_text("EaseSineOut")
    page.settle()
    page.driver.save_screenshot(sys.argv[1])
finally:
    page.close()
