#include "lines.h"

#include "fail.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    READ_BYTES = 64 << 10
};

static sl_status read_more(sl_lines *self, sl_error *error) {
    if (!self->holds && self->next.offset > 0) {
        self->text.count -= self->next.offset;
        memmove(self->text.items, self->text.items + self->next.offset, self->text.count);
        self->next.offset = 0;
    }
    if (!SL_RESERVE(self->text, self->text.count + READ_BYTES + 1)) {
        return SL_FAIL_MEMORY(error);
    }
    char *room = self->text.items + self->text.count;
    size_t size = fread(room, 1, READ_BYTES, self->stream);
    room[size] = '\0';
    self->text.count += size;
    self->ended = size < READ_BYTES;
    if (ferror(self->stream)) {
        return SL_FAIL(error, SL_IO, "cannot read %s: %s", self->name, strerror(errno));
    }
    if (strlen(room) < size) {
        return SL_FAIL(error, SL_INVALID,
                       "%s holds NUL bytes, as UTF-16 and binary files do; save it as UTF-8 text",
                       self->name);
    }
    return SL_OK;
}

/* Reads until the next line and the byte after its first ending are there. */
static sl_status measure_line(sl_lines *self, size_t *length, sl_error *error) {
    SL_TRY(self->text.items ? SL_OK : read_more(self, error));
    for (*length = 0;;) {
        *length += strcspn(self->text.items + self->next.offset + *length, "\r\n");
        if (*length > SL_LINE_BYTES) {
            return SL_FAIL(error, SL_LIMIT, "%.200s:%zu: the line passes the limit of %d MiB",
                           self->name, self->next.number + 1, SL_LINE_BYTES >> 20);
        }
        if (self->ended || self->next.offset + *length + 1 < self->text.count) {
            return SL_OK;
        }
        SL_TRY(read_more(self, error));
    }
}

sl_status sl_lines_next(sl_lines *lines, char **line, sl_error *error) {
    size_t length = 0;
    *line = NULL;
    SL_TRY(measure_line(lines, &length, error));
    if (lines->next.offset == lines->text.count) {
        return SL_OK;
    }
    if (!SL_RESERVE(lines->line, length + 1)) {
        return SL_FAIL_MEMORY(error);
    }
    const char *start = lines->text.items + lines->next.offset;
    const char *end = start + length;
    lines->next.offset += length + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
    lines->next.number++;
    *line = memcpy(lines->line.items, start, length);
    (*line)[length] = '\0';
    *line += strncmp(*line, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    return SL_OK;
}

void sl_lines_free(sl_lines *lines) {
    free(lines->text.items);
    free(lines->line.items);
}
