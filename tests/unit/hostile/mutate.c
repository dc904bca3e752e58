#include "mutate.h"

#include <math.h>
#include <string.h>

#define PICK(random, array) (array)[rng_below((random), sizeof(array) / sizeof(array)[0])]

static bool one_in(rng *random, size_t odds) {
    return rng_below(random, odds) == 0;
}

static void *allocate(sl_arena *arena, size_t count, size_t item_bytes) {
    void *items = sl_arena_allocate(arena, count, item_bytes);
    if (!items) {
        abort();
    }
    return items;
}

static size_t value_bytes(ProtobufCType type) {
    switch (type) {
    case PROTOBUF_C_TYPE_INT64:
    case PROTOBUF_C_TYPE_SINT64:
    case PROTOBUF_C_TYPE_SFIXED64:
    case PROTOBUF_C_TYPE_UINT64:
    case PROTOBUF_C_TYPE_FIXED64:
    case PROTOBUF_C_TYPE_DOUBLE:
        return 8;
    case PROTOBUF_C_TYPE_STRING:
    case PROTOBUF_C_TYPE_MESSAGE:
        return sizeof(void *);
    case PROTOBUF_C_TYPE_BYTES:
        return sizeof(ProtobufCBinaryData);
    default:
        return 4;
    }
}

static float random_float(rng *random) {
    static const float odd[] = {NAN,      INFINITY, -INFINITY, 3e38F, 0x1p30F,
                                -0x1p30F, 1e-40F,   -0.0F,     180};
    if (one_in(random, 24)) {
        return PICK(random, odd);
    }
    return one_in(random, 3) ? (float)rng_below(random, 2) : rng_between(random, -7, 9);
}

static int64_t random_integer(rng *random) {
    static const int64_t odd[] = {-1,        -2,         -3,        INT32_MAX,
                                  INT32_MIN, UINT16_MAX, INT64_MAX, INT64_MIN};
    return one_in(random, 8) ? PICK(random, odd) : rng_below(random, one_in(random, 3) ? 48 : 4);
}

static size_t random_length(rng *random) {
    static const size_t widths[] = {1, 1, 1, 2, 3, 4, 5, 6, 12, 16};
    return one_in(random, 2) ? 3 : PICK(random, widths) * (1 + rng_below(random, 3));
}

static void set_value(rng *random, sl_arena *arena, const ProtobufCFieldDescriptor *field,
                      void *value) {
    static const char *const names[] = {"",      "sample", "field", "match",
                                        "front", "clouds", "other", "caf\xE9"};
    const ProtobufCEnumDescriptor *choices = field->descriptor;
    ProtobufCBinaryData *data = value;
    switch (field->type) {
    case PROTOBUF_C_TYPE_FLOAT:
        *(float *)value = random_float(random);
        break;
    case PROTOBUF_C_TYPE_DOUBLE:
        *(double *)value = random_float(random);
        break;
    case PROTOBUF_C_TYPE_BOOL:
        *(protobuf_c_boolean *)value = one_in(random, 2);
        break;
    case PROTOBUF_C_TYPE_ENUM:
        *(int *)value = choices->values[rng_below(random, choices->n_values)].value;
        break;
    case PROTOBUF_C_TYPE_STRING:
        *(const char **)value = PICK(random, names);
        break;
    case PROTOBUF_C_TYPE_BYTES:
        /* Text in a request is compiled as bytes. */
        if (strcmp(field->name, "slice") != 0 && !one_in(random, 4)) {
            const char *name = PICK(random, names);
            *data = (ProtobufCBinaryData){strlen(name), (uint8_t *)name};
            break;
        }
        data->len = random_length(random);
        data->data = allocate(arena, data->len, 1);
        for (size_t i = 0; i < data->len; i++) {
            data->data[i] = (uint8_t)random_integer(random);
        }
        break;
    case PROTOBUF_C_TYPE_MESSAGE:
        *(ProtobufCMessage **)value = random_message(random, arena, field->descriptor);
        break;
    default:
        if (value_bytes(field->type) == 8) {
            *(int64_t *)value = random_integer(random);
        } else {
            *(int32_t *)value = (int32_t)random_integer(random);
        }
    }
}

