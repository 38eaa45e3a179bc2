#include <arm_neon.h>

#include "render/raster/vector/neon.h"

#include "render/pipeline/stages_vector.h"

const gf_stages gf_stages_neon = VECTOR_STAGES;
