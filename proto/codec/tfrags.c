#include "codec.h"
#include "columns.h"

enum {
    WANTS_VERTICES = 1 << 0
};

enum {
    SPHERE_FLOATS = 4,
    CORNER_FLOATS = 24,
    TRIANGLE_FLOATS = 9,
};

Sightline__V1__TfragsQuery sl_tfrags_query_to_wire(const sl_tfrags_query *query, sl_shape *shape) {
    *shape = (sl_shape){.options = query->vertices ? WANTS_VERTICES : 0};
    Sightline__V1__TfragsQuery wire = SIGHTLINE__V1__TFRAGS_QUERY__INIT;
    wire.first = query->first;
    wire.count = query->count;
    wire.vertices = query->vertices;
    return wire;
}

sl_tfrags_query sl_tfrags_query_from_wire(const Sightline__V1__TfragsQuery *wire) {
    return (sl_tfrags_query){
        .first = sl_nearest_size(wire->first),
        .count = sl_nearest_size(wire->count),
        .vertices = wire->vertices,
    };
}

Sightline__V1__TfragsResult sl_tfrags_result_to_wire(const sl_tfrags_result *result) {
    Sightline__V1__TfragsResult wire = SIGHTLINE__V1__TFRAGS_RESULT__INIT;
    SL_SET_COLUMN(wire, spheres, result->spheres, SPHERE_FLOATS * result->count);
    SL_SET_COLUMN(wire, corners, result->corners, CORNER_FLOATS * result->count);
    SL_SET_COLUMN(wire, first_triangles, result->first_triangles, result->count + 1);
    SL_SET_COLUMN(wire, triangles, result->triangles, result->triangle_count);
    SL_SET_COLUMN(wire, vertices, result->vertices, TRIANGLE_FLOATS * result->triangle_count);
    return wire;
}

sl_status sl_tfrags_result_from_wire(const Sightline__V1__TfragsResult *wire, sl_shape shape,
                                     sl_tfrags_result *result, sl_error *error) {
    size_t count = wire->n_spheres / SPHERE_FLOATS;
    size_t vertex_floats = shape.options & WANTS_VERTICES ? TRIANGLE_FLOATS * wire->n_triangles : 0;
    SL_CHECK_COLUMN(*wire, spheres, SPHERE_FLOATS * count, error);
    SL_CHECK_COLUMN(*wire, corners, CORNER_FLOATS * count, error);
    SL_CHECK_COLUMN(*wire, vertices, vertex_floats, error);
    SL_TRY(sl_column_check_runs("first_triangles", wire->first_triangles, wire->n_first_triangles,
                                count, wire->n_triangles, error));
    *result = (sl_tfrags_result){
        .count = count,
        .spheres = wire->spheres,
        .corners = wire->corners,
        .first_triangles = wire->first_triangles,
        .triangle_count = wire->n_triangles,
        .triangles = wire->triangles,
        .vertices = wire->vertices,
    };
    return SL_OK;
}
