#include "codec.h"
#include "columns.h"

enum {
    WANTS_HITS = 1 << 0,
    WANTS_MATRIX = 1 << 1,
};

sl_status sl_sight_query_to_wire(const sl_sight_query *query, sl_wire_sight_query *wire,
                                 sl_shape *shape, sl_error *error) {
    bool all_pairs = query->form == SL_SIGHT_ALL_PAIRS;
    size_t target_count = all_pairs ? 0 : query->count;
    bool one_origin = query->form == SL_SIGHT_ONE_TO_MANY && query->count > 0;
    size_t origin_count = one_origin ? 1 : query->count;
    SL_TRY(sl_column_check_given("origins", query->origins, origin_count, error));
    SL_TRY(sl_column_check_given("targets", query->targets, target_count, error));
    *shape =
        (sl_shape){query->count, (query->hits ? WANTS_HITS : 0U) | (all_pairs ? WANTS_MATRIX : 0U)};

    Sightline__V1__SightQuery *message = &wire->message;
    sightline__v1__sight_query__init(message);
    message->form = (Sightline__V1__SightForm)query->form;
    message->hits = query->hits;
    SL_PASS_COLUMN(*message, *query, origins, 3 * origin_count);
    SL_PASS_COLUMN(*message, *query, targets, 3 * target_count);
    SL_SET_OPTION(*message, optional_layers, layers,
                  SIGHTLINE__V1__SIGHT_QUERY__OPTIONAL_LAYERS_LAYERS, query->layers);
    SL_TRY(
        sl_objects_to_wire("ignored", &query->ignored, &wire->ignored, &message->ignored, error));
    SL_TRY(sl_objects_to_wire("at_origins", &query->at_origins, &wire->at_origins,
                              &message->at_origins, error));
    SL_TRY(sl_objects_to_wire("at_targets", &query->at_targets, &wire->at_targets,
                              &message->at_targets, error));
    return sl_doors_to_wire("shut", &query->shut, &wire->shut, &message->shut, error);
}

sl_status sl_sight_query_from_wire(const Sightline__V1__SightQuery *wire, sl_sight_query *query,
                                   sl_error *error) {
    size_t origins = 0;
    size_t targets = 0;
    SL_TRY(sl_column_count_points("origins", wire->n_origins, &origins, error));
    SL_TRY(sl_column_count_points("targets", wire->n_targets, &targets, error));
    sl_sight_form form = (sl_sight_form)wire->form;
    const char *need = NULL;
    if (form == SL_SIGHT_PAIRS && origins != targets) {
        need = "pairs need as many origins as targets";
    } else if (form == SL_SIGHT_ONE_TO_MANY && origins != 1 && origins + targets > 0) {
        need = "one to many needs a single origin";
    } else if (form == SL_SIGHT_ALL_PAIRS && targets > 0) {
        need = "all pairs takes origins alone";
    }
    if (need) {
        return SL_FAIL(error, SL_INVALID, "%s, but there are %zu origins and %zu targets", need,
                       origins, targets);
    }
    *query = (sl_sight_query){
        .form = form,
        .origins = wire->origins,
        .targets = wire->targets,
        .count = form == SL_SIGHT_ALL_PAIRS ? origins : targets,
        .layers = SL_OPTION(*wire, optional_layers, layers),
        .hits = wire->hits,
        .shut = sl_doors_from_wire(wire->shut),
        .ignored = sl_objects_from_wire(wire->ignored),
        .at_origins = sl_objects_from_wire(wire->at_origins),
        .at_targets = sl_objects_from_wire(wire->at_targets),
    };
    return SL_OK;
}

Sightline__V1__SightResult sl_sight_result_to_wire(const sl_sight_result *result) {
    Sightline__V1__SightResult wire = SIGHTLINE__V1__SIGHT_RESULT__INIT;
    SL_PASS_BYTES(wire, *result, statuses, result->count);
    SL_PASS_COLUMN(wire, *result, fractions, result->count);
    SL_PASS_COLUMN(wire, *result, normals, 3 * result->count);
    SL_PASS_COLUMN(wire, *result, objects, result->count);
    SL_PASS_COLUMN(wire, *result, triangles, result->count);
    SL_PASS_COLUMN(wire, *result, surfaces, result->count);
    SL_PASS_COLUMN(wire, *result, doors, result->count);
    SL_PASS_COLUMN(wire, *result, movers, result->count);
    SL_PASS_BYTES(wire, *result, matrix, result->count * result->row_bytes);
    return wire;
}

sl_status sl_sight_result_from_wire(const Sightline__V1__SightResult *wire, sl_shape shape,
                                    sl_sight_result *result, sl_error *error) {
    size_t hit_count = shape.options & WANTS_HITS ? shape.count : 0;
    size_t row_bytes = shape.options & WANTS_MATRIX ? (shape.count + 7) / 8 : 0;
    *result = (sl_sight_result){.count = shape.count, .row_bytes = row_bytes};
    SL_TAKE_BYTES(*result, *wire, statuses, shape.count, error);
    SL_TAKE_COLUMN(*result, *wire, fractions, hit_count, error);
    SL_TAKE_COLUMN(*result, *wire, normals, 3 * hit_count, error);
    SL_TAKE_COLUMN(*result, *wire, objects, hit_count, error);
    SL_TAKE_COLUMN(*result, *wire, triangles, hit_count, error);
    SL_TAKE_COLUMN(*result, *wire, surfaces, hit_count, error);
    SL_TAKE_COLUMN(*result, *wire, doors, hit_count, error);
    SL_TAKE_IF_SENT(*result, *wire, movers, hit_count, error);
    SL_TAKE_BYTES(*result, *wire, matrix, shape.count * row_bytes, error);
    return SL_OK;
}
