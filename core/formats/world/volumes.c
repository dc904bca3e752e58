/* Volumes that a world file spells out, its sea, and overrides for the volumes of its files. */
#include "world_file.h"

#include <fnmatch.h>
#include <string.h>

#define VOLUME_KEYS "kind depth target keys"

static void edit_volume(const sl_json *entry, sl_volume *volume) {
    volume->kind =
        (sl_volume_kind)(SL_VOLUME_WATER + sl_json_choice(entry, "kind", "water slime lava trigger",
                                                          (int)volume->kind - SL_VOLUME_WATER));
    volume->depth = (float)sl_json_number(entry, "depth", volume->depth);
    if (sl_json_has(entry, "depth") && !(volume->depth > 0)) {
        sl_json_fail(entry, "depth", SL_INVALID, "must be more than 0");
    }
    if (sl_json_has(entry, "target")) {
        float target[3];
        sl_vec3_store(target, sl_json_vec3(entry, "target", (sl_vec3){0, 0, 0}));
        volume->target = sl_draft_copy(entry->draft, target, 3, sizeof *target);
    }
    sl_read_keys(entry, &volume->keys, &volume->key_count);
}

void sl_read_volume(sl_world_file *world, const sl_json *entry) {
    if (!sl_json_check_keys(entry, SL_PART_KEYS " box mesh " VOLUME_KEYS) ||
        !sl_json_require(entry, "kind")) {
        return;
    }
    if (sl_json_has(entry, "box") == sl_json_has(entry, "mesh")) {
        sl_json_fail(entry, NULL, SL_INVALID, "needs either \"box\" or \"mesh\"");
    }
    sl_volume volume = {.name = sl_read_name(entry),
                        .source = sl_json_source(entry),
                        .placement = sl_read_placement(entry),
                        .system = sl_read_system_of(world, entry),
                        .mesh = sl_read_box_or_mesh(world, entry)};
    edit_volume(entry, &volume);
    sl_draft_add_volume(world->draft, &volume);
}

void sl_read_sea(sl_world_file *world, const sl_json *root) {
    sl_draft *draft = world->draft;
    if (!sl_json_has(root, "sea_level")) {
        return;
    }
    const float far = SL_MAX_COORDINATE;
    double level = sl_json_number(root, "sea_level", 0);
    if (!(fabs(level) <= far / 2)) {
        sl_json_fail(root, "sea_level", SL_LIMIT, "must be within 2^29 of 0");
    }
    sl_box box = {{-far, -far, -far}, {far, far, far}};
    box.max[draft->scene.up == SL_AXIS_Y ? 1 : 2] = (float)level;
    sl_json key = sl_json_member(root, "sea_level");
    sl_draft_add_volume(draft, &(sl_volume){.name = "sea",
                                            .source = sl_json_source(&key),
                                            .system = SL_OUTDOORS,
                                            .kind = SL_VOLUME_WATER,
                                            .mesh = sl_box_mesh(draft, box)});
}

/* Returns whether any volume matched. */
static bool override_range(sl_world_file *world, const sl_json *override, sl_part_range range,
                           const char *prefix) {
    const char *pattern = sl_json_string(override, "volume", "");
    bool matched = false;
    for (size_t i = range.first; i < range.end && sl_spend_edits(world, override, 1); i++) {
        sl_volume *volume = &world->draft->volumes.items[i];
        size_t skipped = strncmp(volume->name, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0;
        if (fnmatch(pattern, volume->name + skipped, 0) == 0) {
            edit_volume(override, volume);
            matched = true;
        }
    }
    return matched;
}

void sl_override_volumes(sl_world_file *world, const sl_json *entry, const sl_placed_file *placed,
                         sl_part_range of_meshes) {
    sl_json list = sl_json_member(entry, "overrides");
    for (size_t i = 0; i < sl_json_length(&list, NULL, SIZE_MAX); i++) {
        sl_json override = sl_json_item(&list, i);
        if (!sl_json_has(&override, "volume") ||
            !sl_json_check_keys(&override, "volume " VOLUME_KEYS)) {
            continue;
        }
        bool matched = override_range(world, &override, placed->volumes, placed->prefix);
        matched |= override_range(world, &override, of_meshes, placed->prefix);
        if (!matched) {
            sl_draft_warn(world->draft, sl_json_source(&override), "\"%.100s\" matches no volume",
                          sl_json_string(&override, "volume", ""));
        }
    }
}
