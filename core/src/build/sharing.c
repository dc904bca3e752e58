/* Finds the meshes that several objects have, and decides whether to store each once. Meshes are
 * told apart by their content, so that equal scenes give equal worlds. */
#include "base/hash_table.h"
#include "build/build.h"
#include "originals.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    /* Meshes may overlap in memory, so a small scene can name any number of different ones. Past
     * this many triangles they are counted as stored, and the scene is refused. */
    MOST_READ = 2 * SL_MAX_TRIANGLES
};

/* One triangle, as an object gives it. A vertex that the mesh lacks is NaN. */
typedef struct content {
    sl_triangle triangle;
    uint16_t surface;
    uint16_t translucent;
} content;

static content content_of(const sl_object *object, size_t triangle) {
    const sl_mesh *mesh = &object->mesh;
    content found = {.surface = object->surfaces ? object->surfaces[triangle] : object->surface,
                     .translucent = object->translucent && object->translucent[triangle]};
    for (size_t corner = 0; corner < 3; corner++) {
        size_t at = 3 * triangle + (mesh->clockwise ? (3 - corner) % 3 : corner);
        size_t vertex = mesh->indices ? mesh->indices[at] : at;
        bool exists = mesh->vertices && vertex < mesh->vertex_count;
        memcpy(found.triangle.vertices[corner],
               exists ? &mesh->vertices[3 * vertex] : (const float[]){NAN, NAN, NAN},
               sizeof *found.triangle.vertices);
    }
    return found;
}

/* Returns false if a vertex is too large to store, which a placement may yet scale down. */
static bool hash_content(const sl_object *object, uint64_t *hash) {
    *hash = 0;
    bool fits = true;
    for (size_t i = 0; i < object->mesh.triangle_count; i++) {
        content triangle = content_of(object, i);
        sl_box box = sl_triangle_box(&triangle.triangle);
        float size = sl_box_size(&box);
        fits &= !(size > SL_MAX_COORDINATE && size < INFINITY);
        *hash = XXH3_64bits_withSeed(&triangle, sizeof triangle, *hash);
    }
    return fits;
}

static bool bytes_equal(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

static bool have_equal_content(const sl_object *a, const sl_object *b) {
    bool equal = a->mesh.triangle_count == b->mesh.triangle_count;
    for (size_t i = 0; equal && i < a->mesh.triangle_count; i++) {
        const content both[2] = {content_of(a, i), content_of(b, i)};
        equal = bytes_equal(&both[0], &both[1], sizeof *both);
    }
    return equal;
}

/* Merges the originals that are equal in content. Returns false when memory ran out. */
static bool merge_by_content(const sl_object *objects, int32_t *originals, size_t count) {
    sl_hash_table firsts = {0};
    size_t read = 0;
    bool reserved = true;
    for (int32_t i = 0; (size_t)i < count && (reserved = sl_hash_table_reserve(&firsts, 1)); i++) {
        size_t triangle_count = objects[i].mesh.triangle_count;
        uint64_t hash;
        if (originals[i] != i) {
            originals[i] = originals[originals[i]];
        } else if (triangle_count == 0 || triangle_count > SL_MAX_TRIANGLES ||
                   (read += triangle_count) > MOST_READ || !hash_content(&objects[i], &hash)) {
            originals[i] = SL_NONE;
        } else {
            int32_t known = sl_hash_table_get(&firsts, hash);
            if (known != SL_NONE && have_equal_content(&objects[i], &objects[known])) {
                originals[i] = known;
            }
            sl_hash_table_set(&firsts, hash, originals[i]);
        }
    }
    for (int32_t i = 0; (size_t)i < count; i++) {
        originals[i] = originals[i] == SL_NONE ? i : originals[i];
    }
    free(firsts.entries);
    return reserved;
}

/* A count that is past the limit stays so, and the sum cannot overflow. */
static size_t count_placed(const sl_scene *scene, size_t first) {
    size_t total = 0;
    for (size_t i = first; i < scene->object_count; i++) {
        size_t count = scene->objects[i].mesh.triangle_count;
        total += count <= UINT32_MAX ? count : UINT32_MAX;
    }
    return total;
}

/* Gives the originals, from malloc, or NULL if all is to be flattened. False when memory ran out.
 */
static bool find_sharing(const sl_scene *scene, const int32_t *by_address, int32_t **originals) {
    size_t count = scene->object_count;
    *originals = NULL;
    /* FF7's rules index the static mesh by the triangles' numbers. */
    if (count_placed(scene, 1) <= SL_MAX_COPIED_TRIANGLES || scene->ff7.kind != SL_FF7_NONE) {
        return true;
    }
    int32_t *found = malloc(count * sizeof *found);
    bool merged =
        found &&
        merge_by_content(scene->objects, memcpy(found, by_address, count * sizeof *found), count);
    if (merged &&
        sl_count_copied_triangles(scene->objects, found, count) > SL_MAX_COPIED_TRIANGLES) {
        *originals = found;
    } else {
        free(found);
    }
    return merged;
}

bool sl_number_shared_meshes(const sl_scene *scene, const int32_t *by_address, int32_t *mesh_of,
                             size_t *mesh_count) {
    size_t count = scene->object_count;
    int32_t *originals;
    if (!find_sharing(scene, by_address, &originals)) {
        return false;
    }
    memset(mesh_of, 0xFF, count * sizeof *mesh_of);
    for (int32_t i = 0; originals && (size_t)i < count; i++) {
        if (originals[i] != i && mesh_of[originals[i]] == SL_NONE) {
            mesh_of[originals[i]] = (int32_t)(*mesh_count)++;
        }
        mesh_of[i] = mesh_of[originals[i]];
    }
    free(originals);
    return true;
}

sl_status sl_build_sharing(sl_build *build) {
    int32_t *mesh_of =
        sl_pool_allocate(&build->temporary, build->scene->object_count, sizeof *mesh_of);
    build->shared_mesh_of = mesh_of;
    build->originals = sl_find_originals(build->scene->objects, build->scene->object_count);
    return mesh_of && build->originals &&
                   sl_number_shared_meshes(build->scene, build->originals, mesh_of,
                                           &build->world->shared_mesh_count)
               ? SL_OK
               : SL_FAIL_MEMORY(build->error);
}
