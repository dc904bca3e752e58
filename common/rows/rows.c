/* The table. From its first row on, every line must be a row, a comment or blank. */
#include "reader.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *sl_rows_file(const sl_rows *rows) {
    return rows->lines.name;
}

size_t sl_rows_line(const sl_rows *rows) {
    return rows->line;
}

size_t sl_rows_header_changes(const sl_rows *rows) {
    return rows->header_changes;
}

size_t sl_rows_width(const sl_rows *rows) {
    return rows->name_count;
}

const char *sl_rows_name(const sl_rows *rows, size_t index) {
    return rows->names[index];
}

const char *sl_rows_cell(const sl_rows *rows, size_t index) {
    return sl_fields_text(&rows->fields, rows->has_header ? index : rows->header.places[index]);
}

size_t sl_rows_column_at(const sl_rows *rows, size_t index) {
    size_t count = rows->column_count;
    for (const char *const *more = rows->format.optional; more && *more; more++) {
        count++;
    }
    for (size_t column = 0; rows->has_header && column < count; column++) {
        if (rows->header.places[column] == index) {
            return column;
        }
    }
    return rows->has_header ? SIZE_MAX : index;
}

char sl_rows_separator(const sl_rows *rows) {
    return rows->fields.separator;
}

bool sl_rows_has(const sl_rows *rows, size_t column) {
    return rows->header.places[column] != SL_ABSENT;
}

const char *sl_rows_field(const sl_rows *rows, size_t column) {
    size_t place = rows->header.places[column];
    return place == SL_ABSENT ? NULL : sl_fields_text(&rows->fields, place);
}

/* Numbers. */

static sl_status refuse_number(const sl_rows *self, size_t column, const char *field,
                               sl_error *error) {
    const sl_row_format *format = &self->format;
    bool is_optional = column >= self->column_count;
    const char *names = is_optional            ? format->optional[column - self->column_count]
                        : format->header_names ? format->header_names[column]
                                               : format->columns[column];
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(names, "|"), names);
    if (!*field) {
        return SL_ROWS_FAIL(self, error, "%s is missing%s%s", name,
                            is_optional ? "" : "; a row has ",
                            is_optional ? "" : self->column_list);
    }
    if (!sl_is_number_either_way(field)) {
        return SL_ROWS_FAIL(self, error, "%s is '%.60s', which is not a number", name, field);
    }
    return SL_ROWS_FAIL(
        self, error, "%s is '%.60s', which is ambiguous: %s", name, field,
        format->decimal_comma ? "with --decimal-comma, a point could mark thousands"
        : format->has_options
            ? "pass --decimal-comma if that is a decimal comma, or remove it if it marks thousands"
            : "write a decimal point, and nothing between thousands");
}

sl_status sl_rows_number(const sl_rows *rows, size_t column, float *value, sl_error *error) {
    const char *field = sl_fields_text(&rows->fields, rows->header.places[column]);
    return sl_parse_cell(field, rows->format.decimal_comma, value)
               ? SL_OK
               : refuse_number(rows, column, field, error);
}

sl_status sl_rows_precise_number(const sl_rows *rows, size_t column, double *value,
                                 sl_error *error) {
    const char *field = sl_fields_text(&rows->fields, rows->header.places[column]);
    return sl_parse_precise_cell(field, rows->format.decimal_comma, value)
               ? SL_OK
               : refuse_number(rows, column, field, error);
}

static sl_status read_numbers(const sl_rows *self, float *numbers, sl_error *error) {
    const sl_fields *fields = &self->fields;
    size_t field_count = sl_fields_count(fields);
    if (field_count > self->header.field_count) {
        return SL_ROWS_FAIL(
            self, error, "the row has %zu fields, but %s %zu (%s)%s", field_count,
            self->has_header ? "the header has" : "needs",
            self->has_header ? self->header.field_count : self->column_count, self->column_list,
            fields->separator == ','
                ? "; decimal commas are ambiguous unless semicolons separate the fields"
                : "");
    }
    for (size_t i = 0; !self->has_header && i < self->header.places[0]; i++) {
        if (*sl_fields_text(fields, i)) {
            return SL_ROWS_FAIL(self, error,
                                "'%.60s' is in a column that the first row leaves empty",
                                sl_fields_text(fields, i));
        }
    }
    for (size_t column = 0; column < self->column_count; column++) {
        SL_TRY(sl_rows_number(self, column, &numbers[column], error));
    }
    return SL_OK;
}

/* Records. */

static bool holds_number(const sl_rows *self, size_t place) {
    size_t column = 0;
    while (column < self->column_count && self->header.places[column] != place) {
        column++;
    }
    return column < self->column_count;
}

static bool is_skipped(const sl_rows *self, const char *line) {
    if (!sl_is_comment(line)) {
        return sl_is_fence(line);
    }
    /* Under a header whose first column is a label, #7 is a label too. */
    char separator = self->fields.separator;
    return !self->has_header || separator == ' ' || holds_number(self, 0) ||
           !strchr(line, separator);
}

