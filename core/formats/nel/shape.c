/* A shape's box and its finest triangles. Reading stops as soon as it has both. */
#include "shape.h"

#include "appearance.h"
#include "common/faces.h"
#include "common/input.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_FILE_MEBIBYTES = 256,
    POSITION_BYTES = 12,
    POSITION_TYPE = 7,
    OLD_SKINNING_FLAGS = 0x1001E,
};

typedef struct shape_reader {
    sl_nel_objects file;
    sl_nel_shape *shape;
    sl_vertices vertices;
    size_t vertex_bytes;
    sl_faces faces;
    bool is_water;
} shape_reader;

static size_t read_old_layout(sl_cursor *cursor) {
    uint32_t flags = sl_cursor_u32(cursor);
    if (!(flags & 1) || flags & OLD_SKINNING_FLAGS) {
        sl_cursor_fail(cursor, SL_UNSUPPORTED, "the vertex flags 0x%x are not known", flags);
    }
    size_t bytes = POSITION_BYTES + (flags >> 5 & 1) * 12;
    for (int bit = 6; bit < 16; bit++) {
        bytes += (flags >> bit & 1) * (bit < 8 ? 4U : 8U);
    }
    return bytes;
}

static size_t read_layout(sl_cursor *cursor) {
    static const uint8_t type_bytes[] = {8, 4, 2, 16, 8, 4, 24, 12, 6, 32, 16, 8, 4};
    unsigned mask = sl_cursor_u16(cursor);
    size_t bytes = POSITION_BYTES;
    if (sl_cursor_u8(cursor) != POSITION_TYPE || !(mask & 1)) {
        sl_cursor_fail(cursor, SL_UNSUPPORTED, "the vertices do not begin with three floats");
    }
    for (int bit = 1; bit < 16; bit++) {
        uint8_t type = sl_cursor_u8(cursor);
        if (mask >> bit & 1 && type >= sizeof type_bytes) {
            sl_cursor_fail(cursor, SL_INVALID, "%u is no type of vertex attribute", type);
        } else if (mask >> bit & 1) {
            bytes += type_bytes[type];
        }
    }
    return bytes;
}

/* The vertices start as zeros, since a progressive mesh does not store them all. */
static void allocate_vertices(shape_reader *reader, size_t count) {
    sl_cursor *cursor = &reader->file.cursor;
    if (count > cursor->size / POSITION_BYTES) {
        sl_cursor_fail(cursor, SL_INVALID, "%zu vertices cannot fit in the file", count);
    }
    for (size_t i = 0; i < count && sl_ok(cursor->error); i++) {
        sl_vertices_add(cursor->error, &reader->vertices, (sl_vec3){0, 0, 0});
    }
}

/* Returns the number of vertices. */
static size_t read_vertex_header(shape_reader *reader) {
    sl_cursor *cursor = &reader->file.cursor;
    uint32_t version = sl_nel_version(cursor, "vertex header", 3);
    reader->vertex_bytes = version == 0 ? read_old_layout(cursor) : read_layout(cursor);
    size_t count = sl_cursor_u32(cursor);
    sl_cursor_take(cursor, (version >= 2) + (version >= 3) * 4U);
    if (version >= 3) {
        sl_nel_skip_list(cursor, 1);
    }
    return count;
}

static void read_positions(shape_reader *reader, size_t first, size_t end) {
    sl_cursor *cursor = &reader->file.cursor;
    if (first > end || end > reader->vertices.count / 3) {
        sl_cursor_fail(cursor, SL_INVALID, "vertices %zu to %zu are not among the mesh's %zu",
                       first, end, reader->vertices.count / 3);
        return;
    }
    for (size_t i = first; i < end && sl_ok(cursor->error); i++) {
        sl_vec3_store(reader->vertices.items + 3 * i, sl_cursor_vec3(cursor));
        sl_cursor_take(cursor, reader->vertex_bytes - POSITION_BYTES);
    }
}

