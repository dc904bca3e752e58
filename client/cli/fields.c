#include "fields.h"

#include <stdlib.h>
#include <string.h>
#include <unictype.h>
#include <unistr.h>

/* Pasted cells often carry no-break spaces, so any Unicode space is trimmed. */
static void trim(const uint8_t **start, const uint8_t **end) {
    ucs4_t character = 0;
    while (*start < *end) {
        int length = u8_mbtouc(&character, *start, (size_t)(*end - *start));
        if (!uc_is_property_white_space(character)) {
            break;
        }
        *start += length;
    }
    for (const uint8_t *last; *start < *end && (last = u8_prev(&character, *end, *start)) &&
                              uc_is_property_white_space(character);) {
        *end = last;
    }
}

static void on_field(void *text, size_t length, void *context) {
    cli_fields *fields = context;
    const uint8_t *start = length ? text : "";
    const uint8_t *end = start + length;
    trim(&start, &end);
    if (start == end && fields->separator == ' ') {
        return;
    }
    size_t offset = sl_buffer_size(&fields->texts);
    bool stored = sl_buffer_append(&fields->texts, start, (size_t)(end - start)) &&
                  sl_buffer_append(&fields->texts, "", 1) && SL_PUSH(fields->starts, offset);
    fields->out_of_memory |= !stored;
}

static void on_record_end(int ending, void *context) {
    (void)ending;
    ((cli_fields *)context)->complete = true;
}

void cli_fields_start(cli_fields *fields, char separator) {
    csv_free(&fields->parser);
    csv_init(&fields->parser, CSV_REPALL_NL);
    csv_set_delim(&fields->parser, (unsigned char)separator);
    fields->separator = separator;
    fields->complete = true;
}

static void parse(cli_fields *fields, const char *bytes, size_t size) {
    fields->out_of_memory |=
        csv_parse(&fields->parser, bytes, size, on_field, on_record_end, fields) != size;
}

bool cli_fields_feed(cli_fields *fields, const char *line) {
    if (fields->complete) {
        sl_buffer_truncate(&fields->texts, 0);
        fields->starts.count = 0;
        fields->complete = false;
    }
    for (const char *tab; fields->separator == ' ' && (tab = strchr(line, '\t')); line = tab + 1) {
        parse(fields, line, (size_t)(tab - line));
        parse(fields, " ", 1);
    }
    parse(fields, line, strlen(line));
    parse(fields, "\n", 1);
    return fields->complete;
}

const char *cli_field(const cli_fields *fields, size_t index) {
    if (index >= fields->starts.count) {
        return "";
    }
    return (const char *)fields->texts.block + fields->starts.items[index];
}

size_t cli_fields_count(const cli_fields *fields) {
    size_t count = fields->starts.count;
    while (count > 0 && !*cli_field(fields, count - 1)) {
        count--;
    }
    return count;
}

void cli_fields_free(cli_fields *fields) {
    csv_free(&fields->parser);
    sl_buffer_free(&fields->texts);
    free(fields->starts.items);
}
