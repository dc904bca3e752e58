/* A Ratchet & Clank tfrags block: a table of headers, each of which points to one tfrag's data.
 * With no magic number to go by, a file is taken for one only if all of it is sound. */
#include "readers.h"

#include "common/input.h"
#include "tfrags/lists.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* A retail level has a few mebibytes and about a thousand tfrags. Headers can share their data,
     * so the file's size alone would bound neither time nor memory. */
    MAX_FILE_MEBIBYTES = 256,
    MAX_TFRAGS = 1 << 18,
    MAX_TRIANGLES = 1 << 24, /* Of all LODs. */

    BLOCK_HEADER_BYTES = 16,
    HEADER_BYTES = 64,
    QUADWORD = 16,
    CORNER_UNITS = 16,       /* In a world unit. */
    MINI_DISTANCE_UNITS = 8, /* The same. */
};

/* Where a tfrag's header has each field. Those that end in AT are 16-bit offsets into its data. */
enum {
    DATA = 0x10,
    LIST_A_AT = 0x14, /* B, C and D follow. */
    TEXTURES_AT = 0x1C,
    COLORS_AT = 0x1E,
    LOD_1_QUADWORDS = 0x22,
    BASE_ONLY = 0x27,
    TEXTURE_COUNT = 0x28,
    COLOR_QUADWORDS = 0x29,
    MINI_COUNT = 0x2C,
    MINIS_AT = 0x2E,
    LIGHTS_AT = 0x30,
    CORNERS_AT = 0x38,
    POSITION_COUNT = 0x3C,
    TRIANGLE_COUNT = 0x3D,
};

typedef SL_ARRAY(float) floats;

typedef struct block_reader {
    sl_draft *draft;
    sl_tfrag_reader fields;
    size_t table;
    size_t count;
    uint64_t list_bytes;
    size_t triangle_count;

    /* The tfrag in hand. */
    const uint8_t *header;
    size_t header_offset;
    uint64_t base;
    sl_tfrag_mesh mesh;

    float *spheres;
    float *corners;
    uint8_t *base_only;
    uint32_t *coarse_counts[SL_LOD_COUNT - 1];
    floats coarse[SL_LOD_COUNT - 1];
    uint32_t *mini_counts;
    floats mini_spheres;
    floats mini_distances;
    SL_ARRAY(uint8_t) mini_textures;
} block_reader;

/* Returns the LOD base. */
static float read_block_header(block_reader *block) {
    sl_cursor *cursor = &block->fields.cursor;
    const char *refusal = "not a Ratchet & Clank tfrags block, which is what a .bin file must be";
    if (cursor->size < BLOCK_HEADER_BYTES + HEADER_BYTES) {
        sl_report(cursor->error, SL_INVALID, cursor->source, "%s: it has only %zu bytes", refusal,
                  cursor->size);
        return 0;
    }
    int64_t table = sl_cursor_i32(cursor);
    int64_t count = sl_cursor_i32(cursor);
    uint32_t bits = sl_cursor_u32(cursor);
    float lod_base;
    memcpy(&lod_base, &bits, sizeof lod_base);
    if (table < BLOCK_HEADER_BYTES || count < 1 ||
        table + HEADER_BYTES * count > (int64_t)cursor->size) {
        sl_report(cursor->error, SL_INVALID, cursor->source,
                  "%s: its header claims %lld tfrags at offset %lld, in %zu bytes", refusal,
                  (long long)count, (long long)table, cursor->size);
    } else if (!(lod_base >= 0 && 6.0 * SL_TFRAG_RAW_UNITS * lod_base <= INT32_MAX)) {
        sl_report(cursor->error, SL_INVALID, cursor->source,
                  "%s: its LOD base is %g, and the game's is from 0 to %d", refusal, lod_base,
                  INT32_MAX / 6 / SL_TFRAG_RAW_UNITS);
    } else if (count > MAX_TFRAGS) {
        sl_report(cursor->error, SL_LIMIT, cursor->source, "has %lld tfrags; the limit is %d",
                  (long long)count, MAX_TFRAGS);
    } else {
        block->table = (size_t)table;
        block->count = (size_t)count;
    }
    return lod_base;
}

static uint64_t part_at(const block_reader *block, int field) {
    return block->base + block->header[field] + 256U * block->header[field + 1];
}

static bool seek_part(block_reader *block, int field, uint64_t bytes, const char *part) {
    return sl_tfrag_seek(&block->fields, part_at(block, field), bytes, part);
}

/* From raw units to world units. */
static float read_length(sl_tfrag_reader *fields, const char *part) {
    uint32_t bits = sl_cursor_u32(&fields->cursor);
    float length;
    memcpy(&length, &bits, sizeof length);
    if (!isfinite(length)) {
        sl_tfrag_fail(fields, fields->cursor.field_offset, "%s is not finite", part);
    }
    return length / SL_TFRAG_RAW_UNITS;
}

