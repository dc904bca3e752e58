/* The search for the nearest ground to a point, in three dimensions. */
#ifndef SL_QUERIES_CHARACTER_GROUND_SEARCH_H
#define SL_QUERIES_CHARACTER_GROUND_SEARCH_H

#include "queries/character/shadows.h"

enum {
    SL_MAX_SEARCH_CORNERS = 1 << 22 /* Of all the polygons that are queued for one point. */
};

typedef struct sl_ground_search {
    const sl_face_filter *filter;
    const sl_ground_rules *rules;
    sl_viewpoint *view; /* Ground that is hidden from it does not count. May be NULL. */
    /* May be NULL. Otherwise only those of the world's triangles count that it accepts. */
    bool (*accepts)(const void *context, int32_t triangle);
    const void *context;
    uint64_t work; /* A search gives up past SL_MAX_QUERY_WORK. */
    bool out_of_memory;
    bool is_too_large; /* It gave up at SL_MAX_SEARCH_CORNERS. */

    sl_vec3 point;
    /* The best so far. Start with the limit on the distance, squared, and SL_NONE. */
    double squared;
    int32_t face;
    sl_vec3 nearest;
} sl_ground_search;

/* Each improves on the best so far, if it can. */
void sl_search_world(sl_ground_search *search);
void sl_search_movers(sl_ground_search *search);

#endif
