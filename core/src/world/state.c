#include "world/state.h"

sl_mover sl_mover_default(const sl_description *world, int32_t object, uint64_t id) {
    sl_mover mover = {
        .placed = {.kind = object == SL_MOVER ? SL_PLACED_MOVER : SL_PLACED_OBJECT,
                   .layers = 1,
                   .object = object,
                   .id = id,
                   .box_surface = SL_NONE,
                   .up = world->up},
        .present = true,
        .rotation = {0, 0, 0, 1},
        .scale = {1, 1, 1},
        .mesh_object = SL_NONE,
        .stated_system = SL_AUTOMATIC,
        .team = SL_NONE,
    };
    if (object != SL_MOVER) {
        const sl_object_info *info = &world->objects[object];
        mover.placed.box = mover.placed.bounds = info->bounds;
        /* One with no triangles blocks nothing as loaded, and must not start to. */
        mover.placed.flags = info->flags & ~(info->triangle_count > 0 ? 0U : SL_OBJECT_PHYSICAL);
        mover.placed.layers = info->layers;
        mover.mesh_object = info->triangle_count > 0 ? object : SL_NONE;
    }
    return mover;
}
