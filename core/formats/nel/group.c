/* NeL instance groups (.ig). Every instance becomes an object, so indices are the file's. */
#include "readers.h"

#include "appearance.h"
#include "common/input.h"
#include "math/placement.h"
#include "shape.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    MAX_FILE_MEBIBYTES = 256
};

typedef struct nel_instance {
    const char *shape_name;
    const char *name;
    bool visible;
    bool added; /* To the scene, by the engine. */
    const int32_t *clusters;
    size_t cluster_count;
    sl_placement placement; /* Within its parent, until the parents are applied. */
    int32_t parent;
    size_t parent_offset;
} nel_instance;

typedef struct group_reader {
    sl_draft *draft;
    sl_cursor cursor;
    SL_ARRAY(sl_box) cluster_boxes;
    SL_ARRAY(nel_instance) instances;
} group_reader;

static const char *read_name(group_reader *reader) {
    sl_nel_string name = sl_nel_name(&reader->cursor);
    return sl_draft_text(reader->draft, "%.*s", name.length, name.bytes);
}

static const char *source_of(sl_draft *draft, const char *kind, size_t index) {
    return sl_draft_text(draft, "%s: %s %zu", draft->scene.source, kind, index);
}

static void read_cluster(group_reader *reader) {
    sl_draft *draft = reader->draft;
    sl_cursor *cursor = &reader->cursor;
    sl_cluster cluster = {.source = source_of(draft, "cluster", draft->clusters.count)};
    uint32_t version = sl_nel_version(cursor, "cluster", 3);
    cluster.name = version >= 1 ? read_name(reader) : "";
    cluster.plane_count = sl_cursor_count(cursor, 16);
    double *planes = sl_draft_allocate(draft, 4 * cluster.plane_count, sizeof *planes);
    for (size_t i = 0; planes && i < 4 * cluster.plane_count; i++) {
        planes[i] = sl_cursor_f32(cursor);
    }
    cluster.planes = planes;
    sl_box box = sl_nel_box(cursor);
    cluster.flags |= sl_cursor_u8(cursor) ? SL_CLUSTER_PARENT_VISIBLE : 0;
    cluster.flags |= sl_cursor_u8(cursor) ? SL_CLUSTER_VISIBLE_FROM_PARENT : 0;
    if (version >= 2) { /* The rest is about sound. */
        sl_nel_skip_list(cursor, 1);
        sl_nel_skip_list(cursor, 1);
    }
    sl_cursor_take(cursor, version >= 3 ? 2 : 0);
    SL_APPEND(&draft->error, reader->cluster_boxes, box);
    sl_draft_add_cluster(draft, &cluster);
}

static void read_portal(group_reader *reader) {
    sl_draft *draft = reader->draft;
    sl_cursor *cursor = &reader->cursor;
    uint32_t version = sl_nel_version(cursor, "portal", 1);
    size_t count = sl_cursor_count(cursor, 12);
    float *vertices = sl_draft_allocate(draft, 3 * count, sizeof *vertices);
    for (size_t i = 0; vertices && i < 3 * count; i++) {
        vertices[i] = sl_cursor_f32(cursor);
    }
    const char *name = read_name(reader);
    if (version >= 1) { /* How it muffles sound. */
        sl_nel_skip_list(cursor, 1);
        sl_nel_skip_list(cursor, 1);
    }
    sl_draft_add_portal(draft,
                        &(sl_portal){.name = name,
                                     .source = source_of(draft, "portal", draft->portals.count),
                                     .flags = SL_PORTAL_KEEP_WINDING | (*name ? SL_PORTAL_DOOR : 0),
                                     .mesh = {.vertices = vertices, .vertex_count = count},
                                     .clusters_stated = true,
                                     .clusters = {SL_NONE, SL_NONE}});
}

/* A portal joins the first two clusters that list it. */
static void read_cluster_portals(group_reader *reader, int32_t cluster) {
    sl_draft *draft = reader->draft;
    SL_NEL_EACH(&reader->cursor, left) {
        uint32_t index = sl_cursor_u32(&reader->cursor);
        if (index >= draft->portals.count) {
            sl_cursor_fail(&reader->cursor, SL_INVALID, "cluster %d lists portal %d of %zu",
                           cluster, (int32_t)index, draft->portals.count);
            return;
        }
        sl_portal *portal = &draft->portals.items[index];
        if (portal->clusters[0] == SL_NONE || portal->clusters[0] == cluster) {
            portal->clusters[0] = cluster;
        } else if (portal->clusters[1] == SL_NONE || portal->clusters[1] == cluster) {
            portal->clusters[1] = cluster;
        } else {
            sl_draft_warn(draft, portal->source, "joins clusters %d and %d, so not %d as well",
                          portal->clusters[0], portal->clusters[1], cluster);
        }
    }
}

