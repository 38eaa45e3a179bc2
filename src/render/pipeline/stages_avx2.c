#include <immintrin.h>

#include "render/raster/vector/avx2.h"

#include "render/pipeline/stages_vector.h"

const gf_stages gf_stages_avx2 = VECTOR_STAGES;
