/* With Y up, the first sample is over the origin, columns run along +X and rows along +Z. Seen from
 * above, the terrain then looks like its picture. */
#include "height_map.h"

#include "common/faces.h"
#include "common/roles.h"
#include "readers.h"

#include <stdlib.h>

sl_samples sl_samples_create(sl_error *error, const char *source, size_t columns, size_t rows) {
    sl_samples samples = {.columns = columns, .rows = rows};
    if (columns == 0 || rows == 0 || rows > SL_MAX_SAMPLES / columns) {
        sl_report(error, SL_LIMIT, source, "has %zu by %zu samples; the limit is %d in all",
                  columns, rows, SL_MAX_SAMPLES);
    } else {
        samples.values = calloc(columns * rows, sizeof *samples.values);
        sl_allocated(error, samples.values != NULL);
    }
    return samples;
}

/* A mask has a pixel for each cell, or for each sample. The latter kind is applied at once, and
 * the former is returned. */
static sl_samples load_holes(sl_draft *draft, const sl_samples *heights) {
    const char *path = draft->height_map->holes_path;
    sl_samples mask = path ? sl_png_load(draft, path, path) : (sl_samples){0};
    if (!mask.values || (mask.columns + 1 == heights->columns && mask.rows + 1 == heights->rows)) {
        return mask;
    }
    if (mask.columns != heights->columns || mask.rows != heights->rows) {
        sl_report(&draft->error, SL_INVALID, path,
                  "has %zu by %zu pixels, but needs one for each of the %zu by %zu samples, or for "
                  "each cell between them",
                  mask.columns, mask.rows, heights->columns, heights->rows);
    }
    for (size_t i = 0; i < mask.columns * mask.rows && sl_ok(&draft->error); i++) {
        heights->values[i] = mask.values[i] > 0 ? heights->values[i] : NAN;
    }
    free(mask.values);
    return (sl_samples){0};
}

static bool is_whole(const sl_samples *heights, const uint32_t corners[3], double hole_value) {
    for (int i = 0; i < 3; i++) {
        if (isnan(heights->values[corners[i]]) || heights->values[corners[i]] == hole_value) {
            return false;
        }
    }
    return true;
}

static void add_terrain(sl_draft *draft, const sl_samples *heights, const sl_samples *cells) {
    const sl_height_map *settings = draft->height_map;
    uint32_t columns = (uint32_t)heights->columns;
    sl_vertices vertices = {0};
    sl_faces faces = {0};
    for (uint32_t row = 0; row < heights->rows && sl_ok(&draft->error); row++) {
        for (uint32_t column = 0; column < columns; column++) {
            uint32_t at = row * columns + column;
            sl_vertices_add(&draft->error, &vertices,
                            (sl_vec3){column * settings->spacing[0],
                                      heights->values[at] * settings->scale,
                                      row * settings->spacing[1]});
            if (row == 0 || column == 0 ||
                (cells->values && !(cells->values[(row - 1) * cells->columns + column - 1] > 0))) {
                continue;
            }
            const uint32_t halves[2][3] = {{at - columns - 1, at - 1, at},
                                           {at - columns - 1, at, at - columns}};
            for (int i = 0; i < 2; i++) {
                if (is_whole(heights, halves[i], settings->hole_value)) {
                    sl_faces_add(&draft->error, &faces, vertices.items, halves[i], 3, 0);
                }
            }
        }
    }
    sl_object terrain = {.source = draft->scene.source,
                         .mesh = sl_faces_keep(draft, &vertices, &faces, NULL)};
    if (terrain.mesh.triangle_count == 0) {
        sl_report(&draft->error, SL_INVALID, terrain.source,
                  "has no triangles: it needs 2 by 2 samples that are not holes");
    }
    sl_role_add_unnamed(draft, &terrain);
}

static void finish(sl_draft *draft, sl_samples heights) {
    if (heights.values && sl_ok(&draft->error)) {
        sl_samples cells = load_holes(draft, &heights);
        add_terrain(draft, &heights, &cells);
        free(cells.values);
    }
    free(heights.values);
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
