/* Billboard sets in a world, and an instance's changes to them. */
#include "support/paths.h"
#include "support/random.h"
#include "support/scene_builder.h"

#include <math.h>
#include <string.h>

#define assert_words(column, ...)                                                                  \
    assert_memory_equal(column, ((const int32_t[]){__VA_ARGS__}), sizeof((int32_t[]){__VA_ARGS__}))

typedef struct sky {
    scene_builder builder;
    sl_billboard_set sets[3];
    float pivots[9];
} sky;

static void make_sky(sky *made) {
    static const float smoke[] = {20, 5, 0, 15, 0, 0};
    *made = (sky){.pivots = {10, 0, 0, 20, 0, 0, 30, 0, 0}};
    made->sets[0] = (sl_billboard_set){
        .name = "smoke",
        .members = {.count = 2, .pivots = smoke, .colors = (const uint8_t *)"abcdefgh"}};
    made->sets[1] = (sl_billboard_set){
        .name = "clouds", .source = "sky.json", .members = {.count = 3, .pivots = made->pivots}};
    made->sets[2] = (sl_billboard_set){.name = "sparks"};
    made->builder.scene.billboard_sets = made->sets;
    made->builder.scene.billboard_set_count = 3;
}

static sl_billboards_result sort(const sl_world *world, sl_billboards_query query) {
    sl_billboards_result result;
    sl_error error;
    query.camera.forward[0] = 1;
    assert_ok(sl_world_billboards(world, scratch, &query, &result, &error), &error);
    return result;
}

static sl_billboards_result sort_set(const sl_world *world, const char *name) {
    return sort(world, (sl_billboards_query){.sets = &name, .set_count = 1});
}

static sl_billboard_set_result read_set(const sl_world *world, const char *name) {
    sl_billboard_set_result result;
    sl_error error;
    assert_ok(
        sl_world_billboard_set(world, scratch, &(sl_billboard_set_query){name}, &result, &error),
        &error);
    return result;
}

static const uint8_t *change(sl_instance *instance, sl_billboards_update update) {
    sl_update_result result;
    sl_error error;
    assert_ok(sl_instance_set_billboards(instance, scratch, &update, &result, &error), &error);
    assert_int_equal(result.count, update.members.count);
    return result.statuses;
}

static void sets_and_the_querys_own_sort_together(void **state) {
    sky made;
    make_sky(&made);
    sl_billboards_query query = {.sets = (const char *[]){"clouds", "sparks", "smoke"},
                                 .set_count = 3,
                                 .billboards = {.count = 2, .pivots = FLOATS(-1, 0, 0, 20, 9, 0)},
                                 .mesh = true};
    sl_billboards_result result = sort(builder_world(&made.builder), query);
    assert_int_equal(result.count, 6);
    assert_words(result.sets, 1, 1, 0, SL_NONE, 0, 1);
    assert_words(result.indices, 2, 1, 0, 1, 1, 0);
    assert_int_equal(result.status_count, 2);
    assert_memory_equal(result.statuses, "\1\0", 2);
    assert_memory_equal(&result.colors[16 * 4], "efghefghefghefgh", 16);
    assert_near(result.positions[12 * 3], -9.5, 0);
    query.order = SL_NEAREST_FIRST;
    assert_words(sort(made.builder.world, query).sets, 1, 0, 1, 0, SL_NONE, 1);
    builder_free(&made.builder);
}

static void a_placement_moves_pivots_and_scales_sizes(void **state) {
    sky made;
    make_sky(&made);
    uint64_t hash = sl_world_describe(builder_world(&made.builder))->hash;
    made.sets[1].placement = (const double[]){0, -2, 0, 0, 2, 0, 0, 0, 0, 0, 2, 50};
    const sl_description *description = sl_world_describe(builder_world(&made.builder));
    assert_true(description->hash != hash);
    assert_int_equal(description->billboard_set_count, 3);
    assert_string_equal(description->billboard_sets[1].name, "clouds");
    assert_int_equal(description->billboard_sets[1].count, 3);
    sl_billboards members = read_set(made.builder.world, "clouds").members;
    assert_memory_equal(members.pivots, FLOATS(0, 20, 50), sizeof(float[3]));
    assert_memory_equal(members.sizes, FLOATS(2, 2), sizeof(float[2]));
    assert_memory_equal(members.atlas_rectangles, FLOATS(0, 0, 1, 1), sizeof(float[4]));
    builder_free(&made.builder);
}

