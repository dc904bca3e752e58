/* How much a scene's build will take, from its counts alone. */
#include "build/build.h"
#include "build/volumes/estimate.h"
#include "originals.h"

#include <stdlib.h>

/* The most that is in use at once for each part, as measured on large worlds. */
enum {
    TRIANGLE_BYTES = 42,
    TREE_BYTES = 74,   /* For a triangle, with what building the tree needs. */
    PLANE_BYTES = 100, /* More, in a tree that has planes. */
    GRID_BYTES = 36,   /* More, for a triangle of the static mesh that may be ground. */
    OBJECT_BYTES = 100,
    FIXED_MESH_BYTES = 530,      /* More, for an object that keeps a mesh of its own. */
    VOLUME_TRIANGLE_BYTES = 200, /* Once its surface is closed. */
    VOLUME_BYTES = 700,
    BRUSH_BYTES = 150,
};

/* A scene that has not been validated may have any count, and the sums must not overflow. */
static size_t capped(size_t count) {
    return count <= UINT32_MAX ? count : UINT32_MAX;
}

static size_t bytes_of_tree(size_t count) {
    return count * (count <= SL_MANY_TRIANGLES ? TREE_BYTES + PLANE_BYTES : TREE_BYTES);
}

static double samples_in(const sl_height_field *field) {
    return sl_min((double)field->columns * (double)field->rows, 0x1p40);
}

/* Its bands repeat every fourth row, and its pyramid takes about half a byte for each sample. */
static size_t bytes_of_field(const sl_height_field *field) {
    size_t sample_bytes = field->samples ? sizeof *field->samples : sizeof *field->float_samples;
    return (size_t)(samples_in(field) * (1.25 * (double)sample_bytes + 0.6));
}

/* For two triangles a sample. */
static size_t bytes_of_faces(const sl_object *tile) {
    size_t each = (tile->surfaces ? sizeof *tile->surfaces : 0) + (tile->translucent ? 1 : 0);
    return (size_t)(2 * samples_in(tile->height_field)) * each;
}

typedef struct tally {
    sl_scene_size *size;
    size_t in_static_trees;
    sl_hash_table counted; /* Height fields by address, and shared meshes by number. */
} tally;

/* The table must have room. */
static bool is_new(tally *sum, uint64_t key) {
    bool is_known = sl_hash_table_get(&sum->counted, key) != SL_NONE;
    sl_hash_table_set(&sum->counted, key, 0);
    return !is_known;
}

static void add_object(tally *sum, const sl_object *object, int32_t shared_mesh, bool is_original) {
    size_t count = capped(object->mesh.triangle_count);
    size_t bytes = OBJECT_BYTES + capped(object->brushes.count) * BRUSH_BYTES +
                   capped(object->brushes.plane_count) * sizeof(sl_plane);
    if (object->height_field) {
        bytes += FIXED_MESH_BYTES + (is_new(sum, (uintptr_t)object->height_field)
                                         ? bytes_of_field(object->height_field)
                                         : 0);
        bytes += is_original ? bytes_of_faces(object) : 0;
    } else if (shared_mesh != SL_NONE) {
        count = is_new(sum, 2 * (uint64_t)shared_mesh + 1) ? count : 0; /* No address is odd. */
        bytes += FIXED_MESH_BYTES + bytes_of_tree(count);
    } else {
        sum->in_static_trees += object->flags & SL_OBJECT_PHYSICAL ? count : 0;
        bytes += object->flags & SL_OBJECT_GROUND ? count * GRID_BYTES : 0;
    }
    sum->size->stored_triangles += count;
    sum->size->build_bytes += bytes + count * TRIANGLE_BYTES;
}

bool sl_measure_scene(const sl_scene *scene, sl_scene_size *size) {
    tally sum = {.size = size};
    int32_t *mesh_of = malloc((scene->object_count + 1) * sizeof *mesh_of);
    int32_t *originals = sl_find_originals(scene->objects, scene->object_count);
    bool has_room =
        mesh_of && originals && sl_number_shared_meshes(scene, originals, mesh_of, &(size_t){0});
    for (size_t i = 0; has_room && i < scene->object_count; i++) {
        has_room = sl_hash_table_reserve(&sum.counted, 1);
        if (has_room) {
            add_object(&sum, &scene->objects[i], mesh_of[i], (size_t)originals[i] == i);
        }
    }
    size->build_bytes += scene->volume_count * VOLUME_BYTES +
                         sl_estimate_volume_triangles(scene) * VOLUME_TRIANGLE_BYTES;
    size->build_bytes += bytes_of_tree(sum.in_static_trees);
    free(sum.counted.entries);
    free(originals);
    free(mesh_of);
    return has_room;
}
