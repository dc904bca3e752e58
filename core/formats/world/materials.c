/* Properties belong to objects, so the faces of a material that an override names become an object
 * of their own. A shared mesh is split once, and its pieces are shared too. */
#include "world_file.h"

#include "common/placed.h"

#include <fnmatch.h>
#include <stdlib.h>

/* Gives each list of patterns a number, by that of the list before its last pattern. */
static int32_t extend_list(sl_world_file *world, int32_t list, const char *pattern) {
    char key[SL_MAX_NAME_BYTES + 16];
    snprintf(key, sizeof key, "%d %s", list, pattern);
    if (sl_names_find(&world->pattern_lists, key) == SL_NONE) {
        sl_names_set(&world->draft->error, &world->pattern_lists, key, ++world->pattern_list_count);
    }
    return sl_names_find(&world->pattern_lists, key);
}

sl_materials sl_choose_materials(sl_world_file *world, const sl_json *entry,
                                 const sl_scene *scene) {
    sl_draft *draft = world->draft;
    sl_materials materials = {0};
    size_t count = draft->surface_names.count;
    sl_json list = sl_json_member(entry, "overrides");
    for (size_t i = 0; i < sl_json_length(&list, NULL, SIZE_MAX); i++) {
        sl_json override = sl_json_item(&list, i);
        const char *pattern = sl_json_string(&override, "material", NULL);
        if (!pattern || !sl_spend_edits(world, &override, count)) {
            continue;
        }
        if (scene->tfrag_block_count > 0 || scene->ff7.kind != SL_FF7_NONE) {
            sl_json_fail(&override, "material", SL_UNSUPPORTED,
                         "this game numbers its triangles, so they cannot be split by material");
        }
        if (!materials.chosen) {
            materials.chosen = sl_draft_allocate(draft, count, sizeof *materials.chosen);
        }
        for (size_t j = 0; materials.chosen && j < count; j++) {
            materials.chosen[j] |= fnmatch(pattern, draft->surface_names.items[j], 0) == 0;
        }
        materials.pattern_list = extend_list(world, materials.pattern_list, pattern);
    }
    return materials;
}

/* A triangle's number under that of its piece, which is 0 for materials that were not chosen. */
static int by_piece(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left;
    uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static void add_piece(sl_world_file *world, const sl_object *object, const uint64_t *triangles,
                      size_t count) {
    sl_draft *draft = world->draft;
    bool chosen = triangles[0] >> 32 != 0;
    uint32_t *indices = sl_draft_allocate(draft, 3 * count, sizeof *indices);
    uint16_t *surfaces = chosen ? NULL : sl_draft_allocate(draft, count, sizeof *surfaces);
    uint8_t *translucent = object->translucent ? sl_draft_allocate(draft, count, 1) : NULL;
    for (size_t i = 0; indices && i < count; i++) {
        uint32_t triangle = (uint32_t)triangles[i];
        for (size_t k = 0; k < 3; k++) {
            indices[3 * i + k] = (uint32_t)sl_mesh_corner(&object->mesh, triangle, k, false);
        }
        if (translucent) {
            translucent[i] = object->translucent[triangle];
        }
        if (surfaces) {
            surfaces[i] = object->surfaces[triangle];
        }
    }
    SL_APPEND(&draft->error, world->pieces,
              (sl_mesh_piece){indices, surfaces, translucent, count,
                              object->surfaces[(uint32_t)triangles[0]]});
}

/* Adds the pieces, and after them an empty one. There are none if no material was chosen. */
static void split(sl_world_file *world, const sl_materials *materials, const sl_object *object) {
    sl_error *error = &world->draft->error;
    size_t count = object->mesh.triangle_count;
    uint64_t *triangles = calloc(count + 1, sizeof *triangles);
    bool any = false;
    for (size_t i = 0; sl_allocated(error, triangles != NULL) && i < count; i++) {
        uint16_t surface = object->surfaces[i];
        any |= materials->chosen[surface];
        triangles[i] = (materials->chosen[surface] ? surface + 1ULL : 0) << 32 | i;
    }
    if (any) {
        qsort(triangles, count, sizeof *triangles, by_piece);
    }
    for (size_t first = 0, end = 0; any && first < count; first = end) {
        while (end < count && triangles[end] >> 32 == triangles[first] >> 32) {
            end++;
        }
        add_piece(world, object, triangles + first, end - first);
    }
    SL_APPEND(error, world->pieces, (sl_mesh_piece){0});
    free(triangles);
}

void sl_add_by_material(sl_world_file *world, const sl_materials *materials, sl_object object) {
    sl_draft *draft = world->draft;
    if (!materials->chosen || !object.surfaces) {
        sl_draft_add_object(draft, &object);
        return;
    }
    char key[80];
    snprintf(key, sizeof key, "%d %p %p", materials->pattern_list,
             (const void *)object.mesh.indices, (const void *)object.surfaces);
    if (sl_names_find(&world->splits, key) == SL_NONE) {
        sl_names_set(&draft->error, &world->splits, key, (int32_t)world->pieces.count);
        split(world, materials, &object);
    }
    if (!sl_ok(&draft->error)) {
        return;
    }
    const sl_mesh_piece *piece = &world->pieces.items[sl_names_find(&world->splits, key)];
    if (piece->triangle_count == 0) {
        sl_draft_add_object(draft, &object);
    }
    for (; piece->triangle_count > 0; piece++) {
        object.mesh.indices = piece->indices;
        object.mesh.triangle_count = piece->triangle_count;
        object.surfaces = piece->surfaces;
        object.translucent = piece->translucent;
        object.surface = piece->surface;
        sl_draft_add_object(draft, &object);
        object.brushes = (sl_brushes){0}; /* They stay with the first piece. */
    }
}