static void a_bad_set_is_refused_by_place_and_cause(void **state) {
    sky made;
    make_sky(&made);
    made.sets[2].name = "smoke";
    assert_contains(builder_refusal(&made.builder, SL_INVALID),
                    "\"smoke\" has the name of an earlier set");
    made.sets[2].name = NULL;
    assert_contains(builder_refusal(&made.builder, SL_INVALID), "billboard set 2 has no name");
    made.pivots[7] = NAN;
    assert_contains(builder_refusal(&made.builder, SL_INVALID),
                    "sky.json: billboard set \"clouds\" has a pivot that is not finite and within "
                    "2^30, in billboard 2");
    made.sets[0].members.sizes = FLOATS(1, 1, 1, -1);
    assert_contains(builder_refusal(&made.builder, SL_INVALID),
                    "a size that is not from 0 to 2^30, in billboard 1");
    made.sets[0].members.pivots = NULL;
    assert_contains(builder_refusal(&made.builder, SL_INVALID), "has no pivots");
    made.sets[0].members.count = SL_MAX_BILLBOARDS + 1;
    assert_contains(builder_refusal(&made.builder, SL_LIMIT), "limit of 4194304 billboards");
    builder_free(&made.builder);
}

static void an_instance_changes_its_own_copy_until_it_is_reset(void **state) {
    sky made;
    make_sky(&made);
    sl_instance *instance;
    assert_int_equal(sl_instance_create(builder_world(&made.builder), NULL, &instance, NULL),
                     SL_OK);
    const sl_world *live = sl_instance_world(instance);
    size_t bytes = sl_instance_count(instance).bytes;
    change(instance, (sl_billboards_update){.set = "clouds", .shift = {-15, 0, 0}});
    assert_memory_equal(sort_set(live, "clouds").depths, FLOATS(15, 5), sizeof(float[2]));
    assert_true(sl_instance_count(instance).bytes > bytes);
    assert_int_equal(sort_set(made.builder.world, "clouds").count, 3);
    assert_int_equal(sort_set(live, "smoke").count, 2);
    sl_instance_reset(instance);
    assert_memory_equal(sort_set(live, "clouds").depths, FLOATS(30, 20, 10), sizeof(float[3]));
    assert_int_equal(sl_instance_count(instance).bytes, bytes);
    sl_instance_destroy(instance);
    builder_free(&made.builder);
}

enum {
    SLOTS = 90,
    BATCH = 8
};

typedef struct model_member {
    bool present;
    float x, width;
} model_member;

/* Applies one random update to the instance and to the model. */
static void change_both(rng *random, sl_instance *instance, const char *name, model_member *model) {
    int32_t indices[BATCH];
    float pivots[BATCH][3] = {{0}};
    float sizes[BATCH][2] = {{0}};
    uint8_t expected[BATCH];
    sl_billboards_update update = {.set = name, .action = rng_below(random, 3), .indices = indices};
    update.shift[0] = (float)rng_below(random, 2);
    update.members.count = rng_below(random, BATCH + 1);
    update.members.pivots =
        update.action == SL_UPDATE_ADD || rng_below(random, 2) ? (float *)pivots : NULL;
    update.members.sizes = rng_below(random, 2) ? (float *)sizes : NULL;
    for (size_t i = 0; i < SLOTS; i++) {
        model[i].x += update.shift[0];
    }
    for (size_t i = 0; i < update.members.count; i++) {
        model_member *member = &model[indices[i] = (int32_t)rng_below(random, SLOTS)];
        pivots[i][0] = 1 + (float)rng_below(random, 40);
        sizes[i][0] = (float)rng_below(random, 8) - 1;
        bool invalid = update.action != SL_UPDATE_REMOVE && update.members.sizes && sizes[i][0] < 0;
        expected[i] = update.action != SL_UPDATE_ADD && !member->present ? SL_UPDATE_UNKNOWN
                      : invalid                                          ? SL_UPDATE_INVALID
                                                                         : SL_UPDATE_DONE;
        if (expected[i] == SL_UPDATE_DONE) {
            member->present = update.action != SL_UPDATE_REMOVE;
            member->x = update.members.pivots ? pivots[i][0] : member->x;
            member->width = update.members.sizes             ? sizes[i][0]
                            : update.action == SL_UPDATE_ADD ? 1
                                                             : member->width;
        }
    }
    assert_memory_equal(change(instance, update), expected, update.members.count);
}