static void read_instance_clusters(group_reader *reader, nel_instance *instance) {
    sl_draft *draft = reader->draft;
    size_t count = sl_cursor_count(&reader->cursor, 4);
    int32_t *clusters = sl_draft_allocate(draft, count, sizeof *clusters);
    for (size_t i = 0; clusters && i < count; i++) {
        uint32_t cluster = sl_cursor_u32(&reader->cursor);
        if (cluster < draft->clusters.count) {
            clusters[instance->cluster_count++] = (int32_t)cluster;
        } else {
            sl_draft_warn(draft, draft->scene.source,
                          "instance %zu lists cluster %u of %zu, which is ignored",
                          reader->instances.count, cluster, draft->clusters.count);
        }
    }
    instance->clusters = clusters;
}

static void read_instance(group_reader *reader) {
    sl_cursor *cursor = &reader->cursor;
    nel_instance instance = {0};
    uint32_t version = sl_nel_version(cursor, "instance", 7);
    instance.visible = version < 7 || sl_cursor_u8(cursor);
    /* Shadows and lighting. */
    sl_cursor_take(cursor, (version >= 3) * 6U + (version >= 4) + (version >= 5) + (version >= 6));
    instance.name = version >= 2 ? read_name(reader) : "";
    instance.added = version < 2 || !sl_cursor_u8(cursor);
    if (version >= 1) {
        read_instance_clusters(reader, &instance);
    }
    instance.shape_name = read_name(reader);
    sl_vec3 position = sl_cursor_vec3(cursor);
    double rotation[4];
    for (int i = 0; i < 4; i++) {
        rotation[i] = sl_cursor_f32(cursor);
    }
    instance.placement = sl_placement_from_parts(position, rotation, sl_cursor_vec3(cursor));
    instance.parent_offset = cursor->offset;
    instance.parent = sl_cursor_i32(cursor);
    if (reader->instances.count == SL_MAX_OBJECTS) {
        sl_cursor_fail(cursor, SL_LIMIT, "a world may have at most %d objects", SL_MAX_OBJECTS);
    }
    SL_APPEND(cursor->error, reader->instances, instance);
}

static void read_group(group_reader *reader) {
    sl_cursor *cursor = &reader->cursor;
    const uint8_t *magic = sl_cursor_take(cursor, 4);
    if (magic && memcmp(magic, "GRPT", 4) != 0) {
        sl_cursor_fail(cursor, SL_INVALID, "not a NeL instance group, which begins with \"GRPT\"");
    }
    uint32_t version = sl_nel_version(cursor, "instance group", 5);
    sl_cursor_take(cursor, version >= 5);
    if (version >= 4) {
        sl_nel_skip_surface_light(cursor);
    }
    if (version >= 3) {
        sl_nel_skip_lights(cursor);
    }
    sl_cursor_take(cursor, version >= 2 ? 12 : 0); /* A position that the engine never applies. */
    if (version >= 1) {
        SL_NEL_EACH(cursor, left) {
            read_cluster(reader);
        }
        SL_NEL_EACH(cursor, left) {
            read_portal(reader);
        }
    }
    for (size_t i = 0; i < reader->draft->clusters.count; i++) {
        read_cluster_portals(reader, (int32_t)i);
    }
    SL_NEL_EACH(cursor, left) {
        read_instance(reader);
    }
    if (cursor->offset < cursor->size) {
        cursor->field_offset = cursor->offset;
        sl_cursor_fail(cursor, SL_INVALID, "the last instance is followed by %zu byte%s",
                       cursor->size - cursor->offset, sl_plural(cursor->size - cursor->offset));
    }
}

/* A parent may come later in the file. An instance that has been placed forgets its parent, so
 * each is climbed past once, and a climb longer than the list has met a cycle. */
static void apply_parents(group_reader *reader) {
    nel_instance *instances = reader->instances.items;
    size_t count = reader->instances.count;
    size_t *chain = sl_draft_allocate(reader->draft, count, sizeof *chain);
    for (size_t i = 0; chain && i < count; i++) {
        size_t length = 0;
        for (size_t at = i; instances[at].parent != SL_NONE; at = (size_t)instances[at].parent) {
            if ((size_t)instances[at].parent >= count || length == count) {
                reader->cursor.field_offset = instances[at].parent_offset;
                sl_cursor_fail(&reader->cursor, SL_INVALID, "instance %zu has parent %d, which %s",
                               at, instances[at].parent,
                               length == count ? "makes a cycle" : "does not exist");
                return;
            }
            chain[length++] = at;
        }
        while (length > 0) {
            nel_instance *child = &instances[chain[--length]];
            child->placement = sl_placement_compose(instances[child->parent].placement.rows,
                                                    child->placement.rows);
            child->parent = SL_NONE;
        }
    }
}

