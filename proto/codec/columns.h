/* What the codecs share: setting and checking columns and options. */
#ifndef SL_CODEC_COLUMNS_H
#define SL_CODEC_COLUMNS_H

#include "codec.h"
#include "fail.h"

/* Points a repeated field at values that encoding will only read. NULL makes it empty. */
#define SL_SET_COLUMN(message, field, values, length)                                              \
    ((message).field = (void *)(values), (message).n_##field = (values) ? (length) : 0)

static inline ProtobufCBinaryData sl_byte_column(const uint8_t *values, size_t length) {
    return (ProtobufCBinaryData){values ? length : 0, (uint8_t *)values};
}

/* These point a message's column at the struct's of the same name. */

#define SL_PASS_COLUMN(message, source, field, length)                                             \
    SL_SET_COLUMN(message, field, (source).field, length)

#define SL_PASS_BYTES(message, source, field, length)                                              \
    ((message).field = sl_byte_column((source).field, (length)))

/* Sets the only member of a oneof from an sl_optional_*. */
#define SL_SET_OPTION(message, oneof, field, member_case, option)                                  \
    ((message).oneof##_case = (option).set ? (member_case) : 0, (message).field = (option).value)

/* Initialises an sl_optional_* from the only member of a oneof. */
#define SL_OPTION(message, oneof, field)                                                           \
    { (message).oneof##_case != 0, (message).field }

/* Every sl_optional_* is a bool and then a value of this size. */
enum {
    SL_OPTIONAL_VALUE_OFFSET = offsetof(sl_optional_float, value),
    SL_OPTIONAL_VALUE_BYTES = sizeof(float),
};

/* The size of one of a field's values in protobuf-c's structs, or of a byte in a byte column. */
size_t sl_wire_number_bytes(const ProtobufCFieldDescriptor *field);

/* The failure of the codec's arena. Never SL_OK. */
static inline sl_status sl_codec_refuse_memory(sl_codec codec) {
    return codec.arena->over_limit
               ? SL_FAIL(codec.error, SL_LIMIT, "the %s passes the limit of %zu bytes",
                         codec.name ? codec.name : "decoded message", codec.arena->limit_bytes)
               : SL_FAIL_MEMORY(codec.error);
}

/* Checks a caller's array before it is encoded. */
sl_status sl_column_check_given(const char *name, const void *values, size_t count,
                                sl_error *error);

/* Counts the points in a column of a request. */
sl_status sl_column_count_points(const char *name, size_t length, size_t *count, sl_error *error);

/* Checks a column of a reply, and fails with SL_PROTOCOL. */
sl_status sl_column_check_length(const char *name, size_t length, size_t expected, sl_error *error);

#endif
