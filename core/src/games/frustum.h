/* A lens in floats, for the kernels that classify tfrags and billboards. */
#ifndef SL_GAMES_FRUSTUM_H
#define SL_GAMES_FRUSTUM_H

#include "queries/projection.h"

/* The fields are those of sl_projection. A plane is its normal and then its offset. */
typedef struct sl_frustum {
    float eye[3];
    float eye_rest[3]; /* What a float leaves out of a matrix camera's eye. */
    float across[3];
    float upward[3];
    float depth[3];
    float near_plane[4];
    float far_plane[4];
    /* The eye is a float, and both planes are square to the view. Only a matrix can be otherwise.
     */
    bool plain;
} sl_frustum;

static inline sl_frustum sl_frustum_of(const sl_projection *lens) {
    sl_frustum frustum;
    sl_vec3_store(frustum.eye, lens->eye);
    sl_vec3_store(frustum.eye_rest, sl_sub(lens->eye, sl_vec3_load(frustum.eye)));
    sl_vec3_store(frustum.across, lens->across);
    sl_vec3_store(frustum.upward, lens->upward);
    sl_vec3_store(frustum.depth, lens->depth);
    sl_vec3_store(frustum.near_plane, lens->near_plane.normal);
    sl_vec3_store(frustum.far_plane, lens->far_plane.normal);
    frustum.near_plane[3] = (float)lens->near_plane.offset;
    frustum.far_plane[3] = (float)lens->far_plane.offset;
    frustum.plain = true;
    for (int axis = 0; axis < 3; axis++) {
        frustum.plain &= frustum.eye_rest[axis] == 0 &&
                         frustum.near_plane[axis] == -frustum.depth[axis] &&
                         frustum.far_plane[axis] == frustum.depth[axis];
    }
    return frustum;
}

#endif
