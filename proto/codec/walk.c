#include "codec.h"
#include "columns.h"

enum {
    WANTS_PATHS = 1 << 0,
    WANTS_IDS = 1 << 1,
    WANTS_MEMORIES = 1 << 2,
};

/* The fields that the struct and the message hold alike. */
#define PLAIN_OPTIONS(X) X(step) X(height) X(radius) X(slide) X(paths) X(ids) X(remember)

sl_status sl_walk_query_to_wire(const sl_walk_query *query, sl_wire_walk_query *wire,
                                sl_shape *shape, sl_error *error) {
    SL_TRY(sl_column_check_given("starts", query->starts, query->count, error));
    SL_TRY(sl_column_check_given("targets", query->targets, query->count, error));
    SL_TRY(sl_column_check_given("surfaces", query->surfaces, query->surface_count, error));
    shape->count = query->count;
    shape->options = (query->paths ? WANTS_PATHS : 0U) | (query->ids ? WANTS_IDS : 0U) |
                     (query->remember || query->memories ? WANTS_MEMORIES : 0U);

    Sightline__V1__WalkQuery *message = &wire->message;
    sightline__v1__walk_query__init(message);
#define SEND(field) message->field = query->field;
    PLAIN_OPTIONS(SEND)
    SL_PASS_COLUMN(*message, *query, starts, 3 * query->count);
    SL_PASS_COLUMN(*message, *query, targets, 3 * query->count);
    SL_PASS_COLUMN(*message, *query, surfaces, query->surface_count);
    SL_PASS_COLUMN(*message, *query, memories, SL_MEMORY_WORDS * query->count);
    SL_PASS_COLUMN(*message, *query, start_triangles, query->count);
    SL_SET_OPTION(*message, optional_drop, drop, SIGHTLINE__V1__WALK_QUERY__OPTIONAL_DROP_DROP,
                  query->drop);
    SL_SET_OPTION(*message, optional_max_slope, max_slope_degrees,
                  SIGHTLINE__V1__WALK_QUERY__OPTIONAL_MAX_SLOPE_MAX_SLOPE_DEGREES,
                  query->max_slope_degrees);
    SL_SET_OPTION(*message, optional_layers, layers,
                  SIGHTLINE__V1__WALK_QUERY__OPTIONAL_LAYERS_LAYERS, query->layers);
    message->ff7 = sl_ff7_options_to_wire(&query->ff7, &wire->ff7);
    SL_TRY(
        sl_objects_to_wire("ignored", &query->ignored, &wire->ignored, &message->ignored, error));
    SL_TRY(sl_objects_to_wire("bodies", &query->bodies, &wire->bodies, &message->bodies, error));
    return sl_doors_to_wire("shut", &query->shut, &wire->shut, &message->shut, error);
}

sl_status sl_walk_query_from_wire(const Sightline__V1__WalkQuery *wire, sl_walk_query *query,
                                  sl_error *error) {
    *query = (sl_walk_query){
        .starts = wire->starts,
        .targets = wire->targets,
        .drop = SL_OPTION(*wire, optional_drop, drop),
        .max_slope_degrees = SL_OPTION(*wire, optional_max_slope, max_slope_degrees),
        .layers = SL_OPTION(*wire, optional_layers, layers),
        .surfaces = wire->surfaces,
        .surface_count = wire->n_surfaces,
        .shut = sl_doors_from_wire(wire->shut),
        .ignored = sl_objects_from_wire(wire->ignored),
        .bodies = sl_objects_from_wire(wire->bodies),
        .memories = wire->memories,
        .ff7 = sl_ff7_options_from_wire(wire->ff7),
        .start_triangles = wire->start_triangles,
    };
#define TAKE(field) query->field = wire->field;
    PLAIN_OPTIONS(TAKE)
    SL_TRY(sl_column_count_points("starts", wire->n_starts, &query->count, error));
    if (wire->n_targets != wire->n_starts) {
        return SL_FAIL(error, SL_INVALID,
                       "targets has %zu floats, and needs three for each of %zu starts",
                       wire->n_targets, query->count);
    }
    SL_CHECK_OPTIONAL(*wire, memories, SL_MEMORY_WORDS, query->count, error);
    SL_CHECK_OPTIONAL(*wire, start_triangles, 1, query->count, error);
    return SL_OK;
}

Sightline__V1__WalkResult sl_walk_result_to_wire(const sl_walk_result *result) {
    Sightline__V1__WalkResult wire = SIGHTLINE__V1__WALK_RESULT__INIT;
    size_t count = result->count;
    SL_PASS_BYTES(wire, *result, statuses, count);
    SL_PASS_COLUMN(wire, *result, ends, 3 * count);
    SL_PASS_COLUMN(wire, *result, objects, count);
    SL_PASS_COLUMN(wire, *result, triangles, count);
    SL_PASS_COLUMN(wire, *result, surfaces, count);
    SL_PASS_COLUMN(wire, *result, movers, count);
    SL_PASS_COLUMN(wire, *result, stop_normals, 3 * count);
    SL_PASS_COLUMN(wire, *result, stop_objects, count);
    SL_PASS_COLUMN(wire, *result, stop_doors, count);
    SL_PASS_COLUMN(wire, *result, stop_movers, count);
    SL_PASS_COLUMN(wire, *result, first_points, count + 1);
    SL_PASS_COLUMN(wire, *result, points, 3 * result->point_count);
    SL_PASS_COLUMN(wire, *result, memories, SL_MEMORY_WORDS * count);
    SL_PASS_BYTES(wire, *result, stale, count);
    SL_PASS_COLUMN(wire, *result, terrains, count);
    return wire;
}

sl_status sl_walk_result_from_wire(const Sightline__V1__WalkResult *wire, sl_shape shape,
                                   sl_walk_result *result, sl_error *error) {
    size_t count = shape.count;
    size_t stop_count = shape.options & WANTS_IDS ? count : 0;
    size_t memory_count = shape.options & WANTS_MEMORIES ? count : 0;
    *result = (sl_walk_result){.count = count};
    SL_TAKE_BYTES(*result, *wire, statuses, count, error);
    SL_TAKE_COLUMN(*result, *wire, ends, 3 * count, error);
    SL_TAKE_COLUMN(*result, *wire, objects, count, error);
    SL_TAKE_COLUMN(*result, *wire, triangles, count, error);
    SL_TAKE_COLUMN(*result, *wire, surfaces, count, error);
    SL_TAKE_IF_SENT(*result, *wire, movers, count, error);
    SL_TAKE_COLUMN(*result, *wire, stop_normals, 3 * stop_count, error);
    SL_TAKE_COLUMN(*result, *wire, stop_objects, stop_count, error);
    SL_TAKE_COLUMN(*result, *wire, stop_doors, stop_count, error);
    SL_TAKE_IF_SENT(*result, *wire, stop_movers, stop_count, error);
    SL_TAKE_COLUMN(*result, *wire, memories, SL_MEMORY_WORDS * memory_count, error);
    SL_TAKE_BYTES(*result, *wire, stale, memory_count, error);
    SL_TAKE_IF_SENT(*result, *wire, terrains, count, error);
    if (shape.options & WANTS_PATHS) {
        SL_CHECK_WIDE_RUNS(*wire, points, 3, count, error);
        result->first_points = wire->first_points;
        result->point_count = wire->first_points[count];
        result->points = wire->points;
    }
    return SL_OK;
}
