/* The sorted billboards as one mesh in camera space. */
#include "games/billboards/draw_list.h"

enum {
    /* Sorting scatters the reads, so each quad is prefetched this many places ahead. */
    READ_AHEAD = 32
};

/* A quad's edges, in the order of an atlas rectangle. */
enum {
    LEFT,
    TOP,
    RIGHT,
    BOTTOM
};

typedef struct quad_columns {
    float (*positions)[4][3];
    float (*atlas_coordinates)[4][2];
    uint32_t (*colors)[4];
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

bool sl_draw_list_pack(sl_draw_list *shared_list, sl_scratch *scratch) {
    shared_list->quads =
        sl_columns_take(&scratch->columns, shared_list->count, sizeof(sl_billboard_quad));
    if (!shared_list->quads) {
        return false;
    }
    /* A copy cannot alias the quads, so it is not read again after each store. */
    const sl_draw_list list = *shared_list;
    const sl_frustum *frustum = &list.rules.frustum;
    sl_vec3 eye = sl_add(sl_vec3_load(frustum->eye), sl_vec3_load(frustum->eye_rest));
    SL_FOR_COUNTED(i, 0, list.count, &scratch->work) {
        sl_billboard_quad *quad = &list.quads[i];
        uint32_t number = list.drawn.numbers[i];
        const sl_billboard_source *source = sl_draw_list_source(&list, number);
        const sl_billboards *billboards = &source->billboards;
        size_t index = number - source->first_number;
        const float *size = sl_billboard_size(billboards, index);
        sl_vec3 offset = sl_sub(sl_vec3_load(&billboards->pivots[3 * index]), eye);
        float x = (float)sl_dot(offset, list.right);
        float y = (float)sl_dot(offset, list.up);
        const float edges[4] = {x - size[0] / 2, y + size[1] / 2, x + size[0] / 2, y - size[1] / 2};
        memcpy(quad->edges, edges, sizeof edges);
        memcpy(quad->atlas, rectangle_of(billboards, index), sizeof quad->atlas);
        memcpy(&quad->color, color_of(billboards, index), sizeof quad->color);
        quad->number = number;
        list.drawn.numbers[i] = (uint32_t)i;
    }
    return !sl_work_is_stopped(&scratch->work);
}

static void write_quad(const quad_columns *mesh, uint32_t place, sl_billboard_quad quad, float z) {
    static const uint32_t triangles[6] = {0, 1, 2, 0, 2, 3};
#pragma GCC unroll 4
    for (int corner = 0; corner < 4; corner++) {
        int side = corner == 1 || corner == 2 ? RIGHT : LEFT;
        int end = corner < 2 ? BOTTOM : TOP;
        mesh->positions[place][corner][0] = quad.edges[side];
        mesh->positions[place][corner][1] = quad.edges[end];
        mesh->positions[place][corner][2] = z;
        mesh->atlas_coordinates[place][corner][0] = quad.atlas[side];
        mesh->atlas_coordinates[place][corner][1] = quad.atlas[end];
        mesh->colors[place][corner] = quad.color;
    }
    for (int i = 0; i < 6; i++) {
        mesh->indices[place][i] = 4 * place + triangles[i];
    }
}

bool sl_draw_list_mesh(const sl_draw_list *list, bool z_ahead, sl_scratch *scratch,
                       sl_billboards_result *result) {
    sl_columns *columns = &scratch->columns;
    size_t count = list->count;
    quad_columns mesh;
    mesh.positions = sl_columns_take(columns, count, sizeof *mesh.positions);
    mesh.atlas_coordinates = sl_columns_take(columns, count, sizeof *mesh.atlas_coordinates);
    mesh.colors = sl_columns_take(columns, count, sizeof *mesh.colors);
    mesh.indices = sl_columns_take(columns, count, sizeof *mesh.indices);
    if (columns->out_of_memory) {
        return false;
    }
    uint32_t *numbers = list->drawn.numbers;
    SL_FOR_COUNTED(i, 0, count, &scratch->work) {
        if (i + READ_AHEAD < count) {
            const sl_billboard_quad *later = &list->quads[numbers[i + READ_AHEAD]];
            __builtin_prefetch(later);
            __builtin_prefetch(&later->number);
        }
        sl_billboard_quad quad = list->quads[numbers[i]];
        float depth;
        memcpy(&depth, &list->drawn.depths[i], sizeof depth);
        write_quad(&mesh, (uint32_t)i, quad, z_ahead ? depth : -depth);
        numbers[i] = quad.number;
    }
    result->positions = (const float *)mesh.positions;
    result->atlas_coordinates = (const float *)mesh.atlas_coordinates;
    result->colors = (const uint8_t *)mesh.colors;
    result->mesh_indices = (const uint32_t *)mesh.indices;
    return !sl_work_is_stopped(&scratch->work);
}
