#include "json.h"

#include <ctype.h>

const char *gateway_json_name(const ProtobufCFieldDescriptor *field,
                              char name[GATEWAY_NAME_BYTES]) {
    size_t length = 0;
    for (const char *next = field->name; *next && length + 1 < GATEWAY_NAME_BYTES; next++) {
        if (*next != '_') {
            bool begins_word = next > field->name && next[-1] == '_';
            name[length++] = (char)(begins_word ? toupper(*next) : *next);
        }
    }
    name[length] = '\0';
    return name;
}

const sl_bytes_field *gateway_bytes_field(const ProtobufCMessageDescriptor *type,
                                          const ProtobufCFieldDescriptor *field) {
    const sl_bytes_field *each = sl_bytes_fields;
    while (each->type && (each->type != type || each->number != field->id)) {
        each++;
    }
    return each->type ? each : NULL;
}

size_t gateway_value_bytes(ProtobufCType type) {
    switch (type) {
    case PROTOBUF_C_TYPE_BYTES:
        return sizeof(ProtobufCBinaryData);
    case PROTOBUF_C_TYPE_STRING:
    case PROTOBUF_C_TYPE_MESSAGE:
        return sizeof(void *);
    case PROTOBUF_C_TYPE_DOUBLE:
    case PROTOBUF_C_TYPE_INT64:
    case PROTOBUF_C_TYPE_SINT64:
    case PROTOBUF_C_TYPE_SFIXED64:
    case PROTOBUF_C_TYPE_UINT64:
    case PROTOBUF_C_TYPE_FIXED64:
        return sizeof(uint64_t);
    default:
        return sizeof(uint32_t);
    }
}