/* The box of the instance's clusters, or with none the point where it stands. */
static sl_box stand_in_box(const group_reader *reader, const nel_instance *instance,
                           size_t cluster_count) {
    sl_box box;
    sl_vec3_store(box.min, sl_placement_point(&instance->placement, (sl_vec3){0, 0, 0}));
    memcpy(box.max, box.min, sizeof box.max);
    for (size_t i = 0; i < cluster_count; i++) {
        const sl_box *cluster = &reader->cluster_boxes.items[instance->clusters[i]];
        for (int axis = 0; axis < 3; axis++) {
            box.min[axis] = i ? fminf(box.min[axis], cluster->min[axis]) : cluster->min[axis];
            box.max[axis] = i ? fmaxf(box.max[axis], cluster->max[axis]) : cluster->max[axis];
        }
    }
    return box;
}

/* `shape` is NULL for an instance that the engine would not create. */
static void add_object(group_reader *reader, size_t index, const sl_nel_shape *shape) {
    sl_draft *draft = reader->draft;
    const nel_instance *instance = &reader->instances.items[index];
    sl_object object = {.name = *instance->name ? instance->name : instance->shape_name,
                        .source = source_of(draft, "instance", index),
                        .flags = shape && instance->visible ? 0 : SL_OBJECT_HIDDEN,
                        .layers = sl_draft_layer(draft, SL_DEFAULT_NAME),
                        .surface = sl_draft_surface(draft, SL_DEFAULT_NAME),
                        .clusters = instance->clusters,
                        .cluster_count = instance->cluster_count};
    if (!shape || shape->kind == SL_NEL_SHAPE_UNKNOWN) {
        object.box = stand_in_box(reader, instance, shape ? instance->cluster_count : 0);
    } else {
        object.placement = sl_draft_copy(draft, instance->placement.rows, 12, sizeof(double));
        object.flags |= shape->kind == SL_NEL_SHAPE_SOLID ? SL_OBJECT_SOLID : 0;
        object.box = shape->box;
        object.mesh = shape->mesh;
        object.translucent = shape->translucent;
        if (shape->water.triangle_count > 0) {
            sl_draft_add_volume(draft, &(sl_volume){.name = object.name,
                                                    .source = object.source,
                                                    .placement = object.placement,
                                                    .kind = SL_VOLUME_WATER,
                                                    .mesh = shape->water});
        }
    }
    sl_draft_add_object(draft, &object);
}

static bool needs_shape(const nel_instance *instance) {
    const char *extension = strrchr(instance->shape_name, '.');
    return instance->added && *instance->shape_name &&
           !(extension && strcasecmp(extension, ".pacs_prim") == 0);
}

static void add_objects(group_reader *reader) {
    sl_draft *draft = reader->draft;
    sl_nel_library library;
    sl_nel_library_open(&library, draft);
    size_t missing_count = 0;
    const char *first_missing = "";
    for (size_t i = 0; i < reader->instances.count && sl_ok(&draft->error); i++) {
        const nel_instance *instance = &reader->instances.items[i];
        const sl_nel_shape *shape =
            needs_shape(instance) ? sl_nel_library_find(&library, instance->shape_name) : NULL;
        if (!shape && needs_shape(instance) && missing_count++ == 0) {
            first_missing = instance->shape_name;
        }
        add_object(reader, i, shape);
    }
    if (missing_count > 0) {
        sl_draft_warn(draft, draft->scene.source,
                      "hides %zu of %zu instance%s for want of a shape beside it or in ../shapes; "
                      "the first is \"%.100s\"",
                      missing_count, reader->instances.count, sl_plural(reader->instances.count),
                      first_missing);
    }
    sl_nel_library_close(&library);
}

void sl_nel_read(sl_draft *draft) {
    sl_bytes file = sl_draft_load(draft, MAX_FILE_MEBIBYTES);
    group_reader reader = {.draft = draft,
                           .cursor = {.data = file.data,
                                      .size = file.size,
                                      .source = draft->scene.source,
                                      .error = &draft->error}};
    read_group(&reader);
    apply_parents(&reader);
    if (sl_ok(&draft->error)) {
        add_objects(&reader);
    }
    free(reader.cluster_boxes.items);
    free(reader.instances.items);
    free(file.data);
}
