/* The world file: whatever the names in the OBJ file cannot carry. */
#include "export.h"

#include "common/flags.h"
#include "common/json.h"

#include <string.h>

/* These take over the value, which is NULL if memory ran out. */

static void set(const sl_export *export, json_t *object, const char *key, json_t *value) {
    sl_allocated(&export->draft->error, json_object_set_new(object, key, value) == 0);
}

static void append(const sl_export *export, json_t *list, json_t *value) {
    sl_allocated(&export->draft->error, json_array_append_new(list, value) == 0);
}

static json_t *system_name(const sl_export *export, int32_t system) {
    return json_string(system == SL_OUTDOORS ? "outdoors" : export->systems[system]);
}

/* JSON cannot hold a name that is not UTF-8, so such a part keeps its label. */
static json_t *begin(const sl_export *export, const char *kind, const char *label, const char *name,
                     int32_t system) {
    json_t *override = json_pack("{ss}", kind, label);
    name = name ? name : "";
    json_t *own_name = strcmp(name, label) != 0 ? json_string(name) : NULL;
    if (own_name) {
        set(export, override, "name", own_name);
    }
    if (system != 0) {
        set(export, override, "system", system_name(export, system));
    }
    return override;
}

static void finish(const sl_export *export, json_t *override, const sl_flag_key *keys,
                   uint32_t flags, sl_role role) {
    uint32_t different = flags ^ sl_role_flags(role);
    different ^= role == SL_ROLE_SOLID && export->has_walk_meshes ? SL_OBJECT_GROUND : 0;
    different |= role == SL_ROLE_WALK ? SL_OBJECT_GROUND : 0; /* However small, it is meant. */
    for (; keys->key; keys++) {
        if (different & keys->flag) {
            set(export, override, keys->key, json_boolean(flags & keys->flag));
        }
    }
    if (json_object_size(override) == 1) {
        json_decref(override);
    } else {
        append(export, export->overrides, override);
    }
}

static json_t *cluster_list(const sl_export *export, const int32_t *clusters, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        append(export, list,
               clusters[i] == SL_NONE ? json_null() : json_string(export->clusters[clusters[i]]));
    }
    return list;
}

static json_t *layer_list(const sl_export *export, uint32_t layers) {
    json_t *list = json_array();
    for (int bit = 0; bit < SL_LAYER_COUNT && export->layers[bit]; bit++) {
        if (layers >> bit & 1) {
            append(export, list, json_string(export->layers[bit]));
        }
    }
    return list;
}

void sl_override_cluster(sl_export *export, size_t index, sl_role role, const sl_plane *planes,
                         size_t plane_count) {
    const sl_cluster *cluster = &export->scene->clusters[index];
    json_t *override =
        begin(export, "cluster", export->clusters[index], cluster->name, cluster->system);
    if (plane_count > 0) {
        json_t *list = json_array();
        for (size_t i = 0; i < plane_count; i++) {
            sl_vec3 normal = planes[i].normal;
            append(export, list,
                   json_pack("[ffff]", normal.x, normal.y, normal.z, planes[i].offset));
        }
        set(export, override, "planes", list);
    }
    finish(export, override, sl_cluster_flag_keys, cluster->flags, role);
}

void sl_override_portal(sl_export *export, size_t index, sl_role role) {
    const sl_portal *portal = &export->scene->portals[index];
    json_t *override =
        begin(export, "portal", export->portals[index], portal->name, portal->system);
    if (portal->clusters_stated) {
        set(export, override, "clusters", cluster_list(export, portal->clusters, 2));
    }
    finish(export, override, sl_portal_flag_keys, portal->flags, role);
}

static uint16_t surface_of(const sl_object *object, size_t triangle) {
    return object->surfaces ? object->surfaces[triangle] : object->surface;
}

