/* One billboards query, while it is answered. */
#ifndef SL_GAMES_BILLBOARDS_DRAW_LIST_H
#define SL_GAMES_BILLBOARDS_DRAW_LIST_H

#include "base/scratch.h"
#include "games/billboards/kernel.h"

/* A set, or the query's own billboards. All are numbered through the sources, in order. */
typedef struct sl_source {
    sl_billboards billboards;
    uint32_t first_number;
    int32_t set; /* Or SL_NONE. */
} sl_source;

/* All that the mesh needs of one billboard, together, since the sort scatters the reading. */
typedef struct sl_quad {
    float edges[4];
    float atlas[4];
    uint32_t color;
    uint32_t number;
} sl_quad;

typedef struct sl_draw_list {
    sl_billboard_rules rules;
    sl_vec3 right, up; /* Camera space's axes. */

    sl_source *sources;
    size_t source_count;
    uint32_t *sources_by_number; /* NULL unless there are several. */

    size_t count; /* Still to be drawn. */
    sl_depth_columns drawn;
    sl_quad *quads;
} sl_draw_list;

static inline const sl_source *sl_draw_list_source(const sl_draw_list *lineup, uint32_t number) {
    return &lineup->sources[lineup->sources_by_number ? lineup->sources_by_number[number] : 0];
}

static inline const float *sl_billboard_size(const sl_billboards *billboards, size_t index) {
    static const float unit[2] = {1, 1};
    return billboards->sizes ? &billboards->sizes[2 * index] : unit;
}

/* These return false when memory ran out. */

/* Walks from scratch->starts, and drops what no view through portals shows. */
bool sl_draw_list_drop_hidden(sl_draw_list *lineup, const sl_world *world, sl_scratch *scratch);

/* Before the sort. Makes the quads, and puts their places in the stead of the drawn numbers. */
bool sl_draw_list_pack(sl_draw_list *lineup, sl_columns *columns);

/* After the sort. It also puts the numbers back. */
bool sl_draw_list_mesh(const sl_draw_list *lineup, bool z_ahead, sl_columns *columns,
                       sl_billboards_result *result);

#endif
