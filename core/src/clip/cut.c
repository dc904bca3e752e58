/* Cuts a world's triangles into tfrags. */
#include "math/spots.h"
#include "world/build.h"

#include <stdlib.h>

typedef SL_ARRAY(uint32_t) run_starts;

static bool divide(sl_spot *spots, size_t first, size_t count, run_starts *starts) {
    if (count <= SL_TFRAG_MAX_TRIANGLES) {
        return SL_PUSH(*starts, (uint32_t)first);
    }
    size_t low = sl_spots_split(spots + first, count);
    return divide(spots, first, low, starts) && divide(spots, first + low, count - low, starts);
}

static void measure(sl_world *world, size_t tfrag) {
    sl_tfrags *tfrags = &world->tfrags;
    const int32_t *members = &tfrags->triangles[tfrags->first_triangles[tfrag]];
    size_t count = tfrags->first_triangles[tfrag + 1] - tfrags->first_triangles[tfrag];
    sl_box bounds = sl_box_empty();
    for (size_t i = 0; i < count; i++) {
        sl_box box = sl_triangle_box(&world->triangles[members[i]]);
        sl_box_add_box(&bounds, &box);
    }
    for (int corner = 0; corner < 8; corner++) {
        sl_vec3_store(tfrags->corners[tfrag][corner], sl_box_corner(&bounds, corner));
    }
    float *sphere = tfrags->spheres[tfrag];
    sl_vec3_store(sphere, sl_box_center(&bounds));
    double farthest = 0;
    for (size_t i = 0; i < 3 * count; i++) {
        const float *vertex = world->triangles[members[i / 3]].vertices[i % 3];
        sl_vec3 offset = sl_sub(sl_vec3_load(vertex), sl_vec3_load(sphere));
        farthest = sl_max(farthest, sl_dot(offset, offset));
    }
    sphere[3] = nextafterf((float)sqrt(farthest), INFINITY);
}

static size_t gather_spots(const sl_world *world, sl_spot *spots) {
    size_t count = 0;
    for (size_t i = 0; i < world->description.triangle_count; i++) {
        if (!(world->description.objects[world->triangle_objects[i]].flags &
              (SL_OBJECT_HIDDEN | SL_OBJECT_MOVABLE))) {
            sl_box box = sl_triangle_box(&world->triangles[i]);
            spots[count++] = sl_spot_of(&box, i);
        }
    }
    return count;
}

static bool cut(sl_world *world, sl_spot *spots, run_starts *starts) {
    size_t count = gather_spots(world, spots);
    if ((count > 0 && !divide(spots, 0, count, starts)) || !SL_PUSH(*starts, (uint32_t)count)) {
        return false;
    }
    sl_pool *pool = &world->pool;
    sl_tfrags *tfrags = &world->tfrags;
    size_t tfrag_count = starts->count - 1;
    tfrags->first_triangles = sl_pool_copy(pool, starts->items, starts->count, sizeof(uint32_t));
    tfrags->triangles = sl_pool_allocate(pool, count, sizeof *tfrags->triangles);
    tfrags->spheres = sl_pool_allocate(pool, tfrag_count, sizeof *tfrags->spheres);
    tfrags->corners = sl_pool_allocate(pool, tfrag_count, sizeof *tfrags->corners);
    if (!tfrags->first_triangles || !tfrags->triangles || !tfrags->spheres || !tfrags->corners) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        tfrags->triangles[i] = (int32_t)spots[i].item;
    }
    for (size_t i = 0; i < tfrag_count; i++) {
        measure(world, i);
    }
    world->description.tfrag_count = tfrag_count;
    return true;
}

sl_status sl_build_tfrags(sl_build *build) {
    if (build->first_fault != SL_OK) {
        return SL_OK;
    }
    run_starts starts = {0};
    sl_spot *spots = malloc((build->world->description.triangle_count + 1) * sizeof *spots);
    bool built = spots && cut(build->world, spots, &starts);
    free(spots);
    free(starts.items);
    return built ? SL_OK : SL_FAIL_MEMORY(build->error);
}
