/* FBX 7: objects, and the connections that make them a tree of models with meshes and materials. */
#include "readers.h"

#include "geometry.h"
#include "transform.h"

#include <stdlib.h>

/* An object under its own id, or under that of an object that it is connected to. */
typedef struct entry {
    int64_t id;
    size_t order;
    const sl_fbx_record *object;
} entry;

typedef SL_ARRAY(entry) entries; /* Sorted by id, and then in the file's order. */

typedef struct entry_run {
    const entry *first, *end;
} entry_run;

typedef struct fbx_reader {
    sl_fbx_file file;
    sl_nodes tree;
    entries objects;
    entries connections;
    const sl_fbx_record *model_defaults;
    SL_ARRAY(const char *) materials; /* Of the current model. */
} fbx_reader;

static bool is(const sl_fbx_record *record, const char *name) {
    return strcmp(record->name, name) == 0;
}

static bool has_text(const sl_fbx_record *record, size_t index, const char *text) {
    return strcmp(sl_fbx_value_at(record, index).text, text) == 0;
}

static const sl_fbx_record *first_in(const fbx_reader *reader, const char *section) {
    const sl_fbx_record *record = sl_fbx_child(&reader->file.root, section);
    return record ? record->first_child : NULL;
}

static int by_id(const void *left, const void *right) {
    const entry *a = left;
    const entry *b = right;
    if (a->id != b->id) {
        return a->id < b->id ? -1 : 1;
    }
    return (a->order > b->order) - (a->order < b->order);
}

static void sort(entries *all) {
    if (all->count > 0) {
        qsort(all->items, all->count, sizeof(entry), by_id);
    }
}

