#include "same_answers.h"

#include "random_queries.h"
#include "support/check.h"

#include <sightline/formats.h>
#include <sightline/sightline.h>

#include <string.h>

typedef struct comparison {
    query_maker maker;
    const sl_world *world; /* As loaded, or as the instance has changed it. */
    const sl_description *described;
    sl_scratch *scratch;
    sl_batch *batch;
    sl_error local_error;
    sl_error remote_error;
    int answered;     /* Operations that succeeded on both sides. */
    int movers_named; /* Entries of mover columns that hold an id. */
} comparison;

/* Comparing. Each function has a result named `local` and one named `remote`. */

#define SAME(field) assert_int_equal(local.field, remote.field)

#define SAME_COLUMN(field, count)                                                                  \
    assert_same_bytes(#field, local.field, remote.field, (count) * sizeof *local.field)

#define SAME_MOVERS(field, count)                                                                  \
    SAME_COLUMN(field, count);                                                                     \
    self->movers_named += count_ids(local.field, (count))

static int count_ids(const uint64_t *ids, size_t count) {
    int named = 0;
    for (size_t i = 0; ids && i < count; i++) {
        named += ids[i] != 0;
    }
    return named;
}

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
        SAME_COLUMN(object_triangles, local.count);
        SAME_COLUMN(surfaces, local.count);
        SAME_COLUMN(doors, local.count);
        SAME_COLUMN(matrix, local.count * local.row_bytes);
        SAME_MOVERS(movers, local.count);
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
        SAME_MOVERS(movers, local.floor_count);
        SAME_COLUMN(probe_statuses, SL_PROBE_COUNT * local.count);
        SAME_COLUMN(probe_heights, SL_PROBE_COUNT * local.count);
        SAME_COLUMN(memories, SL_MEMORY_WORDS * local.count);
        SAME_COLUMN(stale, local.count);
        SAME_COLUMN(terrains, local.floor_count);
        SAME_COLUMN(liquids, local.floor_count);
        SAME_COLUMN(liquid_volumes, local.floor_count);
        SAME_COLUMN(liquid_heights, local.floor_count);
    }
}

static void compare_walk(comparison *self, size_t index, const sl_walk_query *query) {
    sl_walk_result local;
    sl_walk_result remote;
    if (BOTH_ANSWERED(walk)) {
        SAME(count);
        SAME(point_count);
        SAME_COLUMN(statuses, local.count);
        SAME_COLUMN(ends, 3 * local.count);
        SAME_COLUMN(objects, local.count);
        SAME_COLUMN(triangles, local.count);
        SAME_COLUMN(object_triangles, local.count);
        SAME_COLUMN(surfaces, local.count);
        SAME_MOVERS(movers, local.count);
        SAME_COLUMN(stop_normals, 3 * local.count);
        SAME_COLUMN(stop_objects, local.count);
        SAME_COLUMN(stop_doors, local.count);
        SAME_MOVERS(stop_movers, local.count);
        SAME_COLUMN(first_points, local.count + 1);
        SAME_COLUMN(points, 3 * local.point_count);
        SAME_COLUMN(memories, SL_MEMORY_WORDS * local.count);
        SAME_COLUMN(stale, local.count);
        SAME_COLUMN(terrains, local.count);
    }
}

static void compare_snap(comparison *self, size_t index, const sl_snap_query *query) {
    sl_snap_result local;
    sl_snap_result remote;
    if (BOTH_ANSWERED(snap)) {
        SAME(count);
        SAME_COLUMN(statuses, local.count);
        SAME_COLUMN(points, 3 * local.count);
        SAME_COLUMN(distances, local.count);
        SAME_COLUMN(objects, local.count);
        SAME_COLUMN(triangles, local.count);
        SAME_COLUMN(object_triangles, local.count);
        SAME_COLUMN(surfaces, local.count);
        SAME_MOVERS(movers, local.count);
    }
}

static void compare_random_points(comparison *self, size_t index,
                                  const sl_random_points_query *query) {
    sl_random_points_result local;
    sl_random_points_result remote;
    if (BOTH_ANSWERED(random_points)) {
        SAME(count);
        SAME(point_count);
        SAME_COLUMN(statuses, local.count);
        SAME_COLUMN(first_points, local.count + 1);
        SAME_COLUMN(points, 3 * local.point_count);
    }
}

