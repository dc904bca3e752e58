/* A height field must answer as its triangles do. */
#include "support/check.h"
#include "support/terrain.h"
#include "support/twins.h"

#include <math.h>
#include <string.h>

static const uint8_t *random_marks(twins *self, size_t count, uint32_t one_in) {
    uint8_t *marks = sl_pool_allocate(&self->builder.pool, count, 1);
    require(marks);
    for (size_t i = 0; i < count; i++) {
        marks[i] = i > 0 && marks[i - 1] ? rng_below(self->random, 3) > 0
                                         : rng_below(self->random, one_in) == 0;
    }
    return marks;
}

/* The first cell is left whole. */
static void add_holes(twins *self, sl_height_field *field) {
    size_t count = field->columns * field->rows;
    uint8_t *samples = (uint8_t *)random_marks(self, count, 30);
    uint8_t *cells = (uint8_t *)random_marks(self, count, 8);
    cells[0] = samples[0] = samples[1] = samples[field->columns] = samples[field->columns + 1] = 0;
    field->cell_holes = rng_below(self->random, 2) ? cells : NULL;
    for (size_t i = 0; field->float_samples && i < count; i++) {
        ((float *)field->float_samples)[i] += samples[i] ? NAN : 0;
    }
    field->sample_holes = field->samples && rng_below(self->random, 3) ? samples : NULL;
}

/* Plain, turned, mirrored, tilted, upside down or squashed. */
static void random_turn(twins *self, double rows[12]) {
    rng *random = self->random;
    uint32_t kind = rng_below(random, 12);
    size_t up = self->builder.scene.up == SL_AXIS_Y ? 1 : 2;
    size_t other = 3 - up;
    double angle = kind < 3   ? 0
                   : kind < 5 ? acos(0) * rng_below(random, 4)
                              : rng_between(random, 0, 7);
    rows[0] = rows[5 * other] = kind < 5 ? round(cos(angle)) : cos(angle);
    rows[4 * other] = kind < 5 ? round(sin(angle)) : sin(angle);
    rows[other] = -rows[4 * other];
    rows[5 * up] = kind == 9 ? -1 : kind == 10 ? 1e-3 : 1;
    for (int row = 0; row < 12; row += 4) {
        rows[row] *= kind == 4 || kind == 6 ? -1 : 1;
        for (int i = row; (kind == 7 || kind == 8) && i < row + 3; i++) {
            rows[i] += rng_between(random, -0.35, 0.35);
        }
        rows[row + 3] = self->kind.center;
    }
}

/* Four tiles of one landscape, or of one field, among a few meshes. */
static void add_tiles(twins *self) {
    rng *random = self->random;
    scene_builder *builder = &self->builder;
    static const double spacings[] = {0.25, 0.3, 1};
    static const double heights[] = {0, 3, 3, 8, -3};
    double turn[12] = {0};
    random_turn(self, turn);
    hills shape = {2 + rng_below(random, rng_below(random, 3) ? 22 : 70),
                   2 + rng_below(random, 22),
                   self->kind.size * spacings[rng_below(random, 3)],
                   self->kind.size * heights[rng_below(random, 5)],
                   .roughness = 0.3 * rng_below(random, 2),
                   .floats = rng_below(random, 3) == 0};
    sl_height_field *field = NULL;
    for (size_t tile = 0; tile < 4; tile++) {
        shape.first[0] = tile % 2 * (shape.columns - 1);
        shape.first[1] = tile / 2 * (shape.rows - 1);
        if (!field || rng_below(random, 4)) {
            field = terrain_hills(builder, shape);
            if (rng_below(random, 2)) {
                add_holes(self, field);
            }
        }
        sl_object *object = terrain_add(builder, field, 0, 0, 0);
        double *rows = memcpy((double *)object->placement, turn, sizeof turn);
        for (int row = 0; row < 12; row += 4) {
            double along_rows = builder->scene.up == SL_AXIS_Y ? rows[row + 2] : -rows[row + 1];
            rows[row + 3] += shape.spacing * (rows[row] * (double)shape.first[0] +
                                              along_rows * (double)shape.first[1]);
        }
        object->layers = 1U << rng_below(random, SOUP_LAYERS);
        object->surface = (uint16_t)rng_below(random, builder->scene.surface_count);
        object->flags |=
            (tile < 2 ? SL_OBJECT_MOVABLE : 0U) | (rng_below(random, 4) ? 0U : SL_OBJECT_TWO_SIDED);
        object->flags &= rng_below(random, 6) ? ~0U : ~(uint32_t)SL_OBJECT_GROUND;
    }
}

