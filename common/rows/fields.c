#include "fields.h"

#include <stdlib.h>
#include <string.h>
#include <unictype.h>
#include <unistr.h>

static bool is_visible_ascii(uint8_t byte) {
    return byte > ' ' && byte < 0x7f;
}

/* Pasted cells often carry no-break spaces, so any Unicode space is trimmed. */
static void trim(const uint8_t **start, const uint8_t **end) {
    if (*start < *end && is_visible_ascii(**start) && is_visible_ascii((*end)[-1])) {
        return;
    }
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
    sl_fields *fields = context;
    const uint8_t *start = length ? text : "";
    const uint8_t *end = start + length;
    trim(&start, &end);
    if (start == end && fields->separator == ' ') {
        return;
    }
    size_t size = (size_t)(end - start);
    size_t offset = fields->texts.count;
    if (!SL_RESERVE(fields->texts, offset + size + 1) || !SL_PUSH(fields->starts, offset)) {
        fields->out_of_memory = true;
        return;
    }
    memcpy(fields->texts.items + offset, start, size);
    fields->texts.items[offset + size] = '\0';
    fields->texts.count += size + 1;
}

static void on_record_end(int ending, void *context) {
    (void)ending;
    ((sl_fields *)context)->complete = true;
}

void sl_fields_start(sl_fields *fields, char separator) {
    csv_free(&fields->parser);
    csv_init(&fields->parser, CSV_REPALL_NL);
    csv_set_delim(&fields->parser, (unsigned char)separator);
    /* It grows its buffer by this much at a time, and by default by only 128 bytes. */
    csv_set_blk_size(&fields->parser, 1 << 16);
    fields->separator = separator;
    fields->complete = true;
}

static void parse(sl_fields *fields, const char *bytes, size_t size) {
    fields->out_of_memory |=
        csv_parse(&fields->parser, bytes, size, on_field, on_record_end, fields) != size;
}

/* Most lines have no quotes, and this is faster than libcsv's byte at a time. */
static void split_unquoted(sl_fields *fields, const char *line) {
    for (const char *end; (end = strchr(line, fields->separator)); line = end + 1) {
        on_field((void *)line, (size_t)(end - line), fields);
    }
    on_field((void *)line, strlen(line), fields);
}

bool sl_fields_feed(sl_fields *fields, const char *line) {
    if (fields->complete) {
        fields->texts.count = fields->starts.count = 0;
        if (!strpbrk(line, fields->separator == ' ' ? "\"\t" : "\"")) {
            split_unquoted(fields, line);
            return true;
        }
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

const char *sl_fields_text(const sl_fields *fields, size_t index) {
    if (index >= fields->starts.count) {
        return "";
    }
    return fields->texts.items + fields->starts.items[index];
}

size_t sl_fields_count(const sl_fields *fields) {
    size_t count = fields->starts.count;
    while (count > 0 && !*sl_fields_text(fields, count - 1)) {
        count--;
    }
    return count;
}

void sl_fields_free(sl_fields *fields) {
    csv_free(&fields->parser);
    free(fields->texts.items);
    free(fields->starts.items);
}
