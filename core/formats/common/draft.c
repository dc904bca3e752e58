#include "draft.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_WARNINGS = 100 /* Nobody reads more, and one last warning says that there were more. */
};

sl_draft *sl_draft_create(const char *path, const char *source, const sl_read_options *options) {
    sl_draft *draft = calloc(1, sizeof *draft);
    if (draft) {
        draft->path = sl_draft_text(draft, "%s", path);
        draft->scene.source = sl_draft_text(draft, "%s", source);
        draft->options = *options;
    }
    return draft;
}

void sl_draft_destroy(sl_draft *draft) {
    while (draft) {
        sl_draft *next = draft->next;
        for (size_t i = 0; i < draft->kept.count; i++) {
            free(draft->kept.items[i]);
        }
        free(draft->kept.items);
        for (size_t i = 0; i < draft->edited_keys.count; i++) {
            json_decref(draft->edited_keys.items[i].members);
        }
        free(draft->edited_keys.items);
        sl_names_clear(&draft->key_edits);
        free(draft->systems.items);
        free(draft->clusters.items);
        free(draft->portals.items);
        free(draft->objects.items);
        free(draft->volumes.items);
        free(draft->tfrag_blocks.items);
        free(draft->billboard_sets.items);
        free(draft->surface_names.items);
        free(draft->warnings.items);
        sl_names_clear(&draft->surfaces);
        sl_pool_free(&draft->pool);
        free(draft);
        draft = next;
    }
}

void sl_draft_finish(sl_draft *draft) {
    sl_scene *scene = &draft->scene;
    scene->systems = draft->systems.items;
    scene->system_count = draft->systems.count;
    scene->clusters = draft->clusters.items;
    scene->cluster_count = draft->clusters.count;
    scene->portals = draft->portals.items;
    scene->portal_count = draft->portals.count;
    scene->objects = draft->objects.items;
    scene->object_count = draft->objects.count;
    scene->volumes = draft->volumes.items;
    scene->volume_count = draft->volumes.count;
    scene->tfrag_blocks = draft->tfrag_blocks.items;
    scene->tfrag_block_count = draft->tfrag_blocks.count;
    scene->billboard_sets = draft->billboard_sets.items;
    scene->billboard_set_count = draft->billboard_sets.count;
    scene->surface_names = draft->surface_names.items;
    scene->surface_count = draft->surface_names.count;
    scene->warnings = draft->warnings.items;
    scene->warning_count = draft->warnings.count;
}

void *sl_draft_allocate(sl_draft *draft, size_t count, size_t item_bytes) {
    void *items = sl_pool_allocate(&draft->pool, count, item_bytes);
    sl_allocated(&draft->error, items != NULL);
    return items;
}

void *sl_draft_copy(sl_draft *draft, const void *items, size_t count, size_t item_bytes) {
    void *copy = sl_pool_copy(&draft->pool, items, count, item_bytes);
    sl_allocated(&draft->error, copy != NULL);
    return copy;
}

void *sl_draft_keep(sl_draft *draft, void *block) {
    if (block && !SL_APPEND(&draft->error, draft->kept, block)) {
        free(block);
        return NULL;
    }
    return block;
}

const char *sl_draft_text(sl_draft *draft, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = sl_draft_allocate(draft, (size_t)(length < 0 ? 0 : length) + 1, 1);
    if (text && length > 0) {
        va_start(arguments, format);
        vsnprintf(text, (size_t)length + 1, format, arguments);
        va_end(arguments);
    }
    return text ? text : "";
}

static bool fits(sl_draft *draft, const char *source, size_t count, size_t limit,
                 const char *things) {
    if (count > limit) {
        sl_report(&draft->error, SL_LIMIT, source, "a world may have at most %zu %s", limit,
                  things);
    }
    return sl_ok(&draft->error);
}

void sl_draft_add_system(sl_draft *draft, const sl_system *system) {
    if (fits(draft, system->source, draft->systems.count + 1, SL_MAX_SYSTEMS, "systems")) {
        SL_APPEND(&draft->error, draft->systems, *system);
    }
}

