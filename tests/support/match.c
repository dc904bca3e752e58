#include "support/match.h"

#include "support/check.h"

#include <math.h>
#include <string.h>

enum {
    SURFACES = 3,
    BATCH = 6,
    MESH_TRIANGLES = 12
};

/* Rotations that floats hold exactly. Axis i of the result is axis from[i], times sign[i]. */
static const struct {
    float quaternion[4];
    int from[3];
    float sign[3];
} turns[] = {
    {{0, 0, 0, 1}, {0, 1, 2}, {1, 1, 1}},   {{0, 0, 2, 0}, {0, 1, 2}, {-1, -1, 1}},
    {{1, 0, 0, 0}, {0, 1, 2}, {1, -1, -1}}, {{1, 1, 1, 1}, {2, 0, 1}, {1, 1, 1}},
    {{1, 1, 1, -1}, {1, 2, 0}, {1, 1, 1}},
};

static float halves(rng *random, double low, double high) {
    return roundf(2 * rng_between(random, low, high)) / 2;
}

void match_point(const match *game, rng *random, float point[3]) {
    maze_point(&game->building, random, point);
    for (int axis = 0; axis < 3; axis++) {
        point[axis] = roundf(2 * point[axis]) / 2;
    }
}

uint64_t match_id(size_t thing) {
    return (uint64_t)(thing - MATCH_OBJECTS) << 58;
}

size_t match_thing_of(int32_t object, uint64_t id) {
    return object == SL_MOVER ? MATCH_OBJECTS + (size_t)(id >> 58) : (size_t)object;
}

static match_thing as_loaded(const match *game, size_t thing) {
    match_thing fresh = {
        .present = true, .scale = {1, 1, 1}, .mesh = SL_NONE, .layers = 1, .surface = SL_NONE};
    if (thing < MATCH_OBJECTS) {
        fresh.mesh = (int32_t)thing;
        fresh.flags = game->builder.scene.objects[thing].flags;
        fresh.layers = game->builder.scene.objects[thing].layers;
    }
    return fresh;
}

static uint32_t some_flags(rng *random) {
    uint32_t flags = rng_below(random, 4) ? SL_OBJECT_SOLID : rng_below(random, 32);
    return flags & SL_OBJECT_GROUND ? flags : flags | SL_OBJECT_BLOCKS_SIGHT_BY_LAYER;
}

void match_begin(match *game, rng *random) {
    *game = (match){0};
    /* Far from the origin, a mesh that turns about it would leave the building. */
    do {
        builder_free(&game->builder);
        game->building = maze_build(random, &game->builder);
    } while (game->building.corner > 0);
    builder_surfaces(&game->builder, SURFACES);
    for (size_t i = 0; i < MATCH_OBJECTS; i++) {
        float middle[3];
        float vertices[9 * MESH_TRIANGLES];
        size_t count = 1 + rng_below(random, MESH_TRIANGLES);
        match_point(game, random, middle);
        for (size_t j = 0; j < 9 * count; j++) {
            vertices[j] = middle[j % 3] + halves(random, -3, 3);
        }
        sl_object *object = builder_triangles(&game->builder, vertices, count);
        object->flags = some_flags(random) | (i % 2 ? SL_OBJECT_MOVABLE : 0);
        object->layers = 1 + rng_below(random, 7);
        object->surface = (uint16_t)rng_below(random, SURFACES);
        game->things[i] = as_loaded(game, i);
    }
    assert_int_equal(sl_instance_create(builder_world(&game->builder), NULL, &game->instance, NULL),
                     SL_OK);
}

void match_end(match *game) {
    sl_instance_destroy(game->instance);
    builder_free(&game->builder);
}

static void update_doors(match *game, rng *random, sl_scratch *scratch) {
    int32_t portals[2][BATCH];
    for (int shut = 0; shut < 2; shut++) {
        for (int i = 0; i < BATCH; i++) {
            uint32_t door = rng_below(random, game->building.door_count);
            portals[shut][i] = game->building.doors[door];
            game->shut[door] = shut;
        }
    }
    sl_doors_update update = {{.portals = portals[0], .portal_count = BATCH},
                              {.portals = portals[1], .portal_count = BATCH}};
    assert_int_equal(sl_instance_set_doors(game->instance, scratch, &update, NULL), SL_OK);
}

