/* Decoding, checking and encoding any message of the schema. */
#ifndef SL_MESSAGE_H
#define SL_MESSAGE_H

#include "arena.h"
#include "buffer.h"

#include <sightline.pb-c.h>
#include <sightline/base.h>

typedef Sightline__V1__Request sl_wire_request;
typedef Sightline__V1__Reply sl_wire_reply;
typedef Sightline__V1__Operation sl_wire_operation;
typedef Sightline__V1__Result sl_wire_result;
typedef Sightline__V1__Error sl_wire_error;

/* The message lives in the arena, and keeps no pointer into the bytes. Fails with SL_PROTOCOL,
 * as for a nested message that comes in parts, with SL_LIMIT when the arena's is passed, or with
 * SL_NO_MEMORY. */
sl_status sl_message_decode(const ProtobufCMessageDescriptor *type, const uint8_t *bytes,
                            size_t size, sl_arena *arena, ProtobufCMessage **message,
                            sl_error *error);

/* Refuses an unknown field or enum number, which protobuf-c lets through, as SL_UNSUPPORTED. A
 * request's operations are left to be checked one by one, so that each can fail alone. */
sl_status sl_message_check(const ProtobufCMessage *message, sl_error *error);

/* Appends the encoding, or on failure nothing: SL_LIMIT if the output would grow past
 * `limit_bytes`, or SL_NO_MEMORY. Encodings in a row read as one message with the fields of all. */
sl_status sl_message_append(sl_buffer *output, const ProtobufCMessage *message, size_t limit_bytes);

/* Set and get the member of a oneof of messages by its field number. Getting gives NULL unless
 * that member is the one set. */
void sl_message_set_member(ProtobufCMessage *message, unsigned number, ProtobufCMessage *member);
ProtobufCMessage *sl_message_member(const ProtobufCMessage *message, unsigned number);

/* A field's values as an array, whether it is repeated or not. A oneof's other members have none.
 */
typedef struct sl_field_values {
    void *items;
    size_t count;
} sl_field_values;

sl_field_values sl_message_values(const ProtobufCMessage *message,
                                  const ProtobufCFieldDescriptor *field);

/* Get and set a column: a repeated field, or the bytes of a single `bytes`. */
sl_field_values sl_message_column(const ProtobufCMessage *message,
                                  const ProtobufCFieldDescriptor *field);
void sl_message_set_column(ProtobufCMessage *message, const ProtobufCFieldDescriptor *field,
                           sl_field_values column);

#endif
