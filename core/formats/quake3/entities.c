#include "entities.h"

#include "common/cursor.h"
#include "common/keys.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    DEFAULT_LIP = 8,
    STRING_BYTES = 256, /* Of a target name in lower case. */
    MAX_DESCRIBED = 16, /* Entities whose keys one part gets: itself and its targets. */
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
static char *read_string(sl_draft *draft, sl_cursor *text, int mark) {
    const char *start = (const char *)text->data + text->offset;
    const char *end = mark == '"' ? memchr(start, '"', text->size - text->offset) : NULL;
    if (!end) {
        sl_cursor_fail(text, SL_INVALID, "an entity needs a quoted key and value, or its \"}\"");
        return NULL;
    }
    size_t length = (size_t)(end - start);
    char *string = sl_draft_allocate(draft, length + 1, 1);
    text->offset += length + 1;
    return string ? memcpy(string, start, length) : NULL;
}

/* The game matches names in any letter case. `lower` may be the name itself. */
static const char *lower_case(char *lower, const char *name) {
    for (size_t i = 0; i == 0 || name[i - 1]; i++) {
        lower[i] = (char)tolower((unsigned char)name[i]);
    }
    return lower;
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
    if (strcmp(key, "classname") == 0) {
        snprintf(entity->class_name, sizeof entity->class_name, "%.63s", value);
    } else if (strcmp(key, "targetname") == 0) {
        snprintf(entity->target_name, sizeof entity->target_name, "%.63s", value);
    } else if (strcmp(key, "team") == 0) {
        snprintf(entity->team, sizeof entity->team, "%.63s", value);
    } else if (strcmp(key, "target") == 0) {
        snprintf(entity->target, sizeof entity->target, "%.63s", value);
    } else if (strcmp(key, "origin") == 0) {
        entity->origin = parse_origin(text, value);
    } else if (strcmp(key, "angles") == 0) {
        entity->angles = parse_vector(value);
    } else if (strcmp(key, "angle") == 0) {
        entity->angles = (sl_vec3){.y = strtod(value, NULL)};
    } else if (strcmp(key, "lip") == 0) {
        entity->lip = strtod(value, NULL);
    } else if (strcmp(key, "height") == 0) {
        entity->height = strtod(value, NULL);
    } else if (strcmp(key, "spawnflags") == 0) {
        entity->spawn_flags = (uint32_t)strtol(value, NULL, 10);
    } else if (strcmp(key, "model") == 0) {
        entity->model = parse_model(map, text, value);
    }
}

/* Of keys with one name, the last counts. */
static void read_pairs(const sl_q3_map *map, sl_cursor *text, sl_q3_entities *entities,
                       sl_q3_entity *entity) {
    sl_names places = {0};
    for (int mark; sl_ok(text->error) && (mark = next_mark(text)) != '}';) {
        char *name = read_string(map->draft, text, mark);
        const char *value = read_string(map->draft, text, next_mark(text));
        if (!name || !value) {
            break;
        }
        take_pair(map, text, entity, lower_case(name, name), value);
        int32_t place = sl_names_find(&places, name);
        if (place != SL_NONE) {
            entities->keys.items[place].value = value;
        } else if (sl_names_set(text->error, &places, name, (int32_t)entities->keys.count)) {
            entity->key_count += SL_APPEND(text->error, entities->keys, (sl_key){name, value});
        }
    }
    sl_names_clear(&places);
}

/* False after the last one, and after any failure. */
static bool next_entity(const sl_q3_map *map, sl_cursor *text, sl_q3_entities *entities,
                        sl_q3_entity *entity) {
    int mark = next_mark(text);
    if (mark != '{') {
        if (mark != 0) {
            sl_cursor_fail(text, SL_INVALID, "an entity must begin with \"{\"");
        }
        return false;
    }
    *entity = (sl_q3_entity){.offset = text->field_offset,
                             .lip = DEFAULT_LIP,
                             .height = NAN,
                             .model = SL_NONE,
                             .first_key = entities->keys.count,
                             .next_namesake = SL_NONE};
    read_pairs(map, text, entities, entity);
    return sl_ok(text->error);
}

sl_q3_entities sl_q3_entities_read(sl_q3_map *map) {
    sl_error *error = &map->draft->error;
    sl_cursor text = {.data = map->file.data,
                      .size = (size_t)map->entity_text.first + map->entity_text.count,
                      .offset = map->entity_text.first,
                      .source = map->draft->scene.source,
                      .error = error};
    sl_q3_entities entities = {0};
    for (sl_q3_entity entity; next_entity(map, &text, &entities, &entity);) {
        if (*entity.class_name) {
            SL_APPEND(error, entities.all, entity);
        }
    }
    for (size_t i = entities.all.count; i-- > 0 && sl_ok(error);) {
        char name[STRING_BYTES];
        if (*lower_case(name, entities.all.items[i].target_name)) {
            entities.all.items[i].next_namesake = sl_names_find(&entities.targets, name);
            sl_names_set(error, &entities.targets, name, (int32_t)i);
        }
    }
    return entities;
}

void sl_q3_entities_free(sl_q3_entities *entities) {
    free(entities->all.items);
    free(entities->keys.items);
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

/* An entity whose keys a part gets, and what their names then begin with. */
typedef struct described {
    const sl_q3_entity *entity;
    const char *prefix;
} described;

/* Adds the targets of one of the list's entities, and returns the new count. Some entities target
 * themselves, so none is added twice. */
static size_t list_targets(sl_draft *draft, const sl_q3_entities *entities, described *list,
                           size_t count, described owner) {
    const sl_q3_entity *target = sl_q3_find_target(entities, owner.entity);
    for (int number = 1; target && count < MAX_DESCRIBED; number++) {
        bool is_new = true;
        for (size_t i = 0; i < count; i++) {
            is_new &= list[i].entity != target;
        }
        if (is_new) {
            list[count++] = (described){
                target, number == 1 ? sl_draft_text(draft, "%starget.", owner.prefix)
                                    : sl_draft_text(draft, "%starget%d.", owner.prefix, number)};
        }
        target =
            target->next_namesake == SL_NONE ? NULL : &entities->all.items[target->next_namesake];
    }
    return count;
}

void sl_q3_give_keys(sl_draft *draft, const sl_q3_entities *entities, const sl_q3_entity *entity,
                     sl_object *part) {
    described list[MAX_DESCRIBED] = {{entity, ""}};
    sl_key_list keys = {0};
    for (size_t next = 0, count = 1; next < count && sl_keys_have_room(draft); next++) {
        described each = list[next];
        for (size_t i = 0; i < each.entity->key_count && sl_keys_have_room(draft); i++) {
            sl_key key = entities->keys.items[each.entity->first_key + i];
            key.name = next > 0 ? sl_draft_text(draft, "%s%s", each.prefix, key.name) : key.name;
            sl_keys_add(draft, &keys, key);
        }
        count = list_targets(draft, entities, list, count, each);
    }
    sl_keys_keep(draft, &keys, &part->keys, &part->key_count);
}
