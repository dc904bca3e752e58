/* Overrides, which change the parts of a placed file whose names or materials match a pattern. */
#include "world_file.h"

#include "height_field.h"

#include "common/flags.h"
#include "common/roles.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

typedef struct named_part {
    const char *name; /* As the file has it, whatever an override has since made of it. */
    size_t index;
} named_part;

typedef struct part_kind {
    const char *selector;
    const char *keys;
    const char **(*name_of)(sl_draft *draft, size_t index);
    void (*edit)(sl_world_file *world, const sl_json *override, size_t index);
} part_kind;

static const char **object_name(sl_draft *draft, size_t index) {
    return &draft->objects.items[index].name;
}

static const char **cluster_name(sl_draft *draft, size_t index) {
    return &draft->clusters.items[index].name;
}

static const char **portal_name(sl_draft *draft, size_t index) {
    return &draft->portals.items[index].name;
}

static bool is_plain(const char *pattern) {
    return !strpbrk(pattern, "*?[\\");
}

/* Whoever gives a walk mesh flags by its own name knows what it is. */
static bool confirms_walk_mesh(const sl_json *override) {
    bool has_flags = sl_json_has(override, "ground_of");
    for (const sl_flag_key *each = sl_object_flag_keys; each->key; each++) {
        has_flags |= sl_json_has(override, each->key);
    }
    return has_flags && is_plain(sl_json_string(override, "object", "*"));
}

static void edit_object(sl_world_file *world, const sl_json *override, size_t index) {
    sl_object *object = &world->draft->objects.items[index];
    if (sl_json_has(override, "system")) {
        object->system = sl_read_system_of(world, override);
    }
    sl_edit_object(world, override, object);
    if ((object->flags & SL_OBJECT_NAMED_WALK) && confirms_walk_mesh(override)) {
        object->flags &= ~(uint32_t)SL_OBJECT_GROUND_UNSTATED;
    }
}

static void move_cluster(sl_world_file *world, const sl_json *override, size_t index) {
    if (sl_json_has(override, "system")) {
        world->draft->clusters.items[index].system = sl_read_indoor_system(world, override);
    }
}

static void edit_cluster(sl_world_file *world, const sl_json *override, size_t index) {
    sl_cluster *cluster = &world->draft->clusters.items[index];
    size_t plane_count = sl_json_length(override, "planes", SL_MAX_CLUSTER_FACES);
    if (plane_count > 0 && sl_spend_edits(world, override, 4 * plane_count)) {
        sl_read_planes(override, cluster);
    }
    sl_edit_cluster(override, cluster);
}

static void edit_portal(sl_world_file *world, const sl_json *override, size_t index) {
    sl_portal *portal = &world->draft->portals.items[index];
    if (sl_json_has(override, "system")) {
        portal->system = sl_read_indoor_system(world, override);
    }
    sl_edit_portal(world, override, portal);
}

static const part_kind objects = {"object", "object name system " SL_OBJECT_KEYS, object_name,
                                  edit_object};
static const part_kind materials = {"material", "material name system " SL_OBJECT_KEYS, object_name,
                                    edit_object};
static const part_kind clusters = {"cluster", "cluster name system planes " SL_CLUSTER_KEYS,
                                   cluster_name, edit_cluster};
static const part_kind portals = {"portal", "portal name system " SL_PORTAL_KEYS, portal_name,
                                  edit_portal};

static int by_name(const void *left, const void *right) {
    return strcmp(((const named_part *)left)->name, ((const named_part *)right)->name);
}

/* Parts of one kind, sorted by what overrides know them by. */
typedef struct part_index {
    const part_kind *kind;
    named_part *parts;
    size_t count;
    const char *prefix;
} part_index;