static void compare_sweep(comparison *self, size_t index, const sl_sweep_query *query) {
    sl_sweep_result local;
    sl_sweep_result remote;
    if (BOTH_ANSWERED(sweep)) {
        SAME(count);
        SAME_COLUMN(statuses, local.count);
        SAME_COLUMN(fractions, local.count);
        SAME_COLUMN(points, 3 * local.count);
        SAME_COLUMN(normals, 3 * local.count);
        SAME_COLUMN(objects, local.count);
        SAME_COLUMN(triangles, local.count);
        SAME_COLUMN(object_triangles, local.count);
        SAME_COLUMN(surfaces, local.count);
        SAME_COLUMN(doors, local.count);
        SAME_MOVERS(movers, local.count);
    }
}

static void compare_move(comparison *self, size_t index, const sl_move_query *query) {
    sl_move_result local;
    sl_move_result remote;
    if (BOTH_ANSWERED(move)) {
        SAME(count);
        SAME_COLUMN(statuses, local.count);
        SAME_COLUMN(feet, 3 * local.count);
        SAME_COLUMN(normals, 3 * local.count);
        SAME_COLUMN(objects, local.count);
        SAME_COLUMN(triangles, local.count);
        SAME_COLUMN(object_triangles, local.count);
        SAME_COLUMN(surfaces, local.count);
        SAME_MOVERS(movers, local.count);
        SAME(contact_count);
        SAME_COLUMN(first_volumes, local.count + 1);
        SAME_COLUMN(volumes, local.first_volumes[local.count]);
        SAME_COLUMN(first_contacts, local.count + 1);
        SAME_COLUMN(contact_normals, 3 * local.contact_count);
        SAME_COLUMN(contact_objects, local.contact_count);
        SAME_COLUMN(contact_surfaces, local.contact_count);
        SAME_COLUMN(contact_doors, local.contact_count);
        SAME_MOVERS(contact_movers, local.contact_count);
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
        SAME(mover_count);
        SAME_MOVERS(movers, local.mover_count);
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
        SAME(widened);
    }
}

static void compare_clip_views(comparison *self, size_t index, const sl_clip_views_query *query) {
    sl_clip_views_result local;
    sl_clip_views_result remote;
    if (BOTH_ANSWERED(clip_views)) {
        SAME(count);
        SAME_COLUMN(statuses, local.count);
        SAME_COLUMN(first_tfrags, local.count + 1);
        SAME_COLUMN(tfrags, local.first_tfrags[local.count]);
        SAME_COLUMN(modes, local.first_tfrags[local.count]);
        SAME_COLUMN(lods, local.first_tfrags[local.count]);
    }
}

static void compare_billboards(comparison *self, size_t index, const sl_billboards_query *query) {
    sl_billboards_result local;
    sl_billboards_result remote;
    if (BOTH_ANSWERED(billboards)) {
        SAME(count);
        SAME(status_count);
        SAME(widened);
        SAME_COLUMN(indices, local.count);
        SAME_COLUMN(depths, local.count);
        SAME_COLUMN(sets, local.count);
        SAME_COLUMN(statuses, local.status_count);
        SAME_COLUMN(positions, 12 * local.count);
        SAME_COLUMN(atlas_coordinates, 8 * local.count);
        SAME_COLUMN(colors, 16 * local.count);
        SAME_COLUMN(mesh_indices, 6 * local.count);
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
        SAME_COLUMN(triangle_counts, SL_LOD_COUNT * local.count);
        SAME_COLUMN(base_only, local.count);
        SAME(mini_sphere_count);
        SAME_COLUMN(first_mini_spheres, local.count + 1);
        SAME_COLUMN(mini_spheres, 4 * local.mini_sphere_count);
        SAME_COLUMN(mini_distances, local.mini_sphere_count);
        SAME_COLUMN(mini_textures, local.mini_sphere_count);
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
        SAME(objects[i].ground_of.set);
        SAME(objects[i].ground_of.value);
    }
}

