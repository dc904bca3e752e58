/* The ways out of each cluster: its portals, its parents and its children. */
#include "build/build.h"
#include "math/polygon.h"

#include <stdlib.h>

static bool leads_somewhere(const sl_world_data *world, size_t portal) {
    const int32_t *clusters = world->description.portals[portal].clusters;
    return world->graph.portals[portal].corner_count >= 3 && clusters[0] != SL_NONE &&
           clusters[1] != SL_NONE && clusters[0] != clusters[1] &&
           world->graph.polyhedra[clusters[0]].plane_count > 0 &&
           world->graph.polyhedra[clusters[1]].plane_count > 0;
}

/* The face of the cluster that the portal lies in, or NULL. A small portal's own plane is too
 * imprecise to test the cluster's far corners against. */
static const sl_plane *face_containing(const sl_graph *graph, int32_t cluster, uint32_t portal) {
    const sl_polyhedron *polyhedron = &graph->polyhedra[cluster];
    const sl_portal_shape *shape = &graph->portals[portal];
    const sl_plane *best = NULL;
    double best_cosine = 0.5;
    for (const sl_plane *face = polyhedron->planes;
         face < polyhedron->planes + polyhedron->plane_count; face++) {
        double cosine = fabs(sl_dot(face->normal, shape->plane.normal));
        if (cosine > best_cosine && sl_polygon_side(shape->corners, shape->corner_count, *face,
                                                    polyhedron->tolerance) == SL_SIDE_ON) {
            best = face;
            best_cosine = cosine;
        }
    }
    return best;
}

/* Where the middle of the cluster's extent lies, along the plane's normal. */
static double offset_from(const sl_build *build, int32_t cluster, sl_plane plane) {
    const sl_cluster_hull *hull = &build->cluster_hulls[cluster];
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t i = 0; i < hull->corner_count; i++) {
        low = sl_min(low, sl_plane_distance(plane, hull->corners[i]));
        high = sl_max(high, sl_plane_distance(plane, hull->corners[i]));
    }
    return (low + high) / 2;
}

static sl_exit exit_through(const sl_build *build, uint32_t portal, int side) {
    const sl_portal_info *info = &build->world->description.portals[portal];
    const sl_portal_shape *shape = &build->world->graph.portals[portal];
    sl_plane plane = shape->plane;
    double first = offset_from(build, info->clusters[0], plane);
    double second = offset_from(build, info->clusters[1], plane);
    bool in_front = side == (second > first);
    plane = in_front ? plane : sl_plane_flip(plane);
    const sl_plane *own = face_containing(&build->world->graph, info->clusters[side], portal);
    const sl_plane *other = face_containing(&build->world->graph, info->clusters[!side], portal);
    bool on_face = own && sl_dot(own->normal, plane.normal) < 0;
    return (sl_exit){
        .plane = on_face ? sl_plane_flip(*own) : plane,
        .edges = shape->edges,
        .tolerance = shape->tolerance,
        .packet_count = (uint16_t)((shape->corner_count + 3) / 4),
        .portal_plane = shape->plane,
        .neighbor_visible_from_parent =
            build->world->description.clusters[info->clusters[!side]].flags &
            SL_CLUSTER_VISIBLE_FROM_PARENT,
        .portal = portal,
        .neighbor = (uint32_t)info->clusters[!side],
        .on_face = on_face,
        .on_neighbor_face = other && sl_dot(other->normal, plane.normal) > 0,
        .faces_away = !in_front && (info->flags & SL_PORTAL_KEEP_WINDING),
    };
}

static sl_status add_edge_packets(sl_build *build) {
    sl_portal_shape *portals = build->world->graph.portals;
    size_t count = build->world->description.portal_count;
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        total += (portals[i].corner_count + 3) / 4;
    }
    sl_edge_packet *packet = sl_pool_allocate(&build->world->pool, total, sizeof *packet);
    for (size_t i = 0; packet && i < count; i++) {
        portals[i].edges = packet;
        for (uint32_t first = 0; first < portals[i].corner_count; first += 4, packet++) {
            for (uint32_t j = 0; j < 5; j++) {
                sl_vec3 corner =
                    portals[i].corners[first + j < portals[i].corner_count ? first + j : 0];
                packet->x[j] = corner.x;
                packet->y[j] = corner.y;
                packet->z[j] = corner.z;
            }
        }
    }
    return packet ? SL_OK : SL_FAIL_MEMORY(build->error);
}

static sl_status add_exit_rows(sl_build *build, size_t count) {
    sl_graph *graph = &build->world->graph;
    size_t length = count + SL_BVH_WIDTH;
    float *all = sl_pool_allocate(&build->world->pool, 5 * length, sizeof *all);
    if (!all) {
        return SL_FAIL_MEMORY(build->error);
    }
    sl_exit_rows rows = {all, all + length, all + 2 * length, all + 3 * length, all + 4 * length};
    for (size_t i = 0; i < count; i++) {
        const sl_exit *exit = &graph->exits[i];
        double slack = exit->tolerance + 0x1p-21 * (exit->tolerance + fabs(exit->plane.offset));
        rows.x[i] = (float)exit->plane.normal.x;
        rows.y[i] = (float)exit->plane.normal.y;
        rows.z[i] = (float)exit->plane.normal.z;
        rows.front[i] =
            exit->neighbor_visible_from_parent ? INFINITY : (float)(slack - exit->plane.offset);
        rows.back[i] = exit->on_face ? (float)(-slack - exit->plane.offset) : -INFINITY;
    }
    graph->exit_rows = rows;
    return SL_OK;
}

