/* The mesh of a cluster that is given by planes. Each face is cut from a square by the others. */
#include "export.h"

#include "math/polygon.h"

#include <string.h>

enum {
    MAX_CORNERS = SL_MAX_CLUSTER_FACES + 5,
};

/* Relative to the volume's size: above the error of cutting in doubles, far below a float's step.
 */
#define ROUNDING 0x1p-38

typedef struct volume {
    const sl_plane *planes;
    size_t count;
    sl_vec3 center;
    double reach;
} volume;

static size_t cut_face(sl_vec3 face[MAX_CORNERS], const volume *shape, size_t index) {
    sl_vec3 clipped[MAX_CORNERS];
    double epsilon = 0x1p-46 * (shape->reach + sl_largest_coordinate(shape->center));
    size_t corners = 4;
    sl_polygon_square(face, shape->planes[index], shape->center, shape->reach);
    for (size_t i = 0; i < shape->count; i++) {
        if (i != index &&
            sl_polygon_side(face, corners, shape->planes[i], epsilon) & SL_SIDE_FRONT) {
            corners = sl_polygon_clip(clipped, face, corners, shape->planes[i], epsilon);
            memcpy(face, clipped, corners * sizeof *face);
        }
    }
    return corners;
}

/* Squares that cover any world lose digits, so they serve only to find ones that just cover it. */
static volume enclose(const sl_plane *planes, size_t count) {
    const volume anywhere = {planes, count, {0, 0, 0}, 4.0 * SL_MAX_COORDINATE};
    volume near = {planes, count, {0, 0, 0}, 0};
    for (size_t i = 0; i < count; i++) {
        sl_vec3 face[MAX_CORNERS];
        size_t corners = cut_face(face, &anywhere, i);
        for (size_t j = 0; j < corners; j++) {
            near.center = near.reach == 0 ? face[j] : near.center;
            near.reach = sl_max(near.reach, 2 * sl_length(sl_sub(face[j], near.center)) + 1);
        }
    }
    return near;
}

/* Returns the vertex at the corner, which is added if it is new. */
static uint32_t weld(sl_error *error, sl_vertices *vertices, sl_vec3 corner, double grain,
                     bool *exact) {
    float point[3];
    sl_vec3_store(point, (sl_vec3){round(corner.x / grain) * grain, round(corner.y / grain) * grain,
                                   round(corner.z / grain) * grain});
    *exact &= sl_largest_coordinate(sl_sub(sl_vec3_load(point), corner)) <= grain;
    uint32_t index = 0;
    for (; index < vertices->count / 3; index++) {
        if (sl_length(sl_sub(sl_vec3_load(vertices->items + 3 * index), sl_vec3_load(point))) ==
            0) {
            return index;
        }
    }
    sl_vertices_add(error, vertices, sl_vec3_load(point));
    return index;
}

static bool is_thin(const sl_vertices *vertices, sl_plane plane, double tolerance) {
    double depth = 0;
    for (size_t i = 0; i < vertices->count; i += 3) {
        depth = sl_max(depth, -sl_plane_distance(plane, sl_vec3_load(vertices->items + i)));
    }
    return depth < 4 * tolerance;
}

bool sl_hull_faces(sl_error *error, sl_vertices *vertices, sl_faces *faces, const sl_plane *planes,
                   size_t count, double tolerance) {
    volume shape = enclose(planes, count);
    double grain = ldexp(ROUNDING, ilogb(1 + shape.reach + sl_largest_coordinate(shape.center)));
    bool exact = true;
    for (size_t i = 0; i < count && sl_ok(error); i++) {
        sl_vec3 face[MAX_CORNERS];
        uint32_t indices[MAX_CORNERS];
        size_t corners = cut_face(face, &shape, i);
        for (size_t j = 0; j < corners; j++) {
            indices[j] = weld(error, vertices, face[j], grain, &exact);
        }
        /* A reader would take a face this small for a part of its neighbour. */
        exact &= corners < 3 ||
                 sl_length(sl_polygon_area_vector(face, corners)) > tolerance * shape.reach;
        if (sl_ok(error)) {
            sl_faces_add(error, faces, vertices->items, indices, corners, 0);
        }
    }
    for (size_t i = 0; i < count; i++) {
        exact &= !is_thin(vertices, planes[i], tolerance);
    }
    return exact && faces->surfaces.count <= SL_MAX_CLUSTER_FACES;
}
