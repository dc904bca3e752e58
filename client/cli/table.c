#include "table.h"

#include "fail.h"
#include "text.h"

#include <assert.h>
#include <csv.h>
#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <uniwidth.h>

void cli_table_columns(cli_table *table, const char *names) {
    while (*names) {
        assert(table->column_count < CLI_MOST_COLUMNS);
        cli_column *column = &table->columns[table->column_count++];
        column->width = strcspn(names, ",");
        snprintf(column->name, sizeof column->name, "%.*s", (int)column->width, names);
        names += column->width + (names[column->width] == ',');
    }
}

static size_t display_width(const char *text) {
    return (size_t)u8_strwidth((const uint8_t *)text, "UTF-8");
}

static void write_csv_header(const cli_table *table) {
    for (size_t i = 0; i < table->column_count; i++) {
        fprintf(table->stream, "%s%c", table->columns[i].name,
                i + 1 < table->column_count ? ',' : '\n');
    }
}

/* Writes what comes before the next cell. Nothing is written earlier, so that a command that
 * fails prints no header. */
static cli_column *begin_cell(cli_table *table) {
    size_t position = table->cell_count % table->column_count;
    bool first = table->cell_count++ == 0;
    if (table->format == CLI_CSV && first) {
        write_csv_header(table);
    } else if (table->format == CLI_CSV) {
        putc(position ? ',' : '\n', table->stream);
    } else if (table->format == CLI_JSON) {
        const char *row_start = first ? "[\n  {" : "},\n  {";
        fprintf(table->stream, "%s\"%s\": ", position ? ", " : row_start,
                table->columns[position].name);
    }
    return &table->columns[position];
}

static void put_verbatim(cli_table *table, const char *text, bool numeric) {
    cli_column *column = begin_cell(table);
    if (table->format != CLI_TABLE) {
        fputs(text, table->stream);
        return;
    }
    size_t width = display_width(text);
    column->width = width > column->width ? width : column->width;
    column->numeric |= numeric;
    table->out_of_memory |= !sl_buffer_append(&table->held, text, strlen(text) + 1);
}

void cli_put_nothing(cli_table *table, size_t cell_count) {
    for (size_t i = 0; i < cell_count; i++) {
        put_verbatim(table, table->format == CLI_JSON ? "null" : "", false);
    }
}

void cli_put_integer(cli_table *table, int64_t value) {
    char text[CLI_NUMBER_BYTES];
    snprintf(text, sizeof text, "%" PRId64, value);
    put_verbatim(table, text, true);
}

void cli_put_id(cli_table *table, uint64_t id) {
    char text[CLI_NUMBER_BYTES];
    snprintf(text, sizeof text, "%" PRIu64, id);
    put_verbatim(table, text, true);
}

void cli_put_hash(cli_table *table, uint64_t hash) {
    char text[CLI_NUMBER_BYTES];
    snprintf(text, sizeof text, "0x%016" PRIx64, hash);
    cli_put_text(table, text);
}

void cli_put_index(cli_table *table, int32_t index) {
    if (index == SL_NONE) {
        cli_put_nothing(table, 1);
    } else {
        cli_put_integer(table, index);
    }
}

void cli_format_float(char text[CLI_NUMBER_BYTES], float value) {
    /* %g drops trailing zeros, so starting at six digits loses nothing. From a million up it would
     * use an exponent, and people would rather read every digit. */
    int digits = fabsf(value) < 1e6F || fabsf(value) >= 1e9F ? FLT_DIG : FLT_DECIMAL_DIG;
    do {
        snprintf(text, CLI_NUMBER_BYTES, "%.*g", digits, (double)value);
    } while (digits++ < FLT_DECIMAL_DIG && strtof(text, NULL) != value);
}

void cli_put_floats(cli_table *table, const float *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (isnan(values[i]) || (isinf(values[i]) && table->format == CLI_JSON)) {
            cli_put_nothing(table, 1);
        } else {
            char text[CLI_NUMBER_BYTES];
            cli_format_float(text, values[i]);
            put_verbatim(table, text, true);
        }
    }
}

