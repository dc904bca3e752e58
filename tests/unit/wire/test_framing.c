#include "frames.h"
#include "support/check.h"
#include "support/random.h"

#include <string.h>

static sl_frame_state peek_at(const uint8_t *bytes, size_t size, size_t limit, sl_frame *frame) {
    sl_buffer input = {.block = (uint8_t *)bytes, .end = size, .capacity = size};
    return sl_frame_peek(&input, limit, frame);
}

static void prefixes_are_protobuf_varints(void **state) {
    (void)state;
    static const struct {
        uint32_t length;
        const uint8_t *bytes;
        size_t size;
    } cases[] = {
        {0, BYTES("\x00")},
        {127, BYTES("\x7f")},
        {128, BYTES("\x80\x01")},
        {300, BYTES("\xac\x02")},
        {16384, BYTES("\x80\x80\x01")},
        {UINT32_MAX, BYTES("\xff\xff\xff\xff\x0f")},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint8_t prefix[SL_FRAME_PREFIX_BYTES];
        assert_int_equal(sl_frame_write_prefix(prefix, cases[i].length), cases[i].size);
        assert_memory_equal(prefix, cases[i].bytes, cases[i].size);
        sl_frame frame = {0};
        peek_at(cases[i].bytes, cases[i].size, 0, &frame);
        assert_int_equal(frame.message_bytes, cases[i].length);
    }
}

static void a_frame_is_partial_until_its_last_byte(void **state) {
    (void)state;
    static const uint8_t bytes[2 + 300] = {0xac, 0x02};
    sl_frame frame;
    for (size_t size = 0; size < sizeof bytes; size++) {
        assert_int_equal(peek_at(bytes, size, 300, &frame), SL_FRAME_PARTIAL);
    }
    assert_int_equal(peek_at(bytes, sizeof bytes, 300, &frame), SL_FRAME_WHOLE);
    assert_ptr_equal(frame.message, bytes + 2);
    assert_int_equal(frame.frame_bytes, sizeof bytes);
}

static void a_long_frame_is_refused_from_its_prefix_alone(void **state) {
    (void)state;
    sl_frame frame;
    assert_int_equal(peek_at(BYTES("\xac\x02"), 299, &frame), SL_FRAME_TOO_LONG);
    /* 2^32 must not wrap around to an empty message. */
    assert_int_equal(peek_at(BYTES("\x80\x80\x80\x80\x10"), 299, &frame), SL_FRAME_TOO_LONG);
}

static void a_prefix_has_at_most_five_bytes(void **state) {
    (void)state;
    sl_frame frame;
    assert_int_equal(peek_at(BYTES("\x80\x80\x80\x80\x00"), 9, &frame), SL_FRAME_WHOLE);
    assert_int_equal(peek_at(BYTES("\x80\x80\x80\x80\x80"), 9, &frame), SL_FRAME_BAD_PREFIX);
}

/* Messages of every prefix length join a queue while others leave it. */
static void frames_written_in_place_read_back_in_order(void **state) {
    (void)state;
    enum {
        FRAMES = 2000,
        LONGEST = 1 << 15
    };
    static uint8_t noise[LONGEST + FRAMES];
    static size_t sizes[FRAMES];
    rng random = rng_seeded(1);
    for (size_t i = 0; i < sizeof noise; i++) {
        noise[i] = (uint8_t)rng_next(&random);
    }
    sl_buffer queue = {0};
    for (size_t written = 0, read = 0; read < FRAMES;) {
        if (written < FRAMES && (read == written || rng_below(&random, 2))) {
            sizes[written] = rng_below(&random, (size_t)LONGEST >> rng_below(&random, 14));
            size_t size_before = sl_buffer_size(&queue);
            require(sl_frame_begin(&queue));
            put_bytes(&queue, noise + written, sizes[written]);
            sl_frame_end(&queue, size_before);
            written++;
        } else {
            sl_frame frame;
            require(sl_frame_peek(&queue, LONGEST, &frame) == SL_FRAME_WHOLE);
            assert_int_equal(frame.message_bytes, sizes[read]);
            assert_memory_equal(frame.message, noise + read, sizes[read]);
            sl_buffer_consume(&queue, frame.frame_bytes);
            read++;
        }
    }
    assert_int_equal(sl_buffer_size(&queue), 0);
    sl_buffer_free(&queue);
}

static void a_queue_that_never_empties_reuses_its_memory(void **state) {
    (void)state;
    static const uint8_t bytes[100];
    sl_buffer queue = {0};
    put_bytes(&queue, bytes, 1);
    for (int i = 0; i < 10000; i++) {
        put_bytes(&queue, bytes, sizeof bytes);
        sl_buffer_consume(&queue, sizeof bytes);
    }
    assert_in_range(queue.capacity, 1, 4 * sizeof bytes);
    assert_false(sl_buffer_reserve(&queue, SIZE_MAX));
    sl_buffer_free(&queue);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(prefixes_are_protobuf_varints),
        cmocka_unit_test(a_frame_is_partial_until_its_last_byte),
        cmocka_unit_test(a_long_frame_is_refused_from_its_prefix_alone),
        cmocka_unit_test(a_prefix_has_at_most_five_bytes),
        cmocka_unit_test(frames_written_in_place_read_back_in_order),
        cmocka_unit_test(a_queue_that_never_empties_reuses_its_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
