/* Portals: from a mesh or an outline to a checked polygon between two clusters. */
#include "build/build.h"
#include "math/exact.h"
#include "math/hull.h"
#include "math/polygon.h"

typedef struct portal_workspace {
    sl_triangle triangles[SL_MAX_PORTAL_VERTICES];
    size_t triangle_count;
    sl_vec2 points[3 * SL_MAX_PORTAL_VERTICES];
    sl_vec2 hull[6 * SL_MAX_PORTAL_VERTICES];
    size_t earlier_faults; /* How many were found before the portals. */
} portal_workspace;

static sl_vec3 vertex_at(const portal_workspace *workspace, size_t index) {
    return sl_vec3_load(workspace->triangles[index / 3].vertices[index % 3]);
}

static sl_status place_triangles(sl_build *build, sl_part part, portal_workspace *workspace) {
    const sl_portal *portal = &build->scene->portals[part.index];
    sl_mesh mesh = portal->mesh;
    size_t corners = mesh.triangle_count > 0 ? mesh.triangle_count + 2 : mesh.vertex_count;
    if (corners > SL_MAX_PORTAL_VERTICES || mesh.triangle_count > SL_MAX_PORTAL_VERTICES) {
        return SL_REFUSE(build, SL_LIMIT, part, "has %zu corners; the limit is %d", corners,
                         SL_MAX_PORTAL_VERTICES);
    }
    uint32_t fan[3 * SL_MAX_PORTAL_VERTICES];
    if (mesh.triangle_count == 0) {
        mesh.indices = fan;
        for (uint32_t i = 2; i < corners; i++) {
            uint32_t *triangle = &fan[3 * mesh.triangle_count++];
            triangle[0] = 0;
            triangle[1] = i - 1;
            triangle[2] = i;
        }
    }
    sl_placement placement;
    SL_TRY(sl_build_placement(build, part, portal->system, portal->placement, &placement));
    workspace->triangle_count = mesh.triangle_count;
    return sl_build_triangles(build, part, &mesh, &placement, workspace->triangles);
}

/* Twice the area. A mesh's triangles may face both ways, as in a two-sided door, whereas those of
 * an outline's fan cancel where it is concave. */
static sl_vec3 total_normal(const portal_workspace *workspace, bool is_outline) {
    sl_vec3 sum = {0, 0, 0};
    for (size_t i = 0; i < workspace->triangle_count; i++) {
        sl_vec3 normal = sl_triangle_normal(&workspace->triangles[i]);
        sum = is_outline || sl_dot(normal, sum) >= 0 ? sl_add(sum, normal) : sl_sub(sum, normal);
    }
    return sum;
}

static sl_status check_shape(sl_build *build, sl_part part, const sl_portal_shape *shape,
                             double bend, double area) {
    if (bend > shape->tolerance) {
        return SL_REFUSE(build, SL_INVALID, part,
                         "is not flat: a corner is %g off its plane, and the tolerance is %g", bend,
                         shape->tolerance);
    }
    double perimeter = 0;
    for (size_t i = 0; i < shape->corner_count; i++) {
        perimeter +=
            sl_length(sl_sub(shape->corners[(i + 1) % shape->corner_count], shape->corners[i]));
    }
    double hull_area = sl_length(sl_polygon_area_vector(shape->corners, shape->corner_count));
    if (hull_area - area > shape->tolerance * perimeter) {
        return SL_REFUSE(build, SL_INVALID, part,
                         "is not convex: it has an area of %g, and its hull %g", area, hull_area);
    }
    return SL_OK;
}

