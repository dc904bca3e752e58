#include "queries/visibility/cluster_overlap.h"

#include "math/polygon.h"

void sl_convex_polygon_from_triangle(sl_convex_polygon *polygon, const sl_triangle *triangle) {
    polygon->count = 3;
    sl_triangle_load(polygon->corners, triangle);
}

void sl_convex_polygon_from_box_face(sl_convex_polygon *polygon, const sl_box *box, int face) {
    polygon->count = 4;
    for (int i = 0; i < 4; i++) {
        polygon->corners[i] = sl_box_corner(box, sl_box_face_corner(face, i));
    }
}

static sl_plane moved_out(sl_plane plane, double distance) {
    plane.offset -= distance;
    return plane;
}

static void copy_polygon(sl_convex_polygon *copy, const sl_convex_polygon *polygon) {
    copy->count = polygon->count;
    memcpy(copy->corners, polygon->corners, polygon->count * sizeof *polygon->corners);
}

static void keep_behind(sl_convex_polygon *polygon, sl_plane plane) {
    sl_convex_polygon whole;
    copy_polygon(&whole, polygon);
    polygon->count = sl_polygon_clip(polygon->corners, whole.corners, whole.count, plane, 0);
}

bool sl_convex_polygon_overlaps(const sl_convex_polygon *polygon, const sl_polyhedron *polyhedron) {
    sl_convex_polygon rest;
    copy_polygon(&rest, polygon);
    for (size_t i = 0; i < polyhedron->plane_count && rest.count > 0; i++) {
        sl_plane plane = moved_out(polyhedron->planes[i], polyhedron->tolerance);
        if (rest.count < SL_CONVEX_POLYGON_CORNERS &&
            (sl_polygon_side(rest.corners, rest.count, plane, 0) & SL_SIDE_FRONT)) {
            keep_behind(&rest, plane);
        }
    }
    return rest.count > 0;
}

bool sl_box_overlaps(const sl_box *box, const sl_polyhedron *polyhedron) {
    sl_vec3 center = sl_box_center(box);
    sl_vec3 half_size = sl_box_half_size(box);
    double center_gap = -INFINITY;
    for (size_t i = 0; i < polyhedron->plane_count; i++) {
        double distance = sl_plane_distance(polyhedron->planes[i], center);
        if (distance - sl_dot(sl_abs(polyhedron->planes[i].normal), half_size) >
            polyhedron->tolerance) {
            return false;
        }
        center_gap = sl_max(center_gap, distance);
    }
    bool overlaps = center_gap <= polyhedron->tolerance ||
                    sl_box_distance_squared(box, polyhedron->center) == 0;
    for (int face = 0; face < 6 && !overlaps; face++) {
        sl_convex_polygon polygon;
        sl_convex_polygon_from_box_face(&polygon, box, face);
        overlaps = sl_convex_polygon_overlaps(&polygon, polyhedron);
    }
    return overlaps;
}

/* The clusters of a system or, without a world, those listed. */
typedef struct cluster_union {
    const sl_world_data *world;
    int32_t system;
    const sl_polyhedron *const *polyhedra;
    size_t count;
    sl_work *work;
} cluster_union;

/* One that contains the point, or NULL. */
static const sl_polyhedron *polyhedron_at(const cluster_union *clusters, sl_vec3 point) {
    const sl_world_data *world = clusters->world;
    if (!world) {
        for (size_t i = 0; i < clusters->count && sl_work_add(clusters->work, 1); i++) {
            if (sl_polyhedron_contains(clusters->polyhedra[i], point)) {
                return clusters->polyhedra[i];
            }
        }
        return NULL;
    }
    sl_box box = sl_box_around(point);
    sl_box_search search;
    sl_box_search_begin(&search, world->graph.cluster_tree, &box);
    for (int32_t cluster; (cluster = sl_box_search_next(&search)) != SL_NONE;) {
        const sl_polyhedron *polyhedron = &world->graph.polyhedra[cluster];
        if (sl_work_add(clusters->work, polyhedron->plane_count) &&
            world->description.clusters[cluster].system == clusters->system &&
            sl_polyhedron_contains(polyhedron, point)) {
            return polyhedron;
        }
    }
    return NULL;
}

