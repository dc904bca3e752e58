/* The sorted billboards as one mesh in camera space. */
#include "billboards/lineup.h"

enum {
    /* Sorting scatters the reads, so each is asked for this many billboards before it is needed. */
    READ_AHEAD = 16
};

typedef struct quad_columns {
    float (*positions)[4][3];
    float (*atlas_coordinates)[4][2];
    uint8_t (*colors)[4][4];
    uint32_t (*indices)[6];
} quad_columns;

static const float *rectangle_of(const sl_billboards *billboards, size_t index) {
    static const float whole[4] = {0, 0, 1, 1};
    return billboards->atlas_rectangles ? &billboards->atlas_rectangles[4 * index] : whole;
}

static const uint8_t *color_of(const sl_billboards *billboards, size_t index) {
    static const uint8_t white[4] = {255, 255, 255, 255};
    return billboards->colors ? &billboards->colors[4 * index] : white;
}

static void read_ahead(const sl_lineup *lineup, uint32_t number) {
    const sl_source *source = sl_lineup_source(lineup, number);
    size_t index = number - source->first_number;
    __builtin_prefetch(&source->billboards.pivots[3 * index]);
    __builtin_prefetch(sl_billboard_size(&source->billboards, index));
    __builtin_prefetch(rectangle_of(&source->billboards, index));
    __builtin_prefetch(color_of(&source->billboards, index));
}

static void write_quad(const quad_columns *mesh, size_t place, const sl_billboards *billboards,
                       size_t index, sl_vec3 center) {
    const float *size = sl_billboard_size(billboards, index);
    const float *rectangle = rectangle_of(billboards, index);
    float left = (float)(center.x - size[0] / 2);
    float right = (float)(center.x + size[0] / 2);
    float bottom = (float)(center.y - size[1] / 2);
    float top = (float)(center.y + size[1] / 2);
    float z = (float)center.z;
    uint32_t first = 4 * (uint32_t)place;
    const float positions[4][3] = {
        {left, bottom, z}, {right, bottom, z}, {right, top, z}, {left, top, z}};
    const float atlas[4][2] = {{rectangle[0], rectangle[3]},
                               {rectangle[2], rectangle[3]},
                               {rectangle[2], rectangle[1]},
                               {rectangle[0], rectangle[1]}};
    const uint32_t indices[6] = {first, first + 1, first + 2, first, first + 2, first + 3};
    uint8_t color[4];
    memcpy(color, color_of(billboards, index), sizeof color);
    memcpy(mesh->positions[place], positions, sizeof positions);
    memcpy(mesh->atlas_coordinates[place], atlas, sizeof atlas);
    memcpy(mesh->indices[place], indices, sizeof indices);
    for (int corner = 0; corner < 4; corner++) {
        memcpy(mesh->colors[place][corner], color, sizeof color);
    }
}

bool sl_lineup_mesh(const sl_lineup *shared_lineup, bool z_ahead, sl_columns *columns,
                    sl_billboards_result *result) {
    /* A copy cannot alias the mesh, so it is not read again after each store. */
    const sl_lineup lineup = *shared_lineup;
    quad_columns mesh;
    mesh.positions = sl_columns_take(columns, lineup.count, sizeof *mesh.positions);
    mesh.atlas_coordinates = sl_columns_take(columns, lineup.count, sizeof *mesh.atlas_coordinates);
    mesh.colors = sl_columns_take(columns, lineup.count, sizeof *mesh.colors);
    mesh.indices = sl_columns_take(columns, lineup.count, sizeof *mesh.indices);
    if (columns->out_of_memory) {
        return false;
    }
    const sl_frustum *frustum = &lineup.rules.frustum;
    sl_vec3 eye = sl_add(sl_vec3_load(frustum->eye), sl_vec3_load(frustum->eye_rest));
    for (size_t i = 0; i < lineup.count; i++) {
        if (i + READ_AHEAD < lineup.count) {
            read_ahead(&lineup, lineup.drawn.numbers[i + READ_AHEAD]);
        }
        const sl_source *source = sl_lineup_source(&lineup, lineup.drawn.numbers[i]);
        size_t index = lineup.drawn.numbers[i] - source->first_number;
        sl_vec3 offset = sl_sub(sl_vec3_load(&source->billboards.pivots[3 * index]), eye);
        float depth;
        memcpy(&depth, &lineup.drawn.depths[i], sizeof depth);
        sl_vec3 center = {sl_dot(offset, lineup.right), sl_dot(offset, lineup.up),
                          z_ahead ? depth : -depth};
        write_quad(&mesh, i, &source->billboards, index, center);
    }
    result->positions = (const float *)mesh.positions;
    result->atlas_coordinates = (const float *)mesh.atlas_coordinates;
    result->colors = (const uint8_t *)mesh.colors;
    result->mesh_indices = (const uint32_t *)mesh.indices;
    return true;
}
