/* Finds the meshes that several objects have, and decides whether to store each once. Meshes are
 * told apart by their content, so that equal scenes give equal worlds. */
#include "base/hash_table.h"
#include "build/build.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* One triangle, as an object gives it. A vertex that the mesh lacks is NaN. */
typedef struct content {
    sl_triangle triangle;
    uint16_t surface;
    uint16_t translucent;
} content;

/* Objects with equal keys have equal content, which then need not be read again. */
typedef struct mesh_key {
    const void *arrays[4];
    size_t numbers[4];
} mesh_key;

typedef struct survey {
    const sl_object *objects;
    sl_hash_table by_key; /* Both lead to the first object that has it. */
    sl_hash_table by_content;
    int32_t *originals;
    size_t triangles_read;
} survey;

static mesh_key key_of(const sl_object *object) {
    const sl_mesh *mesh = &object->mesh;
    return (mesh_key){{mesh->vertices, mesh->indices, object->surfaces, object->translucent},
                      {mesh->vertex_count, mesh->triangle_count, mesh->clockwise, object->surface}};
}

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

/* The first object with the same content, or SL_NONE if it cannot be shared. */
static int32_t find_original(survey *self, int32_t index) {
    const sl_object *object = &self->objects[index];
    mesh_key key = key_of(object);
    uint64_t hash = XXH3_64bits(&key, sizeof key);
    int32_t known = sl_hash_table_get(&self->by_key, hash);
    mesh_key known_key = known == SL_NONE ? (mesh_key){0} : key_of(&self->objects[known]);
    if (bytes_equal(&key, &known_key, sizeof key)) {
        return self->originals[known];
    }
    sl_hash_table_set(&self->by_key, hash, index);
    /* Meshes may overlap in memory, so a small scene can name any number of different ones. Past
     * this many, they are counted as stored, and the scene is refused. */
    self->triangles_read += object->mesh.triangle_count;
    if (self->triangles_read > 2 * (size_t)SL_MAX_TRIANGLES || !hash_content(object, &hash)) {
        return SL_NONE;
    }
    known = sl_hash_table_get(&self->by_content, hash);
    if (known != SL_NONE && have_equal_content(object, &self->objects[known])) {
        return known;
    }
    sl_hash_table_set(&self->by_content, hash, index);
    return index;
}

static bool can_share(const sl_object *object) {
    return object->mesh.triangle_count > 0 && object->mesh.triangle_count <= SL_MAX_TRIANGLES;
}

static bool find_originals(survey *self, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!sl_hash_table_reserve(&self->by_key, 1) ||
            !sl_hash_table_reserve(&self->by_content, 1)) {
            return false;
        }
        self->originals[i] =
            can_share(&self->objects[i]) ? find_original(self, (int32_t)i) : SL_NONE;
    }
    return true;
}

static bool may_be_worthwhile(const sl_scene *scene) {
    size_t total = 0;
    for (size_t i = 1; i < scene->object_count; i++) {
        total += can_share(&scene->objects[i]) ? scene->objects[i].mesh.triangle_count : 0;
    }
    /* FF7's rules index the static mesh by the triangles' numbers. */
    return total > SL_MAX_COPIED_TRIANGLES && scene->ff7.kind == SL_FF7_NONE;
}

static void assign_meshes(sl_build *build, const int32_t *originals) {
    const sl_scene *scene = build->scene;
    size_t copied = 0;
    for (int32_t i = 0; i < (int32_t)scene->object_count; i++) {
        bool is_copy = originals[i] != SL_NONE && originals[i] != i;
        copied += is_copy ? scene->objects[i].mesh.triangle_count : 0;
    }
    for (int32_t i = 0; copied > SL_MAX_COPIED_TRIANGLES && i < (int32_t)scene->object_count; i++) {
        if (originals[i] == SL_NONE || originals[i] == i) {
            continue;
        }
        int32_t *mesh = &build->shared_mesh_of[originals[i]];
        if (*mesh == SL_NONE) {
            *mesh = (int32_t)build->world->shared_mesh_count++;
        }
        build->shared_mesh_of[i] = *mesh;
    }
}

sl_status sl_build_sharing(sl_build *build) {
    const sl_scene *scene = build->scene;
    size_t count = scene->object_count;
    build->shared_mesh_of = sl_pool_allocate(&build->temporary, count, sizeof(int32_t));
    if (!build->shared_mesh_of) {
        return SL_FAIL_MEMORY(build->error);
    }
    memset(build->shared_mesh_of, 0xFF, count * sizeof(int32_t));
    if (!may_be_worthwhile(scene)) {
        return SL_OK;
    }
    survey self = {scene->objects,
                   .originals = sl_pool_allocate(&build->temporary, count, sizeof(int32_t))};
    bool found = self.originals && find_originals(&self, count);
    free(self.by_key.entries);
    free(self.by_content.entries);
    if (!found) {
        return SL_FAIL_MEMORY(build->error);
    }
    assign_meshes(build, self.originals);
    return SL_OK;
}
