/* Quake 3 maps: cells and portals, then an object for each layer of each solid model, a marker for
 * each item and spawn point, and a volume for each pool and trigger. */
#include "readers.h"

#include "cells.h"
#include "entities.h"
#include "hull.h"
#include "model.h"
#include "start.h"
#include "volumes.h"

static const struct {
    const char *name;
    uint32_t flags;
    sl_box box; /* A marker's, around its origin. */
} layers[SL_Q3_LAYER_COUNT] = {
    [SL_Q3_SOLID] = {.name = "solid", .flags = SL_OBJECT_SOLID},
    [SL_Q3_TRANSLUCENT] = {.name = "translucent", .flags = SL_OBJECT_SOLID | SL_OBJECT_TRANSLUCENT},
    [SL_Q3_SKY] = {.name = "sky", .flags = SL_OBJECT_BLOCKS_SIGHT | SL_OBJECT_BLOCKS_MOVEMENT},
    [SL_Q3_CLIP] = {.name = "clip",
                    .flags = SL_OBJECT_BLOCKS_MOVEMENT | SL_OBJECT_GROUND | SL_OBJECT_HIDDEN},
    [SL_Q3_ITEM] = {.name = "item", .box = {{-15, -15, -15}, {15, 15, 15}}},
    [SL_Q3_SPAWN] = {.name = "spawn", .box = {{-15, -15, -24}, {15, 15, 32}}},
    [SL_Q3_WEAPON_CLIP] = {.name = "weapon_clip",
                           .flags = SL_OBJECT_BLOCKS_SIGHT_BY_LAYER | SL_OBJECT_BLOCKS_MOVEMENT |
                                    SL_OBJECT_GROUND | SL_OBJECT_HIDDEN},
};

static const struct {
    const char *name;
    sl_q3_layer layer;
} marker_classes[] = {
    {"item_", SL_Q3_ITEM},
    {"weapon_", SL_Q3_ITEM},
    {"ammo_", SL_Q3_ITEM},
    {"holdable_", SL_Q3_ITEM},
    {"team_CTF_redflag", SL_Q3_ITEM},
    {"team_CTF_blueflag", SL_Q3_ITEM},
    {"team_CTF_neutralflag", SL_Q3_ITEM},
    {"info_player_deathmatch", SL_Q3_SPAWN},
    {"info_player_start", SL_Q3_SPAWN},
    {"info_player_dd", SL_Q3_SPAWN},
    {"team_CTF_redspawn", SL_Q3_SPAWN},
    {"team_CTF_bluespawn", SL_Q3_SPAWN},
    {"team_CTF_redplayer", SL_Q3_SPAWN},
    {"team_CTF_blueplayer", SL_Q3_SPAWN},
};

static const char *const moving_classes[] = {"func_door",    "func_plat",    "func_button",
                                             "func_train",   "func_bobbing", "func_pendulum",
                                             "func_rotating"};

/* A model is built in its own space, and buries no face of another, so it may be placed anywhere.
 * `owner` gives the source, the placement, the keys, any further flags and the start of each
 * object's name. */
static void add_model(sl_q3_map *map, int32_t index, const sl_object *owner) {
    sl_draft *draft = map->draft;
    sl_q3_geometry geometry = {0};
    sl_q3_add_brushes(map, &geometry, map->models[index].brushes);
    sl_q3_add_patches(map, &geometry, map->models[index].faces);
    sl_q3_add_liquids(map, map->models[index].brushes, owner);
    const float *vertices = sl_draft_keep(draft, geometry.vertices.items);
    for (int layer = 0; layer < SL_Q3_LAYER_COUNT; layer++) {
        sl_object object = *owner;
        const sl_q3_brush_list *list = &geometry.brushes[layer];
        object.brushes = (sl_brushes){list->bounds.count, sl_draft_keep(draft, list->bounds.items),
                                      sl_draft_keep(draft, list->plane_counts.items),
                                      sl_draft_keep(draft, list->planes.items), list->planes.count};
        object.translucent = sl_faces_keep_translucent(draft, &geometry.faces[layer]);
        object.mesh =
            sl_faces_keep(draft, &(sl_vertices){0}, &geometry.faces[layer], &object.surfaces);
        if (object.mesh.triangle_count > 0) {
            object.name = sl_draft_text(draft, "%s %s", owner->name, layers[layer].name);
            object.flags |= layers[layer].flags;
            /* The outer sides of its walls are faces too. */
            object.flags |= draft->clusters.count > 0 ? SL_OBJECT_INDOORS : 0;
            object.layers = 1U << layer;
            object.mesh.vertices = vertices;
            object.mesh.vertex_count = geometry.vertices.count / 3;
            sl_draft_add_object(draft, &object);
        }
    }
}

