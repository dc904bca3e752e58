/* jansson would print a float with a double's 17 digits, so the text is written directly. */
#include "base64.h"
#include "json.h"
#include "json_text.h"
#include "rows/numbers.h"

#include <math.h>
#include <string.h>

typedef struct writer {
    sl_buffer *output;
    bool lists_bytes;
    bool out_of_memory;
} writer;

static void put(writer *self, const char *text) {
    self->out_of_memory |= !sl_buffer_append(self->output, text, strlen(text));
}

static void put_text(writer *self, const char *text, size_t length) {
    self->out_of_memory |= !sl_json_append_text(self->output, text, length);
}

static void put_string(writer *self, const char *text) {
    put_text(self, text, strlen(text));
}

static void put_integer(writer *self, int64_t value) {
    char digits[SL_NUMBER_BYTES];
    sl_format_signed(digits, value);
    put(self, digits);
}

static void put_real(writer *self, double value, bool is_float) {
    char digits[SL_NUMBER_BYTES];
    if (isfinite(value)) {
        is_float ? sl_format_float(digits, (float)value) : sl_format_double(digits, value);
        /* Many parsers take -0 for an integer, and lose its sign. */
        put(self, value == 0 && signbit(value) ? "-0.0" : digits);
    } else {
        put_string(self, isnan(value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity");
    }
}

static void put_byte_list(writer *self, ProtobufCBinaryData bytes, const sl_words *words) {
    put(self, "[");
    for (size_t i = 0; i < bytes.len; i++) {
        uint8_t byte = bytes.data[i];
        const char *word = words && byte < words->count ? words->words[byte] : NULL;
        put(self, i ? "," : "");
        word ? put_string(self, word) : put_integer(self, byte);
    }
    put(self, "]");
}

static void put_bytes(writer *self, ProtobufCBinaryData bytes, const sl_bytes_field *meaning) {
    sl_buffer *output = self->output;
    if (meaning && meaning->is_text) {
        put_text(self, (const char *)bytes.data, bytes.len);
    } else if (self->lists_bytes) {
        put_byte_list(self, bytes, meaning ? meaning->words : NULL);
    } else if (sl_buffer_reserve(output, (bytes.len + 2) / 3 * 4 + 2)) {
        put(self, "\"");
        output->end += sl_base64_encode(bytes.data, bytes.len, (char *)output->block + output->end);
        put(self, "\"");
    } else {
        self->out_of_memory = true;
    }
}

static void put_message(writer *self, const ProtobufCMessage *message);

static void put_value(writer *self, const ProtobufCMessageDescriptor *type,
                      const ProtobufCFieldDescriptor *field, const void *value) {
    char digits[SL_NUMBER_BYTES];
    const ProtobufCEnumValue *named = NULL;
    switch (field->type) {
    case PROTOBUF_C_TYPE_MESSAGE:
        put_message(self, *(ProtobufCMessage *const *)value);
        break;
    case PROTOBUF_C_TYPE_STRING:
        put_string(self, *(char *const *)value);
        break;
    case PROTOBUF_C_TYPE_BYTES:
        put_bytes(self, *(const ProtobufCBinaryData *)value, gateway_bytes_field(type, field));
        break;
    case PROTOBUF_C_TYPE_BOOL:
        put(self, *(const protobuf_c_boolean *)value ? "true" : "false");
        break;
    case PROTOBUF_C_TYPE_FLOAT:
        put_real(self, *(const float *)value, true);
        break;
    case PROTOBUF_C_TYPE_DOUBLE:
        put_real(self, *(const double *)value, false);
        break;
    case PROTOBUF_C_TYPE_ENUM:
        named = protobuf_c_enum_descriptor_get_value(field->descriptor, *(const int *)value);
        named ? put_string(self, named->name) : put_integer(self, *(const int *)value);
        break;
    case PROTOBUF_C_TYPE_UINT64:
    case PROTOBUF_C_TYPE_FIXED64:
        put_text(self, digits, sl_format_unsigned(digits, *(const uint64_t *)value));
        break;
    case PROTOBUF_C_TYPE_INT64:
    case PROTOBUF_C_TYPE_SINT64:
    case PROTOBUF_C_TYPE_SFIXED64:
        put_text(self, digits, sl_format_signed(digits, *(const int64_t *)value));
        break;
    case PROTOBUF_C_TYPE_UINT32:
    case PROTOBUF_C_TYPE_FIXED32:
        put_integer(self, *(const uint32_t *)value);
        break;
    default:
        put_integer(self, *(const int32_t *)value);
    }
}

static bool is_left_out(const ProtobufCFieldDescriptor *field, sl_field_values values) {
    if (field->label == PROTOBUF_C_LABEL_REPEATED || (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF)) {
        return values.count == 0;
    }
    switch (field->type) {
    case PROTOBUF_C_TYPE_STRING:
        return **(char **)values.items == '\0';
    case PROTOBUF_C_TYPE_BYTES:
        return ((ProtobufCBinaryData *)values.items)->len == 0;
    default:
        return memcmp(values.items, &(uint64_t){0}, gateway_value_bytes(field->type)) == 0;
    }
}

static void put_message(writer *self, const ProtobufCMessage *message) {
    const ProtobufCMessageDescriptor *type = message->descriptor;
    const char *separator = "";
    put(self, "{");
    for (const ProtobufCFieldDescriptor *field = type->fields;
         field && field < type->fields + type->n_fields; field++) {
        sl_field_values values = sl_message_values(message, field);
        if (is_left_out(field, values)) {
            continue;
        }
        bool repeats = field->label == PROTOBUF_C_LABEL_REPEATED;
        char name[GATEWAY_NAME_BYTES];
        put(self, separator);
        put_string(self, gateway_json_name(field, name));
        put(self, repeats ? ":[" : ":");
        for (size_t i = 0; i < values.count; i++) {
            put(self, i ? "," : "");
            put_value(self, type, field,
                      (char *)values.items + i * gateway_value_bytes(field->type));
        }
        put(self, repeats ? "]" : "");
        separator = ",";
    }
    put(self, "}");
}

bool gateway_to_json(const ProtobufCMessage *message, bool lists_bytes, sl_buffer *output) {
    writer self = {output, lists_bytes, false};
    put_message(&self, message);
    put(&self, "\n");
    return !self.out_of_memory;
}
