#include "queries/character/flat_polygon.h"

sl_flat_polygon sl_flat_polygon_of(const sl_triangle *triangle) {
    sl_flat_polygon made = {.count = 3, .normal = sl_normalize(sl_triangle_normal(triangle))};
    sl_triangle_load(made.corners, triangle);
    return made;
}

static bool is_same(sl_vec3 a, sl_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool turns_left(sl_vec3 from, sl_vec3 at, sl_vec3 to, sl_vec3 normal) {
    return sl_dot(sl_cross(sl_sub(at, from), sl_sub(to, at)), normal) >= 0;
}

/* Adds a triangle that shares an edge, if the polygon stays flat and convex. */
static bool join(sl_flat_polygon *whole, const sl_triangle *triangle, double flatness) {
    sl_vec3 added[3];
    sl_triangle_load(added, triangle);
    sl_vec3 normal = whole->normal;
    sl_vec3 *corners = whole->corners;
    int count = whole->count;
    for (int i = 0; i < 3 * count && count < SL_MAX_FLAT_CORNERS; i++) {
        int from = i / 3;
        int to = (from + 1) % count;
        sl_vec3 tip = added[(i + 2) % 3];
        if (is_same(corners[to], added[i % 3]) && is_same(corners[from], added[(i + 1) % 3]) &&
            fabs(sl_dot(sl_sub(tip, corners[from]), normal)) <= flatness &&
            turns_left(corners[(from + count - 1) % count], corners[from], tip, normal) &&
            turns_left(corners[from], tip, corners[to], normal) &&
            turns_left(tip, corners[to], corners[(to + 1) % count], normal)) {
            memmove(&corners[from + 2], &corners[from + 1],
                    (size_t)(count - from - 1) * sizeof *corners);
            corners[from + 1] = tip;
            whole->count++;
            return true;
        }
    }
    return false;
}

sl_flat_polygon sl_flat_polygon_around(sl_face face, double flatness) {
    const sl_collision_mesh *mesh = face.placed->mesh;
    sl_triangle triangle = sl_face_triangle(face);
    sl_flat_polygon whole = sl_flat_polygon_of(&triangle);
    for (int32_t way = -1; way <= 1; way += 2) {
        for (int32_t next = face.triangle + way;
             next >= 0 && (size_t)next < mesh->triangle_count &&
             (!mesh->owners || mesh->owners[next] == mesh->owners[face.triangle]);
             next += way) {
            triangle = sl_face_triangle((sl_face){face.placed, next});
            if (!join(&whole, &triangle, flatness)) {
                break;
            }
        }
    }
    return whole;
}