typedef struct update_columns {
    uint64_t ids[BATCH];
    int32_t objects[BATCH];
    float positions[BATCH][3];
    float rotations[BATCH][4];
    float scales[BATCH][3];
    sl_box boxes[BATCH];
    int32_t meshes[BATCH];
    uint32_t flags[BATCH];
    uint32_t layers[BATCH];
    int32_t surfaces[BATCH];
} update_columns;

static void choose_pose(const match *game, rng *random, const sl_movers_update *update,
                        update_columns *columns, size_t i, match_thing *thing) {
    static const float scales[] = {1, 1, 2, 0.5F, -1};
    if (update->positions) {
        match_point(game, random, thing->position);
    }
    thing->turn = update->rotations ? rng_below(random, COUNT_OF(turns)) : thing->turn;
    for (int axis = 0; update->scales && axis < 3; axis++) {
        thing->scale[axis] = scales[rng_below(random, COUNT_OF(scales))];
    }
    memcpy(columns->positions[i], thing->position, sizeof thing->position);
    memcpy(columns->rotations[i], turns[thing->turn].quaternion, sizeof columns->rotations[i]);
    memcpy(columns->scales[i], thing->scale, sizeof thing->scale);
}

static void choose_body(rng *random, const sl_movers_update *update, update_columns *columns,
                        size_t i, match_thing *thing) {
    for (int axis = 0; update->boxes && axis < 3; axis++) {
        thing->box.min[axis] = halves(random, -3, -0.5);
        thing->box.max[axis] = halves(random, 0, 3);
    }
    if (update->meshes) {
        thing->mesh = rng_below(random, 3) ? SL_NONE : (int32_t)rng_below(random, MATCH_OBJECTS);
    }
    columns->boxes[i] = thing->box;
    columns->meshes[i] = thing->mesh;
    columns->flags[i] = thing->flags = update->flags ? some_flags(random) : thing->flags;
    columns->layers[i] = thing->layers = update->layers ? 1 + rng_below(random, 7) : thing->layers;
    columns->surfaces[i] = thing->surface =
        update->surfaces ? (int32_t)rng_below(random, SURFACES + 1) - 1 : thing->surface;
}

static const void *mostly(rng *random, const void *column) {
    return rng_below(random, 4) ? column : NULL;
}

static void update_things(match *game, rng *random, sl_scratch *scratch) {
    update_columns columns;
    bool movers = rng_below(random, 3);
    sl_movers_update update = {
        .action = (sl_update_action)(rng_below(random, 5) / 2),
        .count = BATCH,
        .ids = movers ? columns.ids : NULL,
        .objects = movers ? NULL : columns.objects,
        .positions = mostly(random, columns.positions),
        .rotations = mostly(random, columns.rotations),
        .scales = mostly(random, columns.scales),
        .boxes = movers ? mostly(random, columns.boxes) : NULL,
        .meshes = movers ? mostly(random, columns.meshes) : NULL,
        .flags = mostly(random, columns.flags),
        .layers = mostly(random, columns.layers),
        .surfaces = mostly(random, columns.surfaces),
    };
    uint8_t statuses[BATCH];
    for (size_t i = 0; i < BATCH; i++) {
        size_t index = movers ? MATCH_OBJECTS + rng_below(random, MATCH_MOVERS)
                              : rng_below(random, MATCH_OBJECTS) | 1;
        match_thing thing =
            update.action == SL_UPDATE_ADD ? as_loaded(game, index) : game->things[index];
        columns.ids[i] = match_id(index);
        columns.objects[i] = (int32_t)index;
        choose_pose(game, random, &update, &columns, i, &thing);
        choose_body(random, &update, &columns, i, &thing);
        statuses[i] = thing.present ? SL_UPDATE_DONE : SL_UPDATE_UNKNOWN;
        thing.present &= update.action != SL_UPDATE_REMOVE;
        thing.changed = true;
        game->things[index] = thing;
    }
    sl_update_result result;
    sl_error error;
    assert_ok(sl_instance_set_movers(game->instance, scratch, &update, &result, &error), &error);
    assert_memory_equal(result.statuses, statuses, BATCH);
}

