#include "json.h"

#include <string.h>
#include <strings.h>

/* Keeps every product of a few numbers finite, and every number within a float. */
#define MAX_NUMBER 1e15

sl_json sl_json_member(const sl_json *object, const char *key) {
    if (!key) {
        return *object;
    }
    return (sl_json){object->draft, json_object_get(object->value, key), object, key, 0};
}

sl_json sl_json_item(const sl_json *list, size_t index) {
    return (sl_json){list->draft, json_array_get(list->value, index), list, NULL, index};
}

static void write_place(char place[SL_ERROR_BYTES], const sl_json *node) {
    if (!node->parent) {
        snprintf(place, SL_ERROR_BYTES, "%s", node->draft->scene.source);
        return;
    }
    write_place(place, node->parent);
    size_t used = strlen(place);
    if (node->key) {
        snprintf(place + used, SL_ERROR_BYTES - used, "%s%.60s", node->parent->parent ? "." : ": ",
                 node->key);
    } else {
        snprintf(place + used, SL_ERROR_BYTES - used, "[%zu]", node->index);
    }
}

const char *sl_json_source(const sl_json *node) {
    char place[SL_ERROR_BYTES];
    write_place(place, node);
    return sl_draft_text(node->draft, "%s", place);
}

void sl_json_fail(const sl_json *node, const char *key, sl_status status, const char *format, ...) {
    char place[SL_ERROR_BYTES];
    sl_json member = sl_json_member(node, key);
    write_place(place, &member);
    va_list arguments;
    va_start(arguments, format);
    sl_report_list(&node->draft->error, status, place, format, arguments);
    va_end(arguments);
}

/* The value, if it is present and has the type. */
static json_t *typed(const sl_json *node, const char *key, json_type type) {
    static const char *const type_names[] = {
        [JSON_OBJECT] = "an object",    [JSON_ARRAY] = "a list",  [JSON_STRING] = "a string",
        [JSON_INTEGER] = "a number",    [JSON_REAL] = "a number", [JSON_TRUE] = "true or false",
        [JSON_FALSE] = "true or false", [JSON_NULL] = "null",
    };
    json_t *value = sl_json_member(node, key).value;
    if (value && (json_is_false(value) ? JSON_TRUE : json_typeof(value)) != type) {
        sl_json_fail(node, key, SL_INVALID, "must be %s, but is %s", type_names[type],
                     type_names[json_typeof(value)]);
        return NULL;
    }
    return value;
}

static int find_word(const char *words, const char *word,
                     int (*compare)(const char *, const char *, size_t)) {
    for (int index = 0; *words; index++) {
        size_t length = strcspn(words, " ");
        if (compare(words, word, length) == 0 && !word[length]) {
            return index;
        }
        words += length + (words[length] == ' ');
    }
    return SL_NONE;
}

bool sl_json_check_keys(const sl_json *object, const char *keys) {
    json_t *value = typed(object, NULL, JSON_OBJECT);
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
        const char *key = json_object_iter_key(at);
        if (find_word(keys, key, strncmp) == SL_NONE && strcmp(key, "comment") != 0) {
            sl_json_fail(object, key, SL_INVALID, "unknown key; those known here are: %s", keys);
            break;
        }
    }
    return value && sl_ok(&object->draft->error);
}

bool sl_json_has(const sl_json *node, const char *key) {
    return sl_json_member(node, key).value != NULL;
}

bool sl_json_require(const sl_json *node, const char *key) {
    bool present = sl_json_has(node, key);
    if (!present) {
        sl_json_fail(node, key, SL_INVALID, "is missing");
    }
    return present;
}

size_t sl_json_length(const sl_json *node, const char *key, size_t limit) {
    size_t length = json_array_size(typed(node, key, JSON_ARRAY));
    if (length > limit) {
        sl_json_fail(node, key, SL_LIMIT, "has %zu items, but may have at most %zu", length, limit);
    }
    return sl_ok(&node->draft->error) ? length : 0;
}

bool sl_json_bool(const sl_json *node, const char *key, bool fallback) {
    const json_t *value = typed(node, key, JSON_TRUE);
    return value ? json_is_true(value) : fallback;
}

double sl_json_number(const sl_json *node, const char *key, double fallback) {
    const json_t *value = typed(node, key, JSON_REAL);
    double number = value ? json_real_value(value) : fallback;
    if (value && fabs(number) > MAX_NUMBER) {
        sl_json_fail(node, key, SL_LIMIT, "%g is beyond %g", number, MAX_NUMBER);
        return fallback;
    }
    return number;
}

double sl_json_whole(const sl_json *node, const char *key, double least, double most,
                     double fallback) {
    double number = sl_json_number(node, key, fallback);
    if (sl_json_has(node, key) && (number < least || number > most || number != floor(number))) {
        sl_json_fail(node, key, SL_INVALID, "must be a whole number from %.0f to %.0f", least,
                     most);
        return fallback;
    }
    return number;
}

void sl_json_numbers(const sl_json *node, const char *key, double *numbers, size_t count) {
    sl_json list = sl_json_member(node, key);
    size_t length = sl_json_length(&list, NULL, SIZE_MAX);
    if (list.value && length != count) {
        sl_json_fail(&list, NULL, SL_INVALID, "must have %zu numbers, but has %zu", count, length);
        return;
    }
    for (size_t i = 0; i < length; i++) {
        sl_json item = sl_json_item(&list, i);
        numbers[i] = sl_json_number(&item, NULL, 0);
    }
}

sl_vec3 sl_json_vec3(const sl_json *node, const char *key, sl_vec3 fallback) {
    double numbers[3] = {fallback.x, fallback.y, fallback.z};
    sl_json_numbers(node, key, numbers, 3);
    return (sl_vec3){numbers[0], numbers[1], numbers[2]};
}

const char *sl_json_string(const sl_json *node, const char *key, const char *fallback) {
    const json_t *value = typed(node, key, JSON_STRING);
    if (json_string_length(value) > SL_MAX_NAME_BYTES) {
        sl_json_fail(node, key, SL_LIMIT, "is longer than %d bytes", SL_MAX_NAME_BYTES);
        return fallback;
    }
    return value ? json_string_value(value) : fallback;
}

int sl_json_choice(const sl_json *node, const char *key, const char *words, int fallback) {
    const char *word = sl_json_string(node, key, NULL);
    int index = word ? find_word(words, word, strncasecmp) : fallback;
    if (word && index == SL_NONE) {
        sl_json_fail(node, key, SL_INVALID, "\"%.60s\" is not one of: %s", word, words);
        return fallback;
    }
    return index;
}
