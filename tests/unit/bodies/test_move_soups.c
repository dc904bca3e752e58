/* Characters among random triangles, in a box that keeps them there. */
#include "roaming.h"
#include "support/soup.h"
#include "unit/walking/fixture.h"

static void spawn(void *data, rng *random, float feet[3]) {
    const soup *kind = data;
    for (int axis = 0; axis < 3; axis++) {
        feet[axis] = (float)kind->center + rng_between(random, -kind->size, kind->size / 2);
    }
}

static bool is_astray(void *data, const float from[3], const float to[3]) {
    const soup *kind = data;
    double farthest = 0;
    for (int axis = 0; axis < 3; axis++) {
        farthest = fmax(farthest, fabs(to[axis] - kind->center));
    }
    return farthest > kind->size;
}

static void characters_roam_random_triangles(void **state) {
    rng random = rng_seeded(38);
    roaming_tally tally = {0};
    for (int round = 0; round < 16; round++) {
        soup kind = soup_choose(&random);
        /* So far out, the skin would be a good part of the radius. */
        kind.center = fmin(kind.center, 64 * kind.size);
        soup_fill(&kind, &random, &builder, 60);
        float low = (float)(kind.center - kind.size);
        float high = (float)(kind.center + kind.size);
        builder_box((sl_box){{low, low, low}, {high, high, high}});
        for (size_t i = 0; i < builder.objects.count; i++) {
            builder.objects.items[i].flags = SL_OBJECT_SOLID;
        }
        builder.scene.up = rng_below(&random, 2) ? SL_AXIS_Y : SL_AXIS_Z;
        builder.scene.tolerance = (float)(kind.size / 2000);
        float radius = (float)kind.size / 16;
        oracle reference = oracle_create(&builder.scene);
        roaming setup = {builder_world(&builder),
                         &reference,
                         {.radius = radius,
                          .height = radius * (float)(2 + 2 * rng_below(&random, 3)),
                          .step = radius * 0.5F * (float)rng_below(&random, 3),
                          .max_slope_degrees = {true, rng_between(&random, 30, 80)}},
                         800,
                         spawn,
                         is_astray,
                         &kind};
        roam(&setup, &random, &tally);
        oracle_destroy(&reference);
        clear_scene(state);
    }
    assert_true(tally.statuses[SL_MOVE_GROUNDED] > 1000 && tally.statuses[SL_MOVE_STEEP] > 20);
    assert_true(tally.hindered > 1000);
    /* Every vector path gives the same bits. */
    static uint64_t first_hash;
    first_hash = first_hash ? first_hash : tally.hash;
    assert_int_equal(tally.hash, first_hash);
}

int main(void) {
    const struct CMUnitTest tests[] = {scene_test(characters_roam_random_triangles)};
    return run_on_every_path(tests);
}
