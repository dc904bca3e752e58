#include "map.h"

#include "common/cursor.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    MAX_BRUSHES = 1 << 17,
    BASE_STEPS = 1 << 22,
    STEPS_PER_BYTE = 64,
    VERSION = 46,
    FACE_TYPE_PATCH = 2,
};

typedef enum lump_kind {
    LUMP_ENTITIES = 0,
    LUMP_SHADERS = 1,
    LUMP_PLANES = 2,
    LUMP_NODES = 3,
    LUMP_LEAVES = 4,
    LUMP_MODELS = 7,
    LUMP_BRUSHES = 8,
    LUMP_SIDES = 9,
    LUMP_VERTICES = 10,
    LUMP_FACES = 13,
    LUMP_COUNT = 17,
} lump_kind;

static const struct {
    const char *name;
    uint32_t record_bytes;
} lump_layouts[LUMP_COUNT] = {
    {"entities", 1},   {"shaders", 72},     {"planes", 16}, {"nodes", 36},   {"leaves", 48},
    {"leaf faces", 4}, {"leaf brushes", 4}, {"models", 40}, {"brushes", 12}, {"brush sides", 8},
    {"vertices", 44},  {"indices", 4},      {"fogs", 72},   {"faces", 104},  {"lightmaps", 1},
    {"light grid", 1}, {"visibility", 1},
};

typedef struct map_reader {
    sl_q3_map *map;
    sl_cursor cursor;
    sl_q3_run lumps[LUMP_COUNT]; /* The offset, and the number of records. */
} map_reader;

void *sl_q3_allocate(sl_q3_map *map, size_t count, size_t item_bytes) {
    void *items = sl_pool_allocate(&map->pool, count, item_bytes);
    sl_allocated(&map->draft->error, items != NULL);
    return items;
}

bool sl_q3_spend(sl_q3_map *map, uint64_t steps) {
    if (steps > map->steps_left) {
        sl_report(&map->draft->error, SL_LIMIT, map->draft->scene.source,
                  "describes far more geometry than a real map of its size; the limit is %d "
                  "steps of work for each byte",
                  STEPS_PER_BYTE);
        return false;
    }
    map->steps_left -= steps;
    return sl_ok(&map->draft->error);
}

static void read_header(map_reader *reader) {
    sl_cursor *cursor = &reader->cursor;
    const uint8_t *magic = sl_cursor_take(cursor, 4);
    if (magic && memcmp(magic, "IBSP", 4) != 0) {
        sl_cursor_fail(cursor, SL_UNSUPPORTED, "not a Quake 3 map, which begins with \"IBSP\"");
    }
    uint32_t version = sl_cursor_u32(cursor);
    if (version != VERSION) {
        sl_cursor_fail(cursor, SL_UNSUPPORTED, "version %u is another game's; Quake 3's is %d",
                       version, VERSION);
    }
    for (int i = 0; i < LUMP_COUNT; i++) {
        uint32_t offset = sl_cursor_u32(cursor);
        uint32_t bytes = sl_cursor_u32(cursor);
        if ((uint64_t)offset + bytes > cursor->size) {
            sl_cursor_fail(cursor, SL_INVALID,
                           "the %s lump, %u bytes at %u, runs past the file's %zu bytes",
                           lump_layouts[i].name, bytes, offset, cursor->size);
        } else if (bytes % lump_layouts[i].record_bytes != 0) {
            sl_cursor_fail(cursor, SL_INVALID, "the %s lump has %u bytes, not a multiple of %u",
                           lump_layouts[i].name, bytes, lump_layouts[i].record_bytes);
        } else if (bytes == 0 && (i == LUMP_NODES || i == LUMP_MODELS)) {
            sl_cursor_fail(cursor, SL_INVALID, "the map has no %s", lump_layouts[i].name);
        }
        reader->lumps[i] = (sl_q3_run){offset, bytes / lump_layouts[i].record_bytes};
        if (i == LUMP_BRUSHES && reader->lumps[i].count > MAX_BRUSHES) {
            sl_cursor_fail(cursor, SL_LIMIT, "a map may have at most %d brushes", MAX_BRUSHES);
        }
    }
}

/* Reads every record of a lump into a new array. */
static void *read_lump(map_reader *reader, lump_kind kind, size_t *count, size_t item_bytes,
                       void (*read_record)(map_reader *reader, void *item)) {
    sl_q3_run lump = reader->lumps[kind];
    char *items =
        sl_ok(reader->cursor.error) ? sl_q3_allocate(reader->map, lump.count, item_bytes) : NULL;
    for (size_t i = 0; items && i < lump.count && sl_ok(reader->cursor.error); i++) {
        reader->cursor.offset = lump.first + i * lump_layouts[kind].record_bytes;
        read_record(reader, items + i * item_bytes);
    }
    *count = lump.count;
    return items;
}

