#include "table.h"

#include "fail.h"
#include "json_text.h"
#include "rows/numbers.h"
#include "rows/syntax.h"
#include "text.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <uniwidth.h>

enum {
    PENDING_BYTES = 64 << 10,
    /* An aligned table takes its widths from this much. A later cell may widen its column. */
    ALIGNED_PENDING_BYTES = 4 << 20,
};

static void append(cli_table *table, sl_buffer *buffer, const char *text, size_t length) {
    table->out_of_memory |= !sl_buffer_append(buffer, text, length);
}

#define APPEND_LITERAL(table, text) append((table), &(table)->pending, (text), sizeof(text) - 1)

/* Text, as each format writes it. */

static bool is_plain(const char *text) {
    const char *next = text;
    while (*next >= ' ' && *next <= '~') {
        next++;
    }
    return !*next;
}

static bool has_terminal_controls(const char *text) {
    while (*text && ((unsigned char)*text >= ' ' || *text == '\n' || *text == '\t')) {
        text++;
    }
    return *text != '\0';
}

/* Spreadsheets would run these as formulas, and take an apostrophe to mean plain text. */
static bool is_formula(const char *text) {
    char first = text[strspn(text, " \t\n")];
    return first && strchr("=+-@", first);
}

static bool is_decimal_number(const char *text) {
    return !text[strspn(text, "+-.,0123456789eE")] && sl_is_number_either_way(text);
}

static void encode_csv(cli_table *table, sl_buffer *output, const char *text, bool is_kept) {
    bool needs_quotes = strpbrk(text, ",;\"\n\t") != NULL;
    append(table, output, "\"", needs_quotes);
    append(table, output, "'", is_formula(text) && !(is_kept && is_decimal_number(text)));
    for (const char *quote; needs_quotes && (quote = strchr(text, '"')); text = quote + 1) {
        append(table, output, text, (size_t)(quote + 1 - text));
        append(table, output, "\"", 1);
    }
    append(table, output, text, strlen(text));
    append(table, output, "\"", needs_quotes);
}

/* In CSV, a kept cell keeps its line breaks, and its bytes in any encoding. */
static void encode_text(cli_table *table, sl_buffer *output, const char *text, bool is_kept) {
    if (table->format == CLI_JSON) {
        table->out_of_memory |= !sl_json_append_text(output, text, strlen(text));
        return;
    }
    bool is_safe =
        is_kept && table->format == CLI_CSV ? !has_terminal_controls(text) : is_plain(text);
    char *printable = is_safe ? NULL : sl_text_printable(text);
    text = is_safe ? text : printable;
    if (!text) {
        table->out_of_memory = true;
    } else if (table->format == CLI_CSV) {
        encode_csv(table, output, text, is_kept);
    } else {
        append(table, output, text, strlen(text));
    }
    free(printable);
}

static size_t display_width(const char *text) {
    return is_plain(text) ? strlen(text) : (size_t)u8_strwidth((const uint8_t *)text, "UTF-8");
}

/* Columns. */

static bool add_column(cli_table *table, const char *name) {
    bool added = name && SL_PUSH(table->columns, (cli_column){.name = name});
    table->out_of_memory |= !added;
    return added;
}

void cli_table_columns(cli_table *table, const char *names) {
    while (*names) {
        size_t length = strcspn(names, ",");
        table->column_count +=
            add_column(table, sl_pool_format(&table->names, "%.*s", (int)length, names));
        names += length + (names[length] == ',');
    }
}

void cli_table_keep_column(cli_table *table, const char *prefix, const char *name) {
    sl_pool *names = &table->names;
    const char *whole = *name ? sl_pool_format(names, "%s%s", prefix, name)
                              : sl_pool_format(names, "column_%zu", table->kept_count + 1);
    if (add_column(table, whole)) {
        cli_column *place = &table->columns.items[table->kept_count++];
        memmove(place + 1, place, table->column_count * sizeof *place);
        *place = (cli_column){.name = whole};
    }
}

