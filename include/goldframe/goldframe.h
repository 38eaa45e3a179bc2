/* All of goldframe, but for golden_cmocka.h, which needs cmocka. base.h has the conventions. */
#ifndef GOLDFRAME_H
#define GOLDFRAME_H

#include "action.h"
#include "base.h"
#include "draw.h"
#include "golden.h"
#include "grid.h"
#include "image.h"
#include "matrix.h"
#include "model.h"
#include "node.h"
#include "picture.h"
#include "plugin.h"
#include "race.h"
#include "renderer.h"
#include "scene.h"
#include "stage.h"
#include "trace.h"
#include "verify.h"

#endif
