#include "frame.h"

#include <string.h>

enum {
    DIGIT_BITS = 7,
    MORE_DIGITS = 1 << DIGIT_BITS,
};

sl_frame_state sl_frame_peek(const sl_buffer *input, size_t limit_bytes, sl_frame *frame) {
    const uint8_t *bytes = sl_buffer_front(input);
    size_t size = sl_buffer_size(input);
    uint64_t length = 0;
    size_t used = 0;
    do {
        if (used == SL_FRAME_PREFIX_BYTES) {
            return SL_FRAME_BAD_PREFIX;
        }
        if (!bytes || used == size) {
            return SL_FRAME_PARTIAL;
        }
        length |= (uint64_t)(bytes[used] % MORE_DIGITS) << (DIGIT_BITS * used);
    } while (bytes[used++] & MORE_DIGITS);

    frame->message_bytes = length;
    if (length > limit_bytes) {
        return SL_FRAME_TOO_LONG;
    }
    if (length > size - used) {
        return SL_FRAME_PARTIAL;
    }
    frame->message = bytes + used;
    frame->frame_bytes = used + (size_t)length;
    return SL_FRAME_WHOLE;
}

size_t sl_frame_write_prefix(uint8_t prefix[SL_FRAME_PREFIX_BYTES], uint32_t message_bytes) {
    size_t used = 0;
    for (; message_bytes >= MORE_DIGITS; message_bytes >>= DIGIT_BITS) {
        prefix[used++] = (uint8_t)(message_bytes | MORE_DIGITS);
    }
    prefix[used++] = (uint8_t)message_bytes;
    return used;
}

bool sl_frame_begin(sl_buffer *output) {
    static const uint8_t room[SL_FRAME_PREFIX_BYTES];
    return sl_buffer_append(output, room, sizeof room);
}

void sl_frame_end(sl_buffer *output, size_t size_before) {
    uint8_t *front = output->block + output->start;
    uint8_t *room = front + size_before;
    size_t message_bytes = sl_buffer_size(output) - size_before - SL_FRAME_PREFIX_BYTES;
    uint8_t prefix[SL_FRAME_PREFIX_BYTES];
    size_t used = sl_frame_write_prefix(prefix, (uint32_t)message_bytes);
    size_t gap = SL_FRAME_PREFIX_BYTES - used;

    /* Close the gap from the shorter side. Usually nothing comes before, and nothing moves. */
    if (size_before <= message_bytes) {
        memmove(front + gap, front, size_before);
        memcpy(room + gap, prefix, used);
        output->start += gap;
    } else {
        memmove(room + used, room + SL_FRAME_PREFIX_BYTES, message_bytes);
        memcpy(room, prefix, used);
        output->end -= gap;
    }
}