static bool is_taken(const cli_table *table, size_t position, const char *name) {
    for (size_t i = 0; i < table->columns.count; i++) {
        bool has_priority = i < position || i >= table->kept_count;
        if (has_priority && strcmp(table->columns.items[i].name, name) == 0) {
            return true;
        }
    }
    return false;
}

static void label_columns(cli_table *table) {
    sl_buffer encoded = {0};
    for (size_t i = 0; i < table->columns.count && !table->out_of_memory; i++) {
        cli_column *column = &table->columns.items[i];
        const char *name = column->name;
        for (size_t tries = 0; name && i < table->kept_count && is_taken(table, i, name); tries++) {
            name = tries ? sl_pool_format(&table->names, "%s_%zu", name, i + 1)
                         : sl_pool_format(&table->names, "input_%s", name);
        }
        column->name = name ? name : "";
        sl_buffer_truncate(&encoded, 0);
        encode_text(table, &encoded, column->name, true);
        column->label = sl_pool_format(&table->names, "%.*s", (int)sl_buffer_size(&encoded),
                                       encoded.block ? (const char *)encoded.block : "");
        table->out_of_memory |= !name || !column->label;
        column->width = column->label ? display_width(column->label) : 0;
    }
    sl_buffer_free(&encoded);
}

/* Writing. */

/* Padding is written only when a cell follows it, so that no line ends in spaces. */
static void write_aligned(const cli_table *table, size_t position, const char *text,
                          size_t *owed_spaces) {
    const cli_column *column = &table->columns.items[position];
    size_t padding = column->width - display_width(text);
    if (*text) {
        fprintf(table->stream, "%*s%s", (int)(*owed_spaces + (column->numeric ? padding : 0)), "",
                text);
        *owed_spaces = column->numeric ? 2 : 2 + padding;
    } else {
        *owed_spaces += 2 + padding;
    }
    if (position + 1 == table->columns.count) {
        putc('\n', table->stream);
        *owed_spaces = 0;
    }
}

static void write_header(cli_table *table) {
    size_t owed_spaces = 0;
    for (size_t i = 0; i < table->columns.count; i++) {
        const char *label = table->columns.items[i].label;
        if (table->format == CLI_TABLE) {
            write_aligned(table, i, label, &owed_spaces);
        } else if (table->format == CLI_CSV) {
            fprintf(table->stream, "%s%c", label, i + 1 < table->columns.count ? ',' : '\n');
        }
    }
    table->has_header = true;
}

/* Comes between rows. */
static void write_pending(cli_table *table) {
    const char *text = (const char *)sl_buffer_front(&table->pending);
    size_t size = sl_buffer_size(&table->pending);
    if (table->out_of_memory) {
        return;
    }
    if (!table->has_header) {
        write_header(table);
    }
    if (table->format != CLI_TABLE && size > 0) {
        fwrite(text, 1, size, table->stream);
    }
    size_t owed_spaces = 0;
    for (size_t i = 0, at = 0; table->format == CLI_TABLE && at < size; i++) {
        write_aligned(table, i % table->columns.count, text + at, &owed_spaces);
        at += strlen(text + at) + 1;
    }
    sl_buffer_truncate(&table->pending, 0);
}

/* Cells. */

/* Returns where the cell's own text begins among what is pending. */
static size_t begin_cell(cli_table *table) {
    bool is_first = !table->has_rows;
    if (is_first) {
        label_columns(table);
        table->has_rows = true;
    }
    if (table->format == CLI_JSON && !table->out_of_memory) {
        const char *before = is_first ? "[\n  {" : table->position ? ", " : ",\n  {";
        const char *label = table->columns.items[table->position].label;
        append(table, &table->pending, before, strlen(before));
        append(table, &table->pending, label, strlen(label));
        APPEND_LITERAL(table, ": ");
    }
    return sl_buffer_size(&table->pending);
}

