#include "volumes.h"

#include "fail.h"
#include "json_text.h"

#include <math.h>

enum {
    TRIANGLE_FLOATS = 9,
    TRIANGLES_PER_REQUEST = 1 << 15,
};

void cli_put_volume(cli_run *run, int32_t volume) {
    const sl_description *world = &run->description;
    if ((size_t)volume >= world->volume_count) {
        cli_put_nothing(&run->table, 3);
        return;
    }
    cli_put_integer(&run->table, volume);
    cli_put_text(&run->table, cli_word(&sl_volume_kind_words, world->volumes[volume].kind));
    cli_put_text(&run->table, world->volumes[volume].name);
}

static bool append_word(sl_buffer *text, const char *separator, const char *word) {
    return sl_buffer_append(text, separator, sl_buffer_size(text) > 0 ? strlen(separator) : 0) &&
           sl_buffer_append(text, word, strlen(word));
}

void cli_put_volume_run(cli_run *run, const uint32_t *firsts, const int32_t *volumes, size_t item) {
    const sl_description *world = &run->description;
    sl_buffer cells[2] = {{0}};
    bool written = true;
    for (size_t i = firsts[item]; written && i < firsts[item + 1]; i++) {
        char index[16];
        snprintf(index, sizeof index, "%d", volumes[i]);
        written =
            append_word(&cells[0], " ", index) &&
            append_word(&cells[1], " | ",
                        (size_t)volumes[i] < world->volume_count ? world->volumes[volumes[i]].name
                                                                 : "");
    }
    for (int i = 0; i < 2; i++) {
        bool has_text = sl_buffer_size(&cells[i]) > 0;
        written = written && (!has_text || sl_buffer_append(&cells[i], "", 1));
        cli_put_text(&run->table,
                     written && has_text ? (const char *)sl_buffer_front(&cells[i]) : NULL);
        sl_buffer_free(&cells[i]);
    }
    run->table.out_of_memory |= !written;
}

void cli_put_keys(cli_table *table, sl_keys keys) {
    if (keys.count == 0) {
        cli_put_nothing(table, 1);
        return;
    }
    sl_buffer text = {0};
    bool written = true;
    for (const sl_key *key = keys.keys; written && key < keys.keys + keys.count; key++) {
        written = sl_buffer_append(&text, key == keys.keys ? "{" : ",", 1) &&
                  sl_json_append_text(&text, key->name, strlen(key->name)) &&
                  sl_buffer_append(&text, ":", 1) &&
                  sl_json_append_text(&text, key->value, strlen(key->value));
    }
    if (written && sl_buffer_append(&text, "}", sizeof "}")) {
        cli_put_json(table, (const char *)sl_buffer_front(&text));
    } else {
        table->out_of_memory = true;
    }
    sl_buffer_free(&text);
}

static sl_status refuse_mismatch(sl_error *error) {
    return SL_FAIL(error, SL_PROTOCOL, "the daemon's volumes do not fit its description");
}

static sl_status fetch_triangles(cli_run *run, size_t total, float *vertices, sl_error *error) {
    for (size_t first = 0; first < total; first += TRIANGLES_PER_REQUEST) {
        sl_volume_triangles_query query = {first, cli_share(total - first, TRIANGLES_PER_REQUEST)};
        sl_volume_triangles_result result;
        SL_TRY(cli_ask_query(run, &sl_volume_triangles_operation, &query, &result, error));
        if (result.count != query.count) {
            return refuse_mismatch(error);
        }
        memcpy(vertices + TRIANGLE_FLOATS * first, result.vertices,
               result.count * TRIANGLE_FLOATS * sizeof *vertices);
    }
    return SL_OK;
}

sl_status cli_fetch_volumes(cli_run *run, const sl_volume **volumes, sl_error *error) {
    const sl_description *world = &run->description;
    size_t total = 0;
    for (size_t i = 0; i < world->volume_count; i++) {
        if (world->volumes[i].first_triangle != total ||
            world->volumes[i].kind > SL_VOLUME_TRIGGER) {
            return refuse_mismatch(error);
        }
        total += world->volumes[i].triangle_count;
    }
    sl_volume *all = sl_pool_allocate(&run->pool, world->volume_count, sizeof *all);
    float *vertices = sl_pool_allocate(&run->pool, total, TRIANGLE_FLOATS * sizeof *vertices);
    if (!all || !vertices) {
        return SL_FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < world->volume_count; i++) {
        const sl_volume_info *info = &world->volumes[i];
        sl_keys keys = sl_keys_of(world->volume_keys, (int32_t)i);
        all[i] = (sl_volume){
            .name = info->name,
            .system = SL_OUTDOORS,
            .kind = info->kind,
            .mesh = {.vertices = vertices + TRIANGLE_FLOATS * (size_t)info->first_triangle,
                     .vertex_count = 3 * (size_t)info->triangle_count,
                     .triangle_count = info->triangle_count},
            .target = isnan(info->target[0]) ? NULL : info->target,
            .keys = keys.keys,
            .key_count = keys.count,
        };
    }
    *volumes = all;
    return fetch_triangles(run, total, vertices, error);
}
