#include "lzss.h"

#include <stdlib.h>

enum {
    RING_BYTES = 4096,
    RING_START = 0xFEE,
    MIN_RUN = 3,
    MAX_RUN = 18,
    MAX_GROWTH = 9, /* A flag byte and eight references, 17 bytes, give at most 144. */
};

/* A reference names a place in a ring that starts as zeros, and may overlap what it writes. */
static void copy_run(sl_bytes *out, const uint8_t reference[2]) {
    size_t place = reference[0] | (size_t)(reference[1] >> 4) << 8;
    size_t back = (out->size + RING_START - place - 1) % RING_BYTES + 1;
    for (size_t end = out->size + (reference[1] & 15U) + MIN_RUN; out->size < end; out->size++) {
        out->data[out->size] = back > out->size ? 0 : out->data[out->size - back];
    }
}

static void expand(sl_bytes *out, const sl_cursor *cursor, const uint8_t *packed, size_t size,
                   size_t max_bytes) {
    unsigned flags = 1; /* The top set bit marks the end of the group. */
    for (size_t at = 0; at < size && sl_ok(cursor->error);) {
        if (flags == 1) {
            flags = packed[at++] | 0x100U;
            continue;
        }
        if (flags & 1) {
            out->data[out->size++] = packed[at++];
        } else if (at + 2 <= size) {
            copy_run(out, &packed[at]);
            at += 2;
        } else {
            sl_cursor_fail(cursor, SL_INVALID, "the compressed data ends within a reference");
        }
        flags >>= 1;
        if (out->size > max_bytes) {
            sl_cursor_fail(cursor, SL_LIMIT, "the compressed data holds more than %zu bytes",
                           max_bytes);
        }
    }
}

sl_bytes sl_lzss_read(sl_cursor *cursor, size_t max_bytes) {
    size_t size = sl_cursor_u32(cursor);
    if (size > cursor->size - cursor->offset) {
        sl_cursor_fail(cursor, SL_INVALID, "%zu compressed bytes are counted, but %zu follow", size,
                       cursor->size - cursor->offset);
    }
    const uint8_t *packed = sl_cursor_take(cursor, size);
    if (!packed) {
        return (sl_bytes){0};
    }
    size_t room = size * MAX_GROWTH < max_bytes ? size * MAX_GROWTH : max_bytes;
    sl_bytes out = {calloc(room + MAX_RUN + 1, 1), 0};
    if (sl_allocated(cursor->error, out.data != NULL)) {
        expand(&out, cursor, packed, size, max_bytes);
    }
    if (!sl_ok(cursor->error)) {
        free(out.data);
        return (sl_bytes){0};
    }
    return out;
}
