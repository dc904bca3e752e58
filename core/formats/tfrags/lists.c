#include "tfrags/lists.h"

enum {
    NOP = 0x00,
    SET_CYCLE = 0x01,
    SET_MODE = 0x05,
    SET_ROW = 0x30,
    UNPACK_3_SHORTS = 0x69,
    UNPACK_4_WORDS = 0x6C,
    UNPACK_4_SHORTS = 0x6D,
    UNPACK_4_BYTES = 0x6E,
    UNSIGNED = 1 << 14,
};

/* A has LOD 2's strips, B the base tier of vertices, C LOD 1's strips, D the middle tier, and E the
 * fine tier with LOD 0's strips. */
enum {
    LIST_A,
    LIST_B,
    LIST_C,
    LIST_D,
    LIST_E
};

/* What one command unpacks. The count is 0 if there was none. */
typedef struct payload {
    size_t offset;
    size_t count;
} payload;

typedef struct list_contents {
    size_t offset;
    payload positions, records, strips, indices;
    size_t origin_offset; /* Of the last row before the positions, or 0. */
} list_contents;

void sl_tfrag_fail(sl_tfrag_reader *reader, uint64_t offset, const char *format, ...) {
    char place[SL_ERROR_BYTES];
    snprintf(place, sizeof place,
             "%.200s: offset %llu: not a sound Ratchet & Clank tfrags block: tfrag %zu",
             reader->cursor.source, (unsigned long long)offset, reader->tfrag);
    va_list arguments;
    va_start(arguments, format);
    sl_report_list(reader->cursor.error, SL_INVALID, place, format, arguments);
    va_end(arguments);
}

bool sl_tfrag_seek(sl_tfrag_reader *reader, uint64_t offset, uint64_t bytes, const char *part) {
    if (offset + bytes > reader->cursor.size) {
        sl_tfrag_fail(reader, offset, "the file ends after %zu bytes, before the end of its %s",
                      reader->cursor.size, part);
        return false;
    }
    reader->cursor.offset = (size_t)offset;
    return sl_ok(reader->cursor.error);
}

/* -1 for a command that tfrags do not use. */
static int payload_bytes(uint32_t command, int count) {
    switch (command) {
    case NOP:
    case SET_CYCLE:
    case SET_MODE:
        return 0;
    case SET_ROW:
        return 16;
    case UNPACK_3_SHORTS:
        return (6 * count + 3) / 4 * 4;
    case UNPACK_4_WORDS:
        return 16 * count;
    case UNPACK_4_SHORTS:
        return 8 * count;
    case UNPACK_4_BYTES:
        return 4 * count;
    default:
        return -1;
    }
}

/* NULL for textures, addresses and the parents that serve morphing. */
static payload *slot_for(list_contents *list, uint32_t word) {
    switch (word >> 24) {
    case UNPACK_3_SHORTS:
        return &list->positions;
    case UNPACK_4_SHORTS:
        return word & UNSIGNED ? NULL : &list->records;
    case UNPACK_4_BYTES:
        return !(word & UNSIGNED)         ? &list->strips
               : list->indices.count == 0 ? &list->indices
                                          : NULL;
    default:
        return NULL;
    }
}

static list_contents read_list(sl_tfrag_reader *reader, char name, uint64_t start, uint64_t end) {
    sl_cursor *cursor = &reader->cursor;
    list_contents list = {.offset = (size_t)start};
    if (end < start) {
        sl_tfrag_fail(reader, start, "list %c ends before it begins", name);
        return list;
    }
    sl_tfrag_seek(reader, start, end - start, "command lists");
    while (sl_ok(cursor->error) && cursor->offset < end) {
        size_t at = cursor->offset;
        uint32_t word = at + 4 <= end ? sl_cursor_u32(cursor) : 0;
        int count = word >> 16 & 0xFF ? (int)(word >> 16 & 0xFF) : 256;
        int bytes = payload_bytes(word >> 24, count);
        payload *slot = slot_for(&list, word);
        if (bytes < 0) {
            sl_tfrag_fail(reader, at, "list %c has the unknown command 0x%02X", name, word >> 24);
        } else if (at + 4 + (size_t)bytes > end) {
            sl_tfrag_fail(reader, at, "a command runs past the end of list %c", name);
        } else if (slot && slot->count > 0) {
            sl_tfrag_fail(reader, at, "list %c repeats the command 0x%02X", name, word >> 24);
        } else if (slot) {
            *slot = (payload){at + 4, (size_t)count};
        } else if (word >> 24 == SET_ROW && list.positions.count == 0) {
            list.origin_offset = at + 4;
        }
        sl_cursor_take(cursor, (uint64_t)bytes);
    }
    return list;
}

