/* Adding each kind of operation to a batch, and getting its result. */
#include "batch.h"
#include "fail.h"

/* The first failure is the one to report. After any, sl_batch_add reads no message. */
static sl_error *first_error(sl_batch *batch) {
    return batch->build_error.status == SL_OK ? &batch->build_error : NULL;
}

size_t sl_batch_add_sight(sl_batch *batch, const sl_sight_query *query) {
    sl_wire_sight_query wire;
    sl_shape shape = {0};
    sl_sight_query_to_wire(query, &wire, &shape, first_error(batch));
    return sl_batch_add(batch, KIND(SIGHT), &wire.message.base, shape);
}

sl_status sl_batch_get_sight(sl_batch *batch, size_t index, sl_sight_result *result,
                             sl_error *error) {
    void *wire = NULL;
    sl_shape shape;
    SL_TRY(sl_batch_find(batch, index, KIND(SIGHT), &wire, &shape, error));
    return sl_sight_result_from_wire(wire, shape, result, error);
}

size_t sl_batch_add_ground(sl_batch *batch, const sl_ground_query *query) {
    sl_wire_ground_query wire;
    sl_shape shape = {0};
    sl_ground_query_to_wire(query, &wire, &shape, first_error(batch));
    return sl_batch_add(batch, KIND(GROUND), &wire.message.base, shape);
}

sl_status sl_batch_get_ground(sl_batch *batch, size_t index, sl_ground_result *result,
                              sl_error *error) {
    void *wire = NULL;
    sl_shape shape;
    SL_TRY(sl_batch_find(batch, index, KIND(GROUND), &wire, &shape, error));
    return sl_ground_result_from_wire(wire, shape, result, error);
}

size_t sl_batch_add_walk(sl_batch *batch, const sl_walk_query *query) {
    sl_wire_walk_query wire;
    sl_shape shape = {0};
    sl_walk_query_to_wire(query, &wire, &shape, first_error(batch));
    return sl_batch_add(batch, KIND(WALK), &wire.message.base, shape);
}

sl_status sl_batch_get_walk(sl_batch *batch, size_t index, sl_walk_result *result,
                            sl_error *error) {
    void *wire = NULL;
    sl_shape shape;
    SL_TRY(sl_batch_find(batch, index, KIND(WALK), &wire, &shape, error));
    return sl_walk_result_from_wire(wire, shape, result, error);
}

size_t sl_batch_add_snap(sl_batch *batch, const sl_snap_query *query) {
    sl_wire_snap_query wire;
    sl_snap_query_to_wire(query, &wire, first_error(batch));
    return sl_batch_add(batch, KIND(SNAP), &wire.message.base, (sl_shape){.count = query->count});
}

sl_status sl_batch_get_snap(sl_batch *batch, size_t index, sl_snap_result *result,
                            sl_error *error) {
    void *wire = NULL;
    sl_shape shape;
    SL_TRY(sl_batch_find(batch, index, KIND(SNAP), &wire, &shape, error));
    return sl_snap_result_from_wire(wire, shape, result, error);
}

size_t sl_batch_add_locks(sl_batch *batch) {
    Sightline__V1__LocksQuery wire = SIGHTLINE__V1__LOCKS_QUERY__INIT;
    return sl_batch_add(batch, KIND(LOCKS), &wire.base, (sl_shape){0});
}

sl_status sl_batch_get_locks(sl_batch *batch, size_t index, sl_locks_result *result,
                             sl_error *error) {
    void *wire = NULL;
    SL_TRY(sl_batch_find(batch, index, KIND(LOCKS), &wire, NULL, error));
    *result = sl_locks_result_from_wire(wire);
    return SL_OK;
}

size_t sl_batch_add_visible(sl_batch *batch, const sl_visible_query *query) {
    sl_wire_visible_query wire;
    sl_visible_query_to_wire(query, &wire, first_error(batch));
    return sl_batch_add(batch, KIND(VISIBLE), &wire.message.base, (sl_shape){0});
}

