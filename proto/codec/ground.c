#include "codec.h"
#include "columns.h"

enum {
    WANTS_ALL_FLOORS = 1 << 0,
    WANTS_NORMALS = 1 << 1,
    WANTS_IDS = 1 << 2,
};

sl_status sl_ground_query_to_wire(const sl_ground_query *query, Sightline__V1__GroundQuery *wire,
                                  sl_shape *shape, sl_error *error) {
    SL_TRY(sl_column_check_given("points", query->points, query->count, error));
    SL_TRY(sl_column_check_given("surfaces", query->surfaces, query->surface_count, error));
    shape->count = query->count;
    shape->options = (query->pick == SL_PICK_ALL ? WANTS_ALL_FLOORS : 0U) |
                     (query->normals ? WANTS_NORMALS : 0U) | (query->ids ? WANTS_IDS : 0U);

    sightline__v1__ground_query__init(wire);
    wire->pick = (Sightline__V1__GroundPick)query->pick;
    wire->normals = query->normals;
    wire->ids = query->ids;
    SL_SET_COLUMN(*wire, points, query->points, 3 * query->count);
    SL_SET_COLUMN(*wire, surfaces, query->surfaces, query->surface_count);
    SL_SET_OPTION(*wire, optional_above, above, SIGHTLINE__V1__GROUND_QUERY__OPTIONAL_ABOVE_ABOVE,
                  query->above);
    SL_SET_OPTION(*wire, optional_below, below, SIGHTLINE__V1__GROUND_QUERY__OPTIONAL_BELOW_BELOW,
                  query->below);
    SL_SET_OPTION(*wire, optional_max_slope, max_slope_degrees,
                  SIGHTLINE__V1__GROUND_QUERY__OPTIONAL_MAX_SLOPE_MAX_SLOPE_DEGREES,
                  query->max_slope_degrees);
    SL_SET_OPTION(*wire, optional_layers, layers,
                  SIGHTLINE__V1__GROUND_QUERY__OPTIONAL_LAYERS_LAYERS, query->layers);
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
    };
    return sl_column_count_points("points", wire->n_points, &query->count, error);
}

Sightline__V1__GroundResult sl_ground_result_to_wire(const sl_ground_result *result) {
    Sightline__V1__GroundResult wire = SIGHTLINE__V1__GROUND_RESULT__INIT;
    wire.statuses = sl_byte_column(result->statuses, result->count);
    SL_SET_COLUMN(wire, first_floors, result->first_floors, result->count + 1);
    SL_SET_COLUMN(wire, heights, result->heights, result->floor_count);
    SL_SET_COLUMN(wire, normals, result->normals, 3 * result->floor_count);
    SL_SET_COLUMN(wire, objects, result->objects, result->floor_count);
    SL_SET_COLUMN(wire, triangles, result->triangles, result->floor_count);
    SL_SET_COLUMN(wire, surfaces, result->surfaces, result->floor_count);
    SL_SET_COLUMN(wire, movers, result->movers, result->floor_count);
    return wire;
}

sl_status sl_ground_result_from_wire(const Sightline__V1__GroundResult *wire, sl_shape shape,
                                     sl_ground_result *result, sl_error *error) {
    size_t floor_count = wire->n_heights;
    size_t id_count = shape.options & WANTS_IDS ? floor_count : 0;
    SL_TRY(sl_column_check_length("statuses", wire->statuses.len, shape.count, error));
    if (shape.options & WANTS_ALL_FLOORS) {
        SL_TRY(sl_column_check_runs("first_floors", wire->first_floors, wire->n_first_floors,
                                    shape.count, floor_count, error));
    } else {
        SL_CHECK_COLUMN(*wire, first_floors, 0, error);
        SL_CHECK_COLUMN(*wire, heights, shape.count, error);
    }
    SL_CHECK_COLUMN(*wire, normals, shape.options & WANTS_NORMALS ? 3 * floor_count : 0, error);
    SL_CHECK_COLUMN(*wire, objects, id_count, error);
    SL_CHECK_COLUMN(*wire, triangles, id_count, error);
    SL_CHECK_COLUMN(*wire, surfaces, id_count, error);
    SL_CHECK_COLUMN(*wire, movers, wire->n_movers ? id_count : 0, error);
    *result = (sl_ground_result){
        .count = shape.count,
        .statuses = wire->statuses.data,
        .first_floors = wire->first_floors,
        .floor_count = floor_count,
        .heights = wire->heights,
        .normals = wire->normals,
        .objects = wire->objects,
        .triangles = wire->triangles,
        .surfaces = wire->surfaces,
        .movers = wire->movers,
    };
    return SL_OK;
}
