/* A projection in floats, for the kernels that classify tfrags and billboards. */
#ifndef SL_GAMES_FRUSTUM_H
#define SL_GAMES_FRUSTUM_H

#include "queries/projection.h"

/* The fields are those of sl_projection. A plane is its normal and then its offset. */
typedef struct sl_frustum {
    float eye[3];
    float eye_rest[3]; /* The exact eye minus `eye`. */
    float across[3];
    float upward[3];
    float depth[3];
    float near_plane[4];
    float far_plane[4];
    /* The eye fits in floats, and both planes are perpendicular to `depth`. Only a matrix camera
     * can be otherwise. */
    bool simple;
} sl_frustum;

static inline sl_frustum sl_frustum_of(const sl_projection *projection) {
    sl_frustum frustum;
    sl_vec3_store(frustum.eye, projection->eye);
    sl_vec3_store(frustum.eye_rest, sl_sub(projection->eye, sl_vec3_load(frustum.eye)));
    sl_vec3_store(frustum.across, projection->across);
    sl_vec3_store(frustum.upward, projection->upward);
    sl_vec3_store(frustum.depth, projection->depth);
    sl_vec3_store(frustum.near_plane, projection->near_plane.normal);
    sl_vec3_store(frustum.far_plane, projection->far_plane.normal);
    frustum.near_plane[3] = (float)projection->near_plane.offset;
    frustum.far_plane[3] = (float)projection->far_plane.offset;
    frustum.simple = true;
    for (int axis = 0; axis < 3; axis++) {
        frustum.simple &= frustum.eye_rest[axis] == 0 &&
                          frustum.near_plane[axis] == -frustum.depth[axis] &&
                          frustum.far_plane[axis] == frustum.depth[axis];
    }
    return frustum;
}

#endif