static void build_both(twins *self) {
    self->object_count = self->builder.objects.count;
    self->worlds[1] = sl_world_retain(builder_world(&self->builder));
    terrain_expand(&self->builder);
    self->worlds[0] = sl_world_retain(builder_world(&self->builder));
}

static void make_tiles(twins *self) {
    self->kind = soup_choose(self->random);
    soup_fill(&self->kind, self->random, &self->builder, 1);
    self->builder.scene.up = rng_below(self->random, 3) ? SL_AXIS_Z : SL_AXIS_Y;
    self->first_counted = 1;
    memcpy(self->changed, (int32_t[]){1, 2, 3}, sizeof self->changed);
    add_tiles(self);
    soup_fill(&self->kind, self->random, &self->builder, 1);
    build_both(self);
}

/* A lone field takes a shorter way through the kernels. */
static void make_lone_field(twins *self) {
    self->kind = soup_choose(self->random);
    soup_fill(&self->kind, self->random, &self->builder, 1);
    self->builder.objects.items[0].flags |= SL_OBJECT_MOVABLE;
    self->builder.scene.up = rng_below(self->random, 3) ? SL_AXIS_Z : SL_AXIS_Y;
    self->first_counted = 1;
    add_tiles(self);
    self->builder.scene.object_count = self->builder.objects.count = 2;
    memcpy(self->changed, (int32_t[]){0, (int32_t)rng_below(self->random, 2), 1},
           sizeof self->changed);
    build_both(self);
}

/* Its pyramid has many levels, and its far cells are small beside their coordinates. */
static void make_long_field(twins *self) {
    self->kind = (soup){0, 1, false};
    soup_fill(&self->kind, self->random, &self->builder, 1);
    self->builder.objects.items[0].flags |= SL_OBJECT_MOVABLE;
    size_t sides[2] = {2, 4000 + rng_below(self->random, 2000)};
    uint32_t across = rng_below(self->random, 2);
    hills shape = {sides[across], sides[1 - across], 0.3, 3, .roughness = 0.3};
    sl_height_field *field = terrain_hills(&self->builder, shape);
    field->spacing[across] *= rng_below(self->random, 2) ? 1 : 5000;
    sl_object *object = terrain_add(&self->builder, field, 0, 0, 0);
    random_turn(self, (double *)object->placement);
    memcpy(self->changed, (int32_t[]){0, 0, 0}, sizeof self->changed);
    build_both(self);
}

/* The same lines again, made a million times as long at one end or both. */
static void compare_long_lines(twins *self) {
    twins_compare_sight(self);
    twins copy = *self;
    for (size_t i = 0; i < 3 * TWIN_ITEMS; i++) {
        float run = 1e6F * (self->points[1][i] - self->points[0][i]);
        copy.points[0][i] -= i / 3 % 2 ? 0 : run;
        copy.points[1][i] += run;
    }
    twins_compare_sight(&copy);
}

static void sight_is_that_of_the_triangles(void **state) {
    twins_compare(make_long_field, compare_long_lines, 12, 4);
    twins_compare(make_tiles, twins_compare_sight, 1, 40);
    twins_compare(make_lone_field, compare_long_lines, 2, 15);
}

