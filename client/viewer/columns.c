#include "columns.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>

static json_t *object_of(const ProtobufCMessage *message, sl_buffer *columns);

static json_t *column(const char *type, const void *items, size_t count, size_t item_bytes,
                      sl_buffer *columns) {
    static const uint64_t padding = 0;
    size_t offset = sl_buffer_size(columns);
    size_t bytes = count * item_bytes;
    if (!sl_buffer_append(columns, items, bytes) ||
        !sl_buffer_append(columns, &padding, -bytes % sizeof padding)) {
        return NULL;
    }
    return json_pack("{ss sI sI}", "column", type, "offset", (json_int_t)offset, "length",
                     (json_int_t)count);
}

static json_t *real(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

static json_t *single(ProtobufCType type, const void *items, size_t index, sl_buffer *columns) {
    switch (type) {
    case PROTOBUF_C_TYPE_MESSAGE:
        return object_of(((ProtobufCMessage *const *)items)[index], columns);
    case PROTOBUF_C_TYPE_STRING:
        return json_string(((char *const *)items)[index]);
    case PROTOBUF_C_TYPE_BYTES: {
        ProtobufCBinaryData bytes = ((const ProtobufCBinaryData *)items)[index];
        return column("Uint8Array", bytes.data, bytes.len, 1, columns);
    }
    case PROTOBUF_C_TYPE_BOOL:
        return json_boolean(((const protobuf_c_boolean *)items)[index]);
    case PROTOBUF_C_TYPE_FLOAT:
        return real(((const float *)items)[index]);
    case PROTOBUF_C_TYPE_DOUBLE:
        return real(((const double *)items)[index]);
    case PROTOBUF_C_TYPE_FIXED64:
        return json_sprintf("%" PRIu64, ((const uint64_t *)items)[index]);
    case PROTOBUF_C_TYPE_UINT64:
    case PROTOBUF_C_TYPE_INT64:
    case PROTOBUF_C_TYPE_SINT64:
    case PROTOBUF_C_TYPE_SFIXED64:
        return json_integer(((const int64_t *)items)[index]);
    case PROTOBUF_C_TYPE_UINT32:
    case PROTOBUF_C_TYPE_FIXED32:
        return json_integer(((const uint32_t *)items)[index]);
    default:
        return json_integer(((const int32_t *)items)[index]);
    }
}

static json_t *repeated(ProtobufCType type, sl_field_values values, sl_buffer *columns) {
    static const struct {
        ProtobufCType type;
        const char *array;
        size_t bytes;
    } packed[] = {
        {PROTOBUF_C_TYPE_FLOAT, "Float32Array", 4},     {PROTOBUF_C_TYPE_DOUBLE, "Float64Array", 8},
        {PROTOBUF_C_TYPE_SFIXED32, "Int32Array", 4},    {PROTOBUF_C_TYPE_FIXED32, "Uint32Array", 4},
        {PROTOBUF_C_TYPE_FIXED64, "BigUint64Array", 8},
    };
    for (size_t i = 0; i < sizeof packed / sizeof *packed; i++) {
        if (packed[i].type == type) {
            return column(packed[i].array, values.items, values.count, packed[i].bytes, columns);
        }
    }
    json_t *array = json_array();
    for (size_t i = 0; i < values.count; i++) {
        if (json_array_append_new(array, single(type, values.items, i, columns)) != 0) {
            json_decref(array);
            return NULL;
        }
    }
    return array;
}

static json_t *object_of(const ProtobufCMessage *message, sl_buffer *columns) {
    if (!message) {
        return json_null();
    }
    json_t *object = json_object();
    for (unsigned i = 0; i < message->descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &message->descriptor->fields[i];
        sl_field_values values = sl_message_values(message, field);
        json_t *value = field->label == PROTOBUF_C_LABEL_REPEATED
                            ? repeated(field->type, values, columns)
                        : values.count ? single(field->type, values.items, 0, columns)
                                       : json_null();
        if (json_object_set_new(object, field->name, value) != 0) {
            json_decref(object);
            return NULL;
        }
    }
    return object;
}

static int append_text(const char *text, size_t size, void *output) {
    return sl_buffer_append(output, text, size) ? 0 : -1;
}

bool viewer_write_reply(const sl_wire_reply *reply, sl_buffer *output) {
    json_t *object = object_of(&reply->base, output);
    uint32_t offset = (uint32_t)sl_buffer_size(output);
    bool written = object && json_dump_callback(object, append_text, output, JSON_COMPACT) == 0;
    json_decref(object);
    return written && sl_buffer_append(output, &offset, sizeof offset);
}