sl_status sl_batch_get_visible(sl_batch *batch, size_t index, sl_visible_result *result,
                               sl_error *error) {
    void *wire = NULL;
    SL_TRY(sl_batch_find(batch, index, KIND(VISIBLE), &wire, NULL, error));
    *result = sl_visible_result_from_wire(wire);
    return SL_OK;
}

size_t sl_batch_add_clip(sl_batch *batch, const sl_clip_query *query) {
    sl_wire_clip_query wire;
    sl_clip_query_to_wire(query, &wire, first_error(batch));
    return sl_batch_add(batch, KIND(CLIP), &wire.message.base, (sl_shape){0});
}

sl_status sl_batch_get_clip(sl_batch *batch, size_t index, sl_clip_result *result,
                            sl_error *error) {
    void *wire = NULL;
    SL_TRY(sl_batch_find(batch, index, KIND(CLIP), &wire, NULL, error));
    return sl_clip_result_from_wire(wire, result, error);
}

size_t sl_batch_add_clip_views(sl_batch *batch, const sl_clip_views_query *query) {
    sl_wire_clip_views_query wire;
    sl_clip_views_query_to_wire(query, &wire, first_error(batch));
    return sl_batch_add(batch, KIND(CLIP_VIEWS), &wire.message.base,
                        (sl_shape){.count = query->cameras.count});
}

sl_status sl_batch_get_clip_views(sl_batch *batch, size_t index, sl_clip_views_result *result,
                                  sl_error *error) {
    void *wire = NULL;
    sl_shape shape;
    SL_TRY(sl_batch_find(batch, index, KIND(CLIP_VIEWS), &wire, &shape, error));
    return sl_clip_views_result_from_wire(wire, shape, result, error);
}

size_t sl_batch_add_billboards(sl_batch *batch, const sl_billboards_query *query) {
    sl_wire_billboards_query wire;
    sl_shape shape = {0};
    sl_billboards_query_to_wire(query, &wire, &shape, first_error(batch));
    return sl_batch_add(batch, KIND(BILLBOARDS), &wire.message.base, shape);
}

sl_status sl_batch_get_billboards(sl_batch *batch, size_t index, sl_billboards_result *result,
                                  sl_error *error) {
    void *wire = NULL;
    sl_shape shape;
    SL_TRY(sl_batch_find(batch, index, KIND(BILLBOARDS), &wire, &shape, error));
    return sl_billboards_result_from_wire(wire, shape, result, error);
}

size_t sl_batch_add_billboard_set(sl_batch *batch, const sl_billboard_set_query *query) {
    Sightline__V1__BillboardSetQuery wire = SIGHTLINE__V1__BILLBOARD_SET_QUERY__INIT;
    wire.set = query->set ? (char *)query->set : wire.set;
    return sl_batch_add(batch, KIND(BILLBOARD_SET), &wire.base, (sl_shape){0});
}

sl_status sl_batch_get_billboard_set(sl_batch *batch, size_t index, sl_billboard_set_result *result,
                                     sl_error *error) {
    void *wire = NULL;
    SL_TRY(sl_batch_find(batch, index, KIND(BILLBOARD_SET), &wire, NULL, error));
    return sl_billboard_set_result_from_wire(wire, result, error);
}

size_t sl_batch_add_tfrags(sl_batch *batch, const sl_tfrags_query *query) {
    sl_shape shape;
    Sightline__V1__TfragsQuery wire = sl_tfrags_query_to_wire(query, &shape);
    return sl_batch_add(batch, KIND(TFRAGS), &wire.base, shape);
}

sl_status sl_batch_get_tfrags(sl_batch *batch, size_t index, sl_tfrags_result *result,
                              sl_error *error) {
    void *wire = NULL;
    sl_shape shape;
    SL_TRY(sl_batch_find(batch, index, KIND(TFRAGS), &wire, &shape, error));
    return sl_tfrags_result_from_wire(wire, shape, result, error);
}

