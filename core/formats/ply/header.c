#include "header.h"

#include "common/input.h"
#include "common/numbers.h"

#include <strings.h>

enum {
    MAX_WORDS = 5,
    WORD_BYTES = 32,
};

typedef struct header_line {
    char words[MAX_WORDS][WORD_BYTES];
} header_line;

static header_line split(const char *text) {
    header_line line = {0};
    for (int i = 0; i < MAX_WORDS; i++) {
        text += strspn(text, " \t");
        size_t length = strcspn(text, " \t\r\n");
        for (size_t j = 0; j < length && j + 1 < WORD_BYTES; j++) {
            line.words[i][j] = (char)tolower((unsigned char)text[j]);
        }
        text += length;
    }
    return line;
}

static bool is(const char *word, const char *keyword) {
    return strcmp(word, keyword) == 0;
}

static bool read_type(const char *word, sl_scalar *type) {
    static const char *const names[][2] = {
        [SL_INT8] = {"char", "int8"},        [SL_UINT8] = {"uchar", "uint8"},
        [SL_INT16] = {"short", "int16"},     [SL_UINT16] = {"ushort", "uint16"},
        [SL_INT32] = {"int", "int32"},       [SL_UINT32] = {"uint", "uint32"},
        [SL_FLOAT32] = {"float", "float32"}, [SL_FLOAT64] = {"double", "float64"},
    };
    for (sl_scalar each = SL_INT8; each <= SL_FLOAT64; each++) {
        if (is(word, names[each][0]) || is(word, names[each][1])) {
            *type = each;
            return true;
        }
    }
    return false;
}

static sl_ply_meaning meaning_of(const char *element, const char *name, bool is_list) {
    if (!is_list && is(element, "vertex") && *name >= 'x' && *name <= 'z' && !name[1]) {
        return (sl_ply_meaning)(SL_PLY_X + (*name - 'x'));
    }
    if (is_list && (is(name, "vertex_indices") || is(name, "vertex_index"))) {
        return is(element, "face")        ? SL_PLY_POLYGON
               : is(element, "tristrips") ? SL_PLY_STRIPS
                                          : SL_PLY_OTHER;
    }
    return SL_PLY_OTHER;
}

/* These return what is wrong with the line, or NULL. */

static const char *read_property(sl_draft *draft, sl_ply_header *header, const header_line *line) {
    sl_ply_property property = {.is_list = is(line->words[1], "list")};
    if (header->elements.count == 0) {
        return "a property comes before any element";
    }
    if (!read_type(line->words[property.is_list ? 3 : 1], &property.type) ||
        (property.is_list && !read_type(line->words[2], &property.length_type))) {
        return "the property's type is unknown";
    }
    sl_ply_element *element = &header->elements.items[header->elements.count - 1];
    property.meaning =
        meaning_of(element->name, line->words[property.is_list ? 4 : 2], property.is_list);
    element->property_count += SL_APPEND(&draft->error, header->properties, property);
    return NULL;
}

static const char *read_element(sl_draft *draft, sl_ply_header *header, const header_line *line) {
    const char *word = line->words[2];
    double count = 0;
    if (!sl_take_number(&word, &count) || !sl_is_index(count, UINT32_MAX)) {
        return "an element needs a name and a count";
    }
    sl_ply_element element = {.count = (size_t)count, .first_property = header->properties.count};
    memcpy(element.name, line->words[1], sizeof element.name);
    SL_APPEND(&draft->error, header->elements, element);
    return NULL;
}

static const char *read_format(sl_ply_header *header, const char *word) {
    header->is_text = is(word, "ascii");
    header->big_endian = is(word, "binary_big_endian");
    return header->is_text || header->big_endian || is(word, "binary_little_endian")
               ? NULL
               : "the format is unknown";
}

static void check_elements(sl_draft *draft, sl_ply_header *header) {
    for (size_t i = 0; i < header->elements.count; i++) {
        const sl_ply_element *element = &header->elements.items[i];
        unsigned has = 0;
        for (size_t j = 0; j < element->property_count; j++) {
            has |= 1U << header->properties.items[element->first_property + j].meaning;
        }
        bool is_vertex = is(element->name, "vertex");
        bool is_face = is(element->name, "face") || is(element->name, "tristrips");
        const char *lack = is_vertex && (has & 7) != 7 ? "x, y and z"
                           : is_face && !(has & (1 << SL_PLY_POLYGON | 1 << SL_PLY_STRIPS))
                               ? "a list of vertex_indices"
                               : NULL;
        if (lack && element->count > 0) {
            sl_report(&draft->error, SL_INVALID, draft->scene.source, "its %s element needs %s",
                      element->name, lack);
        }
        header->vertex_count += is_vertex ? element->count : 0;
    }
}

/* Binary data may begin with a line feed, so one after a carriage return is part of the
 * line's end unless the first line ends with a carriage return alone. */
static const char *next_line(const char *text, bool pairs) {
    text += strcspn(text, "\r\n");
    return text + (*text != 0) + (pairs && *text == '\r' && text[1] == '\n');
}

sl_ply_header sl_ply_read_header(sl_draft *draft, const char *text) {
    sl_ply_header header = {.is_text = true};
    const char *ending = text + strcspn(text, "\r\n");
    bool pairs = ending[0] != '\r' || ending[1] == '\n';
    const char *at = sl_skip_spaces(text);
    for (at = strncasecmp(at, "ply", 3) == 0 ? at : ""; *at && sl_ok(&draft->error);
         at = next_line(at, pairs)) {
        header_line line = split(at);
        if (is(line.words[0], "end_header")) {
            header.data = next_line(at, pairs);
            check_elements(draft, &header);
            return header;
        }
        const char *problem = is(line.words[0], "format")     ? read_format(&header, line.words[1])
                              : is(line.words[0], "element")  ? read_element(draft, &header, &line)
                              : is(line.words[0], "property") ? read_property(draft, &header, &line)
                                                              : NULL;
        if (problem && *next_line(at, pairs)) {
            sl_report(&draft->error, SL_INVALID, sl_text_place(draft, text, at), "%s", problem);
        }
    }
    sl_report(&draft->error, SL_INVALID, draft->scene.source,
              "is cut short or no PLY file: it has no \"end_header\" line");
    return header;
}
