#include "json_text.h"

#include <stdio.h>
#include <unistr.h>

enum {
    MOST_GROWTH = 6 /* One byte becomes at most \\u001b. */
};

bool sl_json_append_text(sl_buffer *output, const char *text, size_t length) {
    if (!sl_buffer_reserve(output, MOST_GROWTH * length + sizeof "\"\"")) {
        return false;
    }
    char *next = (char *)output->block + output->end;
    *next++ = '"';
    for (const char *end = text + length; text < end;) {
        ucs4_t character = 0;
        text += u8_mbtouc(&character, (const uint8_t *)text, (size_t)(end - text));
        if (character == '"' || character == '\\') {
            *next++ = '\\';
        }
        if (character >= ' ' && character <= '~') {
            *next++ = (char)character;
            continue;
        }
        uint16_t units[2];
        for (int i = 0, count = u16_uctomb(units, character, 2); i < count; i++) {
            next += sprintf(next, "\\u%04X", units[i]);
        }
    }
    *next++ = '"';
    output->end = (size_t)(next - (char *)output->block);
    return true;
}