void sl_draft_add_cluster(sl_draft *draft, const sl_cluster *cluster) {
    if (fits(draft, cluster->source, draft->clusters.count + 1, SL_MAX_CLUSTERS, "clusters")) {
        SL_APPEND(&draft->error, draft->clusters, *cluster);
    }
}

void sl_draft_add_portal(sl_draft *draft, const sl_portal *portal) {
    if (fits(draft, portal->source, draft->portals.count + 1, SL_MAX_PORTALS, "portals")) {
        SL_APPEND(&draft->error, draft->portals, *portal);
    }
}

void sl_draft_add_object(sl_draft *draft, const sl_object *object) {
    if (fits(draft, object->source, draft->objects.count + 1, SL_MAX_OBJECTS, "objects")) {
        SL_APPEND(&draft->error, draft->objects, *object);
    }
}

void sl_draft_add_volume(sl_draft *draft, const sl_volume *volume) {
    draft->volume_triangle_count += volume->mesh.triangle_count;
    if (fits(draft, volume->source, draft->volumes.count + 1, SL_MAX_VOLUMES, "volumes") &&
        fits(draft, volume->source, draft->volume_triangle_count, SL_MAX_VOLUME_TRIANGLES,
             "triangles in volumes")) {
        SL_APPEND(&draft->error, draft->volumes, *volume);
    }
}

void sl_draft_add_tfrag_block(sl_draft *draft, const sl_tfrag_block *block) {
    if (fits(draft, block->source, draft->tfrag_blocks.count + 1, SL_MAX_TFRAG_BLOCKS,
             "tfrag blocks")) {
        SL_APPEND(&draft->error, draft->tfrag_blocks, *block);
    }
}

void sl_draft_add_billboard_set(sl_draft *draft, const sl_billboard_set *set) {
    if (fits(draft, set->source, draft->billboard_sets.count + 1, SL_MAX_BILLBOARD_SETS,
             "billboard sets")) {
        SL_APPEND(&draft->error, draft->billboard_sets, *set);
    }
}

uint16_t sl_draft_surface(sl_draft *draft, const char *name) {
    int32_t known = sl_names_find(&draft->surfaces, name);
    if (known != SL_NONE) {
        return (uint16_t)known;
    }
    size_t index = draft->surface_names.count;
    bool added = fits(draft, draft->scene.source, index + 1, SL_MAX_SURFACES, "surfaces") &&
                 SL_APPEND(&draft->error, draft->surface_names, sl_draft_text(draft, "%s", name)) &&
                 sl_names_set(&draft->error, &draft->surfaces, name, (int32_t)index);
    return added ? (uint16_t)index : 0;
}

uint32_t sl_draft_find_layer(const sl_draft *draft, const char *name) {
    for (int bit = 0; bit < SL_LAYER_COUNT && draft->scene.layer_names[bit]; bit++) {
        if (strcmp(draft->scene.layer_names[bit], name) == 0) {
            return 1U << bit;
        }
    }
    return 0;
}

uint32_t sl_draft_layer(sl_draft *draft, const char *name) {
    for (int bit = 0; bit < SL_LAYER_COUNT; bit++) {
        const char **slot = &draft->scene.layer_names[bit];
        if (!*slot) {
            *slot = sl_draft_text(draft, "%s", name);
            return 1U << bit;
        }
        if (strcmp(*slot, name) == 0) {
            return 1U << bit;
        }
    }
    sl_report(&draft->error, SL_LIMIT, draft->scene.source,
              "no bit is left for the layer \"%.64s\": a world may have at most %d layers", name,
              SL_LAYER_COUNT);
    return 0;
}

void sl_draft_warn(sl_draft *draft, const char *place, const char *format, ...) {
    if (draft->warnings.count > MAX_WARNINGS) {
        return;
    }
    sl_error warning = {0};
    if (draft->warnings.count == MAX_WARNINGS) {
        sl_report(&warning, SL_LIMIT, draft->scene.source, "further warnings are left out");
    } else {
        va_list arguments;
        va_start(arguments, format);
        sl_report_list(&warning, SL_INVALID, place, format, arguments);
        va_end(arguments);
    }
    SL_APPEND(&draft->error, draft->warnings, sl_draft_text(draft, "%s", warning.message));
}
