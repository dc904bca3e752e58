/* A world file places each system within its parent, and a scene places it in the world. */
#include "world_file.h"

#include <string.h>

#define OUTDOORS_NAME "outdoors"
#define MAIN_NAME "main"

static int32_t add_system(sl_world_file *world, const sl_system *system) {
    int32_t index = (int32_t)world->draft->systems.count;
    sl_draft_add_system(world->draft, system);
    sl_names_set(&world->draft->error, &world->systems, system->name, index);
    return sl_ok(&world->draft->error) ? index : SL_OUTDOORS;
}

int32_t sl_find_system(sl_world_file *world, const sl_json *entry, const char *key,
                       const char *fallback) {
    const char *name = sl_json_string(entry, key, fallback);
    int32_t index = sl_names_find(&world->systems, name);
    if (index != SL_NONE || strcmp(name, OUTDOORS_NAME) == 0) {
        return index == SL_NONE ? SL_OUTDOORS : index;
    }
    if (strcmp(name, MAIN_NAME) == 0) {
        return add_system(world, &(sl_system){.name = MAIN_NAME,
                                              .source = world->draft->scene.source,
                                              .parent = SL_OUTDOORS});
    }
    sl_json_fail(entry, key, SL_INVALID, "\"%.100s\" is not in \"systems\"", name);
    return SL_OUTDOORS;
}

int32_t sl_read_system_of(sl_world_file *world, const sl_json *entry) {
    return sl_find_system(world, entry, "system", MAIN_NAME);
}

static void declare_system(sl_world_file *world, const sl_json *entry) {
    if (!sl_json_check_keys(entry, "name parent " SL_PLACEMENT_KEYS) ||
        !sl_json_require(entry, "name")) {
        return;
    }
    const char *name = sl_read_name(entry);
    if (strcmp(name, OUTDOORS_NAME) == 0 || sl_names_find(&world->systems, name) != SL_NONE) {
        sl_json_fail(entry, "name", SL_INVALID, "\"%.100s\" is already taken", name);
    }
    add_system(world, &(sl_system){.name = name,
                                   .source = sl_json_source(entry),
                                   .placement = sl_read_placement(entry)});
}

/* Climbs from each system to an ancestor that is placed, and places those between on the way
 * back down. A climb longer than the list of systems has met a cycle. */
static void place_systems(sl_draft *draft) {
    sl_system *systems = draft->systems.items;
    size_t count = draft->systems.count;
    int32_t *chain = sl_draft_allocate(draft, count, sizeof *chain);
    bool *placed = sl_draft_allocate(draft, count, sizeof *placed);
    for (size_t i = 0; i < count && sl_ok(&draft->error); i++) {
        size_t length = 0;
        for (int32_t at = (int32_t)i; at != SL_OUTDOORS && !placed[at]; at = systems[at].parent) {
            if (length == count) {
                sl_report(&draft->error, SL_INVALID, systems[at].source,
                          "the parents of \"%.100s\" form a cycle, through \"%.100s\"",
                          systems[at].name, systems[systems[at].parent].name);
                return;
            }
            chain[length++] = at;
        }
        while (length > 0) {
            sl_system *system = &systems[chain[--length]];
            placed[chain[length]] = true;
            if (system->parent != SL_OUTDOORS) {
                system->placement = sl_compose_placements(draft, systems[system->parent].placement,
                                                          system->placement);
            }
        }
    }
}

void sl_read_systems(sl_world_file *world, const sl_json *root) {
    sl_json list = sl_json_member(root, "systems");
    for (size_t i = 0; i < sl_json_length(&list, NULL, SL_MAX_SYSTEMS); i++) {
        sl_json entry = sl_json_item(&list, i);
        declare_system(world, &entry);
    }
    for (size_t i = 0; i < sl_json_length(&list, NULL, SL_MAX_SYSTEMS); i++) {
        sl_json entry = sl_json_item(&list, i);
        int32_t parent = sl_find_system(world, &entry, "parent", OUTDOORS_NAME);
        world->draft->systems.items[i].parent = parent;
    }
    place_systems(world->draft);
}