static void ground_is_that_of_the_triangles(void **state) {
    twins_compare(make_tiles, twins_compare_ground, 3, 40);
    twins_compare(make_lone_field, twins_compare_ground, 4, 15);
    twins_compare(make_long_field, twins_compare_ground, 13, 2);
}

static void walks_and_memories_are_those_on_the_triangles(void **state) {
    twins_compare(make_tiles, twins_compare_walks, 5, 12);
}

static void snaps_are_those_to_the_triangles(void **state) {
    twins_compare(make_tiles, twins_compare_snaps, 6, 12);
}

static void sweeps_are_those_against_the_triangles(void **state) {
    twins_compare(make_tiles, twins_compare_sweeps, 8, 12);
}

static void compare_descriptions(twins *self) {
    twins_compare_geometry(self);
    const sl_description *flat = sl_world_describe(self->worlds[0]);
    const sl_description *sampled = sl_world_describe(self->worlds[1]);
    assert_int_equal(sampled->triangle_count, flat->triangle_count);
    assert_int_equal(sampled->ground_triangle_count, flat->ground_triangle_count);
    assert_memory_equal(&sampled->bounds, &flat->bounds, sizeof flat->bounds);
}

static void numbers_and_bounds_are_those_of_the_triangles(void **state) {
    twins_compare(make_tiles, compare_descriptions, 7, 30);
}

/* Rooms, some of which the terrain passes through, and one of which holds a whole tile. */
static void make_tiles_in_rooms(twins *self) {
    self->kind = (soup){0, 1, false};
    for (int i = 0; i < 12; i++) {
        sl_box room;
        for (int axis = 0; axis < 3; axis++) {
            room.min[axis] = rng_between(self->random, -8, 8) - (i == 0 ? 8.0F : 0);
            room.max[axis] = room.min[axis] + (i == 0 ? 30 : rng_between(self->random, 0.2, 4));
        }
        builder_room(&self->builder, "room", room);
    }
    soup_fill(&self->kind, self->random, &self->builder, 1);
    memcpy(self->changed, (int32_t[]){1, 2, 3}, sizeof self->changed);
    add_tiles(self);
    build_both(self);
}

static void compare_views(twins *self) {
    for (size_t i = 0; i < 40; i++) {
        sl_visible_query query = {.camera.forward = {1, 0, 0}, .camera.kind = SL_CAMERA_ALL_ROUND};
        for (int axis = 0; axis < 3; axis++) {
            query.camera.eye[axis] = rng_between(self->random, -12, 12);
        }
        sl_visible_result results[2];
        sl_error error;
        for (int twin = 0; twin < 2; twin++) {
            assert_ok(sl_world_visible(self->asked[twin], self->scratches[twin], &query,
                                       &results[twin], &error),
                      &error);
        }
        assert_int_equal(results[1].object_count, results[0].object_count);
        assert_memory_equal(results[1].objects, results[0].objects,
                            results[0].object_count * sizeof(int32_t));
        self->found += results[0].object_count;
    }
}

static void a_field_is_in_the_clusters_that_its_triangles_are_in(void **state) {
    twins_compare(make_tiles_in_rooms, compare_views, 10, 10);
}

