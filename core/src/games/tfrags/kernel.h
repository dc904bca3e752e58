/* Classifying a run of tfrags for one camera. */
#ifndef SL_GAMES_TFRAGS_KERNEL_H
#define SL_GAMES_TFRAGS_KERNEL_H

#include "games/frustum.h"
#include "games/tfrags/tfrags.h"
#include "math/kernel.h"

typedef struct sl_clip_rules {
    sl_frustum frustum;
    float side_scales[4]; /* Turn a radius into x or y, at the right, left, top and bottom. */
    float draw_distance;
    float guard_band;
    float lod_depths[3]; /* 2, 4 and 6 times the LOD base. */
} sl_clip_rules;

/* Each column needs room for every tfrag that is tested, plus SL_TFRAG_PADDING. */
typedef struct sl_clip_columns {
    int32_t *tfrags;
    uint8_t *modes;
    uint8_t *lods;
} sl_clip_columns;

/* Writes those that are not culled, and returns their number. */
typedef size_t sl_clip_kernel(const sl_tfrags *tfrags, size_t first, size_t count,
                              const sl_clip_rules *rules, sl_clip_columns columns);

SL_DECLARE_KERNEL(sl_clip_kernel, sl_clip);

#endif