/* Keeps the first values, and makes up any more. */
static void resize(rng *random, sl_arena *arena, ProtobufCMessage *message,
                   const ProtobufCFieldDescriptor *field, size_t count) {
    sl_field_values old = sl_message_values(message, field);
    size_t bytes = value_bytes(field->type);
    char *items = allocate(arena, count, bytes);
    for (size_t i = 0; i < count; i++) {
        if (i < old.count) {
            memcpy(items + i * bytes, (char *)old.items + i * bytes, bytes);
        } else {
            set_value(random, arena, field, items + i * bytes);
        }
    }
    memcpy((char *)message + field->offset, &items, sizeof items);
    memcpy((char *)message + field->quantifier_offset, &count, sizeof count);
}

static void set_field(rng *random, sl_arena *arena, ProtobufCMessage *message,
                      const ProtobufCFieldDescriptor *field) {
    if (field->label == PROTOBUF_C_LABEL_REPEATED) {
        size_t count = field->type == PROTOBUF_C_TYPE_MESSAGE
                           ? sl_message_values(message, field).count + 1
                           : random_length(random);
        resize(random, arena, message, field, count);
        return;
    }
    set_value(random, arena, field, (char *)message + field->offset);
    if (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) {
        memcpy((char *)message + field->quantifier_offset, &field->id, sizeof field->id);
    }
}

static void clear_field(ProtobufCMessage *message, const ProtobufCFieldDescriptor *field) {
    if (field->label == PROTOBUF_C_LABEL_REPEATED) {
        memset((char *)message + field->quantifier_offset, 0, sizeof(size_t));
    } else if (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) {
        memset((char *)message + field->quantifier_offset, 0, sizeof field->id);
    } else {
        memset((char *)message + field->offset, 0, value_bytes(field->type));
    }
}

static const ProtobufCFieldDescriptor *random_field(rng *random,
                                                    const ProtobufCMessageDescriptor *type) {
    return &type->fields[rng_below(random, type->n_fields)];
}

ProtobufCMessage *random_message(rng *random, sl_arena *arena,
                                 const ProtobufCMessageDescriptor *type) {
    ProtobufCMessage *message = allocate(arena, 1, type->sizeof_message);
    protobuf_c_message_init(type, message);
    /* The fields that a message needs tend to come first. */
    bool in_order = !one_in(random, 3);
    size_t count = 1 + rng_below(random, in_order ? 2 : 5);
    for (size_t i = 0; i < count && i < type->n_fields; i++) {
        set_field(random, arena, message, in_order ? &type->fields[i] : random_field(random, type));
    }
    return message;
}

/* One of the messages directly inside, or NULL. */
static ProtobufCMessage *random_member(rng *random, const ProtobufCMessage *message) {
    ProtobufCMessage *chosen = NULL;
    size_t seen = 0;
    for (unsigned i = 0; i < message->descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &message->descriptor->fields[i];
        sl_field_values values = sl_message_values(message, field);
        for (size_t j = 0; field->type == PROTOBUF_C_TYPE_MESSAGE && j < values.count; j++) {
            ProtobufCMessage *member = ((ProtobufCMessage **)values.items)[j];
            chosen = member && one_in(random, ++seen) ? member : chosen;
        }
    }
    return chosen;
}

bool mutate_upload(rng *random, sl_arena *arena, Sightline__V1__Upload *upload) {
    ProtobufCMessage *scene = NULL;
    if (sl_message_decode(&sightline__v1__scene__descriptor, upload->slice.data, upload->slice.len,
                          arena, &scene, NULL) != SL_OK) {
        return false;
    }
    mutate_message(random, arena, scene);
    upload->slice.data = allocate(arena, protobuf_c_message_get_packed_size(scene), 1);
    upload->total_bytes = upload->slice.len = protobuf_c_message_pack(scene, upload->slice.data);
    return true;
}

void mutate_message(rng *random, sl_arena *arena, ProtobufCMessage *message) {
    if (message->descriptor == &sightline__v1__upload__descriptor && !one_in(random, 8) &&
        mutate_upload(random, arena, (Sightline__V1__Upload *)message)) {
        return;
    }
    ProtobufCMessage *member = random_member(random, message);
    if (member && !one_in(random, 4)) {
        mutate_message(random, arena, member);
    } else if (message->descriptor->n_fields > 0) {
        const ProtobufCFieldDescriptor *field = random_field(random, message->descriptor);
        sl_field_values values = sl_message_values(message, field);
        if (one_in(random, 6)) {
            clear_field(message, field);
        } else if (values.count > 0 && one_in(random, 2)) {
            set_value(random, arena, field,
                      (char *)values.items +
                          rng_below(random, values.count) * value_bytes(field->type));
        } else {
            set_field(random, arena, message, field);
        }
    }
}
