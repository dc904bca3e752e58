/* FBX 7: the tree of models, with their meshes and materials. */
#include "readers.h"

#include "deformers.h"
#include "geometry.h"

#include <stdlib.h>

typedef struct fbx_reader {
    sl_fbx_file file;
    sl_nodes tree;
    sl_fbx_objects objects;
    SL_ARRAY(sl_fbx_material) materials; /* Of the current model. */
} fbx_reader;

typedef struct fbx_model {
    const sl_fbx_record *record;
    sl_fbx_properties properties;
    sl_fbx_transform transform;
    sl_fbx_run held;
    bool skinned; /* Its mesh is then in the scene's space. */
} fbx_model;

static void read_settings(fbx_reader *reader) {
    sl_fbx_properties settings = {
        .own = sl_fbx_child(sl_fbx_child(&reader->file.root, "GlobalSettings"), "Properties70")};
    double axis = sl_fbx_number(settings, "UpAxis", 1);
    sl_nodes_declare_up(&reader->tree,
                        axis == 0   ? 0
                        : axis == 2 ? 2
                                    : 1,
                        sl_fbx_number(settings, "UpAxisSign", 1) < 0);
    reader->file.draft->metres_per_unit = sl_fbx_number(settings, "UnitScaleFactor", 0) / 100;
}

static sl_node_mesh join_meshes(fbx_reader *reader, const fbx_model *model) {
    double handedness = 0;
    for (const sl_fbx_entry *each = model->held.first; each != model->held.end; each++) {
        if (!sl_fbx_is(each->object, "Geometry", "Mesh")) {
            continue;
        }
        sl_fbx_deforming mesh = {&reader->file, &reader->objects, each->object, &reader->tree,
                                 reader->tree.vertices.count / 3};
        sl_fbx_add_geometry(&reader->file, &reader->tree, each->object, reader->materials.items,
                            reader->materials.count);
        sl_fbx_apply_blend_shapes(&mesh);
        if (model->skinned) {
            handedness += sl_fbx_apply_skin(&mesh, model->properties, &model->transform);
        }
    }
    sl_node_mesh joined = sl_nodes_keep_mesh(&reader->tree);
    joined.mesh.clockwise ^= handedness < 0;
    return joined;
}

static sl_node_mesh read_meshes(fbx_reader *reader, fbx_model *model) {
    sl_draft *draft = reader->file.draft;
    sl_fbx_run held = model->held;
    bool has_meshes = false;
    for (const sl_fbx_entry *each = held.first; each != held.end; each++) {
        const char *kind = sl_fbx_value_at(each->object, 2).text;
        if (sl_fbx_is(each->object, "Geometry", "Mesh")) {
            has_meshes = true;
            model->skinned |=
                sl_fbx_first_held(&reader->objects, each->object, "Deformer", "Skin") != NULL;
        } else if (sl_fbx_is(each->object, "Geometry", NULL) &&
                   (strstr(kind, "Surface") || strstr(kind, "Patch") ||
                    strcmp(kind, "Nurb") == 0)) {
            sl_draft_warn(draft, draft->scene.source,
                          "the curved surface of \"%.100s\" is left out; export it as polygons",
                          sl_fbx_name(&reader->file, model->record));
        }
    }
    reader->materials.count = 0;
    for (const sl_fbx_entry *each = held.first; has_meshes && each != held.end; each++) {
        bool is_material = sl_fbx_is(each->object, "Material", NULL);
        if (is_material) {
            sl_fbx_material material = {sl_fbx_name(&reader->file, each->object),
                                        sl_fbx_is_translucent(&reader->objects, each->object)};
            SL_APPEND(&draft->error, reader->materials, material);
        }
        if (!model->skinned && (is_material || sl_fbx_is(each->object, "Geometry", NULL))) {
            sl_nodes_add_key(&reader->tree, (uintptr_t)each->object);
        }
    }
    sl_node_mesh mesh = {0};
    return !has_meshes || sl_nodes_find_mesh(&reader->tree, &mesh) ? mesh
                                                                   : join_meshes(reader, model);
}

/* NULL when memory ran out. */
static json_t *value_of(const sl_fbx_value *value) {
    return value->text               ? json_string_nocheck(value->text)
           : isfinite(value->number) ? json_real(value->number)
                                     : json_true();
}

/* A colour or a vector has several numbers. Any other number is followed only by its range. */
static json_t *read_property(sl_error *error, const sl_fbx_record *property) {
    const char *type = sl_fbx_value_at(property, 1).text;
    if (!strstr(type, "Vector") && !strstr(type, "Color")) {
        return value_of(&property->values[SL_FBX_PROPERTY_VALUE]);
    }
    json_t *list = json_array();
    for (size_t i = SL_FBX_PROPERTY_VALUE; i < property->value_count && !property->values[i].text;
         i++) {
        sl_allocated(error, json_array_append_new(list, value_of(&property->values[i])) == 0);
    }
    return list;
}

/* The format's own properties begin with capitals. A user's that does has the flag U. */
static json_t *read_user_properties(sl_error *error, const sl_fbx_record *list) {
    json_t *extras = json_object();
    sl_allocated(error, extras != NULL);
    for (const sl_fbx_record *each = list ? list->first_child : NULL; each; each = each->next) {
        const char *name = sl_fbx_value_at(each, 0).text;
        bool is_users = *name >= 'a' || strchr(sl_fbx_value_at(each, 3).text, 'U');
        if (is_users && each->value_count > SL_FBX_PROPERTY_VALUE) {
            json_t *made = read_property(error, each);
            sl_allocated(error, json_object_set_new_nocheck(extras, name, made) == 0);
        }
    }
    return extras;
}

static void add_models(fbx_reader *reader, sl_fbx_run siblings, const sl_fbx_transform *parent,
                       int depth) {
    for (const sl_fbx_entry *each = siblings.first; each != siblings.end; each++) {
        if (!sl_fbx_is(each->object, "Model", NULL)) {
            continue;
        }
        if (!sl_nodes_enter(&reader->tree, depth)) {
            return;
        }
        fbx_model model = {
            .record = each->object,
            .properties = sl_fbx_model_properties(&reader->objects, each->object),
            .held = sl_fbx_held_by(&reader->objects, each->object),
        };
        model.transform = sl_fbx_transform_of(model.properties, parent);
        sl_placement placement = sl_fbx_mesh_placement(model.properties, &model.transform);
        sl_node_mesh mesh = read_meshes(reader, &model);
        json_t *extras = read_user_properties(&reader->file.draft->error, model.properties.own);
        sl_nodes_add_part(&reader->tree, sl_fbx_name(&reader->file, model.record),
                          model.skinned ? NULL : &placement, mesh, extras);
        json_decref(extras);
        add_models(reader, model.held, &model.transform, depth + 1);
    }
}

void sl_fbx_read(sl_draft *draft) {
    fbx_reader reader = {.tree.draft = draft};
    sl_fbx_open(&reader.file, draft);
    reader.objects = sl_fbx_index_objects(&reader.file);
    if (sl_ok(&draft->error)) {
        read_settings(&reader);
        sl_fbx_transform root = sl_fbx_root_transform();
        add_models(&reader, sl_fbx_held_by(&reader.objects, NULL), &root, 0);
    }
    sl_nodes_finish(&reader.tree);
    sl_fbx_free_objects(&reader.objects);
    free(reader.materials.items);
    sl_fbx_close(&reader.file);
}
