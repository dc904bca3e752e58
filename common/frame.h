/* Frames: a message's length as a varint, then the message. */
#ifndef SL_FRAME_H
#define SL_FRAME_H

#include "buffer.h"

enum {
    SL_FRAME_PREFIX_BYTES = 5 /* At most. */
};

typedef enum sl_frame_state {
    SL_FRAME_WHOLE,
    SL_FRAME_PARTIAL,
    SL_FRAME_TOO_LONG,
    SL_FRAME_BAD_PREFIX,
} sl_frame_state;

typedef struct sl_frame {
    uint64_t message_bytes; /* As claimed. Set for a whole frame and one that is too long. */
    const uint8_t *message; /* This and the next are set for a whole frame. */
    size_t frame_bytes;
} sl_frame;

/* Looks at the front of the input. A length over the limit is found from the prefix alone. */
sl_frame_state sl_frame_peek(const sl_buffer *input, size_t limit_bytes, sl_frame *frame);

/* Returns the number of bytes written. */
size_t sl_frame_write_prefix(uint8_t prefix[SL_FRAME_PREFIX_BYTES], uint32_t message_bytes);

/* To frame a message whose length is not yet known: begin, append the message, and end with the
 * size that the output had before. Beginning returns false when memory ran out. */
bool sl_frame_begin(sl_buffer *output);
void sl_frame_end(sl_buffer *output, size_t size_before);

#endif
