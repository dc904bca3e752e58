/* Finding out, during a long request, that its client has gone.
 *
 * Over TCP, a client that has closed looks like one that has only finished sending and still wants
 * its replies. It differs in answering data with a reset. So the first byte of the next frame is
 * sent ahead. That byte says that the frame's length is a multiple of 128, and the reply is later
 * padded to make it so. */
#include "frame.h"
#include "net/channel.h"

#include <poll.h>

enum {
    LENGTH_UNIT = 128,
    FIRST_BYTE = 0x80, /* Seven bits of zeros, and more to come. */
};

void sl_channel_probe(sl_channel *self) {
    struct pollfd asked = {self->descriptor, POLLRDHUP, 0};
    poll(&asked, 1, 0);
    if (asked.revents & (POLLHUP | POLLERR)) {
        sl_channel_close(self);
    } else if ((asked.revents & POLLRDHUP) && !self->owes_padding &&
               sl_buffer_size(&self->output) == 0) {
        self->owes_padding = send(self->descriptor, &(uint8_t){FIRST_BYTE}, 1, MSG_NOSIGNAL) == 1;
    }
}

/* The padding sets Reply.id to 0, in fields of two or three bytes. The reply's own id comes later,
 * and so replaces it. */
bool sl_channel_pad_reply(sl_channel *self) {
    sl_frame frame;
    if (sl_frame_peek(&self->output, SIZE_MAX, &frame) != SL_FRAME_WHOLE) {
        return true;
    }
    size_t units = (size_t)frame.message_bytes / LENGTH_UNIT + 2;
    uint8_t prefix[SL_FRAME_PREFIX_BYTES];
    sl_buffer padded = {0};
    bool fits = sl_buffer_append(&padded, prefix, sl_frame_write_prefix(prefix, (uint32_t)units));
    for (size_t left = units * LENGTH_UNIT - (size_t)frame.message_bytes; fits && left > 0;) {
        size_t size = 2 + left % 2;
        fits = sl_buffer_append(&padded, size == 2 ? "\x08\x00" : "\x08\x80\x00", size);
        left -= size;
    }
    sl_buffer_consume(&self->output, frame.frame_bytes - (size_t)frame.message_bytes);
    fits = fits && sl_buffer_take(&padded, &self->output);
    sl_buffer_free(&self->output);
    self->output = padded;
    self->owes_padding = false;
    return fits;
}