static entry_run find(const entries *all, int64_t id) {
    size_t first = 0;
    for (size_t end = all->count; first < end;) {
        size_t middle = (first + end) / 2;
        if (all->items[middle].id < id) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    size_t end = first;
    while (end < all->count && all->items[end].id == id) {
        end++;
    }
    return first < end ? (entry_run){all->items + first, all->items + end} : (entry_run){0};
}

static void index_objects(fbx_reader *reader) {
    sl_draft *draft = reader->file.draft;
    if (!first_in(reader, "Objects") || !first_in(reader, "Connections")) {
        sl_report(&draft->error, SL_INVALID, draft->scene.source,
                  "has no objects or no connections; it may be cut short");
    }
    for (const sl_fbx_record *each = first_in(reader, "Objects"); each; each = each->next) {
        SL_APPEND(&draft->error, reader->objects,
                  (entry){sl_fbx_value_at(each, 0).id, reader->objects.count, each});
    }
    sort(&reader->objects);
    for (const sl_fbx_record *each = first_in(reader, "Connections"); each; each = each->next) {
        const entry *child = find(&reader->objects, sl_fbx_value_at(each, 1).id).first;
        if (child && has_text(each, 0, "OO")) {
            SL_APPEND(
                &draft->error, reader->connections,
                (entry){sl_fbx_value_at(each, 2).id, reader->connections.count, child->object});
        }
    }
    sort(&reader->connections);
}

static void read_settings(fbx_reader *reader) {
    sl_fbx_properties settings = {
        .own = sl_fbx_child(sl_fbx_child(&reader->file.root, "GlobalSettings"), "Properties70")};
    double axis = sl_fbx_number(settings, "UpAxis", 1);
    bool usual = sl_fbx_number(settings, "UpAxisSign", 1) >= 0 && axis != 0;
    sl_nodes_declare_up(&reader->tree, !usual ? 0 : axis == 2 ? 'Z' : 'Y');
    reader->file.draft->metres_per_unit = sl_fbx_number(settings, "UnitScaleFactor", 0) / 100;
    for (const sl_fbx_record *each = first_in(reader, "Definitions"); each; each = each->next) {
        if (is(each, "ObjectType") && has_text(each, 0, "Model")) {
            reader->model_defaults =
                sl_fbx_child(sl_fbx_child(each, "PropertyTemplate"), "Properties70");
        }
    }
}

static sl_node_mesh read_meshes(fbx_reader *reader, const sl_fbx_record *model, entry_run held) {
    sl_draft *draft = reader->file.draft;
    bool has_meshes = false;
    for (const entry *each = held.first; each != held.end; each++) {
        bool is_geometry = is(each->object, "Geometry");
        const char *kind = sl_fbx_value_at(each->object, 2).text;
        has_meshes |= is_geometry && strcmp(kind, "Mesh") == 0;
        if (is_geometry &&
            (strstr(kind, "Surface") || strstr(kind, "Patch") || strcmp(kind, "Nurb") == 0)) {
            sl_draft_warn(draft, draft->scene.source,
                          "the curved surface of \"%.100s\" is left out; export it as polygons",
                          sl_fbx_name(&reader->file, model));
        }
    }
    reader->materials.count = 0;
    for (const entry *each = held.first; has_meshes && each != held.end; each++) {
        if (is(each->object, "Material")) {
            SL_APPEND(&draft->error, reader->materials, sl_fbx_name(&reader->file, each->object));
        }
        if (is(each->object, "Material") || is(each->object, "Geometry")) {
            sl_nodes_add_key(&reader->tree, (uintptr_t)each->object);
        }
    }
    sl_node_mesh mesh = {0};
    if (!has_meshes || sl_nodes_find_mesh(&reader->tree, &mesh)) {
        return mesh;
    }
    for (const entry *each = held.first; each != held.end; each++) {
        if (is(each->object, "Geometry") && has_text(each->object, 2, "Mesh")) {
            sl_fbx_add_geometry(&reader->file, &reader->tree, each->object, reader->materials.items,
                                reader->materials.count);
        }
    }
    return sl_nodes_keep_mesh(&reader->tree);
}

/* The format's own properties begin with capitals, and those that mean something here do not. */
static json_t *read_user_properties(sl_error *error, const sl_fbx_record *list) {
    json_t *extras = json_object();
    sl_allocated(error, extras != NULL);
    for (const sl_fbx_record *each = list ? list->first_child : NULL; each; each = each->next) {
        const char *name = sl_fbx_value_at(each, 0).text;
        if (*name >= 'a' && each->value_count > SL_FBX_PROPERTY_VALUE) {
            const sl_fbx_value *value = &each->values[SL_FBX_PROPERTY_VALUE];
            json_t *made =
                value->text ? json_string_nocheck(value->text) : json_boolean(value->number != 0);
            sl_allocated(error, json_object_set_new_nocheck(extras, name, made) == 0);
        }
    }
    return extras;
}

static void add_models(fbx_reader *reader, entry_run siblings, const sl_fbx_transform *parent,
                       int depth) {
    for (const entry *each = siblings.first; each != siblings.end; each++) {
        const sl_fbx_record *model = each->object;
        if (!is(model, "Model")) {
            continue;
        }
        if (!sl_nodes_enter(&reader->tree, depth)) {
            return;
        }
        sl_fbx_properties properties = {sl_fbx_child(model, "Properties70"),
                                        reader->model_defaults};
        sl_fbx_transform transform = sl_fbx_transform_of(properties, parent);
        sl_placement placement = sl_fbx_mesh_placement(properties, &transform);
        entry_run held = find(&reader->connections, sl_fbx_value_at(model, 0).id);
        json_t *extras = read_user_properties(&reader->file.draft->error, properties.own);
        sl_nodes_add_part(&reader->tree, sl_fbx_name(&reader->file, model), &placement,
                          read_meshes(reader, model, held), extras);
        json_decref(extras);
        add_models(reader, held, &transform, depth + 1);
    }
}

void sl_fbx_read(sl_draft *draft) {
    fbx_reader reader = {.tree.draft = draft};
    sl_fbx_open(&reader.file, draft);
    index_objects(&reader);
    if (sl_ok(&draft->error)) {
        read_settings(&reader);
        sl_fbx_transform root = sl_fbx_root_transform();
        add_models(&reader, find(&reader.connections, 0), &root, 0);
    }
    sl_nodes_finish(&reader.tree);
    free(reader.objects.items);
    free(reader.connections.items);
    free(reader.materials.items);
    sl_fbx_close(&reader.file);
}
