/* Reading a stream a line at a time, whichever way its lines end. */
#ifndef SL_ROWS_LINES_H
#define SL_ROWS_LINES_H

#include "array.h"

#include <sightline/base.h>

#include <stdio.h>

enum {
    SL_LINE_BYTES = 4 << 20 /* At most. */
};

typedef struct sl_line_place {
    size_t offset; /* In `text`. */
    size_t number; /* Of the line before it, counting from 1. */
} sl_line_place;

/* Set the first two fields, and leave the rest zero. */
typedef struct sl_lines {
    FILE *stream;
    const char *name;
    /* While `holds` is set, nothing is forgotten, so `next` may be set to an earlier place. */
    bool holds;
    sl_line_place next;

    SL_ARRAY(char) text;
    SL_ARRAY(char) line;
    bool ended;
} sl_lines;

/* Gives the line without its ending or a byte-order mark, or NULL after the last. The caller may
 * change it, and it lasts until the next call. */
sl_status sl_lines_next(sl_lines *lines, char **line, sl_error *error);

void sl_lines_free(sl_lines *lines);

#endif
