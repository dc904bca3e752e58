/* A file is a preamble of titles, then a table. The table begins with the first line that, under
 * some separator, is a header or a row of numbers. From there on every line must be a row. */
#include "rows.h"

#include "fail.h"
#include "header.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    READ_BYTES = 64 << 10,
    NUMBER_BYTES = 400, /* Holds the largest double, written out in full. */
    LIST_BYTES = 128,
};

/* Semicolons come first, since they are what files with decimal commas use. */
static const char separators[] = ";,\t ";

typedef struct reader {
    const char *name;
    const cli_row_format *format;
    size_t column_count;
    char column_list[LIST_BYTES];
    sl_error *error;

    sl_buffer text;
    SL_ARRAY(char *) lines;
    cli_fields fields;
    bool has_header;
    cli_header header; /* With no header, it holds the places of the first row's numbers. */
} reader;

/* `line` counts from 0. */
#define FAIL_AT(self, line, format, ...)                                                           \
    SL_FAIL((self)->error, SL_INVALID, "%.200s:%zu: " format, (self)->name, (size_t)(line) + 1,    \
            __VA_ARGS__)

/* A comment is a # that follows a digit and a space, outside quotes. Any other # may be part of a
 * label, as in "door #3". */
static void cut_comment_after_data(char *line) {
    for (char *mark = line; *(mark += strcspn(mark, "#\"")) == '#'; mark++) {
        char *end = mark;
        while (end > line && isblank((unsigned char)end[-1])) {
            end--;
        }
        if (end > line && end < mark && isdigit((unsigned char)end[-1]) && mark[1] == ' ') {
            *end = '\0';
            return;
        }
    }
}

static sl_status read_lines(reader *self, FILE *stream) {
    sl_buffer *text = &self->text;
    for (size_t size = 1; size > 0; text->end += size) {
        if (!sl_buffer_reserve(text, READ_BYTES)) {
            return SL_FAIL_MEMORY(self->error);
        }
        size = fread(text->block + text->end, 1, READ_BYTES, stream);
    }
    if (ferror(stream)) {
        return SL_FAIL(self->error, SL_IO, "cannot read %s: %s", self->name, strerror(errno));
    }
    if (memchr(text->block, '\0', text->end)) {
        return SL_FAIL(self->error, SL_INVALID,
                       "%s holds NUL bytes, as UTF-16 and binary files do; save it as UTF-8 text",
                       self->name);
    }
    text->block[text->end] = '\0';
    for (char *line = (char *)text->block; *line;) {
        static const char byte_order_mark[] = "\xEF\xBB\xBF";
        line += strncmp(line, byte_order_mark, 3) == 0 ? 3 : 0;
        if (!SL_PUSH(self->lines, line)) {
            return SL_FAIL_MEMORY(self->error);
        }
        char *end = line + strcspn(line, "\r\n");
        char *next = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
        *end = '\0';
        cut_comment_after_data(line);
        if (strncmp(line, "```", 3) == 0) {
            *line = '\0'; /* A fence, around rows pasted from a chat or a page. */
        }
        line = next;
    }
    return SL_OK;
}

static bool parse_number(const char *field, bool decimal_comma, float *value) {
    static const char minus_sign[] = "\xE2\x88\x92";
    char text[NUMBER_BYTES];
    bool has_minus_sign = strncmp(field, minus_sign, 3) == 0;
    if (has_minus_sign || decimal_comma) {
        int length = snprintf(text, sizeof text, "%s%s", has_minus_sign ? "-" : "",
                              field + (has_minus_sign ? 3 : 0));
        if (length >= NUMBER_BYTES || (decimal_comma && strchr(text, '.'))) {
            return false;
        }
        char *comma = decimal_comma ? strchr(text, ',') : NULL;
        if (comma && isdigit((unsigned char)comma[1])) {
            *comma = '.';
        }
        field = text;
    }
    char *end = NULL;
    *value = strtof(field, &end);
    return end != field && !*end;
}

static bool is_number_either_way(const char *field) {
    float value = 0;
    return parse_number(field, false, &value) || parse_number(field, true, &value);
}