size_t sl_batch_add_describe(sl_batch *batch) {
    Sightline__V1__DescribeQuery wire = SIGHTLINE__V1__DESCRIBE_QUERY__INIT;
    return sl_batch_add(batch, KIND(DESCRIBE), &wire.base, (sl_shape){0});
}

sl_status sl_batch_get_describe(sl_batch *batch, size_t index, sl_description *result,
                                sl_error *error) {
    void *wire = NULL;
    SL_TRY(sl_batch_find(batch, index, KIND(DESCRIBE), &wire, NULL, error));
    SL_TRY(sl_description_from_wire(wire, &batch->arena, result, error));
    result->hash = sl_batch_world_hash(batch);
    return SL_OK;
}

size_t sl_batch_add_triangles(sl_batch *batch, const sl_triangles_query *query) {
    Sightline__V1__TrianglesQuery wire = sl_triangles_query_to_wire(query);
    return sl_batch_add(batch, KIND(TRIANGLES), &wire.base, (sl_shape){0});
}

sl_status sl_batch_get_triangles(sl_batch *batch, size_t index, sl_triangles_result *result,
                                 sl_error *error) {
    void *wire = NULL;
    SL_TRY(sl_batch_find(batch, index, KIND(TRIANGLES), &wire, NULL, error));
    return sl_triangles_result_from_wire(wire, result, error);
}

size_t sl_batch_add_shapes(sl_batch *batch) {
    Sightline__V1__ShapesQuery wire = SIGHTLINE__V1__SHAPES_QUERY__INIT;
    return sl_batch_add(batch, KIND(SHAPES), &wire.base, (sl_shape){0});
}

sl_status sl_batch_get_shapes(sl_batch *batch, size_t index, sl_shapes_result *result,
                              sl_error *error) {
    void *wire = NULL;
    SL_TRY(sl_batch_find(batch, index, KIND(SHAPES), &wire, NULL, error));
    return sl_shapes_result_from_wire(wire, result, error);
}

size_t sl_batch_add_worlds(sl_batch *batch) {
    Sightline__V1__WorldsQuery wire = SIGHTLINE__V1__WORLDS_QUERY__INIT;
    return sl_batch_add(batch, KIND(WORLDS), &wire.base, (sl_shape){0});
}

sl_status sl_batch_get_worlds(sl_batch *batch, size_t index, sl_worlds_result *result,
                              sl_error *error) {
    void *wire = NULL;
    SL_TRY(sl_batch_find(batch, index, KIND(WORLDS), &wire, NULL, error));
    return sl_worlds_result_from_wire(wire, &batch->arena, result, error);
}

size_t sl_batch_add_instances(sl_batch *batch) {
    Sightline__V1__InstancesQuery wire = SIGHTLINE__V1__INSTANCES_QUERY__INIT;
    return sl_batch_add(batch, KIND(INSTANCES), &wire.base, (sl_shape){0});
}

sl_status sl_batch_get_instances(sl_batch *batch, size_t index, sl_instances_result *result,
                                 sl_error *error) {
    void *wire = NULL;
    SL_TRY(sl_batch_find(batch, index, KIND(INSTANCES), &wire, NULL, error));
    return sl_instances_result_from_wire(wire, &batch->arena, result, error);
}

size_t sl_batch_add_stats(sl_batch *batch) {
    Sightline__V1__StatsQuery wire = SIGHTLINE__V1__STATS_QUERY__INIT;
    return sl_batch_add(batch, KIND(STATS), &wire.base, (sl_shape){0});
}

sl_status sl_batch_get_stats(sl_batch *batch, size_t index, sl_stats_result *result,
                             sl_error *error) {
    void *wire = NULL;
    SL_TRY(sl_batch_find(batch, index, KIND(STATS), &wire, NULL, error));
    return sl_stats_result_from_wire(wire, result, error);
}

