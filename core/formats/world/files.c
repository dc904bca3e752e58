/* Placing other files in a world. Every placement of a file shares its meshes. */
#include "world_file.h"

#include "common/input.h"
#include "readers.h"

#include <string.h>

/* Quarter turns about X, as Blender's importers and exporters make them. */
static const double y_up_to_z_up[12] = {1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0};
static const double z_up_to_y_up[12] = {1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0};

/* One entry of "files", while its parts are copied. */
typedef struct placing {
    sl_draft *draft;
    const char *source;
    const char *prefix;
    const double *placement;
    int32_t system;
    int32_t first_cluster;
} placing;

static const sl_format *format_of(const sl_json *entry) {
    if (!sl_json_check_keys(entry, "path system prefix up winding overrides " SL_PLACEMENT_KEYS
                                   " " SL_OBJECT_KEYS) ||
        !sl_json_require(entry, "path")) {
        return NULL;
    }
    sl_json path = sl_json_member(entry, "path");
    const sl_format *format =
        sl_format_of(&entry->draft->error, sl_json_string(&path, NULL, ""), sl_json_source(&path));
    if (format && format->kind == SL_FORMAT_WORLD) {
        sl_json_fail(&path, NULL, SL_UNSUPPORTED, "a world file cannot include another");
    } else if (format && format->kind == SL_FORMAT_GAME && sl_json_has(entry, "winding")) {
        sl_json_fail(entry, "winding", SL_INVALID, "a %s file has its game's winding",
                     format->extension);
    }
    return sl_ok(&entry->draft->error) ? format : NULL;
}

void sl_adopt_first_axis(sl_world_file *world, const sl_json *root) {
    sl_json list = sl_json_member(root, "files");
    sl_json first = sl_json_item(&list, 0);
    const sl_format *format = world->up_stated ? NULL : format_of(&first);
    if (format) {
        world->draft->scene.up = sl_read_up(&first, format->up);
    }
}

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

static void adopt_surfaces(sl_draft *draft, sl_draft *file) {
    uint16_t *indices = sl_draft_allocate(draft, file->surface_names.count, sizeof *indices);
    bool same = true;
    for (size_t i = 0; indices && i < file->surface_names.count; i++) {
        indices[i] = sl_draft_surface(draft, file->surface_names.items[i]);
        same &= indices[i] == i;
    }
    for (size_t i = 0; !same && i < file->objects.count; i++) {
        sl_object *object = &file->objects.items[i];
        object->surface = indices[object->surface];
        size_t count = object->mesh.triangle_count;
        uint16_t *surfaces =
            object->surfaces ? sl_draft_allocate(draft, count, sizeof *surfaces) : NULL;
        for (size_t j = 0; surfaces && j < count; j++) {
            surfaces[j] = indices[object->surfaces[j]];
        }
        object->surfaces = surfaces;
    }
}

/* A world file written on Windows has backslashes between folders. */
static const char *read_path(const sl_json *entry) {
    const char *written = sl_json_string(entry, "path", "");
    char *path = sl_draft_copy(entry->draft, written, strlen(written) + 1, 1);
    for (char *c = path; c && *c; c++) {
        if (*c == '\\') {
            *c = '/';
        }
    }
    return path ? path : "";
}

/* Returns the file's scene in the world's layers and surfaces, or NULL after a failure. */
static const sl_scene *include(sl_world_file *world, const sl_json *entry,
                               const sl_format *format) {
    sl_draft *draft = world->draft;
    const char *name = read_path(entry);
    sl_read_options options = {.clockwise = sl_read_clockwise(entry, world->clockwise)};
    const char *key = sl_draft_text(draft, "%d %s", options.clockwise, name);
    int32_t known = sl_names_find(&world->paths, key);
    if (known != SL_NONE) {
        return world->included.items[known].scene;
    }
    int folder_length = *name == '/' ? 0 : sl_path_folder_length(draft->path);
    sl_draft *file = sl_draft_create(
        sl_draft_text(draft, "%.*s%s", folder_length, draft->path, name), name, &options);
    if (!sl_allocated(&draft->error, file != NULL)) {
        return NULL;
    }
    file->next = draft->next;
    draft->next = file;
    sl_format_read(format, file);
    if (!sl_ok(&file->error)) {
        sl_json_fail(entry, NULL, file->error.status, "%s", file->error.message);
        return NULL;
    }
    adopt_layers(draft, file);
    adopt_surfaces(draft, file);
    draft->scene.tolerance = fmaxf(draft->scene.tolerance, file->scene.tolerance);
    for (size_t i = 0; i < file->warnings.count; i++) {
        sl_draft_warn(draft, draft->scene.source, "%s", file->warnings.items[i]);
    }
    bool added =
        SL_APPEND(&draft->error, world->included, (sl_included_file){&file->scene}) &&
        sl_names_set(&draft->error, &world->paths, key, (int32_t)world->included.count - 1);
    return added ? &file->scene : NULL;
}

