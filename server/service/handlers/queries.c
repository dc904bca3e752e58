/* The operations that read a world, as loaded or as an instance has changed it. */
#include "handlers.h"

sl_status sl_answer_sight(sl_call *call, const sl_wire_operation *operation, sl_error *error) {
    sl_sight_query query;
    SL_TRY(sl_sight_query_from_wire(operation->sight, &query, error));
    uint64_t count = query.count;
    SL_TRY(claim_items(call, query.form == SL_SIGHT_ALL_PAIRS ? count * (count - 1) / 2 : count,
                       error));
    sl_sight_result result;
    SL_TRY(sl_world_sight(call->world, call->scratch, &query, &result, error));
    Sightline__V1__SightResult wire = sl_sight_result_to_wire(&result);
    return sl_reply_add_result(call->reply, KIND(SIGHT), &wire.base, error);
}

sl_status sl_answer_ground(sl_call *call, const sl_wire_operation *operation, sl_error *error) {
    sl_ground_query query;
    SL_TRY(sl_ground_query_from_wire(operation->ground, &query, error));
    SL_TRY(claim_items(call, query.count, error));
    sl_ground_result result;
    SL_TRY(sl_world_ground(call->world, call->scratch, &query, &result, error));
    count_rows(call, query.pick == SL_PICK_ALL ? result.floor_count : 0);
    Sightline__V1__GroundResult wire = sl_ground_result_to_wire(&result);
    return sl_reply_add_result(call->reply, KIND(GROUND), &wire.base, error);
}

sl_status sl_answer_walk(sl_call *call, const sl_wire_operation *operation, sl_error *error) {
    sl_walk_query query;
    SL_TRY(sl_walk_query_from_wire(operation->walk, &query, error));
    SL_TRY(claim_items(call, query.count, error));
    sl_walk_result result;
    SL_TRY(sl_world_walk(call->world, call->scratch, &query, &result, error));
    count_rows(call, result.point_count);
    Sightline__V1__WalkResult wire = sl_walk_result_to_wire(&result);
    return sl_reply_add_result(call->reply, KIND(WALK), &wire.base, error);
}

sl_status sl_answer_snap(sl_call *call, const sl_wire_operation *operation, sl_error *error) {
    sl_snap_query query;
    SL_TRY(sl_snap_query_from_wire(operation->snap, &query, error));
    SL_TRY(claim_items(call, query.count, error));
    sl_snap_result result;
    SL_TRY(sl_world_snap(call->world, call->scratch, &query, &result, error));
    Sightline__V1__SnapResult wire = sl_snap_result_to_wire(&result);
    return sl_reply_add_result(call->reply, KIND(SNAP), &wire.base, error);
}

sl_status sl_answer_locks(sl_call *call, const sl_wire_operation *operation, sl_error *error) {
    (void)operation;
    SL_TRY(claim_items(call, 1, error));
    sl_locks_result result;
    SL_TRY(sl_world_locks(call->world, call->scratch, &result, error));
    count_rows(call, result.count);
    Sightline__V1__LocksResult wire = sl_locks_result_to_wire(&result);
    return sl_reply_add_result(call->reply, KIND(LOCKS), &wire.base, error);
}

sl_status sl_answer_visible(sl_call *call, const sl_wire_operation *operation, sl_error *error) {
    sl_visible_query query;
    SL_TRY(sl_visible_query_from_wire(operation->visible, &query, error));
    SL_TRY(claim_items(call, 1, error));
    sl_visible_result result;
    SL_TRY(sl_world_visible(call->world, call->scratch, &query, &result, error));
    count_rows(call, result.object_count + result.mover_count + result.cluster_count);
    Sightline__V1__VisibleResult wire = sl_visible_result_to_wire(&result);
    return sl_reply_add_result(call->reply, KIND(VISIBLE), &wire.base, error);
}

sl_status sl_answer_clip(sl_call *call, const sl_wire_operation *operation, sl_error *error) {
    sl_clip_query query;
    SL_TRY(sl_clip_query_from_wire(operation->clip, &query, error));
    SL_TRY(claim_items(call, 1, error));
    sl_clip_result result;
    SL_TRY(sl_world_clip(call->world, call->scratch, &query, &result, error));
    count_rows(call, result.count);
    Sightline__V1__ClipResult wire = sl_clip_result_to_wire(&result);
    return sl_reply_add_result(call->reply, KIND(CLIP), &wire.base, error);
}

