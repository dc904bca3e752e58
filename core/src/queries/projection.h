/* A checked camera of any kind, in the one form that visibility and clipping use. */
#ifndef SL_QUERIES_PROJECTION_H
#define SL_QUERIES_PROJECTION_H

#include "math/box.h"

#include <sightline/camera.h>

/* The vectors and planes are relative to the eye, which keeps their precision far from the origin.
 * With r = point - eye, a point's depth is w = r . depth, and its place on the screen is
 * (r . across, r . upward) / w, each from -1 to 1. */
typedef struct sl_projection {
    sl_vec3 eye;
    sl_vec3 across;
    sl_vec3 upward;
    sl_vec3 depth;       /* Of unit length. */
    sl_plane near_plane; /* What is in front of either is out of view. */
    sl_plane far_plane;  /* The offset is -INFINITY if there is none. */
    bool all_round; /* Then there is no screen, and only the eye and the range mean anything. */
    double range;   /* Straight-line; INFINITY unless all-round. */
} sl_projection;

sl_status sl_projection_from_camera(sl_projection *projection, const sl_camera *camera, sl_axis up,
                                    sl_error *error);

sl_camera sl_cameras_get(const sl_cameras *cameras, size_t index);

/* Checks the count, and what all the cameras share. */
sl_status sl_cameras_check(const sl_cameras *cameras, sl_axis up, sl_error *error);

/* The directions through the corners of the screen. The cross product of each and the next points
 * inward. */
void sl_projection_corners(const sl_projection *projection, sl_vec3 corners[4]);

static inline bool sl_is_out_of_range(const sl_projection *projection, const sl_box *box) {
    return projection->range < INFINITY &&
           sl_box_distance_squared(box, projection->eye) > projection->range * projection->range;
}

#endif
