# make test-report    the report's page, in headless Chromium; SCREENSHOTS=DIR keeps pictures of it
# make lint-recipes   the GitHub Actions recipe, with actionlint

ACTIONLINT ?= actionlint

.PHONY: test-report lint-recipes

test-report: $(COMMAND)
	$(Q)GOLDFRAME=$(abspath $(COMMAND)) SCREENSHOTS='$(SCREENSHOTS)' /usr/bin/python3 -B tests/tools/report/report_page.py

lint-recipes:
	$(Q)$(ACTIONLINT) docs/examples/github-actions.yml