/* The place of the first name that is not before this one. */
static size_t find_first(const named_part *parts, size_t count, const char *name) {
    size_t low = 0;
    while (low < count) {
        size_t middle = (low + count) / 2;
        if (strcmp(parts[middle].name, name) < 0) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return low;
}

/* An exported world has an override for every part, so plain names are looked up, not scanned for.
 * Returns whether any part matched. */
static bool apply(sl_world_file *world, const sl_json *override, const part_index *index,
                  const char *new_name) {
    const part_kind *kind = index->kind;
    const named_part *parts = index->parts;
    size_t count = index->count;
    const char *pattern = sl_json_string(override, kind->selector, "");
    bool plain = is_plain(pattern);
    bool matched = false;
    for (size_t i = plain ? find_first(parts, count, pattern) : 0;
         i < count && sl_spend_edits(world, override, 1); i++) {
        if (fnmatch(pattern, parts[i].name, 0) == 0) {
            kind->edit(world, override, parts[i].index);
            if (new_name) {
                *kind->name_of(world->draft, parts[i].index) = new_name;
            }
            matched = true;
        } else if (plain) {
            break;
        }
    }
    return matched;
}

/* The faces of every material that an override names are an object of their own by now. */
static const char *material_of(const sl_draft *draft, const sl_object *object) {
    bool single = !object->surfaces && sl_object_has_triangles(object) &&
                  object->surface < draft->surface_names.count;
    return single ? draft->surface_names.items[object->surface] : NULL;
}

static part_index index_parts(sl_draft *draft, const sl_json *entry, const part_kind *kind,
                              sl_part_range range, const char *prefix) {
    part_index index = {.kind = kind, .prefix = prefix};
    if (sl_json_length(entry, "overrides", SIZE_MAX) > 0) {
        index.parts = sl_draft_allocate(draft, range.end - range.first, sizeof *index.parts);
    }
    if (!index.parts) {
        return index;
    }
    for (size_t i = range.first; i < range.end; i++) {
        const char *name = *kind->name_of(draft, i);
        name = kind == &materials ? material_of(draft, &draft->objects.items[i])
               : name             ? name + strlen(prefix)
                                  : "";
        if (name) {
            index.parts[index.count++] = (named_part){name, i};
        }
    }
    qsort(index.parts, index.count, sizeof *index.parts, by_name);
    return index;
}

/* Returns whether the override is for the index's kind of part. A pass that is not the last neither
 * renames nor warns. */
static bool try_override(sl_world_file *world, const sl_json *override, const part_index *index,
                         bool last) {
    sl_draft *draft = world->draft;
    const char *selector = index->kind->selector;
    if (!sl_json_has(override, selector) || !sl_json_check_keys(override, index->kind->keys)) {
        return false;
    }
    const char *name = last ? sl_json_string(override, "name", NULL) : NULL;
    name = name ? sl_draft_text(draft, "%s%s", index->prefix, name) : NULL;
    if (!apply(world, override, index, name) && last) {
        sl_draft_warn(draft, sl_json_source(override), "\"%.100s\" matches no %s",
                      sl_json_string(override, selector, ""), selector);
    }
    return true;
}

void sl_move_clusters(sl_world_file *world, const sl_json *entry, const sl_placed_file *placed) {
    part_kind moving = clusters;
    moving.edit = move_cluster;
    part_index index = index_parts(world->draft, entry, &moving, placed->clusters, placed->prefix);
    sl_json list = sl_json_member(entry, "overrides");
    for (size_t i = 0; i < sl_json_length(&list, NULL, SIZE_MAX); i++) {
        sl_json override = sl_json_item(&list, i);
        try_override(world, &override, &index, false);
    }
}

void sl_edit_file(sl_world_file *world, const sl_json *entry, const sl_placed_file *placed) {
    sl_draft *draft = world->draft;
    const part_index indices[] = {
        index_parts(draft, entry, &objects, placed->objects, placed->prefix),
        index_parts(draft, entry, &materials, placed->objects, placed->prefix),
        index_parts(draft, entry, &clusters, placed->clusters, placed->prefix),
        index_parts(draft, entry, &portals, placed->portals, placed->prefix),
    };
    for (size_t i = placed->objects.first;
         i < placed->objects.end && sl_spend_edits(world, entry, 1); i++) {
        sl_edit_object(world, entry, &draft->objects.items[i]);
    }
    sl_json list = sl_json_member(entry, "overrides");
    for (size_t i = 0; i < sl_json_length(&list, NULL, SIZE_MAX); i++) {
        sl_json override = sl_json_item(&list, i);
        bool known = sl_json_has(&override, "volume");
        for (size_t kind = 0; kind < sizeof indices / sizeof indices[0]; kind++) {
            known |= try_override(world, &override, &indices[kind], true);
        }
        if (!known) {
            sl_json_fail(&override, NULL, SL_INVALID,
                         "needs a name pattern under \"object\", \"material\", \"cluster\", "
                         "\"portal\" or \"volume\"");
        }
    }
}
