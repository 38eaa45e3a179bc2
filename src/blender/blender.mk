# Blender installs an add-on from one file, so the exporter's modules are joined, in the order in which they import.
ADD_ON := $(BUILD)/goldframe_export.py
ADD_ON_MODULES := $(patsubst %,src/blender/goldframe_rig/%.py,common terms nodes textures materials meshes animation bones rig)

all: $(ADD_ON)

$(ADD_ON): src/blender/goldframe_export.py $(ADD_ON_MODULES)
	@mkdir -p $(@D)
	$(Q){ sed '/^# From here/,$$d' $<; sed '/^from \..*([^)]*$$/,/)$$/d; /^from \./d' $(ADD_ON_MODULES); \
		sed -n '/^# From here/,$$p' $< | sed '1,/^$$/d'; } >$@
