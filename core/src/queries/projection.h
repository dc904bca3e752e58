/* A checked camera of any kind, in the one form that visibility and clipping use. */
#ifndef SL_QUERIES_PROJECTION_H
#define SL_QUERIES_PROJECTION_H

#include "vec3.h"

#include <sightline/camera.h>

enum {
    SL_ALL_ROUND_FACES = 6
};

/* Everything but the eye is relative to the eye, which keeps its digits far from the origin. An
 * offset r is at depth w = r . depth, and at (r . across, r . upward) / w on the screen, which runs
 * from -1 to 1. */
typedef struct sl_projection {
    sl_vec3 eye;
    sl_vec3 across;
    sl_vec3 upward;
    sl_vec3 depth;       /* Of unit length. */
    sl_plane near_plane; /* What is in front of either is out of view. */
    sl_plane far_plane;  /* The offset is -INFINITY if there is none. */
    bool all_round;
    double range; /* Straight-line; INFINITY unless all-round. */
} sl_projection;

/* An all-round camera gives its first face. */
sl_status sl_projection_from_camera(sl_projection *lens, const sl_camera *camera, sl_axis up,
                                    sl_error *error);

sl_camera sl_cameras_get(const sl_cameras *cameras, size_t index);

/* Checks the count, and what all the cameras share. */
sl_status sl_cameras_check(const sl_cameras *cameras, sl_axis up, sl_error *error);

/* Turns an all-round lens to one face of a cube. */
void sl_projection_turn(sl_projection *lens, int face);

#endif
