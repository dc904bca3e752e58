/* The public queries. Three of them have a second form, by FF7's rules. */
#include "games/ff7/queries.h"
#include "api/handles.h"
#include "build/occluders/prepare.h"
#include "build/tfrags/tfrags.h"
#include "fail.h"
#include "games/billboards/billboards.h"
#include "games/tfrags/queries.h"
#include "queries/character/move/move.h"
#include "queries/character/places/random_points.h"
#include "queries/character/snap.h"
#include "queries/character/sweep.h"
#include "queries/character/walk.h"
#include "queries/ground.h"
#include "queries/interest/search.h"
#include "queries/queries.h"
#include "queries/visibility/queries.h"
#include "queries/volumes.h"

sl_status sl_world_sight(const sl_world *world, sl_scratch *scratch, const sl_sight_query *query,
                         sl_sight_result *result, sl_error *error) {
    sl_context context = sl_call_begin(world, scratch);
    sl_status status = sl_query_sight(&context, query, result, error);
    return sl_call_end(scratch, status, result, sizeof *result, error);
}

sl_status sl_world_ground(const sl_world *world, sl_scratch *scratch, const sl_ground_query *query,
                          sl_ground_result *result, sl_error *error) {
    sl_context context = sl_call_begin(world, scratch);
    sl_status status = sl_ff7_decides(context.world, &query->ff7)
                           ? sl_ff7_ground(&context, query, result, error)
                           : sl_query_ground(&context, query, result, error);
    if (status == SL_OK && query->liquids) {
        status = sl_ground_liquids(&context, query, result, error);
    }
    return sl_call_end(scratch, status, result, sizeof *result, error);
}

/* A body that is given no step has the world's, but never more than its own height. */
static float step_for(const sl_context *context, float step, float height) {
    float usual = context->world->description.step;
    return step != 0 ? step : height > 0 ? sl_minf(usual, height) : usual;
}

sl_status sl_world_walk(const sl_world *world, sl_scratch *scratch, const sl_walk_query *query,
                        sl_walk_result *result, sl_error *error) {
    sl_context context = sl_call_begin(world, scratch);
    sl_walk_query filled = *query;
    filled.step = step_for(&context, query->step, query->height);
    sl_status status = sl_ff7_decides(context.world, &query->ff7) || query->start_triangles
                           ? sl_ff7_walk(&context, query, result, error)
                           : sl_query_walk(&context, &filled, result, error);
    return sl_call_end(scratch, status, result, sizeof *result, error);
}

sl_status sl_world_snap(const sl_world *world, sl_scratch *scratch, const sl_snap_query *query,
                        sl_snap_result *result, sl_error *error) {
    sl_context context = sl_call_begin(world, scratch);
    sl_status status = sl_ff7_decides(context.world, &query->ff7)
                           ? sl_ff7_snap(&context, query, result, error)
                           : sl_query_snap(&context, query, result, error);
    return sl_call_end(scratch, status, result, sizeof *result, error);
}

sl_status sl_world_random_points(const sl_world *world, sl_scratch *scratch,
                                 const sl_random_points_query *query,
                                 sl_random_points_result *result, sl_error *error) {
    sl_context context = sl_call_begin(world, scratch);
    sl_random_points_query filled = *query;
    filled.step = step_for(&context, query->step, query->height);
    sl_status status = sl_query_random_points(&context, &filled, result, error);
    return sl_call_end(scratch, status, result, sizeof *result, error);
}

sl_status sl_world_sweep(const sl_world *world, sl_scratch *scratch, const sl_sweep_query *query,
                         sl_sweep_result *result, sl_error *error) {
    sl_context context = sl_call_begin(world, scratch);
    sl_status status = sl_query_sweep(&context, query, result, error);
    return sl_call_end(scratch, status, result, sizeof *result, error);
}

sl_status sl_world_move(const sl_world *world, sl_scratch *scratch, const sl_move_query *query,
                        sl_move_result *result, sl_error *error) {
    sl_context context = sl_call_begin(world, scratch);
    sl_move_query filled = *query;
    filled.step = step_for(&context, query->step, query->height);
    sl_status status = sl_query_move(&context, &filled, result, error);
    return sl_call_end(scratch, status, result, sizeof *result, error);
}

sl_status sl_world_locks(const sl_world *world, sl_scratch *scratch, sl_locks_result *result,
                         sl_error *error) {
    sl_context context = sl_call_begin(world, scratch);
    sl_status status = sl_query_locks(&context, result, error);
    return sl_call_end(scratch, status, result, sizeof *result, error);
}

sl_status sl_world_visible(const sl_world *world, sl_scratch *scratch,
                           const sl_visible_query *query, sl_visible_result *result,
                           sl_error *error) {
    sl_context context = sl_call_begin(world, scratch);
    sl_status status = sl_query_visible(&context, query, result, error);
    return sl_call_end(scratch, status, result, sizeof *result, error);
}

sl_status sl_world_views(const sl_world *world, sl_scratch *scratch, const sl_views_query *query,
                         sl_views_result *result, sl_error *error) {
    sl_context context = sl_call_begin(world, scratch);
    sl_status status = sl_query_views(&context, query, result, error);
    return sl_call_end(scratch, status, result, sizeof *result, error);
}

sl_status sl_world_explain(const sl_world *world, sl_scratch *scratch,
                           const sl_explain_query *query, sl_explain_result *result,
                           sl_error *error) {
    sl_context context = sl_call_begin(world, scratch);
    sl_status status = sl_query_explain(&context, query, result, error);
    if (status == SL_OK && query->object == SL_MOVER) {
        status = sl_prepare_occluders(&context, error);
    }
    status = status == SL_OK ? sl_explain_occlusion(&context, query, result, error) : status;
    return sl_call_end(scratch, status, result, sizeof *result, error);
}

