#include "effects.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Those that are missing keep their values. */
static void read_leniently(const xmlNode *element, double *numbers, size_t count) {
    const char *text = sl_collada_text(element);
    for (size_t i = 0; i < count; i++) {
        char *end = NULL;
        double number = strtod(text, &end);
        numbers[i] = end == text ? numbers[i] : number;
        text = end;
    }
}

static bool shader_is_translucent(const xmlNode *shader) {
    const xmlNode *transparent = sl_collada_child(shader, "transparent");
    double factor = 1;
    read_leniently(sl_collada_child(sl_collada_child(shader, "transparency"), "float"), &factor, 1);
    if (!transparent) {
        /* Exporters disagree about which end of a lone factor is opaque. */
        return factor > 0 && factor < 1;
    }
    const xmlNode *colour = sl_collada_child(transparent, "color");
    if (!colour) {
        return sl_collada_child(transparent, NULL) != NULL; /* A texture or a parameter. */
    }
    double rgba[4] = {0, 0, 0, 1};
    read_leniently(colour, rgba, 4);
    const char *mode = sl_collada_attribute(transparent, "opaque");
    bool by_rgb = strncmp(mode, "RGB", 3) == 0;
    if (strstr(mode, "ZERO")) {
        return factor * (by_rgb ? fmax(rgba[0], fmax(rgba[1], rgba[2])) : rgba[3]) > 0;
    }
    return factor * (by_rgb ? fmin(rgba[0], fmin(rgba[1], rgba[2])) : rgba[3]) < 1;
}

bool sl_collada_is_translucent(const sl_collada *document, const xmlNode *material) {
    static const char *const shaders[] = {"constant", "lambert", "phong", "blinn"};
    const char *url = sl_collada_attribute(sl_collada_child(material, "instance_effect"), "url");
    const xmlNode *technique = sl_collada_child(
        sl_collada_child(sl_collada_find(document, "effect", url), "profile_COMMON"), "technique");
    bool translucent = false;
    for (size_t i = 0; i < sizeof shaders / sizeof shaders[0]; i++) {
        translucent |= shader_is_translucent(sl_collada_child(technique, shaders[i]));
    }
    return translucent;
}