static void read_vertex_data(shape_reader *reader, size_t first, size_t end) {
    uint32_t version = sl_nel_version(&reader->file.cursor, "vertex data", 2);
    read_positions(reader, first, end);
    sl_cursor_take(&reader->file.cursor, version >= 2 ? 8 : 0);
}

static void read_vertex_buffer(shape_reader *reader) {
    sl_cursor *cursor = &reader->file.cursor;
    if (sl_nel_version(cursor, "vertex buffer", 2) == 2) {
        allocate_vertices(reader, read_vertex_header(reader));
        read_vertex_data(reader, 0, reader->vertices.count / 3);
    } else {
        reader->vertex_bytes = read_old_layout(cursor);
        allocate_vertices(reader, sl_cursor_u32(cursor));
        read_positions(reader, 0, reader->vertices.count / 3);
    }
}

static uint32_t read_vertex_index(shape_reader *reader) {
    uint32_t index = sl_cursor_u32(&reader->file.cursor);
    if (index >= reader->vertices.count / 3) {
        sl_cursor_fail(&reader->file.cursor, SL_INVALID, "a triangle uses vertex %u of %zu", index,
                       reader->vertices.count / 3);
    }
    return index;
}

/* The list may be longer than the part in use. */
static void read_triangles(shape_reader *reader, uint64_t triangle_count) {
    sl_cursor *cursor = &reader->file.cursor;
    sl_cursor_take(cursor, 4);
    size_t stored = sl_cursor_count(cursor, 4);
    if (3 * triangle_count > stored) {
        sl_cursor_fail(cursor, SL_INVALID, "%zu indices are too few for %u triangles", stored,
                       (unsigned)triangle_count);
        return;
    }
    for (size_t i = 0; i < 3 * triangle_count && sl_ok(cursor->error); i++) {
        uint32_t index = read_vertex_index(reader);
        SL_APPEND(cursor->error, reader->faces.indices, index);
    }
    sl_cursor_take(cursor, 4 * (stored - 3 * triangle_count));
}

static void read_index_buffer(shape_reader *reader) {
    sl_cursor *cursor = &reader->file.cursor;
    uint32_t version = sl_nel_version(cursor, "index buffer", 2);
    if (version > 0) {
        read_triangles(reader, sl_cursor_u32(cursor) / 3);
        sl_cursor_take(cursor, version == 1 ? 9 : 4);
        return;
    }
    /* Lines, triangles and quads, of which the engine draws only the triangles. */
    sl_cursor_take(cursor, 8);
    sl_nel_skip_list(cursor, 4);
    read_triangles(reader, sl_cursor_u32(cursor));
    sl_cursor_take(cursor, 8);
    sl_nel_skip_list(cursor, 4);
}

static void read_passes(shape_reader *reader) {
    sl_cursor *cursor = &reader->file.cursor;
    SL_NEL_EACH(cursor, left) {
        sl_nel_version(cursor, "pass", 0);
        uint32_t material = sl_cursor_u32(cursor);
        size_t first = sl_faces_count(&reader->faces);
        read_index_buffer(reader);
        if (material < reader->file.translucent.count && reader->file.translucent.items[material]) {
            sl_faces_mark_translucent(cursor->error, &reader->faces, first);
        }
    }
}

/* Bone names, a vertex program and a morpher, each from the given version onward. */
static void skip_deformers(shape_reader *reader, uint32_t version, uint32_t bones_version) {
    if (version >= bones_version) {
        sl_nel_skip_strings(&reader->file.cursor);
    }
    if (version >= bones_version - 1) {
        sl_nel_skip_vertex_program(&reader->file);
    }
    if (version >= 1) {
        sl_nel_skip_morpher(&reader->file.cursor);
    }
}

static void read_plain_geometry(shape_reader *reader) {
    sl_cursor *cursor = &reader->file.cursor;
    skip_deformers(reader, sl_nel_version(cursor, "mesh geometry", 4), 4);
    read_vertex_buffer(reader);
    SL_NEL_EACH(cursor, left) {
        sl_nel_skip_record(cursor, "matrix block", 68);
        read_passes(reader);
    }
    reader->shape->box = sl_nel_box(cursor);
    sl_cursor_take(cursor, 1);
}

