/* Loose triangles have six times the vertices of a connected surface, and take more than twice its
 * memory to stitch. So the distinct vertices are counted. */
#include "build/occluders/estimate.h"

#include "base/hash_table.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    /* As measured. A triangle keeps the most if it joins no polygon. */
    KEPT_TRIANGLE_BYTES = 160,
    KEPT_MESH_BYTES = 500,
    WORKING_TRIANGLE_BYTES = 170,
    WORKING_VERTEX_BYTES = 240,
    /* In a larger mesh, only a share of the vertices is counted, chosen by their hashes. */
    SAMPLED_TRIANGLES = 1 << 12,
};

typedef struct mesh_size {
    size_t triangles, vertices;
} mesh_size;

static bool is_opaque(const sl_world_data *world, const sl_collision_mesh *mesh, size_t triangle) {
    return !sl_mesh_is_translucent(mesh, (int32_t)triangle) &&
           (mesh != &world->mesh ||
            sl_flags_are_opaque(world->description.objects[mesh->owners[triangle]].flags));
}

static bool measure(const sl_world_data *world, const sl_collision_mesh *mesh, sl_work *work,
                    mesh_size *size) {
    uint64_t one_in = mesh->triangle_count / SAMPLED_TRIANGLES + 1;
    uint64_t last_sampled = UINT64_MAX / one_in;
    sl_hash_table sample = {0};
    bool has_room = true;
    SL_FOR_COUNTED(i, 0, mesh->triangle_count, work) {
        bool counts = is_opaque(world, mesh, i);
        size->triangles += counts;
        for (int corner = 0; counts && has_room && corner < 3; corner++) {
            uint64_t hash = XXH3_64bits(mesh->triangles[i].vertices[corner], sizeof(float[3]));
            if (hash <= last_sampled && (has_room = sl_hash_table_reserve(&sample, 1))) {
                sl_hash_table_set(&sample, hash, 0);
            }
        }
    }
    size->vertices += sample.count * one_in;
    free(sample.entries);
    return has_room;
}

static size_t working_bytes(mesh_size size) {
    return size.triangles * WORKING_TRIANGLE_BYTES + size.vertices * WORKING_VERTEX_BYTES;
}

bool sl_estimate_occluders(const sl_world_data *world, sl_work *work, size_t *bytes) {
    mesh_size *shared = calloc(world->shared_mesh_count + 1, sizeof *shared);
    mesh_size whole = {0, 0};
    bool measured = shared && measure(world, &world->mesh, work, &whole) &&
                    measure(world, &world->door_mesh, work, &whole);
    size_t shared_triangles = 0;
    size_t most_working = 0;
    for (size_t i = 0; measured && i < world->shared_mesh_count; i++) {
        measured = measure(world, &world->shared_meshes[i], work, &shared[i]);
        shared_triangles += shared[i].triangles;
        size_t working = working_bytes(shared[i]);
        most_working = working > most_working ? working : most_working;
    }
    for (size_t i = 0; measured && i < world->fixed.count; i++) {
        if (world->welded.firsts[i] != SL_NONE) {
            mesh_size placed = shared[world->fixed.meshes[i].mesh - world->shared_meshes];
            whole.triangles += placed.triangles;
            whole.vertices += placed.vertices;
        }
    }
    free(shared);
    most_working = working_bytes(whole) > most_working ? working_bytes(whole) : most_working;
    *bytes = (whole.triangles + shared_triangles) * KEPT_TRIANGLE_BYTES +
             (world->shared_mesh_count + 1) * KEPT_MESH_BYTES + most_working;
    return measured;
}
