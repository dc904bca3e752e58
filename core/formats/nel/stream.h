/* NeL's stream format. Records have versions but no lengths, so each must be parsed to be passed.
 */
#ifndef SL_NEL_STREAM_H
#define SL_NEL_STREAM_H

#include "common/cursor.h"

typedef struct sl_nel_string {
    const char *bytes; /* In the file, and not terminated. */
    int length;
} sl_nel_string;

/* A version above `highest` is SL_UNSUPPORTED. */
uint32_t sl_nel_version(sl_cursor *cursor, const char *record, uint32_t highest);

sl_nel_string sl_nel_name(sl_cursor *cursor);

bool sl_nel_is(sl_nel_string string, const char *text);

sl_box sl_nel_box(sl_cursor *cursor);

/* Steps over a list of items of one size. A string is a list of bytes. */
void sl_nel_skip_list(sl_cursor *cursor, size_t item_bytes);

void sl_nel_skip_strings(sl_cursor *cursor);

/* Steps over a record that has only version 0, and a fixed size. */
void sl_nel_skip_record(sl_cursor *cursor, const char *record, size_t bytes);

/* Runs the statement that follows once for each item of a list, until a failure. */
#define SL_NEL_EACH(cursor, left)                                                                  \
    for (size_t left = sl_cursor_count((cursor), 1); (left) > 0 && sl_ok((cursor)->error); (left)--)

#endif