/* Splits the next record that is not blank. A quoted field may make it several lines long. */
static sl_status read_record(sl_rows *self, bool *found, sl_error *error) {
    sl_fields *fields = &self->fields;
    for (*found = false; !*found;) {
        char *line = NULL;
        SL_TRY(sl_lines_next(&self->lines, &line, error));
        self->line = self->lines.next.number;
        if (!line) {
            return SL_OK;
        }
        if (is_skipped(self, line)) {
            continue;
        }
        if (!self->format.keeps_text || holds_number(self, self->header.field_count - 1)) {
            sl_cut_comment(line);
        }
        for (size_t bytes = 0; !sl_fields_feed(fields, line); bytes += strlen(line) + 1) {
            SL_TRY(sl_lines_next(&self->lines, &line, error));
            if (!line || bytes > SL_LINE_BYTES) {
                return SL_ROWS_FAIL(self, error, "a quotation mark is %s",
                                    line ? "not closed within the limit on a row" : "never closed");
            }
        }
        if (fields->out_of_memory) {
            return SL_FAIL_MEMORY(error);
        }
        *found = sl_fields_count(fields) > 0;
    }
    return SL_OK;
}

/* Headers. */

static sl_status check_header(const sl_rows *self, sl_error *error) {
    const char *repeated = self->header.repeated_optional;
    return repeated ? SL_ROWS_FAIL(self, error, "the header has two columns for %.*s",
                                   (int)strcspn(repeated, "|"), repeated)
                    : SL_OK;
}

static const char *const *shown_names(const sl_row_format *format) {
    return format->header_names ? format->header_names : format->columns;
}

static sl_status take_names(sl_rows *self, sl_error *error) {
    self->name_count = self->has_header ? self->header.field_count : self->column_count;
    self->names = sl_pool_allocate(&self->pool, self->name_count, sizeof *self->names);
    bool stored = self->names && !self->fields.out_of_memory;
    for (size_t i = 0; stored && i < self->name_count; i++) {
        self->names[i] = sl_pool_format(&self->pool, "%s",
                                        self->has_header ? sl_fields_text(&self->fields, i)
                                                         : shown_names(&self->format)[i]);
        stored = self->names[i] != NULL;
    }
    return stored ? SL_OK : SL_FAIL_MEMORY(error);
}

/* Files that were joined repeat their header. */
static sl_status take_another_header(sl_rows *self, const sl_header *header, sl_error *error) {
    bool is_same = header->field_count == self->name_count;
    for (size_t i = 0; is_same && i < self->name_count; i++) {
        is_same = strcasecmp(sl_fields_text(&self->fields, i), self->names[i]) == 0;
    }
    if (self->format.keeps_text && !is_same) {
        return SL_ROWS_FAIL(self, error, "%s",
                            "this header differs from the first, so the columns cannot be kept");
    }
    self->header = *header;
    self->has_header = true;
    if (!is_same) {
        self->header_changes++;
        sl_pool_free(&self->pool);
        SL_TRY(take_names(self, error));
    }
    return check_header(self, error);
}

sl_status sl_rows_next(sl_rows *rows, float *numbers, bool *found, sl_error *error) {
    for (;;) {
        SL_TRY(read_record(rows, found, error));
        sl_error problem;
        if (!*found || read_numbers(rows, numbers, &problem) == SL_OK) {
            return SL_OK;
        }
        sl_header header;
        if (!sl_header_match(&rows->fields, &rows->format, &header)) {
            return SL_FAIL(error, problem.status, "%s", problem.message);
        }
        SL_TRY(take_another_header(rows, &header, error));
    }
}

static sl_status begin_table(sl_rows *self, sl_error *error) {
    const sl_row_format *format = &self->format;
    const char *const *shown = shown_names(format);
    for (; format->columns[self->column_count]; self->column_count++) {
        size_t used = strlen(self->column_list);
        snprintf(self->column_list + used, sizeof self->column_list - used, "%s%s", used ? "," : "",
                 shown[self->column_count]);
    }
    SL_TRY(sl_rows_find_table(self, error));
    SL_TRY(take_names(self, error));
    return self->has_header ? check_header(self, error) : SL_OK;
}

sl_status sl_rows_open(FILE *stream, const char *name, const sl_row_format *format, sl_rows **rows,
                       sl_error *error) {
    *rows = malloc(sizeof **rows);
    if (!*rows) {
        return SL_FAIL_MEMORY(error);
    }
    **rows = (sl_rows){.format = *format, .lines = {.stream = stream, .name = name}};
    sl_status status = begin_table(*rows, error);
    if (status != SL_OK) {
        sl_rows_close(*rows);
        *rows = NULL;
    }
    return status;
}

void sl_rows_close(sl_rows *rows) {
    if (rows) {
        sl_lines_free(&rows->lines);
        sl_fields_free(&rows->fields);
        sl_pool_free(&rows->pool);
        free(rows);
    }
}