static uint32_t read_index(map_reader *reader, lump_kind kind) {
    uint32_t index = sl_cursor_u32(&reader->cursor);
    if (index >= reader->lumps[kind].count) {
        sl_cursor_fail(&reader->cursor, SL_INVALID, "index %d is outside the %u %s", (int32_t)index,
                       reader->lumps[kind].count, lump_layouts[kind].name);
    }
    return index;
}

static sl_q3_run read_run(map_reader *reader, lump_kind kind) {
    sl_q3_run run;
    run.first = sl_cursor_u32(&reader->cursor);
    run.count = sl_cursor_u32(&reader->cursor);
    if (run.count > 0 && (uint64_t)run.first + run.count > reader->lumps[kind].count) {
        sl_cursor_fail(&reader->cursor, SL_INVALID, "a run of %d from %d is outside the %u %s",
                       (int32_t)run.count, (int32_t)run.first, reader->lumps[kind].count,
                       lump_layouts[kind].name);
    }
    return run;
}

/* A map does not hold its shaders' scripts, and many that blend or mask lack the flags that would
 * say so. Their names usually do. */
static bool is_see_through(const sl_q3_shader *shader) {
    static const char *const words[] = {"glass", "grate", "fence", "window"};
    bool named = false;
    for (const char *rest = shader->name; *rest; rest++) {
        for (size_t i = 0; i < sizeof words / sizeof words[0]; i++) {
            named |= strncasecmp(rest, words[i], strlen(words[i])) == 0;
        }
    }
    return !(shader->surface_flags & SL_Q3_SURFACE_NODRAW) &&
           (named || shader->contents & SL_Q3_CONTENTS_TRANSLUCENT ||
            shader->surface_flags & SL_Q3_SURFACE_ALPHA_SHADOW);
}

static void read_shader(map_reader *reader, void *item) {
    sl_q3_shader *shader = item;
    const uint8_t *name = sl_cursor_take(&reader->cursor, sizeof shader->name - 1);
    if (name) {
        memcpy(shader->name, name, sizeof shader->name - 1);
    }
    shader->surface_flags = sl_cursor_u32(&reader->cursor);
    shader->contents = sl_cursor_u32(&reader->cursor);
    shader->see_through = is_see_through(shader);
}

static void read_plane(map_reader *reader, void *item) {
    sl_vec3 normal = sl_cursor_vec3(&reader->cursor);
    double distance = sl_cursor_f32(&reader->cursor);
    double length = sl_length(normal);
    if (fabs(length - 1) > 0.01 || fabs(distance) > 2 * SL_Q3_MAX_COORDINATE) {
        sl_cursor_fail(&reader->cursor, SL_INVALID,
                       "the plane has a normal of length %g and a distance of %g", length,
                       distance);
        return;
    }
    *(sl_plane *)item = (sl_plane){sl_normalize(normal), -distance / length};
}

static void read_node(map_reader *reader, void *item) {
    sl_q3_node *node = item;
    node->plane = read_index(reader, LUMP_PLANES);
    node->children[0] = sl_cursor_i32(&reader->cursor);
    node->children[1] = sl_cursor_i32(&reader->cursor);
}

static void read_leaf(map_reader *reader, void *item) {
    *(int32_t *)item = sl_cursor_i32(&reader->cursor);
}

static void read_side(map_reader *reader, void *item) {
    sl_q3_side *side = item;
    side->plane = read_index(reader, LUMP_PLANES);
    side->shader = read_index(reader, LUMP_SHADERS);
}

static void read_brush(map_reader *reader, void *item) {
    sl_q3_brush *brush = item;
    brush->sides = read_run(reader, LUMP_SIDES);
    if (brush->sides.count > SL_Q3_MAX_BRUSH_SIDES) {
        sl_cursor_fail(&reader->cursor, SL_LIMIT, "a brush may have at most %d sides",
                       SL_Q3_MAX_BRUSH_SIDES);
    }
    brush->shader = read_index(reader, LUMP_SHADERS);
}

static void read_vertex(map_reader *reader, void *item) {
    *(sl_vec3 *)item = sl_cursor_vec3(&reader->cursor);
}

/* The game collides with no face but a patch. */
static void read_face(map_reader *reader, void *item) {
    sl_q3_face *face = item;
    sl_cursor *cursor = &reader->cursor;
    face->shader = read_index(reader, LUMP_SHADERS);
    sl_cursor_take(cursor, 4); /* Fog. */
    if (sl_cursor_u32(cursor) != FACE_TYPE_PATCH) {
        return;
    }
    sl_q3_run vertices = read_run(reader, LUMP_VERTICES);
    sl_cursor_take(cursor, 76); /* Indices, lightmap and normal. */
    face->first_vertex = vertices.first;
    face->width = sl_cursor_u32(cursor);
    face->height = sl_cursor_u32(cursor);
    if (face->width < 3 || face->height < 3 || face->width % 2 == 0 || face->height % 2 == 0 ||
        (uint64_t)face->width * face->height != vertices.count) {
        sl_cursor_fail(cursor, SL_INVALID,
                       "a patch of %u vertices cannot be %u by %u; sizes are odd, and at least 3",
                       vertices.count, face->width, face->height);
    }
}

