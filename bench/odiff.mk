# make odiff   fetches, with npm, the peer of the `diff` rows of `make bench`. ODIFF=PATH names another copy of its native binary.

ODIFF ?= $(firstword $(wildcard $(BUILD)/odiff/node_modules/@odiff/*/odiff))
bench: export BENCH_ODIFF = $(ODIFF)

.PHONY: odiff
odiff:
	npm install --silent --no-save --ignore-scripts --prefix $(BUILD)/odiff odiff-bin@4.5.0
