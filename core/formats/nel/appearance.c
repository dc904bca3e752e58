#include "appearance.h"

#include <inttypes.h>

enum {
    MAX_TEXTURE_DEPTH = 16, /* Textures hold textures. Real files nest two or three. */
    MATERIAL_BLENDS = 0x80,
    MATERIAL_TESTS_ALPHA = 0x200,
    MATERIAL_HAS_TEXTURE_MODES = 0x400,
    MATERIAL_HAS_FIRST_MATRIX = 0x100000,
};

static bool is_new_object(sl_nel_objects *file) {
    uint64_t id = sl_cursor_u64(&file->cursor);
    char key[24];
    snprintf(key, sizeof key, "%" PRIx64, id);
    return id != 0 && sl_names_find(&file->seen_ids, key) == SL_NONE &&
           sl_names_set(file->cursor.error, &file->seen_ids, key, 0);
}

bool sl_nel_pointer(sl_nel_objects *file, sl_nel_string *class_name) {
    bool follows = is_new_object(file);
    *class_name = follows ? sl_nel_name(&file->cursor) : (sl_nel_string){"", 0};
    return follows && sl_ok(file->cursor.error);
}

void sl_nel_unknown_class(const sl_cursor *cursor, sl_nel_string class_name) {
    sl_cursor_fail(cursor, SL_UNSUPPORTED, "the class \"%.*s\" is not known",
                   class_name.length < 60 ? class_name.length : 60, class_name.bytes);
}

/* Returns the version of the texture's own record, which comes first. */
static uint32_t skip_texture_base(sl_cursor *cursor, uint32_t highest) {
    uint32_t version = sl_nel_version(cursor, "texture", highest);
    sl_cursor_take(cursor, 20 + sl_nel_version(cursor, "texture base", 1));
    return version;
}

static void skip_textures(sl_nel_objects *file, int count);

static void skip_texture(sl_nel_objects *file, sl_nel_string class_name) {
    sl_cursor *cursor = &file->cursor;
    if (sl_nel_is(class_name, "CTextureFile")) {
        uint32_t version = skip_texture_base(cursor, 1);
        sl_nel_skip_list(cursor, 1);
        sl_cursor_take(cursor, version);
    } else if (sl_nel_is(class_name, "CTextureMultiFile")) {
        skip_texture_base(cursor, 0);
        sl_nel_skip_strings(cursor);
        sl_cursor_take(cursor, 4);
    } else if (sl_nel_is(class_name, "CTextureCube")) {
        uint32_t version = skip_texture_base(cursor, 2);
        skip_textures(file, 6);
        sl_cursor_take(cursor, version == 1);
    } else if (sl_nel_is(class_name, "CTextureBump")) {
        uint32_t version = skip_texture_base(cursor, 3);
        skip_textures(file, 1);
        sl_cursor_take(cursor, version < 2 ? 1 + version : 3);
    } else if (sl_nel_is(class_name, "CTextureBlend")) {
        skip_texture_base(cursor, 0);
        skip_textures(file, 2);
        sl_cursor_take(cursor, 3);
    } else {
        sl_nel_unknown_class(cursor, class_name);
    }
}

static void skip_textures(sl_nel_objects *file, int count) {
    if (++file->depth > MAX_TEXTURE_DEPTH) {
        sl_cursor_fail(&file->cursor, SL_LIMIT, "textures nest deeper than %d", MAX_TEXTURE_DEPTH);
    }
    for (int i = 0; i < count; i++) {
        sl_nel_string class_name;
        if (sl_nel_pointer(file, &class_name)) {
            skip_texture(file, class_name);
        }
    }
    file->depth--;
}

static void skip_matrix(sl_cursor *cursor) {
    sl_nel_version(cursor, "matrix", 0);
    uint32_t parts = sl_cursor_u32(cursor);
    sl_cursor_take(cursor,
                   4U + (parts & 14 ? 36U : 0) + (parts & 1 ? 12U : 0) + (parts & 16 ? 16U : 0));
}

static void skip_material(sl_nel_objects *file) {
    sl_cursor *cursor = &file->cursor;
    uint32_t version = sl_nel_version(cursor, "material", 9);
    sl_cursor_take(cursor, 4);
    uint32_t flags = sl_cursor_u32(cursor);
    SL_APPEND(cursor->error, file->translucent,
              (flags & (MATERIAL_BLENDS | MATERIAL_TESTS_ALPHA)) != 0);
    sl_cursor_take(cursor, 36U + (version >= 2) * 4U + (version >= 5) * 4U + (version >= 8) * 2U);
    for (int stage = 0; stage < 4; stage++) {
        skip_textures(file, 1);
        sl_cursor_take(cursor, (version >= 1) * 14U + (version >= 9) * 4U);
    }
    if (version >= 3) {
        SL_NEL_EACH(cursor, left) {
            sl_cursor_take(cursor,
                           version < 7 ? 4 : 8 + 4 * sl_nel_version(cursor, "light map", 1));
            skip_textures(file, 1);
        }
    }
    sl_cursor_take(cursor, version >= 7);
    sl_cursor_take(cursor, version >= 4 && flags & MATERIAL_HAS_TEXTURE_MODES ? 4 : 0);
    for (int stage = 0; stage < 4 && version >= 6; stage++) {
        if (flags & (uint32_t)MATERIAL_HAS_FIRST_MATRIX << stage) {
            skip_matrix(cursor);
        }
    }
}

