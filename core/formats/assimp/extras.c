#include "extras.h"

#include <string.h>

static const struct aiMetadataEntry *find(const sl_extras *extras, const char *key) {
    for (unsigned i = 0; extras->values && i < extras->values->mNumProperties; i++) {
        if (strcmp(extras->values->mKeys[i].data, key) == 0 && extras->values->mValues[i].mData) {
            return &extras->values->mValues[i];
        }
    }
    return NULL;
}

static void warn_of_type(const sl_extras *extras, const char *key, const char *type) {
    sl_draft_warn(extras->draft, extras->source, "\"%s\" is ignored, since it is not %s", key,
                  type);
}

bool sl_extras_number(const sl_extras *extras, const char *key, double *number) {
    const struct aiMetadataEntry *entry = find(extras, key);
    if (!entry) {
        return false;
    }
    switch (entry->mType) {
    case AI_BOOL:
        *number = *(const bool *)entry->mData;
        return true;
    case AI_INT32:
        *number = *(const int32_t *)entry->mData;
        return true;
    case AI_UINT64:
        *number = (double)*(const uint64_t *)entry->mData;
        return true;
    case AI_FLOAT:
        *number = *(const float *)entry->mData;
        return true;
    case AI_DOUBLE:
        *number = *(const double *)entry->mData;
        return true;
    default:
        warn_of_type(extras, key, "true, false or a number");
        return false;
    }
}

void sl_extras_edit_flags(const sl_extras *extras, const sl_flag_key *keys, uint32_t *flags) {
    for (; keys->key; keys++) {
        double number = 0;
        if (sl_extras_number(extras, keys->key, &number)) {
            *flags = number != 0 ? *flags | keys->flag : *flags & ~keys->flag;
        }
    }
}

static const char *text_of(const sl_extras *extras, const char *key,
                           const struct aiMetadataEntry *entry) {
    if (entry && entry->mType == AI_AISTRING) {
        return ((const struct aiString *)entry->mData)->data;
    }
    if (entry) {
        warn_of_type(extras, key, "text");
    }
    return "";
}

/* Blender's custom properties cannot be lists of names, so names may be separated by commas. */
static uint32_t layers_in(const sl_extras *extras, const struct aiMetadataEntry *entry) {
    sl_draft *draft = extras->draft;
    uint32_t layers = 0;
    const char *text = text_of(extras, "layers", entry);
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

void sl_extras_edit_object(const sl_extras *extras, sl_object *object) {
    sl_extras_edit_flags(extras, sl_object_flag_keys, &object->flags);

    const struct aiMetadataEntry *entry = find(extras, "layers");
    const struct aiMetadata *list = entry && entry->mType == AI_AIMETADATA ? entry->mData : NULL;
    uint32_t layers = list ? 0 : layers_in(extras, entry);
    for (unsigned i = 0; list && i < list->mNumProperties; i++) {
        layers |= layers_in(extras, &list->mValues[i]);
    }
    object->layers = layers ? layers : object->layers;

    const char *surface = text_of(extras, "surface", find(extras, "surface"));
    if (*surface) {
        object->surface = sl_draft_surface(extras->draft, surface);
        object->surfaces = NULL;
    }
}
