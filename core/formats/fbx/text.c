/* The text form: `Name: value, value { children }`. An array is `*COUNT { a: numbers }`. */
#include "records.h"

#include "common/numbers.h"

typedef struct text_parser {
    sl_fbx_file *file;
    char *at;
    size_t line;
} text_parser;

static void advance(text_parser *parser, size_t length) {
    for (; length > 0; length--) {
        parser->line += *parser->at++ == '\n';
    }
}

/* Skips spaces, commas and comments, and returns the next character. */
static char peek(text_parser *parser) {
    for (;;) {
        advance(parser, strspn(parser->at, " \t\r\n,"));
        if (*parser->at != ';') {
            return *parser->at;
        }
        parser->at += strcspn(parser->at, "\r\n");
    }
}

static size_t word_length(const text_parser *parser) {
    return strcspn(parser->at, " \t\r\n,:;{}\"");
}

/* The colon after the next word, if that is a record's name. */
static char *find_colon(const text_parser *parser) {
    char *end = parser->at + word_length(parser);
    end += strspn(end, " \t");
    return *end == ':' ? end : NULL;
}

static sl_fbx_value take_text(text_parser *parser) {
    const char *text = ++parser->at;
    advance(parser, strcspn(text, "\""));
    if (*parser->at) {
        *parser->at++ = 0;
    } else {
        sl_fbx_fail(parser->file, parser->line, "is cut short, within quotes");
    }
    return (sl_fbx_value){.text = text};
}

static sl_fbx_value take_array(text_parser *parser) {
    sl_fbx_array array = {.count = (size_t)sl_parse_integer(parser->at + 1, &parser->at)};
    size_t length = strcspn(parser->at, "}");
    if (!parser->at[length]) {
        sl_fbx_fail(parser->file, parser->line, "is cut short, within an array");
        return (sl_fbx_value){0};
    }
    size_t head = strcspn(parser->at, ":}");
    head += head < length;
    array.data = (const uint8_t *)parser->at + head;
    array.size = length - head;
    advance(parser, length + 1);
    return (sl_fbx_value){.array = array};
}

/* A bare word that is no number, such as Y, is never needed, and counts as 0. */
static sl_fbx_value take_number(text_parser *parser) {
    char *end;
    sl_fbx_value value = {.number = sl_parse_double(parser->at, &end),
                          .id = sl_parse_integer(parser->at, &end)};
    parser->at += word_length(parser);
    return value;
}

static void take_values(text_parser *parser) {
    sl_error *error = &parser->file->draft->error;
    for (char next; (next = peek(parser)) && next != '{' && next != '}' && sl_ok(error) &&
                    !find_colon(parser);) {
        sl_fbx_value value = next == '"'   ? take_text(parser)
                             : next == '*' ? take_array(parser)
                                           : take_number(parser);
        SL_APPEND(error, parser->file->values, value);
    }
}

static void parse_children(text_parser *parser, sl_fbx_record *parent, int depth) {
    sl_fbx_file *file = parser->file;
    sl_fbx_record **link = &parent->first_child;
    for (; peek(parser) != (depth > 0 ? '}' : 0); link = &(*link)->next) {
        char *name = parser->at;
        char *colon = find_colon(parser);
        size_t line = parser->line;
        if (!colon) {
            sl_fbx_fail(file, line, "%s",
                        *name ? "is damaged or no FBX file: a record needs a name and a colon"
                              : "is cut short: a closing brace is missing");
            return;
        }
        name[word_length(parser)] = 0;
        parser->at = colon + 1;
        take_values(parser);
        *link = sl_fbx_keep_record(file, name, line, depth);
        if (!*link) {
            return;
        }
        if (strcmp(name, "FBXVersion") == 0) {
            sl_fbx_check_version(file, sl_fbx_value_at(*link, 0).number);
        }
        if (peek(parser) == '{') {
            parser->at++;
            parse_children(parser, *link, depth + 1);
        }
    }
    parser->at += depth > 0;
}

void sl_fbx_parse_text(sl_fbx_file *file) {
    char *text = (char *)file->bytes.data;
    text_parser parser = {file, text + sl_text_mark_length(text), 1};
    parse_children(&parser, &file->root, 0);
}
