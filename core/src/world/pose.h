/* A mover's position, rotation and scale, and its way from one pose to another. */
#ifndef SL_WORLD_POSE_H
#define SL_WORLD_POSE_H

#include "world/mesh.h"

typedef struct sl_pose {
    float position[3];
    float rotation[4]; /* A quaternion of any length but 0. */
    float scale[3];
} sl_pose;

#define SL_POSE_AS_LOADED ((sl_pose){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}})

void sl_pose_apply(const sl_pose *pose, sl_placed_mesh *placed);

/* It turns by the shorter way about one fixed line, and slides along that line. So a door swings
 * on its hinge, wherever its origin is. */
sl_pose sl_pose_between(const sl_pose *from, const sl_pose *to, double fraction);

/* No point of the mesh goes farther than this between the poses. */
double sl_pose_travel(const sl_pose *from, const sl_pose *to, const sl_placed_mesh *placed);

/* Holds the mesh all the way from that pose to its own, which is `to`. */
sl_box sl_pose_swept_bounds(const sl_pose *from, const sl_pose *to, const sl_placed_mesh *placed);

/* How far the change of pose takes a point that is fixed to the mesh. */
sl_vec3 sl_pose_carry(const sl_pose *from, const sl_pose *to, sl_vec3 point);

#endif
