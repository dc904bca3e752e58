/* A mesh's occluders: its opaque triangles, merged into polygons that know their neighbours. */
#ifndef SL_BUILD_OCCLUDERS_POLYGONS_H
#define SL_BUILD_OCCLUDERS_POLYGONS_H

#include "world/context.h"

/* A large mesh is finished even if the call is told to stop. Otherwise a limit on work or a
 * client's time-out could end every attempt, and none would ever be answered. */
static inline bool sl_must_finish_occluders(const sl_world_data *world,
                                            const sl_collision_mesh *mesh) {
    return mesh->triangle_count > 1 << 18 || (mesh == &world->mesh && world->fixed.count > 0);
}

/* Gives the mesh its occluders, unless it has them. For the static mesh, what is welded to it must
 * have been chosen. Adds the memory that they keep to `kept_bytes`. False when memory ran out, or
 * the work was stopped. */
bool sl_make_occluders(const sl_context *context, const sl_collision_mesh *mesh,
                       atomic_size_t *kept_bytes);

/* Frees the mesh's, if it has one. */
void sl_free_occluders(const sl_collision_mesh *mesh);

#endif
