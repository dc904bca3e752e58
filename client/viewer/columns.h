/* Replies as the page reads them. A level has millions of numbers, which go to WebGL unparsed. */
#ifndef VIEWER_COLUMNS_H
#define VIEWER_COLUMNS_H

#include "message.h"

/* Writes the columns of numbers and bytes as they are, each aligned, then JSON, then the JSON's
 * offset in four bytes. The JSON has every field under the schema's name, enums as numbers, and for
 * a column {"column": TYPE, "offset": BYTES, "length": ITEMS}, where TYPE names a JavaScript typed
 * array. False when memory ran out. */
bool viewer_write_reply(const sl_wire_reply *reply, sl_buffer *output);

#endif
