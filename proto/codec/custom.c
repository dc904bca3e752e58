/* The handwritten parts of messages that are otherwise regular. */
#include "columns.h"

#include <string.h>

static sl_status read_triple(const char *name, const float *floats, size_t count, float triple[3],
                             sl_error *error) {
    if (count == 3) {
        memcpy(triple, floats, 3 * sizeof *floats);
    } else if (count != 0) {
        return SL_FAIL(error, SL_INVALID, "%s has %zu floats, and needs none or 3", name, count);
    }
    return SL_OK;
}

/* Sight: the form decides the numbers of origins and targets, and a matrix is no column. */

sl_status sl_sight_query_to_wire(const sl_sight_query *query, Sightline__V1__SightQuery *wire,
                                 sl_codec codec) {
    size_t target_count = query->form == SL_SIGHT_ALL_PAIRS ? 0 : query->count;
    bool one_origin = query->form == SL_SIGHT_ONE_TO_MANY && query->count > 0;
    size_t origin_count = one_origin ? 1 : query->count;
    SL_TRY(sl_column_check_given("origins", query->origins, origin_count, codec.error));
    SL_TRY(sl_column_check_given("targets", query->targets, target_count, codec.error));
    SL_PASS_COLUMN(*wire, *query, origins, 3 * origin_count);
    SL_PASS_COLUMN(*wire, *query, targets, 3 * target_count);
    return sl_fields_to_wire(&sl_sight_query_layout, query, &wire->base, codec);
}

sl_status sl_sight_query_from_wire(const Sightline__V1__SightQuery *wire, sl_sight_query *query,
                                   sl_codec codec) {
    size_t origins = 0;
    size_t targets = 0;
    SL_TRY(sl_fields_from_wire(&sl_sight_query_layout, &wire->base, query, codec));
    SL_TRY(sl_column_count_points("origins", wire->n_origins, &origins, codec.error));
    SL_TRY(sl_column_count_points("targets", wire->n_targets, &targets, codec.error));
    const char *need = NULL;
    if (query->form == SL_SIGHT_PAIRS && origins != targets) {
        need = "pairs need as many origins as targets";
    } else if (query->form == SL_SIGHT_ONE_TO_MANY && origins != 1 && origins + targets > 0) {
        need = "one to many needs a single origin";
    } else if (query->form == SL_SIGHT_ALL_PAIRS && targets > 0) {
        need = "all pairs takes origins alone";
    }
    if (need) {
        return SL_FAIL(codec.error, SL_INVALID, "%s, but there are %zu origins and %zu targets",
                       need, origins, targets);
    }
    query->origins = wire->origins;
    query->targets = wire->targets;
    query->count = query->form == SL_SIGHT_ALL_PAIRS ? origins : targets;
    return SL_OK;
}

sl_status sl_sight_result_to_wire(const sl_sight_result *result, Sightline__V1__SightResult *wire,
                                  sl_codec codec) {
    SL_PASS_BYTES(*wire, *result, matrix, result->count * result->row_bytes);
    return sl_fields_to_wire(&sl_sight_result_layout, result, &wire->base, codec);
}

sl_status sl_sight_result_from_wire(const Sightline__V1__SightResult *wire, sl_sight_result *result,
                                    sl_codec codec) {
    const sl_sight_query *query = codec.query;
    result->row_bytes = query->form == SL_SIGHT_ALL_PAIRS ? (result->count + 7) / 8 : 0;
    result->matrix = wire->matrix.data;
    SL_TRY(sl_fields_from_wire(&sl_sight_result_layout, &wire->base, result, codec));
    return sl_column_check_length("matrix", wire->matrix.len, result->count * result->row_bytes,
                                  codec.error);
}

/* Explain: the subject is an object or a mover, and there is at most one viewer. */

sl_status sl_explain_query_to_wire(const sl_explain_query *query, Sightline__V1__ExplainQuery *wire,
                                   sl_codec codec) {
    if (query->object == SL_MOVER) {
        wire->subject_case = SIGHTLINE__V1__EXPLAIN_QUERY__SUBJECT_MOVER;
        wire->mover = query->mover;
    } else {
        wire->subject_case = SIGHTLINE__V1__EXPLAIN_QUERY__SUBJECT_OBJECT;
        wire->object = query->object;
    }
    if (query->viewer.mover_count > 0) {
        SL_TRY(sl_column_check_given("viewer", query->viewer.movers, 1, codec.error));
        wire->optional_viewer_case = SIGHTLINE__V1__EXPLAIN_QUERY__OPTIONAL_VIEWER_VIEWER;
        wire->viewer = query->viewer.movers[0];
    }
    const float *velocity = query->velocity;
    wire->velocity = (float *)velocity;
    wire->n_velocity = velocity[0] != 0 || velocity[1] != 0 || velocity[2] != 0 ? 3 : 0;
    return sl_fields_to_wire(&sl_explain_query_layout, query, &wire->base, codec);
}

