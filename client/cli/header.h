/* Recognising the header of a file of rows. */
#ifndef CLI_HEADER_H
#define CLI_HEADER_H

#include "fields.h"

enum {
    CLI_MOST_ROW_COLUMNS = 16,
    CLI_MOTION_COLUMNS = 4,
    CLI_TEAM_COLUMN = 3,
};

#define CLI_ABSENT SIZE_MAX

/* What the rows of viewers and movers may have besides: vx, vy, vz and team. */
extern const char *const cli_motion_columns[CLI_MOTION_COLUMNS];

typedef struct cli_header {
    size_t places[CLI_MOST_ROW_COLUMNS];      /* The field that holds each column. */
    size_t motion_places[CLI_MOTION_COLUMNS]; /* The same, or CLI_ABSENT. */
    bool repeats_motion;
    size_t field_count;
    size_t found_count;   /* Of the columns, by their own names. */
    const char *missing;  /* The first column that it lacks, or NULL. */
    const char *repeated; /* The first that it has twice, or NULL. */
} cli_header;

/* Returns whether the fields name each of the columns once. Case, punctuation and a unit in
 * brackets are ignored, so "X_1 (m)" is x1. Other names will do if there is one for each column, in
 * order, and each begins or ends with its axis, as from_x and x0 do. */
bool cli_header_match(const cli_fields *fields, const char *const *columns, size_t column_count,
                      cli_header *header);

#endif
