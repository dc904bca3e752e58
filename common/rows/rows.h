/* Reading rows of numbers from a file as people save it, one row at a time. What could be read two
 * ways is refused. */
#ifndef SL_ROWS_H
#define SL_ROWS_H

#include "fail.h"

enum {
    SL_MOST_ROW_COLUMNS = 32 /* Of a format, with its optional ones. A file may have more. */
};

/* Names are lower-case letters and digits, and each list ends with NULL. The lists must outlast the
 * reader. */
typedef struct sl_row_format {
    const char *const
        *columns; /* The numbers that each row has. Without a header, in this order. */
    /* Or NULL. Only a header can announce these. "vx|velx" gives one column two names. */
    const char *const *optional;
    const char *const *header_names; /* Or NULL. What the header calls each of `columns`. */
    bool decimal_comma;
    bool keeps_text;  /* The caller reads every cell, so none may be cut short or out of place. */
    bool has_options; /* Messages may suggest --columns and --decimal-comma. */
} sl_row_format;

typedef struct sl_rows sl_rows;

/* Reads up to the first row. `name` begins each message. */
sl_status sl_rows_open(FILE *stream, const char *name, const sl_row_format *format, sl_rows **rows,
                       sl_error *error);

/* Accepts NULL, and leaves the stream open. */
void sl_rows_close(sl_rows *rows);

/* Fills a number for each of the format's columns, unless the rows have ended. */
sl_status sl_rows_next(sl_rows *rows, float *numbers, bool *found, sl_error *error);

/* Of the present row. `column` counts the format's columns, and then its optional ones. */

bool sl_rows_has(const sl_rows *rows, size_t column);

/* Unquoted and trimmed. NULL for an optional column that the header lacks. */
const char *sl_rows_field(const sl_rows *rows, size_t column);
sl_status sl_rows_number(const sl_rows *rows, size_t column, float *value, sl_error *error);
sl_status sl_rows_precise_number(const sl_rows *rows, size_t column, double *value,
                                 sl_error *error);

/* How often a later header has named other columns than the one before it. */
size_t sl_rows_header_changes(const sl_rows *rows);

/* All of the file's columns, in its own order. Without a header, they have the format's names. */
size_t sl_rows_width(const sl_rows *rows);
const char *sl_rows_name(const sl_rows *rows, size_t index);
const char *sl_rows_cell(const sl_rows *rows, size_t index);

/* The format's column that one of the file's holds, or SIZE_MAX. */
size_t sl_rows_column_at(const sl_rows *rows, size_t index);

char sl_rows_separator(const sl_rows *rows);
const char *sl_rows_file(const sl_rows *rows);
size_t sl_rows_line(const sl_rows *rows);

/* Fails with a message that begins with the file and the present row's line. */
#define SL_ROWS_FAIL(rows, error, format, ...)                                                     \
    SL_FAIL((error), SL_INVALID, "%.200s:%zu: " format, sl_rows_file(rows), sl_rows_line(rows),    \
            __VA_ARGS__)

#endif