/* Takes the convex hull of the vertices, flattened into their plane. */
static sl_status find_shape(sl_build *build, sl_part part, portal_workspace *workspace,
                            sl_portal_info *info) {
    const sl_portal *portal = &build->scene->portals[part.index];
    sl_portal_shape *shape = &build->world->graph.portals[part.index];
    size_t count = 3 * workspace->triangle_count;
    sl_vec3 sum = total_normal(workspace, portal->mesh.triangle_count == 0);
    if (sl_length(sum) == 0) {
        return portal->clusters_stated ? SL_OK : SL_REFUSE(build, SL_INVALID, part, "has no area");
    }
    sl_vec3 normal = sl_normalize(sum);
    sl_vec3 across = sl_perpendicular(normal);
    sl_vec3 along = sl_cross(normal, across);
    double low = 0;
    double high = 0;
    info->bounds = sl_box_empty();
    for (size_t i = 0; i < count; i++) {
        sl_vec3 offset = sl_sub(vertex_at(workspace, i), vertex_at(workspace, 0));
        workspace->points[i] = (sl_vec2){sl_dot(offset, across), sl_dot(offset, along)};
        low = sl_min(low, sl_dot(offset, normal));
        high = sl_max(high, sl_dot(offset, normal));
        sl_box_add_vec3(&info->bounds, vertex_at(workspace, i));
    }
    size_t corner_count = sl_hull(workspace->hull, workspace->points, count);
    if (corner_count > SL_MAX_PORTAL_VERTICES) {
        return SL_REFUSE(build, SL_LIMIT, part, "has %zu corners; the limit is %d", corner_count,
                         SL_MAX_PORTAL_VERTICES);
    }
    sl_vec3 *corners = sl_pool_allocate(&build->world->pool, corner_count, sizeof *corners);
    if (!corners) {
        return SL_FAIL_MEMORY(build->error);
    }
    sl_vec3 origin = sl_add(vertex_at(workspace, 0), sl_scale(normal, (low + high) / 2));
    for (size_t i = 0; i < corner_count; i++) {
        corners[i] = sl_add(origin, sl_add(sl_scale(across, workspace->hull[i].x),
                                           sl_scale(along, workspace->hull[i].y)));
    }
    *shape = (sl_portal_shape){
        .plane = {normal, -sl_dot(normal, origin)},
        .corners = corners,
        .corner_count = (uint32_t)corner_count,
        .tolerance = sl_build_tolerance(build, &info->bounds),
    };
    return portal->clusters_stated
               ? SL_OK
               : check_shape(build, part, shape, (high - low) / 2, sl_length(sum) / 2);
}

static double gap_to(const sl_polyhedron *polyhedron, const sl_portal_shape *shape) {
    double gap = -INFINITY;
    for (size_t i = 0; i < shape->corner_count; i++) {
        gap = sl_max(gap, sl_polyhedron_gap(polyhedron, shape->corners[i]));
    }
    return gap;
}

static sl_status refuse_too_few(sl_build *build, sl_part part, int32_t found_cluster) {
    const sl_graph *graph = &build->world->graph;
    const sl_cluster_info *clusters = build->world->description.clusters;
    int32_t nearest = SL_NONE;
    double nearest_gap = INFINITY;
    for (int32_t i = 0; i < (int32_t)graph->outdoors; i++) {
        sl_work_add(&build->work, 1 + graph->polyhedra[i].plane_count);
        if (i != found_cluster && graph->polyhedra[i].plane_count > 0 &&
            clusters[i].system == build->scene->portals[part.index].system) {
            double gap = gap_to(&graph->polyhedra[i], &graph->portals[part.index]);
            nearest = gap < nearest_gap ? i : nearest;
            nearest_gap = sl_min(gap, nearest_gap);
        }
    }
    char found[SL_ERROR_BYTES / 4] = "none";
    if (found_cluster != SL_NONE) {
        snprintf(found, sizeof found, "\"%.80s\" alone", clusters[found_cluster].name);
    }
    if (nearest == SL_NONE) {
        return SL_REFUSE(build, SL_INVALID, part,
                         "must lie in two clusters, but is in %s; a way outdoors needs a porch",
                         found);
    }
    return SL_REFUSE(build, SL_INVALID, part,
                     "must lie in two clusters, but is in %s; it misses \"%.80s\" by a gap of "
                     "%.4g, and the tolerance is %g",
                     found, clusters[nearest].name, nearest_gap,
                     graph->polyhedra[nearest].tolerance);
}

