/* The triangles that a scene's height field stands for. The readers, the codec and the core share
 * this.
 *
 * A field's own space has Y up. Columns run along +X, and rows along +Z. */
#ifndef SL_HEIGHT_FIELD_H
#define SL_HEIGHT_FIELD_H

#include <sightline/scene.h>

#include <math.h>

/* A cell is named by its first sample, and split from there to the opposite one. Half 0 is on the
 * side of the next row. Triangles are numbered by row, column and half, without the holes. */
typedef struct sl_half_cell {
    uint32_t column, row, half;
} sl_half_cell;

typedef struct sl_sample_place {
    uint32_t column, row;
} sl_sample_place;

/* The corners run anticlockwise from above. */
static inline sl_sample_place sl_half_cell_corner(sl_half_cell cell, int corner) {
    return (sl_sample_place){cell.column + (corner == 1 ? cell.half : corner != 0),
                             cell.row + (corner == 2 ? 1 - cell.half : corner != 0)};
}

static inline bool sl_height_field_has_valid_size(const sl_height_field *field) {
    return field->columns >= 2 && field->rows >= 2 &&
           field->rows <= SL_MAX_SAMPLES / field->columns;
}

static inline bool sl_sample_is_hole(const sl_height_field *field, sl_sample_place place) {
    size_t index = place.row * field->columns + place.column;
    return (field->sample_holes && field->sample_holes[index]) ||
           (!field->samples && isnan(field->float_samples[index]));
}

static inline bool sl_half_cell_is_hole(const sl_height_field *field, sl_half_cell cell) {
    bool hole =
        field->cell_holes && field->cell_holes[cell.row * (field->columns - 1) + cell.column];
    for (int corner = 0; corner < 3; corner++) {
        hole |= sl_sample_is_hole(field, sl_half_cell_corner(cell, corner));
    }
    return hole;
}

static inline size_t sl_height_field_triangle_count(const sl_height_field *field) {
    if (field->samples && !field->sample_holes && !field->cell_holes) {
        return 2 * (field->columns - 1) * (field->rows - 1);
    }
    size_t count = 0;
    for (uint32_t row = 0; row + 1 < field->rows; row++) {
        for (uint32_t column = 0; column + 1 < field->columns; column++) {
            count += !sl_half_cell_is_hole(field, (sl_half_cell){column, row, 0});
            count += !sl_half_cell_is_hole(field, (sl_half_cell){column, row, 1});
        }
    }
    return count;
}

static inline bool sl_object_has_triangles(const sl_object *object) {
    return object->height_field || object->mesh.triangle_count > 0;
}

/* For a height field with holes, it looks at every cell. */
static inline size_t sl_object_triangle_count(const sl_object *object) {
    return object->height_field ? sl_height_field_triangle_count(object->height_field)
                                : object->mesh.triangle_count;
}

static inline float sl_sample_height(const sl_height_field *field, sl_sample_place place) {
    size_t index = place.row * field->columns + place.column;
    double sample = field->samples ? (float)field->samples[index] : field->float_samples[index];
    return (float)(sample * field->scale) + 0.0F;
}

#endif
