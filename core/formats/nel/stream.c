#include "stream.h"

#include <sightline/scene.h>

#include <string.h>

uint32_t sl_nel_version(sl_cursor *cursor, const char *record, uint32_t highest) {
    uint32_t version = sl_cursor_u8(cursor);
    if (version == 0xFF) {
        version = sl_cursor_u32(cursor);
    }
    if (version > highest) {
        sl_cursor_fail(cursor, SL_UNSUPPORTED, "the %s has version %u; the highest known is %u",
                       record, version, highest);
        return 0;
    }
    return version;
}

sl_nel_string sl_nel_name(sl_cursor *cursor) {
    size_t length = sl_cursor_count(cursor, 1);
    if (length > SL_MAX_NAME_BYTES) {
        sl_cursor_fail(cursor, SL_LIMIT, "the name is longer than %d bytes", SL_MAX_NAME_BYTES);
    }
    const uint8_t *bytes = sl_cursor_take(cursor, length);
    return bytes ? (sl_nel_string){(const char *)bytes, (int)length} : (sl_nel_string){"", 0};
}

bool sl_nel_is(sl_nel_string string, const char *text) {
    return (size_t)string.length == strlen(text) && memcmp(string.bytes, text, strlen(text)) == 0;
}

sl_box sl_nel_box(sl_cursor *cursor) {
    sl_nel_version(cursor, "box", 0);
    sl_vec3 center = sl_cursor_vec3(cursor);
    sl_vec3 half = sl_abs(sl_cursor_vec3(cursor));
    sl_box box;
    sl_vec3_store(box.min, sl_sub(center, half));
    sl_vec3_store(box.max, sl_add(center, half));
    return box;
}

void sl_nel_skip_list(sl_cursor *cursor, size_t item_bytes) {
    sl_cursor_take(cursor, sl_cursor_count(cursor, item_bytes) * item_bytes);
}

void sl_nel_skip_strings(sl_cursor *cursor) {
    SL_NEL_EACH(cursor, left) {
        sl_nel_skip_list(cursor, 1);
    }
}

void sl_nel_skip_record(sl_cursor *cursor, const char *record, size_t bytes) {
    sl_nel_version(cursor, record, 0);
    sl_cursor_take(cursor, bytes);
}
