#include "queries/character/places/solids.h"

#include "collide/brushes.h"
#include "collide/enclosure.h"
#include "collide/segment.h"

static sl_filter solid_filter(const sl_walker *walker) {
    sl_filter filter = walker->filter;
    filter.flags = SL_OBJECT_BLOCKS_MOVEMENT;
    filter.shut_doors = NULL;
    return filter;
}

bool sl_is_in_mesh(const sl_walker *walker, sl_vec3 point) {
    sl_filter filter = solid_filter(walker);
    float rounded[3];
    sl_from_plan(rounded, walker->axes, point);
    return sl_find_enclosing_mesh(walker->context, &filter, rounded).triangle != SL_NONE;
}

/* A point on the seam between two brushes is in both. */
const sl_brush *sl_brush_at(const sl_walker *walker, sl_vec3 point) {
    sl_filter filter = solid_filter(walker);
    return sl_find_brush(walker->context, &filter, sl_vec3_from_plan(walker->axes, point),
                         walker->skin / 8);
}

/* The plane that a polygon is farthest outside of, in plan, and moved out by the tolerance. */
static sl_plane farthest_plane(const sl_walker *walker, const sl_polyhedron *cluster,
                               const sl_vec3 *corners, size_t count, double *gap) {
    sl_plane farthest = {{0, 0, 0}, 0};
    *gap = -INFINITY;
    sl_walker_add_work(walker, cluster->plane_count);
    for (size_t i = 0; i < cluster->plane_count; i++) {
        sl_plane plane = {sl_vec3_to_plan(walker->axes, cluster->planes[i].normal),
                          cluster->planes[i].offset - cluster->tolerance};
        double least = INFINITY;
        for (size_t j = 0; j < count; j++) {
            least = sl_min(least, sl_plane_distance(plane, corners[j]));
        }
        farthest = least > *gap ? plane : farthest;
        *gap = sl_max(*gap, least);
    }
    return farthest;
}

size_t sl_bound_outdoors(const sl_walker *walker, const sl_vec3 *corners, size_t count,
                         sl_vec3 point, sl_plane *planes, size_t most) {
    const sl_graph *graph = &walker->context->world->graph;
    sl_box box = sl_plan_box(walker->axes, corners, count, 0, 0, 0);
    sl_box_search search;
    sl_box_search_begin(&search, graph->cluster_tree, &box);
    size_t found = 0;
    for (int32_t index; found <= most && !sl_work_is_stopped(walker->work) &&
                        (index = sl_box_search_next(&search)) != SL_NONE;) {
        double gap;
        farthest_plane(walker, &graph->polyhedra[index], corners, count, &gap);
        if (gap <= 0 && found++ < most) {
            planes[found - 1] = farthest_plane(walker, &graph->polyhedra[index], &point, 1, &gap);
            /* At a sharp edge, only the cluster's bounds keep the point out, and no plane does. */
            found = gap > 0 ? found : most + 1;
        }
    }
    sl_walker_add_work(walker, search.cursor.steps);
    return found;
}

bool sl_is_indoors(const sl_walker *walker, sl_vec3 point) {
    return sl_bound_outdoors(walker, &point, 1, point, NULL, 0) > 0;
}

static bool is_clear_to_height(const sl_walker *walker, sl_vec3 point, double height) {
    sl_filter filter = solid_filter(walker);
    float from[3];
    float to[3];
    sl_from_plan(from, walker->axes, point);
    sl_from_plan(to, walker->axes, (sl_vec3){point.x, point.y, height});
    return sl_cast_segment(walker->context, &filter, from, to).face.triangle == SL_NONE;
}

bool sl_is_in_the_open(const sl_walker *walker, sl_vec3 point) {
    double beyond = sl_min(2 * (double)walker->world_size, SL_MAX_COORDINATE);
    return is_clear_to_height(walker, point, beyond) || is_clear_to_height(walker, point, -beyond);
}

/* A level can end without a wall, as where a Quake map is sealed by a brush that is not solid. */
bool sl_sticks_out(const sl_walker *walker, sl_vec3 middle, sl_vec3 *offset) {
    static const sl_vec3 sides[] = {{0, 0, 0},       {1, 0, 0},     {-1, 0, 0},     {0, 1, 0},
                                    {0, -1, 0},      {0.7, 0.7, 0}, {-0.7, 0.7, 0}, {0.7, -0.7, 0},
                                    {-0.7, -0.7, 0}, {0, 0, -1},    {0, 0, 1}};
    double half_height = (sl_walker_head(walker) - sl_walker_knee(walker)) / 2;
    for (size_t i = 0; i < sizeof sides / sizeof *sides; i++) {
        *offset = sl_scale(sides[i], sides[i].z == 0 ? walker->query->radius : half_height);
        if (!sl_is_indoors(walker, sl_add(middle, *offset))) {
            return true;
        }
    }
    return false;
}

bool sl_is_off_limits(const sl_room *room, uint32_t floor_flags, sl_vec3 point, double lift) {
    const sl_walker *walker = room->walker;
    sl_vec3 middle = sl_room_middle(room, point);
    /* A sweep looks from the capsule's centre, and must agree. */
    sl_vec3 center = {point.x, point.y, point.z + lift + sl_room_height(room) / 2};
    return ((floor_flags & SL_OBJECT_INDOORS) && sl_sticks_out(walker, middle, &(sl_vec3){0})) ||
           sl_brush_at(walker, middle) || sl_is_in_mesh(walker, center);
}
