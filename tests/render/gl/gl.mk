# make test-gl             golden/ through GL: each driver, each library, and skinning in the vertex shader
# make test-swiftshader    golden/ through SwiftShader, which has 4 subpixel bits. Needs Chromium
# make test-gl-reference   the recordings and third-party models of REFERENCE, likewise

REFERENCE ?= ../shared/reference

# Chromium has SwiftShader as a Vulkan driver, and Mesa's Zink puts GL on top of it.
SWIFTSHADER := VK_ICD_FILENAMES=/usr/lib/chromium/vk_swiftshader_icd.json GALLIUM_DRIVER=zink MESA_LOADER_DRIVER_OVERRIDE=zink \
	LIBGL_ALWAYS_SOFTWARE=1 MESA_GL_VERSION_OVERRIDE=3.3 MESA_GLSL_VERSION_OVERRIDE=330 GOLDFRAME_GL=egl
GL_RUNS := $(foreach driver,llvmpipe softpipe,$(foreach library,osmesa egl,test-gl-$(driver)-$(library)))

# $(call check_gl,DRIVER,LIBRARY,SKINNING,PATHS) also makes sure that the driver asked for is the one that drew.
check_gl = log=$(BUILD)/$@-$1-$3.log; \
	LIBGL_ALWAYS_SOFTWARE=1 GALLIUM_DRIVER=$1 GOLDFRAME_GL=$2 GOLDFRAME_GL_SKINNING=$3 \
	$(COMMAND) check --backend gl $4 >$$log; status=$$?; cat $$log; [ $$status = 0 ] && grep -qi "$1.*through $2" $$log

.PHONY: test-gl test-swiftshader test-gl-reference $(GL_RUNS)
test-gl: $(GL_RUNS)

$(GL_RUNS): test-gl-%: $(COMMAND)
	@$(call check_gl,$(word 1,$(subst -, ,$*)),$(word 2,$(subst -, ,$*)),cpu,golden)
	@$(call check_gl,$(word 1,$(subst -, ,$*)),$(word 2,$(subst -, ,$*)),shader,golden --filter '*model*')

test-swiftshader: $(COMMAND)
	@log=$(BUILD)/$@.log; $(SWIFTSHADER) $(COMMAND) check --backend gl >$$log; status=$$?; cat $$log; \
	[ $$status = 0 ] && grep -q SwiftShader $$log && grep -q '^traits: 4 subpixel bits;' $$log

test-gl-reference: $(COMMAND)
	@for set in engine engine-3.17 models; do $(COMMAND) check $(REFERENCE)/$$set --from $(REFERENCE)/$$set || exit; done
	@$(call check_gl,llvmpipe,osmesa,cpu,$(REFERENCE)/models)
	@$(call check_gl,llvmpipe,osmesa,shader,$(REFERENCE)/models $(wildcard $(REFERENCE)/engine-3.17/model-*))
	@$(call check_gl,softpipe,osmesa,shader,$(REFERENCE)/models)
