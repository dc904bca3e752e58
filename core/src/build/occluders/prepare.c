#include "build/occluders/prepare.h"

#include "build/occluders/estimate.h"
#include "build/occluders/joins.h"
#include "build/occluders/polygons.h"
#include "fail.h"

/* The outcome is kept, so that a refusal is quick when it is repeated. */
static bool plan(const sl_context *context, sl_world_data *world) {
    sl_work *work = &context->scratch->work;
    bool was_committed = work->committed;
    work->committed |= sl_must_finish_occluders(world, &world->mesh);
    world->occluders_are_planned =
        sl_choose_welded(context, &world->welded) &&
        sl_estimate_occluders(world, work, &world->occluder_peak_bytes) &&
        !sl_work_is_stopped(work);
    work->committed = was_committed;
    return world->occluders_are_planned;
}

/* The static mesh comes last, so that it shows whether the shared ones are done. */
static sl_status make_all(const sl_context *context, sl_world_data *world, sl_error *error) {
    if (!world->occluders_are_planned && !plan(context, world)) {
        return SL_FAIL_MEMORY(error);
    }
    size_t reserved = world->occluder_peak_bytes;
    SL_TRY(sl_reserve_growth(world, "occluders for interest", reserved, error));
    atomic_size_t kept = 0;
    bool made = true;
    for (size_t i = 0; made && i < world->shared_mesh_count; i++) {
        made = sl_make_occluders(context, &world->shared_meshes[i], &kept);
    }
    made = made && sl_make_occluders(context, &world->mesh, &kept);
    sl_settle_growth(world, reserved, kept);
    return made ? SL_OK : SL_FAIL_MEMORY(error);
}

static sl_status prepare_world(const sl_context *context, sl_error *error) {
    sl_world_data *world = (sl_world_data *)context->world;
    sl_work *work = &context->scratch->work;
    if (sl_work_is_stopped(work) || !sl_work_claim(work, &world->is_welding)) {
        return work->stop.status;
    }
    sl_status status = sl_occluders_of(&world->mesh) ? SL_OK : make_all(context, world, error);
    world->is_welding = false;
    return status;
}

/* The cube and the sphere are the world's, and too small to reserve for. Any other mesh is the
 * instance's. */
static bool make_for_mover(const sl_context *context, const sl_collision_mesh *mesh) {
    sl_world_data *world = (sl_world_data *)context->world;
    if (mesh != &world->unit_cube && mesh != &world->unit_sphere) {
        return sl_make_occluders(context, mesh,
                                 &((sl_state *)context->state)->movers.occluder_bytes);
    }
    atomic_size_t kept = 0;
    bool made = sl_make_occluders(context, mesh, &kept);
    if (kept > 0) {
        sl_settle_growth(world, 0, kept);
    }
    return made;
}

sl_status sl_prepare_occluders(const sl_context *context, sl_error *error) {
    SL_TRY(sl_occluders_of(&context->world->mesh) ? SL_OK : prepare_world(context, error));
    const sl_bvh_node *opaque = sl_dynamic_tree_root(&context->state->movers.opaque_tree);
    const float far = 2 * SL_MAX_COORDINATE;
    sl_box_search search;
    sl_box_search_begin(&search, opaque, &(sl_box){{-far, -far, -far}, {far, far, far}});
    for (int32_t slot; (slot = sl_box_search_next(&search)) != SL_NONE;) {
        if (!make_for_mover(context, sl_state_mover(context->state, slot)->placed.mesh)) {
            return SL_FAIL_MEMORY(error);
        }
    }
    return SL_OK;
}
