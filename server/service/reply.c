#include "reply.h"

#include "fail.h"
#include "frame.h"
#include "text.h"

#include <string.h>

enum {
    /* Kept free for the ids and the hash, which come last. */
    OWN_FIELDS_BYTES = 29,
    MOST_BORROWED_BYTES = 8 << 20,
};

static bool sanitize_strings(ProtobufCMessage *message, const ProtobufCFieldDescriptor *field,
                             sl_arena *arena) {
    sl_field_values values = sl_message_values(message, field);
    char **texts = values.items;
    bool array_is_borrowed = field->label == PROTOBUF_C_LABEL_REPEATED;
    for (size_t i = 0; i < values.count; i++) {
        if (sl_text_is_valid(texts[i])) {
            continue;
        }
        if (array_is_borrowed) {
            texts = sl_arena_allocate(arena, values.count, sizeof *texts);
            if (!texts) {
                return false;
            }
            memcpy(texts, values.items, values.count * sizeof *texts);
            *(char ***)((char *)message + field->offset) = texts;
            array_is_borrowed = false;
        }
        texts[i] = sl_text_sanitize(texts[i], arena);
        if (!texts[i]) {
            return false;
        }
    }
    return true;
}

/* Other runtimes reject a whole reply over one string that is not UTF-8. Only the messages' own
 * fields change: new strings and arrays go in the arena. */
static bool sanitize(ProtobufCMessage *message, sl_arena *arena) {
    for (unsigned i = 0; i < message->descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &message->descriptor->fields[i];
        if (field->type == PROTOBUF_C_TYPE_STRING && !sanitize_strings(message, field, arena)) {
            return false;
        }
        if (field->type == PROTOBUF_C_TYPE_MESSAGE) {
            sl_field_values values = sl_message_values(message, field);
            for (size_t index = 0; index < values.count; index++) {
                ProtobufCMessage *inner = ((ProtobufCMessage **)values.items)[index];
                if (inner && !sanitize(inner, arena)) {
                    return false;
                }
            }
        }
    }
    return true;
}

static sl_wire_error error_to_wire(const sl_error *cause) {
    sl_wire_error wire = SIGHTLINE__V1__ERROR__INIT;
    wire.code = (Sightline__V1__ErrorCode)cause->status;
    wire.message = (char *)cause->message;
    return wire;
}

static sl_status append_result(sl_reply *reply, unsigned kind, ProtobufCMessage *member,
                               size_t output_limit_bytes, sl_arena *arena) {
    if (!sanitize(member, arena)) {
        return SL_NO_MEMORY;
    }
    sl_wire_result result = SIGHTLINE__V1__RESULT__INIT;
    sl_message_set_member(&result.base, kind, member);
    sl_wire_reply fields = SIGHTLINE__V1__REPLY__INIT;
    fields.results = (sl_wire_result *[]){&result};
    fields.n_results = 1;
    return sl_message_append(reply->output, &fields.base, output_limit_bytes);
}

bool sl_reply_begin(sl_reply *reply, sl_buffer *output, size_t limit_bytes) {
    *reply = (sl_reply){output, sl_buffer_size(output), limit_bytes};
    return sl_frame_begin(output);
}

sl_status sl_reply_refuse_size(size_t limit_bytes, sl_error *error) {
    return SL_FAIL(error, SL_LIMIT, "the result passes the limit on reply size, %zu bytes",
                   limit_bytes);
}

sl_status sl_reply_add_result(sl_reply *reply, unsigned kind, ProtobufCMessage *result,
                              sl_arena *arena, sl_error *error) {
    size_t room_bytes =
        reply->limit_bytes > OWN_FIELDS_BYTES ? reply->limit_bytes - OWN_FIELDS_BYTES : 0;
    sl_status status = append_result(
        reply, kind, result, reply->size_before + SL_FRAME_PREFIX_BYTES + room_bytes, arena);
    if (status == SL_LIMIT) {
        return sl_reply_refuse_size(reply->limit_bytes, error);
    }
    return status == SL_OK ? SL_OK : SL_FAIL_MEMORY(error);
}

bool sl_reply_add_failure(sl_reply *reply, const sl_error *cause, sl_arena *arena) {
    sl_wire_error wire = error_to_wire(cause);
    return append_result(reply, SIGHTLINE__V1__RESULT__KIND_ERROR, &wire.base, SIZE_MAX, arena) ==
           SL_OK;
}

bool sl_reply_end(sl_reply *reply, sl_wire_reply fields, const sl_error *cause, sl_arena *arena) {
    sl_wire_error wire;
    if (cause) {
        wire = error_to_wire(cause);
        fields.error = &wire;
    }
    if ((cause && !sanitize(&wire.base, arena)) ||
        sl_message_append(reply->output, &fields.base, SIZE_MAX) != SL_OK) {
        return false;
    }
    sl_frame_end(reply->output, reply->size_before);
    return true;
}

bool sl_reply_move(sl_reply *reply, sl_buffer *store) {
    /* The output's block has held the last reply, so taking it along saves faulting in another. */
    if (reply->size_before == 0 && reply->output->capacity <= MOST_BORROWED_BYTES) {
        sl_buffer *output = reply->output;
        reply->output = store;
        return sl_buffer_take(store, output);
    }
    if (!sl_buffer_append(store, sl_buffer_front(reply->output) + reply->size_before,
                          sl_reply_bytes(reply))) {
        return false;
    }
    sl_reply_abandon(reply);
    reply->output = store;
    reply->size_before = 0;
    return true;
}

size_t sl_reply_bytes(const sl_reply *reply) {
    return sl_buffer_size(reply->output) - reply->size_before;
}

void sl_reply_restart(sl_reply *reply) {
    sl_buffer_truncate(reply->output, reply->size_before + SL_FRAME_PREFIX_BYTES);
}

void sl_reply_abandon(sl_reply *reply) {
    sl_buffer_truncate(reply->output, reply->size_before);
}
