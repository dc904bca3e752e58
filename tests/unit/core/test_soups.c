/* Sight and ground against the oracle, on random triangles. */
#include "support/every_path.h"
#include "support/paths.h"
#include "support/soup.h"

#include <math.h>
#include <string.h>

enum {
    SCENES = 40,
    ITEMS = 300
};

typedef struct trial {
    scene_builder builder;
    oracle reference;
    float points[2][3 * ITEMS];
} trial;

/* A large scene is padded until its tree has no planes. The padding is far from every line, so the
 * oracle need not know of it. */
static void build(trial *run, bool is_large) {
    enum {
        PADDING = (1 << 18) + 1
    };
    run->reference = oracle_create(&run->builder.scene);
    builder_world(&run->builder);
    if (!is_large) {
        return;
    }
    static float vertices[PADDING][3][3];
    for (size_t i = 0; i < 9 * (size_t)PADDING; i++) {
        size_t steps = (i / 9 >> i % 3 * 7 & 127) + (i % 9 % 4 == 0);
        vertices[i / 9][i / 3 % 3][i % 3] = 0x1p29F + 64 * (float)steps;
    }
    sl_scene padded = run->builder.scene;
    sl_object *objects = calloc(padded.object_count + 1, sizeof *objects);
    require(objects);
    padded.objects = memcpy(objects, padded.objects, padded.object_count * sizeof *objects);
    objects[padded.object_count++] = (sl_object){
        .flags = SL_OBJECT_BLOCKS_SIGHT,
        .mesh = {(const float *)vertices, 3 * (size_t)PADDING, .triangle_count = PADDING}};
    sl_world_release(run->builder.world);
    assert_int_equal(sl_world_create(&padded, &run->builder.world, NULL), SL_OK);
    free(objects);
}

static void begin(trial *run, rng *random, bool is_large) {
    soup kind = soup_choose(random);
    run->builder = (scene_builder){.scene.up = rng_below(random, 2) ? SL_AXIS_Y : SL_AXIS_Z};
    soup_fill(&kind, random, &run->builder, 1 + rng_below(random, 150));
    build(run, is_large);
    for (size_t i = 0; i < 2 * ITEMS; i++) {
        soup_point(&kind, random, &run->builder, &run->points[i % 2][3 * (i / 2)]);
    }
}

static void end(trial *run) {
    oracle_destroy(&run->reference);
    builder_free(&run->builder);
}

static sl_optional_mask some_layers(rng *random) {
    return (sl_optional_mask){rng_below(random, 3) == 0, rng_below(random, 1 << SOUP_LAYERS)};
}

static void sight_agrees_with_the_oracle(void **state) {
    rng random = rng_seeded(3);
    size_t blocked = 0;
    for (int scene = 0; scene < SCENES; scene++) {
        trial run;
        begin(&run, &random, scene % 16 == 0);
        for (int way = 0; way < 4; way++) {
            static const size_t counts[] = {ITEMS, ITEMS, 50, 11};
            sl_sight_query query = {.form = way < 2 ? SL_SIGHT_PAIRS : (sl_sight_form)(way - 1),
                                    .origins = run.points[way % 2],
                                    .targets = run.points[1 - way % 2],
                                    .count = counts[way],
                                    .layers = some_layers(&random),
                                    .hits = way == 1};
            blocked += assert_sight_on_every_path(run.builder.world, &run.reference, &query);
        }
        end(&run);
    }
    assert_in_range(blocked, SCENES * ITEMS / 4, 2 * SCENES * ITEMS);
}

static float some_size(rng *random, float scale, uint32_t octaves) {
    return ldexpf(scale, -(int)rng_below(random, octaves)) * rng_between(random, -1, 1);
}

/* Slivers and sizes far apart in one leaf, and lines of any length that pass within rounding of an
 * edge: where a filter's margin is most likely to be too small. */
static void lines_past_edges_agree_with_the_oracle(void **state) {
    enum {
        TRIANGLES = 12
    };
    rng random = rng_seeded(6);
    size_t blocked = 0;
    for (int scene = 0; scene < 5 * SCENES; scene++) {
        float scale = ldexpf(1, (int)rng_below(&random, 50) - 28);
        uint32_t octaves = 1 + rng_below(&random, 16);
        float vertices[TRIANGLES][3][3];
        for (size_t i = 0; i < 3 * TRIANGLES; i++) {
            float corner = some_size(&random, scale, octaves);
            for (size_t j = 0; j < 3; j++) {
                vertices[i / 3][j][i % 3] = corner + some_size(&random, scale, octaves);
            }
        }
        trial run = {0};
        builder_triangles(&run.builder, (const float *)vertices, TRIANGLES);
        build(&run, scene % 100 < 2);
        for (size_t i = 0; i < ITEMS; i++) {
            float(*corners)[3] = vertices[rng_below(&random, TRIANGLES)];
            size_t edge = rng_below(&random, 3);
            double along = rng_below(&random, 4) ? rng_between(&random, 0, 1) : 0;
            float length = some_size(&random, 64 * scale, 20);
            double before = rng_between(&random, 0, 1);
            for (size_t axis = 0; axis < 3; axis++) {
                double aim =
                    (1 - along) * corners[edge][axis] + along * corners[(edge + 1) % 3][axis];
                double direction = some_size(&random, length, octaves);
                run.points[0][3 * i + axis] = (float)(aim - before * direction);
                run.points[1][3 * i + axis] = (float)(aim + (1 - before) * direction);
            }
        }
        sl_sight_query query = {
            .origins = run.points[0], .targets = run.points[1], .count = ITEMS, .hits = scene % 2};
        blocked += assert_sight_on_every_path(run.builder.world, &run.reference, &query);
        end(&run);
    }
    assert_in_range(blocked, SCENES * ITEMS, 4 * SCENES * ITEMS);
}

