/* The arena, and the ways in which protobuf-c trusts its input. */
#include "frames.h"
#include "support/check.h"

#include <string.h>

enum {
    MIB = 1 << 20
};

static void the_arena_stops_at_its_limit_and_recovers(void **state) {
    (void)state;
    sl_arena arena = {.limit_bytes = 100000};
    size_t granted = 0;
    for (void *next; (next = sl_arena_allocate(&arena, 11, 91)); granted += 1001) {
        assert_int_equal((uintptr_t)next % 8, 0);
        memset(next, 0xff, 1001);
    }
    assert_in_range(granted, 95000, 100000);
    assert_true(arena.over_limit);
    sl_arena_reset(&arena);
    assert_false(arena.over_limit);
    assert_non_null(sl_arena_allocate(&arena, 1, 99000));
    sl_arena_free(&arena);
}

static void the_arena_refuses_sizes_that_overflow(void **state) {
    (void)state;
    sl_arena arena = {.limit_bytes = MIB};
    assert_null(sl_arena_allocate(&arena, SIZE_MAX / 2 + 1, 2));
    assert_null(sl_arena_allocate(&arena, 1, SIZE_MAX));
    assert_non_null(sl_arena_allocate(&arena, 0, 8));
    sl_arena_free(&arena);
}

static void like_messages_reuse_the_arenas_memory(void **state) {
    (void)state;
    sl_arena arena = {.limit_bytes = MIB};
    for (int round = 0; round < 4; round++) {
        sl_arena_reset(&arena);
        const void *kept = arena.chunks;
        for (int i = 0; i < 100; i++) {
            assert_non_null(sl_arena_allocate(&arena, 1, 1000));
        }
        assert_true(round < 2 || arena.chunks == kept);
    }
    sl_arena_free(&arena);
}

/* Decodes and checks a message that is the piece over and over, within 4 MiB. */
static sl_status decode(const ProtobufCMessageDescriptor *type, const uint8_t *piece, size_t size,
                        size_t copies, sl_error *error) {
    sl_buffer bytes = {0};
    for (size_t i = 0; i < copies; i++) {
        put_bytes(&bytes, piece, size);
    }
    sl_arena arena = {.limit_bytes = 4 * MIB};
    ProtobufCMessage *message = NULL;
    sl_status status =
        sl_message_decode(type, bytes.block, sl_buffer_size(&bytes), &arena, &message, error);
    if (status == SL_OK) {
        status = sl_message_check(message, error);
    }
    sl_arena_free(&arena);
    sl_buffer_free(&bytes);
    return status;
}

#define REQUEST &sightline__v1__request__descriptor
#define SIGHT &sightline__v1__sight_query__descriptor

static void messages_that_grow_when_decoded_meet_the_limit(void **state) {
    (void)state;
    static const struct {
        const uint8_t *bytes;
        size_t size;
    } pieces[] = {
        {BYTES("\x22\x00")}, /* An empty operation. */
        {BYTES("\x78\x00")}, /* An unknown field. */
        {BYTES("\x08\x01")}, /* The id again. */
    };
    for (size_t i = 0; i < COUNT_OF(pieces); i++) {
        sl_error error;
        assert_int_equal(decode(REQUEST, pieces[i].bytes, pieces[i].size, MIB / 2, &error),
                         SL_LIMIT);
        assert_contains(error.message, "limit on decoded size, 4194304 bytes");
    }
}

/* Each copy of `shut` makes protobuf-c copy all the portals so far: 50 MB for these 40 KB. */
static void quadratic_merging_meets_the_limit(void **state) {
    (void)state;
    sl_error error;
    assert_ok(decode(SIGHT, BYTES("\x32\x06\x0a\x04\0\0\0\0"), 1, &error), &error);
    assert_int_equal(decode(SIGHT, BYTES("\x32\x06\x0a\x04\0\0\0\0"), 5000, &error), SL_LIMIT);
}

