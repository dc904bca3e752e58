/* Adding each kind of operation to a batch, and getting its result. */
#include "batch.h"
#include "codec/columns.h"

#define KIND(name) SIGHTLINE__V1__OPERATION__KIND_##name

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
    Sightline__V1__GroundQuery wire;
    sl_shape shape = {0};
    sl_ground_query_to_wire(query, &wire, &shape, first_error(batch));
    return sl_batch_add(batch, KIND(GROUND), &wire.base, shape);
}

sl_status sl_batch_get_ground(sl_batch *batch, size_t index, sl_ground_result *result,
                              sl_error *error) {
    void *wire = NULL;
    sl_shape shape;
    SL_TRY(sl_batch_find(batch, index, KIND(GROUND), &wire, &shape, error));
    return sl_ground_result_from_wire(wire, shape, result, error);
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

size_t sl_batch_add_worlds(sl_batch *batch) {
    Sightline__V1__WorldsQuery wire = SIGHTLINE__V1__WORLDS_QUERY__INIT;
    return sl_batch_add(batch, KIND(WORLDS), &wire.base, (sl_shape){0});
}

sl_status sl_batch_get_worlds(sl_batch *batch, size_t index, sl_worlds_result *result,
                              sl_error *error) {
    void *found = NULL;
    SL_TRY(sl_batch_find(batch, index, KIND(WORLDS), &found, NULL, error));
    const Sightline__V1__WorldsResult *wire = found;
    size_t count = wire->n_names;
    SL_TRY(sl_column_check_length("up_axes", wire->up_axes.len, count, error));
    SL_CHECK_COLUMN(*wire, hashes, count, error);
    SL_CHECK_COLUMN(*wire, triangle_counts, count, error);
    SL_CHECK_COLUMN(*wire, object_counts, count, error);
    SL_CHECK_COLUMN(*wire, cluster_counts, count, error);
    SL_CHECK_COLUMN(*wire, portal_counts, count, error);
    SL_CHECK_COLUMN(*wire, tfrag_counts, count, error);
    sl_world_summary *worlds = sl_arena_allocate(&batch->arena, count, sizeof *worlds);
    if (!worlds) {
        return SL_FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < count; i++) {
        worlds[i] = (sl_world_summary){
            .name = wire->names[i],
            .hash = wire->hashes[i],
            .up = (sl_axis)wire->up_axes.data[i],
            .triangle_count = wire->triangle_counts[i],
            .object_count = wire->object_counts[i],
            .cluster_count = wire->cluster_counts[i],
            .portal_count = wire->portal_counts[i],
            .tfrag_count = wire->tfrag_counts[i],
        };
    }
    *result = (sl_worlds_result){worlds, count};
    return SL_OK;
}
