/* A command's rows. They are read in blocks, so that memory does not grow with their number, and
 * handed out in portions of one request each. */
#ifndef CLI_INPUT_H
#define CLI_INPUT_H

#include "array.h"
#include "buffer.h"
#include "pool.h"
#include "rows/rows.h"

typedef SL_ARRAY(uint64_t) cli_ids;

typedef SL_ARRAY(float) cli_numbers;

/* The columns vx, vy, vz and team, which only a header can announce. Rows without them get zeros
 * and SL_NONE. */
typedef struct cli_motion {
    cli_numbers velocities;
    SL_ARRAY(int32_t) teams;
    bool has_velocities, has_teams;
} cli_motion;

/* One filled with zeros has no rows. */
typedef struct cli_input {
    sl_row_format format;
    bool has_ids; /* The first column is of ids, which a float would round. */
    bool has_motion;
    size_t portion_rows; /* At most. With 0, all rows are one portion. */

    FILE *stream;
    bool is_file;
    sl_rows *rows;
    size_t width; /* The numbers in a row. */
    bool ended;   /* No rows follow the block. */
    bool knows_total;
    size_t total;

    /* The block. */
    size_t block_first; /* Among all rows. */
    size_t block_count;
    cli_motion motion;
    sl_buffer kept;              /* For --keep: each row's cells, each ended by NUL. */
    SL_ARRAY(size_t) first_kept; /* Where each row's begin. */

    /* The portion. */
    bool has_begun;
    size_t first; /* In the block. */
    size_t count;
    sl_pool pool; /* Emptied for each. */
} cli_input;

#endif