static void read_header(block_reader *block, float sphere[4]) {
    sl_tfrag_reader *fields = &block->fields;
    block->header_offset = fields->cursor.offset = block->table + HEADER_BYTES * fields->tfrag;
    block->header = fields->cursor.data + block->header_offset;
    for (int i = 0; i < 4; i++) {
        sphere[i] = read_length(fields, "its sphere");
    }
    if (sphere[3] < 0) {
        sl_tfrag_fail(fields, fields->cursor.field_offset, "its sphere has a negative radius");
    }
    /* It counts from the table, not from the block. */
    int64_t base = (int64_t)block->table + sl_cursor_i32(&fields->cursor);
    if (base < BLOCK_HEADER_BYTES || base > (int64_t)fields->cursor.size) {
        sl_tfrag_fail(fields, block->header_offset + DATA,
                      "its data would begin at offset %lld, in %zu bytes", (long long)base,
                      fields->cursor.size);
    }
    block->base = sl_ok(fields->cursor.error) ? (uint64_t)base : 0;
}

static void read_corners(block_reader *block, float corners[24]) {
    sl_cursor *cursor = &block->fields.cursor;
    seek_part(block, CORNERS_AT, 64, "clip corners");
    for (int corner = 0; corner < 8; corner++) {
        for (int axis = 0; axis < 3; axis++) {
            corners[3 * corner + axis] = (float)(int16_t)sl_cursor_u16(cursor) / CORNER_UNITS;
        }
        sl_cursor_take(cursor, 2);
    }
}

static void read_minis(block_reader *block) {
    sl_cursor *cursor = &block->fields.cursor;
    sl_error *error = cursor->error;
    uint32_t count = block->mini_counts[block->fields.tfrag] = block->header[MINI_COUNT];
    seek_part(block, MINIS_AT, QUADWORD * count, "mini spheres");
    for (uint32_t i = 0; i < count && sl_ok(error); i++) {
        for (int axis = 0; axis < 3; axis++) {
            SL_APPEND(error, block->mini_spheres, read_length(&block->fields, "a mini sphere"));
        }
        SL_APPEND(error, block->mini_spheres, (float)sl_cursor_u16(cursor) / SL_TFRAG_RAW_UNITS);
        SL_APPEND(error, block->mini_distances, (float)sl_cursor_u8(cursor) / MINI_DISTANCE_UNITS);
        SL_APPEND(error, block->mini_textures, sl_cursor_u8(cursor));
    }
}

static void check_count(block_reader *block, int field, size_t found, const char *things) {
    if (block->header[field] != found) {
        sl_tfrag_fail(&block->fields, block->header_offset + (size_t)field,
                      "its header counts %d %s, but its lists hold %zu", block->header[field],
                      things, found);
    }
}

static void read_mesh(block_reader *block) {
    uint64_t bounds[SL_TFRAG_LISTS + 1];
    for (int i = 0; i < 4; i++) {
        bounds[i] = part_at(block, LIST_A_AT + 2 * i);
    }
    bounds[4] = bounds[1] + QUADWORD * (uint64_t)block->header[LOD_1_QUADWORDS];
    bounds[5] = part_at(block, COLORS_AT);
    sl_tfrag_read_lists(&block->fields, bounds, &block->mesh);
    check_count(block, POSITION_COUNT, block->mesh.position_count, "vertices");
    check_count(block, TRIANGLE_COUNT, block->mesh.triangle_counts[0], "triangles");
    seek_part(block, TEXTURES_AT, 5 * QUADWORD * block->header[TEXTURE_COUNT], "textures");
    seek_part(block, COLORS_AT, QUADWORD * block->header[COLOR_QUADWORDS], "colours");
    seek_part(block, LIGHTS_AT, 0, "lighting");
    block->list_bytes += bounds[5] - bounds[0];
    for (int lod = 0; lod < SL_LOD_COUNT; lod++) {
        block->triangle_count += block->mesh.triangle_counts[lod];
    }
}

static void check_totals(block_reader *block) {
    if (block->list_bytes >> 20 > MAX_FILE_MEBIBYTES || block->triangle_count > MAX_TRIANGLES ||
        block->mini_textures.count > SL_MAX_MINI_SPHERES) {
        sl_report(&block->draft->error, SL_LIMIT, block->fields.cursor.source,
                  "tfrag %zu takes the block past the limit of %d triangles in all LODs, %d mini "
                  "spheres or %d MiB of command lists",
                  block->fields.tfrag, MAX_TRIANGLES, SL_MAX_MINI_SPHERES, MAX_FILE_MEBIBYTES);
    }
}