static void relocate(const placing *place, const char **name, const char **source,
                     const double **placement, int32_t *system) {
    if (*place->prefix) {
        *name = sl_draft_text(place->draft, "%s%s", place->prefix, *name ? *name : "");
    }
    *source = sl_draft_text(place->draft, "%s: %s", place->source, *source);
    *placement = sl_compose_placements(place->draft, place->placement, *placement);
    *system = place->system;
}

static void place_portal(const placing *place, sl_portal portal) {
    relocate(place, &portal.name, &portal.source, &portal.placement, &portal.system);
    for (int side = 0; side < 2 && portal.clusters_stated; side++) {
        portal.clusters[side] += portal.clusters[side] == SL_NONE ? 0 : place->first_cluster;
    }
    sl_draft_add_portal(place->draft, &portal);
}

static void place_object(const placing *place, sl_object object) {
    relocate(place, &object.name, &object.source, &object.placement, &object.system);
    if (object.cluster_count > 0) {
        int32_t *clusters = sl_draft_allocate(place->draft, object.cluster_count, sizeof *clusters);
        for (size_t i = 0; clusters && i < object.cluster_count; i++) {
            clusters[i] = object.clusters[i] + place->first_cluster;
        }
        object.clusters = clusters;
    }
    sl_draft_add_object(place->draft, &object);
}

static void place_parts(sl_world_file *world, const sl_json *entry, const placing *place,
                        const sl_scene *scene) {
    sl_draft *draft = place->draft;
    for (size_t i = 0; i < scene->cluster_count && sl_ok(&draft->error); i++) {
        sl_cluster cluster = scene->clusters[i];
        relocate(place, &cluster.name, &cluster.source, &cluster.placement, &cluster.system);
        sl_draft_add_cluster(draft, &cluster);
    }
    for (size_t i = 0; i < scene->portal_count && sl_ok(&draft->error); i++) {
        place_portal(place, scene->portals[i]);
    }
    for (size_t i = 0; i < scene->object_count; i++) {
        if (!sl_spend_edits(world, entry, scene->objects[i].cluster_count)) {
            return;
        }
        place_object(place, scene->objects[i]);
    }
}

static const double *read_file_placement(const sl_world_file *world, const sl_json *entry,
                                         const sl_format *format) {
    sl_axis world_up = world->draft->scene.up;
    bool follows_world = world->up_stated && format->kind == SL_FORMAT_MESH;
    sl_axis up = sl_read_up(entry, follows_world ? world_up : format->up);
    const double *turn = up == SL_AXIS_Y ? y_up_to_z_up : z_up_to_y_up;
    return sl_compose_placements(world->draft, sl_read_placement(entry),
                                 up == world_up ? NULL : turn);
}

void sl_place_file(sl_world_file *world, const sl_json *entry) {
    sl_draft *draft = world->draft;
    const sl_format *format = format_of(entry);
    if (!format) {
        return;
    }
    placing place = {.draft = draft,
                     .source = sl_json_source(entry),
                     .prefix = sl_json_string(entry, "prefix", ""),
                     .placement = read_file_placement(world, entry, format),
                     .system = sl_read_system_of(world, entry),
                     .first_cluster = (int32_t)draft->clusters.count};
    const sl_scene *scene = sl_ok(&draft->error) ? include(world, entry, format) : NULL;
    if (!scene) {
        return;
    }
    if (place.system == SL_OUTDOORS && scene->cluster_count + scene->portal_count > 0) {
        sl_json_fail(entry, "system", SL_INVALID,
                     "a file with clusters or portals cannot be outdoors");
    }
    sl_placed_file placed = {
        .clusters = {draft->clusters.count, draft->clusters.count + scene->cluster_count},
        .portals = {draft->portals.count, draft->portals.count + scene->portal_count},
        .objects = {draft->objects.count, draft->objects.count + scene->object_count},
        .prefix_length = strlen(place.prefix)};
    SL_APPEND(&draft->error, world->placed, placed);
    place_parts(world, entry, &place, scene);
}
