#include "keys.h"

#include <stdlib.h>
#include <string.h>

static size_t bytes_of(sl_key key) {
    return strlen(key.name) + strlen(key.value) + SL_BYTES_PER_KEY;
}

static void warn_of_limit(sl_draft *draft, const char *place) {
    sl_draft_warn(draft, place, "further keys are left out, since a world may have %d MiB of them",
                  SL_MAX_KEY_BYTES >> 20);
}

bool sl_keys_have_room(const sl_draft *draft) {
    return draft->key_bytes <= SL_MAX_KEY_BYTES && sl_ok(&draft->error);
}

void sl_keys_add(sl_draft *draft, sl_key_list *list, sl_key key) {
    if (!sl_keys_have_room(draft)) {
        return;
    }
    draft->key_bytes += bytes_of(key);
    if (sl_keys_have_room(draft)) {
        SL_APPEND(&draft->error, *list, key);
    } else {
        warn_of_limit(draft, draft->scene.source);
    }
}

void sl_keys_keep(sl_draft *draft, sl_key_list *list, const sl_key **keys, size_t *count) {
    *keys = list->count > 0 ? sl_draft_copy(draft, list->items, list->count, sizeof(sl_key)) : NULL;
    *count = *keys ? list->count : 0;
    free(list->items);
    *list = (sl_key_list){0};
}

/* Jansson would write 90 as 90.0, and 0.1 as 0.10000000000000001. */
static void write_number(FILE *stream, double number) {
    char text[32];
    int digits = 15;
    do {
        snprintf(text, sizeof text, "%.*g", digits, number);
    } while (strtod(text, NULL) != number && ++digits <= 17);
    fputs(text, stream);
}

/* Returns false when memory ran out. */
static bool write_value(FILE *stream, json_t *value) {
    bool written = true;
    if (json_is_number(value)) {
        write_number(stream, json_number_value(value));
    } else if (json_is_array(value)) {
        fputc('[', stream);
        for (size_t i = 0; i < json_array_size(value); i++) {
            fputs(i > 0 ? "," : "", stream);
            written &= write_value(stream, json_array_get(value, i));
        }
        fputc(']', stream);
    } else if (json_is_object(value)) {
        fputc('{', stream);
        for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
            json_t *name = json_string(json_object_iter_key(at));
            fputs(at != json_object_iter(value) ? "," : "", stream);
            written &= name && write_value(stream, name);
            fputc(':', stream);
            written &= write_value(stream, json_object_iter_value(at));
            json_decref(name);
        }
        fputc('}', stream);
    } else {
        written = json_dumpf(value, stream, JSON_ENCODE_ANY) == 0;
    }
    return written;
}

static const char *text_of(sl_draft *draft, json_t *value) {
    if (json_is_string(value)) {
        return sl_draft_text(draft, "%s", json_string_value(value));
    }
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    bool written = stream && write_value(stream, value) && !ferror(stream);
    written &= stream && fclose(stream) == 0 && text;
    const char *kept = sl_allocated(&draft->error, written) ? sl_draft_text(draft, "%s", text) : "";
    free(text);
    return kept;
}

void sl_keys_add_json(sl_draft *draft, const json_t *object, const sl_key **keys, size_t *count) {
    json_t *members = (json_t *)object; /* Jansson's iterators lack the const. */
    if (json_object_size(object) == 0 || !sl_keys_have_room(draft)) {
        return;
    }
    sl_key_list list = {0};
    for (size_t i = 0; i < *count; i++) {
        if (!json_object_get(object, (*keys)[i].name)) {
            sl_keys_add(draft, &list, (*keys)[i]);
        }
    }
    for (void *at = json_object_iter(members); at && sl_keys_have_room(draft);
         at = json_object_iter_next(members, at)) {
        sl_key key = {sl_draft_text(draft, "%s", json_object_iter_key(at)),
                      text_of(draft, json_object_iter_value(at))};
        sl_keys_add(draft, &list, key);
    }
    sl_keys_keep(draft, &list, keys, count);
}

static void limit_part(sl_draft *draft, const char *source, const sl_key *keys, size_t *count,
                       size_t *bytes) {
    bool had_room = *bytes <= SL_MAX_KEY_BYTES;
    for (size_t i = 0; i < *count && *bytes <= SL_MAX_KEY_BYTES; i++) {
        *bytes += bytes_of(keys[i]);
    }
    if (*bytes > SL_MAX_KEY_BYTES) {
        *count = 0;
        if (had_room) {
            warn_of_limit(draft, source);
        }
    }
}

void sl_keys_limit(sl_draft *draft) {
    size_t bytes = 0;
    for (size_t i = 0; i < draft->volumes.count; i++) {
        sl_volume *volume = &draft->volumes.items[i];
        limit_part(draft, volume->source, volume->keys, &volume->key_count, &bytes);
    }
    for (size_t i = 0; i < draft->objects.count; i++) {
        sl_object *object = &draft->objects.items[i];
        limit_part(draft, object->source, object->keys, &object->key_count, &bytes);
    }
}