/* Nine tiles around the origin. Their width is a whole number, but not their spacing. */
static void tiles_join_without_seams(void **state) {
    enum {
        CELLS = 7,
        WIDTH = 10,
        POINTS = 4000
    };
    scene_builder builder = {0};
    for (size_t tile = 0; tile < 9; tile++) {
        size_t column = tile % 3;
        size_t row = tile / 3;
        hills shape = {
            CELLS + 1, CELLS + 1, (double)WIDTH / CELLS, 5, {column * CELLS, row * CELLS},
            0.3,       false};
        terrain_add(&builder, terrain_hills(&builder, shape), WIDTH * ((double)column - 1),
                    WIDTH * (1 - (double)row), 0);
    }
    const sl_world *world = builder_world(&builder);
    rng random = rng_seeded(11);
    static float above[POINTS][3];
    static float below[POINTS][3];
    for (size_t i = 0; i < POINTS; i++) {
        for (int axis = 0; axis < 2; axis++) {
            float seam = (float)(WIDTH * rng_below(&random, 2)) * (axis == 0 ? 1.0F : -1.0F);
            float aside = ldexpf(rng_between(&random, -1, 1), -(int)rng_below(&random, 30));
            above[i][axis] = seam + aside;
            below[i][axis] = seam - aside;
        }
        above[i][2] = 9;
        below[i][2] = -1;
    }
    for (int path = SL_VECTOR_PORTABLE; path <= SL_VECTOR_AVX512; path++) {
        sl_error error;
        sl_scratch *scratch;
        if (sl_scratch_create((sl_vector_path)path, &scratch, NULL) != SL_OK) {
            continue;
        }
        sl_ground_result floors;
        assert_ok(sl_world_ground(world, scratch,
                                  &(sl_ground_query){.points = above[0], .count = POINTS}, &floors,
                                  &error),
                  &error);
        assert_null(memchr(floors.statuses, SL_GROUND_NONE, POINTS));
        sl_sight_query query = {.origins = above[0], .targets = below[0], .count = POINTS};
        sl_sight_result lines;
        assert_ok(sl_world_sight(world, scratch, &query, &lines, &error), &error);
        assert_null(memchr(lines.statuses, SL_SIGHT_CLEAR, POINTS));
        sl_scratch_destroy(scratch);
    }
    builder_free(&builder);
}

static void a_bad_field_is_refused_with_its_cause(void **state) {
    static const uint16_t samples[4] = {0, 1, 2, UINT16_MAX};
    static const float floats[4] = {0, 1, 2, INFINITY};
    static const uint8_t hole[4] = {1};
    const struct {
        sl_height_field field;
        sl_status status;
        const char *cause;
    } cases[] = {
        {{4, 1, samples, .spacing = {1, 1}}, SL_INVALID, "4 by 1 samples"},
        {{1 << 15, 1 << 15, samples, .spacing = {1, 1}}, SL_LIMIT, "the limit is 536870912"},
        {{2, 2, .spacing = {1, 1}}, SL_INVALID, "either 16-bit samples or floats"},
        {{2, 2, samples, floats, .spacing = {1, 1}}, SL_INVALID, "either 16-bit samples or floats"},
        {{2, 2, samples, .spacing = {1, 0}}, SL_INVALID, "spacing is 0"},
        {{2, 2, samples, .spacing = {1, 1}, NAN}, SL_INVALID, "scale is nan"},
        {{2, 2, samples, .spacing = {1, 1}, 1e6}, SL_LIMIT, "beyond 2^30"},
        {{2, 2, NULL, floats, .spacing = {1, 1}, 1}, SL_LIMIT, "beyond 2^30"},
        {{2, 2, NULL, floats, .spacing = {1, 1}, 0}, SL_LIMIT, "beyond 2^30"},
        {{3, 2, (const uint16_t[6]){0}, .spacing = {1e9, 1}}, SL_LIMIT, "beyond 2^30"},
        {{2, 2, samples, .spacing = {1, 1}, .sample_holes = hole}, SL_INVALID, "is all holes"},
    };
    scene_builder builder = {0};
    sl_object *object = terrain_add(&builder, NULL, 0, 0, 0);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        object->height_field = &cases[i].field;
        assert_contains(builder_refusal(&builder, cases[i].status), cases[i].cause);
    }
    object->height_field = &(sl_height_field){2, 2, samples, .spacing = {1, 1}};
    object->surface = 1;
    assert_contains(builder_refusal(&builder, SL_INVALID), "uses surface 1 of 1");
    object->surface = 0;
    object->placement = (const double[12]){1, 0, 0, 0, 0, 1};
    assert_contains(builder_refusal(&builder, SL_INVALID), "flattens its height field");
    object->mesh = (sl_mesh){FLOATS(0, 0, 0, 1, 0, 0, 0, 1, 0), 3, .triangle_count = 1};
    assert_contains(builder_refusal(&builder, SL_INVALID), "both a mesh and a height field");
    builder_free(&builder);
}

