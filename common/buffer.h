/* A queue of bytes in one block. One filled with zeros is empty. */
#ifndef SL_BUFFER_H
#define SL_BUFFER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct sl_buffer {
    uint8_t *block;
    size_t start; /* The queued bytes run from here up to `end`. */
    size_t end;
    size_t capacity;
} sl_buffer;

static inline size_t sl_buffer_size(const sl_buffer *buffer) {
    return buffer->end - buffer->start;
}

static inline uint8_t *sl_buffer_front(const sl_buffer *buffer) {
    return buffer->block ? buffer->block + buffer->start : NULL;
}

/* Keeps the first `size` bytes. */
static inline void sl_buffer_truncate(sl_buffer *buffer, size_t size) {
    buffer->end = buffer->start + size;
}

/* These return false when memory ran out, and may move the queued bytes. */

/* Makes room for at least `size` bytes after `end`. */
bool sl_buffer_reserve(sl_buffer *buffer, size_t size);
bool sl_buffer_append(sl_buffer *buffer, const void *bytes, size_t size);

/* Appends all that `source` holds and empties it. Where it can, it trades blocks instead. */
bool sl_buffer_take(sl_buffer *buffer, sl_buffer *source);

/* Drops `size` bytes from the front. */
void sl_buffer_consume(sl_buffer *buffer, size_t size);

/* Leaves it empty and usable. */
void sl_buffer_free(sl_buffer *buffer);

#endif
