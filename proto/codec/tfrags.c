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
    wire.lod = query->lod;
    return wire;
}

sl_tfrags_query sl_tfrags_query_from_wire(const Sightline__V1__TfragsQuery *wire) {
    return (sl_tfrags_query){
        .first = sl_nearest_size(wire->first),
        .count = sl_nearest_size(wire->count),
        .vertices = wire->vertices,
        .lod = wire->lod,
    };
}

Sightline__V1__TfragsResult sl_tfrags_result_to_wire(const sl_tfrags_result *result) {
    Sightline__V1__TfragsResult wire = SIGHTLINE__V1__TFRAGS_RESULT__INIT;
    SL_PASS_COLUMN(wire, *result, spheres, SPHERE_FLOATS * result->count);
    SL_PASS_COLUMN(wire, *result, corners, CORNER_FLOATS * result->count);
    SL_PASS_COLUMN(wire, *result, first_triangles, result->count + 1);
    SL_PASS_COLUMN(wire, *result, triangles, result->triangle_count);
    SL_PASS_COLUMN(wire, *result, vertices, TRIANGLE_FLOATS * result->triangle_count);
    SL_PASS_COLUMN(wire, *result, triangle_counts, SL_LOD_COUNT * result->count);
    SL_PASS_BYTES(wire, *result, base_only, result->count);
    SL_PASS_COLUMN(wire, *result, first_mini_spheres, result->count + 1);
    SL_PASS_COLUMN(wire, *result, mini_spheres, SPHERE_FLOATS * result->mini_sphere_count);
    SL_PASS_COLUMN(wire, *result, mini_distances, result->mini_sphere_count);
    SL_PASS_BYTES(wire, *result, mini_textures, result->mini_sphere_count);
    return wire;
}

sl_status sl_tfrags_result_from_wire(const Sightline__V1__TfragsResult *wire, sl_shape shape,
                                     sl_tfrags_result *result, sl_error *error) {
    size_t count = wire->n_spheres / SPHERE_FLOATS;
    size_t vertex_floats = shape.options & WANTS_VERTICES ? TRIANGLE_FLOATS * wire->n_triangles : 0;
    size_t mini_count = wire->n_mini_distances;
    SL_CHECK_RUNS(*wire, triangles, count, error);
    SL_CHECK_WIDE_RUNS(*wire, mini_spheres, SPHERE_FLOATS, count, error);
    *result = (sl_tfrags_result){
        .count = count,
        .first_triangles = wire->first_triangles,
        .triangle_count = wire->n_triangles,
        .triangles = wire->triangles,
        .first_mini_spheres = wire->first_mini_spheres,
        .mini_sphere_count = mini_count,
        .mini_distances = wire->mini_distances,
    };
    SL_TAKE_COLUMN(*result, *wire, spheres, SPHERE_FLOATS * count, error);
    SL_TAKE_COLUMN(*result, *wire, corners, CORNER_FLOATS * count, error);
    SL_TAKE_COLUMN(*result, *wire, vertices, vertex_floats, error);
    SL_TAKE_COLUMN(*result, *wire, triangle_counts, SL_LOD_COUNT * count, error);
    SL_TAKE_BYTES(*result, *wire, base_only, count, error);
    SL_TAKE_COLUMN(*result, *wire, mini_spheres, SPHERE_FLOATS * mini_count, error);
    SL_TAKE_BYTES(*result, *wire, mini_textures, mini_count, error);
    return SL_OK;
}