static void compare_collections(sl_description local, sl_description remote) {
    SAME(tfrag_block_count);
    for (size_t i = 0; i < local.tfrag_block_count; i++) {
        SAME_TEXT(tfrag_blocks[i].name);
        SAME(tfrag_blocks[i].first_tfrag);
        SAME(tfrag_blocks[i].tfrag_count);
        SAME(tfrag_blocks[i].lod_base.set);
        SAME_BITS(tfrag_blocks[i].lod_base.value);
        SAME(tfrag_blocks[i].first_object.set);
        SAME(tfrag_blocks[i].first_object.value);
    }
    SAME(billboard_set_count);
    for (size_t i = 0; i < local.billboard_set_count; i++) {
        SAME_TEXT(billboard_sets[i].name);
        SAME(billboard_sets[i].count);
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
    SAME_BITS(step);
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
    SAME(ff7);
    compare_parts(local, remote);
    compare_collections(local, remote);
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

#define KINDS(X)                                                                                   \
    X(sight)                                                                                       \
    X(ground)                                                                                      \
    X(walk)                                                                                        \
    X(snap)                                                                                        \
    X(random_points) X(sweep) X(move) X(visible) X(clip) X(clip_views) X(tfrags) X(billboards)

static void compare_request(comparison *self, sl_client *client, const char *name,
                            const char *instance) {
    sl_batch *batch = self->batch;
    sl_batch_reset(batch, name);
    sl_batch_use_instance(batch, instance);
    choose_items(&self->maker);
#define ADD(kind)                                                                                  \
    sl_##kind##_query kind = some_##kind(&self->maker);                                            \
    size_t kind##_index = sl_batch_add_##kind(batch, &(kind));
    KINDS(ADD)
    size_t describe_index = sl_batch_add_describe(batch);
    size_t worlds_index = sl_batch_add_worlds(batch);
    sl_error error;
    assert_ok(sl_client_call(client, batch, PATIENCE_MS, &error), &error);

#define COMPARE(kind) compare_##kind(self, kind##_index, &(kind));
    KINDS(COMPARE)
    compare_description(self, describe_index);
    compare_summary(self, worlds_index, name);

    sl_ground_result floors;
    if (sl_batch_get_ground(batch, ground_index, &floors, NULL) == SL_OK && floors.memories) {
        memcpy(self->maker.memories, floors.memories,
               floors.count * SL_MEMORY_WORDS * sizeof(uint32_t));
    }
}

/* Makes an instance of that name on each side, with the same movers. */
static sl_instance *create_instances(comparison *self, sl_client *client, sl_world *world,
                                     const char *name) {
    sl_movers_update update = some_movers(&self->maker);
    sl_instance *instance = NULL;
    sl_update_result local;
    sl_update_result remote;
    sl_error error;
    assert_ok(sl_instance_create(world, NULL, &instance, &error), &error);
    assert_ok(sl_instance_set_movers(instance, self->scratch, &update, &local, &error), &error);
    sl_batch_use_instance(self->batch, name);
    sl_batch_add_create_instance(self->batch, NULL);
    size_t index = sl_batch_add_set_movers(self->batch, &update);
    assert_ok(sl_client_call(client, self->batch, PATIENCE_MS, &error), &error);
    assert_ok(sl_batch_get_set_movers(self->batch, index, &remote, &error), &error);
    SAME(count);
    SAME_COLUMN(statuses, local.count);
    return instance;
}

void assert_same_answers(sl_client *client, const char *name, const char *path, rng *random,
                         int request_count) {
    comparison self = {.maker.random = random, .batch = new_batch(name)};
    sl_scene *scene = NULL;
    sl_world *world = NULL;
    sl_error error;
    assert_ok(sl_scene_read(path, NULL, &scene, &error), &error);
    assert_ok(sl_world_create(scene, &world, &error), &error);
    assert_ok(sl_scratch_create(SL_VECTOR_AUTO, &self.scratch, &error), &error);
    sl_scene_destroy(scene);
    self.maker.described = self.described = sl_world_describe(world);
    sl_instance *instance = create_instances(&self, client, world, name);
    for (int i = 0; i < request_count; i++) {
        self.world = i % 2 ? sl_instance_world(instance) : world;
        compare_request(&self, client, name, i % 2 ? name : NULL);
    }
    assert_true(self.movers_named > request_count);
    sl_batch_reset(self.batch, name);
    sl_batch_use_instance(self.batch, name);
    sl_batch_add_drop_instance(self.batch);
    assert_ok(sl_client_call(client, self.batch, PATIENCE_MS, &error), &error);
    /* Of the random queries in a request, most must be answered, and some refused. */
#define ONE(kind) 1,
    size_t asked = (size_t)request_count * sizeof((char[]){KINDS(ONE)});
    assert_in_range(self.answered, 2 * asked / 3, asked - 1);
    sl_batch_destroy(self.batch);
    sl_scratch_destroy(self.scratch);
    sl_instance_destroy(instance);
    sl_world_release(world);
}
