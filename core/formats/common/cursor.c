#include "cursor.h"

#include <string.h>

void sl_cursor_fail(const sl_cursor *cursor, sl_status status, const char *format, ...) {
    char place[SL_ERROR_BYTES];
    snprintf(place, sizeof place, "%s: offset %zu", cursor->source, cursor->field_offset);
    va_list arguments;
    va_start(arguments, format);
    sl_report_list(cursor->error, status, place, format, arguments);
    va_end(arguments);
}

const uint8_t *sl_cursor_take(sl_cursor *cursor, uint64_t bytes) {
    if (!sl_ok(cursor->error)) {
        return NULL;
    }
    cursor->field_offset = cursor->offset;
    if (bytes > cursor->size - cursor->offset) {
        sl_cursor_fail(cursor, SL_INVALID, "the file ends too soon, after %zu byte%s", cursor->size,
                       sl_plural(cursor->size));
        return NULL;
    }
    cursor->offset += (size_t)bytes;
    return cursor->data + cursor->field_offset;
}

static uint64_t read_unsigned(sl_cursor *cursor, size_t bytes) {
    const uint8_t *field = sl_cursor_take(cursor, bytes);
    uint64_t value = 0;
    for (size_t i = 0; field && i < bytes; i++) {
        value |= (uint64_t)field[i] << (8 * i);
    }
    return value;
}

uint8_t sl_cursor_u8(sl_cursor *cursor) {
    return (uint8_t)read_unsigned(cursor, 1);
}

uint16_t sl_cursor_u16(sl_cursor *cursor) {
    return (uint16_t)read_unsigned(cursor, 2);
}

uint32_t sl_cursor_u32(sl_cursor *cursor) {
    return (uint32_t)read_unsigned(cursor, 4);
}

int32_t sl_cursor_i32(sl_cursor *cursor) {
    return (int32_t)sl_cursor_u32(cursor);
}

uint64_t sl_cursor_u64(sl_cursor *cursor) {
    return read_unsigned(cursor, 8);
}

float sl_cursor_f32(sl_cursor *cursor) {
    uint32_t bits = sl_cursor_u32(cursor);
    float value;
    memcpy(&value, &bits, sizeof value);
    if (!isfinite(value)) {
        sl_cursor_fail(cursor, SL_INVALID, "the number is not finite");
        return 0;
    }
    return value;
}

sl_vec3 sl_cursor_vec3(sl_cursor *cursor) {
    sl_vec3 vector;
    vector.x = sl_cursor_f32(cursor);
    vector.y = sl_cursor_f32(cursor);
    vector.z = sl_cursor_f32(cursor);
    return vector;
}

size_t sl_cursor_count(sl_cursor *cursor, size_t item_bytes) {
    size_t count = sl_cursor_u32(cursor);
    size_t left = cursor->size - cursor->offset;
    if (count > left / item_bytes) {
        sl_cursor_fail(cursor, SL_INVALID, "a list of %zu item%s cannot fit in the %zu byte%s left",
                       count, sl_plural(count), left, sl_plural(left));
        return 0;
    }
    return count;
}