static void assert_follows(const sl_world *world, const char *name, const model_member *model) {
    sl_billboard_set_result read = read_set(world, name);
    size_t count = 0;
    for (size_t i = 0; i < SLOTS; i++) {
        if (model[i].present) {
            require(count < read.members.count && read.indices[count] == (int32_t)i);
            require(read.members.pivots[3 * count] == model[i].x &&
                    read.members.sizes[2 * count] == model[i].width);
            count++;
        }
    }
    assert_int_equal(read.members.count, count);
    sl_billboards_result sorted = sort_set(world, name);
    assert_int_equal(sorted.count, count);
    for (size_t i = 0; i < count; i++) {
        require(model[sorted.indices[i]].present && sorted.depths[i] == model[sorted.indices[i]].x);
        require(i == 0 || sorted.depths[i - 1] > sorted.depths[i] ||
                (sorted.depths[i - 1] == sorted.depths[i] &&
                 sorted.indices[i - 1] < sorted.indices[i]));
    }
}

static void random_changes_follow_a_plain_model(void **state) {
    rng random = rng_seeded(58);
    sky made;
    make_sky(&made);
    builder_world(&made.builder);
    const char *names[2] = {"clouds", "sparks"};
    for (int round = 0; round < 20; round++) {
        model_member models[2][SLOTS] = {{{true, 10, 1}, {true, 20, 1}, {true, 30, 1}}};
        sl_instance *instance;
        assert_int_equal(sl_instance_create(made.builder.world, NULL, &instance, NULL), SL_OK);
        for (int i = 0; i < 200; i++) {
            change_both(&random, instance, names[i % 2], models[i % 2]);
            assert_follows(sl_instance_world(instance), names[i % 2], models[i % 2]);
        }
        sl_instance_destroy(instance);
    }
    builder_free(&made.builder);
}

static void assert_refused(sl_instance *instance, sl_billboards_update update, sl_status status,
                           const char *cause) {
    sl_update_result result;
    sl_error error;
    assert_int_equal(sl_instance_set_billboards(instance, scratch, &update, &result, &error),
                     status);
    assert_contains(error.message, cause);
    assert_memory_equal(sort_set(sl_instance_world(instance), "clouds").depths, FLOATS(30, 20, 10),
                        sizeof(float[3]));
}

static void a_refused_update_changes_nothing(void **state) {
    sky made;
    make_sky(&made);
    sl_instance *instance;
    assert_int_equal(sl_instance_create(builder_world(&made.builder),
                                        &(sl_instance_limits){.billboards = 10}, &instance, NULL),
                     SL_OK);
    assert_refused(instance, (sl_billboards_update){.set = "cloud"}, SL_NOT_FOUND,
                   "\"cloud\"; the world has \"smoke\" and others");
    assert_refused(instance, (sl_billboards_update){.set = "clouds", .action = 3}, SL_UNSUPPORTED,
                   "action 3");
    assert_refused(instance, (sl_billboards_update){.set = "clouds", .shift = {0, NAN, 0}},
                   SL_INVALID, "shift");
    assert_refused(instance, (sl_billboards_update){.set = "clouds", .members.count = 1},
                   SL_INVALID, "needs their pivots");
    int32_t indices[2] = {0, -1};
    sl_billboards_update update = {.set = "clouds",
                                   .indices = indices,
                                   .members = {.count = 2, .pivots = FLOATS(1, 0, 0, 2, 0, 0)},
                                   .shift = {1, 0, 0}};
    assert_refused(instance, update, SL_INVALID, "item 1 has the index -1");
    change(instance, (sl_billboards_update){.set = "smoke", .shift = {0, 1e9F, 0}});
    assert_refused(instance, (sl_billboards_update){.set = "smoke", .shift = {0, 1e9F, 0}},
                   SL_INVALID, "keep every pivot within 2^30");
    indices[1] = 8;
    assert_refused(instance, update, SL_LIMIT, "billboards in an instance, 10");
    indices[1] = 7;
    assert_memory_equal(change(instance, update), "\0\0", 2);
    update.action = SL_UPDATE_REMOVE;
    indices[0] = -1;
    assert_memory_equal(change(instance, update), "\1\0", 2);
    sl_instance_destroy(instance);
    builder_free(&made.builder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sets_and_the_querys_own_sort_together),
        cmocka_unit_test(a_placement_moves_pivots_and_scales_sizes),
        cmocka_unit_test(a_bad_set_is_refused_by_place_and_cause),
        cmocka_unit_test(an_instance_changes_its_own_copy_until_it_is_reset),
        cmocka_unit_test(random_changes_follow_a_plain_model),
        cmocka_unit_test(a_refused_update_changes_nothing),
    };
    return run_on_every_path(tests);
}
