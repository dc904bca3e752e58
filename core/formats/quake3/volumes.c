#include "volumes.h"

#include "math/box.h"
#include "model.h"

#include <stdlib.h>

typedef struct liquid_brush {
    const sl_q3_shader *shader;
    sl_box bounds;
    sl_q3_run triangles;
} liquid_brush;

/* Shaders often have the water flag beside another. */
static sl_volume_kind kind_of(const sl_q3_shader *shader) {
    return shader->contents & SL_Q3_CONTENTS_LAVA    ? SL_VOLUME_LAVA
           : shader->contents & SL_Q3_CONTENTS_SLIME ? SL_VOLUME_SLIME
           : shader->contents & SL_Q3_CONTENTS_WATER ? SL_VOLUME_WATER
                                                     : SL_VOLUME_NONE;
}

static liquid_brush add_brush(sl_q3_map *map, sl_vertices *vertices, sl_faces *faces,
                              const sl_q3_brush *brush) {
    size_t first_float = vertices->count;
    size_t first = sl_faces_count(faces);
    sl_q3_add_hull(map, vertices, faces, brush);
    liquid_brush added = {&map->shaders[brush->shader],
                          sl_box_empty(),
                          {(uint32_t)first, (uint32_t)(sl_faces_count(faces) - first)}};
    for (size_t i = first_float; i + 3 <= vertices->count; i += 3) {
        sl_box_add_point(&added.bounds, vertices->items + i);
    }
    return added;
}

/* Moves the brushes of the first one's pool to the front, and returns how many they are. */
static size_t gather_pool(sl_q3_map *map, liquid_brush *brushes, size_t count) {
    size_t pooled = 1;
    for (size_t i = 0; i < pooled && sl_q3_spend(map, (count - pooled) / 16); i++) {
        for (size_t other = pooled; other < count; other++) {
            liquid_brush brush = brushes[other];
            if (sl_boxes_touch(&brushes[i].bounds, &brush.bounds) &&
                kind_of(brush.shader) == kind_of(brushes->shader)) {
                brushes[other] = brushes[pooled];
                brushes[pooled++] = brush;
            }
        }
    }
    return pooled;
}

/* `mesh` has the triangles of all the pools. */
static void add_pool(sl_draft *draft, const liquid_brush *brushes, size_t count, sl_mesh mesh,
                     const sl_object *owner) {
    const uint32_t *all = mesh.indices;
    mesh.triangle_count = 0;
    for (size_t i = 0; i < count; i++) {
        mesh.triangle_count += brushes[i].triangles.count;
    }
    uint32_t *next = sl_draft_allocate(draft, 3 * mesh.triangle_count, sizeof *next);
    mesh.indices = next;
    for (size_t i = 0; next && i < count; i++) {
        size_t length = 3 * (size_t)brushes[i].triangles.count;
        memcpy(next, all + 3 * (size_t)brushes[i].triangles.first, length * sizeof *next);
        next += length;
    }
    sl_draft_add_volume(draft,
                        &(sl_volume){.name = sl_draft_text(draft, "%s", brushes->shader->name),
                                     .source = owner->source,
                                     .placement = owner->placement,
                                     .kind = kind_of(brushes->shader),
                                     .mesh = mesh});
}

void sl_q3_add_liquids(sl_q3_map *map, sl_q3_run brushes, const sl_object *owner) {
    sl_draft *draft = map->draft;
    sl_vertices vertices = {0};
    sl_faces faces = {0};
    SL_ARRAY(liquid_brush) liquids = {0};
    for (size_t i = 0; i < brushes.count && sl_q3_spend(map, 1); i++) {
        const sl_q3_brush *brush = &map->brushes[brushes.first + i];
        if (kind_of(&map->shaders[brush->shader]) != SL_VOLUME_NONE) {
            liquid_brush added = add_brush(map, &vertices, &faces, brush);
            if (added.triangles.count > 0) {
                SL_APPEND(&draft->error, liquids, added);
            }
        }
    }
    sl_mesh mesh = sl_faces_keep(draft, &vertices, &faces, NULL);
    for (size_t first = 0, count; first < liquids.count && sl_ok(&draft->error); first += count) {
        count = gather_pool(map, liquids.items + first, liquids.count - first);
        add_pool(draft, liquids.items + first, count, mesh, owner);
    }
    free(liquids.items);
}

/* As in the game, every brush of its model counts, whatever its shader. */
void sl_q3_add_trigger(sl_q3_map *map, const sl_q3_entities *entities, const sl_q3_entity *entity,
                       const sl_object *owner) {
    sl_q3_run brushes = map->models[entity->model].brushes;
    sl_vertices vertices = {0};
    sl_faces faces = {0};
    for (size_t i = 0; i < brushes.count && sl_q3_spend(map, 1); i++) {
        sl_q3_add_hull(map, &vertices, &faces, &map->brushes[brushes.first + i]);
    }
    sl_volume volume = {.name = owner->name,
                        .source = owner->source,
                        .placement = owner->placement,
                        .kind = SL_VOLUME_TRIGGER,
                        .mesh = sl_faces_keep(map->draft, &vertices, &faces, NULL),
                        .keys = owner->keys,
                        .key_count = owner->key_count};
    const sl_q3_entity *target = sl_q3_find_target(entities, entity);
    if (target && target->model == SL_NONE) {
        float point[3];
        sl_vec3_store(point, sl_sub(target->origin, entity->origin));
        volume.target = sl_draft_copy(map->draft, point, 3, sizeof *point);
    }
    if (volume.mesh.triangle_count > 0) {
        sl_draft_add_volume(map->draft, &volume);
    }
}
