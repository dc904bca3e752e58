/* Adding each kind of operation to a batch, and getting its result. */
#include "batch.h"
#include "fail.h"

/* The first failure is the one to report. After any, sl_batch_add reads no message. */
static sl_error *first_error(sl_batch *batch) {
    return batch->build_error.status == SL_OK ? &batch->build_error : NULL;
}

/* Adding. */

/* For a query whose codec says which columns must come back. */
#define ADD_SHAPED(function, kind, name)                                                           \
    size_t function(sl_batch *batch, const sl_##name##_query *query) {                             \
        sl_wire_##name##_query wire;                                                               \
        sl_shape shape = {0};                                                                      \
        sl_##name##_query_to_wire(query, &wire, &shape, first_error(batch));                       \
        return sl_batch_add(batch, KIND(kind), &wire.message.base, shape);                         \
    }

ADD_SHAPED(sl_batch_add_sight, SIGHT, sight)
ADD_SHAPED(sl_batch_add_ground, GROUND, ground)
ADD_SHAPED(sl_batch_add_walk, WALK, walk)
ADD_SHAPED(sl_batch_add_billboards, BILLBOARDS, billboards)
ADD_SHAPED(sl_batch_add_views, VIEWS, views)
ADD_SHAPED(sl_batch_add_watch, WATCH, watch)

/* Messages with no fields all encode alike. */
#define ADD_EMPTY(function, kind)                                                                  \
    size_t function(sl_batch *batch) {                                                             \
        Sightline__V1__Done wire = SIGHTLINE__V1__DONE__INIT;                                      \
        return sl_batch_add(batch, KIND(kind), &wire.base, (sl_shape){0});                         \
    }

ADD_EMPTY(sl_batch_add_locks, LOCKS)
ADD_EMPTY(sl_batch_add_describe, DESCRIBE)
ADD_EMPTY(sl_batch_add_shapes, SHAPES)
ADD_EMPTY(sl_batch_add_worlds, WORLDS)
ADD_EMPTY(sl_batch_add_instances, INSTANCES)
ADD_EMPTY(sl_batch_add_stats, STATS)
ADD_EMPTY(sl_batch_add_movers, MOVERS)
ADD_EMPTY(sl_batch_add_reset_instance, RESET_INSTANCE)
ADD_EMPTY(sl_batch_add_drop_instance, DROP_INSTANCE)

size_t sl_batch_add_snap(sl_batch *batch, const sl_snap_query *query) {
    sl_wire_snap_query wire;
    sl_snap_query_to_wire(query, &wire, first_error(batch));
    return sl_batch_add(batch, KIND(SNAP), &wire.message.base, (sl_shape){.count = query->count});
}

size_t sl_batch_add_visible(sl_batch *batch, const sl_visible_query *query) {
    sl_wire_visible_query wire;
    sl_visible_query_to_wire(query, &wire, first_error(batch));
    return sl_batch_add(batch, KIND(VISIBLE), &wire.message.base, (sl_shape){0});
}

size_t sl_batch_add_clip(sl_batch *batch, const sl_clip_query *query) {
    sl_wire_clip_query wire;
    sl_clip_query_to_wire(query, &wire, first_error(batch));
    return sl_batch_add(batch, KIND(CLIP), &wire.message.base, (sl_shape){0});
}

size_t sl_batch_add_clip_views(sl_batch *batch, const sl_clip_views_query *query) {
    sl_wire_clip_views_query wire;
    sl_clip_views_query_to_wire(query, &wire, first_error(batch));
    return sl_batch_add(batch, KIND(CLIP_VIEWS), &wire.message.base,
                        (sl_shape){.count = query->cameras.count});
}

size_t sl_batch_add_billboard_set(sl_batch *batch, const sl_billboard_set_query *query) {
    Sightline__V1__BillboardSetQuery wire = SIGHTLINE__V1__BILLBOARD_SET_QUERY__INIT;
    wire.set = query->set ? (char *)query->set : wire.set;
    return sl_batch_add(batch, KIND(BILLBOARD_SET), &wire.base, (sl_shape){0});
}

size_t sl_batch_add_tfrags(sl_batch *batch, const sl_tfrags_query *query) {
    sl_shape shape;
    Sightline__V1__TfragsQuery wire = sl_tfrags_query_to_wire(query, &shape);
    return sl_batch_add(batch, KIND(TFRAGS), &wire.base, shape);
}

size_t sl_batch_add_triangles(sl_batch *batch, const sl_triangles_query *query) {
    Sightline__V1__TrianglesQuery wire = sl_triangles_query_to_wire(query);
    return sl_batch_add(batch, KIND(TRIANGLES), &wire.base, (sl_shape){0});
}

size_t sl_batch_add_explain(sl_batch *batch, const sl_explain_query *query) {
    sl_wire_explain_query wire;
    sl_explain_query_to_wire(query, &wire, first_error(batch));
    return sl_batch_add(batch, KIND(EXPLAIN), &wire.message.base, (sl_shape){0});
}

size_t sl_batch_add_trace(sl_batch *batch, const sl_visible_query *query) {
    sl_wire_visible_query wire;
    sl_visible_query_to_wire(query, &wire, first_error(batch));
    return sl_batch_add(batch, KIND(TRACE), &wire.message.base, (sl_shape){0});
}

size_t sl_batch_add_locate(sl_batch *batch, const sl_locate_query *query) {
    Sightline__V1__LocateQuery wire;
    sl_locate_query_to_wire(query, &wire, first_error(batch));
    return sl_batch_add(batch, KIND(LOCATE), &wire.base, (sl_shape){.count = query->count});
}

