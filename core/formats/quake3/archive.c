/* Maps inside a .pk3, which is a ZIP archive that keeps them under maps/. */
#include "readers.h"

#include "map.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <zip.h>

enum {
    MAX_ARCHIVE_MEBIBYTES = 4096,
    LIST_BYTES = 360, /* What a message has room for. */
};

/* libzip and zlib report running out of memory under many codes, but errno has it. */
static void report_damage(sl_draft *draft, const char *what, const char *cause) {
    sl_allocated(&draft->error, errno != ENOMEM);
    sl_report(&draft->error, SL_INVALID, draft->scene.source, "%s: %s", what, cause);
}

/* A path in the archive, without ".bsp". */
typedef struct map_path {
    const char *text;
    size_t length;
    size_t folder_length;
} map_path;

static map_path split_path(const char *text) {
    map_path path = {text, strlen(text), 0};
    path.length -= path.length > 4 && strcasecmp(text + path.length - 4, ".bsp") == 0 ? 4 : 0;
    for (size_t i = 0; i < path.length; i++) {
        path.folder_length = text[i] == '/' || text[i] == '\\' ? i + 1 : path.folder_length;
    }
    return path;
}

/* The game ignores letter case, and takes either slash. */
static bool same_text(const char *a, size_t a_length, const char *b, size_t b_length) {
    for (size_t i = 0; a_length == b_length && i < a_length; i++) {
        if (tolower((unsigned char)a[i]) != tolower((unsigned char)b[i]) &&
            !(strchr("/\\", a[i]) && strchr("/\\", b[i]))) {
            return false;
        }
    }
    return a_length == b_length;
}

static bool is_in_maps(map_path path) {
    return same_text(path.text, path.folder_length, "maps/", strlen("maps/"));
}

/* 0 if the entry is not the one wanted, and more for a better match. With no folder given, maps/ is
 * preferred, since the game looks only there. With no name given, every map matches. */
static int rate(map_path entry, map_path wanted) {
    size_t skipped = wanted.folder_length > 0 ? 0 : entry.folder_length;
    if (wanted.length > 0 &&
        !same_text(entry.text + skipped, entry.length - skipped, wanted.text, wanted.length)) {
        return 0;
    }
    return 1 + 2 * is_in_maps(entry) +
           (strncmp(entry.text + skipped, wanted.text, wanted.length) == 0);
}

/* Its text is NULL unless the entry is a map. */
static map_path map_at(zip_t *archive, zip_int64_t index) {
    const char *name = zip_get_name(archive, (zip_uint64_t)index, 0);
    map_path path = split_path(name ? name : "");
    return path.text[path.length] ? path : (map_path){0};
}

/* Lists each map by the shortest name that is sure to find it. */
static void refuse_with_list(sl_draft *draft, zip_t *archive, sl_status status, const char *cause) {
    char list[LIST_BYTES] = "";
    bool more = false;
    for (zip_int64_t i = 0; i < zip_get_num_entries(archive, 0) && !more; i++) {
        map_path path = map_at(archive, i);
        size_t skipped = is_in_maps(path) ? path.folder_length : 0;
        size_t used = strlen(list);
        more = used + path.length - skipped + 2 > sizeof list;
        if (path.text && !more) {
            snprintf(list + used, sizeof list - used, " %.*s", (int)(path.length - skipped),
                     path.text + skipped);
        }
    }
    if (*list || more) {
        sl_report(&draft->error, status, draft->scene.source, "%s; the archive has%s%s", cause,
                  list, more ? " ..." : "");
    }
    sl_report(&draft->error, SL_NOT_FOUND, draft->scene.source, "the archive has no maps");
}

/* Returns the entry that matches best, or -1 after reporting the maps that there are. */
static zip_int64_t find_map(sl_draft *draft, zip_t *archive, const char *member) {
    map_path wanted = split_path(member);
    zip_int64_t found = -1;
    int best = 0;
    bool tied = false;
    for (zip_int64_t i = 0; i < zip_get_num_entries(archive, 0); i++) {
        map_path entry = map_at(archive, i);
        int rating = entry.text ? rate(entry, wanted) : 0;
        tied = rating == best || (tied && rating < best);
        found = rating > best ? i : found;
        best = rating > best ? rating : best;
    }
    if (sl_allocated(&draft->error, errno != ENOMEM) && (best == 0 || tied)) {
        refuse_with_list(draft, archive, best == 0 ? SL_NOT_FOUND : SL_INVALID,
                         best == 0 ? "no such map"
                         : *member ? "several maps have that name"
                                   : "name a map as FILE.pk3:MAP");
    }
    return sl_ok(&draft->error) ? found : -1;
}

/* Inflates no more than the entry declares, so the limit holds for one that lies. */
static sl_bytes inflate_entry(sl_draft *draft, zip_t *archive, zip_uint64_t entry) {
    zip_stat_t facts = {0};
    zip_file_t *file =
        zip_stat_index(archive, entry, 0, &facts) == 0 ? zip_fopen_index(archive, entry, 0) : NULL;
    if (!file) {
        report_damage(draft, "cannot be unpacked", zip_strerror(archive));
        return (sl_bytes){0};
    }
    sl_bytes bytes = {0};
    if (facts.size > (uint64_t)SL_Q3_MAX_FILE_MEBIBYTES << 20) {
        sl_report(&draft->error, SL_LIMIT, draft->scene.source,
                  "unpacks to %" PRIu64 " bytes; the limit for a map is %d MiB", facts.size,
                  SL_Q3_MAX_FILE_MEBIBYTES);
    } else if (sl_allocated(&draft->error, (bytes.data = calloc(facts.size + 1, 1)) != NULL)) {
        /* The checksum is tested only by a read that meets the end. */
        char beyond;
        if (zip_fread(file, bytes.data, facts.size) == (zip_int64_t)facts.size &&
            zip_fread(file, &beyond, 1) == 0) {
            bytes.size = facts.size;
        } else {
            report_damage(draft, "is damaged",
                          "it does not unpack to its stated size and checksum");
        }
    }
    zip_fclose(file);
    return bytes;
}

void sl_pk3_read(sl_draft *draft) {
    const char *member = sl_path_member(draft->path);
    const char *path =
        member ? sl_draft_text(draft, "%.*s", (int)(member - 1 - draft->path), draft->path)
               : draft->path;
    uint64_t size = 0;
    FILE *file = sl_input_open(&draft->options, &draft->error, path, draft->scene.source,
                               MAX_ARCHIVE_MEBIBYTES, &size);
    if (!file) {
        return;
    }
    errno = 0;
    zip_error_t problem;
    zip_error_init(&problem);
    zip_source_t *source = zip_source_filep_create(file, 0, -1, &problem);
    zip_t *archive = source ? zip_open_from_source(source, ZIP_RDONLY, &problem) : NULL;
    if (archive) {
        zip_int64_t entry = find_map(draft, archive, member ? member : "");
        sl_bytes map =
            entry < 0 ? (sl_bytes){0} : inflate_entry(draft, archive, (zip_uint64_t)entry);
        zip_discard(archive);
        sl_input_progress(&draft->options, path, size, size);
        sl_q3_read_bytes(draft, map);
    } else {
        report_damage(draft, "cannot be opened", zip_error_strerror(&problem));
        if (source) {
            zip_source_free(source);
        } else {
            fclose(file);
        }
    }
    zip_error_fini(&problem);
}