static bool is_comment(const char *line) {
    line += strspn(line, " \t");
    /* A spreadsheet's #N/A, #VALUE! or #NAME? is a bad cell, and must not hide its row. */
    const char *after_capitals = line + strspn(line, "#ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    bool is_bad_cell =
        strncmp(line, "#N/A", 4) == 0 ||
        (after_capitals > line + 3 && *after_capitals && strchr("!?", *after_capitals));
    return *line == '#' && !is_bad_cell;
}

/* The preamble. */

/* What a line holds when it is split on one separator. */
typedef struct survey {
    char separator;
    size_t number_count;
    size_t word_count;
    size_t first_field;
    bool begins_with_number;
} survey;

static survey survey_line(reader *self, size_t line, char separator) {
    cli_fields_start(&self->fields, separator);
    const char *text = self->lines.items[line];
    cli_fields_feed(&self->fields, is_comment(text) ? text + strspn(text, " \t#") : text);
    survey found = {.separator = separator};
    for (size_t i = 0; i < cli_fields_count(&self->fields); i++) {
        const char *field = cli_field(&self->fields, i);
        if (*field) {
            bool is_number = is_number_either_way(field);
            if (found.number_count + found.word_count == 0) {
                found.first_field = i;
                found.begins_with_number = is_number;
            }
            found.number_count += is_number;
            found.word_count += !is_number;
        }
    }
    return found;
}

/* The split that finds the most numbers, or failing that the first that finds several fields. */
static survey best_survey(reader *self, size_t line) {
    survey best = survey_line(self, line, separators[0]);
    for (const char *separator = separators + 1; *separator; separator++) {
        survey next = survey_line(self, line, *separator);
        bool is_row = best.word_count == 0 && best.number_count == self->column_count;
        if (!is_row && (next.number_count > best.number_count ||
                        (best.number_count == 0 && best.word_count < 2))) {
            best = next;
        }
    }
    return best;
}

/* Leaves the fields split, and the header filled, by the separator that matched. */
static bool is_header(reader *self, size_t line) {
    for (const char *separator = separators; *separator; separator++) {
        /* Split on spaces, a sentence that mentions x, y and z would pass for a header. */
        if (*separator == ' ' && strpbrk(self->lines.items[line], ",;")) {
            continue;
        }
        survey_line(self, line, *separator);
        if (cli_header_match(&self->fields, self->format->columns, self->column_count,
                             &self->header)) {
            return true;
        }
    }
    return false;
}

/* Taking a header that we do not understand for a title could swap the axes in silence. */
static sl_status refuse_unknown_header(reader *self, size_t line, char separator) {
    survey found = survey_line(self, line, separator);
    cli_header header;
    cli_header_match(&self->fields, self->format->columns, self->column_count, &header);
    bool fills_columns = separator != ' ' && found.word_count >= self->column_count &&
                         !is_comment(self->lines.items[line]);
    if (header.repeated && !header.missing) {
        return FAIL_AT(self, line, "the header has two columns named %s", header.repeated);
    }
    if (header.missing && (header.found_count >= 2 || fills_columns)) {
        return FAIL_AT(self, line, "the header has no column %s; name the columns %s",
                       header.missing, self->column_list);
    }
    return SL_OK;
}

static bool looks_like_row(const reader *self, survey found) {
    bool fills_columns = found.separator != ' ' && found.number_count > 0 &&
                         found.number_count + found.word_count >= self->column_count;
    return fills_columns || found.number_count > found.word_count ||
           (found.begins_with_number && found.number_count == found.word_count);
}

/* Gives the line of the first row, with the fields started on its separator. */
static sl_status find_table(reader *self, size_t *first_row) {
    const size_t none = self->lines.count;
    size_t last_title = none;
    survey table = {0};
    *first_row = none;
    for (size_t line = 0; line < self->lines.count; line++) {
        survey found = best_survey(self, line);
        bool commented = is_comment(self->lines.items[line]);
        if (found.word_count >= self->column_count - 1 && is_header(self, line)) {
            self->has_header = true;
            *first_row = line + 1;
            return SL_OK;
        }
        /* A damaged row counts as the first row and not as a title, unless a header follows it. */
        if (*first_row == none && !commented && looks_like_row(self, found)) {
            *first_row = line;
            table = found;
        } else if (*first_row == none && found.word_count > 0) {
            last_title = line;
        }
        if (!commented && found.word_count == 0 && found.number_count >= self->column_count) {
            break;
        }
    }
    if (*first_row == none) {
        bool has_text = last_title != none && !is_comment(self->lines.items[last_title]);
        return has_text ? FAIL_AT(self, last_title, "expected a row of %zu numbers, %s",
                                  self->column_count, self->column_list)
                        : SL_OK;
    }
    if (last_title != none) {
        SL_TRY(refuse_unknown_header(self, last_title, table.separator));
    }
    /* An empty column on the left is skipped, but only where the numbers then fill the row. */
    size_t skipped = table.number_count >= self->column_count ? table.first_field : 0;
    bool by_spaces = table.separator == '\t' || table.separator == ' ';
    for (size_t column = 0; column < self->column_count; column++) {
        self->header.places[column] = by_spaces ? column : skipped + column;
    }
    self->header.field_count = self->header.places[self->column_count - 1] + 1;
    cli_fields_start(&self->fields, (char)(by_spaces ? ' ' : table.separator));
    return SL_OK;
}

/* The table. */

static sl_status refuse_field(const reader *self, size_t line, const char *column,
                              const char *field) {
    if (!*field) {
        return FAIL_AT(self, line, "%s is missing; a row has %s", column, self->column_list);
    }
    if (!is_number_either_way(field)) {
        return FAIL_AT(self, line, "%s is '%.60s', which is not a number", column, field);
    }
    if (self->format->decimal_comma) {
        return FAIL_AT(self, line,
                       "%s is '%.60s', which is ambiguous: with --decimal-comma, a point could "
                       "mark thousands",
                       column, field);
    }
    return FAIL_AT(self, line,
                   "%s is '%.60s', which is ambiguous: pass --decimal-comma if that is a decimal "
                   "comma, or remove it if it marks thousands",
                   column, field);
}

bool cli_parse_id(const char *text, uint64_t *id) {
    char *end = NULL;
    errno = 0;
    *id = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && !*end && errno == 0;
}

bool cli_parse_team(const char *text, int32_t *team) {
    uint64_t number = 0;
    bool is_number = cli_parse_id(text, &number) && number <= INT32_MAX;
    *team = is_number ? (int32_t)number : SL_NONE;
    return is_number || !*text || strcmp(text, "-1") == 0 || strcmp(text, "none") == 0;
}

static sl_status read_id(reader *self, size_t line) {
    const char *field = cli_field(&self->fields, self->header.places[0]);
    uint64_t id = 0;
    if (!cli_parse_id(field, &id)) {
        return FAIL_AT(self, line, "%s is '%.60s', but must be digits alone, below 2^64",
                       self->format->columns[0], field);
    }
    return SL_PUSH(*self->format->ids, id) ? SL_OK : SL_FAIL_MEMORY(self->error);
}

static sl_status read_velocity(reader *self, size_t line, cli_motion *motion) {
    const size_t *places = self->header.motion_places;
    bool given = self->has_header &&
                 (places[0] != CLI_ABSENT || places[1] != CLI_ABSENT || places[2] != CLI_ABSENT);
    for (size_t axis = 0; axis < 3; axis++) {
        float value = 0;
        const char *field = given ? cli_field(&self->fields, places[axis]) : NULL;
        if (field && !*field) {
            return FAIL_AT(self, line, "%s is missing; a velocity has vx, vy and vz",
                           cli_motion_columns[axis]);
        }
        if (field && !parse_number(field, self->format->decimal_comma, &value)) {
            return refuse_field(self, line, cli_motion_columns[axis], field);
        }
        if (!SL_PUSH(motion->velocities, value)) {
            return SL_FAIL_MEMORY(self->error);
        }
    }
    motion->has_velocities |= given;
    return SL_OK;
}

static sl_status read_team(reader *self, size_t line, cli_motion *motion) {
    size_t place = self->has_header ? self->header.motion_places[CLI_TEAM_COLUMN] : CLI_ABSENT;
    const char *field = cli_field(&self->fields, place);
    int32_t team = SL_NONE;
    if (!cli_parse_team(field, &team)) {
        return FAIL_AT(self, line, "team is '%.60s', but must be a whole number from 0, or empty",
                       field);
    }
    motion->has_teams |= place != CLI_ABSENT;
    return SL_PUSH(motion->teams, team) ? SL_OK : SL_FAIL_MEMORY(self->error);
}

static sl_status read_motion(reader *self, size_t line, cli_motion *motion) {
    if (self->has_header && self->header.repeats_motion) {
        return FAIL_AT(self, line, "%s", "the header has two columns for vx, vy, vz or team");
    }
    SL_TRY(read_velocity(self, line, motion));
    return read_team(self, line, motion);
}

static sl_status read_row(reader *self, size_t line, cli_numbers *numbers) {
    const cli_fields *fields = &self->fields;
    size_t field_count = cli_fields_count(fields);
    if (field_count > self->header.field_count) {
        return FAIL_AT(self, line, "the row has %zu fields, but %s %zu (%s)%s", field_count,
                       self->has_header ? "the header has" : "needs",
                       self->has_header ? self->header.field_count : self->column_count,
                       self->column_list,
                       fields->separator == ','
                           ? "; decimal commas are ambiguous unless semicolons separate the fields"
                           : "");
    }
    for (size_t i = 0; !self->has_header && i < self->header.places[0]; i++) {
        if (*cli_field(fields, i)) {
            return FAIL_AT(self, line, "'%.60s' is in a column that the first row leaves empty",
                           cli_field(fields, i));
        }
    }
    if (!SL_RESERVE(*numbers, numbers->count + self->column_count)) {
        return SL_FAIL_MEMORY(self->error);
    }
    for (size_t column = 0; column < self->column_count; column++) {
        const char *field = cli_field(fields, self->header.places[column]);
        if (!parse_number(field, self->format->decimal_comma,
                          &numbers->items[numbers->count + column])) {
            return refuse_field(self, line, self->format->columns[column], field);
        }
    }
    if (self->format->ids) {
        SL_TRY(read_id(self, line));
    }
    if (self->format->motion) {
        SL_TRY(read_motion(self, line, self->format->motion));
    }
    numbers->count += self->column_count;
    return SL_OK;
}

static sl_status read_table(reader *self, size_t line, cli_numbers *numbers) {
    cli_fields *fields = &self->fields;
    for (; line < self->lines.count; line++) {
        size_t start = line;
        bool commented = is_comment(self->lines.items[line]);
        /* Under a header whose first column is a label, #7 is a label too. */
        bool may_be_label = self->has_header && fields->separator != ' ';
        for (size_t column = 0; column < self->column_count; column++) {
            may_be_label &= self->header.places[column] != 0;
        }
        if (commented && !(may_be_label && strchr(self->lines.items[line], fields->separator))) {
            continue;
        }
        while (!cli_fields_feed(fields, self->lines.items[line])) {
            if (++line == self->lines.count) {
                return FAIL_AT(self, start, "%s", "a quotation mark is never closed");
            }
        }
        sl_status status = cli_fields_count(fields) ? read_row(self, start, numbers) : SL_OK;
        cli_header again;
        if (status == SL_INVALID &&
            cli_header_match(fields, self->format->columns, self->column_count, &again)) {
            /* Files that were joined repeat their header. */
            self->header = again;
            self->has_header = true;
        } else if (status != SL_OK) {
            return status;
        }
    }
    return SL_OK;
}

sl_status cli_rows_read(FILE *stream, const char *name, const cli_row_format *format,
                        cli_numbers *numbers, sl_error *error) {
    reader self = {.name = name, .format = format, .error = error};
    for (const char *const *column = format->columns; *column; column++) {
        size_t used = strlen(self.column_list);
        snprintf(self.column_list + used, LIST_BYTES - used, "%s%s", used ? "," : "", *column);
        self.column_count++;
    }
    size_t first_row = 0;
    sl_status status = read_lines(&self, stream);
    if (status == SL_OK) {
        status = find_table(&self, &first_row);
    }
    if (status == SL_OK) {
        status = read_table(&self, first_row, numbers);
    }
    if (self.fields.out_of_memory) {
        status = SL_FAIL_MEMORY(error);
    }
    cli_fields_free(&self.fields);
    free(self.lines.items);
    sl_buffer_free(&self.text);
    return status;
}
