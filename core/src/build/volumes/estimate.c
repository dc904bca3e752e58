/* Closing a surface doubles it, and hangs two more triangles from each edge of its rim. So a lake
 * about doubles, but loose triangles grow 8 times. */
#include "build/volumes/estimate.h"

#include "build/build.h"
#include "math/plan.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    /* With more edges than this waiting for a neighbour, all are taken to be on the rim. */
    MAX_OPEN_EDGES = 1 << 20
};

static uint64_t key_of(const float from[3], const float to[3]) {
    return XXH3_64bits_withSeed(to, sizeof(float[3]), XXH3_64bits(from, sizeof(float[3])));
}

/* `open` counts the edges that none has yet run against, and must have room. Returns the change in
 * their total. */
static int add_edge(sl_hash_table *open, const float from[3], const float to[3]) {
    int32_t against = sl_hash_table_get(open, key_of(to, from));
    if (against != SL_NONE) {
        sl_hash_table_set(open, key_of(to, from), against > 1 ? against - 1 : SL_NONE);
        return -1;
    }
    int32_t along = sl_hash_table_get(open, key_of(from, to));
    sl_hash_table_set(open, key_of(from, to), along == SL_NONE ? 1 : along + 1);
    return 1;
}

static size_t count_rim(const sl_scene *scene, const sl_volume *volume) {
    bool has_system = scene->systems && (size_t)volume->system < scene->system_count;
    sl_placement placement = sl_placement_compose(
        has_system ? scene->systems[volume->system].placement : NULL, volume->placement);
    sl_hash_table open = {0};
    int64_t rim = 0;
    for (size_t i = 0; i < volume->mesh.triangle_count; i++) {
        sl_triangle triangle;
        if (open.count > MAX_OPEN_EDGES || !sl_hash_table_reserve(&open, 3) ||
            !sl_place_mesh_triangle(&volume->mesh, &placement, i, &triangle)) {
            rim = 3 * (int64_t)volume->mesh.triangle_count;
            break;
        }
        sl_triangle_face_up(&triangle, scene->up);
        for (int corner = 0; corner < 3; corner++) {
            rim += add_edge(&open, triangle.vertices[corner], triangle.vertices[(corner + 1) % 3]);
        }
    }
    free(open.entries);
    return (size_t)rim;
}

/* The build stops at the limit, and so does this. */
size_t sl_estimate_volume_triangles(const sl_scene *scene) {
    size_t total = 0;
    for (size_t i = 0; scene->volumes && i < scene->volume_count; i++) {
        const sl_volume *volume = &scene->volumes[i];
        size_t count = volume->mesh.triangle_count;
        if (count > SL_MAX_VOLUME_TRIANGLES || total > SL_MAX_VOLUME_TRIANGLES) {
            return SL_MAX_VOLUME_TRIANGLES;
        }
        bool may_extrude = volume->depth > 0 || (volume->kind && volume->kind != SL_VOLUME_TRIGGER);
        total += 2 * count + (may_extrude ? 2 * count_rim(scene, volume) : 0);
    }
    return total;
}
