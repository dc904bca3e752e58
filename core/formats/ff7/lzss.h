/* The compression of FF7's world maps and fields. */
#ifndef SL_LZSS_H
#define SL_LZSS_H

#include "common/cursor.h"
#include "common/input.h"

/* Reads a count of bytes and then those bytes. The caller frees the result's data, which is NULL
 * after a failure. */
sl_bytes sl_lzss_read(sl_cursor *cursor, size_t max_bytes);

#endif
