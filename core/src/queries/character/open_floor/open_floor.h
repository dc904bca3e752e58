/* Most steps cross open floor: a few walkable faces that join up, with nothing near the body. That
 * is much quicker to prove than to walk, and the answer is then the one that the walk would give.
 */
#ifndef SL_QUERIES_CHARACTER_OPEN_FLOOR_H
#define SL_QUERIES_CHARACTER_OPEN_FLOOR_H

#include "collide/pairs.h"
#include "queries/character/open_floor/chain.h"

/* A line, in floats. These two are each gathered into vectors as two groups of four. */
typedef struct sl_float_line {
    float origin[3], length;
    float cosine, sine;
    float radius; /* The body's, with a margin. */
    float skin;
} sl_float_line;

/* A box around all the places of a body, in its line's frame, once heights are sheared. */
typedef struct sl_body_box {
    float middle, half_length; /* Along the line. */
    float height, half_height; /* Of its middle, over the line's origin. */
    float rise;
    float unused[3];
} sl_body_box;

typedef struct sl_open_step {
    sl_float_line rounded;
    sl_body_box body;
    sl_line line;
    double slack;           /* For the walker's margins. */
    uint32_t crossed_count; /* Of the faces that may be under its line. */
    sl_chain chain;         /* The floors that it crosses. */
} sl_open_step;

typedef struct sl_pair_list {
    uint32_t count;
    uint32_t pairs[SL_MAX_FACE_PAIRS];
} sl_pair_list;

typedef struct sl_open_steps {
    size_t first, end; /* The query's items that are here. */
    uint32_t open;     /* A bit for each that reaches its target over open floor. */
    sl_open_step steps[SL_PAIR_BOXES];
    sl_box boxes[SL_PAIR_BOXES];
    sl_face_pairs *found;
    sl_pair_list crossed, shared; /* Their face may be under the line. */
    sl_pair_list near;            /* Their face may be within the radius of it. */
} sl_open_steps;

/* Tries the items from `first`, to which the walker's bodies belong. */
typedef void sl_open_floor_kernel(sl_walker *walker, size_t first, sl_open_steps *batch);

SL_DECLARE_KERNEL(sl_open_floor_kernel, sl_find_open_steps);

#endif