static sl_vec3 centroid_of(const sl_convex_polygon *polygon) {
    sl_vec3 sum = {0, 0, 0};
    for (size_t i = 0; i < polygon->count; i++) {
        sum = sl_add(sum, polygon->corners[i]);
    }
    return sl_scale(sum, 1 / (double)polygon->count);
}

/* Queues the parts of the polygon that lie outside the polyhedron. Returns false if they do not
 * fit. */
static bool subtract(sl_convex_polygon *polygon, const sl_polyhedron *polyhedron,
                     sl_polygon_stack *pending) {
    for (size_t i = 0; i < polyhedron->plane_count && polygon->count > 0; i++) {
        /* Slightly more than the tolerance, so that no remainder's centroid is in this polyhedron.
         */
        sl_plane plane = moved_out(polyhedron->planes[i], polyhedron->tolerance * (1 + 0x1p-10));
        if (!(sl_polygon_side(polygon->corners, polygon->count, plane, 0) & SL_SIDE_FRONT)) {
            continue;
        }
        bool reserved = SL_RESERVE(*pending, pending->count + 1);
        pending->out_of_memory |= !reserved;
        if (polygon->count == SL_CONVEX_POLYGON_CORNERS || !reserved) {
            return false;
        }
        sl_convex_polygon *outside = &pending->items[pending->count++];
        outside->count = sl_polygon_clip(outside->corners, polygon->corners, polygon->count,
                                         sl_plane_flip(plane), 0);
        keep_behind(polygon, plane);
    }
    return true;
}

/* Subtracts clusters from the polygon until nothing is left, or a part lies in none. */
static bool sticks_out(const sl_convex_polygon *polygon, const cluster_union *clusters,
                       sl_polygon_stack *pending) {
    sl_convex_polygon rest;
    copy_polygon(&rest, polygon);
    pending->count = 0;
    for (size_t tries = 64 + 16 * clusters->count; tries > 0; tries--) {
        const sl_polyhedron *polyhedron = polyhedron_at(clusters, centroid_of(&rest));
        if (!polyhedron || !sl_work_add(clusters->work, polyhedron->plane_count) ||
            !subtract(&rest, polyhedron, pending)) {
            return true;
        }
        if (pending->count == 0) {
            return false;
        }
        copy_polygon(&rest, &pending->items[--pending->count]);
    }
    return true;
}

bool sl_convex_polygon_sticks_out(const sl_convex_polygon *polygon, const sl_world_data *world,
                                  int32_t system, sl_polygon_stack *pending, sl_work *work) {
    const cluster_union clusters = {world, system, NULL, world->description.cluster_count, work};
    return sticks_out(polygon, &clusters, pending);
}

bool sl_box_sticks_out(const sl_box *box, const sl_polyhedron *const *polyhedra, size_t count,
                       sl_polygon_stack *pending, sl_work *work) {
    const cluster_union clusters = {.polyhedra = polyhedra, .count = count, .work = work};
    const sl_polyhedron *first = polyhedron_at(&clusters, sl_box_corner(box, 0));
    bool outside = !first;
    bool in_one = true;
    for (int corner = 1; corner < 8 && !outside; corner++) {
        const sl_polyhedron *polyhedron = polyhedron_at(&clusters, sl_box_corner(box, corner));
        outside = !polyhedron;
        in_one &= polyhedron == first;
    }
    for (int face = 0; face < 6 && !outside && !in_one; face++) {
        sl_convex_polygon polygon;
        sl_convex_polygon_from_box_face(&polygon, box, face);
        outside = sticks_out(&polygon, &clusters, pending);
    }
    return outside;
}
