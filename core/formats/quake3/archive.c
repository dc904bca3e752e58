/* Maps inside a .pk3, which is a ZIP archive that keeps them under maps/. */
#include "readers.h"

#include "map.h"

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

/* Trims "maps/NAME.bsp" to NAME. Either part may be absent. */
static const char *bare_name(const char *name, int *length) {
    const char *slash = strrchr(name, '/');
    name = slash ? slash + 1 : name;
    size_t whole = strlen(name);
    *length = (int)(whole > 4 && strcasecmp(name + whole - 4, ".bsp") == 0 ? whole - 4 : whole);
    return name;
}

/* Returns the map's entry, or -1 after reporting the maps that there are. An archive's only map
 * needs no naming. */
static zip_int64_t find_map(sl_draft *draft, zip_t *archive, const char *member) {
    int wanted_length = 0;
    const char *wanted = bare_name(member, &wanted_length);
    char list[LIST_BYTES] = "";
    size_t count = 0;
    size_t listed = 0;
    zip_int64_t last = -1;
    for (zip_int64_t i = 0; i < zip_get_num_entries(archive, 0); i++) {
        const char *entry = zip_get_name(archive, (zip_uint64_t)i, 0);
        int length = 0;
        const char *name = entry ? bare_name(entry, &length) : NULL;
        if (!name || !name[length]) {
            continue;
        }
        if (length == wanted_length && strncasecmp(name, wanted, (size_t)length) == 0) {
            return i;
        }
        last = i;
        size_t used = strlen(list);
        if (listed == count++ && used + (size_t)length + 2 <= sizeof list) {
            snprintf(list + used, sizeof list - used, " %.*s", length, name);
            listed++;
        }
    }
    if (!sl_allocated(&draft->error, errno != ENOMEM)) {
        return -1;
    }
    if (count == 1 && !*member) {
        return last;
    }
    if (count == 0) {
        sl_report(&draft->error, SL_NOT_FOUND, draft->scene.source, "the archive has no maps");
    } else {
        sl_report(&draft->error, *member ? SL_NOT_FOUND : SL_INVALID, draft->scene.source,
                  "%s; the archive has%s%s", *member ? "no such map" : "name a map as FILE.pk3:MAP",
                  list, listed < count ? " ..." : "");
    }
    return -1;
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