static sl_status infer_clusters(sl_build *build, sl_part part, const portal_workspace *workspace,
                                sl_portal_info *info) {
    const sl_graph *graph = &build->world->graph;
    const sl_cluster_info *clusters = build->world->description.clusters;
    /* The first three in the file, and a place for the one that drops out. */
    int32_t found[4] = {SL_NONE};
    int count = 0;
    sl_box_search search;
    sl_box_search_begin(&search, graph->cluster_tree, &info->bounds);
    for (int32_t cluster; (cluster = sl_box_search_next(&search)) != SL_NONE;) {
        const sl_polyhedron *polyhedron = &graph->polyhedra[cluster];
        sl_work_add(&build->work, polyhedron->plane_count);
        if (clusters[cluster].system == build->scene->portals[part.index].system &&
            gap_to(polyhedron, &graph->portals[part.index]) <= polyhedron->tolerance) {
            int place = count;
            for (; place > 0 && found[place - 1] > cluster; place--) {
                found[place] = found[place - 1];
            }
            found[place] = cluster;
            count += count < 3;
        }
    }
    if (count < 2 && sl_build_is_near_fault(build, &info->bounds, workspace->earlier_faults)) {
        return SL_OK;
    }
    if (count < 2) {
        return refuse_too_few(build, part, found[0]);
    }
    if (count > 2) {
        return SL_REFUSE(build, SL_INVALID, part,
                         "must lie in two clusters, but is in \"%.60s\", \"%.60s\" and \"%.60s\"",
                         clusters[found[0]].name, clusters[found[1]].name, clusters[found[2]].name);
    }
    info->clusters[0] = found[0];
    info->clusters[1] = found[1];
    return SL_OK;
}

static sl_status take_stated_clusters(sl_build *build, sl_part part, sl_portal_info *info) {
    const sl_description *description = &build->world->description;
    const sl_portal *portal = &build->scene->portals[part.index];
    for (int side = 0; side < 2; side++) {
        int32_t cluster = portal->clusters[side];
        if (cluster < SL_NONE || cluster >= (int32_t)description->cluster_count) {
            return SL_REFUSE(build, SL_INVALID, part, "names cluster %d of %zu", cluster,
                             description->cluster_count);
        }
        if (cluster != SL_NONE && description->clusters[cluster].system != portal->system) {
            return SL_REFUSE(build, SL_INVALID, part, "names cluster %d, of another system",
                             cluster);
        }
        info->clusters[side] = cluster;
    }
    return SL_OK;
}

static sl_status add_portal(sl_build *build, size_t index, portal_workspace *workspace,
                            sl_portal_info *info) {
    const sl_portal *portal = &build->scene->portals[index];
    bool is_door = portal->flags & SL_PORTAL_DOOR;
    sl_part part = SL_PART(is_door ? "door" : "portal", build->scene->portals, index);
    if (portal->flags & ~(uint32_t)(SL_PORTAL_DOOR | SL_PORTAL_KEEP_WINDING)) {
        return SL_REFUSE(build, SL_UNSUPPORTED, part, "has unknown flags, 0x%x", portal->flags);
    }
    info->flags = portal->flags;
    SL_TRY(sl_build_name(build, part, portal->name, &info->name));
    SL_TRY(place_triangles(build, part, workspace));
    SL_TRY(find_shape(build, part, workspace, info));
    SL_TRY(portal->clusters_stated ? take_stated_clusters(build, part, info)
                                   : infer_clusters(build, part, workspace, info));
    /* A door blocks sight with its own vertices, so that it fits its frame without a crack. */
    for (size_t i = 0; is_door && i < workspace->triangle_count; i++) {
        if (!SL_PUSH(build->door_triangles, workspace->triangles[i]) ||
            !SL_PUSH(build->door_triangle_portals, (int32_t)index)) {
            return SL_FAIL_MEMORY(build->error);
        }
    }
    return SL_OK;
}

sl_status sl_build_portals(sl_build *build) {
    sl_world_data *world = build->world;
    size_t count = build->scene->portal_count;
    sl_portal_info *infos = sl_pool_allocate(&world->pool, count, sizeof *infos);
    portal_workspace *workspace = sl_pool_allocate(&build->temporary, 1, sizeof *workspace);
    world->graph.portals = sl_pool_allocate(&world->pool, count, sizeof *world->graph.portals);
    if (!infos || !workspace || !world->graph.portals) {
        return SL_FAIL_MEMORY(build->error);
    }
    workspace->earlier_faults = build->faults.count;
    world->description.portals = infos;
    world->description.portal_count = count;
    for (size_t i = 0; i < count; i++) {
        infos[i].clusters[0] = infos[i].clusters[1] = SL_NONE;
        SL_TRY(sl_build_go_on(build, add_portal(build, i, workspace, &infos[i]), &infos[i].bounds));
        SL_TRY(sl_build_check_work(build, SL_PART("portal", build->scene->portals, i)));
    }
    return SL_OK;
}
