/* Among shared meshes, interest keeps its promise, and hides what the flattened world hides. */
#include "support/audit.h"
#include "support/ballast.h"

#include <math.h>
#include <string.h>

enum {
    BODIES = 40,
    VIEWERS = 6,
    TICKS = 12,
    REACH = 30,
    MOVABLE = 2, /* The object that is removed halfway. */
};

/* Closed, with each side in four triangles. */
static sl_object add_block(scene_builder *builder, const float half[3]) {
    float vertices[24][3][3];
    for (int i = 0; i < 24; i++) {
        int axis = i / 8;
        float side = i / 4 % 2 ? 1 : -1;
        for (int corner = 0; corner < 3; corner++) {
            int turn = (i + corner) % 4;
            float *vertex = vertices[i][side > 0 ? corner : 2 - corner];
            vertex[axis] = side;
            vertex[(axis + 1) % 3] = corner == 2 ? 0 : turn == 1 || turn == 2 ? 1.0F : -1.0F;
            vertex[(axis + 2) % 3] = corner == 2 ? 0 : turn >= 2 ? 1.0F : -1.0F;
            for (int j = 0; j < 3; j++) {
                vertex[j] *= half[j];
            }
        }
    }
    sl_object block = *builder_triangles(builder, vertices[0][0], 24);
    builder->scene.object_count = --builder->objects.count;
    return block;
}

static void place(scene_builder *builder, sl_object block, const double rows[12]) {
    block.placement = sl_pool_copy(&builder->pool, rows, 12, sizeof *rows);
    block.flags |= builder->objects.count == MOVABLE ? SL_OBJECT_MOVABLE : 0;
    *builder_marker(builder, "", 0, 0, 0) = block;
}

/* Each piece is narrower than a body, so none hides one alone. */
static void build_walls_of_pieces(scene_builder *builder, rng *random) {
    sl_object piece = add_block(builder, FLOATS(0.25F, 0.1F, 3));
    for (int wall = 0; wall < 3; wall++) {
        double angle = rng_between(random, -0.3, 0.3);
        double c = cos(angle);
        double s = sin(angle);
        for (int i = 0; i < 120; i++) {
            double along = 0.5 * (i % 2 ? i / 2 + 1 : -(i / 2));
            if (i != 77) {
                place(builder, piece,
                      (double[]){c, -s, 0, along * c, s, c, 0, along * s + 15 * (wall - 1), 0, 0, 1,
                                 2});
            }
        }
    }
}

static void build_rocks(scene_builder *builder, rng *random) {
    sl_object rock = add_block(builder, FLOATS(3, 1, 3));
    for (int i = 0; i < 30; i++) {
        double angle = rng_between(random, 0, 7);
        double scale = rng_between(random, 0.5, 2) * (i % 4 == 3 ? -1.0 : 1.0);
        double c = scale * cos(angle);
        double s = scale * sin(angle);
        sl_object copy = rock;
        copy.flags |= i % 7 == 6 ? SL_OBJECT_TRANSLUCENT : 0;
        copy.layers = i % 5 == 4 ? 2 : 1;
        place(builder, copy,
              (double[]){c, -s, 0.2, rng_between(random, -REACH, REACH), s, c, 0,
                         rng_between(random, -REACH, REACH), 0.1, 0, scale, 1});
    }
}

static audit_counts play(const sl_scene *scene, sl_world *world, rng random) {
    audit *check = audit_create(scene, world, random.state);
    float places[BODIES][3];
    uint64_t ids[VIEWERS];
    for (int tick = 0; tick < TICKS; tick++) {
        for (uint64_t id = 0; id < BODIES; id++) {
            for (int axis = 0; axis < 2; axis++) {
                places[id][axis] = tick % 4 == 0
                                       ? rng_between(&random, -REACH, REACH)
                                       : places[id][axis] + rng_between(&random, -0.4, 0.4);
            }
            places[id][2] = 1;
            ids[id % VIEWERS] = id % VIEWERS;
            oracle_mover body = audit_box(id, places[id], 0.5F);
            audit_put(check, &body);
        }
        if (tick == TICKS / 2) {
            audit_put(check, &(oracle_mover){.object = MOVABLE, .present = false});
        }
        audit_ask(check, &(sl_interest_query){ids, places[0], VIEWERS, .margin = 0.1F,
                                              .layers = {tick >= 10, 1}});
    }
    audit_counts counts = check->counts;
    audit_destroy(check);
    return counts;
}

static void compare(void build(scene_builder *, rng *), uint64_t seed) {
    rng random = rng_seeded(seed);
    size_t hidden[2] = {0, 0};
    scene_builder builder = {0};
    builder_floor(&builder, -2 * REACH, 2 * REACH, -2 * REACH, 2 * REACH, 0);
    build(&builder, &random);
    size_t count = builder.objects.count;
    for (int twin = 0; twin < 2; twin++) {
        sl_world *world = builder_world(&builder);
        sl_scene seen = builder.scene;
        seen.object_count = count;
        hidden[twin] += play(&seen, world, random).hidden;
        ballast_add_enough(&builder);
    }
    builder_free(&builder);
    printf("%zu hidden when flattened, and %zu when shared\n", hidden[0], hidden[1]);
    assert_true(hidden[0] > 1000);
    assert_true((double)hidden[1] >= 0.99 * (double)hidden[0]);
}

static void a_wall_that_is_built_from_pieces_hides_as_one(void **state) {
    compare(build_walls_of_pieces, 1);
}

static void scattered_rocks_hide_each_by_its_shared_mesh(void **state) {
    compare(build_rocks, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wall_that_is_built_from_pieces_hides_as_one),
        cmocka_unit_test(scattered_rocks_hide_each_by_its_shared_mesh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