static void end_cell(cli_table *table, size_t start, bool numeric) {
    bool ends_row = table->position + 1 == table->columns.count;
    if (table->format == CLI_CSV) {
        append(table, &table->pending, ends_row ? "\n" : ",", 1);
    } else if (table->format == CLI_JSON) {
        append(table, &table->pending, "}", ends_row);
    } else {
        append(table, &table->pending, "", 1);
    }
    if (table->format == CLI_TABLE && !table->out_of_memory) {
        cli_column *column = &table->columns.items[table->position];
        size_t width = display_width((const char *)sl_buffer_front(&table->pending) + start);
        column->width = width > column->width ? width : column->width;
        column->numeric |= numeric;
    }
    table->position = ends_row ? 0 : table->position + 1;
    size_t most_bytes = table->format == CLI_TABLE ? ALIGNED_PENDING_BYTES : PENDING_BYTES;
    if (ends_row && sl_buffer_size(&table->pending) >= most_bytes) {
        write_pending(table);
    }
}

static void put_number(cli_table *table, const char *digits, size_t length) {
    size_t start = begin_cell(table);
    append(table, &table->pending, digits, length);
    end_cell(table, start, true);
}

void cli_put_nothing(cli_table *table, size_t cell_count) {
    for (size_t i = 0; i < cell_count; i++) {
        size_t start = begin_cell(table);
        if (table->format == CLI_JSON) {
            APPEND_LITERAL(table, "null");
        }
        end_cell(table, start, false);
    }
}

void cli_put_integer(cli_table *table, int64_t value) {
    char text[SL_NUMBER_BYTES];
    put_number(table, text, sl_format_signed(text, value));
}

void cli_put_id(cli_table *table, uint64_t id) {
    char text[SL_NUMBER_BYTES];
    put_number(table, text, sl_format_unsigned(text, id));
}

void cli_put_hash(cli_table *table, uint64_t hash) {
    char text[SL_NUMBER_BYTES];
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

void cli_put_floats(cli_table *table, const float *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (isnan(values[i]) || (isinf(values[i]) && table->format == CLI_JSON)) {
            cli_put_nothing(table, 1);
        } else {
            char text[SL_NUMBER_BYTES];
            put_number(table, text, sl_format_float(text, values[i]));
        }
    }
}

void cli_put_text(cli_table *table, const char *text) {
    if (!text) {
        cli_put_nothing(table, 1);
        return;
    }
    size_t start = begin_cell(table);
    encode_text(table, &table->pending, text, false);
    end_cell(table, start, false);
}

void cli_put_kept_cells(cli_table *table, const char *cells, size_t count) {
    cli_put_nothing(table, cells ? 0 : count);
    for (size_t i = 0; cells && i < count; i++, cells += strlen(cells) + 1) {
        size_t start = begin_cell(table);
        encode_text(table, &table->pending, cells, true);
        end_cell(table, start, table->format == CLI_TABLE && is_decimal_number(cells));
    }
}

/* Nothing is written before the first row, so that a command that fails prints no header. */
sl_status cli_table_flush(cli_table *table, sl_error *error) {
    if (table->out_of_memory) {
        return SL_FAIL_MEMORY(error);
    }
    if (table->has_rows && table->position == 0) {
        write_pending(table);
    }
    if (fflush(table->stream) != 0 || ferror(table->stream)) {
        return SL_FAIL(error, SL_IO, "cannot write the output: %s", strerror(errno));
    }
    return SL_OK;
}

void cli_put_json(cli_table *table, const char *json) {
    if (table->format == CLI_JSON) {
        put_number(table, json, strlen(json));
    } else {
        cli_put_text(table, json);
    }
}

sl_status cli_table_finish(cli_table *table, sl_error *error) {
    if (!table->has_rows) {
        label_columns(table);
    }
    if (table->format == CLI_JSON) {
        table->has_rows ? APPEND_LITERAL(table, "\n]\n") : APPEND_LITERAL(table, "[]\n");
    }
    write_pending(table);
    return cli_table_flush(table, error);
}

void cli_table_free(cli_table *table) {
    free(table->columns.items);
    sl_buffer_free(&table->pending);
    sl_pool_free(&table->names);
}
