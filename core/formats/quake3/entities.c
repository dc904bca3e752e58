#include "entities.h"

#include "common/cursor.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    DEFAULT_LIP = 8,
    STRING_BYTES = 256 /* The rest of a longer string is dropped. None that is used is so long. */
};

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
static sl_vec3 parse_vector(const char *value) {
    char *rest;
    sl_vec3 vector;
    vector.x = strtod(value, &rest);
    vector.y = strtod(rest, &rest);
    vector.z = strtod(rest, &rest);
    return vector;
}

static sl_vec3 parse_origin(sl_cursor *text, const char *value) {
    sl_vec3 origin = parse_vector(value);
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

static void take_pair(const sl_q3_map *map, sl_cursor *text, sl_q3_entity *entity, const char *key,
                      const char *value) {
    if (strcasecmp(key, "classname") == 0) {
        snprintf(entity->class_name, sizeof entity->class_name, "%.63s", value);
    } else if (strcasecmp(key, "targetname") == 0) {
        snprintf(entity->target_name, sizeof entity->target_name, "%.63s", value);
    } else if (strcasecmp(key, "team") == 0) {
        snprintf(entity->team, sizeof entity->team, "%.63s", value);
    } else if (strcasecmp(key, "target") == 0) {
        snprintf(entity->target, sizeof entity->target, "%.63s", value);
    } else if (strcasecmp(key, "origin") == 0) {
        entity->origin = parse_origin(text, value);
    } else if (strcasecmp(key, "angles") == 0) {
        entity->angles = parse_vector(value);
    } else if (strcasecmp(key, "angle") == 0) {
        entity->angles = (sl_vec3){.y = strtod(value, NULL)};
    } else if (strcasecmp(key, "lip") == 0) {
        entity->lip = strtod(value, NULL);
    } else if (strcasecmp(key, "height") == 0) {
        entity->height = strtod(value, NULL);
    } else if (strcasecmp(key, "spawnflags") == 0) {
        entity->spawn_flags = (uint32_t)strtol(value, NULL, 10);
    } else if (strcasecmp(key, "model") == 0) {
        entity->model = parse_model(map, text, value);
    }
}

/* False after the last one, and after any failure. */
static bool next_entity(const sl_q3_map *map, sl_cursor *text, sl_q3_entity *entity) {
    int mark = next_mark(text);
    if (mark != '{') {
        if (mark != 0) {
            sl_cursor_fail(text, SL_INVALID, "an entity must begin with \"{\"");
        }
        return false;
    }
    *entity = (sl_q3_entity){
        .offset = text->field_offset, .lip = DEFAULT_LIP, .height = NAN, .model = SL_NONE};
    while (sl_ok(text->error) && (mark = next_mark(text)) != '}') {
        char key[STRING_BYTES];
        char value[STRING_BYTES];
        read_string(text, mark, key);
        read_string(text, next_mark(text), value);
        take_pair(map, text, entity, key, value);
    }
    return sl_ok(text->error);
}

/* The game matches names in any letter case. */
static const char *lower_case(char lower[STRING_BYTES], const char *name) {
    for (size_t i = 0; i == 0 || name[i - 1]; i++) {
        lower[i] = (char)tolower((unsigned char)name[i]);
    }
    return lower;
}

sl_q3_entities sl_q3_entities_read(sl_q3_map *map) {
    sl_error *error = &map->draft->error;
    sl_cursor text = {.data = map->file.data,
                      .size = (size_t)map->entity_text.first + map->entity_text.count,
                      .offset = map->entity_text.first,
                      .source = map->draft->scene.source,
                      .error = error};
    sl_q3_entities entities = {0};
    for (sl_q3_entity entity; next_entity(map, &text, &entity);) {
        if (!*entity.class_name) {
            continue;
        }
        char name[STRING_BYTES];
        lower_case(name, entity.target_name);
        if (*name && sl_names_find(&entities.targets, name) == SL_NONE) {
            sl_names_set(error, &entities.targets, name, (int32_t)entities.all.count);
        }
        SL_APPEND(error, entities.all, entity);
    }
    return entities;
}

void sl_q3_entities_free(sl_q3_entities *entities) {
    free(entities->all.items);
    sl_names_clear(&entities->targets);
}

bool sl_q3_is_class(const sl_q3_entity *entity, const char *name) {
    size_t length = strlen(name);
    size_t compared = name[length - 1] == '_' ? length : length + 1;
    return strncasecmp(entity->class_name, name, compared) == 0;
}

const sl_q3_entity *sl_q3_find_target(const sl_q3_entities *entities, const sl_q3_entity *entity) {
    char name[STRING_BYTES];
    int32_t index = sl_names_find(&entities->targets, lower_case(name, entity->target));
    return index == SL_NONE ? NULL : &entities->all.items[index];
}