/* A side is numbered 2 * portal + 0 or 1. */
static sl_status add_exits(sl_build *build, sl_pairs *pairs) {
    sl_world_data *world = build->world;
    sl_graph *graph = &world->graph;
    for (uint32_t side = 0; side < 2 * world->description.portal_count; side++) {
        int32_t cluster = world->description.portals[side / 2].clusters[side % 2];
        if (leads_somewhere(world, side / 2) &&
            !SL_PUSH(*pairs, (sl_pair){(uint32_t)cluster, side})) {
            return SL_FAIL_MEMORY(build->error);
        }
    }
    sl_lists sides;
    SL_TRY(add_edge_packets(build));
    SL_TRY(sl_build_lists(build, pairs, graph->outdoors + 1, &sides));
    graph->exit_starts = sides.starts;
    graph->exits = sl_pool_allocate(&world->pool, pairs->count, sizeof *graph->exits);
    if (!graph->exits) {
        return SL_FAIL_MEMORY(build->error);
    }
    for (size_t i = 0; i < pairs->count; i++) {
        graph->exits[i] = exit_through(build, sides.items[i] / 2, (int)(sides.items[i] % 2));
    }
    return add_exit_rows(build, pairs->count);
}

static bool has_separating_face(const sl_polyhedron *polyhedron, const sl_cluster_hull *hull) {
    for (size_t i = 0; i < polyhedron->plane_count; i++) {
        sl_plane plane = polyhedron->planes[i];
        plane.offset -= polyhedron->tolerance;
        if (sl_polygon_side(hull->corners, hull->corner_count, plane, 0) == SL_SIDE_FRONT) {
            return true;
        }
    }
    return false;
}

static bool link(sl_pairs *pairs, uint32_t child, uint32_t flags, uint32_t parent) {
    return (!(flags & SL_CLUSTER_PARENT_VISIBLE) || SL_PUSH(*pairs, (sl_pair){child, parent})) &&
           (!(flags & SL_CLUSTER_VISIBLE_FROM_PARENT) || SL_PUSH(*pairs, (sl_pair){parent, child}));
}

static int by_item(const void *a, const void *b) {
    return (int)((const sl_pair *)a)->item - (int)((const sl_pair *)b)->item;
}

/* Links to every cluster of the parent system that the child overlaps, in the file's order. If
 * there is none, it tries that system's parent, and so on up to the outdoors. */
static bool link_to_parents(sl_build *build, uint32_t child, sl_pairs *pairs) {
    const sl_description *description = &build->world->description;
    const sl_graph *graph = &build->world->graph;
    const sl_cluster_info *info = &description->clusters[child];
    size_t before = pairs->count;
    for (int32_t system = description->systems[info->system].parent;
         system != SL_OUTDOORS && pairs->count == before;
         system = description->systems[system].parent) {
        sl_box_search search;
        sl_box_search_begin(&search, graph->cluster_tree, &info->bounds);
        int32_t other;
        while ((other = sl_box_search_next(&search)) != SL_NONE) {
            bool is_parent = description->clusters[other].system == system;
            size_t faces =
                graph->polyhedra[other].plane_count + graph->polyhedra[child].plane_count;
            sl_work_add(&build->work, is_parent ? 4 * faces : 1);
            if (is_parent &&
                !has_separating_face(&graph->polyhedra[other], &build->cluster_hulls[child]) &&
                !has_separating_face(&graph->polyhedra[child], &build->cluster_hulls[other]) &&
                !link(pairs, child, info->flags, (uint32_t)other)) {
                return false;
            }
        }
    }
    if (pairs->count == before) {
        return link(pairs, child, info->flags, graph->outdoors);
    }
    qsort(pairs->items + before, pairs->count - before, sizeof *pairs->items, by_item);
    return true;
}

static sl_status add_linked_nodes(sl_build *build, sl_pairs *pairs) {
    sl_graph *graph = &build->world->graph;
    for (uint32_t i = 0; i < graph->outdoors; i++) {
        if (build->world->description.clusters[i].flags != 0) {
            bool stored = link_to_parents(build, i, pairs);
            SL_TRY(sl_build_check_pairs(build, pairs, stored, "links between systems"));
            SL_TRY(sl_build_check_work(build, SL_PART("cluster", build->scene->clusters, i)));
        }
    }
    return sl_build_lists(build, pairs, graph->outdoors + 1, &graph->linked_nodes);
}

sl_status sl_build_links(sl_build *build) {
    sl_pairs pairs = {0};
    sl_status status = add_exits(build, &pairs);
    pairs.count = 0;
    if (status == SL_OK) {
        status = add_linked_nodes(build, &pairs);
    }
    free(pairs.items);
    return status;
}