static void a_field_takes_under_four_bytes_a_sample_however_often_it_is_placed(void **state) {
    enum {
        SIDE = 513,
        COPIES = 4200 /* Enough for more than 2^31 triangles. */
    };
    scene_builder builder = {0};
    sl_height_field *field = terrain_hills(&builder, (hills){SIDE, SIDE, 1, .height = 20});
    uint8_t *holes = sl_pool_allocate(&builder.pool, SIDE, SIDE);
    require(holes);
    holes[0] = 1;
    field->cell_holes = holes;
    terrain_add(&builder, field, 0, 0, 0);
    size_t alone = sl_world_bytes(builder_world(&builder));
    assert_true(alone < 4 * SIDE * SIDE + 200000);
    for (size_t i = 1; i < COPIES; i++) {
        size_t row = i / 64;
        terrain_add(&builder, field, (SIDE - 1) * (double)(i % 64), (SIDE - 1) * (double)row, 0);
    }
    const sl_world *world = builder_world(&builder);
    assert_true(sl_world_bytes(world) < alone + 2000 * COPIES);
    size_t each = 2 * (SIDE - 1) * (SIDE - 1) - 2;
    assert_int_equal(sl_world_describe(world)->triangle_count, COPIES * each);

    sl_error error;
    sl_scratch *scratch;
    assert_ok(sl_scratch_create(SL_VECTOR_AUTO, &scratch, &error), &error);
    const float *corner = sl_world_describe(world)->objects[COPIES - 1].bounds.max;
    sl_ground_query query = {FLOATS(corner[0] - 0.25F, corner[1] - SIDE + 1.5F, 99), 1,
                             .ids = true};
    sl_ground_result floor;
    assert_ok(sl_world_ground(world, scratch, &query, &floor, &error), &error);
    assert_int_equal(floor.objects[0], COPIES - 1);
    assert_int_equal(floor.object_triangles[0], each - 1);
    assert_int_equal(floor.triangles[0], SL_NONE);
    sl_scratch_destroy(scratch);
    builder_free(&builder);
}

/* Interest. */

enum {
    VIEWERS = 12,
    RUNNERS = 100,
    TICKS = 3,
};

typedef struct match {
    float feet[RUNNERS][3];
    float velocities[RUNNERS][3];
    float margin, lookahead;
} match;

static size_t count_hidden(const sl_world *world, match play) {
    sl_error error;
    sl_scratch *scratch;
    sl_instance *instance;
    assert_ok(sl_scratch_create(SL_VECTOR_AUTO, &scratch, &error), &error);
    assert_ok(sl_instance_create((sl_world *)world, NULL, &instance, &error), &error);
    uint64_t ids[RUNNERS];
    sl_box boxes[RUNNERS];
    float eyes[RUNNERS][3];
    size_t hidden = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        sl_ground_result floors;
        sl_ground_query down = {play.feet[0], RUNNERS, .above = {true, 100}};
        assert_ok(sl_world_ground(world, scratch, &down, &floors, &error), &error);
        for (size_t i = 0; i < RUNNERS; i++) {
            ids[i] = i;
            boxes[i] = (sl_box){{-0.4F, -0.4F, 0}, {0.4F, 0.4F, 1.8F}};
            play.feet[i][2] = floors.heights[i];
            memcpy(eyes[i], play.feet[i], sizeof eyes[i]);
            eyes[i][2] += 1.7F;
        }
        sl_movers_update update = {tick == 0 ? SL_UPDATE_ADD : SL_UPDATE_MOVE,
                                   RUNNERS,
                                   ids,
                                   .positions = play.feet[0],
                                   .boxes = tick == 0 ? boxes->min : NULL,
                                   .velocities = play.velocities[0]};
        assert_ok(
            sl_instance_set_movers(instance, scratch, &update, &(sl_update_result){0}, &error),
            &error);
        sl_interest_query query = {ids,
                                   eyes[0],
                                   VIEWERS,
                                   play.velocities[0],
                                   .margin = play.margin,
                                   .lookahead = play.lookahead,
                                   .whole = true};
        sl_interest_result sets;
        assert_ok(sl_instance_interest(instance, scratch, &query, &sets, &error), &error);
        hidden += VIEWERS * RUNNERS - sets.first_entered[VIEWERS];
        for (size_t i = 0; i < 2 * RUNNERS; i++) {
            play.feet[i / 2][i % 2] += play.velocities[i / 2][i % 2] / 16;
        }
    }
    sl_instance_destroy(instance);
    sl_scratch_destroy(scratch);
    return hidden;
}

