/* Flags, layers, surfaces and links, which are spelled alike on a part and in an override. */
#include "world_file.h"

#include "common/roles.h"

#include <fnmatch.h>
#include <string.h>

enum {
    SEVERAL_CLUSTERS = -2,
    CLUSTER_KEY_BYTES = SL_MAX_NAME_BYTES + 16,
};

static const char *cluster_key(char key[CLUSTER_KEY_BYTES], int32_t system, const char *name) {
    snprintf(key, CLUSTER_KEY_BYTES, "%d %s", system, name ? name : "");
    return key;
}

void sl_name_clusters(sl_world_file *world) {
    sl_draft *draft = world->draft;
    for (size_t i = 0; i < draft->clusters.count && sl_ok(&draft->error); i++) {
        char key[CLUSTER_KEY_BYTES];
        cluster_key(key, draft->clusters.items[i].system, draft->clusters.items[i].name);
        bool repeated = sl_names_find(&world->clusters, key) != SL_NONE;
        sl_names_set(&draft->error, &world->clusters, key,
                     repeated ? SEVERAL_CLUSTERS : (int32_t)i);
    }
}

static void read_clusters(sl_world_file *world, const sl_json *entry, int32_t system,
                          int32_t *clusters, size_t count) {
    sl_json list = sl_json_member(entry, "clusters");
    for (size_t i = 0; i < count; i++) {
        char key[CLUSTER_KEY_BYTES];
        sl_json item = sl_json_item(&list, i);
        const char *name = sl_json_string(&item, NULL, "");
        clusters[i] = sl_names_find(&world->clusters, cluster_key(key, system, name));
        if (clusters[i] < 0) {
            sl_json_fail(&item, NULL, SL_INVALID, "its system has %s cluster named \"%.100s\"",
                         clusters[i] == SL_NONE ? "no" : "more than one", name);
        }
    }
}

static void read_flag(const sl_json *entry, const char *key, uint32_t *flags, uint32_t flag) {
    *flags = sl_json_bool(entry, key, *flags & flag) ? *flags | flag : *flags & ~flag;
}

/* Layers must be declared, so that a mistyped one cannot drop an object from a query. */
static uint32_t read_layers(const sl_json *entry) {
    sl_json list = sl_json_member(entry, "layers");
    uint32_t layers = 0;
    for (size_t i = 0; i < sl_json_length(&list, NULL, SL_LAYER_COUNT); i++) {
        sl_json item = sl_json_item(&list, i);
        const char *name = sl_json_string(&item, NULL, "");
        uint32_t layer = strcmp(name, SL_DEFAULT_NAME) == 0
                             ? sl_draft_layer(entry->draft, name)
                             : sl_draft_find_layer(entry->draft, name);
        if (layer == 0) {
            sl_json_fail(&item, NULL, SL_INVALID, "\"%.100s\" is not in the world's \"layers\"",
                         name);
        }
        layers |= layer;
    }
    if (layers == 0) {
        sl_json_fail(&list, NULL, SL_INVALID, "needs at least one layer");
    }
    return layers;
}

void sl_edit_object(sl_world_file *world, const sl_json *entry, sl_object *object) {
    static const uint32_t role_flags[] = {SL_OBJECT_SOLID, SL_OBJECT_WALK, 0};
    int role = sl_json_choice(entry, "role", "solid walk marker", SL_NONE);
    if (role != SL_NONE) {
        object->flags =
            role_flags[role] | (object->flags & ~(uint32_t)(SL_OBJECT_SOLID | SL_OBJECT_HIDDEN));
    }
    read_flag(entry, "blocks_sight", &object->flags, SL_OBJECT_BLOCKS_SIGHT);
    read_flag(entry, "blocks_movement", &object->flags, SL_OBJECT_BLOCKS_MOVEMENT);
    read_flag(entry, "ground", &object->flags, SL_OBJECT_GROUND);
    read_flag(entry, "hidden", &object->flags, SL_OBJECT_HIDDEN);
    read_flag(entry, "unclustered", &object->flags, SL_OBJECT_UNCLUSTERED);
    read_flag(entry, "movable", &object->flags, SL_OBJECT_MOVABLE);
    read_flag(entry, "two_sided", &object->flags, SL_OBJECT_TWO_SIDED);
    if (sl_json_has(entry, "ground_of")) {
        object->ground_of =
            (sl_optional_index){true, sl_find_system(world, entry, "ground_of", "")};
    }
    if (sl_json_has(entry, "layers")) {
        object->layers = read_layers(entry);
    }
    if (sl_json_has(entry, "surface")) {
        object->surface = sl_draft_surface(world->draft, sl_json_string(entry, "surface", ""));
        object->surfaces = NULL;
    }
    size_t count = sl_json_length(entry, "clusters", SL_MAX_CLUSTERS);
    if (sl_json_has(entry, "clusters") && sl_spend_edits(world, entry, count)) {
        int32_t *clusters = sl_draft_allocate(world->draft, count, sizeof *clusters);
        read_clusters(world, entry, object->system, clusters, clusters ? count : 0);
        object->clusters = clusters;
        object->cluster_count = count;
    }
}

