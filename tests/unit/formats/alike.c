#include "alike.h"

#include "support/random.h"

enum {
    SAMPLES = 1500,
    SAMPLES_PER_VIEW = 5,
};

typedef struct side {
    const sl_world *world;
    const sl_description *description;
    sl_scratch *scratch;
    float from[3], to[3];
    const char *door;
} side;

typedef struct comparison {
    side sides[2];
    float scale;
    bool exact;
    size_t blocked_count, floor_count, seen_count;
} comparison;

sl_world *read_world(const char *path, float tolerance) {
    sl_scene *scene = NULL;
    sl_world *world = NULL;
    sl_error error;
    assert_ok(sl_scene_read(path, &(sl_read_options){.tolerance = tolerance}, &scene, &error),
              &error);
    assert_ok(sl_world_create(scene, &world, &error), &error);
    sl_scene_destroy(scene);
    return world;
}

/* In or near a cluster or an object, since most of a level's box is empty. */
static void pick_point(const comparison *pair, rng *random, float point[3], float copied[3]) {
    const sl_description *world = pair->sides[0].description;
    sl_box box = world->cluster_count > 0 && rng_below(random, 2)
                     ? world->clusters[rng_below(random, world->cluster_count)].bounds
                     : world->objects[rng_below(random, world->object_count)].bounds;
    for (int i = 0; i < 3; i++) {
        double margin = (box.max[i] - box.min[i]) / 8 + 0.1;
        point[i] = rng_between(random, box.min[i] - margin, box.max[i] + margin);
        copied[i] = point[i] * pair->scale;
    }
    if (world->up != pair->sides[1].description->up) {
        float sign = world->up == SL_AXIS_Y ? -1 : 1;
        copied[1] = sign * point[2] * pair->scale;
        copied[2] = -sign * point[1] * pair->scale;
    }
}

static sl_doors shut_by(const side *self) {
    return (sl_doors){.names = &self->door, .name_count = self->door != NULL};
}

static void compare_sight(comparison *pair) {
    sl_sight_result results[2];
    for (int i = 0; i < 2; i++) {
        const side *self = &pair->sides[i];
        sl_sight_query query = {.origins = self->from,
                                .targets = self->to,
                                .count = 1,
                                .hits = true,
                                .shut = shut_by(self)};
        assert_int_equal(sl_world_sight(self->world, self->scratch, &query, &results[i], NULL),
                         SL_OK);
    }
    assert_int_equal(results[1].statuses[0], results[0].statuses[0]);
    if (results[0].statuses[0] == SL_SIGHT_BLOCKED) {
        pair->blocked_count++;
        assert_near(results[1].fractions[0], results[0].fractions[0], pair->exact ? 0 : 1e-3);
        assert_true(!pair->exact || (results[1].triangles[0] == results[0].triangles[0] &&
                                     results[1].surfaces[0] == results[0].surfaces[0]));
    }
}

static void compare_ground(comparison *pair) {
    sl_ground_result results[2];
    for (int i = 0; i < 2; i++) {
        const side *self = &pair->sides[i];
        sl_ground_query query = {
            .points = self->from, .count = 1, .pick = pair->exact ? SL_PICK_ALL : SL_PICK_HIGHEST};
        assert_int_equal(sl_world_ground(self->world, self->scratch, &query, &results[i], NULL),
                         SL_OK);
    }
    assert_int_equal(results[1].statuses[0], results[0].statuses[0]);
    assert_int_equal(results[1].floor_count, results[0].floor_count);
    for (size_t i = 0; results[0].statuses[0] == SL_GROUND_FOUND && i < results[0].floor_count;
         i++) {
        assert_near(results[1].heights[i] / pair->scale, results[0].heights[i],
                    pair->exact ? 0 : 1e-5);
        pair->floor_count++;
    }
}

/* Names may repeat, and then an exporter numbers them. */
static size_t count_named(const side *self, const sl_visible_result *seen, const char *name) {
    size_t count = 0;
    for (size_t i = 0; i < seen->object_count; i++) {
        count += strncmp(self->description->objects[seen->objects[i]].name, name,
                         strcspn(name, "._")) == 0;
    }
    return count;
}

static void compare_view(comparison *pair) {
    sl_visible_result results[2];
    for (int i = 0; i < 2; i++) {
        const side *self = &pair->sides[i];
        sl_visible_query query = {.shut = shut_by(self)};
        for (int axis = 0; axis < 3; axis++) {
            query.camera.eye[axis] = self->from[axis];
            query.camera.forward[axis] = self->to[axis] - self->from[axis];
        }
        assert_int_equal(sl_world_visible(self->world, self->scratch, &query, &results[i], NULL),
                         SL_OK);
    }
    assert_int_equal(results[1].object_count, results[0].object_count);
    assert_int_equal(results[1].cluster_count, results[0].cluster_count);
    for (size_t i = 0; i < results[0].object_count; i++) {
        const char *name = pair->sides[0].description->objects[results[0].objects[i]].name;
        assert_true(pair->exact ? results[1].objects[i] == results[0].objects[i]
                                : count_named(&pair->sides[1], &results[1], name) ==
                                      count_named(&pair->sides[0], &results[0], name));
    }
    pair->seen_count += results[0].object_count;
}