void match_update(match *game, rng *random, sl_scratch *scratch) {
    if (rng_below(random, 200) == 0) {
        sl_instance_reset(game->instance);
        memset(game->shut, 0, sizeof game->shut);
        for (size_t i = 0; i < MATCH_THINGS; i++) {
            game->things[i] = i < MATCH_OBJECTS ? as_loaded(game, i) : (match_thing){0};
        }
    } else if (rng_below(random, 6) == 0) {
        update_doors(game, random, scratch);
    } else {
        update_things(game, random, scratch);
    }
}

/* Two triangles for each face, with their fronts outward. */
static void box_triangles(const sl_box *box, float vertices[3 * MESH_TRIANGLES][3]) {
    static const int around[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    for (int i = 0; i < 3 * MESH_TRIANGLES; i++) {
        int axis = i / 12;
        int high = i / 6 % 2;
        const int picks[3] = {high, around[i % 6][!high], around[i % 6][high]};
        for (int j = 0; j < 3; j++) {
            vertices[i][(axis + j) % 3] = (picks[j] ? box->max : box->min)[(axis + j) % 3];
        }
    }
}

static void add_thing(const match *game, const match_thing *thing, bool as_box,
                      scene_builder *builder) {
    float given[3 * MESH_TRIANGLES][3];
    float placed[3 * MESH_TRIANGLES][3];
    const sl_object *source =
        thing->mesh == SL_NONE ? NULL : &game->builder.objects.items[thing->mesh];
    size_t count = source ? source->mesh.triangle_count : MESH_TRIANGLES;
    box_triangles(&thing->box, given);
    if (source) {
        memcpy(given, source->mesh.vertices, count * sizeof(float[9]));
    }
    bool mirrored = thing->scale[0] * thing->scale[1] * thing->scale[2] < 0;
    sl_box bounds = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t i = 0; i < 3 * count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            int from = turns[thing->turn].from[axis];
            float value = given[mirrored ? i + 2 - i % 3 * 2 : i][from] * thing->scale[from];
            placed[i][axis] = value * turns[thing->turn].sign[axis] + thing->position[axis];
            bounds.min[axis] = fminf(bounds.min[axis], placed[i][axis]);
            bounds.max[axis] = fmaxf(bounds.max[axis], placed[i][axis]);
        }
    }
    sl_object *object = builder_triangles(builder, (const float *)placed, as_box ? 0 : count);
    object->box = bounds;
    object->flags = thing->flags;
    object->layers = thing->layers;
    object->surface = source                      ? source->surface
                      : thing->surface == SL_NONE ? SURFACES
                                                  : (uint16_t)thing->surface;
}

int32_t match_surface(int32_t in_snapshot) {
    return in_snapshot == SURFACES ? SL_NONE : in_snapshot;
}

void match_snap(const match *game, bool as_boxes, match_snapshot *snapshot) {
    *snapshot = (match_snapshot){.builder.scene = game->builder.scene};
    scene_builder *builder = &snapshot->builder;
    builder->scene.object_count = 0;
    builder_surfaces(builder, SURFACES + 1);
    for (int changed = 0; changed < 2; changed++) {
        for (size_t i = 0; i < MATCH_THINGS; i++) {
            const match_thing *thing = &game->things[i];
            if (thing->changed != changed) {
                continue;
            }
            snapshot->objects[i] = thing->present ? (int32_t)builder->scene.object_count : SL_NONE;
            if (thing->present) {
                add_thing(game, thing, as_boxes && changed, builder);
            }
        }
    }
    for (size_t i = 0; i < game->building.door_count; i++) {
        snapshot->shut[snapshot->shut_count] = game->building.doors[i];
        snapshot->shut_count += game->shut[i];
    }
}
