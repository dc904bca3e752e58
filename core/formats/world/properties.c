/* Flags, layers, surfaces and links, which are spelled alike on a part and in an override. */
#include "world_file.h"

#include "height_field.h"

#include "common/flags.h"
#include "common/roles.h"

#include <string.h>

enum {
    SEVERAL_CLUSTERS = -2,
    TRIANGLES_PER_EDIT = 8,
    CLUSTER_KEY_BYTES = SL_MAX_NAME_BYTES + 16,
};

static const char *cluster_key(char key[CLUSTER_KEY_BYTES], int32_t system, const char *name) {
    snprintf(key, CLUSTER_KEY_BYTES, "%d %s", system, name ? name : "");
    return key;
}

void sl_name_clusters(sl_world_file *world, sl_part_range range) {
    sl_draft *draft = world->draft;
    for (size_t i = range.first; i < range.end && sl_ok(&draft->error); i++) {
        char key[CLUSTER_KEY_BYTES];
        cluster_key(key, draft->clusters.items[i].system, draft->clusters.items[i].name);
        int32_t known = sl_names_find(&world->clusters, key);
        bool repeated = known != SL_NONE && known != (int32_t)i;
        sl_names_set(&draft->error, &world->clusters, key,
                     repeated ? SEVERAL_CLUSTERS : (int32_t)i);
    }
}

static void read_clusters(sl_world_file *world, const sl_json *entry, int32_t system,
                          int32_t *clusters, size_t count, bool may_be_null) {
    sl_json list = sl_json_member(entry, "clusters");
    for (size_t i = 0; i < count; i++) {
        char key[CLUSTER_KEY_BYTES];
        sl_json item = sl_json_item(&list, i);
        if (may_be_null && json_is_null(item.value)) {
            clusters[i] = SL_NONE;
            continue;
        }
        const char *name = sl_json_string(&item, NULL, "");
        clusters[i] = sl_names_find(&world->clusters, cluster_key(key, system, name));
        if (clusters[i] < 0) {
            sl_json_fail(&item, NULL, SL_INVALID, "its system has %s cluster named \"%.100s\"",
                         clusters[i] == SL_NONE ? "no" : "more than one", name);
        }
    }
}

/* Returns the flags that were stated. */
static uint32_t read_flags(const sl_json *entry, const sl_flag_key *keys, uint32_t *flags) {
    uint32_t stated = 0;
    for (; keys->key; keys++) {
        stated |= sl_json_has(entry, keys->key) ? keys->flag : 0;
        bool set = sl_json_bool(entry, keys->key, *flags & keys->flag);
        *flags = set ? *flags | keys->flag : *flags & ~keys->flag;
    }
    return stated;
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

static void mark_surface(const sl_object *object, int32_t surface, uint8_t *marks, size_t count) {
    for (size_t i = 0; i < count; i++) {
        marks[i] |= (object->surfaces ? object->surfaces[i] : object->surface) == surface;
    }
}

/* Each item is a surface's name, or the number of one of the object's triangles. */
static void read_translucent_faces(sl_world_file *world, const sl_json *entry, sl_object *object) {
    sl_json list = sl_json_member(entry, "translucent_faces");
    size_t length = sl_json_length(&list, NULL, SL_MAX_TRIANGLES);
    if (length == 0 || !sl_object_has_triangles(object)) {
        return;
    }
    /* The objects that share a mesh go on sharing it. */
    char key[128];
    snprintf(key, sizeof key, "%p %p %p %p %d %zu", (const void *)list.value,
             (const void *)object->surfaces, (const void *)object->translucent,
             (const void *)object->height_field, object->surface, object->mesh.triangle_count);
    int32_t known = sl_names_find(&world->markings, key);
    if (known != SL_NONE) {
        object->translucent = world->marks.items[known];
        return;
    }
    size_t count = sl_object_triangle_count(object);
    if (count == 0 || !sl_spend_edits(world, entry, (length + count) / TRIANGLES_PER_EDIT)) {
        return;
    }
    uint8_t *marks = object->translucent
                         ? sl_draft_copy(world->draft, object->translucent, count, 1)
                         : sl_draft_allocate(world->draft, count, 1);
    for (size_t i = 0; marks && i < length && sl_ok(&world->draft->error); i++) {
        sl_json item = sl_json_item(&list, i);
        const char *name = json_string_value(item.value);
        int32_t surface = name ? sl_names_find(&world->draft->surfaces, name) : SL_NONE;
        if (!name) {
            marks[(size_t)sl_json_whole(&item, NULL, 0, (double)count - 1, 0)] = 1;
        } else if (surface == SL_NONE) {
            sl_json_fail(&item, NULL, SL_INVALID, "there is no surface named \"%.100s\"", name);
        } else if (sl_spend_edits(world, entry, 1 + count / TRIANGLES_PER_EDIT)) {
            mark_surface(object, surface, marks, count);
        }
    }
    object->translucent = marks;
    if (SL_APPEND(&world->draft->error, world->marks, object->translucent)) {
        sl_names_set(&world->draft->error, &world->markings, key, (int32_t)world->marks.count - 1);
    }
}

void sl_edit_object(sl_world_file *world, const sl_json *entry, sl_object *object) {
    int role = sl_json_choice(entry, "role", "solid walk marker water slime lava trigger", SL_NONE);
    if (role != SL_NONE) {
        object->flags = sl_role_flags((sl_role)role) |
                        (object->flags & ~(uint32_t)(SL_OBJECT_PHYSICAL | SL_OBJECT_HIDDEN |
                                                     SL_OBJECT_VOLUME_KIND));
    }
    sl_state_opacity(object, read_flags(entry, sl_object_flag_keys, &object->flags));
    read_translucent_faces(world, entry, object);
    sl_read_keys(entry, &object->keys, &object->key_count);
    if (role != SL_NONE || sl_json_has(entry, "ground")) {
        object->flags &= ~(uint32_t)SL_OBJECT_GROUND_UNSTATED;
    }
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
        read_clusters(world, entry, object->system, clusters, clusters ? count : 0, false);
        object->clusters = clusters;
        object->cluster_count = count;
    }
}

void sl_edit_cluster(const sl_json *entry, sl_cluster *cluster) {
    read_flags(entry, sl_cluster_flag_keys, &cluster->flags);
}

void sl_edit_portal(sl_world_file *world, const sl_json *entry, sl_portal *portal) {
    read_flags(entry, sl_portal_flag_keys, &portal->flags);
    if (sl_json_has(entry, "clusters")) {
        if (sl_json_length(entry, "clusters", SIZE_MAX) != 2) {
            sl_json_fail(entry, "clusters", SL_INVALID, "must name two clusters");
        }
        read_clusters(world, entry, portal->system, portal->clusters, 2, true);
        portal->clusters_stated = true;
    }
}