static void interest_hides_as_much_as_the_triangles_do(void **state) {
    static const struct {
        size_t tiles; /* Along each side. */
        double spacing, height, roughness;
    } kinds[] = {{4, 1, 8, 0.01}, {2, 0.25, 5, 0.005}, {1, 1, 10, 0.2}, {3, 16, 40, 0.1}};
    rng random = rng_seeded(9);
    for (size_t i = 0; i < 2 * COUNT_OF(kinds); i++) {
        twins self = {0};
        size_t tiles = kinds[i / 2].tiles;
        size_t cells = 96 / tiles;
        double spacing = kinds[i / 2].spacing;
        for (size_t tile = 0; tile < tiles * tiles; tile++) {
            hills shape = {cells + 1,
                           cells + 1,
                           spacing,
                           kinds[i / 2].height,
                           {tile % tiles * cells, tile / tiles * cells},
                           kinds[i / 2].roughness,
                           false};
            terrain_add(&self.builder, terrain_hills(&self.builder, shape),
                        spacing * (double)shape.first[0], -spacing * (double)shape.first[1], 0);
        }
        build_both(&self);
        match play = {.margin = i % 2 ? 0.5F : 0, .lookahead = i % 2 ? 0.1F : 0};
        for (size_t j = 0; j < 2 * RUNNERS; j++) {
            play.feet[j / 2][j % 2] =
                rng_between(&random, 5, 91) * (float)(j % 2 ? -spacing : spacing);
            play.velocities[j / 2][j % 2] = rng_between(&random, -4, 4);
        }
        size_t by_triangles = count_hidden(self.worlds[0], play);
        size_t by_samples = count_hidden(self.worlds[1], play);
        printf("%zu hidden, and %zu by the triangles\n", by_samples, by_triangles);
        assert_true(by_triangles > VIEWERS);
        assert_true(100 * by_samples >= 99 * by_triangles);
        sl_world_release(self.worlds[0]);
        sl_world_release(self.worlds[1]);
        builder_free(&self.builder);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sight_is_that_of_the_triangles),
        cmocka_unit_test(ground_is_that_of_the_triangles),
        cmocka_unit_test(walks_and_memories_are_those_on_the_triangles),
        cmocka_unit_test(snaps_are_those_to_the_triangles),
        cmocka_unit_test(sweeps_are_those_against_the_triangles),
        cmocka_unit_test(interest_hides_as_much_as_the_triangles_do),
        cmocka_unit_test(a_field_is_in_the_clusters_that_its_triangles_are_in),
        cmocka_unit_test(tiles_join_without_seams),
        cmocka_unit_test(a_bad_field_is_refused_with_its_cause),
        cmocka_unit_test(a_field_takes_under_four_bytes_a_sample_however_often_it_is_placed),
        cmocka_unit_test(numbers_and_bounds_are_those_of_the_triangles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
