/* RecastDemo's tile set: a header, and then each tile after its reference and size. */
#include "readers.h"

#include "common/input.h"
#include "detour/tile.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    VERSION = 1,
    PARAMETER_BYTES = 28,
    LEAST_ENTRY_BYTES = 8,
};

#define SET_MAGIC "TESM"
#define SWAPPED_SET_MAGIC "MSET"
#define CACHE_MAGIC "TEST"

/* A 64-bit reference usually pads the entry to 16 bytes, and the padding may hold anything. */
static size_t read_entry(sl_cursor *cursor) {
    bool is_narrow = sl_detour_has_magic(cursor, 8, SL_DETOUR_TILE_MAGIC);
    bool is_padded = !is_narrow && sl_detour_has_magic(cursor, 16, SL_DETOUR_TILE_MAGIC);
    bool is_packed = sl_detour_has_magic(cursor, 12, SL_DETOUR_TILE_MAGIC);
    sl_cursor_take(cursor, !is_narrow && (is_padded || is_packed) ? 8 : 4);
    size_t size = sl_cursor_u32(cursor);
    sl_cursor_take(cursor, is_padded ? 4 : 0);
    return size;
}

static void read_set(sl_draft *draft, sl_cursor *cursor) {
    sl_cursor_take(cursor, 4);
    uint32_t version = sl_cursor_u32(cursor);
    if (version != VERSION) {
        sl_cursor_fail(cursor, SL_UNSUPPORTED,
                       "the tile set has version %" PRIu32 "; RecastDemo's is %d", version,
                       VERSION);
    }
    size_t count = sl_cursor_count(cursor, LEAST_ENTRY_BYTES);
    if (count == 0) {
        sl_cursor_fail(cursor, SL_INVALID, "the tile set has no tiles");
    }
    sl_cursor_take(cursor, PARAMETER_BYTES);
    for (size_t i = 0; i < count && sl_ok(&draft->error); i++) {
        sl_detour_add_tile(draft, cursor, read_entry(cursor), SL_AXIS_Y);
    }
}

void sl_tile_set_read(sl_draft *draft) {
    const char *source = draft->scene.source;
    sl_bytes file = sl_draft_load(draft, SL_DETOUR_MAX_FILE_MEBIBYTES);
    sl_cursor cursor = {file.data, file.size, source, .error = &draft->error};
    if (sl_detour_has_magic(&cursor, 0, SET_MAGIC)) {
        read_set(draft, &cursor);
    } else if (sl_detour_has_magic(&cursor, 0, SL_DETOUR_TILE_MAGIC)) {
        sl_detour_add_tile(draft, &cursor, file.size, SL_AXIS_Y);
    } else if (sl_detour_has_magic(&cursor, 0, CACHE_MAGIC)) {
        sl_report(&draft->error, SL_UNSUPPORTED, source,
                  "is a tile cache, which has compressed cells and no polygons; save the "
                  "navigation mesh that is built from it");
    } else if (sl_detour_has_magic(&cursor, 0, SWAPPED_SET_MAGIC)) {
        sl_report(&draft->error, SL_UNSUPPORTED, source,
                  "is a big-endian tile set; save it as little-endian");
    } else {
        sl_report(&draft->error, SL_INVALID, source,
                  "is neither a RecastDemo tile set nor a Detour tile");
    }
    free(file.data);
}

bool sl_is_tile_set(const char *path) {
    static const char *const magics[] = {SET_MAGIC, SL_DETOUR_TILE_MAGIC, CACHE_MAGIC,
                                         SWAPPED_SET_MAGIC};
    char start[4] = "";
    /* The reader that is chosen reports a file that cannot be opened. */
    FILE *file = sl_input_open(&(sl_read_options){0}, &(sl_error){0}, path, path,
                               SL_DETOUR_MAX_FILE_MEBIBYTES, &(uint64_t){0});
    bool is_read = file && fread(start, sizeof start, 1, file) == 1;
    if (file) {
        fclose(file);
    }
    for (size_t i = 0; is_read && i < sizeof magics / sizeof *magics; i++) {
        if (memcmp(start, magics[i], sizeof start) == 0) {
            return true;
        }
    }
    return false;
}