/* Replaces the triangles of the level before. Its lowest indices stand for its morphs. */
static void read_level(shape_reader *reader) {
    sl_cursor *cursor = &reader->file.cursor;
    uint32_t version = sl_nel_version(cursor, "level", 2);
    sl_cursor_take(cursor, 4);
    reader->faces.indices.count = reader->faces.translucent.count = 0;
    read_passes(reader);
    size_t morph_count = sl_cursor_count(cursor, 8);
    size_t morphs = cursor->offset;
    for (size_t i = 0; i < reader->faces.indices.count && sl_ok(cursor->error); i++) {
        uint32_t *index = &reader->faces.indices.items[i];
        if (*index < morph_count) {
            cursor->offset = morphs + 8 * (size_t)*index;
            *index = read_vertex_index(reader);
        }
    }
    cursor->offset = morphs + 8 * morph_count;
    for (int i = 0; i < 5; i++) {
        sl_nel_skip_list(cursor, 4);
    }
    if (version >= 1) {
        sl_nel_skip_list(cursor, 8);
    }
}

/* Returns the range of vertices that a level adds, as `first` and the result. */
static size_t read_level_range(sl_cursor *cursor, size_t *first) {
    sl_nel_version(cursor, "level range", 0);
    *first = sl_cursor_u32(cursor);
    return sl_cursor_u32(cursor);
}

static void read_progressive_geometry(shape_reader *reader) {
    sl_cursor *cursor = &reader->file.cursor;
    uint32_t version = sl_nel_version(cursor, "progressive mesh", 5);
    skip_deformers(reader, version, 3);
    bool skinned = sl_cursor_u8(cursor);
    reader->shape->box = sl_nel_box(cursor);
    sl_cursor_take(cursor, 28);

    size_t first;
    size_t level_count = sl_cursor_count(cursor, 9);
    sl_cursor ranges = *cursor;
    for (size_t i = 0; i < level_count; i++) {
        read_level_range(cursor, &first);
    }
    allocate_vertices(reader, sl_cursor_u32(cursor));
    read_vertex_header(reader);
    if (version >= 4) {
        sl_nel_skip_list(cursor, 32);
    }
    if (version >= 5) {
        SL_NEL_EACH(cursor, left) {
            sl_nel_skip_record(cursor, "shadow vertex", 16);
        }
        sl_nel_skip_list(cursor, 4);
    }
    sl_cursor_take(cursor, 4 * level_count);
    for (size_t i = 0; i < level_count && sl_ok(cursor->error); i++) {
        size_t end = read_level_range(&ranges, &first);
        read_level(reader);
        uint32_t vertices_version = sl_nel_version(cursor, "level's vertices", 1);
        read_vertex_data(reader, first, end);
        sl_cursor_take(cursor, skinned && vertices_version == 0 ? 32 * (uint64_t)(end - first) : 0);
    }
}

static void read_finest_slot(shape_reader *reader) {
    sl_cursor *cursor = &reader->file.cursor;
    sl_cursor_take(cursor, 1);
    SL_NEL_EACH(cursor, left) {
        sl_nel_string class_name;
        sl_nel_version(cursor, "slot", 0);
        if (!sl_nel_pointer(&reader->file, &class_name)) {
            sl_cursor_take(cursor, 21);
            continue;
        }
        if (sl_nel_is(class_name, "CMeshGeom")) {
            read_plain_geometry(reader);
        } else if (sl_nel_is(class_name, "CMeshMRMGeom")) {
            read_progressive_geometry(reader);
        } else {
            sl_nel_unknown_class(cursor, class_name);
        }
        return;
    }
}

static void read_character_box(shape_reader *reader) {
    sl_nel_version(&reader->file.cursor, "skinned mesh", 0);
    sl_nel_skip_strings(&reader->file.cursor);
    reader->shape->box = sl_nel_box(&reader->file.cursor);
}

