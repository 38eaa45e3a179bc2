# make test-install   installs from the tarball and from a clone, and uses each as a stranger would; needs git, cmake
#                     and pkg-config. The clone has what is committed. -j runs the two side by side.

.PHONY: test-install test-install/tarball test-install/clone

$(BUILD)/has-install-tools:
	$(call require,c++:g++ git:git cmake:cmake pkg-config:pkg-config)

test-install: test-install/tarball test-install/clone
test-install/tarball: dist
test-install/tarball test-install/clone: test-install/%: $(BUILD)/has-install-tools
	@sh tests/install/install.sh $* $(TARBALL) >$(BUILD)/install-$*.log 2>&1 || \
		{ tail -n 40 $(BUILD)/install-$*.log; echo "FAILED: $@"; exit 1; }
	@echo "  PASS  $@"
