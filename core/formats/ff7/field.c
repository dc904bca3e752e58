/* The walkmesh of an FF7 field file, of the PC or the PlayStation. */
#include "ff7.h"
#include "lzss.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_FILE_MEBIBYTES = 16, /* Packed or not. The game's own unpack to about one. */
    PC_SECTIONS = 9,
    PC_WALKMESH_ENTRY = 22,
    PLAYSTATION_HEADER_BYTES = 28,
    TRIANGLE_BYTES = 30, /* With its links. */
};

/* Each of these moves the cursor to the walkmesh, and returns its length. */

static size_t find_on_pc(sl_cursor *cursor) {
    cursor->offset = PC_WALKMESH_ENTRY;
    size_t offset = sl_cursor_u32(cursor);
    if (offset < 6 + 4 * PC_SECTIONS || offset > cursor->size) {
        sl_cursor_fail(cursor, SL_INVALID, "the walkmesh is said to be at %zu of %zu bytes", offset,
                       cursor->size);
        return 0;
    }
    cursor->offset = offset;
    return sl_cursor_u32(cursor);
}

/* Its header has addresses in the console's memory. */
static size_t find_on_playstation(sl_cursor *cursor) {
    cursor->offset = 0;
    uint32_t first = sl_cursor_u32(cursor);
    uint32_t start = sl_cursor_u32(cursor);
    uint32_t end = sl_cursor_u32(cursor);
    size_t offset = (size_t)(start - first) + PLAYSTATION_HEADER_BYTES;
    if (start < first || end < start || offset > cursor->size) {
        sl_report(cursor->error, SL_INVALID, cursor->source,
                  "has neither a PC field's nine sections nor a PlayStation field's rising "
                  "addresses");
        return 0;
    }
    cursor->offset = offset;
    return end - start;
}

static void read_walkmesh(sl_draft *draft, sl_cursor *cursor, size_t length) {
    if (length > cursor->size - cursor->offset) {
        sl_cursor_fail(cursor, SL_INVALID,
                       "the walkmesh is said to have %zu bytes, but %zu are left", length,
                       cursor->size - cursor->offset);
    }
    size_t count = sl_cursor_u32(cursor);
    size_t needed = 4 + TRIANGLE_BYTES * count;
    if (length != needed && length != needed + 2) {
        sl_cursor_fail(cursor, SL_INVALID,
                       "the walkmesh has %zu bytes, but its %zu triangles take %zu", length, count,
                       needed);
    }
    if (!sl_ok(&draft->error)) {
        return;
    }
    float *vertices = sl_draft_allocate(draft, 9 * count, sizeof *vertices);
    int32_t *links = sl_draft_allocate(draft, 3 * count, sizeof *links);
    for (size_t i = 0; i < 3 * count && sl_ok(&draft->error); i++) {
        for (size_t axis = 0; axis < 3; axis++) {
            vertices[3 * i + axis] = (int16_t)sl_cursor_u16(cursor);
        }
        sl_cursor_u16(cursor);
    }
    for (size_t i = 0; i < 3 * count && sl_ok(&draft->error); i++) {
        links[i] = (int16_t)sl_cursor_u16(cursor);
    }
    draft->scene.up = SL_AXIS_Z;
    draft->scene.ff7 = (sl_ff7_scene){SL_FF7_FIELD, .links = links, .link_count = 3 * count};
    sl_draft_add_object(draft, &(sl_object){.name = "walkmesh",
                                            .source = draft->scene.source,
                                            .flags = SL_OBJECT_SOLID,
                                            .layers = sl_draft_layer(draft, SL_DEFAULT_NAME),
                                            .mesh = {vertices, 3 * count, NULL, count, true},
                                            .surface = sl_draft_surface(draft, SL_DEFAULT_NAME)});
}

/* The PC's files have no extension, so any such file comes here. Only a field begins with the
 * count of the bytes that follow. */
static void check_kind(sl_cursor cursor, const char *path) {
    bool has_extension = strchr(path + sl_path_folder_length(path), '.');
    if (cursor.size >= 12 && memcmp(cursor.data + 2, "SQUARESOFT", 10) == 0) {
        sl_report(cursor.error, SL_UNSUPPORTED, cursor.source,
                  "is an LGP archive; extract the field from it");
    } else if (!has_extension && (cursor.size <= 4 || sl_cursor_u32(&cursor) != cursor.size - 4)) {
        sl_report(cursor.error, SL_UNSUPPORTED, cursor.source,
                  "has no extension to tell its format by, and is no FF7 field");
    }
}

void sl_ff7_field_read(sl_draft *draft) {
    sl_bytes file = sl_draft_load(draft, MAX_FILE_MEBIBYTES);
    sl_cursor cursor = {.data = file.data,
                        .size = file.size,
                        .source = draft->scene.source,
                        .error = &draft->error};
    check_kind(cursor, draft->path);
    sl_bytes field = sl_lzss_read(&cursor, (size_t)MAX_FILE_MEBIBYTES << 20);
    free(file.data);
    cursor = (sl_cursor){.data = field.data,
                         .size = field.size,
                         .source = sl_draft_text(draft, "%s, unpacked", draft->scene.source),
                         .error = &draft->error};
    if (field.size < PLAYSTATION_HEADER_BYTES) {
        sl_report(&draft->error, SL_INVALID, draft->scene.source,
                  "unpacks to %zu bytes, too few for an FF7 field", field.size);
    } else {
        bool is_pc = sl_cursor_u16(&cursor) == 0 && sl_cursor_u32(&cursor) == PC_SECTIONS;
        read_walkmesh(draft, &cursor, is_pc ? find_on_pc(&cursor) : find_on_playstation(&cursor));
    }
    free(field.data);
}
