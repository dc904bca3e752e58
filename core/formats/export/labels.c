#include "export.h"

#include <ctype.h>
#include <string.h>

enum {
    PART_LABEL_BYTES = 44 /* With a number and a role, it fits in Blender's 63. */
};

static bool is_utf8(const char *text) {
    json_t *string = json_string(text);
    bool valid = string != NULL;
    json_decref(string);
    return valid;
}

/* Systems, layers and surfaces keep their names unless a file could not hold them. */
static const char *make_label(sl_draft *draft, sl_names *taken, const char *name,
                              const char *fallback, bool is_part) {
    char label[SL_MAX_NAME_BYTES - 16];
    snprintf(label, is_part ? PART_LABEL_BYTES : sizeof label, "%s",
             name && *name ? name : fallback);
    bool valid = is_utf8(label);
    for (char *c = label; *c; c++) {
        unsigned char byte = (unsigned char)*c;
        bool outer_space = byte == ' ' && (c == label || !c[1]);
        bool comment = byte == '#' && !isdigit((unsigned char)c[1]);
        bool kept = byte >= 0x80 ? valid
                    : is_part    ? isalnum(byte) || byte == '.'
                                 : isprint(byte) && byte != '\\' && !outer_space && !comment;
        if (!kept) {
            *c = '_';
        }
    }
    /* The table holds how many copies of each label there have been. */
    const char *unique = sl_draft_text(draft, "%s", label);
    int32_t copies = sl_names_find(taken, label);
    while (sl_names_find(taken, unique) != SL_NONE && sl_ok(&draft->error)) {
        unique = sl_draft_text(draft, "%s.%03d", label, ++copies);
        sl_names_set(&draft->error, taken, label, copies);
    }
    sl_names_set(&draft->error, taken, unique, 0);
    return unique;
}

/* The names lie `stride` bytes apart, as the first field of each item does. */
static const char **make_labels(sl_draft *draft, sl_names *taken, const void *items, size_t stride,
                                size_t count, const char *fallback, bool are_parts) {
    const char **labels = sl_draft_allocate(draft, count + 1, sizeof *labels);
    if (labels) {
        labels[0] = fallback;
    }
    for (size_t i = 0; labels && i < count; i++) {
        const char *name;
        memcpy(&name, (const char *)items + i * stride, sizeof name);
        labels[i] = make_label(draft, taken, name, fallback, are_parts);
    }
    sl_names_clear(taken);
    return labels;
}

static void label_layers(sl_export *export) {
    const sl_scene *scene = export->scene;
    uint32_t used = 1;
    for (size_t i = 0; i < scene->object_count; i++) {
        used |= scene->objects[i].layers;
    }
    for (int bit = 0; bit < SL_LAYER_COUNT; bit++) {
        used |= scene->layer_names[bit] && *scene->layer_names[bit] ? 1U << bit : 0;
    }
    sl_names taken = {0};
    for (int bit = 0; bit < SL_LAYER_COUNT && used >> bit; bit++) {
        export->layers[bit] =
            make_label(export->draft, &taken, scene->layer_names[bit], SL_DEFAULT_NAME, false);
    }
    sl_names_clear(&taken);
}

void sl_export_label(sl_export *export) {
    const sl_scene *scene = export->scene;
    sl_draft *draft = export->draft;
    sl_names taken = {0};
    sl_names_set(&draft->error, &taken, "outdoors", 0);
    export->systems = make_labels(draft, &taken, scene->systems, sizeof(sl_system),
                                  scene->system_count, "main", false);
    export->clusters = make_labels(draft, &taken, scene->clusters, sizeof(sl_cluster),
                                   scene->cluster_count, "cluster", true);
    export->portals = make_labels(draft, &taken, scene->portals, sizeof(sl_portal),
                                  scene->portal_count, "portal", true);
    export->objects = make_labels(draft, &taken, scene->objects, sizeof(sl_object),
                                  scene->object_count, "object", true);
    export->billboard_sets =
        make_labels(draft, &taken, scene->billboard_sets, sizeof(sl_billboard_set),
                    scene->billboard_set_count, "billboards", false);
    export->surfaces = make_labels(draft, &taken, scene->surface_names, sizeof(char *),
                                   scene->surface_count, SL_DEFAULT_NAME, false);
    export->surface_count = scene->surface_count > 0 ? scene->surface_count : 1;
    label_layers(export);
}