void assert_alike(const sl_world *original, const sl_world *copy, float scale) {
    comparison pair = {.sides = {{.world = original}, {.world = copy}},
                       .scale = scale != 0 ? scale : 1,
                       .exact = scale == 0};
    side *sides = pair.sides;
    for (int i = 0; i < 2; i++) {
        sides[i].description = sl_world_describe(sides[i].world);
        assert_int_equal(sl_scratch_create(SL_VECTOR_AUTO, &sides[i].scratch, NULL), SL_OK);
    }
    const sl_description *world = sides[0].description;
    assert_int_equal(sides[1].description->triangle_count, world->triangle_count);
    assert_int_equal(sides[1].description->ground_triangle_count, world->ground_triangle_count);
    rng random = rng_seeded(3);
    for (size_t i = 0; i < SAMPLES; i++) {
        const sl_portal_info *portal =
            world->portal_count > 0 && rng_below(&random, 2)
                ? &world->portals[rng_below(&random, world->portal_count)]
                : NULL;
        sides[0].door = sides[1].door =
            portal && portal->flags & SL_PORTAL_DOOR ? portal->name : NULL;
        pick_point(&pair, &random, sides[0].from, sides[1].from);
        pick_point(&pair, &random, sides[0].to, sides[1].to);
        compare_sight(&pair);
        compare_ground(&pair);
        if (i % SAMPLES_PER_VIEW == 0) {
            compare_view(&pair);
        }
    }
    assert_in_range(pair.blocked_count, 1, SAMPLES - 1);
    assert_true(pair.floor_count > 0 && pair.seen_count > 0);
    sl_scratch_destroy(sides[0].scratch);
    sl_scratch_destroy(sides[1].scratch);
}

static void assert_same_keys(sl_key_table original, sl_key_table copy) {
    assert_int_equal(copy.count, original.count);
    assert_int_equal(copy.run_count, original.run_count);
    assert_memory_equal(copy.runs, original.runs, original.run_count * sizeof *original.runs);
    for (size_t i = 0; i < original.count; i++) {
        assert_string_equal(copy.keys[i].name, original.keys[i].name);
        assert_string_equal(copy.keys[i].value, original.keys[i].value);
    }
}

static void assert_same_volumes(const sl_description *original, const sl_description *copy) {
    assert_int_equal(copy->volume_count, original->volume_count);
    for (size_t i = 0; i < original->volume_count; i++) {
        const sl_volume_info *volume = &original->volumes[i];
        assert_string_equal(copy->volumes[i].name, volume->name);
        assert_int_equal(copy->volumes[i].kind, volume->kind);
        assert_int_equal(copy->volumes[i].triangle_count, volume->triangle_count);
        assert_memory_equal(&copy->volumes[i].bounds, &volume->bounds, sizeof volume->bounds);
        assert_memory_equal(copy->volumes[i].target, volume->target, sizeof volume->target);
    }
    assert_same_keys(original->volume_keys, copy->volume_keys);
    assert_same_keys(original->object_keys, copy->object_keys);
}

static void assert_same_parts(const sl_description *original, const sl_description *copy) {
    assert_int_equal(copy->object_count, original->object_count);
    for (size_t i = 0; i < original->object_count; i++) {
        const sl_object_info *object = &original->objects[i];
        assert_string_equal(copy->objects[i].name, object->name);
        assert_int_equal(copy->objects[i].flags, object->flags);
        assert_int_equal(copy->objects[i].layers, object->layers);
        assert_int_equal(copy->objects[i].system, object->system);
    }
    assert_int_equal(copy->cluster_count, original->cluster_count);
    for (size_t i = 0; i < original->cluster_count; i++) {
        assert_string_equal(copy->clusters[i].name, original->clusters[i].name);
        assert_int_equal(copy->clusters[i].flags, original->clusters[i].flags);
    }
    assert_int_equal(copy->portal_count, original->portal_count);
    for (size_t i = 0; i < original->portal_count; i++) {
        assert_string_equal(copy->portals[i].name, original->portals[i].name);
        assert_memory_equal(copy->portals[i].clusters, original->portals[i].clusters,
                            2 * sizeof(int32_t));
    }
}

void assert_survives_export(const char *path) {
    const char *world_path = write_text("exported.json", "");
    sl_world *original = read_world(path, 0);
    sl_error error;
    load(path);
    assert_ok(sl_scene_write(loaded_scene(), write_text("exported.obj", ""),
                             &(sl_write_options){.overwrite = true}, &error),
              &error);
    sl_world *copy = read_world(world_path, 0);
    assert_same_parts(sl_world_describe(original), sl_world_describe(copy));
    assert_same_volumes(sl_world_describe(original), sl_world_describe(copy));
    assert_alike(original, copy, 0);
    sl_world_release(copy);
    sl_world_release(original);
}
