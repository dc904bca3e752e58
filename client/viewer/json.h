/* Between JSON and any message of the schema, with the schema's names for fields.
 *
 * Enums are numbers. Ids and hashes (fixed64) are strings of digits, since a double cannot hold
 * them. */
#ifndef VIEWER_JSON_H
#define VIEWER_JSON_H

#include "message.h"

#include <jansson.h>

/* The message lives in the arena, and its strings in the JSON. */
sl_status viewer_message_from_json(const ProtobufCMessageDescriptor *type, json_t *object,
                                   sl_arena *arena, ProtobufCMessage **message, sl_error *error);

/* A column of numbers or bytes is appended to `columns` as it is, aligned, and the JSON has only
 * {"column": TYPE, "offset": BYTES, "length": ITEMS}, where TYPE names a JavaScript typed array.
 * NULL when memory ran out. */
json_t *viewer_message_to_json(const ProtobufCMessage *message, sl_buffer *columns);

#endif
