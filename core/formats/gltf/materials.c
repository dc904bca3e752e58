/* Whether a material can be seen through. One that is damaged is never refused. */
#include "gltf.h"

#include <strings.h>

enum {
    GL_BLEND = 3042
};

static bool is_set(const json_t *value) {
    return json_is_true(value) || json_number_value(value) > 0;
}

/* In glTF 1.0 a material blends by the states of its technique. */
static bool technique_blends(const sl_gltf *gltf, const json_t *material) {
    const json_t *technique =
        json_object_get(json_object_get(gltf->root.value, "techniques"),
                        json_string_value(json_object_get(material, "technique")));
    const json_t *states = json_object_get(json_object_get(technique, "states"), "enable");
    /* There are only six states, and a file must not make each primitive cost more. */
    for (size_t i = 0; i < json_array_size(states) && i < 16; i++) {
        if (json_number_value(json_array_get(states, i)) == GL_BLEND) {
            return true;
        }
    }
    return false;
}

static const json_t *member_of(const json_t *object, const char *key, const char *inner_key) {
    return json_object_get(json_object_get(object, key), inner_key);
}

bool sl_gltf_is_translucent(const sl_gltf *gltf, const json_t *material) {
    if (is_set(member_of(material, "extras", "opaque"))) {
        return false;
    }
    const json_t *extensions = json_object_get(material, "extensions");
    const char *mode = json_string_value(json_object_get(material, "alphaMode"));
    return (mode && strcasecmp(mode, "OPAQUE") != 0) ||
           is_set(member_of(material, "extras", "translucent")) ||
           is_set(member_of(extensions, "KHR_materials_transmission", "transmissionFactor")) ||
           is_set(member_of(extensions, "KHR_materials_common", "transparent")) ||
           json_object_get(extensions, "KHR_blend") || technique_blends(gltf, material);
}
