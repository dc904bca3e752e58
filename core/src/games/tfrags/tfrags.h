/* A world's tfrags: a scene's own, or compact patches of its triangles. */
#ifndef SL_GAMES_TFRAGS_TFRAGS_H
#define SL_GAMES_TFRAGS_TFRAGS_H

#include "world/numbers.h"

#include <sightline/clip.h>

enum {
    SL_TFRAG_MAX_TRIANGLES = 64, /* In one that is cut from the world's triangles. */
    SL_TFRAG_GROUP = 16,         /* This many consecutive tfrags share a bounding sphere. */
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
    sl_pool pool;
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

/* NULL in a large world until a query needs them. */
static inline const sl_tfrags *sl_tfrags_of(const sl_world_data *world) {
    return atomic_load_explicit(&world->tfrags, memory_order_acquire);
}

/* Takes an item of sl_tfrag_triangles. */
static inline sl_triangle sl_tfrag_triangle(const sl_world_data *world, const sl_tfrags *tfrags,
                                            int32_t item) {
    return item >= 0 ? sl_face_triangle(sl_numbered_face(world, item)) : tfrags->coarse[~item];
}

#endif
