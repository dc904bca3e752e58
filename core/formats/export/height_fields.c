/* Height fields. Large ones are written as height maps, and small ones as their triangles. */
#include "export.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

static sl_mesh mesh_of(sl_draft *draft, const sl_height_field *field) {
    uint32_t columns = (uint32_t)field->columns;
    sl_vertices vertices = {0};
    for (uint32_t i = 0; i < columns * field->rows && sl_ok(&draft->error); i++) {
        sl_sample_place place = {i % columns, i / columns};
        sl_vertices_add(&draft->error, &vertices,
                        (sl_vec3){place.column * field->spacing[0], sl_sample_height(field, place),
                                  place.row * field->spacing[1]});
    }
    sl_faces faces = {0};
    for (uint32_t i = 0; i < 2 * (columns - 1) * (field->rows - 1) && sl_ok(&draft->error); i++) {
        sl_half_cell cell = {i / 2 % (columns - 1), i / 2 / (columns - 1), i % 2};
        uint32_t corners[3];
        for (int corner = 0; corner < 3; corner++) {
            sl_sample_place place = sl_half_cell_corner(cell, corner);
            corners[corner] = place.row * columns + place.column;
        }
        if (!sl_half_cell_is_hole(field, cell)) {
            sl_faces_add(&draft->error, &faces, vertices.items, corners, 3, 0);
        }
    }
    return sl_faces_keep(draft, &vertices, &faces, NULL);
}

static bool are_large(const sl_scene *scene) {
    size_t triangles = 0;
    for (size_t i = 0; i < scene->object_count && triangles <= SL_MAX_COPIED_TRIANGLES; i++) {
        const sl_height_field *field = scene->objects[i].height_field;
        triangles += field ? sl_height_field_triangle_count(field) : 0;
    }
    return triangles > SL_MAX_COPIED_TRIANGLES;
}

sl_scene sl_expand_height_fields(sl_draft *draft, const sl_scene *scene, bool flatten) {
    bool keeps = !flatten && are_large(scene);
    sl_scene expanded = *scene;
    sl_object *objects = sl_draft_copy(draft, scene->objects, scene->object_count, sizeof *objects);
    size_t samples = 0;
    for (size_t i = 0; i < scene->object_count && sl_ok(&draft->error); i++) {
        /* A height map has one surface, and is all opaque or all translucent. */
        bool is_kept = keeps && !objects[i].surfaces && !objects[i].translucent;
        const sl_height_field *field = is_kept ? NULL : objects[i].height_field;
        samples += field ? field->columns * field->rows : 0;
        if (samples > SL_MAX_TRIANGLES / 2) {
            sl_report(&draft->error, SL_LIMIT, draft->path,
                      "the height fields have more than %d samples, too many to write as triangles",
                      SL_MAX_TRIANGLES / 2);
        } else if (field) {
            sl_placement own = sl_placement_compose(objects[i].placement, NULL);
            own = sl_height_field_placement(&own, scene->up);
            objects[i].placement = sl_draft_copy(draft, own.rows, 12, sizeof *own.rows);
            objects[i].mesh = mesh_of(draft, field);
            objects[i].height_field = NULL;
        }
    }
    expanded.objects = sl_ok(&draft->error) ? objects : scene->objects;
    return expanded;
}

static float sample_at(const sl_height_field *field, size_t i) {
    return field->sample_holes && field->sample_holes[i] ? NAN
           : field->samples                              ? (float)field->samples[i]
                                                         : field->float_samples[i];
}

/* These two return the file's name, without its folder. */

static const char *write_samples(sl_export *export, const sl_height_field *field, size_t number) {
    size_t count = field->columns * field->rows;
    bool is_short = true;
    for (size_t i = 0; is_short && i < count; i++) {
        float sample = sample_at(field, i);
        is_short = sample >= 0 && sample <= UINT16_MAX && sample == (float)(uint16_t)sample;
    }
    const char *name;
    FILE *file = sl_export_open(export, number, is_short ? ".r16" : ".r32", &name);
    for (size_t i = 0; file && i < count; i++) {
        float sample = sample_at(field, i);
        uint32_t bits;
        memcpy(&bits, &sample, sizeof bits);
        bits = is_short ? (uint32_t)sample : bits;
        for (int shift = 0; shift < (is_short ? 16 : 32); shift += 8) {
            putc_unlocked((int)(bits >> shift & 0xFF), file);
        }
    }
    sl_export_close(export, file);
    return name;
}

static const char *write_mask(sl_export *export, const sl_height_field *field, size_t number) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (uint32_t)field->columns - 1,
                       .height = (uint32_t)field->rows - 1,
                       .format = PNG_FORMAT_GRAY};
    size_t count = (size_t)image.width * image.height;
    uint8_t *pixels = malloc(count);
    for (size_t i = 0; sl_allocated(&export->draft->error, pixels != NULL) && pixels && i < count;
         i++) {
        pixels[i] = field->cell_holes[i] ? 0 : UINT8_MAX;
    }
    const char *name;
    FILE *file = sl_export_open(export, number, ".png", &name);
    if (file && !png_image_write_to_stdio(&image, file, 0, pixels, 0, NULL)) {
        sl_report(&export->draft->error, SL_IO, name, "cannot be written: %s", image.message);
    }
    sl_export_close(export, file);
    free(pixels);
    return name;
}

/* Returns the keys of an entry that read it back. */
static json_t *write_height_map(sl_export *export, const sl_height_field *field) {
    size_t number = json_array_size(export->tables) + 1;
    const char *path = write_samples(export, field, number);
    const char *mask = field->cell_holes ? write_mask(export, field, number) : NULL;
    return json_pack("{sss{s[ff]sfsIssss*}}", "path", path, "height_map", "spacing",
                     field->spacing[0], field->spacing[1], "scale", field->scale, "columns",
                     (json_int_t)field->columns, "byte_order", "little", "holes", mask);
}

void sl_export_height_fields(sl_export *export) {
    const sl_scene *scene = export->scene;
    sl_error *error = &export->draft->error;
    json_t *written = json_object(); /* By a field's address. */
    export->has_walk_meshes = false;
    for (size_t i = 0; i < scene->object_count && sl_ok(error); i++) {
        const sl_height_field *field = scene->objects[i].height_field;
        if (!field) {
            continue;
        }
        if (json_array_size(export->tables) == SL_MAX_EXPORT_ENTRIES) {
            sl_report(error, SL_LIMIT, export->draft->path,
                      "the height fields and shared meshes need more than %d entries",
                      SL_MAX_EXPORT_ENTRIES);
            break;
        }
        char key[32];
        snprintf(key, sizeof key, "%p", (const void *)field);
        if (json_object_get(written, key) ||
            sl_allocated(error,
                         json_object_set_new(written, key, write_height_map(export, field)) == 0)) {
            sl_export_height_map_entry(export, i, json_object_get(written, key));
        }
    }
    json_decref(written);
}
