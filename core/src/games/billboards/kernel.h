/* Finding the depths of a run of billboards, and dropping those that are not drawn. */
#ifndef SL_GAMES_BILLBOARDS_KERNEL_H
#define SL_GAMES_BILLBOARDS_KERNEL_H

#include "base/work.h"
#include "games/frustum.h"
#include "math/kernel.h"

#include <sightline/billboards.h>

enum {
    SL_BILLBOARD_PADDING = 16 /* After each column that the kernel writes. */
};

typedef struct sl_billboard_rules {
    sl_frustum frustum;
    bool cull_by_view;
    /* A billboard reaches width * x_by_width from its pivot in the frustum's x, and
     * width * y_by_width + height * y_by_height in y. Only a sheared screen has y_by_width. */
    float x_by_width, y_by_width, y_by_height;
} sl_billboard_rules;

typedef struct sl_depth_columns {
    uint32_t *depths; /* The bits of positive floats, which sort as whole numbers. */
    uint32_t *numbers;
    /* One for each billboard. NULL for a set, whose members were checked when they were stored. */
    uint8_t *statuses;
} sl_depth_columns;

/* Writes those that are drawn, numbered from `first_number`, and returns how many there are. */
typedef size_t sl_depths_kernel(const sl_billboards *billboards, uint32_t first_number,
                                const sl_billboard_rules *rules, sl_depth_columns columns,
                                sl_work *work);

SL_DECLARE_KERNEL(sl_depths_kernel, sl_depths);

#endif
