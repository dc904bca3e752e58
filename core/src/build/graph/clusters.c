/* Clusters: from planes or a mesh to a checked convex polyhedron. */
#include "build/build.h"
#include "math/exact.h"
#include "math/polygon.h"

#include <stdlib.h>

enum {
    MAX_FACE_CORNERS = SL_MAX_CLUSTER_FACES + 4
};

/* Working memory, shared by all clusters. */
typedef struct cluster_workspace {
    sl_plane planes[SL_MAX_CLUSTER_FACES];
    size_t plane_count;
    sl_plane face_planes[SL_MAX_CLUSTER_FACES]; /* Those that touch the polyhedron. */
    size_t face_count;
    sl_box mesh_bounds;
    sl_triangle triangles[SL_MAX_CLUSTER_FACES];
    sl_vec3 face[2][MAX_FACE_CORNERS];
    SL_ARRAY(sl_vec3) corners;
} cluster_workspace;

static sl_status place_planes(sl_build *build, sl_part part, const sl_placement *placement,
                              cluster_workspace *workspace) {
    const sl_cluster *cluster = &build->scene->clusters[part.index];
    for (size_t i = 0; i < cluster->plane_count; i++) {
        const double *given = &cluster->planes[4 * i];
        sl_plane plane = {{given[0], given[1], given[2]}, given[3]};
        plane = sl_placement_plane(placement, plane);
        if (!(sl_length(plane.normal) > 0.5) || !isfinite(plane.offset)) {
            return SL_REFUSE(build, SL_INVALID, part,
                             "has a plane with no direction, or not finite: (%g, %g, %g, %g)",
                             given[0], given[1], given[2], given[3]);
        }
        workspace->planes[workspace->plane_count++] = plane;
    }
    return SL_OK;
}

static int by_falling_area(const void *left, const void *right) {
    double a = sl_length(sl_triangle_normal(left));
    double b = sl_length(sl_triangle_normal(right));
    return a != b ? (a < b) - (a > b) : memcmp(left, right, sizeof(sl_triangle));
}

static bool lies_in_a_plane(const cluster_workspace *workspace, const sl_vec3 vertices[3],
                            double tolerance) {
    for (size_t i = 0; i < workspace->plane_count; i++) {
        if (sl_polygon_side(vertices, 3, workspace->planes[i], tolerance) == SL_SIDE_ON) {
            return true;
        }
    }
    return false;
}

static sl_status planes_from_mesh(sl_build *build, sl_part part, const sl_placement *placement,
                                  cluster_workspace *workspace) {
    const sl_mesh *mesh = &build->scene->clusters[part.index].mesh;
    size_t count = mesh->triangle_count;
    SL_TRY(sl_build_triangles(build, part, mesh, placement, workspace->triangles));
    sl_box bounds = sl_box_empty();
    for (size_t i = 0; i < count; i++) {
        sl_box box = sl_triangle_box(&workspace->triangles[i]);
        sl_box_add_box(&bounds, &box);
    }
    workspace->mesh_bounds = bounds;
    double tolerance = sl_build_tolerance(build, &bounds);
    /* A cluster smaller than the tolerance still has separate faces. */
    double flatness = sl_min(tolerance, sl_length(sl_box_half_size(&bounds)) / 100);

    /* Large triangles go first, because a sliver's plane is mostly rounding. */
    qsort(workspace->triangles, count, sizeof *workspace->triangles, by_falling_area);
    for (size_t i = 0; i < count; i++) {
        sl_vec3 vertices[3];
        sl_triangle_load(vertices, &workspace->triangles[i]);
        sl_vec3 normal = sl_normalize(sl_triangle_normal(&workspace->triangles[i]));
        if (sl_length(normal) == 0 || lies_in_a_plane(workspace, vertices, flatness)) {
            continue;
        }
        sl_plane plane = {normal, -sl_dot(normal, vertices[0])};
        double front = 0;
        double back = 0;
        for (size_t vertex = 0; vertex < 3 * count; vertex++) {
            const float *point = workspace->triangles[vertex / 3].vertices[vertex % 3];
            front = sl_max(front, sl_plane_distance(plane, sl_vec3_load(point)));
            back = sl_max(back, -sl_plane_distance(plane, sl_vec3_load(point)));
        }
        if (sl_max(front, back) <= flatness) {
            return SL_REFUSE(build, SL_INVALID, part, "is flat; a cluster needs a volume");
        }
        if (sl_min(front, back) > tolerance) {
            return SL_REFUSE(build, SL_INVALID, part,
                             "is not convex: it reaches %g beyond its face at (%g, %g, %g), and "
                             "the tolerance is %g",
                             sl_min(front, back), vertices[0].x, vertices[0].y, vertices[0].z,
                             tolerance);
        }
        workspace->planes[workspace->plane_count++] = front > back ? sl_plane_flip(plane) : plane;
    }
    return SL_OK;
}

