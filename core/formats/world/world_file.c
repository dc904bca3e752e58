/* The JSON world file, which combines files and spells out what their names cannot say. */
#include "world_file.h"

#include "common/engines.h"
#include "common/volume_meshes.h"
#include "common/walk_meshes.h"
#include "readers.h"

#include <stdlib.h>

enum {
    VERSION = 1,
    MAX_FILES = 1 << 16,
    MAX_EDITS = 1 << 26,
};

bool sl_spend_edits(sl_world_file *world, const sl_json *entry, size_t edits) {
    if (edits > world->edits_left) {
        sl_json_fail(entry, NULL, SL_LIMIT,
                     "overrides and cluster lists, times the parts they apply to, exceed %d",
                     MAX_EDITS);
        return false;
    }
    world->edits_left -= edits;
    return sl_ok(&world->draft->error);
}

static void read_each(sl_world_file *world, const sl_json *root, const char *key, size_t limit,
                      void (*read)(sl_world_file *world, const sl_json *entry)) {
    sl_json list = sl_json_member(root, key);
    for (size_t i = 0; i < sl_json_length(&list, NULL, limit); i++) {
        sl_json entry = sl_json_item(&list, i);
        read(world, &entry);
    }
}

static void declare_layer(sl_world_file *world, const sl_json *entry) {
    if (sl_draft_layer(world->draft, sl_json_string(entry, NULL, "")) != 1U << entry->index) {
        sl_json_fail(entry, NULL, SL_INVALID, "the layer is listed twice");
    }
}

static void declare_surface(sl_world_file *world, const sl_json *entry) {
    if (sl_draft_surface(world->draft, sl_json_string(entry, NULL, "")) != entry->index) {
        sl_json_fail(entry, NULL, SL_INVALID, "the surface is listed twice");
    }
}

static void move_clusters(sl_world_file *world, const sl_json *entry) {
    sl_move_clusters(world, entry, &world->placed.items[entry->index]);
}

static void edit_file(sl_world_file *world, const sl_json *entry) {
    const sl_placed_file *placed = &world->placed.items[entry->index];
    sl_edit_file(world, entry, placed);
    sl_settle_ground(world->draft, placed->objects.first, placed->objects.end, placed->prefix);
    size_t first = world->draft->volumes.count;
    sl_settle_volumes(world->draft, placed->objects.first, placed->objects.end);
    sl_part_range of_meshes = {first, world->draft->volumes.count};
    sl_override_volumes(world, entry, placed, of_meshes);
    sl_name_placed_rows(world, placed, of_meshes);
}

/* The version comes first, since a later one explains any key that is unknown. */
static bool check_root(const sl_json *root) {
    if (json_is_object(root->value)) {
        double version = sl_json_number(root, "version", VERSION);
        if (version != VERSION) {
            sl_json_fail(root, "version", SL_UNSUPPORTED, "is %g, but this program reads only %d",
                         version, VERSION);
        } else if (!sl_json_has(root, "version")) {
            sl_json_fail(root, NULL, SL_INVALID, "a world file needs \"version\": %d", VERSION);
        }
    }
    return sl_json_check_keys(
        root, "version engine up winding tolerance step layers surfaces systems files "
              "clusters portals objects volumes sea_level billboards");
}

static void read_engine(sl_world_file *world, const sl_json *root) {
    sl_draft *draft = world->draft;
    sl_engine stated = (sl_engine)sl_json_choice(root, "engine", SL_ENGINE_NAMES, SL_ENGINE_NONE);
    /* A world file's placements are in its engine's coordinates, so a flag cannot change that. */
    world->engine = sl_json_has(root, "engine") ? stated : draft->options.engine;
    if (!world->engine) {
        return;
    }
    sl_axis up = sl_engine_up(world->engine);
    if (world->up_stated && draft->scene.up != up) {
        sl_json_fail(root, NULL, SL_INVALID, "its engine has %s up, but another axis is stated",
                     up == SL_AXIS_Y ? "y" : "z");
    }
    world->up_stated = true;
    draft->scene.up = up;
    draft->scene.tolerance = sl_engine_tolerance(world->engine);
}

static void read_world(sl_world_file *world, const sl_json *root) {
    sl_draft *draft = world->draft;
    const sl_read_options *options = &draft->options;
    sl_axis up = sl_read_up(root, draft->scene.up);
    draft->scene.up = options->up_stated ? options->up : up;
    world->up_stated = options->up_stated || sl_json_has(root, "up");
    world->clockwise = sl_read_clockwise(root, false) || options->clockwise;
    read_engine(world, root);

    read_each(world, root, "layers", SL_LAYER_COUNT, declare_layer);
    read_each(world, root, "surfaces", SL_MAX_SURFACES, declare_surface);
    sl_adopt_first_axis(world, root);
    sl_read_systems(world, root);
    read_each(world, root, "files", MAX_FILES, sl_read_files_of);
    read_each(world, root, "files", MAX_FILES, sl_place_file);
    read_each(world, root, "clusters", SL_MAX_CLUSTERS, sl_read_cluster);
    read_each(world, root, "files", MAX_FILES, move_clusters);
    sl_name_clusters(world, (sl_part_range){0, draft->clusters.count});
    read_each(world, root, "files", MAX_FILES, edit_file);
    read_each(world, root, "portals", SL_MAX_PORTALS, sl_read_portal);
    read_each(world, root, "objects", SL_MAX_OBJECTS, sl_read_object);
    read_each(world, root, "volumes", SL_MAX_VOLUMES, sl_read_volume);
    sl_read_sea(world, root);
    read_each(world, root, "billboards", SL_MAX_BILLBOARD_SETS, sl_read_billboard_set);

    if (sl_json_has(root, "tolerance")) {
        draft->scene.tolerance = (float)sl_json_number(root, "tolerance", 0);
        if (draft->scene.tolerance <= 0) {
            sl_json_fail(root, "tolerance", SL_INVALID, "must be more than 0");
        }
    }
    draft->scene.step = (float)sl_json_number(root, "step", draft->scene.step);
    if (draft->scene.step < 0) {
        sl_json_fail(root, "step", SL_INVALID, "must be at least 0");
    }
}

void sl_world_file_read(sl_draft *draft) {
    sl_world_file world = {.draft = draft, .edits_left = MAX_EDITS};
    sl_json root = {.draft = draft, .value = sl_json_load(draft)};
    if (check_root(&root)) {
        read_world(&world, &root);
    }
    json_decref(root.value);
    sl_names_clear(&world.systems);
    sl_names_clear(&world.clusters);
    sl_names_clear(&world.paths);
    sl_names_clear(&world.pattern_lists);
    sl_names_clear(&world.splits);
    sl_names_clear(&world.markings);
    free(world.marks.items);
    free(world.pieces.items);
    free(world.included.items);
    free(world.placed.items);
}