void sl_edit_cluster(const sl_json *entry, sl_cluster *cluster) {
    read_flag(entry, "parent_visible", &cluster->flags, SL_CLUSTER_PARENT_VISIBLE);
    read_flag(entry, "visible_from_parent", &cluster->flags, SL_CLUSTER_VISIBLE_FROM_PARENT);
}

void sl_edit_portal(sl_world_file *world, const sl_json *entry, sl_portal *portal) {
    read_flag(entry, "door", &portal->flags, SL_PORTAL_DOOR);
    read_flag(entry, "keep_winding", &portal->flags, SL_PORTAL_KEEP_WINDING);
    if (sl_json_has(entry, "clusters")) {
        if (sl_json_length(entry, "clusters", SIZE_MAX) != 2) {
            sl_json_fail(entry, "clusters", SL_INVALID, "must name two clusters");
        }
        read_clusters(world, entry, portal->system, portal->clusters, 2);
        portal->clusters_stated = true;
    }
}

static bool matches(const char *pattern, const sl_placed_file *placed, const char *name) {
    return fnmatch(pattern, name ? name + placed->prefix_length : "", 0) == 0;
}

/* Each of these three returns whether any part matched. */

static bool edit_objects(sl_world_file *world, const sl_json *entry, const sl_placed_file *placed,
                         const char *pattern) {
    bool matched = false;
    for (size_t i = placed->objects.first;
         i < placed->objects.end && sl_spend_edits(world, entry, 1); i++) {
        if (matches(pattern, placed, world->draft->objects.items[i].name)) {
            sl_edit_object(world, entry, &world->draft->objects.items[i]);
            matched = true;
        }
    }
    return matched;
}

static bool edit_clusters(sl_world_file *world, const sl_json *entry, const sl_placed_file *placed,
                          const char *pattern) {
    bool matched = false;
    for (size_t i = placed->clusters.first;
         i < placed->clusters.end && sl_spend_edits(world, entry, 1); i++) {
        if (matches(pattern, placed, world->draft->clusters.items[i].name)) {
            sl_edit_cluster(entry, &world->draft->clusters.items[i]);
            matched = true;
        }
    }
    return matched;
}

static bool edit_portals(sl_world_file *world, const sl_json *entry, const sl_placed_file *placed,
                         const char *pattern) {
    bool matched = false;
    for (size_t i = placed->portals.first;
         i < placed->portals.end && sl_spend_edits(world, entry, 1); i++) {
        if (matches(pattern, placed, world->draft->portals.items[i].name)) {
            sl_edit_portal(world, entry, &world->draft->portals.items[i]);
            matched = true;
        }
    }
    return matched;
}

static void apply_override(sl_world_file *world, const sl_json *override,
                           const sl_placed_file *placed) {
    static const struct {
        const char *selector;
        const char *keys;
        bool (*edit)(sl_world_file *, const sl_json *, const sl_placed_file *, const char *);
    } kinds[] = {
        {"object", "object " SL_OBJECT_KEYS, edit_objects},
        {"cluster", "cluster " SL_CLUSTER_KEYS, edit_clusters},
        {"portal", "portal " SL_PORTAL_KEYS, edit_portals},
    };
    for (size_t i = 0; i < sizeof kinds / sizeof kinds[0]; i++) {
        const char *pattern = sl_json_string(override, kinds[i].selector, NULL);
        if (pattern) {
            if (sl_json_check_keys(override, kinds[i].keys) &&
                !kinds[i].edit(world, override, placed, pattern)) {
                sl_draft_warn(world->draft, sl_json_source(override), "\"%.100s\" matches no %s",
                              pattern, kinds[i].selector);
            }
            return;
        }
    }
    sl_json_fail(override, NULL, SL_INVALID,
                 "needs a name pattern under \"object\", \"cluster\" or \"portal\"");
}

void sl_edit_file(sl_world_file *world, const sl_json *entry, const sl_placed_file *placed) {
    edit_objects(world, entry, placed, "*");
    sl_json list = sl_json_member(entry, "overrides");
    for (size_t i = 0; i < sl_json_length(&list, NULL, SIZE_MAX); i++) {
        sl_json override = sl_json_item(&list, i);
        apply_override(world, &override, placed);
    }
}