/* Every box holds the middle, and many sizes make the tree deep, so a line's traversal stack is
 * high. */
static void the_nearest_hit_in_a_heap_agrees_with_the_oracle(void **state) {
    enum {
        TRIANGLES = 8000,
        OCTAVES = 60,
        LINES = 80
    };
    rng random = rng_seeded(7);
    static float vertices[9 * TRIANGLES];
    for (size_t i = 0; i < COUNT_OF(vertices); i++) {
        size_t corner = i / 3 % 3;
        vertices[i] = ldexpf(rng_between(&random, corner == 1 ? 0.5 : -1, corner == 0 ? -0.5 : 1),
                             20 - (int)(i / 9 % OCTAVES));
    }
    trial run = {0};
    builder_triangles(&run.builder, vertices, TRIANGLES);
    builder_world(&run.builder);
    run.reference = oracle_create(&run.builder.scene);
    for (size_t i = 0; i < 3 * LINES; i++) {
        run.points[i / 3 % 2][i] = ldexpf(rng_between(&random, -1, 1), 20 - OCTAVES);
        run.points[1 - i / 3 % 2][i] = some_size(&random, 0x1p20F, OCTAVES);
    }
    sl_sight_query query = {
        .origins = run.points[0], .targets = run.points[1], .count = LINES, .hits = true};
    assert_in_range(assert_sight_on_every_path(run.builder.world, &run.reference, &query),
                    LINES / 4, LINES);
    end(&run);
}

static void ground_agrees_with_the_oracle(void **state) {
    rng random = rng_seeded(101);
    size_t found = 0;
    for (int scene = 0; scene < SCENES; scene++) {
        trial run;
        begin(&run, &random, false);
        const sl_box *bounds = &sl_world_describe(run.builder.world)->bounds;
        float reach = (bounds->max[0] - bounds->min[0]) / 4;
        for (sl_ground_pick pick = SL_PICK_HIGHEST; pick <= SL_PICK_ALL; pick++) {
            sl_ground_query query = {
                .points = run.points[pick % 2],
                .count = ITEMS,
                .pick = pick,
                .above = {rng_below(&random, 2), reach * (float)rng_below(&random, 3)},
                .below = {rng_below(&random, 2), reach * (float)rng_below(&random, 3)},
                .max_slope_degrees = {rng_below(&random, 4) == 0,
                                      15 * (float)rng_below(&random, 7)},
                .layers = some_layers(&random),
                .surfaces = (int32_t[]){3, 0},
                .surface_count = rng_below(&random, 4) == 0 ? 2 : 0,
                .normals = rng_below(&random, 2),
                .ids = rng_below(&random, 4) != 0,
            };
            found += assert_ground_on_every_path(run.builder.world, &run.reference, &query);
        }
        end(&run);
    }
    assert_in_range(found, SCENES * ITEMS / 2, 3 * SCENES * ITEMS);
}

static void a_floor_fed_back_gives_itself(void **state) {
    rng random = rng_seeded(5);
    size_t found = 0;
    for (int scene = 0; scene < SCENES; scene++) {
        trial run;
        begin(&run, &random, false);
        float *points = run.points[0];
        size_t up = run.builder.scene.up == SL_AXIS_Y ? 1 : 2;
        sl_ground_query query = {.points = points, .count = ITEMS};
        sl_ground_result result;
        assert_int_equal(sl_world_ground(run.builder.world, scratch, &query, &result, NULL), SL_OK);
        for (size_t i = 0; i < ITEMS; i++) {
            points[3 * i + up] = result.heights[i];
        }
        assert_int_equal(sl_world_ground(run.builder.world, scratch, &query, &result, NULL), SL_OK);
        for (size_t i = 0; i < ITEMS; i++) {
            if (oracle_is_valid(&points[3 * i])) {
                assert_near(result.heights[i], points[3 * i + up], 0);
                found++;
            }
        }
        end(&run);
    }
    assert_in_range(found, SCENES * ITEMS / 8, SCENES * ITEMS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sight_agrees_with_the_oracle),
        cmocka_unit_test(lines_past_edges_agree_with_the_oracle),
        cmocka_unit_test(the_nearest_hit_in_a_heap_agrees_with_the_oracle),
        cmocka_unit_test(ground_agrees_with_the_oracle),
    };
    const struct CMUnitTest on_each_path[] = {cmocka_unit_test(a_floor_fed_back_gives_itself)};
    return cmocka_run_group_tests(tests, NULL, NULL) + run_on_every_path(on_each_path);
}
