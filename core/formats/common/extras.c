#include "extras.h"

#include "flags.h"
#include "keys.h"

#include <string.h>

typedef struct extras {
    sl_draft *draft;
    const char *source;
    const json_t *values;
} extras;

static void warn_of_type(const extras *self, const char *key, const char *type) {
    sl_draft_warn(self->draft, self->source, "\"%s\" is ignored, since it is not %s", key, type);
}

/* Returns the flags that were stated. */
static uint32_t edit_flags(const extras *self, const sl_flag_key *keys, uint32_t *flags) {
    uint32_t stated = 0;
    for (; keys->key; keys++) {
        const json_t *value = json_object_get(self->values, keys->key);
        if (json_is_boolean(value) || json_is_number(value)) {
            bool set = json_is_true(value) || json_number_value(value) != 0;
            *flags = set ? *flags | keys->flag : *flags & ~keys->flag;
            stated |= keys->flag;
        } else if (value && !json_is_null(value)) {
            warn_of_type(self, keys->key, "true, false or a number");
        }
    }
    return stated;
}

static const char *text_of(const extras *self, const char *key, const json_t *value) {
    if (json_is_string(value)) {
        return json_string_value(value);
    }
    if (value && !json_is_null(value)) {
        warn_of_type(self, key, "text");
    }
    return "";
}

/* Blender's custom properties cannot be lists of names, so names may be separated by commas. */
static uint32_t layers_in(const extras *self, const json_t *value) {
    sl_draft *draft = self->draft;
    uint32_t layers = 0;
    const char *text = text_of(self, "layers", value);
    while (*(text += strspn(text, ", "))) {
        size_t length = strcspn(text, ",");
        while (text[length - 1] == ' ') {
            length--;
        }
        layers |= sl_draft_layer(draft, sl_draft_text(draft, "%.*s", (int)length, text));
        text += length;
    }
    return layers;
}

static void edit_object(const extras *self, sl_object *object) {
    sl_keys_add_json(self->draft, self->values, &object->keys, &object->key_count);
    uint32_t stated = edit_flags(self, sl_object_flag_keys, &object->flags);
    sl_state_opacity(object, stated);
    if (stated & SL_OBJECT_GROUND) {
        object->flags &= ~(uint32_t)SL_OBJECT_GROUND_UNSTATED;
    }

    const json_t *list = json_object_get(self->values, "layers");
    uint32_t layers = json_is_array(list) ? 0 : layers_in(self, list);
    for (size_t i = 0; i < json_array_size(list); i++) {
        layers |= layers_in(self, json_array_get(list, i));
    }
    object->layers = layers ? layers : object->layers;

    const char *surface = text_of(self, "surface", json_object_get(self->values, "surface"));
    if (*surface) {
        object->surface = sl_draft_surface(self->draft, surface);
        object->surfaces = NULL;
    }
}

void sl_apply_extras(sl_draft *draft, const char *source, sl_role role, const json_t *values) {
    extras self = {draft, source, values};
    if (role == SL_ROLE_CLUSTER || role == SL_ROLE_PORCH) {
        edit_flags(&self, sl_cluster_flag_keys,
                   &draft->clusters.items[draft->clusters.count - 1].flags);
    } else if (role == SL_ROLE_PORTAL || role == SL_ROLE_DOOR) {
        edit_flags(&self, sl_portal_flag_keys,
                   &draft->portals.items[draft->portals.count - 1].flags);
    } else {
        edit_object(&self, &draft->objects.items[draft->objects.count - 1]);
    }
}
