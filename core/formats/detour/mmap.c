/* The movement maps of TrinityCore and its relatives. "530.mmap" has only the grid's parameters,
 * and each tile is a file beside it: "5302535.mmtile", or with "0530.mmap", "0530_25_35.mmtile". */
#include "readers.h"

#include "common/input.h"
#include "detour/tile.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <strings.h>

#define MMAP_MAGIC "PAMM"

enum {
    PARAMETER_BYTES = 28,
    /* Every emulator's tile header begins with its magic number, two versions and a size. */
    COMMON_HEADER_BYTES = 16,
    MAX_HEADER_BYTES = 256,
};

static void read_tile_file(sl_draft *draft, const sl_read_options *options, const char *path,
                           const char *source) {
    sl_bytes file =
        sl_input_load(options, &draft->error, path, source, SL_DETOUR_MAX_FILE_MEBIBYTES);
    sl_cursor cursor = {file.data, file.size, source, .error = &draft->error};
    if (!sl_detour_has_magic(&cursor, 0, MMAP_MAGIC)) {
        sl_report(&draft->error, SL_INVALID, source, "is not a movement map's tile");
    }
    sl_cursor_take(&cursor, COMMON_HEADER_BYTES - 4);
    size_t size = sl_cursor_u32(&cursor);
    while (sl_ok(&draft->error) && cursor.offset < MAX_HEADER_BYTES &&
           !sl_detour_has_magic(&cursor, 0, SL_DETOUR_TILE_MAGIC)) {
        sl_cursor_take(&cursor, 4);
    }
    sl_detour_add_tile(draft, &cursor, size, SL_AXIS_Z);
    free(file.data);
}

void sl_mmtile_read(sl_draft *draft) {
    read_tile_file(draft, &draft->options, draft->path, draft->scene.source);
}

static bool is_tile_of(const char *name, const char *map, size_t map_length) {
    const char *extension = strrchr(name, '.');
    return extension && strcasecmp(extension, ".mmtile") == 0 &&
           strncasecmp(name, map, map_length) == 0 &&
           (fnmatch("[0-9][0-9][0-9][0-9].??????", name + map_length, 0) == 0 ||
            fnmatch("_[0-9][0-9]_[0-9][0-9].??????", name + map_length, 0) == 0);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

typedef SL_ARRAY(const char *) name_list;

static name_list list_tiles(sl_draft *draft) {
    const char *map = draft->path + sl_path_folder_length(draft->path);
    int map_length = (int)(strrchr(map, '.') - map);
    const char *path = sl_path_beside(draft, ".");
    /* A tile that is added changes nothing but the folder. */
    if (draft->options.opening) {
        draft->options.opening(draft->options.context, path);
    }
    name_list names = {0};
    DIR *folder = sl_ok(&draft->error) ? opendir(path) : NULL;
    if (!folder) {
        sl_input_report(&draft->error, sl_draft_text(draft, "%s: its folder", draft->scene.source));
        return names;
    }
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (is_tile_of(entry->d_name, map, (size_t)map_length)) {
            SL_APPEND(&draft->error, names, sl_draft_text(draft, "%s", entry->d_name));
        }
    }
    closedir(folder);
    if (names.count == 0) {
        sl_report(&draft->error, SL_INVALID, draft->scene.source,
                  "has no tiles beside it, named as %.*s3232.mmtile or %.*s_32_32.mmtile",
                  map_length, map, map_length, map);
    } else {
        qsort(names.items, names.count, sizeof *names.items, compare_names);
    }
    return names;
}

/* Older files are the parameters alone, and newer ones begin with a header. */
static void check_parameters(sl_draft *draft) {
    sl_bytes file = sl_draft_load(draft, SL_DETOUR_MAX_FILE_MEBIBYTES);
    sl_cursor cursor = {file.data, file.size, draft->scene.source, .error = &draft->error};
    if (file.size != PARAMETER_BYTES && !sl_detour_has_magic(&cursor, 0, MMAP_MAGIC)) {
        sl_report(&draft->error, SL_INVALID, draft->scene.source, "is not a movement map");
    }
    free(file.data);
}

void sl_mmap_read(sl_draft *draft) {
    check_parameters(draft);
    name_list names = list_tiles(draft);
    sl_read_options quiet = draft->options;
    quiet.progress = NULL;
    for (size_t i = 0; i < names.count && sl_ok(&draft->error); i++) {
        const char *name = names.items[i];
        read_tile_file(draft, &quiet, sl_path_beside(draft, name),
                       sl_draft_text(draft, "%s: %s", draft->scene.source, name));
        sl_input_progress(&draft->options, draft->path, i + 1, names.count);
    }
    free(names.items);
}
