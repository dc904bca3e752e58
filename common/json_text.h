/* Writing a JSON string. jansson can do that only by way of a tree, which is too slow for a cell of
 * each row. */
#ifndef SL_JSON_TEXT_H
#define SL_JSON_TEXT_H

#include "buffer.h"

/* Appends the text in quotes, as printable ASCII. A byte that is not UTF-8 becomes U+FFFD. False
 * when memory ran out. */
bool sl_json_append_text(sl_buffer *output, const char *text, size_t length);

#endif
