#include <immintrin.h>

#include "render/raster/vector/avx512.h"

#include "render/pipeline/stages_vector.h"

const gf_stages gf_stages_avx512 = VECTOR_STAGES;
