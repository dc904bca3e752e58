#include "same_answers.h"

#include "support/check.h"

#include <sightline/formats.h>
#include <sightline/sightline.h>

#include <math.h>
#include <string.h>

enum {
    MOST_POINTS = 100
};

typedef struct comparison {
    rng *random;
    sl_world *world;
    const sl_description *described;
    sl_scratch *scratch;
    sl_batch *batch;
    sl_error local_error;
    sl_error remote_error;
    int answered; /* Operations that succeeded on both sides. */

    /* What the queries point to. */
    float origins[3 * MOST_POINTS];
    float targets[3 * MOST_POINTS];
    int32_t surface;
    int32_t door;
} comparison;

/* Random queries. */

static bool one_in(comparison *self, size_t chances) {
    return rng_below(self->random, chances) == 0;
}

static void fill_points(comparison *self, float *points, size_t count) {
    const sl_box *bounds = &self->described->bounds;
    for (size_t i = 0; i < 3 * count; i++) {
        points[i] = rng_between(self->random, bounds->min[i % 3], bounds->max[i % 3]);
        points[i] = one_in(self, 100) ? NAN : points[i];
    }
}

/* Now and then it is zero, which must not be taken for an option left out. */
static sl_optional_float some_float(comparison *self, double low, double high) {
    bool set = one_in(self, 2);
    return (sl_optional_float){set, one_in(self, 10) ? 0 : rng_between(self->random, low, high)};
}

static sl_optional_float some_distance(comparison *self) {
    return some_float(self, 0, self->described->bounds.max[0] - self->described->bounds.min[0]);
}

static sl_optional_mask some_layers(comparison *self) {
    bool set = one_in(self, 3);
    return (sl_optional_mask){set, rng_below(self->random, 16)};
}

static sl_doors some_doors(comparison *self) {
    if (self->door == SL_NONE || one_in(self, 2)) {
        return (sl_doors){0};
    }
    if (one_in(self, 2)) {
        return (sl_doors){.portals = &self->door, .portal_count = 1};
    }
    return (sl_doors){.names = &self->described->portals[self->door].name, .name_count = 1};
}

/* Looks along -z from the eye. Depth runs from 0 at 1 away to 1 at infinity. */
static void fill_matrix(comparison *self, sl_camera *camera) {
    const float *eye = camera->eye;
    const float rows[4][4] = {
        {1, 0, 0, -eye[0]}, {0, 2, 0, -2 * eye[1]}, {0, 0, -1, eye[2] - 1}, {0, 0, -1, eye[2]}};
    camera->row_major = one_in(self, 2);
    camera->depth_range = one_in(self, 10) ? SL_DEPTH_UNNAMED : SL_DEPTH_ZERO_TO_ONE;
    for (size_t i = 0; i < 16; i++) {
        camera->matrix[i] = camera->row_major ? rows[i / 4][i % 4] : rows[i % 4][i / 4];
    }
}

static sl_camera some_camera(comparison *self) {
    sl_camera camera = {.kind = (sl_camera_kind)rng_below(self->random, 3)};
    fill_points(self, camera.eye, 1);
    const sl_description *world = self->described;
    if (world->cluster_count > 0 && one_in(self, 2)) {
        const sl_box *room = &world->clusters[rng_below(self->random, world->cluster_count)].bounds;
        for (size_t axis = 0; axis < 3; axis++) {
            camera.eye[axis] = rng_between(self->random, room->min[axis], room->max[axis]);
        }
    }
    bool rolled = one_in(self, 2);
    for (size_t axis = 0; axis < 3; axis++) {
        camera.forward[axis] = rng_between(self->random, -1, 1);
        camera.up[axis] = rolled ? rng_between(self->random, -1, 1) : 0;
    }
    camera.fov_degrees = some_float(self, 10, 170);
    camera.aspect = some_float(self, 0.5, 3);
    camera.near_distance = some_distance(self).value / 20;
    camera.far_distance = some_distance(self);
    camera.range = some_distance(self);
    fill_matrix(self, &camera);
    return camera;
}