size_t sl_batch_add_views(sl_batch *batch, const sl_views_query *query) {
    sl_wire_views_query wire;
    sl_shape shape = {0};
    sl_views_query_to_wire(query, &wire, &shape, first_error(batch));
    return sl_batch_add(batch, KIND(VIEWS), &wire.message.base, shape);
}

sl_status sl_batch_get_views(sl_batch *batch, size_t index, sl_views_result *result,
                             sl_error *error) {
    void *wire = NULL;
    sl_shape shape;
    SL_TRY(sl_batch_find(batch, index, KIND(VIEWS), &wire, &shape, error));
    return sl_views_result_from_wire(wire, shape, result, error);
}

size_t sl_batch_add_explain(sl_batch *batch, const sl_explain_query *query) {
    sl_wire_explain_query wire;
    sl_explain_query_to_wire(query, &wire, first_error(batch));
    return sl_batch_add(batch, KIND(EXPLAIN), &wire.message.base, (sl_shape){0});
}

sl_status sl_batch_get_explain(sl_batch *batch, size_t index, sl_explain_result *result,
                               sl_error *error) {
    void *wire = NULL;
    SL_TRY(sl_batch_find(batch, index, KIND(EXPLAIN), &wire, NULL, error));
    return sl_explain_result_from_wire(wire, result, error);
}

size_t sl_batch_add_trace(sl_batch *batch, const sl_visible_query *query) {
    sl_wire_visible_query wire;
    sl_visible_query_to_wire(query, &wire, first_error(batch));
    return sl_batch_add(batch, KIND(TRACE), &wire.message.base, (sl_shape){0});
}

sl_status sl_batch_get_trace(sl_batch *batch, size_t index, sl_trace_result *result,
                             sl_error *error) {
    void *wire = NULL;
    SL_TRY(sl_batch_find(batch, index, KIND(TRACE), &wire, NULL, error));
    return sl_trace_result_from_wire(wire, result, error);
}

size_t sl_batch_add_locate(sl_batch *batch, const sl_locate_query *query) {
    Sightline__V1__LocateQuery wire;
    sl_locate_query_to_wire(query, &wire, first_error(batch));
    return sl_batch_add(batch, KIND(LOCATE), &wire.base, (sl_shape){.count = query->count});
}

sl_status sl_batch_get_locate(sl_batch *batch, size_t index, sl_locate_result *result,
                              sl_error *error) {
    void *wire = NULL;
    sl_shape shape;
    SL_TRY(sl_batch_find(batch, index, KIND(LOCATE), &wire, &shape, error));
    return sl_locate_result_from_wire(wire, shape, result, error);
}

size_t sl_batch_add_doors(sl_batch *batch, const sl_doors_query *query) {
    Sightline__V1__DoorsQuery wire = SIGHTLINE__V1__DOORS_QUERY__INIT;
    Sightline__V1__Doors doors;
    sl_doors_to_wire("doors", &query->doors, &doors, &wire.doors, first_error(batch));
    return sl_batch_add(batch, KIND(DOORS), &wire.base, (sl_shape){0});
}

sl_status sl_batch_get_doors(sl_batch *batch, size_t index, sl_doors_result *result,
                             sl_error *error) {
    void *wire = NULL;
    SL_TRY(sl_batch_find(batch, index, KIND(DOORS), &wire, NULL, error));
    return sl_doors_result_from_wire(wire, result, error);
}

size_t sl_batch_add_movers(sl_batch *batch) {
    Sightline__V1__MoversQuery wire = SIGHTLINE__V1__MOVERS_QUERY__INIT;
    return sl_batch_add(batch, KIND(MOVERS), &wire.base, (sl_shape){0});
}

sl_status sl_batch_get_movers(sl_batch *batch, size_t index, sl_movers_result *result,
                              sl_error *error) {
    void *wire = NULL;
    SL_TRY(sl_batch_find(batch, index, KIND(MOVERS), &wire, NULL, error));
    return sl_movers_result_from_wire(wire, result, error);
}

