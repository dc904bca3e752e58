#include "codec.h"
#include "fail.h"
#include "json.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool is_within(json_t *value, json_int_t least, json_int_t most) {
    return json_is_integer(value) && json_integer_value(value) >= least &&
           json_integer_value(value) <= most;
}

static bool read_id(const char *digits, uint64_t *id) {
    if (!digits || !*digits || digits[strspn(digits, "0123456789")]) {
        return false;
    }
    errno = 0;
    *id = strtoull(digits, NULL, 10);
    return errno == 0;
}

/* It knows the types that queries use. */
static bool read_plain(ProtobufCType type, json_t *value, void *items, size_t index) {
    switch (type) {
    case PROTOBUF_C_TYPE_BYTES:
        ((ProtobufCBinaryData *)items)[index] = sl_text_to_wire(json_string_value(value));
        return json_is_string(value);
    case PROTOBUF_C_TYPE_BOOL:
        ((protobuf_c_boolean *)items)[index] = json_is_true(value);
        return json_is_boolean(value);
    case PROTOBUF_C_TYPE_FLOAT:
        ((float *)items)[index] = (float)json_number_value(value);
        return json_is_number(value);
    case PROTOBUF_C_TYPE_FIXED64:
        return read_id(json_string_value(value), &((uint64_t *)items)[index]);
    case PROTOBUF_C_TYPE_UINT64:
        ((uint64_t *)items)[index] = (uint64_t)json_integer_value(value);
        return is_within(value, 0, INT64_MAX);
    case PROTOBUF_C_TYPE_UINT32:
    case PROTOBUF_C_TYPE_FIXED32:
        ((uint32_t *)items)[index] = (uint32_t)json_integer_value(value);
        return is_within(value, 0, UINT32_MAX);
    case PROTOBUF_C_TYPE_ENUM:
    case PROTOBUF_C_TYPE_SINT32:
    case PROTOBUF_C_TYPE_SFIXED32:
        ((int32_t *)items)[index] = (int32_t)json_integer_value(value);
        return is_within(value, INT32_MIN, INT32_MAX);
    default:
        return false;
    }
}

static sl_status read_item(const ProtobufCFieldDescriptor *field, json_t *value, void *items,
                           size_t index, sl_arena *arena, sl_error *error) {
    if (field->type == PROTOBUF_C_TYPE_MESSAGE) {
        return viewer_message_from_json(field->descriptor, value, arena,
                                        &((ProtobufCMessage **)items)[index], error);
    }
    return read_plain(field->type, value, items, index)
               ? SL_OK
               : SL_FAIL(error, SL_INVALID, "%s has a value of the wrong type", field->name);
}

static sl_status read_field(ProtobufCMessage *message, const ProtobufCFieldDescriptor *field,
                            json_t *value, sl_arena *arena, sl_error *error) {
    void *member = (char *)message + field->offset;
    void *quantifier = (char *)message + field->quantifier_offset;
    if (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) {
        *(uint32_t *)quantifier = field->id;
    }
    if (field->label != PROTOBUF_C_LABEL_REPEATED) {
        return read_item(field, value, member, 0, arena, error);
    }
    if (!json_is_array(value)) {
        return SL_FAIL(error, SL_INVALID, "%s must be an array", field->name);
    }
    size_t count = json_array_size(value);
    /* No type that is read is larger. */
    void *items = sl_arena_allocate(arena, count, sizeof(ProtobufCBinaryData));
    if (!items) {
        return SL_FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < count; i++) {
        SL_TRY(read_item(field, json_array_get(value, i), items, i, arena, error));
    }
    *(void **)member = items;
    *(size_t *)quantifier = count;
    return SL_OK;
}

sl_status viewer_message_from_json(const ProtobufCMessageDescriptor *type, json_t *object,
                                   sl_arena *arena, ProtobufCMessage **message, sl_error *error) {
    if (!json_is_object(object)) {
        return SL_FAIL(error, SL_INVALID, "a %s must be an object", type->short_name);
    }
    *message = sl_arena_allocate(arena, 1, type->sizeof_message);
    if (!*message) {
        return SL_FAIL_MEMORY(error);
    }
    protobuf_c_message_init(type, *message);
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(object, name, value) {
        const ProtobufCFieldDescriptor *field =
            protobuf_c_message_descriptor_get_field_by_name(type, name);
        if (!field) {
            return SL_FAIL(error, SL_INVALID, "%s has no field '%s'", type->short_name, name);
        }
        SL_TRY(read_field(*message, field, value, arena, error));
    }
    return SL_OK;
}
