/* Writing requests and reading replies without the client library. */
#ifndef TEST_FRAMES_H
#define TEST_FRAMES_H

#include "codec.h"
#include "frame.h"

/* A string literal as a pointer and a size. It may hold NULs. */
#define BYTES(literal) (const uint8_t *)(literal), sizeof(literal) - 1

#define KIND(name) SIGHTLINE__V1__OPERATION__KIND_##name

void put_bytes(sl_buffer *output, const void *bytes, size_t size);
void put_frame(sl_buffer *output, const void *message, size_t size);
void put_message(sl_buffer *output, const ProtobufCMessage *message);

/* A request for the only world, with the same operation `count` times. */
void put_request(sl_buffer *output, uint64_t id, unsigned kind, ProtobufCMessage *query,
                 size_t count);

/* A request with one operation. Either name may be NULL. */
void put_named_request(sl_buffer *output, const char *world, const char *instance, unsigned kind,
                       ProtobufCMessage *query);

/* NULL unless the input begins with a whole frame. Valid until the next call. */
const sl_wire_reply *take_reply(sl_buffer *input);

#define assert_refusal(error, status, part)                                                        \
    check_refusal((error), (status), (part), __FILE__, __LINE__)

void check_refusal(const sl_wire_error *error, sl_status status, const char *part, const char *file,
                   int line);

/* NULL if the operation succeeded. */
const sl_wire_error *failure_of(const sl_wire_reply *reply, size_t index);

/* The operation's result, which must be of that kind. */
const void *result_of(const sl_wire_reply *reply, size_t index, unsigned kind);

#endif
