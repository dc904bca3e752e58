/* A file is a preamble of titles, then a table. The table begins with the first line that, under
 * some separator, is a header or a row of numbers. */
#include "reader.h"

#include <string.h>

enum {
    /* What looks like a row may be a title, if a header follows within this many lines. */
    LOOKAHEAD_LINES = 1000,
};

/* Semicolons come first, since they are what files with decimal commas use. */
static const char separators[] = ";,\t ";

/* What a line holds when it is split on one separator. */
typedef struct survey {
    char separator;
    size_t number_count;
    size_t word_count;
    size_t first_field;
    bool begins_with_number;
} survey;

static survey survey_line(sl_rows *self, const char *line, char separator) {
    sl_fields_start(&self->fields, separator);
    sl_fields_feed(&self->fields, sl_is_comment(line) ? line + strspn(line, " \t#") : line);
    survey found = {.separator = separator};
    for (size_t i = 0; i < sl_fields_count(&self->fields); i++) {
        const char *field = sl_fields_text(&self->fields, i);
        if (*field) {
            bool is_number = sl_is_number_either_way(field);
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
static survey best_survey(sl_rows *self, const char *line) {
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
static bool is_header(sl_rows *self, const char *line) {
    for (const char *separator = separators; *separator; separator++) {
        /* Split on spaces, a sentence that mentions x, y and z would pass for a header. */
        if (*separator == ' ' && strpbrk(line, ",;")) {
            continue;
        }
        survey_line(self, line, *separator);
        if (sl_header_match(&self->fields, &self->format, &self->header)) {
            return true;
        }
    }
    return false;
}

static sl_status next_line(sl_rows *self, char **line, sl_error *error) {
    SL_TRY(sl_lines_next(&self->lines, line, error));
    self->line = self->lines.next.number;
    if (*line && sl_is_fence(*line)) {
        **line = '\0';
    } else if (*line) {
        sl_cut_comment(*line);
    }
    return SL_OK;
}

static sl_status refuse_missing(const sl_rows *self, const char *column, sl_error *error) {
    if (self->format.header_names) {
        return SL_ROWS_FAIL(self, error, "the header has no column '%.100s'", column);
    }
    return SL_ROWS_FAIL(self, error, "the header has no column %s; name the columns %s%s", column,
                        self->column_list,
                        self->format.has_options ? ", or say which they are with --columns" : "");
}

/* Taking a header that we do not understand for a title could swap the axes in silence. */
static sl_status refuse_unknown_header(sl_rows *self, const char *line, char separator,
                                       sl_error *error) {
    survey found = survey_line(self, line, separator);
    sl_header header;
    sl_header_match(&self->fields, &self->format, &header);
    bool fills_columns =
        separator != ' ' && found.word_count >= self->column_count && !sl_is_comment(line);
    if (header.repeated && !header.missing) {
        return SL_ROWS_FAIL(self, error, "the header has two columns named %.100s",
                            header.repeated);
    }
    if (header.missing && (header.found_count >= 2 || fills_columns || self->format.header_names)) {
        return refuse_missing(self, header.missing, error);
    }
    return SL_OK;
}

static bool looks_like_row(const sl_rows *self, survey found) {
    bool fills_columns = found.separator != ' ' && found.number_count > 0 &&
                         found.number_count + found.word_count >= self->column_count;
    return fills_columns || found.number_count > found.word_count ||
           (found.begins_with_number && found.number_count == found.word_count);
}

/* What comes before the table, when no header has been found. */
typedef struct preamble {
    bool has_title, has_row;
    sl_line_place last_title, first_row;
    survey table; /* Of the first row. */
} preamble;

static sl_status find_header(sl_rows *self, preamble *before, sl_error *error) {
    while (!before->has_row || self->line < before->first_row.number + LOOKAHEAD_LINES) {
        sl_line_place place = self->lines.next;
        char *line = NULL;
        if (place.offset > SL_LINE_BYTES) {
            return before->has_row ? SL_OK
                                   : SL_ROWS_FAIL(self, error, "no row comes in the first %d MiB",
                                                  SL_LINE_BYTES >> 20);
        }
        SL_TRY(next_line(self, &line, error));
        if (!line) {
            break;
        }
        survey found = best_survey(self, line);
        bool commented = sl_is_comment(line);
        bool has_words = found.word_count >= self->column_count - 1;
        if ((has_words || self->format.header_names) && is_header(self, line)) {
            self->has_header = true;
            break;
        }
        /* A damaged row counts as the first row and not as a title, unless a header follows it. */
        if (!before->has_row && !commented && looks_like_row(self, found)) {
            before->has_row = true;
            before->first_row = place;
            before->table = found;
        } else if (!before->has_row && found.word_count > 0) {
            before->has_title = true;
            before->last_title = place;
        }
        if (!commented && found.word_count == 0 && found.number_count >= self->column_count) {
            break;
        }
    }
    return SL_OK;
}

static sl_status check_title(sl_rows *self, const preamble *before, sl_error *error) {
    char *title = NULL;
    self->lines.next = before->last_title;
    SL_TRY(next_line(self, &title, error));
    if (before->has_row) {
        return refuse_unknown_header(self, title, before->table.separator, error);
    }
    return sl_is_comment(title) ? SL_OK
                                : SL_ROWS_FAIL(self, error, "expected a row of %zu numbers, %s",
                                               self->column_count, self->column_list);
}

static void place_columns_in_order(sl_rows *self, survey table) {
    /* An empty column on the left is skipped, but only where the numbers then fill the row. */
    bool by_spaces = table.separator == '\t' || table.separator == ' ';
    size_t skipped = !by_spaces && table.number_count >= self->column_count ? table.first_field : 0;
    for (size_t column = 0; column < SL_MOST_ROW_COLUMNS; column++) {
        self->header.places[column] = column < self->column_count ? skipped + column : SL_ABSENT;
    }
    self->header.field_count = skipped + self->column_count;
    sl_fields_start(&self->fields, (char)(by_spaces ? ' ' : table.separator));
}

sl_status sl_rows_find_table(sl_rows *self, sl_error *error) {
    preamble before = {.table.separator = ','};
    self->lines.holds = true;
    SL_TRY(find_header(self, &before, error));
    if (!self->has_header) {
        sl_line_place first_row = before.has_row ? before.first_row : self->lines.next;
        SL_TRY(before.has_title ? check_title(self, &before, error) : SL_OK);
        if (before.has_row && self->format.header_names) {
            self->line = first_row.number + 1;
            return SL_ROWS_FAIL(self, error, "%s", "--columns needs a header before this row");
        }
        self->lines.next = first_row;
        place_columns_in_order(self, before.table);
    }
    self->lines.holds = false;
    return SL_OK;
}