/* Cuts each face from a square, and gathers the corners. Returns false when memory ran out. */
static bool find_corners(cluster_workspace *workspace, sl_vec3 center, double reach,
                         sl_box *bounds) {
    workspace->corners.count = workspace->face_count = 0;
    *bounds = sl_box_empty();
    double rounding = 0x1p-46 * (reach + sl_largest_coordinate(center));
    for (size_t i = 0; i < workspace->plane_count; i++) {
        size_t count = 4;
        int current = 0;
        sl_polygon_square(workspace->face[current], workspace->planes[i], center, reach);
        for (size_t j = 0; j < workspace->plane_count && count > 0; j++) {
            if (j != i) {
                count = sl_polygon_clip(workspace->face[!current], workspace->face[current], count,
                                        workspace->planes[j], rounding);
                current = !current;
            }
        }
        if (count > 0) {
            workspace->face_planes[workspace->face_count++] = workspace->planes[i];
        }
        for (size_t j = 0; j < count; j++) {
            if (!SL_PUSH(workspace->corners, workspace->face[current][j])) {
                return false;
            }
            sl_box_add_vec3(bounds, workspace->face[current][j]);
        }
    }
    return true;
}

static sl_status measure(sl_build *build, sl_part part, cluster_workspace *workspace,
                         sl_box *bounds) {
    double world_reach = 4.0 * SL_MAX_COORDINATE;
    if (!find_corners(workspace, (sl_vec3){0, 0, 0}, world_reach, bounds)) {
        return SL_FAIL_MEMORY(build->error);
    }
    if (!sl_box_is_empty(bounds)) {
        if (sl_box_size(bounds) > SL_MAX_COORDINATE) {
            return SL_REFUSE(build, SL_INVALID, part,
                             "is not closed: its faces leave it open on some side");
        }
        /* Squares that large lose precision, so cut again from ones that just cover the cluster. */
        double reach = 2 * sl_length(sl_box_half_size(bounds)) +
                       sl_rounding_slack(sl_box_size(bounds)) + 0x1p-42 * world_reach;
        if (!find_corners(workspace, sl_box_center(bounds), reach, bounds)) {
            return SL_FAIL_MEMORY(build->error);
        }
    }
    if (sl_box_is_empty(bounds)) {
        return SL_REFUSE(build, SL_INVALID, part,
                         "has no inside; the normals of its planes must point out");
    }
    return SL_OK;
}

static sl_status find_planes(sl_build *build, sl_part part, cluster_workspace *workspace) {
    const sl_cluster *cluster = &build->scene->clusters[part.index];
    bool has_planes = cluster->plane_count > 0 && cluster->planes;
    size_t faces = has_planes ? cluster->plane_count : cluster->mesh.triangle_count;
    if (faces > SL_MAX_CLUSTER_FACES) {
        return SL_REFUSE(build, SL_LIMIT, part, "has %zu faces; the limit is %d", faces,
                         SL_MAX_CLUSTER_FACES);
    }
    sl_placement placement;
    SL_TRY(sl_build_placement(build, part, cluster->system, cluster->placement, &placement));
    workspace->plane_count = 0;
    SL_TRY(has_planes ? place_planes(build, part, &placement, workspace)
                      : planes_from_mesh(build, part, &placement, workspace));
    if (workspace->plane_count == 0) {
        return SL_REFUSE(build, SL_INVALID, part, "has no faces");
    }
    return SL_OK;
}

