/* Finding the depths of a run of billboards, and dropping those that are not drawn. */
#ifndef SL_GAMES_BILLBOARDS_KERNEL_H
#define SL_GAMES_BILLBOARDS_KERNEL_H

#include "games/frustum.h"

#include <sightline/billboards.h>

enum {
    SL_BILLBOARD_PADDING = 16 /* After each column that the kernel writes. */
};

typedef struct sl_billboard_rules {
    sl_frustum frustum;
    bool cull_by_view;
    /* How far a billboard reaches from its pivot in the frustum's x, for each unit of its width,
     * and in y, for each of its width and height. Only a sheared screen has the second. */
    float x_by_width, y_by_width, y_by_height;
} sl_billboard_rules;

typedef struct sl_depth_columns {
    uint32_t *depths; /* The bits of positive floats, which sort as whole numbers. */
    uint32_t *numbers;
    /* NULL, if the billboards are known to be valid or gaps. Otherwise it gets an entry for each.
     */
    uint8_t *statuses;
} sl_depth_columns;

/* Writes those that are drawn, numbered from `first_number`, and returns how many there are. */
typedef size_t sl_depths_kernel(const sl_billboards *billboards, uint32_t first_number,
                                const sl_billboard_rules *rules, sl_depth_columns columns);

sl_depths_kernel sl_depths_portable, sl_depths_avx2, sl_depths_avx512;

#endif
