#include "codec.h"
#include "columns.h"

enum {
    TRIANGLE_FLOATS = 9,
    PLANE_DOUBLES = 4,
};

Sightline__V1__TrianglesQuery sl_triangles_query_to_wire(const sl_triangles_query *query) {
    Sightline__V1__TrianglesQuery wire = SIGHTLINE__V1__TRIANGLES_QUERY__INIT;
    wire.first = query->first;
    wire.count = query->count;
    return wire;
}

sl_triangles_query sl_triangles_query_from_wire(const Sightline__V1__TrianglesQuery *wire) {
    return (sl_triangles_query){sl_nearest_size(wire->first), sl_nearest_size(wire->count)};
}

Sightline__V1__TrianglesResult sl_triangles_result_to_wire(const sl_triangles_result *result) {
    Sightline__V1__TrianglesResult wire = SIGHTLINE__V1__TRIANGLES_RESULT__INIT;
    SL_PASS_COLUMN(wire, *result, vertices, TRIANGLE_FLOATS * result->count);
    SL_PASS_COLUMN(wire, *result, surfaces, result->count);
    return wire;
}

sl_status sl_triangles_result_from_wire(const Sightline__V1__TrianglesResult *wire,
                                        sl_triangles_result *result, sl_error *error) {
    SL_CHECK_COLUMN(*wire, vertices, TRIANGLE_FLOATS * wire->n_surfaces, error);
    *result = (sl_triangles_result){wire->n_surfaces, wire->vertices, wire->surfaces};
    return SL_OK;
}

/* Each list, with its values for an entry and the count of the parts that it is divided among. */
#define SHAPE_LISTS(X)                                                                             \
    X(planes, PLANE_DOUBLES, cluster_count) X(corners, 3, portal_count) X(clusters, 1, object_count)

Sightline__V1__ShapesResult sl_shapes_result_to_wire(const sl_shapes_result *result) {
    Sightline__V1__ShapesResult wire = SIGHTLINE__V1__SHAPES_RESULT__INIT;
#define ANSWER(field, width, count)                                                                \
    SL_SET_COLUMN(wire, first_##field, result->first_##field, result->count + 1);                  \
    SL_PASS_COLUMN(wire, *result, field,                                                           \
                   (width)*sl_runs_total(result->first_##field, result->count));
    SHAPE_LISTS(ANSWER)
    return wire;
}

sl_status sl_shapes_result_from_wire(const Sightline__V1__ShapesResult *wire,
                                     sl_shapes_result *result, sl_error *error) {
#define RECEIVE(field, width, count)                                                               \
    result->count = wire->n_first_##field ? wire->n_first_##field - 1 : 0;                         \
    SL_CHECK_WIDE_RUNS(*wire, field, width, result->count, error);                                 \
    result->first_##field = wire->first_##field;                                                   \
    result->field = wire->field;
    SHAPE_LISTS(RECEIVE)
    return SL_OK;
}