sl_status sl_answer_clip_views(sl_call *call, const sl_wire_operation *operation, sl_error *error) {
    sl_clip_views_query query;
    SL_TRY(sl_clip_views_query_from_wire(operation->clip_views, &query, error));
    SL_TRY(claim_items(call, query.cameras.count, error));
    sl_clip_views_result result;
    SL_TRY(sl_world_clip_views(call->world, call->scratch, &query, &result, error));
    Sightline__V1__ClipViewsResult wire = sl_clip_views_result_to_wire(&result);
    count_rows(call, wire.n_tfrags);
    return sl_reply_add_result(call->reply, KIND(CLIP_VIEWS), &wire.base, error);
}

sl_status sl_answer_billboards(sl_call *call, const sl_wire_operation *operation, sl_error *error) {
    sl_billboards_query query;
    SL_TRY(sl_billboards_query_from_wire(operation->billboards, &query, error));
    SL_TRY(claim_items(call, 1 + query.billboards.count + query.set_count, error));
    sl_billboards_result result;
    SL_TRY(sl_world_billboards(call->world, call->scratch, &query, &result, error));
    count_rows(call, result.count);
    Sightline__V1__BillboardsResult wire = sl_billboards_result_to_wire(&result);
    return sl_reply_add_result(call->reply, KIND(BILLBOARDS), &wire.base, error);
}

sl_status sl_answer_billboard_set(sl_call *call, const sl_wire_operation *operation,
                                  sl_error *error) {
    sl_billboard_set_query query = {operation->billboard_set->set};
    SL_TRY(claim_items(call, 1, error));
    sl_billboard_set_result result;
    SL_TRY(sl_world_billboard_set(call->world, call->scratch, &query, &result, error));
    count_rows(call, result.members.count);
    sl_wire_billboard_set_result wire;
    SL_TRY(sl_billboard_set_result_to_wire(&result, &wire, error));
    return sl_reply_add_result(call->reply, KIND(BILLBOARD_SET), &wire.message.base, error);
}

sl_status sl_answer_tfrags(sl_call *call, const sl_wire_operation *operation, sl_error *error) {
    sl_tfrags_query query = sl_tfrags_query_from_wire(operation->tfrags);
    SL_TRY(claim_items(call, 1, error));
    sl_tfrags_result result;
    SL_TRY(sl_world_tfrags(call->world, call->scratch, &query, &result, error));
    count_rows(call, result.count + result.triangle_count);
    Sightline__V1__TfragsResult wire = sl_tfrags_result_to_wire(&result);
    return sl_reply_add_result(call->reply, KIND(TFRAGS), &wire.base, error);
}

sl_status sl_answer_describe(sl_call *call, const sl_wire_operation *operation, sl_error *error) {
    (void)operation;
    SL_TRY(claim_items(call, 1, error));
    const sl_description *world = sl_world_describe(call->world);
    count_rows(call, world->system_count + world->cluster_count + world->portal_count +
                         world->object_count + world->surface_count);
    sl_wire_description wire;
    SL_TRY(sl_description_to_wire(world, call->arena, &wire, error));
    return sl_reply_add_result(call->reply, KIND(DESCRIBE), &wire.message.base, error);
}

sl_status sl_answer_triangles(sl_call *call, const sl_wire_operation *operation, sl_error *error) {
    sl_triangles_query query = sl_triangles_query_from_wire(operation->triangles);
    size_t total = sl_world_describe(call->world)->triangle_count;
    size_t remaining = query.first < total ? total - query.first : 0;
    SL_TRY(
        claim_items(call, query.count && query.count < remaining ? query.count : remaining, error));
    sl_triangles_result result;
    SL_TRY(sl_world_triangles(call->world, call->scratch, &query, &result, error));
    Sightline__V1__TrianglesResult wire = sl_triangles_result_to_wire(&result);
    return sl_reply_add_result(call->reply, KIND(TRIANGLES), &wire.base, error);
}

