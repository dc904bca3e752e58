/* A patch is a grid of quadratic Bezier pieces, of three by three control points each. */
#include "model.h"

enum {
    /* Along each side of a piece. One number for all, so that neighbours share their vertices.
     * The game's own collision mesh is coarser. */
    STEPS = 4
};

/* Sets the weights of a sample's three control points, and returns the first of them. */
static size_t weigh(double weights[3], size_t sample) {
    size_t piece = sample == 0 ? 0 : (sample - 1) / STEPS;
    double t = (double)(sample - piece * STEPS) / STEPS;
    weights[0] = (1 - t) * (1 - t);
    weights[1] = 2 * t * (1 - t);
    weights[2] = t * t;
    return 2 * piece;
}

static sl_vec3 sample_patch(const sl_q3_map *map, const sl_q3_face *face, size_t column,
                            size_t row) {
    double across[3];
    double down[3];
    const sl_vec3 *controls =
        map->vertices + face->first_vertex + weigh(down, row) * face->width + weigh(across, column);
    sl_vec3 sum = {0, 0, 0};
    for (size_t j = 0; j < 3; j++) {
        for (size_t i = 0; i < 3; i++) {
            sum = sl_add(sum, sl_scale(controls[j * face->width + i], across[i] * down[j]));
        }
    }
    return sum;
}

/* Control points coincide in caps and cones, which leaves triangles with no area. */
static bool has_area(const float *vertices, const uint32_t corners[3]) {
    sl_vec3 a = sl_vec3_load(vertices + 3 * (size_t)corners[0]);
    sl_vec3 b = sl_vec3_load(vertices + 3 * (size_t)corners[1]);
    sl_vec3 c = sl_vec3_load(vertices + 3 * (size_t)corners[2]);
    return sl_largest_coordinate(sl_cross(sl_sub(b, a), sl_sub(c, a))) > 0;
}

static void add_patch(sl_q3_map *map, sl_q3_geometry *geometry, const sl_q3_face *face) {
    sl_error *error = &map->draft->error;
    uint32_t columns = face->width / 2 * STEPS + 1;
    uint32_t rows = face->height / 2 * STEPS + 1;
    if (!sl_q3_spend(map, (uint64_t)columns * rows * 2 * SL_Q3_STEPS_PER_TRIANGLE)) {
        return;
    }
    const sl_q3_shader *shader = &map->shaders[face->shader];
    uint16_t surface = sl_draft_surface(map->draft, shader->name);
    sl_q3_layer layer = sl_q3_layer_of(shader->contents, shader->surface_flags & SL_Q3_SURFACE_SKY,
                                       !(shader->surface_flags & SL_Q3_SURFACE_NODRAW));
    sl_faces *faces = &geometry->faces[layer];
    size_t first = sl_faces_count(faces);
    for (uint32_t row = 0; row < rows; row++) {
        for (uint32_t column = 0; column < columns; column++) {
            uint32_t at = (uint32_t)(geometry->vertices.count / 3);
            if (!sl_vertices_add(error, &geometry->vertices,
                                 sample_patch(map, face, column, row))) {
                return;
            }
            if (row == 0 || column == 0) {
                continue;
            }
            const uint32_t halves[2][3] = {{at - columns - 1, at - columns, at - 1},
                                           {at - columns, at, at - 1}};
            for (int i = 0; i < 2; i++) {
                if (has_area(geometry->vertices.items, halves[i])) {
                    sl_faces_add(error, faces, geometry->vertices.items, halves[i], 3, surface);
                }
            }
        }
    }
    if (layer == SL_Q3_SOLID && shader->see_through) {
        sl_faces_mark_translucent(error, faces, first);
    }
}

void sl_q3_add_patches(sl_q3_map *map, sl_q3_geometry *geometry, sl_q3_run faces) {
    for (size_t i = 0; i < faces.count && sl_q3_spend(map, 1); i++) {
        const sl_q3_face *face = &map->faces[faces.first + i];
        if (face->width > 0 && sl_q3_collides(&map->shaders[face->shader])) {
            add_patch(map, geometry, face);
        }
    }
}
