#include "decoding.h"

#include "frame.h"

#include <string.h>

enum {
    LONG_BYTES = 8 << 10,
    MOST_COLUMNS = 256, /* Any more are copied at once. */
    TYPE_BITS = 3,
    DIGIT_BITS = 7,
    LONGEST_VARINT_BYTES = 10,
};

/* A stand-in is this plus the column's number. */
#define STAND_IN UINT64_C(0x7FC5A1E07FC50000)

typedef struct outline {
    const uint8_t *whole;
    sl_buffer bytes;
    sl_late_column *columns;
    size_t count;
    size_t placed_count;
} outline;

/* 0 unless the field is a column whose encoding is its values as they are in memory. */
static size_t value_bytes(const ProtobufCFieldDescriptor *field) {
    if (field->label != PROTOBUF_C_LABEL_REPEATED || __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__) {
        return 0;
    }
    bool narrow = field->type == PROTOBUF_C_TYPE_FLOAT || field->type == PROTOBUF_C_TYPE_FIXED32 ||
                  field->type == PROTOBUF_C_TYPE_SFIXED32;
    return narrow                                   ? sizeof(uint32_t)
           : field->type == PROTOBUF_C_TYPE_FIXED64 ? sizeof(uint64_t)
                                                    : 0;
}

static bool read_varint(const uint8_t **at, const uint8_t *end, uint64_t *value) {
    *value = 0;
    for (size_t i = 0; i < LONGEST_VARINT_BYTES && *at < end; i++) {
        uint8_t digit = *(*at)++;
        *value |= (uint64_t)(digit % (1 << DIGIT_BITS)) << (DIGIT_BITS * i);
        if (!(digit >> DIGIT_BITS)) {
            return true;
        }
    }
    return false;
}

/* Passes what follows a tag, up to the bytes of a fixed or stated length, and gives that length. */
static bool read_length(uint64_t tag, const uint8_t **at, const uint8_t *end, uint64_t *length) {
    uint64_t ignored = 0;
    *length = 0;
    switch (tag % (1 << TYPE_BITS)) {
    case PROTOBUF_C_WIRE_TYPE_VARINT:
        return read_varint(at, end, &ignored);
    case PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED:
        return read_varint(at, end, length);
    case PROTOBUF_C_WIRE_TYPE_32BIT:
        *length = sizeof(uint32_t);
        return true;
    case PROTOBUF_C_WIRE_TYPE_64BIT:
        *length = sizeof(uint64_t);
        return true;
    default:
        return false;
    }
}

static bool add_stand_in(outline *self, const uint8_t *values, size_t size) {
    uint64_t stand_in = STAND_IN + self->count;
    self->columns[self->count++] = (sl_late_column){(size_t)(values - self->whole), size, NULL};
    return sl_buffer_append(&self->bytes, &stand_in, sizeof stand_in);
}

/* Copies a message with stand-ins. False if it is malformed or memory ran out. */
static bool draw(outline *self, const ProtobufCMessageDescriptor *type, const uint8_t *at,
                 const uint8_t *end) {
    const uint8_t *copied = at;
    for (uint64_t tag = 0, length = 0; at < end; at += length) {
        bool has_tag = read_varint(&at, end, &tag);
        const uint8_t *tag_end = at;
        if (!has_tag || !read_length(tag, &at, end, &length) || length > (size_t)(end - at)) {
            return false;
        }
        const ProtobufCFieldDescriptor *field =
            length >= LONG_BYTES && self->count < MOST_COLUMNS
                ? protobuf_c_message_descriptor_get_field(type, (unsigned)(tag >> TYPE_BITS))
                : NULL;
        bool is_column = field && value_bytes(field) && length % value_bytes(field) == 0;
        if (!is_column && !(field && field->type == PROTOBUF_C_TYPE_MESSAGE)) {
            continue;
        }
        size_t size_before = sl_buffer_size(&self->bytes) + (size_t)(tag_end - copied);
        if (!sl_buffer_append(&self->bytes, copied, (size_t)(tag_end - copied)) ||
            !sl_frame_begin(&self->bytes) ||
            !(is_column ? add_stand_in(self, at, length)
                        : draw(self, field->descriptor, at, at + length))) {
            return false;
        }
        sl_frame_end(&self->bytes, size_before);
        copied = at + length;
    }
    return sl_buffer_append(&self->bytes, copied, (size_t)(end - copied));
}

/* Gives each column that is a stand-in its real length, and room for its values. */
static void make_room(outline *self, ProtobufCMessage *message, sl_arena *arena) {
    for (unsigned i = 0; message && i < message->descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &message->descriptor->fields[i];
        sl_field_values values = sl_message_values(message, field);
        for (size_t j = 0; field->type == PROTOBUF_C_TYPE_MESSAGE && j < values.count; j++) {
            make_room(self, ((ProtobufCMessage **)values.items)[j], arena);
        }
        uint64_t stand_in = 0;
        size_t width = value_bytes(field);
        if (width == 0 || values.count * width != sizeof stand_in) {
            continue;
        }
        memcpy(&stand_in, values.items, sizeof stand_in);
        uint64_t number = stand_in - STAND_IN;
        if (number < self->count && !self->columns[number].target) {
            sl_late_column *column = &self->columns[number];
            column->target = sl_arena_allocate(arena, column->bytes, 1);
            self->placed_count += column->target != NULL;
            *(void **)((char *)message + field->offset) = column->target;
            *(size_t *)((char *)message + field->quantifier_offset) = column->bytes / width;
        }
    }
}

sl_status sl_decoding_begin(const uint8_t *bytes, size_t size, sl_arena *arena,
                            ProtobufCMessage **request, sl_decoding *decoding, sl_error *error) {
    const ProtobufCMessageDescriptor *type = &sightline__v1__request__descriptor;
    outline self = {bytes, .columns = sl_arena_allocate(arena, MOST_COLUMNS, sizeof *self.columns)};
    if (self.columns && draw(&self, type, bytes, bytes + size) && self.count > 0 &&
        sl_message_decode(type, sl_buffer_front(&self.bytes), sl_buffer_size(&self.bytes), arena,
                          request, NULL) == SL_OK) {
        make_room(&self, *request, arena);
    }
    sl_buffer_free(&self.bytes);
    if (self.count > 0 && self.placed_count == self.count) {
        *decoding = (sl_decoding){self.columns, self.count};
        return SL_OK;
    }
    /* Anything unusual, such as a column that comes in several runs, is left to protobuf-c. */
    sl_arena_reset(arena);
    return sl_message_decode(type, bytes, size, arena, request, error);
}

void sl_decoding_continue(sl_decoding *decoding, const uint8_t *bytes, size_t most_bytes) {
    while (decoding->count > 0 && most_bytes > 0) {
        sl_late_column *column = decoding->columns;
        size_t size = column->bytes < most_bytes ? column->bytes : most_bytes;
        memcpy(column->target, bytes + column->offset, size);
        *column =
            (sl_late_column){column->offset + size, column->bytes - size, column->target + size};
        most_bytes -= size;
        if (column->bytes == 0) {
            decoding->columns++;
            decoding->count--;
        }
    }
}