sl_status sl_answer_shapes(sl_call *call, const sl_wire_operation *operation, sl_error *error) {
    (void)operation;
    SL_TRY(claim_items(call, 1, error));
    sl_shapes_result result;
    SL_TRY(sl_world_shapes(call->world, call->scratch, &result, error));
    count_rows(call, result.cluster_count + result.portal_count + result.object_count);
    Sightline__V1__ShapesResult wire = sl_shapes_result_to_wire(&result);
    return sl_reply_add_result(call->reply, KIND(SHAPES), &wire.base, error);
}

sl_status sl_answer_views(sl_call *call, const sl_wire_operation *operation, sl_error *error) {
    sl_views_query query;
    SL_TRY(sl_views_query_from_wire(operation->views, &query, error));
    SL_TRY(claim_items(call, query.cameras.count, error));
    sl_views_result result;
    SL_TRY(sl_world_views(call->world, call->scratch, &query, &result, error));
    count_rows(call, views_row_count(&result));
    sl_wire_views_result wire;
    sl_views_result_to_wire(&result, &wire);
    return sl_reply_add_result(call->reply, KIND(VIEWS), &wire.message.base, error);
}

sl_status sl_answer_explain(sl_call *call, const sl_wire_operation *operation, sl_error *error) {
    sl_explain_query query;
    SL_TRY(sl_explain_query_from_wire(operation->explain, &query, error));
    SL_TRY(claim_items(call, 1, error));
    sl_explain_result result;
    SL_TRY(sl_world_explain(call->world, call->scratch, &query, &result, error));
    count_rows(call, result.count + result.home_count);
    Sightline__V1__ExplainResult wire = sl_explain_result_to_wire(&result);
    return sl_reply_add_result(call->reply, KIND(EXPLAIN), &wire.base, error);
}

sl_status sl_answer_trace(sl_call *call, const sl_wire_operation *operation, sl_error *error) {
    sl_visible_query query;
    SL_TRY(sl_visible_query_from_wire(operation->trace, &query, error));
    SL_TRY(claim_items(call, 1, error));
    sl_trace_result result;
    SL_TRY(sl_world_trace(call->world, call->scratch, &query, &result, error));
    Sightline__V1__TraceResult wire = sl_trace_result_to_wire(&result);
    count_rows(call, result.count + wire.n_edges / 3);
    return sl_reply_add_result(call->reply, KIND(TRACE), &wire.base, error);
}

sl_status sl_answer_locate(sl_call *call, const sl_wire_operation *operation, sl_error *error) {
    sl_locate_query query;
    SL_TRY(sl_locate_query_from_wire(operation->locate, &query, error));
    SL_TRY(claim_items(call, query.count, error));
    sl_locate_result result;
    SL_TRY(sl_world_locate(call->world, call->scratch, &query, &result, error));
    Sightline__V1__LocateResult wire = sl_locate_result_to_wire(&result);
    return sl_reply_add_result(call->reply, KIND(LOCATE), &wire.base, error);
}

sl_status sl_answer_doors(sl_call *call, const sl_wire_operation *operation, sl_error *error) {
    sl_doors_query query = {sl_doors_from_wire(operation->doors->doors)};
    SL_TRY(claim_items(call, 1, error));
    sl_doors_result result;
    SL_TRY(sl_world_doors(call->world, call->scratch, &query, &result, error));
    count_rows(call, result.count);
    Sightline__V1__DoorsResult wire = sl_doors_result_to_wire(&result);
    return sl_reply_add_result(call->reply, KIND(DOORS), &wire.base, error);
}

sl_status sl_answer_movers(sl_call *call, const sl_wire_operation *operation, sl_error *error) {
    (void)operation;
    SL_TRY(claim_items(call, 1, error));
    sl_movers_result result;
    SL_TRY(sl_world_movers(call->world, call->scratch, &result, error));
    count_rows(call, result.count);
    Sightline__V1__MoversResult wire = sl_movers_result_to_wire(&result);
    return sl_reply_add_result(call->reply, KIND(MOVERS), &wire.base, error);
}
