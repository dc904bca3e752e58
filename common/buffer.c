#include "buffer.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Blocks double up to here. Larger ones grow by a quarter, as realloc moves them cheaply. */
    LARGE_BYTES = 1 << 20
};

bool sl_buffer_reserve(sl_buffer *buffer, size_t size) {
    if (buffer->capacity - buffer->end >= size) {
        return true;
    }
    /* Sliding only when it wins as much room as it copies keeps the cost per byte constant. */
    size_t queued = sl_buffer_size(buffer);
    if (buffer->start > 0 && buffer->start >= queued) {
        memmove(buffer->block, buffer->block + buffer->start, queued);
        buffer->start = 0;
        buffer->end = queued;
        if (buffer->capacity - queued >= size) {
            return true;
        }
    }
    if (size > SIZE_MAX / 2 - buffer->end) {
        return false;
    }
    size_t needed = buffer->end + size;
    size_t capacity = buffer->capacity + buffer->capacity / (needed < LARGE_BYTES ? 1 : 4);
    capacity = needed > capacity ? needed : capacity;
    uint8_t *block = realloc(buffer->block, capacity);
    if (!block) {
        return false;
    }
    buffer->block = block;
    buffer->capacity = capacity;
    return true;
}

bool sl_buffer_append(sl_buffer *buffer, const void *bytes, size_t size) {
    if (size == 0) {
        return true;
    }
    if (!sl_buffer_reserve(buffer, size)) {
        return false;
    }
    memcpy(buffer->block + buffer->end, bytes, size);
    buffer->end += size;
    return true;
}

bool sl_buffer_take(sl_buffer *buffer, sl_buffer *source) {
    if (sl_buffer_size(buffer) == 0) {
        sl_buffer empty = *buffer;
        *buffer = *source;
        *source = empty;
    } else if (sl_buffer_append(buffer, sl_buffer_front(source), sl_buffer_size(source))) {
        sl_buffer_truncate(source, 0);
    }
    return sl_buffer_size(source) == 0;
}

void sl_buffer_consume(sl_buffer *buffer, size_t size) {
    buffer->start += size;
    if (buffer->start == buffer->end) {
        buffer->start = 0;
        buffer->end = 0;
    }
}

void sl_buffer_free(sl_buffer *buffer) {
    free(buffer->block);
    *buffer = (sl_buffer){0};
}
