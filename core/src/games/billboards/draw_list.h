/* The billboards that one query draws, on their way through culling, sorting and meshing. */
#ifndef SL_GAMES_BILLBOARDS_DRAW_LIST_H
#define SL_GAMES_BILLBOARDS_DRAW_LIST_H

#include "games/billboards/kernel.h"
#include "queries/visibility/visibility.h"

/* A set, or the query's own billboards. Numbers run on from each source to the next. */
typedef struct sl_billboard_source {
    sl_billboards billboards;
    uint32_t first_number;
    int32_t set; /* Or SL_NONE. */
} sl_billboard_source;

/* What the mesh needs of one billboard. It is kept together, since it is read in sorted order. */
typedef struct sl_billboard_quad {
    float edges[4];
    float atlas[4];
    uint32_t color;
    uint32_t number;
} sl_billboard_quad;

typedef struct sl_draw_list {
    sl_billboard_rules rules;
    sl_vec3 right, up; /* Camera space's axes. */

    sl_billboard_source *sources;
    size_t source_count;
    uint32_t *sources_by_number; /* NULL unless there are several. */

    size_t count; /* Still to be drawn. */
    sl_depth_columns drawn;
    sl_billboard_quad *quads;
} sl_draw_list;

static inline const sl_billboard_source *sl_draw_list_source(const sl_draw_list *list,
                                                             uint32_t number) {
    return &list->sources[list->sources_by_number ? list->sources_by_number[number] : 0];
}

static inline const float *sl_billboard_size(const sl_billboards *billboards, size_t index) {
    static const float unit[2] = {1, 1};
    return billboards->sizes ? &billboards->sizes[2 * index] : unit;
}

/* These return false when memory ran out or the call was stopped. */

/* Traverses the portals, and drops what no view shows. */
bool sl_draw_list_cull_by_portals(sl_draw_list *list, sl_visibility *visibility);

/* Before the sort. Makes the quads, and replaces each drawn number with the index of its quad. */
bool sl_draw_list_pack(sl_draw_list *list, sl_scratch *scratch);

/* Stable, by depth. */
bool sl_draw_list_sort(sl_draw_list *list, bool descending, sl_scratch *scratch);

/* After the sort. It also puts the numbers back. */
bool sl_draw_list_mesh(const sl_draw_list *list, bool z_ahead, sl_scratch *scratch,
                       sl_billboards_result *result);

#endif