static void keep_coarser(block_reader *block, int lod) {
    const sl_tfrag_mesh *mesh = &block->mesh;
    floats *vertices = &block->coarse[lod - 1];
    size_t count = mesh->triangle_counts[lod];
    block->coarse_counts[lod - 1][block->fields.tfrag] = (uint32_t)count;
    if (!sl_allocated(&block->draft->error, SL_RESERVE(*vertices, vertices->count + 9 * count))) {
        return;
    }
    for (size_t i = 0; i < 3 * count; i++, vertices->count += 3) {
        memcpy(&vertices->items[vertices->count],
               mesh->positions[mesh->triangles[lod][i / 3][i % 3]], sizeof *mesh->positions);
    }
}

static void add_object(block_reader *block, const float center[3]) {
    sl_draft *draft = block->draft;
    const sl_tfrag_mesh *mesh = &block->mesh;
    size_t count = mesh->triangle_counts[0];
    sl_object object = {
        .name = sl_draft_text(draft, "tfrag %zu", block->fields.tfrag),
        .source = draft->scene.source,
        /* The stored winding is not reliable. */
        .flags = SL_OBJECT_SOLID | SL_OBJECT_TWO_SIDED,
        .mesh = {.vertex_count = mesh->position_count, .triangle_count = count},
    };
    object.mesh.vertices =
        sl_draft_copy(draft, mesh->positions, mesh->position_count, sizeof *mesh->positions);
    object.mesh.indices = sl_draft_copy(draft, mesh->triangles[0], 3 * count, sizeof(uint32_t));
    memcpy(object.box.min, center, sizeof object.box.min);
    memcpy(object.box.max, center, sizeof object.box.max);
    sl_draft_add_object(draft, &object);
}

static void read_tfrags(block_reader *block) {
    sl_draft *draft = block->draft;
    block->spheres = sl_draft_allocate(draft, 4 * block->count, sizeof(float));
    block->corners = sl_draft_allocate(draft, 24 * block->count, sizeof(float));
    block->base_only = sl_draft_allocate(draft, block->count, 1);
    block->mini_counts = sl_draft_allocate(draft, block->count, sizeof(uint32_t));
    for (int i = 0; i < SL_LOD_COUNT - 1; i++) {
        block->coarse_counts[i] = sl_draft_allocate(draft, block->count, sizeof(uint32_t));
    }
    for (size_t i = 0; i < block->count && sl_ok(&draft->error); i++) {
        block->fields.tfrag = i;
        read_header(block, &block->spheres[4 * i]);
        block->base_only[i] = block->header[BASE_ONLY];
        read_mesh(block);
        read_minis(block);
        read_corners(block, &block->corners[24 * i]);
        check_totals(block);
        if (sl_ok(&draft->error)) {
            keep_coarser(block, 1);
            keep_coarser(block, 2);
            add_object(block, &block->spheres[4 * i]);
        }
    }
}

/* The draft takes over the growing arrays, whatever the outcome. */
static void add_block(block_reader *block, float lod_base) {
    sl_draft *draft = block->draft;
    const char *file = draft->path + sl_path_folder_length(draft->path);
    sl_tfrag_block made = {
        .name = sl_draft_text(draft, "%.*s", (int)(strrchr(file, '.') - file), file),
        .source = draft->scene.source,
        .count = block->count,
        .spheres = block->spheres,
        .corners = block->corners,
        .base_only = block->base_only,
        .lod_base = {true, lod_base},
        .first_object = {true, 0},
        .mini_spheres = {.counts = block->mini_counts, .count = block->mini_textures.count},
    };
    made.mini_spheres.spheres = sl_draft_keep(draft, block->mini_spheres.items);
    made.mini_spheres.distances = sl_draft_keep(draft, block->mini_distances.items);
    made.mini_spheres.textures = sl_draft_keep(draft, block->mini_textures.items);
    for (int i = 0; i < SL_LOD_COUNT - 1; i++) {
        made.coarser[i] = (sl_tfrag_lod){block->coarse_counts[i], block->coarse[i].count / 9,
                                         sl_draft_keep(draft, block->coarse[i].items)};
    }
    sl_draft_add_tfrag_block(draft, &made);
}

void sl_tfrags_read(sl_draft *draft) {
    sl_bytes file = sl_draft_load(draft, MAX_FILE_MEBIBYTES);
    block_reader *block = file.data ? calloc(1, sizeof *block) : NULL;
    if (sl_allocated(&draft->error, block != NULL)) {
        block->draft = draft;
        block->fields.cursor = (sl_cursor){.data = file.data,
                                           .size = file.size,
                                           .source = draft->scene.source,
                                           .error = &draft->error};
        float lod_base = read_block_header(block);
        read_tfrags(block);
        add_block(block, lod_base);
    }
    free(block);
    free(file.data);
}
