/* Reading the files that a world file names. Each is read once, however often it is placed. */
#include "world_file.h"

#include "common/input.h"
#include "ff7/ff7.h"
#include "readers.h"
#include "terrain/height_map.h"

#include <string.h>

static void adopt_layers(sl_draft *draft, sl_draft *file) {
    uint32_t masks[SL_LAYER_COUNT] = {0};
    for (int bit = 0; bit < SL_LAYER_COUNT && file->scene.layer_names[bit]; bit++) {
        masks[bit] = sl_draft_layer(draft, file->scene.layer_names[bit]);
    }
    for (size_t i = 0; i < file->objects.count; i++) {
        uint32_t own = file->objects.items[i].layers;
        file->objects.items[i].layers = 0;
        for (int bit = 0; bit < SL_LAYER_COUNT; bit++) {
            file->objects.items[i].layers |= own >> bit & 1 ? masks[bit] : 0;
        }
    }
}

static const uint16_t *renumber(sl_draft *draft, const sl_object *object, const uint16_t *indices) {
    uint16_t *surfaces = sl_draft_allocate(draft, object->mesh.triangle_count, sizeof *surfaces);
    for (size_t i = 0; surfaces && i < object->mesh.triangle_count; i++) {
        surfaces[i] = indices[object->surfaces[i]];
    }
    return surfaces;
}

static void adopt_surfaces(sl_draft *draft, sl_draft *file) {
    uint16_t *indices = sl_draft_allocate(draft, file->surface_names.count, sizeof *indices);
    bool same = true;
    for (size_t i = 0; indices && i < file->surface_names.count; i++) {
        indices[i] = sl_draft_surface(draft, file->surface_names.items[i]);
        same &= indices[i] == i;
    }
    sl_names first_users = {0}; /* Of each array, which a shared mesh's objects go on sharing. */
    for (size_t i = 0; !same && i < file->objects.count && sl_ok(&draft->error); i++) {
        sl_object *object = &file->objects.items[i];
        object->surface = indices[object->surface];
        char key[48];
        snprintf(key, sizeof key, "%p %zu", (const void *)object->surfaces,
                 object->mesh.triangle_count);
        int32_t first = sl_names_find(&first_users, key);
        if (first != SL_NONE) {
            object->surfaces = file->objects.items[first].surfaces;
        } else if (object->surfaces) {
            object->surfaces = renumber(draft, object, indices);
            sl_names_set(&draft->error, &first_users, key, (int32_t)i);
        }
    }
    sl_names_clear(&first_users);
}

static const char *read_name(const sl_json *entry, const char *key) {
    return sl_path_with_slashes(entry->draft, sl_json_string(entry, key, ""));
}

static sl_height_map read_height_map(const sl_json *entry, const sl_format *format) {
    sl_json node = sl_json_member(entry, "height_map");
    sl_json_require(&node, NULL);
    sl_json_check_keys(&node, "spacing scale hole_value holes columns byte_order");
    sl_json_require(&node, "spacing");
    sl_json_require(&node, "scale");
    sl_height_map map = {
        .scale = sl_json_number(&node, "scale", 1),
        .hole_value = format->read == sl_float_heights_read
                          ? sl_json_number(&node, "hole_value", NAN)
                          : sl_json_whole(&node, "hole_value", 0, UINT16_MAX, NAN),
        .holes_path = sl_json_has(&node, "holes")
                          ? sl_path_beside(entry->draft, read_name(&node, "holes"))
                          : NULL,
        .columns = (size_t)sl_json_whole(&node, "columns", 2, SL_MAX_SAMPLES, 0),
        .big_endian = sl_json_choice(&node, "byte_order", "little big", 0) == 1,
        .order_stated = sl_json_has(&node, "byte_order"),
    };
    if (json_is_array(sl_json_member(&node, "spacing").value)) {
        sl_json_numbers(&node, "spacing", map.spacing, 2);
    } else {
        map.spacing[0] = map.spacing[1] = sl_json_number(&node, "spacing", 1);
    }
    if (map.spacing[0] <= 0 || map.spacing[1] <= 0) {
        sl_json_fail(&node, "spacing", SL_INVALID, "must be more than 0");
    }
    return map;
}