size_t sl_batch_add_doors(sl_batch *batch, const sl_doors_query *query) {
    Sightline__V1__DoorsQuery wire = SIGHTLINE__V1__DOORS_QUERY__INIT;
    Sightline__V1__Doors doors;
    sl_doors_to_wire("doors", &query->doors, &doors, &wire.doors, first_error(batch));
    return sl_batch_add(batch, KIND(DOORS), &wire.base, (sl_shape){0});
}

size_t sl_batch_add_create_instance(sl_batch *batch, const sl_lifetime *lifetime) {
    Sightline__V1__CreateInstance wire = SIGHTLINE__V1__CREATE_INSTANCE__INIT;
    if (lifetime) {
        wire.lasting = lifetime->lasting;
        wire.idle_ms = lifetime->idle_ms;
    }
    return sl_batch_add(batch, KIND(CREATE_INSTANCE), &wire.base, (sl_shape){0});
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

/* Getting. */

#define GET_SHAPED(function, kind, name)                                                           \
    sl_status function(sl_batch *batch, size_t index, sl_##name##_result *result,                  \
                       sl_error *error) {                                                          \
        void *wire = NULL;                                                                         \
        sl_shape shape;                                                                            \
        SL_TRY(sl_batch_find(batch, index, KIND(kind), &wire, &shape, error));                     \
        return sl_##name##_result_from_wire(wire, shape, result, error);                           \
    }

GET_SHAPED(sl_batch_get_sight, SIGHT, sight)
GET_SHAPED(sl_batch_get_ground, GROUND, ground)
GET_SHAPED(sl_batch_get_walk, WALK, walk)
GET_SHAPED(sl_batch_get_snap, SNAP, snap)
GET_SHAPED(sl_batch_get_clip_views, CLIP_VIEWS, clip_views)
GET_SHAPED(sl_batch_get_billboards, BILLBOARDS, billboards)
GET_SHAPED(sl_batch_get_tfrags, TFRAGS, tfrags)
GET_SHAPED(sl_batch_get_views, VIEWS, views)
GET_SHAPED(sl_batch_get_locate, LOCATE, locate)
GET_SHAPED(sl_batch_get_set_movers, SET_MOVERS, update)
GET_SHAPED(sl_batch_get_set_billboards, SET_BILLBOARDS, update)
GET_SHAPED(sl_batch_get_watch, WATCH, watch)

/* For a result whose columns need only agree with each other. */
#define GET_PLAIN(function, kind, name)                                                            \
    sl_status function(sl_batch *batch, size_t index, sl_##name##_result *result,                  \
                       sl_error *error) {                                                          \
        void *wire = NULL;                                                                         \
        SL_TRY(sl_batch_find(batch, index, KIND(kind), &wire, NULL, error));                       \
        return sl_##name##_result_from_wire(wire, result, error);                                  \
    }

GET_PLAIN(sl_batch_get_clip, CLIP, clip)
GET_PLAIN(sl_batch_get_billboard_set, BILLBOARD_SET, billboard_set)
GET_PLAIN(sl_batch_get_triangles, TRIANGLES, triangles)
GET_PLAIN(sl_batch_get_shapes, SHAPES, shapes)
GET_PLAIN(sl_batch_get_stats, STATS, stats)
GET_PLAIN(sl_batch_get_explain, EXPLAIN, explain)
GET_PLAIN(sl_batch_get_trace, TRACE, trace)
GET_PLAIN(sl_batch_get_doors, DOORS, doors)
GET_PLAIN(sl_batch_get_movers, MOVERS, movers)

sl_status sl_batch_get_locks(sl_batch *batch, size_t index, sl_locks_result *result,
                             sl_error *error) {
    void *wire = NULL;
    SL_TRY(sl_batch_find(batch, index, KIND(LOCKS), &wire, NULL, error));
    *result = sl_locks_result_from_wire(wire);
    return SL_OK;
}

sl_status sl_batch_get_visible(sl_batch *batch, size_t index, sl_visible_result *result,
                               sl_error *error) {
    void *wire = NULL;
    SL_TRY(sl_batch_find(batch, index, KIND(VISIBLE), &wire, NULL, error));
    *result = sl_visible_result_from_wire(wire);
    return SL_OK;
}

sl_status sl_batch_get_describe(sl_batch *batch, size_t index, sl_description *result,
                                sl_error *error) {
    void *wire = NULL;
    SL_TRY(sl_batch_find(batch, index, KIND(DESCRIBE), &wire, NULL, error));
    SL_TRY(sl_description_from_wire(wire, &batch->arena, result, error));
    result->hash = sl_batch_world_hash(batch);
    return SL_OK;
}

sl_status sl_batch_get_worlds(sl_batch *batch, size_t index, sl_worlds_result *result,
                              sl_error *error) {
    void *wire = NULL;
    SL_TRY(sl_batch_find(batch, index, KIND(WORLDS), &wire, NULL, error));
    return sl_worlds_result_from_wire(wire, &batch->arena, result, error);
}

sl_status sl_batch_get_instances(sl_batch *batch, size_t index, sl_instances_result *result,
                                 sl_error *error) {
    void *wire = NULL;
    SL_TRY(sl_batch_find(batch, index, KIND(INSTANCES), &wire, NULL, error));
    return sl_instances_result_from_wire(wire, &batch->arena, result, error);
}
