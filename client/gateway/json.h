/* Between any message of the schema and protobuf's standard JSON mapping. */
#ifndef GATEWAY_JSON_H
#define GATEWAY_JSON_H

#include "layout.h"

enum {
    GATEWAY_NAME_BYTES = 64
};

/* json.c */

/* A field's name in lowerCamelCase. */
const char *gateway_json_name(const ProtobufCFieldDescriptor *field, char name[GATEWAY_NAME_BYTES]);

/* What the schema says of a field that protobuf-c takes for bytes. NULL if they are plain bytes. */
const sl_bytes_field *gateway_bytes_field(const ProtobufCMessageDescriptor *type,
                                          const ProtobufCFieldDescriptor *field);

size_t gateway_value_bytes(ProtobufCType type);

/* from_json.c */

/* Call it before there are other threads. From then on, jansson allocates from the arena of a
 * thread that is reading, so that the arena's limit holds for it too. */
void gateway_json_start(void);

/* The message lives in the arena. */
sl_status gateway_from_json(const ProtobufCMessageDescriptor *type, const char *text, size_t size,
                            sl_arena *arena, ProtobufCMessage **message, sl_error *error);

/* to_json.c */

/* With `lists_bytes`, bytes are not in base 64 but a list: of words where they are an enum's, and
 * else of numbers. False when memory ran out. */
bool gateway_to_json(const ProtobufCMessage *message, bool lists_bytes, sl_buffer *output);

#endif