static sl_sight_query some_sight(comparison *self) {
    sl_sight_query query = {.origins = self->origins, .targets = self->targets};
    query.form = (sl_sight_form)rng_below(self->random, 3);
    query.count = rng_below(self->random, MOST_POINTS);
    query.layers = some_layers(self);
    query.hits = query.form != SL_SIGHT_ALL_PAIRS && one_in(self, 2);
    query.shut = some_doors(self);
    return query;
}

static sl_ground_query some_ground(comparison *self) {
    sl_ground_query query = {.points = self->origins, .surfaces = &self->surface};
    query.count = rng_below(self->random, MOST_POINTS);
    query.pick = (sl_ground_pick)rng_below(self->random, 4);
    query.above = some_distance(self);
    query.below = some_distance(self);
    query.max_slope_degrees = some_float(self, 0, 90);
    query.layers = some_layers(self);
    query.surface_count = one_in(self, 4);
    query.normals = one_in(self, 2);
    query.ids = one_in(self, 2);
    self->surface = (int32_t)rng_below(self->random, self->described->surface_count);
    return query;
}

static sl_visible_query some_visible(comparison *self) {
    sl_visible_query query = {.camera = some_camera(self)};
    query.system.set = one_in(self, 4);
    query.system.value = one_in(self, 2) ? SL_OUTDOORS : 0;
    query.layers = some_layers(self);
    query.shut = some_doors(self);
    return query;
}

static sl_clip_query some_clip(comparison *self) {
    sl_clip_query query = {.camera = some_camera(self)};
    query.draw_distance = some_distance(self);
    query.guard_band = some_float(self, 1, 8);
    query.lod_base = some_distance(self);
    query.lod_base.value /= 10;
    return query;
}

static sl_tfrags_query some_tfrags(comparison *self) {
    sl_tfrags_query query = {.first = rng_below(self->random, self->described->tfrag_count + 3)};
    query.count = rng_below(self->random, 20);
    query.vertices = one_in(self, 2);
    return query;
}

/* Comparing. Each function has a result named `local` and one named `remote`. */

#define SAME(field) assert_int_equal(local.field, remote.field)

