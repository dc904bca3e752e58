#include "base64.h"
#include "fail.h"
#include "json.h"

#include <errno.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Where a value is in the document. */
typedef struct place {
    const struct place *outer;
    const char *name; /* NULL for an item of a list. */
    size_t index;
} place;

typedef struct reader {
    sl_arena *arena;
    sl_error *error;
} reader;

static size_t print_place(const place *at, char *text, size_t size) {
    size_t used = at->outer ? print_place(at->outer, text, size) : 0;
    if (at->name) {
        snprintf(text + used, size - used, "%s%.60s", used ? "." : "", at->name);
    } else {
        snprintf(text + used, size - used, "[%zu]", at->index);
    }
    return strlen(text);
}

static sl_status refuse(const reader *self, const place *at, const char *problem,
                        const char *detail) {
    char path[256] = "the body";
    if (at) {
        print_place(at, path, sizeof path);
    }
    return SL_FAIL(self->error, SL_INVALID, "%s %s%s", path, problem, detail);
}

/* Numbers. Each may also be given as a string. */

static bool is_text(json_t *value, const char *text) {
    return json_string_length(value) == strlen(text) && json_is_string(value) &&
           strcmp(json_string_value(value), text) == 0;
}

static bool read_real(json_t *value, double *real) {
    if (json_is_string(value)) {
        const char *text = json_string_value(value);
        size_t length = json_string_length(value);
        char *end = NULL;
        *real = strtod(text, &end);
        return is_text(value, "NaN") || is_text(value, "Infinity") || is_text(value, "-Infinity") ||
               (length > 0 && end == text + length && strspn(text, "+-.0123456789eE") == length &&
                isfinite(*real));
    }
    *real = json_number_value(value);
    return json_is_number(value);
}

/* Gives a signed number in two's complement. */
static bool read_whole(json_t *value, int64_t least, uint64_t most, uint64_t *bits) {
    const char *text = json_is_string(value) ? json_string_value(value) : "";
    bool is_negative = *text == '-';
    size_t digit_count = strspn(text + is_negative, "0123456789");
    uint64_t size = 0;
    double real = 0;
    errno = 0;
    if (json_is_integer(value)) {
        is_negative = json_integer_value(value) < 0;
        size = (uint64_t)json_integer_value(value);
        size = is_negative ? -size : size;
    } else if (digit_count > 0 && is_negative + digit_count == json_string_length(value)) {
        size = strtoull(text + is_negative, NULL, 10);
    } else if (read_real(value, &real) && real == trunc(real) && fabs(real) < 0x1p53) {
        /* Beyond that, a number with a point or an exponent may have been rounded. */
        is_negative = real < 0;
        size = (uint64_t)fabs(real);
    } else {
        return false;
    }
    *bits = is_negative ? -size : size;
    return errno == 0 && size <= (is_negative ? -(uint64_t)least : most);
}

static sl_status read_integer(const reader *self, ProtobufCType type, json_t *value,
                              const place *at, void *item) {
    bool is_wide = gateway_value_bytes(type) == sizeof(uint64_t);
    bool is_unsigned = type == PROTOBUF_C_TYPE_UINT32 || type == PROTOBUF_C_TYPE_FIXED32 ||
                       type == PROTOBUF_C_TYPE_UINT64 || type == PROTOBUF_C_TYPE_FIXED64;
    uint64_t most = (is_wide ? UINT64_MAX : UINT32_MAX) >> !is_unsigned;
    int64_t least = is_unsigned ? 0 : -(int64_t)most - 1;
    uint64_t bits = 0;
    if (!read_whole(value, least, most, &bits)) {
        char range[64];
        snprintf(range, sizeof range, "%jd to %ju", (intmax_t)least, (uintmax_t)most);
        return refuse(self, at, "must be a whole number from ", range);
    }
    if (is_wide) {
        *(uint64_t *)item = bits;
    } else {
        *(uint32_t *)item = (uint32_t)bits;
    }
    return SL_OK;
}

static sl_status read_enum(const reader *self, const ProtobufCEnumDescriptor *type, json_t *value,
                           const place *at, int *item) {
    uint64_t bits = 0;
    if (read_whole(value, INT32_MIN, INT32_MAX, &bits)) {
        *item = (int)bits;
        return SL_OK;
    }
    for (unsigned i = 0; i < type->n_values; i++) {
        if (is_text(value, type->values[i].name)) {
            *item = type->values[i].value;
            return SL_OK;
        }
    }
    char names[256] = "";
    for (unsigned i = 0; i < type->n_values; i++) {
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", i ? ", " : "", type->values[i].name);
    }
    return refuse(self, at, "must be one of ", names);
}

static sl_status read_bytes(const reader *self, const sl_bytes_field *meaning, json_t *value,
                            const place *at, ProtobufCBinaryData *item) {
    const char *text = json_string_value(value);
    size_t length = json_string_length(value);
    if (meaning && meaning->is_text) {
        *item = (ProtobufCBinaryData){length, (uint8_t *)text};
        return text ? SL_OK : refuse(self, at, "must be a string", "");
    }
    item->data = sl_arena_allocate(self->arena, length / 4 + 1, 3);
    if (!item->data) {
        return SL_NO_MEMORY;
    }
    return text && sl_base64_decode(text, length, item->data, &item->len)
               ? SL_OK
               : refuse(self, at, "must be a string in base 64", "");
}

/* Messages. */

static sl_status read_message(const reader *self, const ProtobufCMessageDescriptor *type,
                              json_t *object, const place *at, ProtobufCMessage **message);

