#include "input.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

void sl_input_report(sl_error *error, const char *source) {
    char cause[128] = "";
    strerror_r(errno, cause, sizeof cause);
    if (sl_allocated(error, errno != ENOMEM)) {
        sl_report(error, SL_IO, source, "cannot be read: %s", cause);
    }
}

FILE *sl_input_open(const sl_read_options *options, sl_error *error, const char *path,
                    const char *source, uint64_t max_mebibytes, uint64_t *size) {
    if (options->opening) {
        options->opening(options->context, path);
    }
    struct stat facts;
    if (stat(path, &facts) != 0) {
        sl_input_report(error, source);
        return NULL;
    }
    if (!S_ISREG(facts.st_mode)) {
        sl_report(error, SL_IO, source, "is %s",
                  S_ISDIR(facts.st_mode) ? "a folder, not a file" : "not an ordinary file");
        return NULL;
    }
    *size = (uint64_t)facts.st_size;
    if (*size > max_mebibytes << 20) {
        sl_report(error, SL_LIMIT, source,
                  "has %" PRIu64 " bytes; the limit for this format is %" PRIu64 " MiB", *size,
                  max_mebibytes);
        return NULL;
    }
    FILE *file = fopen(path, "rbe");
    if (!file) {
        sl_input_report(error, source);
    }
    return file;
}

sl_bytes sl_input_load(const sl_read_options *options, sl_error *error, const char *path,
                       const char *source, uint64_t max_mebibytes) {
    uint64_t size = 0;
    FILE *file = sl_input_open(options, error, path, source, max_mebibytes, &size);
    if (!file) {
        return (sl_bytes){0};
    }
    sl_bytes bytes = {malloc((size_t)size + 1), 0};
    if (sl_allocated(error, bytes.data != NULL)) {
        bytes.size = fread(bytes.data, 1, (size_t)size, file);
        bytes.data[bytes.size] = 0;
        if (ferror(file)) {
            sl_input_report(error, source);
            free(bytes.data);
            bytes = (sl_bytes){0};
        }
    }
    fclose(file);
    sl_input_progress(options, path, bytes.size, size);
    return bytes;
}

sl_bytes sl_draft_load(sl_draft *draft, uint64_t max_mebibytes) {
    return sl_input_load(&draft->options, &draft->error, draft->path, draft->scene.source,
                         max_mebibytes);
}

void sl_input_progress(const sl_read_options *options, const char *path, uint64_t done_bytes,
                       uint64_t total_bytes) {
    if (options->progress) {
        options->progress(options->context, path, done_bytes, total_bytes);
    }
}

const char *sl_path_member(const char *path) {
    const char *colon = strrchr(path, ':');
    return colon && colon - path >= 4 && strncasecmp(colon - 4, ".pk3", 4) == 0 ? colon + 1 : NULL;
}

int sl_path_folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

const char *sl_path_with_slashes(sl_draft *draft, const char *path) {
    char *copy = sl_draft_copy(draft, path, strlen(path) + 1, 1);
    for (char *c = copy; c && (c = strchr(c, '\\'));) {
        *c = '/';
    }
    return copy ? copy : "";
}

const char *sl_path_beside(sl_draft *draft, const char *name) {
    name = sl_path_with_slashes(draft, name);
    int folder_length = *name == '/' ? 0 : sl_path_folder_length(draft->path);
    return sl_draft_text(draft, "%.*s%s", folder_length, draft->path, name);
}

const char *sl_uri_decode(sl_draft *draft, const char *uri) {
    char *decoded = sl_draft_allocate(draft, strlen(uri) + 1, 1);
    for (char *out = decoded; out && *uri; out++) {
        if (*uri == '%' && isxdigit((unsigned char)uri[1]) && isxdigit((unsigned char)uri[2])) {
            *out = (char)strtol((const char[]){uri[1], uri[2], 0}, NULL, 16);
            uri += 3;
        } else {
            *out = *uri++;
        }
    }
    return decoded ? decoded : "";
}

const char *sl_text_place(sl_draft *draft, const char *text, const char *place) {
    size_t line = 1;
    for (; text < place; text++) {
        line += *text == '\n';
    }
    return sl_draft_text(draft, "%s:%zu", draft->scene.source, line);
}

size_t sl_text_mark_length(const char *text) {
    return strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}
