/* The C client, driven as drivers.py describes. Queries and results come and go as hexadecimal
 * protobuf, and pass through the public structs. */
#include "batch.h"
#include "codec/scene.h"
#include "fail.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_BATCHES = 16,
    MOST_OPERATIONS = 64,
    TIMEOUT_MS = 60000,
};

typedef struct slot {
    sl_batch *batch;
    const sl_operation *operations[MOST_OPERATIONS];
    int timeout_ms;
} slot;

static sl_client *client;
static slot slots[MOST_BATCHES];
static sl_arena arena = {.limit_bytes = SIZE_MAX};

static const char *text(const json_t *command, const char *name) {
    return json_string_value(json_object_get(command, name));
}

static int number(const json_t *command, const char *name) {
    return (int)json_integer_value(json_object_get(command, name));
}

static ProtobufCBinaryData from_hex(const json_t *command) {
    const char *digits = text(command, "encoded");
    size_t size = strlen(digits) / 2;
    uint8_t *bytes = sl_arena_allocate(&arena, size + 1, 1);
    for (size_t i = 0; i < size; i++) {
        bytes[i] = (uint8_t)strtoul((char[]){digits[2 * i], digits[2 * i + 1], 0}, NULL, 16);
    }
    return (ProtobufCBinaryData){size, bytes};
}

static json_t *to_hex(const ProtobufCMessage *message) {
    size_t size = protobuf_c_message_get_packed_size(message);
    uint8_t *bytes = sl_arena_allocate(&arena, size + 1, 1);
    char *digits = sl_arena_allocate(&arena, 2 * size + 1, 1);
    protobuf_c_message_pack(message, bytes);
    for (size_t i = 0; i < size; i++) {
        snprintf(digits + 2 * i, 3, "%02x", bytes[i]);
    }
    return json_stringn(digits, 2 * size);
}

static sl_status run_connect(const json_t *command, json_t *answer, sl_error *error) {
    sl_client_destroy(client);
    sl_client_options options = {.address = text(command, "address"),
                                 .token = text(command, "token"),
                                 .reconnect_ms = number(command, "reconnect_ms"),
                                 .reply_bytes = (size_t)number(command, "reply_bytes")};
    (void)answer;
    SL_TRY(sl_client_connect(&options, &client, error));
    sl_batch_reset(slots[0].batch, NULL);
    return sl_client_call(client, slots[0].batch, TIMEOUT_MS, error);
}

static sl_status run_send(const json_t *command, json_t *answer, sl_error *error) {
    slot *sent = &slots[number(command, "batch")];
    sl_batch_reset(sent->batch, text(command, "world"));
    sl_batch_use_instance(sent->batch, text(command, "instance"));
    sent->timeout_ms = number(command, "timeout_ms");
    ProtobufCBinaryData bytes = from_hex(command);
    ProtobufCMessage *message = NULL;
    SL_TRY(sl_message_decode(&sightline__v1__request__descriptor, bytes.data, bytes.len, &arena,
                             &message, error));
    const sl_wire_request *request = (const sl_wire_request *)message;
    for (size_t i = 0; i < request->n_operations; i++) {
        const sl_wire_operation *wire = request->operations[i];
        const sl_operation *operation = sent->operations[i] = sl_operation_find(wire->kind_case);
        if (!operation) {
            return SL_FAIL(error, SL_UNSUPPORTED, "there is no operation %u", wire->kind_case);
        }
        sl_any_query query;
        SL_TRY(sl_query_from_wire(operation, sl_message_member(&wire->base, operation->number),
                                  &arena, &query, error));
        sl_batch_add(sent->batch, operation, &query);
    }
    (void)answer;
    sl_client_send(client, sent->batch, NULL); /* Waiting reports a failure. */
    return SL_OK;
}

static sl_status run_wait(const json_t *command, json_t *answer, sl_error *error) {
    slot *sent = &slots[number(command, "batch")];
    sl_status status = sl_client_wait(client, sent->batch, sent->timeout_ms, error);
    if (status == SL_TIMEOUT) {
        sl_batch_reset(sent->batch, NULL);
    }
    json_object_set_new(answer, "hash", json_sprintf("%" PRIu64, sl_batch_world_hash(sent->batch)));
    return status;
}

static sl_status run_read(const json_t *command, json_t *answer, sl_error *error) {
    const slot *sent = &slots[number(command, "batch")];
    size_t index = (size_t)number(command, "index");
    sl_any_result result;
    ProtobufCMessage *wire = NULL;
    SL_TRY(sl_batch_get(sent->batch, index, sent->operations[index], &result, error));
    SL_TRY(sl_result_to_wire(sent->operations[index], &result, &arena, &wire, error));
    json_object_set_new(answer, "encoded", to_hex(wire));
    return SL_OK;
}

static sl_status run_upload(const json_t *command, json_t *answer, sl_error *error) {
    ProtobufCBinaryData bytes = from_hex(command);
    sl_scene scene;
    uint64_t hash = 0;
    SL_TRY(sl_scene_decode(bytes.data, bytes.len, &arena, &scene, error));
    SL_TRY(sl_client_upload(client, text(command, "world"), &scene, TIMEOUT_MS, &hash, error));
    json_object_set_new(answer, "hash", json_sprintf("%" PRIu64, hash));
    return SL_OK;
}

static sl_status run_unload(const json_t *command, json_t *answer, sl_error *error) {
    (void)answer;
    return sl_client_unload(client, text(command, "world"), TIMEOUT_MS, error);
}

static void obey(const json_t *command, json_t *answer) {
    static const struct {
        const char *name;
        sl_status (*run)(const json_t *command, json_t *answer, sl_error *error);
    } commands[] = {{"connect", run_connect}, {"send", run_send},     {"wait", run_wait},
                    {"read", run_read},       {"upload", run_upload}, {"unload", run_unload}};
    static const char *const kinds[] = {
        [SL_INVALID] = "Invalid",  [SL_UNSUPPORTED] = "Unsupported", [SL_NOT_FOUND] = "NotFound",
        [SL_LIMIT] = "Limit",      [SL_NO_MEMORY] = "NoMemory",      [SL_IO] = "Disconnected",
        [SL_TIMEOUT] = "TimedOut", [SL_PROTOCOL] = "Protocol",       [SL_DENIED] = "Denied"};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        sl_error error;
        if (strcmp(commands[i].name, text(command, "do")) == 0 &&
            commands[i].run(command, answer, &error) != SL_OK) {
            json_object_set_new(answer, "error", json_string(kinds[error.status]));
            json_object_set_new(answer, "message", json_string(error.message));
        }
    }
}

int main(void) {
    for (size_t i = 0; i < MOST_BATCHES; i++) {
        sl_batch_create(&slots[i].batch, NULL);
    }
    for (json_t *command; (command = json_loadf(stdin, JSON_DISABLE_EOF_CHECK, NULL));) {
        json_t *answer = json_object();
        obey(command, answer);
        json_dumpf(answer, stdout, 0);
        putchar('\n');
        fflush(stdout);
        json_decref(answer);
        json_decref(command);
        sl_arena_reset(&arena);
    }
    sl_client_destroy(client);
    for (size_t i = 0; i < MOST_BATCHES; i++) {
        sl_batch_destroy(slots[i].batch);
    }
    sl_arena_free(&arena);
    return 0;
}