/* A request has no field of protobuf-c's type for strings: see sl_bytes_field. */
static sl_status read_value(const reader *self, const ProtobufCMessageDescriptor *type,
                            const ProtobufCFieldDescriptor *field, json_t *value, const place *at,
                            void *item) {
    double real = 0;
    switch (field->type) {
    case PROTOBUF_C_TYPE_MESSAGE:
        return read_message(self, field->descriptor, value, at, item);
    case PROTOBUF_C_TYPE_BYTES:
        return read_bytes(self, gateway_bytes_field(type, field), value, at, item);
    case PROTOBUF_C_TYPE_ENUM:
        return read_enum(self, field->descriptor, value, at, item);
    case PROTOBUF_C_TYPE_BOOL:
        *(protobuf_c_boolean *)item = json_is_true(value);
        return json_is_boolean(value) ? SL_OK : refuse(self, at, "must be true or false", "");
    case PROTOBUF_C_TYPE_DOUBLE:
        return read_real(value, item) ? SL_OK : refuse(self, at, "must be a number", "");
    case PROTOBUF_C_TYPE_FLOAT:
        if (!read_real(value, &real)) {
            return refuse(
                self, at, "must be a number",
                json_is_array(value) && !at->name ? ": write points end to end, in one list" : "");
        }
        *(float *)item = (float)real;
        return isfinite(real) && isinf(*(float *)item)
                   ? refuse(self, at, "is too large for a float", "")
                   : SL_OK;
    default:
        return read_integer(self, field->type, value, at, item);
    }
}

static sl_status read_field(const reader *self, ProtobufCMessage *message,
                            const ProtobufCFieldDescriptor *field, json_t *value, const place *at) {
    const ProtobufCMessageDescriptor *type = message->descriptor;
    if (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) {
        uint32_t *chosen = sl_member(message, field->quantifier_offset);
        if (*chosen) {
            return refuse(self, at, "cannot be in one object with ",
                          protobuf_c_message_descriptor_get_field(type, *chosen)->name);
        }
        *chosen = field->id;
    }
    if (field->label != PROTOBUF_C_LABEL_REPEATED) {
        return read_value(self, type, field, value, at, sl_member(message, field->offset));
    }
    if (!json_is_array(value)) {
        return refuse(self, at, "must be a list", "");
    }
    size_t count = json_array_size(value);
    size_t item_bytes = gateway_value_bytes(field->type);
    char *items = sl_arena_allocate(self->arena, count, item_bytes);
    if (!items) {
        return SL_NO_MEMORY;
    }
    for (size_t i = 0; i < count; i++) {
        SL_TRY(read_value(self, type, field, json_array_get(value, i), &(place){at, NULL, i},
                          items + i * item_bytes));
    }
    sl_message_set_column(message, field, (sl_field_values){items, count});
    return SL_OK;
}

static const ProtobufCFieldDescriptor *find_field(const ProtobufCMessageDescriptor *type,
                                                  const char *key) {
    for (unsigned i = 0; i < type->n_fields; i++) {
        char name[GATEWAY_NAME_BYTES];
        const ProtobufCFieldDescriptor *field = &type->fields[i];
        if (*key == *field->name &&
            (strcmp(key, field->name) == 0 || strcmp(key, gateway_json_name(field, name)) == 0)) {
            return field;
        }
    }
    return NULL;
}

static sl_status read_message(const reader *self, const ProtobufCMessageDescriptor *type,
                              json_t *object, const place *at, ProtobufCMessage **message) {
    if (!json_is_object(object)) {
        return refuse(self, at, "must be an object, with the fields of ", type->short_name);
    }
    *message = sl_arena_allocate(self->arena, 1, type->sizeof_message);
    if (!*message) {
        return SL_NO_MEMORY;
    }
    protobuf_c_message_init(type, *message);
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(object, key, value) {
        const place member = {at, key, 0};
        const ProtobufCFieldDescriptor *field = find_field(type, key);
        if (!field) {
            return refuse(self, &member, "is not a field of ", type->short_name);
        }
        if (strcmp(key, field->name) != 0 && json_object_get(object, field->name)) {
            return refuse(self, &member, "is also given as ", field->name);
        }
        SL_TRY(json_is_null(value) ? SL_OK : read_field(self, *message, field, value, &member));
    }
    return SL_OK;
}

/* The document. */

static _Thread_local sl_arena *jansson_arena;

static void *allocate(size_t bytes) {
    return jansson_arena ? sl_arena_allocate(jansson_arena, bytes, 1) : malloc(bytes);
}

static void release(void *block) {
    if (!jansson_arena) {
        free(block);
    }
}

void gateway_json_start(void) {
    json_object_seed(0);
    json_set_alloc_funcs(allocate, release);
}

sl_status gateway_from_json(const ProtobufCMessageDescriptor *type, const char *text, size_t size,
                            sl_arena *arena, ProtobufCMessage **message, sl_error *error) {
    size_t mark_bytes = size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    json_error_t problem;
    jansson_arena = arena;
    json_t *document = json_loadb(size ? text + mark_bytes : "", size - mark_bytes,
                                  JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, &problem);
    jansson_arena = NULL;
    sl_status status = document
                           ? read_message(&(reader){arena, error}, type, document, NULL, message)
                           : SL_INVALID;
    if (arena->over_limit) {
        return SL_FAIL(error, SL_LIMIT, "the body passes the limit on decoded size, %zu bytes",
                       arena->limit_bytes);
    }
    if (arena->out_of_memory) {
        return SL_FAIL_MEMORY(error);
    }
    if (!document) {
        bool overflows = json_error_code(&problem) == json_error_numeric_overflow;
        return SL_FAIL(error, SL_INVALID, "the body is not JSON: %s, at line %d, column %d%s",
                       problem.text, problem.line, problem.column,
                       overflows ? "; put a 64-bit id in quotes" : "");
    }
    return status;
}
