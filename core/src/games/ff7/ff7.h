/* What a world holds for FF7's rules, and the game's arithmetic on one triangle. */
#ifndef SL_GAMES_FF7_FF7_H
#define SL_GAMES_FF7_FF7_H

#include "world/world.h"

enum {
    SL_CHUNK_BITS = 13,
    SL_WORLD_COLUMNS = 36, /* Every map wraps at this many chunks. */
    SL_WORLD_ROWS = 28,
    SL_WORLD_WIDTH = SL_WORLD_COLUMNS * SL_FF7_CHUNK_SIZE,
    SL_WORLD_DEPTH = SL_WORLD_ROWS * SL_FF7_CHUNK_SIZE,

    /* A chunk is cut into bands along x, z and both diagonals. Only triangles that touch all four
     * of a point's bands can cover it, which is seldom more than two. */
    SL_BAND_BITS = 9,
    SL_AXIS_BANDS = SL_FF7_CHUNK_SIZE >> SL_BAND_BITS,
    SL_BAND_KINDS = 4,
    SL_BANDS = 6 * SL_AXIS_BANDS,
};

typedef struct sl_chunk {
    /* For each band, a bit for each triangle that touches it. A word can be read at any byte. */
    const uint8_t *bands;
    int32_t first_triangle;
    int32_t triangle_count;
    int32_t x, z; /* Where its vertices lie in the world's triangles. */
} sl_chunk;

static inline int32_t sl_band_bytes(int32_t triangle_count) {
    return (triangle_count + 7) >> 3;
}

/* One of the world's 36 by 28 places. The smaller maps repeat, so several share a chunk. */
typedef struct sl_cell {
    uint16_t chunk;
    uint16_t tile; /* Tells apart the cells that share one. Less than 32. */
} sl_cell;

/* As the game holds it. At half the size of the world's own, more of a map stays in the cache. */
typedef struct sl_ff7_triangle {
    /* Its corners, within its chunk, and in the file's order, which is clockwise. */
    int16_t xz[3][2];
    int16_t y[3];
    uint16_t terrain; /* 0 in a field. */
} sl_ff7_triangle;

typedef struct sl_ff7 {
    int32_t triangle_count; /* The game's own are the world's first. */
    const sl_ff7_triangle *triangles;
    const int32_t *links;   /* NULL on a map. */
    const sl_chunk *chunks; /* NULL in a field. */
    int32_t columns, rows;  /* Of chunks. */
    sl_cell cells[SL_WORLD_ROWS][SL_WORLD_COLUMNS];
} sl_ff7;

/* The place of a point in each kind of band, before the shift. */
static inline void sl_band_places(int32_t places[SL_BAND_KINDS], int32_t x, int32_t z) {
    places[0] = x;
    places[1] = z;
    places[2] = x + z;
    places[3] = x - z + SL_FF7_CHUNK_SIZE;
}

/* A diagonal kind has twice as many bands. One more kind than there is gives their total. */
static inline int32_t sl_first_band(int kind) {
    return SL_AXIS_BANDS * (kind < 2 ? kind : 2 * kind - 2);
}

typedef struct sl_whole_point {
    int32_t x, y, z;
} sl_whole_point;

static inline void sl_ff7_corners(sl_whole_point corners[3], const sl_ff7 *ff7, int32_t triangle) {
    const sl_ff7_triangle *held = &ff7->triangles[triangle];
    for (int i = 0; i < 3; i++) {
        corners[i] = (sl_whole_point){held->xz[i][0], held->y[i], held->xz[i][1]};
    }
}

/* The geometry coprocessor takes 16 bits, and its sums wrap at 32. */
static inline int32_t sl_gte_difference(int32_t a, int32_t b) {
    return (int16_t)(a - b);
}

static inline int32_t sl_gte_determinant(int32_t a, int32_t b, int32_t c, int32_t d) {
    return (int32_t)((uint32_t)(a * b) - (uint32_t)(c * d));
}

static inline sl_whole_point sl_gte_normal(const sl_whole_point v[3]) {
    sl_whole_point a = {sl_gte_difference(v[1].x, v[0].x), sl_gte_difference(v[1].y, v[0].y),
                        sl_gte_difference(v[1].z, v[0].z)};
    sl_whole_point b = {sl_gte_difference(v[2].x, v[0].x), sl_gte_difference(v[2].y, v[0].y),
                        sl_gte_difference(v[2].z, v[0].z)};
    return (sl_whole_point){sl_gte_determinant(a.y, b.z, a.z, b.y),
                            sl_gte_determinant(a.z, b.x, a.x, b.z),
                            sl_gte_determinant(a.x, b.y, a.y, b.x)};
}

/* The dot product, wrapped to 32 bits, over a divisor that is not 0. */
static inline int32_t sl_wrapping_ratio(sl_whole_point a, sl_whole_point b, int32_t divisor) {
    uint32_t sum = (uint32_t)a.x * (uint32_t)b.x + (uint32_t)a.y * (uint32_t)b.y +
                   (uint32_t)a.z * (uint32_t)b.z;
    return divisor == -1 ? (int32_t)(0 - sum) : (int32_t)sum / divisor;
}

/* Of a valid coordinate. */
static inline int32_t sl_round_down(float value) {
    int32_t whole = (int32_t)value;
    return whole - (value < (float)whole);
}

static inline sl_whole_point sl_round_point_down(const float point[3]) {
    return (sl_whole_point){sl_round_down(point[0]), sl_round_down(point[1]),
                            sl_round_down(point[2])};
}

static inline int32_t sl_wrap(int32_t value, int32_t period) {
    if ((uint32_t)value < (uint32_t)period) {
        return value;
    }
    return (value % period + period) % period;
}

#endif
