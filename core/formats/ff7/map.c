/* FF7's .map files: blocks of 4 by 4 compressed chunks, with no header. */
#include "ff7.h"
#include "lzss.h"

#include <stdlib.h>

enum {
    BLOCK_BYTES = 0xB800,
    BLOCK_CHUNKS = 4, /* Along a side. */
    TABLE_BYTES = 4 * BLOCK_CHUNKS * BLOCK_CHUNKS,
    MAX_FILE_MEBIBYTES = 4,
    TRIANGLE_BYTES = 12,
    VERTEX_BYTES = 8,
    MAX_CHUNK_BYTES = 1 << 16,
    GAME_VERTICES = 122, /* That its collision can reach in a chunk. */
    TERRAIN_TYPES = 32,
};

typedef struct layout {
    sl_ff7_kind kind;
    size_t blocks;
    int columns, rows; /* These four count blocks. */
    int first_column, first_row;
} layout;

static const layout layouts[] = {
    {SL_FF7_WM0, 69, 9, 7, 0, 0},
    {SL_FF7_WM2, 12, 3, 4, 3, 2},
    {SL_FF7_WM3, 4, 2, 2, 0, 0},
};

static const char *const terrain_names[TERRAIN_TYPES] = {
    "grass",
    "forest",
    "mountain",
    "deep-sea",
    "ford",
    "river",
    "shallows",
    "swamp",
    "desert",
    "wasteland",
    "snow",
    "river-bank",
    "cliff",
    "corel-bridge",
    "wutai-bridge",
    "undersea-tunnel",
    "hillside",
    "beach",
    "submarine-pen",
    "canyon",
    "mountain-pass",
    "type-21",
    "waterfall",
    "type-23",
    "gold-saucer-desert",
    "jungle",
    "other-sea",
    "northern-cave",
    "desert-rim",
    "bridgehead",
    "back-entrance",
    "type-31",
};

typedef struct map_reader {
    sl_draft *draft;
    const layout *map;
    sl_bytes file;
    SL_ARRAY(uint32_t) terrains;
    bool has_warned;
} map_reader;

/* The blocks after wm0's grid replace some of it as the story goes on. */
static int block_in_story(int block, int state) {
    static const struct {
        int block, state;
    } replaced[] = {{50, 1}, {41, 2}, {42, 2}, {60, 3}, {47, 4}, {48, 4}};
    for (int i = 0; i < (int)(sizeof replaced / sizeof *replaced); i++) {
        if (replaced[i].block == block && replaced[i].state <= state) {
            return 63 + i;
        }
    }
    return block;
}

static void read_triangles(map_reader *reader, sl_cursor *cursor, sl_object *object) {
    sl_draft *draft = reader->draft;
    sl_mesh *mesh = &object->mesh;
    uint32_t *indices = sl_draft_allocate(draft, 3 * mesh->triangle_count, sizeof *indices);
    uint16_t *surfaces = sl_draft_allocate(draft, mesh->triangle_count, sizeof *surfaces);
    for (size_t i = 0; i < mesh->triangle_count && sl_ok(&draft->error); i++) {
        const uint8_t *record = sl_cursor_take(cursor, TRIANGLE_BYTES);
        for (size_t corner = 0; record && corner < 3; corner++) {
            indices[3 * i + corner] = record[corner];
            if (record[corner] >= mesh->vertex_count) {
                sl_report(&draft->error, SL_INVALID, object->source,
                          "triangle %zu uses vertex %d of %zu", i, record[corner],
                          mesh->vertex_count);
            } else if (record[corner] >= GAME_VERTICES && !reader->has_warned) {
                reader->has_warned = true;
                sl_draft_warn(
                    draft, object->source,
                    "triangle %zu uses vertex %d, but the game's collision reaches only %d", i,
                    record[corner], GAME_VERTICES);
            }
        }
        if (record) {
            surfaces[i] = record[3] % TERRAIN_TYPES;
            SL_APPEND(&draft->error, reader->terrains, record[3] | (uint32_t)record[11] << 8);
        }
    }
    mesh->indices = indices;
    object->surfaces = surfaces;
}

