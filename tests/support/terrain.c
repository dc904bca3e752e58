#include "support/terrain.h"

#include "support/check.h"
#include "support/random.h"

#include <math.h>

static void *take(scene_builder *builder, size_t count, size_t item_bytes) {
    void *items = sl_pool_allocate(&builder->pool, count, item_bytes);
    require(items);
    return items;
}

sl_height_field *terrain_hills(scene_builder *builder, hills shape) {
    size_t count = shape.columns * shape.rows;
    uint16_t *samples = take(builder, count, sizeof *samples);
    float *floats = take(builder, count, sizeof *floats);
    for (size_t i = 0; i < count; i++) {
        size_t column = shape.first[0] + i % shape.columns;
        size_t row = shape.first[1] + i / shape.columns;
        double x = (double)column;
        double y = (double)row;
        double smooth = 0.5 + 0.35 * sin(x / 7) * cos(y / 9) + 0.15 * sin(x / 3.1 + y / 4.3);
        double noise = rng_between(&(rng){column << 32 | row}, 0, 1);
        floats[i] = (float)(UINT16_MAX * (smooth + shape.roughness * (noise - smooth)));
        samples[i] = (uint16_t)floats[i];
    }
    sl_height_field *field = take(builder, 1, sizeof *field);
    *field = (sl_height_field){shape.columns,
                               shape.rows,
                               shape.floats ? NULL : samples,
                               shape.floats ? floats : NULL,
                               {shape.spacing, shape.spacing},
                               .scale = shape.height / UINT16_MAX};
    return field;
}

sl_object *terrain_add(scene_builder *builder, const sl_height_field *field, double x, double y,
                       double z) {
    const double rows[12] = {1, 0, 0, x, 0, 1, 0, y, 0, 0, 1, z};
    sl_object *object = builder_marker(builder, "terrain", 0, 0, 0);
    object->flags = SL_OBJECT_SOLID;
    object->height_field = field;
    object->placement = sl_pool_copy(&builder->pool, rows, 12, sizeof *rows);
    return object;
}

/* With Y up, as the reader of height maps once made it. */
static sl_mesh mesh_of(scene_builder *builder, const sl_height_field *field) {
    uint32_t columns = (uint32_t)field->columns;
    size_t count = field->columns * field->rows;
    float *vertices = take(builder, 3 * count, sizeof *vertices);
    uint32_t *indices = take(builder, 6 * count, sizeof *indices);
    sl_mesh mesh = {vertices, count, indices, 0, false};
    for (uint32_t at = 0; at < count; at++) {
        uint32_t column = at % columns;
        uint32_t row = at / columns;
        float sample = field->samples ? (float)field->samples[at] : field->float_samples[at];
        vertices[3 * at] = (float)(column * field->spacing[0]);
        vertices[3 * at + 1] =
            field->sample_holes && field->sample_holes[at] ? NAN : (float)(sample * field->scale);
        vertices[3 * at + 2] = (float)(row * field->spacing[1]);
        if (row == 0 || column == 0 ||
            (field->cell_holes && field->cell_holes[(row - 1) * (columns - 1) + column - 1])) {
            continue;
        }
        const uint32_t halves[2][3] = {{at - columns - 1, at - 1, at},
                                       {at - columns - 1, at, at - columns}};
        for (int half = 0; half < 2; half++) {
            bool whole = true;
            for (size_t i = 0; i < 3; i++) {
                indices[3 * mesh.triangle_count + i] = halves[half][i];
                whole &= !isnan(vertices[3 * halves[half][i] + 1]);
            }
            mesh.triangle_count += whole;
        }
    }
    return mesh;
}

void terrain_expand(scene_builder *builder) {
    for (size_t index = 0; index < builder->objects.count; index++) {
        sl_object *object = &builder->objects.items[index];
        if (!object->height_field) {
            continue;
        }
        object->mesh = mesh_of(builder, object->height_field);
        object->height_field = NULL;
        double *rows = take(builder, 12, sizeof *rows);
        for (int i = 0; i < 12; i++) {
            /* With Z up, (x, y, z) first becomes (x, -z, y). */
            int turn = builder->scene.up == SL_AXIS_Y ? 0 : (i % 4 == 1) - (i % 4 == 2);
            rows[i] = (turn < 0 ? -1 : 1) * object->placement[i + turn];
        }
        object->placement = rows;
    }
}
