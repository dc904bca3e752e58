/* Parsing, with messages for the ways in which typed JSON goes wrong. */
#include "json.h"

#include "input.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_PATH_DEPTH = 16, /* No world file nests so deep. */
};

/* Writes the path of the last key before `end`, up to which the text is valid JSON. The parser
 * gives only the position of a duplicate key. */
static void write_path(char *path, size_t path_bytes, const char *text, const char *end) {
    struct {
        const char *key; /* NULL in a list. */
        size_t index;
        int key_length;
        bool expects_key;
    } levels[MAX_PATH_DEPTH + 1] = {0};
    size_t depth = 0;
    for (const char *c = text; c < end; c++) {
        size_t level = depth < MAX_PATH_DEPTH ? depth : MAX_PATH_DEPTH;
        if (*c == '"') {
            const char *start = ++c;
            for (; c < end && *c != '"'; c++) {
                c += *c == '\\';
            }
            if (levels[level].expects_key) {
                levels[level].key = start;
                levels[level].key_length = (int)(c - start);
                levels[level].expects_key = false;
            }
        } else if (*c == ',') {
            levels[level].index++;
            levels[level].expects_key = levels[level].key != NULL;
        } else if (*c == '{' || *c == '[') {
            level = ++depth < MAX_PATH_DEPTH ? depth : MAX_PATH_DEPTH;
            levels[level].key = NULL;
            levels[level].index = 0;
            levels[level].expects_key = *c == '{';
        } else if (*c == '}' || *c == ']') {
            depth--;
        }
    }
    *path = 0;
    for (size_t level = 1; level <= depth && level < MAX_PATH_DEPTH; level++) {
        size_t used = strlen(path);
        if (levels[level].key) {
            snprintf(path + used, path_bytes - used, "%s%.*s", level > 1 ? "." : "",
                     levels[level].key_length, levels[level].key);
        } else {
            snprintf(path + used, path_bytes - used, "[%zu]", levels[level].index);
        }
    }
}

/* `end` is just past the character at which the parser stopped. */
static const char *advice(const json_error_t *problem, const char *text, const char *end) {
    if (json_error_code(problem) == json_error_invalid_utf8) {
        return "; save the file as UTF-8";
    }
    if (json_error_code(problem) == json_error_premature_end_of_input) {
        return "; the file is cut short, or lacks a closing bracket or quote";
    }
    if (strstr(problem->text, "invalid escape")) {
        return "; write paths with forward slashes";
    }
    if (end == text) {
        return "";
    }
    const char *last = end - 1;
    if (*last == '/' || *last == '#') {
        return "; JSON has no comments, but any object may have a \"comment\" key";
    }
    if (*last == '\'' || (unsigned char)*last >= 0x80) {
        return "; JSON needs plain double quotes and plain spaces";
    }
    const char *before = last;
    while (before > text && isspace((unsigned char)before[-1])) {
        before--;
    }
    bool after_comma = before > text && before[-1] == ',';
    return after_comma && (*last == '}' || *last == ']') ? "; remove the comma before it" : "";
}

static void report_problem(sl_draft *draft, const json_error_t *problem, const char *text) {
    const char *place = sl_draft_text(draft, "%s:%d", draft->scene.source, problem->line);
    const char *end = text + problem->position;
    if (json_error_code(problem) == json_error_duplicate_key) {
        char path[160];
        write_path(path, sizeof path, text, end);
        sl_report(&draft->error, SL_INVALID, place, "%s: duplicate key", path);
    } else {
        sl_report(&draft->error, SL_INVALID, place, "%s%s", problem->text,
                  advice(problem, text, end));
    }
}

typedef struct feed {
    const char *next, *end;
    sl_error *error;
} feed;

/* When memory runs out, Jansson may drop a character and carry on. Feeding it a byte at a time lets
 * us see that in errno, and stop it. */
static size_t feed_byte(void *byte, size_t capacity, void *context) {
    (void)capacity;
    feed *text = context;
    if (!sl_allocated(text->error, errno != ENOMEM) || text->next == text->end) {
        return 0;
    }
    *(char *)byte = *text->next++;
    return 1;
}

json_t *sl_json_parse(sl_draft *draft, const char *text, size_t size, size_t flags) {
    const char *end = text + size;
    text += size >= 3 ? sl_text_mark_length(text) : 0;
    if (text == end || memchr(text, 0, (size_t)(end - text))) {
        sl_report(&draft->error, SL_INVALID, draft->scene.source, "%s",
                  text == end ? "is empty" : SL_NOT_TEXT);
        return NULL;
    }
    json_error_t problem = {0};
    errno = 0;
    json_t *document = json_load_callback(feed_byte, &(feed){text, end, &draft->error},
                                          flags | JSON_DECODE_INT_AS_REAL, &problem);
    if (sl_allocated(&draft->error, errno != ENOMEM) && !document) {
        report_problem(draft, &problem, text);
    }
    return document;
}

json_t *sl_json_load(sl_draft *draft) {
    sl_bytes file = sl_draft_load(draft, SL_MAX_WORLD_FILE_MEBIBYTES);
    json_t *document =
        file.data ? sl_json_parse(draft, (const char *)file.data, file.size, JSON_REJECT_DUPLICATES)
                  : NULL;
    free(file.data);
    return document;
}
