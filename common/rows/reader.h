/* The insides of sl_rows. preamble.c finds the table, and rows.c reads it. */
#ifndef SL_ROWS_READER_H
#define SL_ROWS_READER_H

#include "header.h"
#include "lines.h"
#include "pool.h"
#include "syntax.h"

struct sl_rows {
    sl_row_format format;
    size_t column_count; /* Without the optional ones. */
    char column_list[128];

    sl_lines lines;
    size_t line; /* Where the present row begins, counting from 1. */
    sl_fields fields;
    bool has_header;
    sl_header header; /* With no header, it holds the places of the first row's numbers. */

    sl_pool pool;
    const char **names; /* Of the table's columns, as its latest header has them. */
    size_t name_count;
    size_t header_changes;
};

/* Leaves the lines at the first row, and the fields started on its separator. They hold the header,
 * if there is one. */
sl_status sl_rows_find_table(sl_rows *self, sl_error *error);

#endif
