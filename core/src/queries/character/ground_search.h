/* The search for the nearest ground to a point, in three dimensions. */
#ifndef SL_QUERIES_CHARACTER_GROUND_SEARCH_H
#define SL_QUERIES_CHARACTER_GROUND_SEARCH_H

#include "collide/floor.h"
#include "collide/nearest.h"
#include "queries/character/places/snap_body.h"
#include "queries/character/shadows.h"

enum {
    SL_MAX_SEARCH_CORNERS = 1 << 22 /* Of all the polygons that are queued for one point. */
};

typedef struct sl_snap_workspace {
    sl_nearest_queue faces;
    sl_heap queue; /* Of the polygons, by squared distance. */
    SL_ARRAY(sl_ground_polygon) polygons;
    sl_corners corners;
    sl_room_faces room_faces;
    sl_enclosures enclosures;
} sl_snap_workspace;

typedef struct sl_ground_search {
    const sl_context *context;
    sl_snap_workspace *workspace;
    uint64_t first_step; /* The count of work at the query's start. */
    sl_ground_rules rules;
    sl_filter filter;   /* For the ground. */
    sl_viewpoint *view; /* Ground that is hidden from it does not count. May be NULL. */
    sl_snap_body *body; /* For these two, which rule out more ground: */
    bool must_fit, must_be_dry;
    /* May be NULL. Otherwise only those static triangles count that it accepts. */
    bool (*accepts)(const void *data, int32_t triangle);
    void *data;
    bool out_of_memory;
    bool is_too_large; /* It gave up at SL_MAX_SEARCH_CORNERS. */

    sl_vec3 point;
    /* The best so far. Start with the limit on the distance, squared, and no face. */
    double squared;
    sl_face face;
    sl_vec3 nearest;
} sl_ground_search;

/* Each improves on the best so far, if it can. */
void sl_search_static(sl_ground_search *search);
void sl_search_movers(sl_ground_search *search);

#endif
