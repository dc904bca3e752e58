#include "pieces.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* The words hold each field in turn. A column is its size in bytes, then its contents. A message is
 * whether it is present, then its fields. */
struct sl_piece {
    const ProtobufCMessageDescriptor *type;
    size_t column_bytes;
    size_t position; /* Of the next word to write or read. */
    uint64_t words[];
};

static size_t words_for(size_t bytes) {
    return (bytes + sizeof(uint64_t) - 1) / sizeof(uint64_t);
}

static size_t value_bytes(const ProtobufCFieldDescriptor *field) {
    assert(field->label == PROTOBUF_C_LABEL_REPEATED);
    bool wide = field->type == PROTOBUF_C_TYPE_FIXED64 || field->type == PROTOBUF_C_TYPE_SFIXED64 ||
                field->type == PROTOBUF_C_TYPE_UINT64 || field->type == PROTOBUF_C_TYPE_DOUBLE;
    return wide ? sizeof(uint64_t) : sizeof(uint32_t);
}

static ProtobufCBinaryData get_column(const ProtobufCMessage *message,
                                      const ProtobufCFieldDescriptor *field) {
    sl_field_values values = sl_message_values(message, field);
    return field->type == PROTOBUF_C_TYPE_BYTES
               ? *(ProtobufCBinaryData *)values.items
               : (ProtobufCBinaryData){values.count * value_bytes(field), values.items};
}

static void set_column(ProtobufCMessage *message, const ProtobufCFieldDescriptor *field,
                       ProtobufCBinaryData column) {
    char *base = (char *)message;
    if (field->type == PROTOBUF_C_TYPE_BYTES) {
        *(ProtobufCBinaryData *)(base + field->offset) = column;
    } else {
        *(void **)(base + field->offset) = column.data;
        *(size_t *)(base + field->quantifier_offset) = column.len / value_bytes(field);
    }
}

/* With no words, it only measures. */
static void store(const ProtobufCMessage *message, sl_piece *piece, uint64_t *words) {
    for (unsigned i = 0; i < message->descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &message->descriptor->fields[i];
        const ProtobufCMessage *inner = NULL;
        ProtobufCBinaryData column = {0};
        if (field->type == PROTOBUF_C_TYPE_MESSAGE) {
            inner = *(ProtobufCMessage **)sl_message_values(message, field).items;
        } else {
            column = get_column(message, field);
        }
        if (words) {
            words[piece->position] = inner ? 1 : column.len;
        }
        if (words && column.len > 0) {
            memcpy(&words[piece->position + 1], column.data, column.len);
        }
        piece->position += 1 + words_for(column.len);
        piece->column_bytes += column.len;
        if (inner) {
            store(inner, piece, words);
        }
    }
}

sl_piece *sl_piece_create(const ProtobufCMessage *result) {
    sl_piece measured = {0};
    store(result, &measured, NULL);
    sl_piece *piece = malloc(sizeof *piece + measured.position * sizeof(uint64_t));
    if (piece) {
        *piece = (sl_piece){.type = result->descriptor};
        store(result, piece, piece->words);
        piece->position = 0;
    }
    return piece;
}

size_t sl_piece_bytes(const sl_piece *piece) {
    return piece->column_bytes;
}

/* A piece's leading 0 stands for the offset at which the pieces before it end. */
static void append_offsets(ProtobufCBinaryData *column, const uint32_t *offsets, size_t count) {
    uint32_t *last = (uint32_t *)(column->data + column->len) - 1;
    for (size_t i = 1; i < count; i++) {
        last[i] = last[0] + offsets[i];
        column->len += sizeof *offsets;
    }
}

static bool join_column(sl_piece *const *pieces, size_t count, bool holds_offsets, sl_arena *arena,
                        ProtobufCBinaryData *column) {
    size_t total_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        total_bytes += pieces[i]->words[pieces[i]->position];
    }
    *column = (ProtobufCBinaryData){0, sl_arena_allocate(arena, total_bytes, 1)};
    for (size_t i = 0; column->data && i < count; i++) {
        const uint64_t *stored = &pieces[i]->words[pieces[i]->position];
        size_t bytes = stored[0];
        if (holds_offsets && column->len > 0) {
            append_offsets(column, (const uint32_t *)(stored + 1), bytes / sizeof(uint32_t));
        } else if (bytes > 0) {
            memcpy(column->data + column->len, stored + 1, bytes);
            column->len += bytes;
        }
        pieces[i]->position += 1 + words_for(bytes);
    }
    return column->data != NULL;
}

/* One handler made all the pieces, so they agree. */
static bool take_presence(sl_piece *const *pieces, size_t count) {
    bool present = false;
    for (size_t i = 0; i < count; i++) {
        present = pieces[i]->words[pieces[i]->position++];
    }
    return present;
}

static ProtobufCMessage *join(const ProtobufCMessageDescriptor *type, sl_piece *const *pieces,
                              size_t count, sl_arena *arena) {
    ProtobufCMessage *message = sl_arena_allocate(arena, 1, type->sizeof_message);
    if (!message) {
        return NULL;
    }
    protobuf_c_message_init(type, message);
    for (unsigned i = 0; i < type->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &type->fields[i];
        if (field->type != PROTOBUF_C_TYPE_MESSAGE) {
            bool holds_offsets = strncmp(field->name, "first_", strlen("first_")) == 0;
            ProtobufCBinaryData column;
            if (!join_column(pieces, count, holds_offsets, arena, &column)) {
                return NULL;
            }
            set_column(message, field, column);
        } else if (take_presence(pieces, count)) {
            ProtobufCMessage **inner = sl_message_values(message, field).items;
            *inner = join(field->descriptor, pieces, count, arena);
            if (!*inner) {
                return NULL;
            }
        }
    }
    return message;
}

ProtobufCMessage *sl_pieces_join(sl_piece *const *pieces, size_t count, sl_arena *arena) {
    return join(pieces[0]->type, pieces, count, arena);
}
