/* Billboards: rectangles that face the screen, sorted by depth for blending. */
#ifndef SIGHTLINE_BILLBOARDS_H
#define SIGHTLINE_BILLBOARDS_H

#include <sightline/updates.h>

/* Anything beyond one of these is refused with SL_LIMIT. */
enum {
    SL_MAX_BILLBOARD_SETS = 1 << 16,
    SL_MAX_BILLBOARDS = 1 << 22,      /* In all the sets of a scene, and in one query or update. */
    SL_MAX_MESH_BILLBOARDS = 1 << 20, /* Drawn, in a result with a mesh. */
};

/* A column is NULL, or has an entry for each billboard. Every float must be finite and within
 * SL_MAX_COORDINATE, and no size negative. */
typedef struct sl_billboards {
    size_t count;
    const float *pivots; /* Triples: the centres. */
    const float *sizes;  /* Pairs: width and height. Default 1 and 1. */
    /* Four each: u and v at the top left corner, then at the bottom right. Default 0, 0, 1, 1. */
    const float *atlas_rectangles;
    const uint8_t *colors; /* Four each: red, green, blue and alpha. Default 255. */
} sl_billboards;

/* A part of a scene. Its name must be unique, and it may be empty, for an instance to fill. A
 * placement that scales also scales the sizes. */
typedef struct sl_billboard_set {
    const char *name;
    const char *source;
    const double *placement;
    int32_t system; /* Or SL_OUTDOORS. It only places the set. */
    sl_billboards members;
} sl_billboard_set;

typedef struct sl_billboard_set_info {
    const char *name;
    size_t count; /* As loaded. */
} sl_billboard_set_info;

/* Sorting. */

typedef enum sl_billboard_order {
    SL_FARTHEST_FIRST = 0,
    SL_NEAREST_FIRST = 1,
} sl_billboard_order;

/* The named sets and the query's own billboards are sorted together. Equal depths keep their order:
 * set by set as named, by rising index, and the query's own last. */
typedef struct sl_billboards_query {
    sl_camera camera; /* Billboards no deeper than its near distance are dropped. */
    const char *const *sets;
    size_t set_count;
    sl_billboards billboards;
    sl_billboard_order order;

    bool cull_by_view; /* Also drop those wholly outside the view, or beyond its far distance. */
    /* Drop those, and what portals hide as well. Only then are the next two read. */
    bool cull_by_portals;
    sl_optional_index system; /* As in sl_visible_query. */
    sl_doors shut;

    bool mesh;
    bool z_ahead; /* In the mesh, z is the depth, as in Direct3D. Default: -depth, as in OpenGL. */
} sl_billboards_query;

typedef enum sl_billboard_status {
    SL_BILLBOARD_DRAWN = 0,
    SL_BILLBOARD_DROPPED = 1,
    SL_BILLBOARD_INVALID = 2,
} sl_billboard_status;

typedef struct sl_billboards_result {
    /* Those to draw, in order. */
    size_t count;
    const int32_t *indices; /* In its set, or among the query's own. */
    const float *depths;
    /* The world's index of each one's set, or SL_NONE for the query's own. NULL unless the query
     * has several sets, or a set and billboards of its own. */
    const int32_t *sets;

    size_t status_count;
    const uint8_t *statuses; /* sl_billboard_status, for the query's own, in their order. */
    bool widened;            /* Views through portals were merged, so there may be extras. */

    /* The mesh, in camera space: x to the right and y up. Each billboard has four vertices, at its
     * bottom left, bottom right, top right and top left. */
    const float *positions;         /* Three for each vertex. */
    const float *atlas_coordinates; /* Two for each vertex. */
    const uint8_t *colors;          /* Four for each vertex. */
    const uint32_t *mesh_indices;   /* Six each: 0 1 2, 0 2 3, anticlockwise on the screen. */
} sl_billboards_result;

/* Reading a set back, as the instance has changed it. */

typedef struct sl_billboard_set_query {
    const char *set;
} sl_billboard_set_query;

typedef struct sl_billboard_set_result {
    const int32_t *indices; /* Ascending. */
    sl_billboards members;  /* With every column. */
} sl_billboard_set_result;

/* Changing a set in an instance. Members keep their index, so a removed one leaves a gap, and a new
 * one may take any index from 0. The first change copies the set, up to its highest index. */
typedef struct sl_billboards_update {
    const char *set;
    sl_update_action action; /* Adding needs pivots. */
    const int32_t *indices;  /* NULL: 0, 1, 2 and so on. */
    sl_billboards members;   /* Its count is the update's. */
    float shift[3];          /* Added to every pivot in the set, before the items take effect. */
} sl_billboards_update;

#endif