sl_status sl_world_trace(const sl_world *world, sl_scratch *scratch, const sl_visible_query *query,
                         sl_trace_result *result, sl_error *error) {
    sl_context context = sl_call_begin(world, scratch);
    sl_status status = sl_query_trace(&context, query, result, error);
    return sl_call_end(scratch, status, result, sizeof *result, error);
}

sl_status sl_world_locate(const sl_world *world, sl_scratch *scratch, const sl_locate_query *query,
                          sl_locate_result *result, sl_error *error) {
    sl_context context = sl_call_begin(world, scratch);
    sl_status status = sl_query_locate(&context, query, result, error);
    status = status == SL_OK ? sl_locate_volumes(&context, query, result, error) : status;
    return sl_call_end(scratch, status, result, sizeof *result, error);
}

sl_status sl_world_doors(const sl_world *world, sl_scratch *scratch, const sl_doors_query *query,
                         sl_doors_result *result, sl_error *error) {
    sl_context context = sl_call_begin(world, scratch);
    sl_status status = sl_query_doors(&context, query, result, error);
    return sl_call_end(scratch, status, result, sizeof *result, error);
}

sl_status sl_world_movers(const sl_world *world, sl_scratch *scratch, sl_movers_result *result,
                          sl_error *error) {
    sl_context context = sl_call_begin(world, scratch);
    sl_status status = sl_query_movers(&context, result, error);
    return sl_call_end(scratch, status, result, sizeof *result, error);
}

sl_status sl_world_triangles(const sl_world *world, sl_scratch *scratch,
                             const sl_triangles_query *query, sl_triangles_result *result,
                             sl_error *error) {
    sl_context context = sl_call_begin(world, scratch);
    sl_status status = sl_query_triangles(&context, query, result, error);
    return sl_call_end(scratch, status, result, sizeof *result, error);
}

sl_status sl_world_placements(const sl_world *world, sl_scratch *scratch,
                              const sl_placements_query *query, sl_placements_result *result,
                              sl_error *error) {
    sl_context context = sl_call_begin(world, scratch);
    sl_status status = sl_query_placements(&context, query, result, error);
    return sl_call_end(scratch, status, result, sizeof *result, error);
}

sl_status sl_world_samples(const sl_world *world, sl_scratch *scratch,
                           const sl_samples_query *query, sl_samples_result *result,
                           sl_error *error) {
    sl_context context = sl_call_begin(world, scratch);
    sl_status status = sl_query_samples(&context, query, result, error);
    return sl_call_end(scratch, status, result, sizeof *result, error);
}

sl_status sl_world_shapes(const sl_world *world, sl_scratch *scratch, sl_shapes_result *result,
                          sl_error *error) {
    sl_context context = sl_call_begin(world, scratch);
    sl_status status = sl_query_shapes(&context, result, error);
    return sl_call_end(scratch, status, result, sizeof *result, error);
}

sl_status sl_world_volume_triangles(const sl_world *world, sl_scratch *scratch,
                                    const sl_volume_triangles_query *query,
                                    sl_volume_triangles_result *result, sl_error *error) {
    sl_context context = sl_call_begin(world, scratch);
    sl_status status = sl_query_volume_triangles(&context, query, result, error);
    return sl_call_end(scratch, status, result, sizeof *result, error);
}

sl_status sl_world_clip(const sl_world *world, sl_scratch *scratch, const sl_clip_query *query,
                        sl_clip_result *result, sl_error *error) {
    sl_context context = sl_call_begin(world, scratch);
    sl_status status = sl_prepare_tfrags(&context, error);
    status = status == SL_OK ? sl_query_clip(&context, query, result, error) : status;
    return sl_call_end(scratch, status, result, sizeof *result, error);
}

sl_status sl_world_clip_views(const sl_world *world, sl_scratch *scratch,
                              const sl_clip_views_query *query, sl_clip_views_result *result,
                              sl_error *error) {
    sl_context context = sl_call_begin(world, scratch);
    sl_status status = sl_prepare_tfrags(&context, error);
    status = status == SL_OK ? sl_query_clip_views(&context, query, result, error) : status;
    return sl_call_end(scratch, status, result, sizeof *result, error);
}

sl_status sl_world_billboards(const sl_world *world, sl_scratch *scratch,
                              const sl_billboards_query *query, sl_billboards_result *result,
                              sl_error *error) {
    sl_context context = sl_call_begin(world, scratch);
    sl_status status = sl_query_billboards(&context, query, result, error);
    return sl_call_end(scratch, status, result, sizeof *result, error);
}

sl_status sl_world_billboard_set(const sl_world *world, sl_scratch *scratch,
                                 const sl_billboard_set_query *query,
                                 sl_billboard_set_result *result, sl_error *error) {
    sl_context context = sl_call_begin(world, scratch);
    sl_status status = sl_query_billboard_set(&context, query, result, error);
    return sl_call_end(scratch, status, result, sizeof *result, error);
}

sl_status sl_world_tfrags(const sl_world *world, sl_scratch *scratch, const sl_tfrags_query *query,
                          sl_tfrags_result *result, sl_error *error) {
    sl_context context = sl_call_begin(world, scratch);
    sl_status status = sl_prepare_tfrags(&context, error);
    status = status == SL_OK ? sl_query_tfrags(&context, query, result, error) : status;
    return sl_call_end(scratch, status, result, sizeof *result, error);
}
