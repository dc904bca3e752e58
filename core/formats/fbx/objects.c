#include "objects.h"

#include "common/nodes.h"

#include <stdlib.h>

static bool has_text(const sl_fbx_record *record, size_t index, const char *text) {
    return strcmp(sl_fbx_value_at(record, index).text, text) == 0;
}

static const sl_fbx_record *first_in(const sl_fbx_file *file, const char *section) {
    const sl_fbx_record *record = sl_fbx_child(&file->root, section);
    return record ? record->first_child : NULL;
}

static int by_id(const void *left, const void *right) {
    const sl_fbx_entry *a = left;
    const sl_fbx_entry *b = right;
    if (a->id != b->id) {
        return a->id < b->id ? -1 : 1;
    }
    return (a->order > b->order) - (a->order < b->order);
}

static void add(sl_error *error, sl_fbx_entries *all, int64_t id, const sl_fbx_record *object) {
    SL_APPEND(error, *all, (sl_fbx_entry){id, all->count, object});
}

static void sort(sl_fbx_entries *all) {
    if (all->count > 0) {
        qsort(all->items, all->count, sizeof(sl_fbx_entry), by_id);
    }
}

static sl_fbx_run find(const sl_fbx_entries *all, int64_t id) {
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
    return first < end ? (sl_fbx_run){all->items + first, all->items + end} : (sl_fbx_run){0};
}

static const sl_fbx_record *find_first(const sl_fbx_entries *all, int64_t id) {
    const sl_fbx_entry *entry = find(all, id).first;
    return entry ? entry->object : NULL;
}

static const sl_fbx_record *find_model_defaults(const sl_fbx_file *file) {
    for (const sl_fbx_record *each = first_in(file, "Definitions"); each; each = each->next) {
        if (sl_fbx_is(each, "ObjectType", NULL) && has_text(each, 0, "Model")) {
            return sl_fbx_child(sl_fbx_child(each, "PropertyTemplate"), "Properties70");
        }
    }
    return NULL;
}

/* Maya writes a factor of 1 with a black colour for what is opaque, and some exporters write the
 * opacity that results. */
static bool has_transparency(const sl_fbx_record *material) {
    sl_fbx_properties properties = {.own = sl_fbx_child(material, "Properties70")};
    double factor = sl_fbx_number(properties, "TransparencyFactor", 0);
    sl_vec3 colour = sl_fbx_vector(properties, "TransparentColor", factor < 1 ? 1 : 0);
    return sl_fbx_number(properties, "Opacity", 1 - factor * sl_largest_coordinate(colour)) < 1;
}

/* Whether it connects a texture to a property such as TransparentColor or Maya|TEX_opacity_map. */
static bool maps_transparency(const sl_fbx_record *connection) {
    const char *property = sl_fbx_value_at(connection, 3).text;
    return strstr(property, "ransparen") || strstr(property, "pacity") ||
           strstr(property, "cutout");
}

sl_fbx_objects sl_fbx_index_objects(const sl_fbx_file *file) {
    sl_error *error = &file->draft->error;
    if (!first_in(file, "Objects") || !first_in(file, "Connections")) {
        sl_report(error, SL_INVALID, file->draft->scene.source,
                  "has no objects or no connections; it may be cut short");
    }
    sl_fbx_entries all = {0};
    for (const sl_fbx_record *each = first_in(file, "Objects"); each; each = each->next) {
        add(error, &all, sl_fbx_value_at(each, 0).id, each);
    }
    sort(&all);
    sl_fbx_objects objects = {.model_defaults = find_model_defaults(file)};
    for (const sl_fbx_record *each = first_in(file, "Objects"); each; each = each->next) {
        if (sl_fbx_is(each, "Material", NULL) && has_transparency(each)) {
            add(error, &objects.translucent_materials, sl_fbx_value_at(each, 0).id, each);
        }
    }
    for (const sl_fbx_record *each = first_in(file, "Connections"); each; each = each->next) {
        int64_t child_id = sl_fbx_value_at(each, 1).id;
        int64_t parent_id = sl_fbx_value_at(each, 2).id;
        const sl_fbx_record *child = find_first(&all, child_id);
        if (child && maps_transparency(each)) {
            add(error, &objects.translucent_materials, parent_id, child);
        }
        if (!child || !has_text(each, 0, "OO")) {
            continue;
        }
        add(error, &objects.children, parent_id, child);
        const sl_fbx_record *parent = find_first(&all, parent_id);
        if (parent && sl_fbx_is(parent, "Model", NULL) && sl_fbx_is(child, "Model", NULL)) {
            add(error, &objects.parent_models, child_id, parent);
        }
    }
    sort(&objects.children);
    sort(&objects.parent_models);
    sort(&objects.translucent_materials);
    free(all.items);
    return objects;
}

void sl_fbx_free_objects(sl_fbx_objects *objects) {
    free(objects->children.items);
    free(objects->parent_models.items);
    free(objects->translucent_materials.items);
}

bool sl_fbx_is(const sl_fbx_record *object, const char *class_name, const char *subclass) {
    return strcmp(object->name, class_name) == 0 && (!subclass || has_text(object, 2, subclass));
}

sl_fbx_run sl_fbx_held_by(const sl_fbx_objects *objects, const sl_fbx_record *object) {
    return find(&objects->children, sl_fbx_value_at(object, 0).id);
}

const sl_fbx_record *sl_fbx_first_held(const sl_fbx_objects *objects, const sl_fbx_record *object,
                                       const char *class_name, const char *subclass) {
    sl_fbx_run held = sl_fbx_held_by(objects, object);
    for (const sl_fbx_entry *each = held.first; each != held.end; each++) {
        if (sl_fbx_is(each->object, class_name, subclass)) {
            return each->object;
        }
    }
    return NULL;
}

sl_fbx_properties sl_fbx_model_properties(const sl_fbx_objects *objects,
                                          const sl_fbx_record *model) {
    return (sl_fbx_properties){sl_fbx_child(model, "Properties70"), objects->model_defaults};
}

bool sl_fbx_is_translucent(const sl_fbx_objects *objects, const sl_fbx_record *material) {
    return find_first(&objects->translucent_materials, sl_fbx_value_at(material, 0).id) != NULL;
}

static sl_fbx_transform transform_of(const sl_fbx_objects *objects, const sl_fbx_record *model,
                                     int depth) {
    if (!model || depth > SL_MAX_NODE_DEPTH) {
        return sl_fbx_root_transform();
    }
    sl_fbx_transform parent = transform_of(
        objects, find_first(&objects->parent_models, sl_fbx_value_at(model, 0).id), depth + 1);
    return sl_fbx_transform_of(sl_fbx_model_properties(objects, model), &parent);
}

sl_placement sl_fbx_world_placement(const sl_fbx_objects *objects, const sl_fbx_record *model) {
    return transform_of(objects, model, 0).world;
}
