#include "frames.h"

#include "support/check.h"

void put_bytes(sl_buffer *output, const void *bytes, size_t size) {
    require(sl_buffer_append(output, bytes, size));
}

void put_frame(sl_buffer *output, const void *message, size_t size) {
    uint8_t prefix[SL_FRAME_PREFIX_BYTES];
    put_bytes(output, prefix, sl_frame_write_prefix(prefix, (uint32_t)size));
    put_bytes(output, message, size);
}

void put_message(sl_buffer *output, const ProtobufCMessage *message) {
    uint8_t *bytes = malloc(protobuf_c_message_get_packed_size(message) + 1);
    require(bytes);
    put_frame(output, bytes, protobuf_c_message_pack(message, bytes));
    free(bytes);
}

void put_request(sl_buffer *output, uint64_t id, unsigned kind, ProtobufCMessage *query,
                 size_t count) {
    sl_wire_operation operation = SIGHTLINE__V1__OPERATION__INIT;
    sl_message_set_member(&operation.base, kind, query);
    sl_wire_request request = SIGHTLINE__V1__REQUEST__INIT;
    request.id = id;
    request.operations = calloc(count, sizeof(sl_wire_operation *));
    require(request.operations);
    while (request.n_operations < count) {
        request.operations[request.n_operations++] = &operation;
    }
    put_message(output, &request.base);
    free(request.operations);
}

void put_named_request(sl_buffer *output, const char *world, const char *instance, unsigned kind,
                       ProtobufCMessage *query) {
    sl_wire_operation operation = SIGHTLINE__V1__OPERATION__INIT;
    sl_message_set_member(&operation.base, kind, query);
    sl_wire_request request = SIGHTLINE__V1__REQUEST__INIT;
    request.world = sl_text_to_wire(world);
    request.instance = sl_text_to_wire(instance);
    request.operations = (sl_wire_operation *[]){&operation};
    request.n_operations = 1;
    put_message(output, &request.base);
}

const sl_wire_reply *take_reply(sl_buffer *input) {
    static sl_arena arena = {.limit_bytes = 1 << 28};
    sl_frame frame;
    if (sl_frame_peek(input, SIZE_MAX, &frame) != SL_FRAME_WHOLE) {
        return NULL;
    }
    sl_arena_reset(&arena);
    ProtobufCMessage *reply = NULL;
    sl_error error;
    assert_ok(sl_message_decode(&sightline__v1__reply__descriptor, frame.message,
                                (size_t)frame.message_bytes, &arena, &reply, &error),
              &error);
    sl_buffer_consume(input, frame.frame_bytes);
    return (const sl_wire_reply *)reply;
}

void check_refusal(const sl_wire_error *error, sl_status status, const char *part, const char *file,
                   int line) {
    check_contains(error ? error->message : NULL, part, file, line);
    _assert_int_equal(error ? error->code : 0, status, file, line);
}

const sl_wire_error *failure_of(const sl_wire_reply *reply, size_t index) {
    require(reply && index < reply->n_results);
    const sl_wire_result *result = reply->results[index];
    return result->kind_case == SIGHTLINE__V1__RESULT__KIND_ERROR ? result->error : NULL;
}

const void *result_of(const sl_wire_reply *reply, size_t index, unsigned kind) {
    const sl_wire_error *failure = failure_of(reply, index);
    assert_string_equal(failure ? failure->message : "", "");
    const void *result = sl_message_member(&reply->results[index]->base, kind);
    require(result);
    return result;
}