static sl_status add_cluster(sl_build *build, size_t index, cluster_workspace *workspace,
                             sl_cluster_info *info) {
    const sl_cluster *cluster = &build->scene->clusters[index];
    sl_world_data *world = build->world;
    sl_part part = SL_PART("cluster", build->scene->clusters, index);
    if (cluster->flags & ~(uint32_t)SL_CLUSTER_PORCH) {
        return SL_REFUSE(build, SL_UNSUPPORTED, part, "has unknown flags, 0x%x", cluster->flags);
    }
    if (cluster->system == SL_OUTDOORS) {
        return SL_REFUSE(build, SL_INVALID, part, "needs a system; the outdoors has no clusters");
    }
    *info = (sl_cluster_info){.system = cluster->system, .flags = cluster->flags};
    SL_TRY(sl_build_name(build, part, cluster->name, &info->name));
    SL_TRY(find_planes(build, part, workspace));
    SL_TRY(measure(build, part, workspace, &info->bounds));
    sl_box_add_box(&world->description.bounds, &info->bounds);

    sl_polyhedron *polyhedron = &world->graph.polyhedra[index];
    *polyhedron = (sl_polyhedron){
        .planes = sl_pool_copy(&world->pool, workspace->face_planes, workspace->face_count,
                               sizeof(sl_plane)),
        .plane_count = workspace->face_count,
        .tolerance = sl_build_tolerance(build, &info->bounds),
    };
    sl_cluster_hull *hull = &build->cluster_hulls[index];
    hull->corner_count = workspace->corners.count;
    hull->corners = sl_pool_copy(&build->temporary, workspace->corners.items, hull->corner_count,
                                 sizeof(sl_vec3));
    for (size_t i = 0; i < hull->corner_count; i++) {
        polyhedron->center = sl_add(polyhedron->center, sl_scale(workspace->corners.items[i],
                                                                 1 / (double)hull->corner_count));
    }
    return polyhedron->planes && hull->corners ? SL_OK : SL_FAIL_MEMORY(build->error);
}

sl_status sl_build_clusters(sl_build *build) {
    sl_world_data *world = build->world;
    sl_graph *graph = &world->graph;
    size_t count = build->scene->cluster_count;
    sl_cluster_info *infos = sl_pool_allocate(&world->pool, count, sizeof *infos);
    sl_box *boxes = sl_pool_allocate(&build->temporary, count, sizeof *boxes);
    cluster_workspace *workspace = sl_pool_allocate(&build->temporary, 1, sizeof *workspace);
    graph->polyhedra = sl_pool_allocate(&world->pool, count, sizeof *graph->polyhedra);
    build->cluster_hulls = sl_pool_allocate(&build->temporary, count, sizeof(sl_cluster_hull));
    if (!infos || !boxes || !workspace || !graph->polyhedra || !build->cluster_hulls) {
        return SL_FAIL_MEMORY(build->error);
    }
    world->description.clusters = infos;
    world->description.cluster_count = count;
    graph->outdoors = (uint32_t)count;
    sl_build_limit_work(build);

    sl_status status = SL_OK;
    for (size_t i = 0; i < count && status == SL_OK; i++) {
        workspace->mesh_bounds = sl_box_empty();
        status = add_cluster(build, i, workspace, &infos[i]);
        /* Twice, since the tolerance reaches further at an edge than at a face. */
        boxes[i] = sl_box_padded(infos[i].bounds, 2 * graph->polyhedra[i].tolerance);
        if (status != SL_OK) {
            infos[i] = (sl_cluster_info){.name = "", .bounds = boxes[i] = sl_box_empty()};
            status = sl_build_go_on(build, status, &workspace->mesh_bounds);
        }
    }
    free(workspace->corners.items);
    SL_TRY(status);
    return sl_build_box_tree(build, boxes, count, &graph->cluster_tree);
}