static void put_json_text(cli_table *table, const char *text) {
    json_t *string = json_string(text);
    char *quoted = json_dumps(string, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
    begin_cell(table);
    table->out_of_memory |= !quoted;
    for (const char *next = quoted; next && *next; next++) {
        /* DEL is the one control character that JSON lets through. */
        if (*next == '\x7f') {
            fputs("\\u007f", table->stream);
        } else {
            putc(*next, table->stream);
        }
    }
    free(quoted);
    json_decref(string);
}

/* `text` has room for one more byte. */
static void put_csv_text(cli_table *table, char *text) {
    /* Spreadsheets would run these as formulas, and take an apostrophe to mean plain text. */
    char first = text[strspn(text, " ")];
    if (first && strchr("=+-@", first)) {
        memmove(text + 1, text, strlen(text) + 1);
        text[0] = '\'';
    }
    begin_cell(table);
    if (strpbrk(text, ",;\"")) {
        csv_fwrite(table->stream, text, strlen(text));
    } else {
        fputs(text, table->stream);
    }
}

void cli_put_text(cli_table *table, const char *text) {
    if (!text) {
        cli_put_nothing(table, 1);
        return;
    }
    if (table->format == CLI_JSON && sl_text_is_valid(text)) {
        put_json_text(table, text);
        return;
    }
    char *printable = sl_text_printable(text);
    char *roomy = printable ? realloc(printable, strlen(printable) + 2) : NULL;
    if (!roomy) {
        table->out_of_memory = true;
        free(printable);
    } else if (table->format == CLI_JSON) {
        put_json_text(table, roomy);
    } else if (table->format == CLI_CSV) {
        put_csv_text(table, roomy);
    } else {
        put_verbatim(table, roomy, false);
    }
    free(roomy);
}

/* Padding is written only when a cell follows it, so that no line ends in spaces. */
static void write_aligned(const cli_table *table, size_t position, const char *text,
                          size_t *owed_spaces) {
    const cli_column *column = &table->columns[position];
    size_t padding = column->width - display_width(text);
    if (*text) {
        fprintf(table->stream, "%*s%s", (int)(*owed_spaces + (column->numeric ? padding : 0)), "",
                text);
        *owed_spaces = column->numeric ? 2 : 2 + padding;
    } else {
        *owed_spaces += 2 + padding;
    }
    if (position + 1 == table->column_count) {
        putc('\n', table->stream);
        *owed_spaces = 0;
    }
}

static void write_held(const cli_table *table) {
    size_t owed_spaces = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        write_aligned(table, i, table->columns[i].name, &owed_spaces);
    }
    const char *text = (const char *)sl_buffer_front(&table->held);
    for (size_t i = 0; text && table->column_count && i < table->cell_count; i++) {
        write_aligned(table, i % table->column_count, text, &owed_spaces);
        text += strlen(text) + 1;
    }
}

sl_status cli_table_finish(cli_table *table, sl_error *error) {
    if (table->out_of_memory) {
        return SL_FAIL_MEMORY(error);
    }
    if (table->format == CLI_TABLE) {
        write_held(table);
    } else if (table->format == CLI_JSON) {
        fputs(table->cell_count ? "}\n]\n" : "[]\n", table->stream);
    } else if (table->cell_count) {
        putc('\n', table->stream);
    } else {
        write_csv_header(table);
    }
    if (fflush(table->stream) != 0 || ferror(table->stream)) {
        return SL_FAIL(error, SL_IO, "cannot write the output: %s", strerror(errno));
    }
    return SL_OK;
}

void cli_table_free(cli_table *table) {
    sl_buffer_free(&table->held);
}

void cli_report(const char *message) {
    char *printable = sl_text_printable(message);
    fprintf(stderr, "sightline: %s\n", printable ? printable : "out of memory");
    free(printable);
}
