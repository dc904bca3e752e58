#include "originals.h"

#include "golden_ratio.h"

#include <stdlib.h>
#include <string.h>

/* One way for parts to be the same. */
typedef struct likeness {
    bool (*has_any)(const void *parts, size_t index);
    uint64_t (*hash)(const void *parts, size_t index, uint64_t seed);
    bool (*are_alike)(const void *parts, size_t a, size_t b);
} likeness;

static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * SL_GOLDEN_RATIO;
    return hash ^ hash >> 32;
}

/* Joins the parts that are still their own originals to earlier ones that are alike. Frees the
 * originals when memory runs out, and accepts NULL. */
static inline int32_t *merge(int32_t *originals, const void *parts, size_t count, likeness by) {
    size_t mask = 1;
    while (mask < 2 * count) {
        mask = 2 * mask + 1;
    }
    /* It is open-addressed, and holds one more than an index. Its address seeds the hashes, so that
     * a client cannot choose collisions. */
    int32_t *table = originals ? calloc(mask + 1, sizeof *table) : NULL;
    if (!table) {
        free(originals);
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        if ((size_t)originals[i] != i) {
            originals[i] = originals[originals[i]];
        } else if (by.has_any(parts, i)) {
            size_t place = by.hash(parts, i, (uintptr_t)table) & mask;
            while (table[place] != 0 && !by.are_alike(parts, i, (size_t)table[place] - 1)) {
                place = (place + 1) & mask;
            }
            table[place] = table[place] != 0 ? table[place] : (int32_t)i + 1;
            originals[i] = table[place] - 1;
        }
    }
    free(table);
    return originals;
}

static int32_t *all_apart(size_t count) {
    int32_t *originals = malloc((count + 1) * sizeof *originals);
    for (size_t i = 0; originals && i < count; i++) {
        originals[i] = (int32_t)i;
    }
    return originals;
}

/* Meshes. */

enum {
    MESH_WORDS = 9
};

typedef struct mesh_identity {
    uint64_t words[MESH_WORDS];
} mesh_identity;

static mesh_identity mesh_of(const void *objects, size_t index) {
    const sl_object *object = (const sl_object *)objects + index;
    const sl_mesh *mesh = &object->mesh;
    return (mesh_identity){{(uintptr_t)mesh->vertices, (uintptr_t)mesh->indices,
                            (uintptr_t)object->height_field, (uintptr_t)object->surfaces,
                            (uintptr_t)object->translucent, mesh->vertex_count,
                            mesh->triangle_count, mesh->clockwise, object->surface}};
}

static bool has_mesh(const void *objects, size_t index) {
    const sl_object *object = (const sl_object *)objects + index;
    return object->mesh.triangle_count > 0 || object->height_field;
}

static uint64_t hash_mesh(const void *objects, size_t index, uint64_t hash) {
    mesh_identity mesh = mesh_of(objects, index);
    for (int i = 0; i < MESH_WORDS; i++) {
        hash = mix(hash, mesh.words[i]);
    }
    return hash;
}

static bool have_one_mesh(const void *objects, size_t a, size_t b) {
    const mesh_identity both[2] = {mesh_of(objects, a), mesh_of(objects, b)};
    return memcmp(&both[0], &both[1], sizeof *both) == 0;
}

int32_t *sl_find_originals(const sl_object *objects, size_t count) {
    return merge(all_apart(count), objects, count, (likeness){has_mesh, hash_mesh, have_one_mesh});
}

size_t sl_count_copied_triangles(const sl_object *objects, const int32_t *originals, size_t count) {
    size_t copied = 0;
    for (size_t i = 0; i < count; i++) {
        copied += (size_t)originals[i] != i ? objects[i].mesh.triangle_count : 0;
    }
    return copied;
}

/* Keys. */

typedef struct key_owners {
    const sl_object *objects; /* One of the two is NULL. */
    const sl_volume *volumes;
} key_owners;

static sl_keys keys_of(const void *owners, size_t index) {
    const key_owners *all = owners;
    return all->objects ? (sl_keys){all->objects[index].keys, all->objects[index].key_count}
                        : (sl_keys){all->volumes[index].keys, all->volumes[index].key_count};
}

static bool has_keys(const void *owners, size_t index) {
    sl_keys own = keys_of(owners, index);
    return own.keys && own.count > 0;
}

static uint64_t hash_address(const void *owners, size_t index, uint64_t hash) {
    sl_keys own = keys_of(owners, index);
    return mix(mix(hash, (uintptr_t)own.keys), own.count);
}

static bool have_one_address(const void *owners, size_t a, size_t b) {
    const sl_keys both[2] = {keys_of(owners, a), keys_of(owners, b)};
    return both[0].keys == both[1].keys && both[0].count == both[1].count;
}

/* Names and values by turns. */
static const char *text_at(sl_keys own, size_t index) {
    const char *text = index % 2 == 0 ? own.keys[index / 2].name : own.keys[index / 2].value;
    return text ? text : "";
}

static uint64_t hash_text(const void *owners, size_t index, uint64_t hash) {
    sl_keys own = keys_of(owners, index);
    for (size_t i = 0; i < 2 * own.count; i++) {
        const char *text = text_at(own, i);
        do {
            hash = mix(hash, (uint8_t)*text);
        } while (*text++);
    }
    return hash;
}

static bool have_equal_text(const void *owners, size_t a, size_t b) {
    const sl_keys both[2] = {keys_of(owners, a), keys_of(owners, b)};
    bool equal = both[0].count == both[1].count;
    for (size_t i = 0; equal && i < 2 * both[0].count; i++) {
        equal = strcmp(text_at(both[0], i), text_at(both[1], i)) == 0;
    }
    return equal;
}

/* Addresses come first, so that the text of a model's keys is not read for every placement. */
static int32_t *find_key_originals(key_owners owners, size_t count) {
    size_t end = count;
    while (end > 0 && !has_keys(&owners, end - 1)) {
        end--;
    }
    int32_t *by_address =
        merge(all_apart(count), &owners, end, (likeness){has_keys, hash_address, have_one_address});
    return merge(by_address, &owners, end, (likeness){has_keys, hash_text, have_equal_text});
}

int32_t *sl_find_object_key_originals(const sl_object *objects, size_t count) {
    return find_key_originals((key_owners){.objects = objects}, count);
}

int32_t *sl_find_volume_key_originals(const sl_volume *volumes, size_t count) {
    return find_key_originals((key_owners){.volumes = volumes}, count);
}
