#include "columns.h"

enum {
    /* Far beyond any frame, and small enough that sizes in bytes cannot overflow. */
    MOST_ITEMS = 1 << 26
};

size_t sl_wire_number_bytes(const ProtobufCFieldDescriptor *field) {
    switch (field->type) {
    case PROTOBUF_C_TYPE_BYTES:
        return 1;
    case PROTOBUF_C_TYPE_STRING:
        return sizeof(char *);
    case PROTOBUF_C_TYPE_UINT64:
    case PROTOBUF_C_TYPE_FIXED64:
    case PROTOBUF_C_TYPE_DOUBLE:
        return sizeof(uint64_t);
    default:
        return sizeof(uint32_t);
    }
}

void sl_copy_number(void *target, size_t target_bytes, const void *source, size_t source_bytes) {
    uint64_t number = source_bytes == sizeof(uint8_t)    ? *(const uint8_t *)source
                      : source_bytes == sizeof(uint32_t) ? *(const uint32_t *)source
                                                         : *(const uint64_t *)source;
    if (target_bytes == sizeof(uint8_t)) {
        *(uint8_t *)target = number < UINT8_MAX ? (uint8_t)number : UINT8_MAX;
    } else if (target_bytes == sizeof(uint32_t)) {
        *(uint32_t *)target = number < UINT32_MAX ? (uint32_t)number : UINT32_MAX;
    } else {
        *(uint64_t *)target = number;
    }
}

sl_status sl_column_check_given(const char *name, const void *values, size_t count,
                                sl_error *error) {
    if (count > MOST_ITEMS) {
        return SL_FAIL(error, SL_LIMIT, "%s has %zu items; the limit is %d", name, count,
                       MOST_ITEMS);
    }
    if (count > 0 && !values) {
        return SL_FAIL(error, SL_INVALID, "%s is NULL, but its count is %zu", name, count);
    }
    return SL_OK;
}

sl_status sl_column_count_points(const char *name, size_t length, size_t *count, sl_error *error) {
    *count = length / 3;
    if (length % 3 != 0) {
        return SL_FAIL(error, SL_INVALID, "%s has %zu floats, which is not three for each point",
                       name, length);
    }
    return SL_OK;
}

sl_status sl_column_check_length(const char *name, size_t length, size_t expected,
                                 sl_error *error) {
    if (length != expected) {
        return SL_FAIL(error, SL_PROTOCOL, "the reply's column %s has %zu values instead of %zu",
                       name, length, expected);
    }
    return SL_OK;
}