static void read_model(map_reader *reader, void *item) {
    sl_q3_model *model = item;
    float box[6];
    for (int i = 0; i < 6; i++) {
        box[i] = sl_cursor_f32(&reader->cursor);
    }
    model->size = sl_sub(sl_vec3_load(box + 3), sl_vec3_load(box));
    model->faces = read_run(reader, LUMP_FACES);
    model->brushes = read_run(reader, LUMP_BRUSHES);
}

static void read_root_box(map_reader *reader) {
    sl_cursor *cursor = &reader->cursor;
    double corners[6];
    cursor->offset = reader->lumps[LUMP_NODES].first + 12;
    for (int i = 0; i < 6; i++) {
        corners[i] = sl_cursor_i32(cursor);
        if (fabs(corners[i]) > SL_Q3_MAX_COORDINATE || (i >= 3 && corners[i] <= corners[i - 3])) {
            sl_cursor_fail(cursor, SL_INVALID, "the map's box is empty, or reaches beyond %d",
                           SL_Q3_MAX_COORDINATE);
        }
    }
    reader->map->min = (sl_vec3){corners[0], corners[1], corners[2]};
    reader->map->max = (sl_vec3){corners[3], corners[4], corners[5]};
}

/* Children that come later and have one parent each make a tree, so every walk of it ends. */
static void check_tree(map_reader *reader) {
    sl_q3_map *map = reader->map;
    sl_cursor *cursor = &reader->cursor;
    uint8_t *depths = sl_q3_allocate(map, map->node_count + map->leaf_count, 1);
    for (size_t i = 0; depths && i < 2 * map->node_count && sl_ok(cursor->error); i++) {
        size_t node = i / 2;
        int32_t child = map->nodes[node].children[i % 2];
        size_t slot = child < 0 ? map->node_count + (size_t)(-1 - child) : (size_t)child;
        cursor->field_offset = reader->lumps[LUMP_NODES].first +
                               node * lump_layouts[LUMP_NODES].record_bytes + 4 + i % 2 * 4;
        if (slot <= node || slot >= map->node_count + (child < 0 ? map->leaf_count : 0)) {
            sl_cursor_fail(cursor, SL_INVALID, "child %d of node %zu is no leaf or later node",
                           child, node);
        } else if (depths[slot] != 0) {
            sl_cursor_fail(cursor, SL_INVALID, "child %d of node %zu has two parents", child, node);
        } else if (depths[node] == SL_Q3_MAX_DEPTH) {
            sl_cursor_fail(cursor, SL_LIMIT, "the node tree is deeper than %d", SL_Q3_MAX_DEPTH);
        } else {
            depths[slot] = (uint8_t)(depths[node] + 1);
        }
    }
}

bool sl_q3_map_load(sl_q3_map *map, sl_draft *draft, sl_bytes file) {
    *map = (sl_q3_map){.draft = draft,
                       .file = file,
                       .steps_left = BASE_STEPS + (uint64_t)STEPS_PER_BYTE * file.size};
    map_reader reader = {.map = map,
                         .cursor = {.data = file.data,
                                    .size = file.size,
                                    .source = draft->scene.source,
                                    .error = &draft->error}};
    read_header(&reader);
    map->entity_text = reader.lumps[LUMP_ENTITIES];
    map->shaders =
        read_lump(&reader, LUMP_SHADERS, &map->shader_count, sizeof *map->shaders, read_shader);
    map->planes =
        read_lump(&reader, LUMP_PLANES, &map->plane_count, sizeof *map->planes, read_plane);
    map->nodes = read_lump(&reader, LUMP_NODES, &map->node_count, sizeof *map->nodes, read_node);
    map->leaf_clusters =
        read_lump(&reader, LUMP_LEAVES, &map->leaf_count, sizeof *map->leaf_clusters, read_leaf);
    map->sides = read_lump(&reader, LUMP_SIDES, &map->side_count, sizeof *map->sides, read_side);
    map->brushes =
        read_lump(&reader, LUMP_BRUSHES, &map->brush_count, sizeof *map->brushes, read_brush);
    map->vertices =
        read_lump(&reader, LUMP_VERTICES, &map->vertex_count, sizeof *map->vertices, read_vertex);
    map->faces = read_lump(&reader, LUMP_FACES, &map->face_count, sizeof *map->faces, read_face);
    map->models =
        read_lump(&reader, LUMP_MODELS, &map->model_count, sizeof *map->models, read_model);
    if (sl_ok(&draft->error)) {
        read_root_box(&reader);
        check_tree(&reader);
    }
    return sl_ok(&draft->error);
}

void sl_q3_map_free(sl_q3_map *map) {
    free(map->file.data);
    sl_pool_free(&map->pool);
}
