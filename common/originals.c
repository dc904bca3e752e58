#include "originals.h"

#include "golden_ratio.h"

#include <stdlib.h>
#include <string.h>

enum {
    KEY_WORDS = 8
};

typedef struct mesh_key {
    uint64_t words[KEY_WORDS];
} mesh_key;

static mesh_key key_of(const sl_object *object) {
    const sl_mesh *mesh = &object->mesh;
    return (mesh_key){{(uintptr_t)mesh->vertices, (uintptr_t)mesh->indices,
                       (uintptr_t)object->surfaces, (uintptr_t)object->translucent,
                       mesh->vertex_count, mesh->triangle_count, mesh->clockwise, object->surface}};
}

static size_t hash_of(const mesh_key *key) {
    uint64_t hash = 0;
    for (int i = 0; i < KEY_WORDS; i++) {
        hash = (hash ^ key->words[i]) * SL_GOLDEN_RATIO;
        hash ^= hash >> 32;
    }
    return (size_t)hash;
}

/* The table is open-addressed, and holds one more than an object's index. */
static int32_t find_or_add(int32_t *table, size_t mask, const sl_object *objects, int32_t index) {
    mesh_key key = key_of(&objects[index]);
    size_t place = hash_of(&key) & mask;
    for (; table[place] != 0; place = (place + 1) & mask) {
        mesh_key other = key_of(&objects[table[place] - 1]);
        if (memcmp(&key, &other, sizeof key) == 0) {
            return table[place] - 1;
        }
    }
    table[place] = index + 1;
    return index;
}

int32_t *sl_find_originals(const sl_object *objects, size_t count) {
    size_t capacity = 2;
    while (capacity < 2 * count) {
        capacity *= 2;
    }
    int32_t *table = calloc(capacity, sizeof *table);
    int32_t *originals = table ? malloc((count + 1) * sizeof *originals) : NULL;
    for (int32_t i = 0; originals && (size_t)i < count; i++) {
        originals[i] =
            objects[i].mesh.triangle_count > 0 ? find_or_add(table, capacity - 1, objects, i) : i;
    }
    free(table);
    return originals;
}

size_t sl_count_copied_triangles(const sl_object *objects, const int32_t *originals, size_t count) {
    size_t copied = 0;
    for (size_t i = 0; i < count; i++) {
        copied += (size_t)originals[i] != i ? objects[i].mesh.triangle_count : 0;
    }
    return copied;
}
