/* An OBJ file has no height fields, so they are written as their triangles. */
#include "export.h"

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

sl_scene sl_expand_height_fields(sl_draft *draft, const sl_scene *scene) {
    sl_scene expanded = *scene;
    sl_object *objects = sl_draft_copy(draft, scene->objects, scene->object_count, sizeof *objects);
    size_t samples = 0;
    for (size_t i = 0; i < scene->object_count && sl_ok(&draft->error); i++) {
        const sl_height_field *field = objects[i].height_field;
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
