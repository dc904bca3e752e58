#include "codec.h"
#include "columns.h"

enum {
    WANTS_ALL_FLOORS = 1 << 0,
    WANTS_NORMALS = 1 << 1,
    WANTS_IDS = 1 << 2,
    WANTS_PROBES = 1 << 3,
    WANTS_MEMORIES = 1 << 4,
};

sl_status sl_ground_query_to_wire(const sl_ground_query *query, sl_wire_ground_query *wire,
                                  sl_shape *shape, sl_error *error) {
    SL_TRY(sl_column_check_given("points", query->points, query->count, error));
    SL_TRY(sl_column_check_given("surfaces", query->surfaces, query->surface_count, error));
    shape->count = query->count;
    shape->options = (query->pick == SL_PICK_ALL ? WANTS_ALL_FLOORS : 0U) |
                     (query->normals ? WANTS_NORMALS : 0U) | (query->ids ? WANTS_IDS : 0U) |
                     (query->probe_radius != 0 ? WANTS_PROBES : 0U) |
                     (query->remember || query->memories ? WANTS_MEMORIES : 0U);

    Sightline__V1__GroundQuery *message = &wire->message;
    sightline__v1__ground_query__init(message);
    message->pick = (Sightline__V1__GroundPick)query->pick;
    message->normals = query->normals;
    message->ids = query->ids;
    SL_PASS_COLUMN(*message, *query, points, 3 * query->count);
    SL_PASS_COLUMN(*message, *query, surfaces, query->surface_count);
    SL_SET_OPTION(*message, optional_above, above,
                  SIGHTLINE__V1__GROUND_QUERY__OPTIONAL_ABOVE_ABOVE, query->above);
    SL_SET_OPTION(*message, optional_below, below,
                  SIGHTLINE__V1__GROUND_QUERY__OPTIONAL_BELOW_BELOW, query->below);
    SL_SET_OPTION(*message, optional_max_slope, max_slope_degrees,
                  SIGHTLINE__V1__GROUND_QUERY__OPTIONAL_MAX_SLOPE_MAX_SLOPE_DEGREES,
                  query->max_slope_degrees);
    SL_SET_OPTION(*message, optional_layers, layers,
                  SIGHTLINE__V1__GROUND_QUERY__OPTIONAL_LAYERS_LAYERS, query->layers);
    message->probe_radius = query->probe_radius;
    message->remember = query->remember;
    SL_PASS_COLUMN(*message, *query, memories, SL_MEMORY_WORDS * query->count);
    message->ff7 = sl_ff7_options_to_wire(&query->ff7, &wire->ff7);
    return SL_OK;
}

sl_status sl_ground_query_from_wire(const Sightline__V1__GroundQuery *wire, sl_ground_query *query,
                                    sl_error *error) {
    *query = (sl_ground_query){
        .points = wire->points,
        .pick = (sl_ground_pick)wire->pick,
        .above = SL_OPTION(*wire, optional_above, above),
        .below = SL_OPTION(*wire, optional_below, below),
        .max_slope_degrees = SL_OPTION(*wire, optional_max_slope, max_slope_degrees),
        .layers = SL_OPTION(*wire, optional_layers, layers),
        .surfaces = wire->surfaces,
        .surface_count = wire->n_surfaces,
        .normals = wire->normals,
        .ids = wire->ids,
        .probe_radius = wire->probe_radius,
        .remember = wire->remember,
        .memories = wire->memories,
        .ff7 = sl_ff7_options_from_wire(wire->ff7),
    };
    SL_TRY(sl_column_count_points("points", wire->n_points, &query->count, error));
    SL_CHECK_OPTIONAL(*wire, memories, SL_MEMORY_WORDS, query->count, error);
    return SL_OK;
}

Sightline__V1__GroundResult sl_ground_result_to_wire(const sl_ground_result *result) {
    Sightline__V1__GroundResult wire = SIGHTLINE__V1__GROUND_RESULT__INIT;
    SL_PASS_BYTES(wire, *result, statuses, result->count);
    SL_PASS_COLUMN(wire, *result, first_floors, result->count + 1);
    SL_PASS_COLUMN(wire, *result, heights, result->floor_count);
    SL_PASS_COLUMN(wire, *result, normals, 3 * result->floor_count);
    SL_PASS_COLUMN(wire, *result, objects, result->floor_count);
    SL_PASS_COLUMN(wire, *result, triangles, result->floor_count);
    SL_PASS_COLUMN(wire, *result, surfaces, result->floor_count);
    SL_PASS_COLUMN(wire, *result, movers, result->floor_count);
    SL_PASS_BYTES(wire, *result, probe_statuses, SL_PROBE_COUNT * result->count);
    SL_PASS_COLUMN(wire, *result, probe_heights, SL_PROBE_COUNT * result->count);
    SL_PASS_COLUMN(wire, *result, memories, SL_MEMORY_WORDS * result->count);
    SL_PASS_BYTES(wire, *result, stale, result->count);
    SL_PASS_COLUMN(wire, *result, terrains, result->floor_count);
    return wire;
}

sl_status sl_ground_result_from_wire(const Sightline__V1__GroundResult *wire, sl_shape shape,
                                     sl_ground_result *result, sl_error *error) {
    size_t floor_count = shape.options & WANTS_ALL_FLOORS ? wire->n_heights : shape.count;
    size_t id_count = shape.options & WANTS_IDS ? floor_count : 0;
    size_t probe_count = shape.options & WANTS_PROBES ? SL_PROBE_COUNT * shape.count : 0;
    size_t memory_count = shape.options & WANTS_MEMORIES ? shape.count : 0;
    *result = (sl_ground_result){
        .count = shape.count, .first_floors = wire->first_floors, .floor_count = floor_count};
    SL_TAKE_BYTES(*result, *wire, statuses, shape.count, error);
    if (shape.options & WANTS_ALL_FLOORS) {
        SL_TRY(sl_column_check_runs("first_floors", wire->first_floors, wire->n_first_floors,
                                    shape.count, floor_count, error));
    } else {
        SL_CHECK_COLUMN(*wire, first_floors, 0, error);
    }
    SL_TAKE_COLUMN(*result, *wire, heights, floor_count, error);
    SL_TAKE_COLUMN(*result, *wire, normals, shape.options & WANTS_NORMALS ? 3 * floor_count : 0,
                   error);
    SL_TAKE_COLUMN(*result, *wire, objects, id_count, error);
    SL_TAKE_COLUMN(*result, *wire, triangles, id_count, error);
    SL_TAKE_COLUMN(*result, *wire, surfaces, id_count, error);
    SL_TAKE_IF_SENT(*result, *wire, movers, id_count, error);
    SL_TAKE_BYTES(*result, *wire, probe_statuses, probe_count, error);
    SL_TAKE_COLUMN(*result, *wire, probe_heights, probe_count, error);
    SL_TAKE_COLUMN(*result, *wire, memories, SL_MEMORY_WORDS * memory_count, error);
    SL_TAKE_BYTES(*result, *wire, stale, memory_count, error);
    SL_TAKE_IF_SENT(*result, *wire, terrains, id_count, error);
    return SL_OK;
}
