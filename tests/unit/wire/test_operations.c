/* What must hold for every operation in the schema, however many there come to be. */
#include "codec.h"
#include "support/check.h"

static const ProtobufCMessageDescriptor *const operations = &sightline__v1__operation__descriptor;

static void each_result_has_its_operations_name_and_number(void **state) {
    const ProtobufCMessageDescriptor *results = &sightline__v1__result__descriptor;
    assert_int_equal(results->n_fields, operations->n_fields + 1);
    for (unsigned i = 0; i < operations->n_fields; i++) {
        const ProtobufCFieldDescriptor *result =
            protobuf_c_message_descriptor_get_field(results, operations->fields[i].id);
        require(result);
        assert_string_equal(result->name, operations->fields[i].name);
    }
}

/* A column's entries are counted through offsets and items that must have been read before it. */
static void assert_in_reading_order(const sl_layout *layout) {
    bool in_arrays = false;
    SL_FOR_EACH_FIELD(field, layout) {
        assert_true(!in_arrays || field->kind >= SL_FIELD_COLUMN);
        assert_true(!field->offsets || field->offsets < field);
        in_arrays = field->kind >= SL_FIELD_COLUMN;
        if (field->layout) {
            assert_in_reading_order(field->layout);
        }
    }
}

static void the_table_has_each_operation_with_its_messages(void **state) {
    for (unsigned i = 0; i < operations->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &operations->fields[i];
        const sl_operation *operation = sl_operation_find(field->id);
        require(operation);
        assert_string_equal(operation->name, field->name);
        assert_ptr_equal(operation->query->empty->descriptor, field->descriptor);
        assert_true(operation->query->has_items || !operation->result->has_items ||
                    operation == &sl_billboard_set_operation);
        assert_in_reading_order(operation->query);
        assert_in_reading_order(operation->result);
    }
}

/* A reply from a faulty daemon must never leave a caller with a column that is too short. */
static void a_result_is_checked_against_its_query(void **state) {
    static const float heights[] = {1, 2, 3};
    static const uint8_t statuses[2];
    static const uint32_t in_order[] = {0, 1, 3};
    static const uint32_t falling[] = {0, 4, 3};
    static const struct {
        sl_ground_query query;
        sl_ground_result result;
        const char *cause;
    } cases[] = {
#define FLOORS(n) .count = 2, .statuses = statuses, .floor_count = (n), .heights = heights
        {{.count = 2}, {FLOORS(2)}, NULL},
        {{.count = 2, .pick = SL_PICK_ALL}, {FLOORS(3), .first_floors = in_order}, NULL},
        {{.count = 3}, {FLOORS(2)}, "statuses has 2 values instead of 3"},
        {{.count = 2}, {FLOORS(3)}, "heights has 3 values instead of 2"},
        {{.count = 2, .normals = true}, {FLOORS(2)}, "normals has 0 values instead of 6"},
        {{.count = 2, .pick = SL_PICK_ALL}, {FLOORS(2)}, "first_floors has 0 values instead of 3"},
        {{.count = 2, .pick = SL_PICK_ALL}, {FLOORS(2), .first_floors = in_order}, "heights has 2"},
        {{.count = 2, .pick = SL_PICK_ALL}, {FLOORS(3), .first_floors = falling}, "does not rise"},
    };
    sl_arena arena = {.limit_bytes = 1 << 20};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ProtobufCMessage *wire = NULL;
        sl_ground_result read;
        sl_error error;
        assert_ok(sl_result_to_wire(&sl_ground_operation, &cases[i].result, &arena, &wire, &error),
                  &error);
        sl_codec codec = {&arena, &error, .is_reply = true, .query = &cases[i].query};
        sl_status status = sl_result_from_wire(&sl_ground_operation, wire, &read, codec);
        assert_int_equal(status, cases[i].cause ? SL_PROTOCOL : SL_OK);
        if (cases[i].cause) {
            assert_contains(error.message, cases[i].cause);
        } else {
            assert_int_equal(read.floor_count, cases[i].result.floor_count);
            assert_ptr_equal(read.heights, heights);
        }
    }
    sl_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_result_has_its_operations_name_and_number),
        cmocka_unit_test(the_table_has_each_operation_with_its_messages),
        cmocka_unit_test(a_result_is_checked_against_its_query),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
