/* Output: rows of cells, written as an aligned table, CSV or JSON. */
#ifndef CLI_TABLE_H
#define CLI_TABLE_H

#include "array.h"
#include "buffer.h"
#include "pool.h"

#include <sightline/base.h>

#include <stdio.h>

typedef enum cli_format {
    CLI_TABLE,
    CLI_CSV,
    CLI_JSON,
} cli_format;

typedef struct cli_column {
    const char *name;
    const char *label; /* The name as the format writes it. */
    size_t width;
    bool numeric;
} cli_column;

/* Zeros with a stream and a format make a table with no columns. */
typedef struct cli_table {
    FILE *stream;
    cli_format format;
    SL_ARRAY(cli_column) columns; /* The kept ones come first. */
    size_t kept_count;
    size_t column_count; /* Of the others. */
    size_t position;     /* Of the next cell in its row. */
    bool has_header;
    bool has_rows;
    sl_buffer pending; /* What is yet to be written. In an aligned table, cells ended by NUL. */
    sl_pool names;
    bool out_of_memory;
} cli_table;

/* Adds columns, with commas between their names. All come before the first cell. */
void cli_table_columns(cli_table *table, const char *names);

/* Adds a column of the input, before any of those. If its name is taken, it gets another. */
void cli_table_keep_column(cli_table *table, const char *prefix, const char *name);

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
/* JSON in printable ASCII. In the other formats it is text. */
void cli_put_json(cli_table *table, const char *json);

/* Cells of the input, each ended by NUL, which stay as they were typed. NULL leaves them empty. */
void cli_put_kept_cells(cli_table *table, const char *cells, size_t count);

/* Writes the rows so far, and reports whether all was written. */
sl_status cli_table_flush(cli_table *table, sl_error *error);

/* Writes what remains, and reports whether all was written. */
sl_status cli_table_finish(cli_table *table, sl_error *error);

void cli_table_free(cli_table *table);

#endif