sl_status sl_explain_query_from_wire(const Sightline__V1__ExplainQuery *wire,
                                     sl_explain_query *query, sl_codec codec) {
    if (!wire->view || wire->subject_case == SIGHTLINE__V1__EXPLAIN_QUERY__SUBJECT__NOT_SET) {
        return SL_FAIL(codec.error, SL_INVALID, "explain needs a view, and an object or a mover");
    }
    bool is_mover = wire->subject_case == SIGHTLINE__V1__EXPLAIN_QUERY__SUBJECT_MOVER;
    query->object = is_mover ? SL_MOVER : wire->object;
    query->mover = is_mover ? wire->mover : 0;
    if (wire->optional_viewer_case == SIGHTLINE__V1__EXPLAIN_QUERY__OPTIONAL_VIEWER_VIEWER) {
        query->viewer = (sl_objects){.movers = &wire->viewer, .mover_count = 1};
    }
    SL_TRY(read_triple("velocity", wire->velocity, wire->n_velocity, query->velocity, codec.error));
    return sl_fields_from_wire(&sl_explain_query_layout, &wire->base, query, codec);
}

/* Movers: the items are either ids or objects. */

sl_status sl_movers_update_to_wire(const sl_movers_update *update,
                                   Sightline__V1__MoversUpdate *wire, sl_codec codec) {
    const void *keys = update->ids ? (const void *)update->ids : update->objects;
    SL_TRY(sl_column_check_given("ids", keys, update->count, codec.error));
    return sl_fields_to_wire(&sl_movers_update_layout, update, &wire->base, codec);
}

sl_status sl_movers_update_from_wire(const Sightline__V1__MoversUpdate *wire,
                                     sl_movers_update *update, sl_codec codec) {
    if (wire->n_ids > 0 && wire->n_objects > 0) {
        return SL_FAIL(codec.error, SL_INVALID, "an update takes ids or objects, but not both");
    }
    update->count = wire->n_ids + wire->n_objects;
    SL_TRY(sl_fields_from_wire(&sl_movers_update_layout, &wire->base, update, codec));
    /* The wire cannot tell an empty column from none, and the core wants one of the two. */
    static const uint64_t no_ids[1];
    update->ids = update->count == 0 ? no_ids : update->ids;
    return SL_OK;
}

/* Billboards: an update may have indices alone, and a set's members have every column. */

sl_status sl_billboards_update_to_wire(const sl_billboards_update *update,
                                       Sightline__V1__BillboardsUpdate *wire, sl_codec codec) {
    wire->shift = (float *)update->shift;
    wire->n_shift = 3;
    return sl_fields_to_wire(&sl_billboards_update_layout, update, &wire->base, codec);
}

sl_status sl_billboards_update_from_wire(const Sightline__V1__BillboardsUpdate *wire,
                                         sl_billboards_update *update, sl_codec codec) {
    SL_TRY(read_triple("shift", wire->shift, wire->n_shift, update->shift, codec.error));
    update->members.count = wire->n_indices;
    return sl_fields_from_wire(&sl_billboards_update_layout, &wire->base, update, codec);
}

sl_status sl_billboard_set_result_to_wire(const sl_billboard_set_result *result,
                                          Sightline__V1__BillboardSetResult *wire, sl_codec codec) {
    return sl_fields_to_wire(&sl_billboard_set_result_layout, result, &wire->base, codec);
}

sl_status sl_billboard_set_result_from_wire(const Sightline__V1__BillboardSetResult *wire,
                                            sl_billboard_set_result *result, sl_codec codec) {
    SL_TRY(sl_fields_from_wire(&sl_billboard_set_result_layout, &wire->base, result, codec));
    const sl_billboards *set = &result->members;
    if (set->count > 0 && !(set->pivots && set->sizes && set->atlas_rectangles && set->colors)) {
        return SL_FAIL(codec.error, SL_PROTOCOL, "the reply lacks a column of the set's members");
    }
    return SL_OK;
}