static const sl_format *read_format(const sl_json *entry, const char *key) {
    sl_json path = sl_json_member(entry, key);
    const sl_format *format =
        sl_format_of(&entry->draft->error, sl_json_string(&path, NULL, ""), sl_json_source(&path));
    if (!format) {
        return NULL;
    }
    bool is_main = strcmp(key, "path") == 0;
    if (format->kind == SL_FORMAT_WORLD) {
        sl_json_fail(&path, NULL, SL_UNSUPPORTED, "a world file cannot include another");
    } else if (is_main && format->kind == SL_FORMAT_GAME && sl_json_has(entry, "winding")) {
        sl_json_fail(entry, "winding", SL_INVALID, "a %s file has its game's winding",
                     format->extension);
    } else if (is_main && format->kind != SL_FORMAT_HEIGHTS && sl_json_has(entry, "height_map")) {
        sl_json_fail(entry, "height_map", SL_INVALID, "a %s file is no height map",
                     format->extension);
    }
    return sl_ok(&entry->draft->error) ? format : NULL;
}

static const sl_draft *read_file(sl_world_file *world, const sl_json *entry, const char *name,
                                 const sl_format *format, bool clockwise,
                                 const sl_height_map *heights) {
    sl_draft *draft = world->draft;
    sl_read_options options = draft->options;
    options.up_stated = false;
    options.tolerance = 0;
    options.clockwise = clockwise;
    sl_draft *file = sl_draft_create(sl_path_beside(draft, name), name, &options);
    if (!sl_allocated(&draft->error, file != NULL)) {
        return NULL;
    }
    file->next = draft->next;
    draft->next = file;
    file->height_map = heights;
    file->story_state = sl_ff7_read_story_state(entry);
    sl_format_read(format, file);
    file->height_map = NULL;
    if (!sl_ok(&file->error)) {
        sl_json_fail(entry, NULL, file->error.status, "%s", file->error.message);
        return NULL;
    }
    draft->has_mesh_files |= file->has_mesh_files;
    adopt_layers(draft, file);
    adopt_surfaces(draft, file);
    draft->scene.tolerance = fmaxf(draft->scene.tolerance, file->scene.tolerance);
    for (size_t i = 0; i < file->warnings.count; i++) {
        sl_draft_warn(draft, draft->scene.source, "%s", file->warnings.items[i]);
    }
    return file;
}

sl_included_file sl_include_file(sl_world_file *world, const sl_json *entry, const char *key) {
    sl_draft *draft = world->draft;
    const sl_format *format = sl_json_require(entry, key) ? read_format(entry, key) : NULL;
    if (!format) {
        return (sl_included_file){0};
    }
    const char *name = read_name(entry, key);
    bool clockwise = sl_read_clockwise(entry, world->clockwise);
    sl_height_map heights =
        format->kind == SL_FORMAT_HEIGHTS ? read_height_map(entry, format) : (sl_height_map){0};
    const char *identity = sl_draft_text(
        draft, "%d %d %a %a %a %a %zu %d %zu %s%s", sl_ff7_read_story_state(entry), clockwise,
        heights.spacing[0], heights.spacing[1], heights.scale, heights.hole_value, heights.columns,
        heights.big_endian, strlen(name), name, heights.holes_path ? heights.holes_path : "");
    int32_t known = sl_names_find(&world->paths, identity);
    if (known != SL_NONE) {
        return world->included.items[known];
    }
    const sl_draft *read =
        sl_ok(&draft->error) ? read_file(world, entry, name, format, clockwise, &heights) : NULL;
    if (!read) {
        return (sl_included_file){0};
    }
    sl_included_file file = {&read->scene,          format->kind == SL_FORMAT_MESH,
                             read->metres_per_unit, read->upright_turn,
                             read->is_navmesh,      read->has_mesh_files};
    if (SL_APPEND(&draft->error, world->included, file)) {
        sl_names_set(&draft->error, &world->paths, identity, (int32_t)world->included.count - 1);
    }
    return file;
}