static void read_positions(sl_cursor *cursor, const list_contents *const tiers[3],
                           sl_tfrag_mesh *mesh) {
    double origin[3];
    cursor->offset = tiers[0]->origin_offset;
    for (int axis = 0; axis < 3; axis++) {
        origin[axis] = sl_cursor_i32(cursor);
    }
    for (int tier = 0; tier < 3; tier++) {
        cursor->offset = tiers[tier]->positions.offset;
        for (size_t i = 0; i < tiers[tier]->positions.count; i++) {
            float *position = mesh->positions[mesh->position_count++];
            for (int axis = 0; axis < 3; axis++) {
                position[axis] =
                    (float)((origin[axis] + (int16_t)sl_cursor_u16(cursor)) / SL_TFRAG_RAW_UNITS);
            }
        }
    }
}

/* An index chooses a vertex record, counting through the tiers, and that chooses a position. */
static uint32_t position_at(sl_tfrag_reader *reader, const list_contents *const tiers[3],
                            size_t index_offset, size_t position_count) {
    sl_cursor *cursor = &reader->cursor;
    size_t index = cursor->data[index_offset];
    size_t passed = 0;
    for (int tier = 0; tier < 3; passed += tiers[tier++]->records.count) {
        if (index < passed + tiers[tier]->records.count) {
            cursor->offset = tiers[tier]->records.offset + 8 * (index - passed) + 6;
            int vertex = (int16_t)sl_cursor_u16(cursor);
            if (vertex >= 0 && vertex % 2 == 0 && (size_t)vertex / 2 < position_count) {
                return (uint32_t)vertex / 2;
            }
            sl_tfrag_fail(
                reader, cursor->field_offset,
                "vertex record %zu has the address %d; it must be even, and from 0 to %zu", index,
                vertex, 2 * position_count - 2);
            return 0;
        }
    }
    sl_tfrag_fail(reader, index_offset, "a strip uses vertex record %zu of %zu", index, passed);
    return 0;
}

static void read_strips(sl_tfrag_reader *reader, const list_contents *const tiers[3],
                        const list_contents *list, int lod, sl_tfrag_mesh *mesh) {
    size_t used = 0;
    for (size_t i = 0; i < list->strips.count; i++) {
        size_t at = list->strips.offset + 4 * i;
        if (reader->cursor.data[at] == 0) {
            return;
        }
        /* The high bit is about textures. */
        size_t length = reader->cursor.data[at] & 0x7F;
        if (length < 3 || used + length > 4 * list->indices.count) {
            sl_tfrag_fail(
                reader, at,
                "a strip of LOD %d has %zu vertices; it needs at least 3, and %zu indices are left",
                lod, length, 4 * list->indices.count - used);
            return;
        }
        uint32_t last[2] = {0, 0};
        for (size_t j = 0; j < length; j++) {
            uint32_t next =
                position_at(reader, tiers, list->indices.offset + used++, mesh->position_count);
            if (j >= 2) {
                uint32_t *triangle = mesh->triangles[lod][mesh->triangle_counts[lod]++];
                triangle[0] = last[0];
                triangle[1] = last[1];
                triangle[2] = next;
            }
            /* Replacing each in turn keeps one winding along the strip. */
            last[j % 2] = next;
        }
    }
    sl_tfrag_fail(reader, list->offset, "the strips of LOD %d %s", lod,
                  list->strips.count > 0 ? "have no terminator" : "are missing");
}

void sl_tfrag_read_lists(sl_tfrag_reader *reader, const uint64_t bounds[SL_TFRAG_LISTS + 1],
                         sl_tfrag_mesh *mesh) {
    list_contents lists[SL_TFRAG_LISTS];
    for (int i = 0; i < SL_TFRAG_LISTS; i++) {
        lists[i] = read_list(reader, (char)('A' + i), bounds[i], bounds[i + 1]);
    }
    const list_contents *const tiers[3] = {&lists[LIST_B], &lists[LIST_D], &lists[LIST_E]};
    const list_contents *const strips[SL_LOD_COUNT] = {&lists[LIST_E], &lists[LIST_C],
                                                       &lists[LIST_A]};
    if (tiers[0]->positions.count == 0 || tiers[0]->origin_offset == 0) {
        sl_tfrag_fail(reader, bounds[LIST_B], "list B needs an origin, and then positions");
    }
    mesh->position_count = 0;
    read_positions(&reader->cursor, tiers, mesh);
    for (int lod = 0; lod < SL_LOD_COUNT && sl_ok(reader->cursor.error); lod++) {
        mesh->triangle_counts[lod] = 0;
        read_strips(reader, tiers, strips[lod], lod, mesh);
    }
}
