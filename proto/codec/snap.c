#include "codec.h"
#include "columns.h"

sl_status sl_snap_query_to_wire(const sl_snap_query *query, sl_wire_snap_query *wire,
                                sl_error *error) {
    SL_TRY(sl_column_check_given("points", query->points, query->count, error));
    SL_TRY(sl_column_check_given("surfaces", query->surfaces, query->surface_count, error));
    Sightline__V1__SnapQuery *message = &wire->message;
    sightline__v1__snap_query__init(message);
    SL_PASS_COLUMN(*message, *query, points, 3 * query->count);
    SL_PASS_COLUMN(*message, *query, surfaces, query->surface_count);
    SL_SET_OPTION(*message, optional_distance, distance,
                  SIGHTLINE__V1__SNAP_QUERY__OPTIONAL_DISTANCE_DISTANCE, query->distance);
    SL_SET_OPTION(*message, optional_max_slope, max_slope_degrees,
                  SIGHTLINE__V1__SNAP_QUERY__OPTIONAL_MAX_SLOPE_MAX_SLOPE_DEGREES,
                  query->max_slope_degrees);
    SL_SET_OPTION(*message, optional_layers, layers,
                  SIGHTLINE__V1__SNAP_QUERY__OPTIONAL_LAYERS_LAYERS, query->layers);
    message->through_walls = query->through_walls;
    message->ff7 = sl_ff7_options_to_wire(&query->ff7, &wire->ff7);
    return SL_OK;
}

sl_status sl_snap_query_from_wire(const Sightline__V1__SnapQuery *wire, sl_snap_query *query,
                                  sl_error *error) {
    *query = (sl_snap_query){
        .points = wire->points,
        .distance = SL_OPTION(*wire, optional_distance, distance),
        .max_slope_degrees = SL_OPTION(*wire, optional_max_slope, max_slope_degrees),
        .layers = SL_OPTION(*wire, optional_layers, layers),
        .surfaces = wire->surfaces,
        .surface_count = wire->n_surfaces,
        .ff7 = sl_ff7_options_from_wire(wire->ff7),
        .through_walls = wire->through_walls,
    };
    return sl_column_count_points("points", wire->n_points, &query->count, error);
}

Sightline__V1__SnapResult sl_snap_result_to_wire(const sl_snap_result *result) {
    Sightline__V1__SnapResult wire = SIGHTLINE__V1__SNAP_RESULT__INIT;
    SL_PASS_BYTES(wire, *result, statuses, result->count);
    SL_PASS_COLUMN(wire, *result, points, 3 * result->count);
    SL_PASS_COLUMN(wire, *result, distances, result->count);
    SL_PASS_COLUMN(wire, *result, objects, result->count);
    SL_PASS_COLUMN(wire, *result, triangles, result->count);
    SL_PASS_COLUMN(wire, *result, surfaces, result->count);
    SL_PASS_COLUMN(wire, *result, movers, result->count);
    return wire;
}

sl_status sl_snap_result_from_wire(const Sightline__V1__SnapResult *wire, sl_shape shape,
                                   sl_snap_result *result, sl_error *error) {
    *result = (sl_snap_result){.count = shape.count};
    SL_TAKE_BYTES(*result, *wire, statuses, shape.count, error);
    SL_TAKE_COLUMN(*result, *wire, points, 3 * shape.count, error);
    SL_TAKE_COLUMN(*result, *wire, distances, shape.count, error);
    SL_TAKE_COLUMN(*result, *wire, objects, shape.count, error);
    SL_TAKE_COLUMN(*result, *wire, triangles, shape.count, error);
    SL_TAKE_COLUMN(*result, *wire, surfaces, shape.count, error);
    SL_TAKE_IF_SENT(*result, *wire, movers, shape.count, error);
    return SL_OK;
}
