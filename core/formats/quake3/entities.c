#include "entities.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    STRING_BYTES = 256 /* The rest of a longer string is dropped. None that is used is so long. */
};

sl_cursor sl_q3_entities(const sl_q3_map *map) {
    return (sl_cursor){.data = map->file.data,
                       .size = (size_t)map->entity_text.first + map->entity_text.count,
                       .offset = map->entity_text.first,
                       .source = map->draft->scene.source,
                       .error = &map->draft->error};
}

/* Takes the next character that is not a space. NUL at the end. */
static int next_mark(sl_cursor *text) {
    while (text->offset < text->size && isspace(text->data[text->offset])) {
        text->offset++;
    }
    text->field_offset = text->offset;
    return text->offset < text->size ? sl_cursor_u8(text) : 0;
}

/* `mark` is the character just taken, which must be the opening quote. */
static void read_string(sl_cursor *text, int mark, char string[STRING_BYTES]) {
    const char *start = (const char *)text->data + text->offset;
    const char *end = mark == '"' ? memchr(start, '"', text->size - text->offset) : NULL;
    if (!end) {
        sl_cursor_fail(text, SL_INVALID, "an entity needs a quoted key and value, or its \"}\"");
        *string = 0;
        return;
    }
    snprintf(string, STRING_BYTES, "%.*s", (int)(end - start), start);
    text->offset += (size_t)(end - start) + 1;
}

/* As in the game, a number that is missing is zero. */
static sl_vec3 parse_origin(sl_cursor *text, const char *value) {
    char *rest;
    sl_vec3 origin;
    origin.x = strtod(value, &rest);
    origin.y = strtod(rest, &rest);
    origin.z = strtod(rest, &rest);
    if (!(sl_length(origin) <= 2 * SL_Q3_MAX_COORDINATE)) {
        sl_cursor_fail(text, SL_INVALID, "the origin \"%.60s\" is outside any map", value);
    }
    return origin;
}

static int32_t parse_model(const sl_q3_map *map, sl_cursor *text, const char *value) {
    if (*value != '*') {
        return SL_NONE; /* A file of its own, which is only drawn. */
    }
    char *rest;
    unsigned long model = strtoul(value + 1, &rest, 10);
    if (rest == value + 1 || *rest || model >= map->model_count) {
        sl_cursor_fail(text, SL_INVALID, "\"%.20s\" is no model of the map, which has %zu", value,
                       map->model_count);
        return SL_NONE;
    }
    return (int32_t)model;
}

bool sl_q3_next_entity(const sl_q3_map *map, sl_cursor *text, sl_q3_entity *entity) {
    int mark = next_mark(text);
    if (mark != '{') {
        if (mark != 0) {
            sl_cursor_fail(text, SL_INVALID, "an entity must begin with \"{\"");
        }
        return false;
    }
    *entity = (sl_q3_entity){.offset = text->field_offset, .model = SL_NONE};
    while (sl_ok(text->error) && (mark = next_mark(text)) != '}') {
        char key[STRING_BYTES];
        char value[STRING_BYTES];
        read_string(text, mark, key);
        read_string(text, next_mark(text), value);
        if (strcasecmp(key, "classname") == 0) {
            snprintf(entity->class_name, sizeof entity->class_name, "%.63s", value);
        } else if (strcasecmp(key, "targetname") == 0 ||
                   (strcasecmp(key, "team") == 0 && !*entity->name)) {
            snprintf(entity->name, sizeof entity->name, "%.63s", value);
        } else if (strcasecmp(key, "origin") == 0) {
            entity->origin = parse_origin(text, value);
        } else if (strcasecmp(key, "model") == 0) {
            entity->model = parse_model(map, text, value);
        }
    }
    return sl_ok(text->error);
}
