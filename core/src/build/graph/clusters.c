/* Clusters: from planes or a mesh to a checked convex volume. */
#include "build/build.h"
#include "math/exact.h"
#include "math/polygon.h"

#include <stdlib.h>

enum {
    MAX_FACE_CORNERS = SL_MAX_CLUSTER_FACES + 4
};

/* Working memory, shared by all clusters. */
typedef struct workbench {
    sl_plane planes[SL_MAX_CLUSTER_FACES];
    size_t plane_count;
    sl_plane face_planes[SL_MAX_CLUSTER_FACES]; /* Those that touch the volume. */
    size_t face_count;
    sl_box mesh_bounds;
    sl_triangle triangles[SL_MAX_CLUSTER_FACES];
    sl_vec3 face[2][MAX_FACE_CORNERS];
    SL_ARRAY(sl_vec3) corners;
} workbench;

static sl_status place_planes(sl_build *build, sl_part part, const sl_placement *placement,
                              workbench *bench) {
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
        bench->planes[bench->plane_count++] = plane;
    }
    return SL_OK;
}

static int by_falling_area(const void *left, const void *right) {
    double a = sl_length(sl_triangle_normal(left));
    double b = sl_length(sl_triangle_normal(right));
    return a != b ? (a < b) - (a > b) : memcmp(left, right, sizeof(sl_triangle));
}

static bool lies_in_a_plane(const workbench *bench, const sl_vec3 vertices[3], double tolerance) {
    for (size_t i = 0; i < bench->plane_count; i++) {
        if (sl_polygon_side(vertices, 3, bench->planes[i], tolerance) == SL_SIDE_ON) {
            return true;
        }
    }
    return false;
}

