/* With Y up, the first sample is over the origin, columns run along +X and rows along +Z. Seen from
 * above, the terrain then looks like its picture. */
#include "height_map.h"

#include "common/roles.h"
#include "height_field.h"
#include "readers.h"

#include <stdlib.h>

sl_samples sl_samples_create(sl_error *error, const char *source, size_t columns, size_t rows,
                             sl_scalar type) {
    sl_samples samples = {.columns = columns, .rows = rows};
    if (columns == 0 || rows == 0 || rows > SL_MAX_SAMPLES / columns) {
        sl_report(error, SL_LIMIT, source, "has %zu by %zu samples; the limit is %d in all",
                  columns, rows, SL_MAX_SAMPLES);
    } else {
        void *values = calloc(columns * rows, sl_scalar_bytes(type));
        samples.values = type == SL_UINT16 ? values : NULL;
        samples.floats = type == SL_UINT16 ? NULL : values;
        sl_allocated(error, values != NULL);
    }
    return samples;
}

void sl_samples_mark_hole(sl_error *error, sl_samples *samples, size_t index) {
    if (!samples->holes && sl_ok(error)) {
        samples->holes = calloc(samples->columns, samples->rows);
    }
    if (sl_allocated(error, samples->holes != NULL) && samples->holes) {
        samples->holes[index] = 1;
    }
}

/* A mask has a pixel for each sample, or for each cell. The former kind marks the heights' own
 * holes. For the latter, the holes are returned. */
static uint8_t *load_mask(sl_draft *draft, sl_samples *heights) {
    const char *path = draft->height_map->holes_path;
    sl_samples mask = path ? sl_png_load(draft, path, path) : (sl_samples){0};
    bool by_cell = mask.columns + 1 == heights->columns && mask.rows + 1 == heights->rows;
    if (mask.values && !by_cell &&
        (mask.columns != heights->columns || mask.rows != heights->rows)) {
        sl_report(&draft->error, SL_INVALID, path,
                  "has %zu by %zu pixels, but needs one for each of the %zu by %zu samples, or for "
                  "each cell between them",
                  mask.columns, mask.rows, heights->columns, heights->rows);
    }
    for (size_t i = 0; i < mask.columns * mask.rows && mask.values && sl_ok(&draft->error); i++) {
        if (mask.values[i] == 0 || (mask.holes && mask.holes[i])) {
            sl_samples_mark_hole(&draft->error, by_cell ? &mask : heights, i);
        }
    }
    free(mask.values);
    if (!by_cell) {
        free(mask.holes);
    }
    return by_cell ? mask.holes : NULL;
}

static void mark_hole_value(sl_error *error, sl_samples *heights, double hole_value) {
    for (size_t i = 0; heights->values && hole_value >= 0 && i < heights->columns * heights->rows;
         i++) {
        if (heights->values[i] == hole_value) {
            sl_samples_mark_hole(error, heights, i);
        }
    }
}

static void finish(sl_draft *draft, sl_samples heights) {
    const sl_height_map *settings = draft->height_map;
    uint8_t *cell_holes = NULL;
    if (sl_ok(&draft->error)) {
        mark_hole_value(&draft->error, &heights, settings->hole_value);
        cell_holes = load_mask(draft, &heights);
    }
    sl_height_field field = {heights.columns,
                             heights.rows,
                             sl_draft_keep(draft, heights.values),
                             sl_draft_keep(draft, heights.floats),
                             {settings->spacing[0], settings->spacing[1]},
                             settings->scale,
                             sl_draft_keep(draft, heights.holes),
                             sl_draft_keep(draft, cell_holes)};
    if (!sl_ok(&draft->error)) {
        return;
    }
    if (sl_height_field_triangle_count(&field) == 0) {
        sl_report(&draft->error, SL_INVALID, draft->scene.source,
                  "has no triangles: it needs 2 by 2 samples that are not holes");
    }
    sl_role_add_unnamed(
        draft, &(sl_object){.source = draft->scene.source,
                            .height_field = sl_draft_copy(draft, &field, 1, sizeof field)});
}

void sl_png_heights_read(sl_draft *draft) {
    finish(draft, sl_png_load(draft, draft->path, draft->scene.source));
}

void sl_raw_heights_read(sl_draft *draft) {
    finish(draft, sl_raw_load(draft, SL_UINT16));
}

void sl_float_heights_read(sl_draft *draft) {
    finish(draft, sl_raw_load(draft, SL_FLOAT32));
}