static void a_message_in_parts_is_refused_and_other_repeats_are_not(void **state) {
    (void)state;
    sl_error error;
    assert_int_equal(decode(SIGHT, BYTES("\x32\x06\x0a\x04\0\0\0\0"), 2, &error), SL_PROTOCOL);
    assert_contains(error.message, "twice");
    /* Sight twice in one operation, and sight then ground. */
    assert_int_equal(decode(REQUEST, BYTES("\x22\x04\x12\x00\x12\x00"), 1, &error), SL_PROTOCOL);
    assert_int_equal(decode(REQUEST, BYTES("\x22\x04\x12\x00\x1a\x00"), 1, &error), SL_PROTOCOL);
    /* The id, an empty world, an instance and an operation, and then columns and a oneof's number.
     */
    assert_ok(decode(REQUEST, BYTES("\x08\x00\x12\x00\x1a\x01m\x22\x02\x12\x00"), 500, &error),
              &error);
    assert_ok(decode(SIGHT, BYTES("\x12\x08\0\0\0\0\0\0\0\0\x20\x00"), 500, &error), &error);
}

static void packed_columns_take_only_their_own_size(void **state) {
    (void)state;
    static const uint8_t origins[5 + 3 * MIB] = {0x12, 0x80, 0x80, 0xc0, 0x01};
    sl_error error;
    assert_ok(decode(SIGHT, origins, sizeof origins, 1, &error), &error);
}

static void damaged_messages_are_told_from_large_ones(void **state) {
    (void)state;
    sl_error error;
    assert_int_equal(decode(REQUEST, BYTES("\x12\x05xy"), 1, &error), SL_PROTOCOL);
    assert_contains(error.message, "is not a sightline.v1.Request");
    /* A number where the world's name belongs, a group, and a float and a quarter. */
    assert_int_equal(decode(REQUEST, BYTES("\x10\x01"), 1, &error), SL_PROTOCOL);
    assert_int_equal(decode(REQUEST, BYTES("\x7b\x7c"), 1, &error), SL_PROTOCOL);
    assert_int_equal(decode(SIGHT, BYTES("\x12\x05\0\0\0\0\0"), 1, &error), SL_PROTOCOL);
}

static void unknown_fields_and_enum_numbers_are_unsupported(void **state) {
    (void)state;
    sl_error error;
    assert_int_equal(decode(SIGHT, BYTES("\x32\x02\x78\x00"), 1, &error), SL_UNSUPPORTED);
    assert_contains(error.message, "Doors has field 15");
    assert_int_equal(decode(SIGHT, BYTES("\x08\x09"), 1, &error), SL_UNSUPPORTED);
    assert_contains(error.message, "SightQuery.form is 9");
}

static unsigned nesting(const ProtobufCMessageDescriptor *type, unsigned depth) {
    require(depth < 16);
    unsigned deepest = depth;
    for (unsigned i = 0; i < type->n_fields; i++) {
        if (type->fields[i].type == PROTOBUF_C_TYPE_MESSAGE) {
            unsigned inner = nesting(type->fields[i].descriptor, depth + 1);
            deepest = inner > deepest ? inner : deepest;
        }
    }
    return deepest;
}

/* protobuf-c has no limit on depth, so a cycle would let a frame overflow the stack. */
static void the_schema_has_no_cycle(void **state) {
    (void)state;
    assert_in_range(nesting(REQUEST, 0), 3, 8);
    assert_in_range(nesting(&sightline__v1__reply__descriptor, 0), 3, 8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_arena_stops_at_its_limit_and_recovers),
        cmocka_unit_test(the_arena_refuses_sizes_that_overflow),
        cmocka_unit_test(like_messages_reuse_the_arenas_memory),
        cmocka_unit_test(messages_that_grow_when_decoded_meet_the_limit),
        cmocka_unit_test(quadratic_merging_meets_the_limit),
        cmocka_unit_test(a_message_in_parts_is_refused_and_other_repeats_are_not),
        cmocka_unit_test(packed_columns_take_only_their_own_size),
        cmocka_unit_test(damaged_messages_are_told_from_large_ones),
        cmocka_unit_test(unknown_fields_and_enum_numbers_are_unsupported),
        cmocka_unit_test(the_schema_has_no_cycle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
