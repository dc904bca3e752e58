/* Volumes and keys go in the world file. In the OBJ file, a volume would be an object too. */
#include "export.h"

/* JSON cannot hold text that is not UTF-8. NULL when memory ran out. */
static json_t *text_of(sl_draft *draft, const char *text) {
    json_t *string = json_string(text ? text : "");
    if (string || !text) {
        return string;
    }
    char *plain = (char *)sl_draft_text(draft, "%s", text);
    for (char *next = plain; *next; next++) {
        if ((unsigned char)*next >= 0x80) {
            *next = '?';
        }
    }
    return json_string(plain);
}

json_t *sl_export_keys(const sl_export *export, const sl_key *keys, size_t count) {
    sl_draft *draft = export->draft;
    json_t *object = json_object();
    for (size_t i = 0; i < count && sl_ok(&draft->error); i++) {
        json_t *name = text_of(draft, keys[i].name);
        sl_allocated(&draft->error, json_object_set_new(object, json_string_value(name),
                                                        text_of(draft, keys[i].value)) == 0);
        json_decref(name);
    }
    return object;
}

/* Nine digits give every float back exactly. */
static void write_point(FILE *file, const char *text, sl_vec3 point) {
    float xyz[3];
    sl_vec3_store(xyz, point);
    fprintf(file, "%s[%.9g, %.9g, %.9g]", text, xyz[0], xyz[1], xyz[2]);
}

static void write_mesh(FILE *file, const sl_mesh *mesh, const sl_placement *placement) {
    bool reversed = sl_mesh_is_reversed(mesh, placement);
    fputs(", \"mesh\": {\"vertices\": [", file);
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        write_point(file, i > 0 ? ", " : "",
                    sl_mesh_point(mesh, placement, sl_mesh_corner(mesh, i / 3, i % 3, reversed)));
    }
    fputs("], \"faces\": [", file);
    for (size_t i = 0; i < 3 * mesh->triangle_count; i += 3) {
        fprintf(file, "%s[%zu, %zu, %zu]", i > 0 ? ", " : "", i, i + 1, i + 2);
    }
    fputs("]}", file);
}

static void write_volume(const sl_export *export, FILE *file, const sl_volume *volume) {
    static const char *const kinds[] = {"trigger", "water", "slime", "lava", "trigger"};
    sl_placement placement =
        sl_placement_in_world(export->scene, volume->system, volume->placement);
    sl_export_value(export, file, "\n    {\"name\": ", text_of(export->draft, volume->name));
    fprintf(file, ", \"kind\": \"%s\", \"system\": \"outdoors\"", kinds[volume->kind]);
    if (volume->depth > 0) {
        fprintf(file, ", \"depth\": %.9g", fminf(volume->depth, 2 * SL_MAX_COORDINATE));
    }
    if (volume->target) {
        write_point(file,
                    ", \"target\": ", sl_placement_point(&placement, sl_vec3_load(volume->target)));
    }
    if (volume->key_count > 0) {
        sl_export_value(export, file,
                        ", \"keys\": ", sl_export_keys(export, volume->keys, volume->key_count));
    }
    write_mesh(file, &volume->mesh, &placement);
    fputc('}', file);
}

void sl_export_volumes(const sl_export *export, FILE *file) {
    const sl_scene *scene = export->scene;
    for (size_t i = 0; i < scene->volume_count && sl_ok(&export->draft->error); i++) {
        fputs(i ? "," : ",\n  \"volumes\": [", file);
        write_volume(export, file, &scene->volumes[i]);
    }
    fputs(scene->volume_count ? "\n  ]" : "", file);
}