static sl_object describe_entity(sl_q3_map *map, const sl_q3_entities *entities,
                                 const sl_q3_entity *entity) {
    sl_draft *draft = map->draft;
    const char *name = *entity->target_name ? entity->target_name : entity->team;
    sl_object part = {
        .name = entity->model == SL_NONE ? sl_draft_text(draft, "%s", entity->class_name)
                                         : sl_draft_text(draft, "%s *%d%s%s", entity->class_name,
                                                         entity->model, *name ? " " : "", name),
        .source = sl_draft_text(draft, "%s: offset %zu", draft->scene.source, entity->offset),
        .placement = sl_q3_start_placement(map, entities, entity),
    };
    sl_q3_give_keys(draft, entities, entity, &part);
    return part;
}

static bool moves(const sl_q3_entity *entity) {
    for (size_t i = 0; i < sizeof moving_classes / sizeof moving_classes[0]; i++) {
        if (sl_q3_is_class(entity, moving_classes[i])) {
            return true;
        }
    }
    return false;
}

/* The game has no use for the models of other classes. */
static void add_entity(sl_q3_map *map, const sl_q3_entities *entities, const sl_q3_entity *entity) {
    if (entity->model != SL_NONE && (moves(entity) || sl_q3_is_class(entity, "func_static"))) {
        sl_object owner = describe_entity(map, entities, entity);
        owner.flags = moves(entity) ? SL_OBJECT_MOVABLE : 0;
        add_model(map, entity->model, &owner);
    } else if (entity->model != SL_NONE && sl_q3_is_class(entity, "trigger_")) {
        sl_object owner = describe_entity(map, entities, entity);
        sl_q3_add_trigger(map, entities, entity, &owner);
    }
    for (size_t i = 0; i < sizeof marker_classes / sizeof marker_classes[0]; i++) {
        if (sl_q3_is_class(entity, marker_classes[i].name)) {
            sl_object marker = describe_entity(map, entities, entity);
            marker.layers = 1U << marker_classes[i].layer;
            marker.box = layers[marker_classes[i].layer].box;
            sl_draft_add_object(map->draft, &marker);
        }
    }
}

static void add_world(sl_q3_map *map, const sl_q3_entities *entities) {
    sl_draft *draft = map->draft;
    sl_object owner = {.name = "world",
                       .source = sl_draft_text(draft, "%s: model 0", draft->scene.source)};
    if (entities->all.count > 0 && sl_q3_is_class(entities->all.items, "worldspawn")) {
        sl_q3_give_keys(draft, entities, entities->all.items, &owner);
    }
    add_model(map, 0, &owner);
}

void sl_q3_read_bytes(sl_draft *draft, sl_bytes file) {
    draft->scene.tolerance = (float)SL_Q3_EPSILON;
    for (int layer = 0; layer < SL_Q3_LAYER_COUNT; layer++) {
        draft->scene.layer_names[layer] = layers[layer].name;
    }
    sl_q3_map map;
    if (sl_q3_map_load(&map, draft, file)) {
        sl_q3_add_cells(&map);
        sl_q3_entities entities = sl_q3_entities_read(&map);
        add_world(&map, &entities);
        for (size_t i = 0; i < entities.all.count && sl_ok(&draft->error); i++) {
            add_entity(&map, &entities, &entities.all.items[i]);
        }
        sl_q3_entities_free(&entities);
    }
    sl_q3_map_free(&map);
}

void sl_q3_read(sl_draft *draft) {
    sl_q3_read_bytes(draft, sl_draft_load(draft, SL_Q3_MAX_FILE_MEBIBYTES));
}