static void read_water(shape_reader *reader) {
    sl_cursor *cursor = &reader->file.cursor;
    sl_box *box = &reader->shape->box;
    sl_nel_version(cursor, "outline", 0);
    size_t count = sl_cursor_count(cursor, 8);
    for (uint32_t i = 0; i < count && sl_ok(cursor->error); i++) {
        float corner[3] = {0};
        for (int axis = 0; axis < 2; axis++) {
            corner[axis] = sl_cursor_f32(cursor);
            box->min[axis] = i == 0 ? corner[axis] : fminf(box->min[axis], corner[axis]);
            box->max[axis] = i == 0 ? corner[axis] : fmaxf(box->max[axis], corner[axis]);
        }
        /* The engine requires a convex outline, so a fan covers it. */
        if (sl_vertices_add(cursor->error, &reader->vertices, sl_vec3_load(corner)) && i >= 2) {
            sl_faces_add(cursor->error, &reader->faces, reader->vertices.items,
                         (uint32_t[]){0, i - 1, i}, 3, 0);
        }
    }
    reader->is_water = true;
}

static const struct {
    const char *name;
    uint32_t lowest_version, highest_version;
    bool has_mesh_base;
    void (*read)(shape_reader *reader);
} classes[] = {
    {"CMesh", 6, 6, true, read_plain_geometry},
    {"CMeshMRM", 0, 0, true, read_progressive_geometry},
    {"CMeshMultiLod", 0, 0, true, read_finest_slot},
    {"CMeshMRMSkinned", 0, 0, true, read_character_box},
    {"CWaterShape", 0, 4, false, read_water},
};

/* False for a class whose layout is not known. */
static bool read_class(shape_reader *reader) {
    sl_cursor *cursor = &reader->file.cursor;
    const uint8_t *magic = sl_cursor_take(cursor, 4);
    if (magic && memcmp(magic, "SHAP", 4) != 0) {
        sl_cursor_fail(cursor, SL_INVALID, "not a NeL shape, which begins with \"SHAP\"");
    }
    sl_nel_string class_name;
    sl_nel_pointer(&reader->file, &class_name);
    for (size_t i = 0; i < sizeof classes / sizeof classes[0]; i++) {
        if (sl_nel_is(class_name, classes[i].name)) {
            if (sl_nel_version(cursor, classes[i].name, classes[i].highest_version) <
                classes[i].lowest_version) {
                sl_cursor_fail(cursor, SL_UNSUPPORTED, "the %s is too old", classes[i].name);
            }
            if (classes[i].has_mesh_base) {
                sl_nel_skip_mesh_base(&reader->file);
            }
            classes[i].read(reader);
            return true;
        }
    }
    return false;
}

void sl_nel_read_shape(sl_draft *draft, sl_nel_shape *shape) {
    sl_error error = {0};
    sl_bytes bytes =
        sl_input_load(&draft->options, &error, shape->path, shape->path, MAX_FILE_MEBIBYTES);
    shape_reader reader = {.file.cursor = {.data = bytes.data,
                                           .size = bytes.size,
                                           .source = shape->path,
                                           .error = &error},
                           .shape = shape};
    bool known = read_class(&reader) && sl_ok(&error);
    shape->translucent = sl_faces_keep_translucent(draft, &reader.faces);
    *(reader.is_water ? &shape->water : &shape->mesh) =
        sl_faces_keep(draft, &reader.vertices, &reader.faces, NULL);
    if (!known) {
        shape->kind = SL_NEL_SHAPE_UNKNOWN;
    } else {
        shape->kind = shape->mesh.triangle_count > 0 ? SL_NEL_SHAPE_SOLID : SL_NEL_SHAPE_BOUNDS;
    }
    if (error.status == SL_UNSUPPORTED) {
        sl_draft_warn(draft, draft->scene.source, "%s; its instances are markers", error.message);
    } else if (!sl_ok(&error)) {
        sl_report(&draft->error, error.status, draft->scene.source, "%s", error.message);
    }
    sl_names_clear(&reader.file.seen_ids);
    free(reader.file.translucent.items);
    free(bytes.data);
}
