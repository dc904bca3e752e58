/* The keys of objects and volumes, copied into the description's two tables. */
#include "build/build.h"
#include "originals.h"

#include <stdlib.h>

typedef struct key_builder {
    sl_build *build;
    size_t bytes; /* In both tables so far. */
    SL_ARRAY(sl_key_run) runs;
    SL_ARRAY(sl_key) keys;
    /* By part: its original, and once it has been added, where its keys begin. */
    int32_t *places;
} key_builder;

static sl_status copy_key(key_builder *self, sl_part part, sl_key key) {
    sl_build *build = self->build;
    const char *name = key.name ? key.name : "";
    const char *value = key.value ? key.value : "";
    self->bytes += strlen(name) + strlen(value) + SL_BYTES_PER_KEY;
    if (self->bytes > SL_MAX_KEY_BYTES) {
        return SL_REFUSE(build, SL_LIMIT, part, "takes the keys past the limit of %d bytes",
                         SL_MAX_KEY_BYTES);
    }
    sl_build_mix(build, name, strlen(name));
    sl_build_mix(build, value, strlen(value));
    sl_key copy = {sl_pool_copy(&build->world->pool, name, strlen(name) + 1, 1),
                   sl_pool_copy(&build->world->pool, value, strlen(value) + 1, 1)};
    return copy.name && copy.value && SL_PUSH(self->keys, copy) ? SL_OK
                                                                : SL_FAIL_MEMORY(build->error);
}

static sl_status add_run(key_builder *self, sl_part part, const sl_key *keys, size_t count) {
    if (count == 0) {
        return SL_OK;
    }
    if (!keys) {
        return SL_REFUSE(self->build, SL_INVALID, part, "counts %zu keys but points to none",
                         count);
    }
    size_t original = (size_t)self->places[part.index];
    self->places[part.index] =
        original == part.index ? (int32_t)self->keys.count : self->places[original];
    for (size_t i = 0; original == part.index && i < count; i++) {
        SL_TRY(copy_key(self, part, keys[i]));
    }
    sl_key_run run = {(int32_t)part.index, (uint32_t)self->places[part.index], (uint32_t)count};
    sl_build_mix(self->build, &run, sizeof run);
    return SL_PUSH(self->runs, run) ? SL_OK : SL_FAIL_MEMORY(self->build->error);
}

static sl_status begin_table(key_builder *self, int32_t *originals) {
    free(self->places);
    self->places = originals;
    self->runs.count = self->keys.count = 0;
    return originals ? SL_OK : SL_FAIL_MEMORY(self->build->error);
}

static sl_status finish_table(const key_builder *self, sl_key_table *table) {
    sl_pool *pool = &self->build->world->pool;
    *table = (sl_key_table){
        sl_pool_copy(pool, self->runs.items, self->runs.count, sizeof *table->runs),
        self->runs.count,
        sl_pool_copy(pool, self->keys.items, self->keys.count, sizeof *table->keys),
        self->keys.count,
    };
    return table->runs && table->keys ? SL_OK : SL_FAIL_MEMORY(self->build->error);
}

static sl_status add_tables(key_builder *self) {
    const sl_scene *scene = self->build->scene;
    sl_description *description = &self->build->world->description;
    SL_TRY(begin_table(self, sl_find_object_key_originals(scene->objects, scene->object_count)));
    for (size_t i = 0; i < scene->object_count; i++) {
        SL_TRY(add_run(self, SL_PART("object", scene->objects, i), scene->objects[i].keys,
                       scene->objects[i].key_count));
    }
    SL_TRY(finish_table(self, &description->object_keys));
    SL_TRY(begin_table(self, sl_find_volume_key_originals(scene->volumes, scene->volume_count)));
    for (size_t i = 0; i < scene->volume_count; i++) {
        SL_TRY(add_run(self, SL_PART("volume", scene->volumes, i), scene->volumes[i].keys,
                       scene->volumes[i].key_count));
    }
    return finish_table(self, &description->volume_keys);
}

sl_status sl_build_keys(sl_build *build) {
    key_builder builder = {.build = build};
    sl_status status = add_tables(&builder);
    free(builder.runs.items);
    free(builder.keys.items);
    free(builder.places);
    return status;
}
