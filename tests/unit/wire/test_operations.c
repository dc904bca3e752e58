/* What must hold for every operation in the schema, however many there come to be. */
#include "batch.h"
#include "service/operations.h"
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

/* After a lost connection, the client must not repeat what the daemon takes for a change. */
static void the_client_and_the_daemon_agree_on_what_changes_state(void **state) {
    sl_batch *batch = NULL;
    require(sl_batch_create(&batch, NULL) == SL_OK);
    for (unsigned i = 0; i < operations->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &operations->fields[i];
        const ProtobufCMessageDescriptor *type = field->descriptor;
        ProtobufCMessage *query = malloc(type->sizeof_message);
        require(query);
        protobuf_c_message_init(type, query);
        sl_wire_operation operation = SIGHTLINE__V1__OPERATION__INIT;
        sl_message_set_member(&operation.base, field->id, query);
        sl_batch_reset(batch, NULL);
        sl_batch_add(batch, (sl_operation_kind)field->id, query, (sl_shape){0});
        free(query);
        if (batch->changes_state != (sl_operation_access(&operation) > SL_ACCESS_READ)) {
            fail_msg("they differ on %s", field->name);
        }
    }
    sl_batch_destroy(batch);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_result_has_its_operations_name_and_number),
        cmocka_unit_test(the_client_and_the_daemon_agree_on_what_changes_state),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
