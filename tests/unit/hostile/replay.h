/* One connection to a fresh service, with no socket. */
#ifndef TEST_REPLAY_H
#define TEST_REPLAY_H

#include "message.h"

typedef struct replay_outcome {
    size_t replies;
    size_t refusals; /* Of requests and of operations. */
} replay_outcome;

/* Serves the sample as "sample" and a small FF7 field as "field", and sends the bytes in two reads.
 * Aborts unless each request that is taken gets exactly one reply, which decodes, and each refusal
 * has a code and a message. */
replay_outcome replay_frames(const uint8_t *bytes, size_t size);

void append_frame(sl_buffer *output, const ProtobufCMessage *message);

#endif
