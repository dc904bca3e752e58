#include "statements.h"

#include "common/input.h"
#include "common/roles.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    MAX_FILE_MEBIBYTES = 16 * 1024, /* Room for SL_MAX_TRIANGLES, with normals and textures. */
    MAX_STATEMENT_BYTES = 1 << 20,
    PROGRESS_BYTES = 1 << 20,
};

bool sl_obj_open(sl_obj_statements *statements, sl_draft *draft) {
    *statements = (sl_obj_statements){.draft = draft,
                                      .source = draft->scene.source,
                                      .error = &draft->error,
                                      .text = malloc(MAX_STATEMENT_BYTES + 1)};
    statements->file =
        sl_input_open(&draft->options, &draft->error, draft->path, draft->scene.source,
                      MAX_FILE_MEBIBYTES, &statements->file_bytes);
    return sl_allocated(&draft->error, statements->text != NULL) && statements->file;
}

void sl_obj_close(sl_obj_statements *statements) {
    if (statements->file) {
        fclose(statements->file);
    }
    free(statements->text);
}

void sl_obj_fail(const sl_obj_statements *statements, sl_status status, const char *format, ...) {
    char place[SL_ERROR_BYTES];
    snprintf(place, sizeof place, "%s:%zu", statements->source, statements->line);
    va_list arguments;
    va_start(arguments, format);
    sl_report_list(statements->error, status, place, format, arguments);
    va_end(arguments);
}

static bool is_blank(char c) {
    return c <= ' ' && (c == ' ' || c == '\t' || c == '\f' || c == '\v');
}

static char *skip_blanks(char *text) {
    while (is_blank(*text)) {
        text++;
    }
    return text;
}

static char *skip_word(char *text) {
    while (*text && !is_blank(*text)) {
        text++;
    }
    return text;
}

/* Reads a line that ends in LF, CRLF, CR or nothing, and returns where it ends in the text. */
static char *read_line(sl_obj_statements *statements, char *end) {
    FILE *file = statements->file;
    const char *limit = statements->text + MAX_STATEMENT_BYTES;
    const char *start = end;
    statements->lines_read++;
    int c = getc_unlocked(file);
    for (; c != EOF && c != '\n' && c != '\r'; c = getc_unlocked(file)) {
        if (c == 0) {
            sl_obj_fail(statements, SL_INVALID, SL_NOT_TEXT);
            break;
        }
        if (end == limit) {
            sl_obj_fail(statements, SL_LIMIT, "the line is longer than %d bytes",
                        MAX_STATEMENT_BYTES);
            break;
        }
        *end++ = (char)c;
    }
    if (c == '\r' && (c = getc_unlocked(file)) != '\n') {
        ungetc(c, file);
    }
    if (c == EOF && ferror(file)) {
        sl_input_report(statements->error, statements->source);
    }
    statements->unreported_bytes += (size_t)(end - start) + 1;
    if (statements->unreported_bytes >= PROGRESS_BYTES || c == EOF) {
        const sl_draft *draft = statements->draft;
        sl_input_progress(&draft->options, draft->path, (uint64_t)ftello(file),
                          statements->file_bytes);
        statements->unreported_bytes = 0;
    }
    *end = 0;
    return end;
}

static bool gives_name(char *statement) {
    size_t length = (size_t)(skip_word(statement) - statement);
    int first = tolower((unsigned char)*statement);
    return length == 1 ? first == 'o' || first == 'g' : strncasecmp(statement, "usemtl", 6) == 0;
}

/* A hash is no comment in the names "Material #25" and "Room#2", nor in "1.#INF", which is how
 * some exporters print a number that is not finite. */
static char *find_comment(char *statement, char *line, char *end) {
    char *hash = strchr(line, '#');
    bool name = hash && gives_name(statement);
    for (; hash; hash = strchr(hash + 1, '#')) {
        if (hash == line ||
            (name ? is_blank(hash[-1]) && !isdigit((unsigned char)hash[1]) : hash[-1] != '.')) {
            return hash;
        }
    }
    return end;
}

/* Returns the start of the statement, which is empty for a blank line or a comment. */
static char *read_statement(sl_obj_statements *statements) {
    statements->line = statements->lines_read + 1;
    char *end = read_line(statements, statements->text);
    char *statement = skip_blanks(statements->text + sl_text_mark_length(statements->text));
    if (statements->line == 1) {
        statements->draft->is_export =
            strncmp(statement, SL_EXPORT_MARK, strlen(SL_EXPORT_MARK)) == 0;
    }
    for (char *line = statement;; end = read_line(statements, line)) {
        end = find_comment(statement, line, end);
        while (end > line && is_blank(end[-1])) {
            end--;
        }
        if (end == line || end[-1] != '\\' || !sl_ok(statements->error)) {
            break;
        }
        end[-1] = ' ';
        line = end;
    }
    while (end > statement && is_blank(end[-1])) {
        end--;
    }
    *end = 0;
    return statement;
}

const char *sl_obj_word(sl_obj_statements *statements) {
    char *word = statements->arguments;
    char *end = skip_word(word);
    statements->arguments = skip_blanks(end);
    *end = 0;
    return *word ? word : NULL;
}

bool sl_obj_next(sl_obj_statements *statements) {
    while (sl_ok(statements->error) && !feof(statements->file)) {
        char *statement = skip_blanks(read_statement(statements));
        statements->arguments = statement;
        statements->keyword = sl_obj_word(statements);
        if (statements->keyword) {
            for (char *c = statement; *c; c++) {
                *c = (char)tolower((unsigned char)*c);
            }
            return sl_ok(statements->error);
        }
    }
    return false;
}