/* A surface that is translucent throughout goes by its name, which outlasts editing the mesh. */
static void set_translucent_faces(sl_export *export, json_t *override, const sl_object *object) {
    enum {
        ON_OPAQUE = 1,
        LISTED = 2
    };
    if (!export->surface_uses) {
        export->surface_uses = sl_draft_allocate(export->draft, SL_MAX_SURFACES, 1);
    }
    uint8_t *uses = export->surface_uses;
    size_t count = uses ? object->mesh.triangle_count : 0;
    for (size_t i = 0; i < count; i++) {
        uses[surface_of(object, i)] |= object->translucent[i] ? 0 : ON_OPAQUE;
    }
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        uint16_t surface = surface_of(object, i);
        if (uses[surface] == 0) {
            append(export, list, json_string(export->surfaces[surface]));
            uses[surface] = LISTED;
        } else if (uses[surface] == ON_OPAQUE && object->translucent[i]) {
            append(export, list, json_integer((json_int_t)i));
        }
    }
    for (size_t i = 0; i < count; i++) {
        uses[surface_of(object, i)] = 0;
    }
    if (json_array_size(list) > 0) {
        set(export, override, "translucent_faces", list);
    } else {
        json_decref(list);
    }
}

void sl_override_object(sl_export *export, size_t index, sl_role role) {
    const sl_object *object = &export->scene->objects[index];
    json_t *override =
        begin(export, "object", export->objects[index], object->name, object->system);
    if (object->layers > 1) {
        set(export, override, "layers", layer_list(export, object->layers));
    }
    if (object->cluster_count > 0) {
        set(export, override, "clusters",
            cluster_list(export, object->clusters, object->cluster_count));
    }
    if (object->translucent) {
        set_translucent_faces(export, override, object);
    }
    if (object->ground_of.set) {
        set(export, override, "ground_of", system_name(export, object->ground_of.value));
    }
    if (object->key_count > 0) {
        set(export, override, "keys", sl_export_keys(export, object->keys, object->key_count));
    }
    finish(export, override, sl_object_flag_keys, object->flags, role);
}

/* For a file with one object, which is a solid. It takes over the entry. */
static void add_entry(sl_export *export, size_t index, json_t *entry) {
    json_t *main_overrides = export->overrides;
    export->overrides = json_array();
    sl_override_object(export, index, SL_ROLE_SOLID);
    set(export, entry, "system", system_name(export, 0));
    set(export, entry, "layers", layer_list(export, 1));
    set(export, entry, "overrides", export->overrides);
    append(export, export->tables, entry);
    export->overrides = main_overrides;
}

void sl_export_table_entry(sl_export *export, size_t index, const char *mesh_file,
                           const char *table) {
    add_entry(export, index, json_pack("{ssss}", "path", mesh_file, "placements", table));
}

void sl_export_height_map_entry(sl_export *export, size_t index, json_t *files) {
    const sl_object *object = &export->scene->objects[index];
    sl_placement placement =
        sl_placement_in_world(export->scene, object->system, object->placement);
    json_t *matrix = json_array();
    for (const double *row = placement.rows; row < placement.rows + 12; row += 4) {
        append(export, matrix, json_pack("[ffff]", row[0], row[1], row[2], row[3]));
    }
    json_t *entry = json_copy(files);
    set(export, entry, "matrix", matrix);
    set(export, entry, "surface", json_string(export->surfaces[object->surface]));
    export->objects[index] = "*";
    add_entry(export, index, entry);
}

void sl_export_check_size(const sl_export *export, size_t bytes) {
    if (bytes > (size_t)SL_MAX_WORLD_FILE_MEBIBYTES << 20) {
        sl_report(&export->draft->error, SL_LIMIT, export->draft->path,
                  "its volumes, keys and flags would take the world file past its limit of %d MiB",
                  SL_MAX_WORLD_FILE_MEBIBYTES);
    }
}

void sl_export_value(const sl_export *export, FILE *file, const char *text, json_t *value) {
    fputs(text, file);
    if (sl_allocated(&export->draft->error, value != NULL)) {
        json_dumpf(value, file, JSON_ENCODE_ANY);
    }
    json_decref(value);
}

static void write_floats(FILE *file, const char *text, const float *column, size_t width,
                         size_t index) {
    for (size_t i = 0; column && i < width; i++) {
        fprintf(file, "%s%.9g%s", i == 0 ? text : ", ", column[width * index + i],
                i + 1 == width ? "]" : "");
    }
}

