/* Cuts a world's triangles into tfrags. */
#include "accel/centroids.h"
#include "build/tfrags/tfrags.h"

#include <stdlib.h>

typedef SL_ARRAY(uint32_t) run_starts;

static bool divide(sl_centroid *centroids, size_t first, size_t count, run_starts *starts) {
    if (count <= SL_TFRAG_MAX_TRIANGLES) {
        return SL_PUSH(*starts, (uint32_t)first);
    }
    size_t low = sl_centroids_split(centroids + first, count);
    return divide(centroids, first, low, starts) &&
           divide(centroids, first + low, count - low, starts);
}

static void measure(sl_world_data *world, size_t tfrag) {
    sl_tfrags *tfrags = world->tfrags;
    const sl_tfrag_triangles *all = &tfrags->lods[0];
    const int32_t *members = &all->items[all->firsts[tfrag]];
    size_t count = all->firsts[tfrag + 1] - all->firsts[tfrag];
    sl_box bounds = sl_box_empty();
    for (size_t i = 0; i < count; i++) {
        sl_box box = sl_triangle_box(&world->mesh.triangles[members[i]]);
        sl_box_add_box(&bounds, &box);
    }
    for (int corner = 0; corner < 8; corner++) {
        float point[3];
        sl_vec3_store(point, sl_box_corner(&bounds, corner));
        sl_tfrags_set_corner(tfrags, tfrag, corner, point);
    }
    float center[3];
    sl_vec3_store(center, sl_box_center(&bounds));
    double farthest = 0;
    for (size_t i = 0; i < count; i++) {
        for (int corner = 0; corner < 3; corner++) {
            const float *vertex = world->mesh.triangles[members[i]].vertices[corner];
            sl_vec3 offset = sl_sub(sl_vec3_load(vertex), sl_vec3_load(center));
            farthest = sl_max(farthest, sl_dot(offset, offset));
        }
    }
    sl_sphere_rows_set(&tfrags->spheres, tfrag, center,
                       nextafterf((float)sqrt(farthest), INFINITY));
}

static size_t gather_centroids(const sl_world_data *world, sl_centroid *centroids) {
    size_t count = 0;
    for (size_t i = 0; i < world->mesh.triangle_count; i++) {
        if (!(world->description.objects[world->mesh.owners[i]].flags &
              (SL_OBJECT_HIDDEN | SL_OBJECT_MOVABLE))) {
            sl_box box = sl_triangle_box(&world->mesh.triangles[i]);
            centroids[count++] = sl_centroid_of(&box, i);
        }
    }
    return count;
}

static sl_status cut(sl_build *build, sl_centroid *centroids, run_starts *starts) {
    sl_world_data *world = build->world;
    size_t count = gather_centroids(world, centroids);
    if ((count > 0 && !divide(centroids, 0, count, starts)) || !SL_PUSH(*starts, (uint32_t)count)) {
        return SL_FAIL_MEMORY(build->error);
    }
    SL_TRY(sl_tfrags_allocate(build, starts->count - 1, 0));
    sl_tfrag_triangles all = {
        sl_pool_copy(&world->pool, starts->items, starts->count, sizeof *all.firsts),
        sl_pool_allocate(&world->pool, count, sizeof *all.items),
    };
    if (!all.firsts || !all.items) {
        return SL_FAIL_MEMORY(build->error);
    }
    for (size_t i = 0; i < count; i++) {
        all.items[i] = (int32_t)centroids[i].item;
    }
    for (int lod = 0; lod < SL_LOD_COUNT; lod++) {
        world->tfrags->lods[lod] = all;
    }
    for (size_t i = 0; i + 1 < starts->count; i++) {
        measure(world, i);
    }
    return SL_OK;
}

sl_status sl_tfrags_cut(sl_build *build) {
    run_starts starts = {0};
    sl_centroid *centroids = malloc((build->world->mesh.triangle_count + 1) * sizeof *centroids);
    if (!centroids) {
        return SL_FAIL_MEMORY(build->error);
    }
    sl_status status = cut(build, centroids, &starts);
    free(centroids);
    free(starts.items);
    return status;
}
