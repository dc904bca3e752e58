/* Volumes and keys go in the world file. In the OBJ file, a volume would be an object too. */
#include "export.h"

#include <stdlib.h>
#include <string.h>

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

json_t *sl_export_keys(sl_export *export, const sl_key *keys, size_t count) {
    sl_draft *draft = export->draft;
    json_t *object = json_object();
    for (size_t i = 0; i < count && sl_ok(&draft->error); i++) {
        json_t *name = text_of(draft, keys[i].name);
        json_t *value = text_of(draft, keys[i].value);
        /* Keys that the world stores once are spelled out for each part, so they may be vast. */
        export->key_bytes +=
            json_string_length(name) + json_string_length(value) + strlen("\"\": \"\"");
        sl_export_check_size(export, export->key_bytes);
        sl_allocated(&draft->error,
                     json_object_set_new(object, json_string_value(name), value) == 0);
        json_decref(name);
    }
    return object;
}

enum {
    POINT_BYTES = 64
};

/* Nine digits give every float back exactly. */
static const char *format_point(char text[POINT_BYTES], sl_vec3 point) {
    float xyz[3];
    sl_vec3_store(xyz, point);
    snprintf(text, POINT_BYTES, "[%.9g, %.9g, %.9g]", xyz[0], xyz[1], xyz[2]);
    return text;
}

/* Corners that are equal share a vertex, which makes the file a third of the size. */
static void write_mesh(sl_error *error, FILE *file, const sl_mesh *mesh,
                       const sl_placement *placement) {
    bool reversed = sl_mesh_is_reversed(mesh, placement);
    sl_names numbers = {0};
    int32_t vertex_count = 0;
    SL_ARRAY(int32_t) corners = {0};
    fputs(", \"mesh\": {\"vertices\": [", file);
    for (size_t i = 0; i < 3 * mesh->triangle_count && sl_ok(error); i++) {
        char text[POINT_BYTES];
        size_t vertex = sl_mesh_corner(mesh, i / 3, i % 3, reversed);
        int32_t number =
            sl_names_find(&numbers, format_point(text, sl_mesh_point(mesh, placement, vertex)));
        if (number == SL_NONE) {
            number = vertex_count++;
            sl_names_set(error, &numbers, text, number);
            fprintf(file, "%s%s", number > 0 ? ", " : "", text);
        }
        SL_APPEND(error, corners, number);
    }
    fputs("], \"faces\": [", file);
    for (size_t i = 0; i + 3 <= corners.count; i += 3) {
        const int32_t *face = corners.items + i;
        fprintf(file, "%s[%d, %d, %d]", i > 0 ? ", " : "", face[0], face[1], face[2]);
    }
    fputs("]}", file);
    sl_names_clear(&numbers);
    free(corners.items);
}

static void write_volume(sl_export *export, FILE *file, const sl_volume *volume) {
    static const char *const kinds[] = {"trigger", "water", "slime", "lava", "trigger"};
    sl_placement placement =
        sl_placement_in_world(export->scene, volume->system, volume->placement);
    sl_export_value(export, file, "\n    {\"name\": ", text_of(export->draft, volume->name));
    fprintf(file, ", \"kind\": \"%s\", \"system\": \"outdoors\"", kinds[volume->kind]);
    if (volume->depth > 0) {
        fprintf(file, ", \"depth\": %.9g", fminf(volume->depth, 2 * SL_MAX_COORDINATE));
    }
    if (volume->target) {
        char text[POINT_BYTES];
        sl_vec3 target = sl_placement_point(&placement, sl_vec3_load(volume->target));
        fprintf(file, ", \"target\": %s", format_point(text, target));
    }
    if (volume->key_count > 0) {
        sl_export_value(export, file,
                        ", \"keys\": ", sl_export_keys(export, volume->keys, volume->key_count));
    }
    write_mesh(&export->draft->error, file, &volume->mesh, &placement);
    fputc('}', file);
}

void sl_export_volumes(sl_export *export, FILE *file) {
    const sl_scene *scene = export->scene;
    for (size_t i = 0; i < scene->volume_count && sl_ok(&export->draft->error); i++) {
        fputs(i ? "," : ",\n  \"volumes\": [", file);
        write_volume(export, file, &scene->volumes[i]);
    }
    fputs(scene->volume_count ? "\n  ]" : "", file);
}