static void skip_tracks(sl_cursor *cursor, int count, size_t bytes) {
    for (int i = 0; i < count; i++) {
        sl_nel_skip_record(cursor, "track", bytes);
    }
}

static void skip_animated_material(sl_nel_objects *file) {
    sl_cursor *cursor = &file->cursor;
    uint32_t version = sl_nel_version(cursor, "animated material", 1);
    sl_nel_skip_list(cursor, 1);
    skip_tracks(cursor, 7, 4);
    SL_NEL_EACH(cursor, left) {
        sl_cursor_take(cursor, 4);
        skip_textures(file, 1);
    }
    for (int stage = 0; stage < 4 && version >= 1; stage++) {
        sl_nel_version(cursor, "texture animation", 0);
        skip_tracks(cursor, 4, 4);
    }
}

static void skip_light_map_names(sl_cursor *cursor, uint32_t mesh_version) {
    SL_NEL_EACH(cursor, left) {
        if (mesh_version < 8) {
            sl_nel_skip_list(cursor, 1);
            sl_nel_skip_list(cursor, 2);
            continue;
        }
        sl_nel_skip_record(cursor, "light map group", 4);
        sl_nel_skip_list(cursor, 1);
        SL_NEL_EACH(cursor, stages_left) {
            sl_nel_skip_record(cursor, "light map stage", 2);
        }
    }
}

void sl_nel_skip_mesh_base(sl_nel_objects *file) {
    sl_cursor *cursor = &file->cursor;
    uint32_t version = sl_nel_version(cursor, "mesh base", 10);
    if (version == 0) {
        sl_cursor_fail(cursor, SL_UNSUPPORTED, "the mesh base has version 0, which is too old");
    }
    if (version >= 2) {
        sl_nel_skip_strings(cursor);
    }
    /* The default placement, which an instance's own replaces. */
    skip_tracks(cursor, 3, 12);
    skip_tracks(cursor, 1, 16);
    skip_tracks(cursor, 1, 12);
    SL_NEL_EACH(cursor, left) {
        skip_material(file);
    }
    SL_NEL_EACH(cursor, left) {
        sl_cursor_take(cursor, 4);
        skip_animated_material(file);
    }
    skip_light_map_names(cursor, version);
    /* Three flags, then a draw distance. Applying that would omit objects that can be seen. */
    sl_cursor_take(cursor, 0U + (version >= 3) + (version >= 4) + (version >= 5));
    sl_cursor_take(cursor, version >= 6 ? 4 : 0);
    if (version >= 7 && is_new_object(file)) {
        sl_nel_skip_record(cursor, "distant texture", 8);
        sl_nel_skip_list(cursor, 4);
    }
    sl_cursor_take(cursor, version >= 9 ? 4 : 0);
}

void sl_nel_skip_vertex_program(sl_nel_objects *file) {
    sl_nel_string class_name;
    if (!sl_nel_pointer(file, &class_name)) {
        return;
    }
    if (sl_nel_is(class_name, "CMeshVPWindTree")) {
        sl_nel_skip_record(&file->cursor, "vertex program", 61);
    } else if (sl_nel_is(class_name, "CMeshVPPerPixelLight")) {
        sl_nel_skip_record(&file->cursor, "vertex program", 1);
    } else {
        sl_nel_unknown_class(&file->cursor, class_name);
    }
}

void sl_nel_skip_morpher(sl_cursor *cursor) {
    sl_nel_version(cursor, "morpher", 0);
    SL_NEL_EACH(cursor, left) {
        uint32_t version = sl_nel_version(cursor, "blend shape", 1);
        sl_nel_skip_list(cursor, 1);
        sl_nel_skip_list(cursor, 12);
        sl_nel_skip_list(cursor, 12);
        sl_nel_skip_list(cursor, 8);
        sl_nel_skip_list(cursor, 16);
        if (version >= 1) {
            sl_nel_skip_list(cursor, 12);
        }
        sl_nel_skip_list(cursor, 4);
    }
}

void sl_nel_skip_surface_light(sl_cursor *cursor) {
    uint32_t version = sl_nel_version(cursor, "surface light", 1);
    sl_cursor_take(cursor, 8);
    SL_NEL_EACH(cursor, sets_left) {
        if (version == 0) {
            sl_nel_skip_list(cursor, 1);
        } else {
            sl_cursor_take(cursor, 4);
        }
        sl_nel_version(cursor, "light grid set", 0);
        SL_NEL_EACH(cursor, grids_left) {
            sl_nel_skip_record(cursor, "light grid", 16);
            SL_NEL_EACH(cursor, cells_left) {
                sl_cursor_take(cursor, 3 + sl_nel_version(cursor, "light cell", 1));
            }
        }
    }
}

void sl_nel_skip_lights(sl_cursor *cursor) {
    uint32_t version = sl_nel_version(cursor, "light array", 1);
    SL_NEL_EACH(cursor, left) {
        uint32_t named_version = sl_nel_version(cursor, "named light", 1);
        uint32_t light_version = sl_nel_version(cursor, "light", 2);
        sl_cursor_take(cursor, 32U + (light_version >= 1) * 24U + (light_version >= 2));
        sl_nel_skip_list(cursor, 1);
        sl_cursor_take(cursor, 12 + 4 * named_version);
    }
    SL_NEL_EACH(cursor, left) {
        if (version >= 1) {
            sl_nel_version(cursor, "light group", 0);
        }
        sl_nel_skip_list(cursor, 1);
        sl_cursor_take(cursor, 8 + 4 * version);
    }
}