#define SAME_COLUMN(field, count)                                                                  \
    assert_same_bytes(#field, local.field, remote.field, (count) * sizeof *local.field)

static void assert_same_bytes(const char *name, const void *local, const void *remote,
                              size_t size) {
    if (size > 0 && (!local != !remote || (local && memcmp(local, remote, size) != 0))) {
        fail_msg("the column %s differs", name);
    }
}

/* A refusal must be the same on both sides too. */
static bool both_answered(comparison *self, sl_status local, sl_status remote) {
    assert_int_equal(local, remote);
    if (local != SL_OK) {
        assert_string_equal(self->local_error.message, self->remote_error.message);
    }
    self->answered += local == SL_OK;
    return local == SL_OK;
}

#define BOTH_ANSWERED(kind)                                                                        \
    both_answered(self,                                                                            \
                  sl_world_##kind(self->world, self->scratch, query, &local, &self->local_error),  \
                  sl_batch_get_##kind(self->batch, index, &remote, &self->remote_error))

static void compare_sight(comparison *self, size_t index, const sl_sight_query *query) {
    sl_sight_result local;
    sl_sight_result remote;
    if (BOTH_ANSWERED(sight)) {
        SAME(count);
        SAME(row_bytes);
        SAME_COLUMN(statuses, local.count);
        SAME_COLUMN(fractions, local.count);
        SAME_COLUMN(normals, 3 * local.count);
        SAME_COLUMN(objects, local.count);
        SAME_COLUMN(triangles, local.count);
        SAME_COLUMN(surfaces, local.count);
        SAME_COLUMN(doors, local.count);
        SAME_COLUMN(matrix, local.count * local.row_bytes);
    }
}

static void compare_ground(comparison *self, size_t index, const sl_ground_query *query) {
    sl_ground_result local;
    sl_ground_result remote;
    if (BOTH_ANSWERED(ground)) {
        SAME(count);
        SAME(floor_count);
        SAME_COLUMN(statuses, local.count);
        SAME_COLUMN(first_floors, local.count + 1);
        SAME_COLUMN(heights, local.floor_count);
        SAME_COLUMN(normals, 3 * local.floor_count);
        SAME_COLUMN(objects, local.floor_count);
        SAME_COLUMN(triangles, local.floor_count);
        SAME_COLUMN(surfaces, local.floor_count);
    }
}

static void compare_visible(comparison *self, size_t index, const sl_visible_query *query) {
    sl_visible_result local;
    sl_visible_result remote;
    if (BOTH_ANSWERED(visible)) {
        SAME(object_count);
        SAME(cluster_count);
        SAME(start_cluster_count);
        SAME(widened);
        SAME_COLUMN(objects, local.object_count);
        SAME_COLUMN(clusters, local.cluster_count);
        SAME_COLUMN(start_clusters, local.start_cluster_count);
    }
}

static void compare_clip(comparison *self, size_t index, const sl_clip_query *query) {
    sl_clip_result local;
    sl_clip_result remote;
    if (BOTH_ANSWERED(clip)) {
        SAME(count);
        SAME_COLUMN(tfrags, local.count);
        SAME_COLUMN(modes, local.count);
        SAME_COLUMN(lods, local.count);
    }
}

static void compare_tfrags(comparison *self, size_t index, const sl_tfrags_query *query) {
    sl_tfrags_result local;
    sl_tfrags_result remote;
    if (BOTH_ANSWERED(tfrags)) {
        SAME(count);
        SAME(triangle_count);
        SAME_COLUMN(spheres, 4 * local.count);
        SAME_COLUMN(corners, 24 * local.count);
        SAME_COLUMN(first_triangles, local.count + 1);
        SAME_COLUMN(triangles, local.triangle_count);
        SAME_COLUMN(vertices, 9 * local.triangle_count);
    }
}

#define SAME_BITS(field) assert_memory_equal(&local.field, &remote.field, sizeof local.field)
#define SAME_TEXT(field) assert_string_equal(local.field, remote.field)

static void compare_parts(sl_description local, sl_description remote) {
    SAME(system_count);
    for (size_t i = 0; i < local.system_count; i++) {
        SAME_TEXT(systems[i].name);
        SAME(systems[i].parent);
    }
    SAME(cluster_count);
    for (size_t i = 0; i < local.cluster_count; i++) {
        SAME_TEXT(clusters[i].name);
        SAME(clusters[i].system);
        SAME(clusters[i].flags);
        SAME_BITS(clusters[i].bounds);
    }
    SAME(portal_count);
    for (size_t i = 0; i < local.portal_count; i++) {
        SAME_TEXT(portals[i].name);
        SAME(portals[i].flags);
        SAME_BITS(portals[i].clusters);
        SAME_BITS(portals[i].bounds);
    }
    SAME(object_count);
    for (size_t i = 0; i < local.object_count; i++) {
        SAME_TEXT(objects[i].name);
        SAME(objects[i].system);
        SAME(objects[i].flags);
        SAME(objects[i].layers);
        SAME_BITS(objects[i].bounds);
        SAME(objects[i].first_triangle);
        SAME(objects[i].triangle_count);
    }
}

static void compare_description(comparison *self, size_t index) {
    sl_description local = *self->described;
    sl_description remote;
    sl_error error;
    assert_ok(sl_batch_get_describe(self->batch, index, &remote, &error), &error);
    SAME(hash);
    SAME(up);
    SAME_BITS(tolerance);
    SAME_BITS(bounds);
    SAME(triangle_count);
    SAME(ground_triangle_count);
    SAME(tfrag_count);
    SAME(surface_count);
    for (size_t i = 0; i < local.surface_count; i++) {
        SAME_TEXT(surface_names[i]);
    }
    for (size_t i = 0; i < SL_LAYER_COUNT; i++) {
        SAME_TEXT(layer_names[i]);
    }
    SAME(warning_count);
    for (size_t i = 0; i < local.warning_count; i++) {
        SAME_TEXT(warnings[i]);
    }
    compare_parts(local, remote);
}

static void compare_summary(comparison *self, size_t index, const char *name) {
    sl_worlds_result listed;
    sl_error error;
    assert_ok(sl_batch_get_worlds(self->batch, index, &listed, &error), &error);
    sl_world_summary remote = {0};
    for (size_t i = 0; i < listed.count; i++) {
        remote = strcmp(listed.worlds[i].name, name) == 0 ? listed.worlds[i] : remote;
    }
    sl_description local = *self->described;
    SAME(hash);
    SAME(up);
    SAME(triangle_count);
    SAME(object_count);
    SAME(cluster_count);
    SAME(portal_count);
    SAME(tfrag_count);
}

static void compare_request(comparison *self, sl_client *client, const char *name) {
    fill_points(self, self->origins, MOST_POINTS);
    fill_points(self, self->targets, MOST_POINTS);
    sl_sight_query sight = some_sight(self);
    sl_ground_query ground = some_ground(self);
    sl_visible_query visible = some_visible(self);
    sl_clip_query clip = some_clip(self);
    sl_tfrags_query tfrags = some_tfrags(self);

    sl_batch *batch = self->batch;
    sl_batch_reset(batch, name);
    size_t sight_index = sl_batch_add_sight(batch, &sight);
    size_t ground_index = sl_batch_add_ground(batch, &ground);
    size_t visible_index = sl_batch_add_visible(batch, &visible);
    size_t clip_index = sl_batch_add_clip(batch, &clip);
    size_t tfrags_index = sl_batch_add_tfrags(batch, &tfrags);
    size_t describe_index = sl_batch_add_describe(batch);
    size_t worlds_index = sl_batch_add_worlds(batch);
    sl_error error;
    assert_ok(sl_client_call(client, batch, PATIENCE_MS, &error), &error);

    compare_sight(self, sight_index, &sight);
    compare_ground(self, ground_index, &ground);
    compare_visible(self, visible_index, &visible);
    compare_clip(self, clip_index, &clip);
    compare_tfrags(self, tfrags_index, &tfrags);
    compare_description(self, describe_index);
    compare_summary(self, worlds_index, name);
}

void assert_same_answers(sl_client *client, const char *name, const char *path, rng *random,
                         int request_count) {
    comparison self = {.random = random, .batch = new_batch(name), .door = SL_NONE};
    sl_scene *scene = NULL;
    sl_error error;
    assert_ok(sl_scene_read(path, NULL, &scene, &error), &error);
    assert_ok(sl_world_create(scene, &self.world, &error), &error);
    assert_ok(sl_scratch_create(SL_VECTOR_AUTO, &self.scratch, &error), &error);
    sl_scene_destroy(scene);
    self.described = sl_world_describe(self.world);
    for (size_t i = 0; i < self.described->portal_count && self.door == SL_NONE; i++) {
        self.door = self.described->portals[i].flags & SL_PORTAL_DOOR ? (int32_t)i : SL_NONE;
    }
    for (int i = 0; i < request_count; i++) {
        compare_request(&self, client, name);
    }
    /* Of the five random queries in a request, most must be answered, and some refused. */
    assert_in_range(self.answered, 4 * request_count, 5 * request_count - 1);
    sl_batch_destroy(self.batch);
    sl_scratch_destroy(self.scratch);
    sl_world_release(self.world);
}
