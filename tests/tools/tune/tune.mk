# These need chromium, chromium-driver and python3-selenium.
# make test-tune       the tuning page and the guide to plugins, in headless Chromium
# make bench-tune      how soon a change shows on it
# make picture-tune    the manual's screenshot of it

SELENIUM_PYTHON ?= /usr/bin/python3
WITH_BROWSER = GOLDFRAME_BUILD=$(BUILD) $(SELENIUM_PYTHON) -B

.PHONY: test-tune bench-tune picture-tune

test-tune: $(COMMAND) $(BUILD)/demo-game
	$(Q)$(WITH_BROWSER) -m unittest discover -s tests/tools/tune

bench-tune: $(COMMAND)
	$(Q)$(WITH_BROWSER) tests/tools/tune/time_tune_page.py

picture-tune: $(COMMAND)
	$(Q)$(WITH_BROWSER) tests/tools/tune/picture_tune_page.py docs/images/tune.png
