/* Output: rows of cells, written as an aligned table, CSV or JSON. */
#ifndef CLI_TABLE_H
#define CLI_TABLE_H

#include "buffer.h"

#include <sightline/base.h>

#include <stdio.h>

typedef enum cli_format {
    CLI_TABLE,
    CLI_CSV,
    CLI_JSON,
} cli_format;

enum {
    CLI_MOST_COLUMNS = 40,
    CLI_NUMBER_BYTES = 32,
};

typedef struct cli_column {
    char name[32];
    size_t width;
    bool numeric;
} cli_column;

/* Zeros with a stream and a format make a table with no columns. */
typedef struct cli_table {
    FILE *stream;
    cli_format format;
    cli_column columns[CLI_MOST_COLUMNS];
    size_t column_count;
    size_t cell_count;
    sl_buffer held; /* An aligned table's cells, each ended by NUL, until the widths are known. */
    bool out_of_memory;
} cli_table;

/* Adds columns, with commas between their names. All come before the first cell. */
void cli_table_columns(cli_table *table, const char *names);

/* Each fills the next cell, and the last column ends the row. */

void cli_put_nothing(cli_table *table, size_t cell_count);
void cli_put_integer(cli_table *table, int64_t value);
void cli_put_id(cli_table *table, uint64_t id);
void cli_put_hash(cli_table *table, uint64_t hash);
/* SL_NONE leaves the cell empty. */
void cli_put_index(cli_table *table, int32_t index);
/* NaN leaves the cell empty. */
void cli_put_floats(cli_table *table, const float *values, size_t count);
/* Any bytes are safe. NULL leaves the cell empty. */
void cli_put_text(cli_table *table, const char *text);

/* Writes what remains, and reports whether all was written. */
sl_status cli_table_finish(cli_table *table, sl_error *error);

void cli_table_free(cli_table *table);

/* The fewest digits that read back as the same float. */
void cli_format_float(char text[CLI_NUMBER_BYTES], float value);

/* A line on standard error. Any bytes are safe. */
void cli_report(const char *message);

#endif
