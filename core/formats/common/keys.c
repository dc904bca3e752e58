#include "keys.h"

#include "originals.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Parts that spell out the same keys, and lists that an override replaces, take memory while a
     * file is read but none in the world. */
    MAX_READ_BYTES = 8 * SL_MAX_KEY_BYTES
};

static size_t bytes_of(sl_key key) {
    return strlen(key.name) + strlen(key.value) + SL_BYTES_PER_KEY;
}

bool sl_keys_have_room(const sl_draft *draft) {
    return draft->key_bytes <= MAX_READ_BYTES && sl_ok(&draft->error);
}

void sl_keys_add(sl_draft *draft, sl_key_list *list, sl_key key) {
    if (!sl_keys_have_room(draft)) {
        return;
    }
    draft->key_bytes += bytes_of(key);
    if (sl_keys_have_room(draft)) {
        SL_APPEND(&draft->error, *list, key);
    } else {
        sl_draft_warn(draft, draft->scene.source,
                      "further keys are left out, since a file may spell out %d MiB of them",
                      MAX_READ_BYTES >> 20);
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

static void add_members(sl_draft *draft, json_t *members, const sl_key **keys, size_t *count) {
    sl_key_list list = {0};
    for (size_t i = 0; i < *count; i++) {
        if (!json_object_get(members, (*keys)[i].name)) {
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

/* Placements that had the same keys go on sharing them. */
void sl_keys_add_json(sl_draft *draft, const json_t *object, const sl_key **keys, size_t *count) {
    json_t *members = (json_t *)object; /* Jansson's iterators lack the const. */
    if (json_object_size(object) == 0) {
        return;
    }
    char edit[64];
    snprintf(edit, sizeof edit, "%p %p %zu", (void *)members, (const void *)*keys, *count);
    int32_t known = sl_names_find(&draft->key_edits, edit);
    if (known != SL_NONE) {
        *keys = draft->edited_keys.items[known].result.keys;
        *count = draft->edited_keys.items[known].result.count;
    } else if (sl_keys_have_room(draft)) {
        add_members(draft, members, keys, count);
        if (SL_APPEND(&draft->error, draft->edited_keys,
                      (sl_edited_keys){members, {*keys, *count}})) {
            json_incref(members);
            sl_names_set(&draft->error, &draft->key_edits, edit,
                         (int32_t)draft->edited_keys.count - 1);
        }
    }
}

/* Returns how many of a part's keys the world has room for, which is all or none. */
static size_t limit_part(sl_draft *draft, const char *source, sl_keys own, size_t *bytes) {
    bool had_room = *bytes <= SL_MAX_KEY_BYTES;
    for (size_t i = 0; i < own.count && *bytes <= SL_MAX_KEY_BYTES; i++) {
        *bytes += bytes_of(own.keys[i]);
    }
    if (had_room && *bytes > SL_MAX_KEY_BYTES) {
        sl_draft_warn(draft, source,
                      "further keys are left out, since a world may have %d MiB of different ones",
                      SL_MAX_KEY_BYTES >> 20);
    }
    return *bytes <= SL_MAX_KEY_BYTES ? own.count : 0;
}

void sl_keys_limit(sl_draft *draft) {
    size_t bytes = 0;
    sl_volume *volumes = draft->volumes.items;
    int32_t *originals = sl_find_volume_key_originals(volumes, draft->volumes.count);
    for (size_t i = 0; sl_allocated(&draft->error, originals) && i < draft->volumes.count; i++) {
        sl_keys own = {volumes[i].keys, volumes[i].key_count};
        volumes[i].key_count = (size_t)originals[i] == i
                                   ? limit_part(draft, volumes[i].source, own, &bytes)
                                   : volumes[originals[i]].key_count;
    }
    free(originals);
    sl_object *objects = draft->objects.items;
    originals = sl_find_object_key_originals(objects, draft->objects.count);
    for (size_t i = 0; sl_allocated(&draft->error, originals) && i < draft->objects.count; i++) {
        sl_keys own = {objects[i].keys, objects[i].key_count};
        objects[i].key_count = (size_t)originals[i] == i
                                   ? limit_part(draft, objects[i].source, own, &bytes)
                                   : objects[originals[i]].key_count;
    }
    free(originals);
}