static void write_billboard_set(const sl_export *export, FILE *file, size_t index) {
    const sl_billboard_set *set = &export->scene->billboard_sets[index];
    const sl_billboards *members = &set->members;
    sl_placement placement = sl_placement_in_world(export->scene, set->system, set->placement);
    sl_export_value(export, file, "\n    {\"name\": ", json_string(export->billboard_sets[index]));
    fputs(", \"system\": \"outdoors\", \"matrix\": [", file);
    for (const double *row = placement.rows; row < placement.rows + 12; row += 4) {
        fprintf(file, "%s[%.17g, %.17g, %.17g, %.17g]", row == placement.rows ? "" : ", ", row[0],
                row[1], row[2], row[3]);
    }
    fputs("], \"members\": [", file);
    for (size_t i = 0; i < members->count; i++) {
        fputs(i ? ",\n      {" : "\n      {", file);
        write_floats(file, "\"position\": [", members->pivots, 3, i);
        write_floats(file, ", \"size\": [", members->sizes, 2, i);
        write_floats(file, ", \"atlas\": [", members->atlas_rectangles, 4, i);
        if (members->colors) {
            const uint8_t *color = members->colors + 4 * i;
            fprintf(file, ", \"color\": [%d, %d, %d, %d]", color[0], color[1], color[2], color[3]);
        }
        fputc('}', file);
    }
    fputs("]}", file);
}

static void write_main_entry(const sl_export *export, FILE *file, json_t *path) {
    sl_export_value(export, file, "{\"path\": ", path);
    sl_export_value(export, file, ", \"system\": ", system_name(export, 0));
    sl_export_value(export, file, ", \"layers\": ", layer_list(export, 1));
    fputs(", \"overrides\": [", file);
    for (size_t i = 0; i < json_array_size(export->overrides); i++) {
        sl_export_value(export, file, i ? ",\n    " : "\n    ",
                        json_incref(json_array_get(export->overrides, i)));
    }
    fputs("\n  ]}", file);
}

/* Jansson's own layouts put either everything on one line or every number on its own. */
void sl_export_world_file(sl_export *export, FILE *file, const char *obj_name) {
    const sl_scene *scene = export->scene;
    json_t *surfaces = json_array();
    for (size_t i = 0; i < export->surface_count; i++) {
        append(export, surfaces, json_string(export->surfaces[i]));
    }
    json_t *systems = json_array();
    for (int32_t i = 0; i < (int32_t)scene->system_count; i++) {
        append(export, systems,
               json_pack("{soso}", "name", system_name(export, i), "parent",
                         system_name(export, scene->systems[i].parent)));
    }
    json_t *path = json_string(obj_name);
    if (!path || strchr(obj_name, '\\')) {
        sl_report(&export->draft->error, SL_INVALID, obj_name,
                  "a world file can name only files in UTF-8 and with no backslash");
    }
    fprintf(file, "{\n  \"version\": 1,\n  \"up\": \"%c\"", scene->up == SL_AXIS_Y ? 'y' : 'z');
    if (scene->tolerance > 0) {
        fprintf(file, ",\n  \"tolerance\": %.9g", scene->tolerance);
    }
    if (scene->step > 0) {
        fprintf(file, ",\n  \"step\": %.9g", scene->step);
    }
    sl_export_value(export, file, ",\n  \"layers\": ", layer_list(export, UINT32_MAX));
    sl_export_value(export, file, ",\n  \"surfaces\": ", surfaces);
    sl_export_value(export, file, ",\n  \"systems\": ", systems);
    fputs(",\n  \"files\": [", file);
    if (export->has_parts) {
        write_main_entry(export, file, json_incref(path));
    }
    json_decref(path);
    for (size_t i = 0; i < json_array_size(export->tables); i++) {
        sl_export_value(export, file, i > 0 || export->has_parts ? ",\n  " : "\n  ",
                        json_incref(json_array_get(export->tables, i)));
    }
    fputc(']', file);
    sl_export_volumes(export, file);
    for (size_t i = 0; i < scene->billboard_set_count; i++) {
        fputs(i ? "," : ",\n  \"billboards\": [", file);
        write_billboard_set(export, file, i);
    }
    fputs(scene->billboard_set_count ? "\n  ]\n}\n" : "\n}\n", file);
}