static sl_status planes_from_mesh(sl_build *build, sl_part part, const sl_placement *placement,
                                  workbench *bench) {
    const sl_mesh *mesh = &build->scene->clusters[part.index].mesh;
    size_t count = mesh->triangle_count;
    SL_TRY(sl_build_triangles(build, part, mesh, placement, bench->triangles));
    sl_box bounds = sl_box_empty();
    for (size_t i = 0; i < count; i++) {
        sl_box box = sl_triangle_box(&bench->triangles[i]);
        sl_box_add_box(&bounds, &box);
    }
    bench->mesh_bounds = bounds;
    double tolerance = sl_build_tolerance(build, &bounds);
    /* A cluster smaller than the tolerance still has separate faces. */
    double flatness = sl_min(tolerance, sl_length(sl_box_half_size(&bounds)) / 100);

    /* Large triangles go first, because a sliver's plane is mostly rounding. */
    qsort(bench->triangles, count, sizeof *bench->triangles, by_falling_area);
    for (size_t i = 0; i < count; i++) {
        sl_vec3 vertices[3];
        sl_triangle_load(vertices, &bench->triangles[i]);
        sl_vec3 normal = sl_normalize(sl_triangle_normal(&bench->triangles[i]));
        if (sl_length(normal) == 0 || lies_in_a_plane(bench, vertices, flatness)) {
            continue;
        }
        sl_plane plane = {normal, -sl_dot(normal, vertices[0])};
        double front = 0;
        double back = 0;
        for (size_t vertex = 0; vertex < 3 * count; vertex++) {
            const float *point = bench->triangles[vertex / 3].vertices[vertex % 3];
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
        bench->planes[bench->plane_count++] = front > back ? sl_plane_flip(plane) : plane;
    }
    return SL_OK;
}

/* Cuts each face from a square, and gathers the corners. Returns false when memory ran out. */
static bool find_corners(workbench *bench, sl_vec3 center, double reach, sl_box *bounds) {
    bench->corners.count = bench->face_count = 0;
    *bounds = sl_box_empty();
    double rounding = 0x1p-46 * (reach + sl_largest_coordinate(center));
    for (size_t i = 0; i < bench->plane_count; i++) {
        size_t count = 4;
        int current = 0;
        sl_polygon_square(bench->face[current], bench->planes[i], center, reach);
        for (size_t j = 0; j < bench->plane_count && count > 0; j++) {
            if (j != i) {
                count = sl_polygon_clip(bench->face[!current], bench->face[current], count,
                                        bench->planes[j], rounding);
                current = !current;
            }
        }
        if (count > 0) {
            bench->face_planes[bench->face_count++] = bench->planes[i];
        }
        for (size_t j = 0; j < count; j++) {
            if (!SL_PUSH(bench->corners, bench->face[current][j])) {
                return false;
            }
            sl_box_add_vec3(bounds, bench->face[current][j]);
        }
    }
    return true;
}

static sl_status measure(sl_build *build, sl_part part, workbench *bench, sl_box *bounds) {
    double world_reach = 4.0 * SL_MAX_COORDINATE;
    if (!find_corners(bench, (sl_vec3){0, 0, 0}, world_reach, bounds)) {
        return SL_FAIL_MEMORY(build->error);
    }
    if (!sl_box_is_empty(bounds)) {
        if (sl_box_size(bounds) > SL_MAX_COORDINATE) {
            return SL_REFUSE(build, SL_INVALID, part,
                             "is not closed: its faces leave it open on some side");
        }
        /* Squares that large lose digits, so cut again from ones that just cover it. */
        double reach = 2 * sl_length(sl_box_half_size(bounds)) +
                       sl_rounding_slack(sl_box_size(bounds)) + 0x1p-42 * world_reach;
        if (!find_corners(bench, sl_box_center(bounds), reach, bounds)) {
            return SL_FAIL_MEMORY(build->error);
        }
    }
    if (sl_box_is_empty(bounds)) {
        return SL_REFUSE(build, SL_INVALID, part,
                         "has no inside; the normals of its planes must point out");
    }
    return SL_OK;
}

static sl_status find_planes(sl_build *build, sl_part part, workbench *bench) {
    const sl_cluster *cluster = &build->scene->clusters[part.index];
    bool has_planes = cluster->plane_count > 0 && cluster->planes;
    size_t faces = has_planes ? cluster->plane_count : cluster->mesh.triangle_count;
    if (faces > SL_MAX_CLUSTER_FACES) {
        return SL_REFUSE(build, SL_LIMIT, part, "has %zu faces; the limit is %d", faces,
                         SL_MAX_CLUSTER_FACES);
    }
    sl_placement placement;
    SL_TRY(sl_build_placement(build, part, cluster->system, cluster->placement, &placement));
    bench->plane_count = 0;
    SL_TRY(has_planes ? place_planes(build, part, &placement, bench)
                      : planes_from_mesh(build, part, &placement, bench));
    if (bench->plane_count == 0) {
        return SL_REFUSE(build, SL_INVALID, part, "has no faces");
    }
    return SL_OK;
}

static sl_status add_cluster(sl_build *build, size_t index, workbench *bench,
                             sl_cluster_info *info) {
    const sl_cluster *cluster = &build->scene->clusters[index];
    sl_world *world = build->world;
    sl_part part = SL_PART("cluster", build->scene->clusters, index);
    if (cluster->flags & ~(uint32_t)SL_CLUSTER_PORCH) {
        return SL_REFUSE(build, SL_UNSUPPORTED, part, "has unknown flags, 0x%x", cluster->flags);
    }
    if (cluster->system == SL_OUTDOORS) {
        return SL_REFUSE(build, SL_INVALID, part, "needs a system; the outdoors has no clusters");
    }
    *info = (sl_cluster_info){.system = cluster->system, .flags = cluster->flags};
    SL_TRY(sl_build_name(build, part, cluster->name, &info->name));
    SL_TRY(find_planes(build, part, bench));
    SL_TRY(measure(build, part, bench, &info->bounds));
    sl_box_add_box(&world->description.bounds, &info->bounds);

    sl_volume_shape *volume = &world->graph.volumes[index];
    *volume = (sl_volume_shape){
        .planes =
            sl_pool_copy(&world->pool, bench->face_planes, bench->face_count, sizeof(sl_plane)),
        .plane_count = bench->face_count,
        .tolerance = sl_build_tolerance(build, &info->bounds),
    };
    sl_cluster_hull *hull = &build->cluster_hulls[index];
    hull->corner_count = bench->corners.count;
    hull->corners =
        sl_pool_copy(&build->temporary, bench->corners.items, hull->corner_count, sizeof(sl_vec3));
    for (size_t i = 0; i < hull->corner_count; i++) {
        volume->center = sl_add(volume->center,
                                sl_scale(bench->corners.items[i], 1 / (double)hull->corner_count));
    }
    return volume->planes && hull->corners ? SL_OK : SL_FAIL_MEMORY(build->error);
}

sl_status sl_build_clusters(sl_build *build) {
    sl_world *world = build->world;
    sl_graph *graph = &world->graph;
    size_t count = build->scene->cluster_count;
    sl_cluster_info *infos = sl_pool_allocate(&world->pool, count, sizeof *infos);
    sl_box *boxes = sl_pool_allocate(&build->temporary, count, sizeof *boxes);
    workbench *bench = sl_pool_allocate(&build->temporary, 1, sizeof *bench);
    graph->volumes = sl_pool_allocate(&world->pool, count, sizeof *graph->volumes);
    build->cluster_hulls = sl_pool_allocate(&build->temporary, count, sizeof(sl_cluster_hull));
    if (!infos || !boxes || !bench || !graph->volumes || !build->cluster_hulls) {
        return SL_FAIL_MEMORY(build->error);
    }
    world->description.clusters = infos;
    world->description.cluster_count = count;
    graph->outdoors = (uint32_t)count;

    sl_status status = SL_OK;
    for (size_t i = 0; i < count && status == SL_OK; i++) {
        bench->mesh_bounds = sl_box_empty();
        status = add_cluster(build, i, bench, &infos[i]);
        /* Twice, since the tolerance reaches further at an edge than at a face. */
        boxes[i] = sl_box_padded(infos[i].bounds, 2 * graph->volumes[i].tolerance);
        if (status != SL_OK) {
            infos[i] = (sl_cluster_info){.name = "", .bounds = boxes[i] = sl_box_empty()};
            status = sl_build_go_on(build, status, &bench->mesh_bounds);
        }
    }
    free(bench->corners.items);
    SL_TRY(status);
    return sl_box_tree_build(&graph->volume_tree, &world->pool, boxes, count)
               ? SL_OK
               : SL_FAIL_MEMORY(build->error);
}