static void read_mesh(map_reader *reader, sl_bytes chunk, sl_object *object) {
    sl_draft *draft = reader->draft;
    sl_cursor cursor = {
        .data = chunk.data, .size = chunk.size, .source = object->source, .error = &draft->error};
    sl_mesh *mesh = &object->mesh;
    mesh->triangle_count = sl_cursor_u16(&cursor);
    mesh->vertex_count = sl_cursor_u16(&cursor);
    /* Each vertex has a normal too, which is not needed. */
    size_t needed =
        4 + TRIANGLE_BYTES * mesh->triangle_count + VERTEX_BYTES * mesh->vertex_count * 2;
    if (chunk.size < needed) {
        sl_report(&draft->error, SL_INVALID, object->source,
                  "unpacks to %zu bytes, but its %zu triangles and %zu vertices need %zu",
                  chunk.size, mesh->triangle_count, mesh->vertex_count, needed);
        return;
    }
    read_triangles(reader, &cursor, object);
    float *vertices = sl_draft_allocate(draft, 3 * mesh->vertex_count, sizeof *vertices);
    for (size_t i = 0; i < mesh->vertex_count && sl_ok(&draft->error); i++) {
        for (size_t axis = 0; axis < 3; axis++) {
            vertices[3 * i + axis] = object->box.min[axis] + (float)(int16_t)sl_cursor_u16(&cursor);
        }
        sl_cursor_u16(&cursor);
    }
    mesh->vertices = vertices;
}

static void read_chunk(map_reader *reader, int column, int row) {
    sl_draft *draft = reader->draft;
    const layout *map = reader->map;
    int block = block_in_story(row / BLOCK_CHUNKS * map->columns + column / BLOCK_CHUNKS,
                               draft->story_state);
    int entry = row % BLOCK_CHUNKS * BLOCK_CHUNKS + column % BLOCK_CHUNKS;
    column += BLOCK_CHUNKS * map->first_column;
    row += BLOCK_CHUNKS * map->first_row;
    float x = (float)column * SL_FF7_CHUNK_SIZE;
    float z = (float)row * SL_FF7_CHUNK_SIZE;
    sl_object object = {
        .name = sl_draft_text(draft, "chunk-%d-%d", column, row),
        .source = sl_draft_text(draft, "%s: block %d, chunk %d", draft->scene.source, block, entry),
        .flags = SL_OBJECT_SOLID,
        .layers = sl_draft_layer(draft, SL_DEFAULT_NAME),
        .mesh.clockwise = true,
        .box = {{x, 0, z}, {x + SL_FF7_CHUNK_SIZE, 0, z + SL_FF7_CHUNK_SIZE}}};
    sl_cursor cursor = {.data = reader->file.data + (size_t)block * BLOCK_BYTES,
                        .size = BLOCK_BYTES,
                        .source = object.source,
                        .error = &draft->error,
                        .offset = 4 * (size_t)entry};
    /* The game ignores the two low bits. */
    size_t offset = sl_cursor_u32(&cursor) & ~3U;
    if (offset < TABLE_BYTES || offset > BLOCK_BYTES - 4) {
        sl_cursor_fail(&cursor, SL_INVALID,
                       "the chunk is said to be at %zu, which is not from %d to %d", offset,
                       TABLE_BYTES, BLOCK_BYTES - 4);
        return;
    }
    cursor.offset = offset;
    sl_bytes chunk = sl_lzss_read(&cursor, MAX_CHUNK_BYTES);
    read_mesh(reader, chunk, &object);
    free(chunk.data);
    sl_draft_add_object(draft, &object);
}

static const layout *find_layout(sl_draft *draft, size_t size) {
    for (size_t i = 0; i < sizeof layouts / sizeof *layouts; i++) {
        if (size == layouts[i].blocks * BLOCK_BYTES) {
            return &layouts[i];
        }
    }
    sl_report(&draft->error, SL_INVALID, draft->scene.source,
              "has %zu bytes, but an FF7 world map has 3250176 (wm0), 565248 (wm2) or 188416 "
              "(wm3); a Quake .map must be compiled to a .bsp first",
              size);
    return NULL;
}

void sl_ff7_map_read(sl_draft *draft) {
    map_reader reader = {draft, .file = sl_draft_load(draft, MAX_FILE_MEBIBYTES)};
    reader.map = find_layout(draft, reader.file.size);
    for (int i = 0; i < TERRAIN_TYPES; i++) {
        sl_draft_surface(draft, terrain_names[i]);
    }
    if (reader.map) {
        int columns = BLOCK_CHUNKS * reader.map->columns;
        for (int i = 0; i < columns * BLOCK_CHUNKS * reader.map->rows && sl_ok(&draft->error);
             i++) {
            read_chunk(&reader, i % columns, i / columns);
        }
        draft->scene.up = SL_AXIS_Y;
        draft->scene.ff7 = (sl_ff7_scene){.kind = reader.map->kind,
                                          .terrains = sl_draft_keep(draft, reader.terrains.items),
                                          .terrain_count = reader.terrains.count};
    }
    free(reader.file.data);
}
