# make install, make uninstall   honour PREFIX, DESTDIR and the folders below
# make dist                      the sources, as build/goldframe-VERSION.tar.gz

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
# What the command needs to run a game.
PARTSDIR ?= $(LIBDIR)/goldframe
DOCDIR ?= $(DATADIR)/doc/goldframe

HEADERS := $(wildcard include/goldframe/*.h)
TARBALL := $(BUILD)/goldframe-$(VERSION).tar.gz

# The manual and the examples keep their layout, so that their links still work.
MANUAL := $(shell find docs -type f ! -name '*.mk' ! -name make_gallery.c ! -name '.*' ! -name '*.pyc')
manual_in = $(foreach path,$(MANUAL),$(if $(filter $1,$(dir $(path))),$(path)))
define newline


endef

# Every installed file, as $(call VERB,MODE,SOURCE,FOLDER[,NAME]), so that the two goals cannot disagree.
define installed_files
	$(call $1,755,$(COMMAND),$(BINDIR))
	$(call $1,644,$(LIBRARY) $(SHARED),$(LIBDIR))
	$(call $1,755,$(PRELOAD) $(AUDIT) $(SUPERVISOR),$(PARTSDIR))
	$(call $1,644,$(HEADERS),$(INCLUDEDIR)/goldframe)
	$(call $1,644,$(BUILD)/goldframe.pc,$(LIBDIR)/pkgconfig)
	$(call $1,644,$(CMAKE_FILES),$(LIBDIR)/cmake/goldframe)
	$(call $1,644,$(BUILD)/goldframe.1,$(MANDIR)/man1)
	$(call $1,644,$(BUILD)/goldframe.bash,$(DATADIR)/bash-completion/completions,goldframe)
	$(call $1,644,$(ADD_ON),$(DATADIR)/goldframe/blender)
	$(call $1,644,LICENSE README.md CHANGELOG.md,$(DOCDIR))
	$(foreach folder,$(sort $(dir $(MANUAL))),$(call $1,644,$(call manual_in,$(folder)),$(DOCDIR)/$(folder))$(newline))
endef
put = $(Q)(umask 022; mkdir -p "$(DESTDIR)$3") && install -m $1 $2 "$(DESTDIR)$3/$4"
take = $(Q)rm -f $(foreach name,$(or $4,$(notdir $2)),"$(DESTDIR)$3/$(name)")

# The CMake files find the rest by relative paths, so an installed tree can be moved.
from_cmake = $$(realpath -ms --relative-to="$(LIBDIR)/cmake/goldframe" "$1")
# pkg-config wants its spaces escaped, and what lies under the prefix written so.
for_pc = $$(echo "$1" | sed 's|^$(PREFIX)/|$${prefix}/|; s/ /\\\\ /g')

CMAKE_FILES := $(BUILD)/goldframe-config.cmake $(BUILD)/goldframe-config-version.cmake
$(BUILD)/goldframe.pc $(CMAKE_FILES): $(BUILD)/%: packaging/%.in FORCE
	@mkdir -p $(@D); rm -f $@
	$(Q)sed -e 's|@VERSION@|$(VERSION)|; s|@SONAME@|$(SONAME)|; s|@LIBS@|$(LIBRARY_LIBS) -pthread|' \
		-e "s|@PREFIX@|$(call for_pc,$(PREFIX))|; s|@LIBDIR@|$(call for_pc,$(LIBDIR))|" \
		-e "s|@INCLUDEDIR@|$(call for_pc,$(INCLUDEDIR))|" \
		-e "s|@TO_BINDIR@|$(call from_cmake,$(BINDIR))|; s|@TO_INCLUDEDIR@|$(call from_cmake,$(INCLUDEDIR))|" $< >$@

.PHONY: install uninstall dist

install: all $(BUILD)/goldframe.1 $(BUILD)/goldframe.bash $(BUILD)/goldframe.pc $(CMAKE_FILES)
	$(call installed_files,put)
	$(Q)cd "$(DESTDIR)$(LIBDIR)" && ln -sf $(SONAME) libgoldframe.so
	@$(refresh_loader)
	@echo "Installed goldframe $(VERSION) in $(DESTDIR)$(PREFIX)"

uninstall:
	$(call installed_files,take)
	$(call take,,libgoldframe.so,$(LIBDIR))
	$(Q)for folder in "$(INCLUDEDIR)/goldframe" "$(PARTSDIR)" "$(LIBDIR)/cmake/goldframe" "$(DATADIR)/goldframe/blender" \
		"$(DATADIR)/goldframe"; do rmdir "$(DESTDIR)$$folder" 2>/dev/null || :; done
	$(Q)for folder in $$(find docs -depth -type d) ""; do rmdir "$(DESTDIR)$(DOCDIR)/$$folder" 2>/dev/null || :; done
	@$(refresh_loader)

# The loader finds a library in one of its own folders only through its cache.
refresh_loader = if [ -z "$(DESTDIR)" ] && [ "$$(id -u)" = 0 ] && grep -qsxF "$(LIBDIR)" /etc/ld.so.conf.d/*; \
	then PATH=$$PATH:/sbin ldconfig; fi

# In a clone, the files that git tracks; in an unpacked tarball, all but what was built.
dist:
	@mkdir -p $(BUILD)
	$(Q)if [ -e .git ]; then git ls-files -z; \
	else find . -type f ! -path './build/*' ! -path './$(BUILD)/*' -printf '%P\0' | LC_ALL=C sort -z; fi >$(BUILD)/dist-files
	$(Q)tar --null -T $(BUILD)/dist-files --transform 's|^|goldframe-$(VERSION)/|S' --owner=0 --group=0 --numeric-owner \
		--mode=u=rwX,go=rX --mtime=@$${SOURCE_DATE_EPOCH:-$$(git log -1 --format=%ct 2>/dev/null || date +%s)} \
		-I 'gzip -n' -cf $(TARBALL).part
	$(Q)mv $(TARBALL).part $(TARBALL)
	@echo $(TARBALL)
