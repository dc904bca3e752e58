/* Runs of lines against one tree. */
#ifndef SL_COLLIDE_TREE_CAST_H
#define SL_COLLIDE_TREE_CAST_H

#include "accel/triangle_tree.h"

enum {
    SL_WAVE_LINES = 64,
    SL_WAVE_DEPTH = SL_BVH_MAX_DEPTH + 2, /* With a floor, and a spare above the top. */
    SL_STACK_WINDOW = 8,   /* The nearest box is sought among this many at the top of a pile. */
    SL_STACK_CROWDED = 64, /* A higher pile gives only its top, so the tree's depth bounds it. */
    SL_STACK_SIZE = SL_STACK_CROWDED + (SL_BVH_MAX_DEPTH + 3) * SL_BVH_WIDTH,
};

typedef struct sl_lines {
    const float *origins;
    size_t origin_step; /* In floats: 3, or 0 when all share one. */
    const float *targets;
    size_t count;
    uint32_t layers;
    /* NULL, or says whether a triangle that a line meets may block it. */
    bool (*counts)(const void *context, size_t line, uint32_t triangle);
    /* NULL for never, or says whether an end that rests on a triangle is on ground. */
    bool (*is_on_ground)(const void *context, uint32_t triangle, const float end[3]);
    const void *context;
} sl_lines;

typedef struct sl_ray_extent {
    float length; /* The direction's largest coordinate. */
    float reach;  /* That, plus half of the origin's size. */
} sl_ray_extent;

/* A line, prepared for the tests against boxes and triangles. */
typedef struct sl_ray {
    float origin[4];
    float target[4];
    float direction[4];
    float inverse[4];
    float entry_offset[4]; /* A box's entry is at plane * inverse + entry_offset. */
    float exit_offset[4];
    uint32_t entry_rows[4]; /* Byte offsets in a node. */
    sl_ray_extent extent;
    float limit; /* The fraction past which nothing matters. */
    uint32_t index;
} sl_ray;

/* A node with children that a line has yet to open. */
typedef struct sl_bvh_frame {
    uint32_t node;
    uint32_t untried; /* A bit for each child. */
} sl_bvh_frame;

/* Working memory. */
typedef struct sl_wave {
    sl_ray rays[SL_WAVE_LINES];
    /* For blocked or clear, each line has a stack of forks. */
    sl_bvh_frame forks[SL_WAVE_DEPTH][SL_WAVE_LINES];
    /* For hits, it has a pile of the boxes that it has yet to open, ranked by where it enters. */
    uint32_t boxes[SL_WAVE_LINES * SL_STACK_SIZE];
    uint16_t ranks[SL_WAVE_LINES * SL_STACK_SIZE];
    uint64_t steps;
} sl_wave;

/* Turns SL_SIGHT_CLEAR into SL_SIGHT_BLOCKED or SL_SIGHT_INVALID where that is so. */
typedef void sl_block_kernel(const sl_triangle_tree *tree, const sl_lines *lines, sl_wave *wave,
                             uint8_t *statuses);

typedef struct sl_hit_columns {
    uint8_t *statuses;
    float *fractions;
    float *normals;
    int32_t *triangles;
} sl_hit_columns;

/* For lines that are not invalid, lowers the fraction to that of the nearest hit, and notes its
 * normal and triangle. An equal fraction replaces only a later triangle of this tree. The triangle
 * must start as SL_NONE, and stays so where this tree has nothing nearer. */
typedef void sl_hit_kernel(const sl_triangle_tree *tree, const sl_lines *lines, sl_wave *wave,
                           const sl_hit_columns *best);

sl_block_kernel sl_block_portable, sl_block_avx2, sl_block_avx512;
sl_hit_kernel sl_hit_portable, sl_hit_avx2, sl_hit_avx512;

#endif
