#include "message.h"

#include "fail.h"

#include <string.h>

/* protobuf-c does not merge a message that comes in parts as protobuf says: it drops the earlier
 * part of a oneof, and the earlier scalars of any other. Either way it frees that part, having
 * cleared its descriptor, which is its first word. So a freed block that begins with NULL reveals
 * such a message, at no cost to any other. */
typedef struct decoding {
    sl_arena *arena;
    bool has_parts;
} decoding;

static void *allocate(void *context, size_t bytes) {
    decoding *self = context;
    void *block =
        sl_arena_allocate(self->arena, 1, bytes < sizeof(void *) ? sizeof(void *) : bytes);
    if (block) {
        memset(block, 0xFF, sizeof(void *));
    }
    return block;
}

static void note_freed(void *context, void *block) {
    decoding *self = context;
    const void *first_word = NULL;
    memcpy(&first_word, block, sizeof first_word);
    self->has_parts |= !first_word;
}

sl_status sl_message_decode(const ProtobufCMessageDescriptor *type, const uint8_t *bytes,
                            size_t size, sl_arena *arena, ProtobufCMessage **message,
                            sl_error *error) {
    decoding self = {arena, false};
    ProtobufCAllocator allocator = {allocate, note_freed, &self};
    *message = protobuf_c_message_unpack(type, &allocator, size, bytes);
    if (*message && self.has_parts) {
        *message = NULL;
        return SL_FAIL(error, SL_PROTOCOL,
                       "a %s sets a single message or a oneof twice; send each in one part",
                       type->name);
    }
    if (*message) {
        return SL_OK;
    }
    if (arena->over_limit) {
        return SL_FAIL(error, SL_LIMIT,
                       "a frame of %zu bytes passes the limit on decoded size, %zu bytes", size,
                       arena->limit_bytes);
    }
    if (arena->out_of_memory) {
        return SL_FAIL_MEMORY(error);
    }
    return SL_FAIL(error, SL_PROTOCOL, "a frame of %zu bytes is not a %s", size, type->name);
}

static void *at_offset(const ProtobufCMessage *message, unsigned offset) {
    return (char *)message + offset;
}

sl_field_values sl_message_values(const ProtobufCMessage *message,
                                  const ProtobufCFieldDescriptor *field) {
    void *value = at_offset(message, field->offset);
    const void *quantifier = at_offset(message, field->quantifier_offset);
    if (field->label == PROTOBUF_C_LABEL_REPEATED) {
        return (sl_field_values){*(void **)value, *(const size_t *)quantifier};
    }
    bool absent =
        (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) && *(const uint32_t *)quantifier != field->id;
    return (sl_field_values){value, absent ? 0 : 1};
}

sl_field_values sl_message_column(const ProtobufCMessage *message,
                                  const ProtobufCFieldDescriptor *field) {
    if (field->label == PROTOBUF_C_LABEL_REPEATED) {
        return sl_message_values(message, field);
    }
    const ProtobufCBinaryData *bytes = at_offset(message, field->offset);
    return (sl_field_values){bytes->data, bytes->len};
}

void sl_message_set_column(ProtobufCMessage *message, const ProtobufCFieldDescriptor *field,
                           sl_field_values column) {
    if (field->label == PROTOBUF_C_LABEL_REPEATED) {
        *(void **)at_offset(message, field->offset) = column.items;
        *(size_t *)at_offset(message, field->quantifier_offset) = column.count;
    } else {
        *(ProtobufCBinaryData *)at_offset(message, field->offset) =
            (ProtobufCBinaryData){column.count, column.items};
    }
}

static sl_status check_value(const ProtobufCMessage *message, const ProtobufCFieldDescriptor *field,
                             const void *items, size_t index, sl_error *error) {
    if (field->type == PROTOBUF_C_TYPE_MESSAGE) {
        const ProtobufCMessage *inner = ((ProtobufCMessage *const *)items)[index];
        return inner ? sl_message_check(inner, error) : SL_OK;
    }
    int number = ((const int *)items)[index];
    if (!protobuf_c_enum_descriptor_get_value(field->descriptor, number)) {
        return SL_FAIL(error, SL_UNSUPPORTED, "%s.%s is %d, which this version does not know",
                       message->descriptor->short_name, field->name, number);
    }
    return SL_OK;
}

sl_status sl_message_check(const ProtobufCMessage *message, sl_error *error) {
    const ProtobufCMessageDescriptor *type = message->descriptor;
    if (message->n_unknown_fields > 0) {
        return SL_FAIL(error, SL_UNSUPPORTED, "%s has field %u, which this version does not know",
                       type->short_name, message->unknown_fields[0].tag);
    }
    /* Going straight to its one member spares every operation a look at all the kinds. */
    if (type == &sightline__v1__operation__descriptor) {
        unsigned kind = ((const sl_wire_operation *)message)->kind_case;
        return kind ? sl_message_check(sl_message_member(message, kind), error) : SL_OK;
    }
    for (unsigned i = 0; i < type->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &type->fields[i];
        if (field->type == PROTOBUF_C_TYPE_ENUM ||
            (field->type == PROTOBUF_C_TYPE_MESSAGE &&
             field->descriptor != &sightline__v1__operation__descriptor)) {
            sl_field_values values = sl_message_values(message, field);
            for (size_t index = 0; index < values.count; index++) {
                SL_TRY(check_value(message, field, values.items, index, error));
            }
        }
    }
    return SL_OK;
}

typedef struct appender {
    ProtobufCBuffer base;
    sl_buffer *output;
    size_t room_bytes;
    sl_status status;
} appender;

static void append_bytes(ProtobufCBuffer *base, size_t size, const uint8_t *bytes) {
    appender *self = (appender *)base;
    if (self->status != SL_OK) {
        return;
    }
    if (size > self->room_bytes) {
        self->status = SL_LIMIT;
    } else if (!sl_buffer_append(self->output, bytes, size)) {
        self->status = SL_NO_MEMORY;
    } else {
        self->room_bytes -= size;
    }
}

sl_status sl_message_append(sl_buffer *output, const ProtobufCMessage *message,
                            size_t limit_bytes) {
    size_t size_before = sl_buffer_size(output);
    size_t room_bytes = limit_bytes > size_before ? limit_bytes - size_before : 0;
    appender self = {{append_bytes}, output, room_bytes, SL_OK};
    /* This copies a column once. Packing into an array moves it again at each level of nesting. */
    protobuf_c_message_pack_to_buffer(message, &self.base);
    if (self.status != SL_OK) {
        sl_buffer_truncate(output, size_before);
    }
    return self.status;
}

void sl_message_set_member(ProtobufCMessage *message, unsigned number, ProtobufCMessage *member) {
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field(message->descriptor, number);
    *(uint32_t *)at_offset(message, field->quantifier_offset) = number;
    *(ProtobufCMessage **)at_offset(message, field->offset) = member;
}

ProtobufCMessage *sl_message_member(const ProtobufCMessage *message, unsigned number) {
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field(message->descriptor, number);
    sl_field_values values = sl_message_values(message, field);
    return values.count ? *(ProtobufCMessage **)values.items : NULL;
}
