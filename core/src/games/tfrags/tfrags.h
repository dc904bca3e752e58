/* A world's tfrags: a scene's own, or compact patches of its triangles. */
#ifndef SL_GAMES_TFRAGS_TFRAGS_H
#define SL_GAMES_TFRAGS_TFRAGS_H

#include "world/graph.h"

#include <sightline/clip.h>

enum {
    SL_TFRAG_MAX_TRIANGLES = 64, /* In one that is cut. */
    SL_TFRAG_GROUP = 16,         /* Neighbours in the order, which share a sphere. */
    SL_TFRAG_PADDING = 16,       /* Lanes in the widest vector. */
};

typedef struct sl_tfrag_corners {
    float rows[3][8]; /* x, y and z. */
} sl_tfrag_corners;

typedef struct sl_tfrag_triangles {
    uint32_t *firsts; /* One more than there are tfrags. */
    int32_t *items;   /* One of the world's triangles, or ~i for the i-th of `coarse`. */
} sl_tfrag_triangles;

/* Each row is padded to whole vectors. */
typedef struct sl_sphere_rows {
    float *centers[3];
    float *radii;
} sl_sphere_rows;

typedef struct sl_tfrags {
    sl_sphere_rows spheres; /* A radius's sign bit says that it is drawn at LOD 2 only. */
    sl_sphere_rows groups;
    sl_tfrag_corners *corners;

    sl_tfrag_triangles lods[SL_LOD_COUNT];
    sl_triangle *coarse;

    uint32_t *first_minis;
    float (*mini_spheres)[4];
    float *mini_distances;
    uint8_t *mini_textures;

    /* Only in a world with clusters. */
    sl_box *bounds;
    sl_lists by_node; /* Laid out as the graph's members are. */
} sl_tfrags;

/* For the build. */

struct sl_build;

/* Makes the columns that have an entry for each tfrag, but not the triangles'. */
sl_status sl_tfrags_allocate(struct sl_build *build, size_t count, size_t mini_count);

void sl_sphere_rows_set(sl_sphere_rows *rows, size_t index, const float center[3], float radius);

void sl_tfrags_set_corner(sl_tfrags *tfrags, size_t tfrag, int corner, const float point[3]);

sl_status sl_tfrags_cut(struct sl_build *build);

sl_status sl_tfrags_take_blocks(struct sl_build *build);

sl_status sl_tfrags_find_homes(struct sl_build *build);

#endif