size_t sl_batch_add_create_instance(sl_batch *batch, const sl_lifetime *lifetime) {
    Sightline__V1__CreateInstance wire = SIGHTLINE__V1__CREATE_INSTANCE__INIT;
    if (lifetime) {
        wire.lasting = lifetime->lasting;
        wire.idle_ms = lifetime->idle_ms;
    }
    return sl_batch_add(batch, KIND(CREATE_INSTANCE), &wire.base, (sl_shape){0});
}

size_t sl_batch_add_reset_instance(sl_batch *batch) {
    Sightline__V1__ResetInstance wire = SIGHTLINE__V1__RESET_INSTANCE__INIT;
    return sl_batch_add(batch, KIND(RESET_INSTANCE), &wire.base, (sl_shape){0});
}

size_t sl_batch_add_drop_instance(sl_batch *batch) {
    Sightline__V1__DropInstance wire = SIGHTLINE__V1__DROP_INSTANCE__INIT;
    return sl_batch_add(batch, KIND(DROP_INSTANCE), &wire.base, (sl_shape){0});
}

size_t sl_batch_add_set_doors(sl_batch *batch, const sl_doors_update *update) {
    sl_wire_doors_update wire;
    sl_doors_update_to_wire(update, &wire, first_error(batch));
    return sl_batch_add(batch, KIND(SET_DOORS), &wire.message.base, (sl_shape){0});
}

size_t sl_batch_add_set_movers(sl_batch *batch, const sl_movers_update *update) {
    Sightline__V1__MoversUpdate wire;
    sl_movers_update_to_wire(update, &wire, first_error(batch));
    return sl_batch_add(batch, KIND(SET_MOVERS), &wire.base, (sl_shape){.count = update->count});
}

sl_status sl_batch_get_set_movers(sl_batch *batch, size_t index, sl_update_result *result,
                                  sl_error *error) {
    void *wire = NULL;
    sl_shape shape;
    SL_TRY(sl_batch_find(batch, index, KIND(SET_MOVERS), &wire, &shape, error));
    return sl_update_result_from_wire(wire, shape, result, error);
}

size_t sl_batch_add_set_locks(sl_batch *batch, const sl_locks_update *update) {
    Sightline__V1__LocksUpdate wire;
    sl_locks_update_to_wire(update, &wire, first_error(batch));
    return sl_batch_add(batch, KIND(SET_LOCKS), &wire.base, (sl_shape){0});
}

size_t sl_batch_add_set_billboards(sl_batch *batch, const sl_billboards_update *update) {
    sl_wire_billboards_update wire;
    sl_billboards_update_to_wire(update, &wire, first_error(batch));
    return sl_batch_add(batch, KIND(SET_BILLBOARDS), &wire.message.base,
                        (sl_shape){.count = update->members.count});
}

sl_status sl_batch_get_set_billboards(sl_batch *batch, size_t index, sl_update_result *result,
                                      sl_error *error) {
    void *wire = NULL;
    sl_shape shape;
    SL_TRY(sl_batch_find(batch, index, KIND(SET_BILLBOARDS), &wire, &shape, error));
    return sl_update_result_from_wire(wire, shape, result, error);
}

size_t sl_batch_add_watch(sl_batch *batch, const sl_watch_query *query) {
    sl_wire_watch_query wire;
    sl_shape shape = {0};
    sl_watch_query_to_wire(query, &wire, &shape, first_error(batch));
    return sl_batch_add(batch, KIND(WATCH), &wire.message.base, shape);
}

sl_status sl_batch_get_watch(sl_batch *batch, size_t index, sl_watch_result *result,
                             sl_error *error) {
    void *wire = NULL;
    sl_shape shape;
    SL_TRY(sl_batch_find(batch, index, KIND(WATCH), &wire, &shape, error));
    return sl_watch_result_from_wire(wire, shape, result, error);
}
