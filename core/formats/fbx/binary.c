/* The binary form. A record has the offset of its end, the count and size of its values, its name,
 * its values and its children. A record of zeros ends a list. */
#include "records.h"

#include "common/cursor.h"

enum {
    MARK_BYTES = 23,
    FIRST_WIDE_VERSION = 7500, /* From it on, a record's three numbers have 64 bits. */
};

typedef struct binary_parser {
    sl_fbx_file *file;
    sl_cursor cursor;
    bool wide;
} binary_parser;

/* The text moves back over the last byte of its length, to make room for a NUL. */
static const char *take_text(binary_parser *parser, size_t length) {
    if (!sl_cursor_take(&parser->cursor, length)) {
        return "";
    }
    char *text = (char *)parser->file->bytes.data + parser->cursor.field_offset - 1;
    memmove(text, text + 1, length);
    text[length] = 0;
    return text;
}

static sl_fbx_array take_array(sl_cursor *cursor, sl_scalar type) {
    sl_fbx_array array = {.type = type, .count = sl_cursor_u32(cursor)};
    array.deflated = sl_cursor_u32(cursor) != 0;
    array.size = sl_cursor_u32(cursor);
    array.data = sl_cursor_take(cursor, array.size);
    return array;
}

static sl_fbx_value take_scalar(sl_cursor *cursor, sl_scalar type) {
    const uint8_t *bytes = sl_cursor_take(cursor, sl_scalar_bytes(type));
    double number = bytes ? sl_scalar_load(type, bytes, false) : 0;
    return (sl_fbx_value){.number = number, .id = type < SL_FLOAT32 ? (int64_t)number : 0};
}

static sl_fbx_value take_value(binary_parser *parser) {
    sl_cursor *cursor = &parser->cursor;
    switch (sl_cursor_u8(cursor)) {
    case 'B':
    case 'C':
    case 'Z':
        return take_scalar(cursor, SL_INT8);
    case 'Y':
        return take_scalar(cursor, SL_INT16);
    case 'I':
        return take_scalar(cursor, SL_INT32);
    case 'F':
        return take_scalar(cursor, SL_FLOAT32);
    case 'D':
        return take_scalar(cursor, SL_FLOAT64);
    case 'L': {
        int64_t id = (int64_t)sl_cursor_u64(cursor);
        return (sl_fbx_value){.number = (double)id, .id = id};
    }
    case 'S':
        return (sl_fbx_value){.text = take_text(parser, sl_cursor_u32(cursor))};
    case 'i':
        return (sl_fbx_value){.array = take_array(cursor, SL_INT32)};
    case 'f':
        return (sl_fbx_value){.array = take_array(cursor, SL_FLOAT32)};
    case 'd':
        return (sl_fbx_value){.array = take_array(cursor, SL_FLOAT64)};
    case 'b':
    case 'c':
    case 'l':
        take_array(cursor, SL_INT8); /* No geometry is of these types. */
        return (sl_fbx_value){0};
    case 'R':
        sl_cursor_take(cursor, sl_cursor_u32(cursor));
        return (sl_fbx_value){0};
    default:
        sl_cursor_fail(cursor, SL_INVALID, "a value's type is unknown");
        return (sl_fbx_value){0};
    }
}

static uint64_t take_size(binary_parser *parser) {
    return parser->wide ? sl_cursor_u64(&parser->cursor) : sl_cursor_u32(&parser->cursor);
}

static void parse_children(binary_parser *parser, sl_fbx_record *parent, size_t limit, int depth) {
    sl_cursor *cursor = &parser->cursor;
    for (sl_fbx_record **link = &parent->first_child; cursor->offset < limit;
         link = &(*link)->next) {
        size_t place = cursor->offset;
        uint64_t end = take_size(parser);
        if (end == 0) {
            return;
        }
        uint64_t value_count = take_size(parser);
        take_size(parser);
        const char *name = take_text(parser, sl_cursor_u8(cursor));
        for (; value_count > 0 && sl_ok(cursor->error); value_count--) {
            sl_fbx_value value = take_value(parser);
            SL_APPEND(cursor->error, parser->file->values, value);
        }
        if (end > limit || end < cursor->offset) {
            sl_fbx_fail(parser->file, place,
                        "a record ends out of place; the file may be cut short");
        }
        *link = sl_fbx_keep_record(parser->file, name, place, depth);
        if (!*link) {
            return;
        }
        parse_children(parser, *link, (size_t)end, depth + 1);
        cursor->offset = (size_t)end;
    }
}

void sl_fbx_parse_binary(sl_fbx_file *file) {
    binary_parser parser = {.file = file,
                            .cursor = {.data = file->bytes.data,
                                       .size = file->bytes.size,
                                       .source = file->draft->scene.source,
                                       .error = &file->draft->error}};
    sl_cursor_take(&parser.cursor, MARK_BYTES);
    uint32_t version = sl_cursor_u32(&parser.cursor);
    sl_fbx_check_version(file, version);
    parser.wide = version >= FIRST_WIDE_VERSION;
    parse_children(&parser, &file->root, file->bytes.size, 0);
}
