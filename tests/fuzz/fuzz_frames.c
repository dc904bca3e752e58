/* The bytes of one connection, through the frame decoder and the service. */
#include "frame.h"
#include "libfuzzer.h"
#include "mutate.h"
#include "replay.h"

#include <string.h>

enum {
    MAX_FRAMES = 16
};

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    replay_frames(bytes, size);
    return 0;
}

/* Stops at the first frame that is no request. */
static size_t decode_requests(const uint8_t *bytes, size_t size, sl_arena *arena,
                              ProtobufCMessage *requests[MAX_FRAMES]) {
    sl_buffer input = {.block = (uint8_t *)bytes, .end = size, .capacity = size};
    size_t count = 0;
    for (sl_frame frame;
         count < MAX_FRAMES && sl_frame_peek(&input, size, &frame) == SL_FRAME_WHOLE; count++) {
        if (sl_message_decode(&sightline__v1__request__descriptor, frame.message,
                              frame.message_bytes, arena, &requests[count], NULL) != SL_OK) {
            break;
        }
        input.start += frame.frame_bytes;
    }
    return count;
}

/* Most changes to bytes break a length, and so try only the decoder. Half change a field instead.
 */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t max_size, unsigned seed) {
    rng random = {seed};
    sl_arena arena = {.limit_bytes = 1 << 28};
    sl_buffer output = {0};
    ProtobufCMessage *requests[MAX_FRAMES];
    size_t count = rng_below(&random, 2) ? decode_requests(bytes, size, &arena, requests) : 0;
    if (count > 0) {
        mutate_message(&random, &arena, requests[rng_below(&random, count)]);
        if (count < MAX_FRAMES && rng_below(&random, 16) == 0) {
            requests[count] = requests[rng_below(&random, count)];
            count++;
        }
    }
    for (size_t i = 0; i < count; i++) {
        append_frame(&output, requests[i]);
    }
    size_t new_size = sl_buffer_size(&output);
    if (new_size > 0 && new_size <= max_size) {
        memcpy(bytes, sl_buffer_front(&output), new_size);
    } else {
        new_size = LLVMFuzzerMutate(bytes, size, max_size);
    }
    sl_buffer_free(&output);
    sl_arena_free(&arena);
    return new_size;
}
