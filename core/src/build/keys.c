/* The keys of objects and volumes, copied into the description's two tables. */
#include "build/build.h"

#include <stdlib.h>

typedef struct key_builder {
    sl_build *build;
    size_t bytes; /* In both tables so far. */
    SL_ARRAY(sl_key_info) table;
    const sl_key *last_keys; /* The placements of one mesh share their text. */
    size_t last_count;
} key_builder;

static sl_status add_keys(key_builder *self, sl_part part, const sl_key *keys, size_t count) {
    sl_build *build = self->build;
    sl_pool *pool = &build->world->pool;
    if (count == 0) {
        return SL_OK;
    }
    if (!keys) {
        return SL_REFUSE(build, SL_INVALID, part, "counts %zu keys but points to none", count);
    }
    bool repeats = keys == self->last_keys && count == self->last_count;
    for (size_t i = 0; i < count; i++) {
        const char *name = keys[i].name ? keys[i].name : "";
        const char *value = keys[i].value ? keys[i].value : "";
        self->bytes += strlen(name) + strlen(value) + SL_BYTES_PER_KEY;
        if (self->bytes > SL_MAX_KEY_BYTES) {
            return SL_REFUSE(build, SL_LIMIT, part, "takes the keys past the limit of %d bytes",
                             SL_MAX_KEY_BYTES);
        }
        sl_key_info key = repeats ? self->table.items[self->table.count - count]
                                  : (sl_key_info){0, sl_pool_copy(pool, name, strlen(name) + 1, 1),
                                                  sl_pool_copy(pool, value, strlen(value) + 1, 1)};
        key.owner = (int32_t)part.index;
        if (!key.name || !key.value || !SL_PUSH(self->table, key)) {
            return SL_FAIL_MEMORY(build->error);
        }
        sl_build_mix(build, &key.owner, sizeof key.owner);
        sl_build_mix(build, name, strlen(name));
        sl_build_mix(build, value, strlen(value));
    }
    self->last_keys = keys;
    self->last_count = count;
    return SL_OK;
}

static sl_status finish_table(key_builder *self, sl_key_table *table) {
    table->count = self->table.count;
    table->keys = sl_pool_copy(&self->build->world->pool, self->table.items, table->count,
                               sizeof *table->keys);
    self->table.count = self->last_count = 0;
    return table->keys ? SL_OK : SL_FAIL_MEMORY(self->build->error);
}

static sl_status add_tables(key_builder *self) {
    const sl_scene *scene = self->build->scene;
    sl_description *description = &self->build->world->description;
    for (size_t i = 0; i < scene->object_count; i++) {
        SL_TRY(add_keys(self, SL_PART("object", scene->objects, i), scene->objects[i].keys,
                        scene->objects[i].key_count));
    }
    SL_TRY(finish_table(self, &description->object_keys));
    for (size_t i = 0; i < scene->volume_count; i++) {
        SL_TRY(add_keys(self, SL_PART("volume", scene->volumes, i), scene->volumes[i].keys,
                        scene->volumes[i].key_count));
    }
    return finish_table(self, &description->volume_keys);
}

sl_status sl_build_keys(sl_build *build) {
    key_builder builder = {.build = build};
    sl_status status = add_tables(&builder);
    free(builder.table.items);
    return status;
}
