/* Reading rows of numbers from a file as people save it. What could be read two ways is refused. */
#ifndef CLI_ROWS_H
#define CLI_ROWS_H

#include "array.h"

#include <sightline/base.h>

#include <stdio.h>

typedef SL_ARRAY(uint64_t) cli_ids;

typedef SL_ARRAY(float) cli_numbers;

/* The columns vx, vy, vz and team, which only a header can announce. Rows without them get zeros
 * and SL_NONE. */
typedef struct cli_motion {
    cli_numbers velocities;
    SL_ARRAY(int32_t) teams;
    bool has_velocities, has_teams;
} cli_motion;

typedef struct cli_row_format {
    const char *const *columns; /* Lower-case names, ended by NULL. */
    bool decimal_comma;
    /* If set, the first column is of ids, which a float would round. They are appended here too. */
    cli_ids *ids;
    cli_motion *motion; /* Or NULL. */
} cli_row_format;

/* Appends each row's numbers, in the order of the format's columns. `name` begins each message. */
sl_status cli_rows_read(FILE *stream, const char *name, const cli_row_format *format,
                        cli_numbers *numbers, sl_error *error);

/* Whether the text is a whole number that fits 64 bits. */
bool cli_parse_id(const char *text, uint64_t *id);

/* The same for a team. Nothing, -1 and "none" are SL_NONE. */
bool cli_parse_team(const char *text, int32_t *team);

#endif
