/* How the cost of a short sight line grows with the number of movers, at one density. */
#include "bench/rows.h"
#include "support/random.h"

#include <math.h>

enum {
    FEW = 600,
    MANY = 60000,
    LINES = 20000,
    SPACING = 10,
};

typedef struct field {
    sl_instance *instance;
    size_t count;
    float side;
    float ends[2][3 * LINES];
} field;

typedef struct mover_bench {
    sl_scratch *scratch;
    rng random;
    field fields[2];
} mover_bench;

typedef enum layout {
    ON_ONE_SPOT,
    IN_ROWS,
    AT_RANDOM,
} layout;

static void put_movers(mover_bench *bench, field *movers, layout where) {
    uint32_t row_length = (uint32_t)(movers->side / SPACING);
    for (uint64_t id = 0; id < movers->count; id++) {
        float position[3] = {0, 0, 0};
        for (int axis = 0; where != ON_ONE_SPOT && axis < 2; axis++) {
            uint64_t square = axis == 0 ? id % row_length : id / row_length;
            position[axis] = where == AT_RANDOM ? rng_between(&bench->random, 0, movers->side)
                                                : (float)square * SPACING +
                                                      rng_between(&bench->random, 0, SPACING);
        }
        sl_movers_update update = {.count = 1,
                                   .ids = &id,
                                   .positions = position,
                                   .boxes = (const float[]){-0.5F, -0.5F, 0, 0.5F, 0.5F, 2},
                                   .flags = &(uint32_t){SL_OBJECT_SOLID}};
        sl_update_result result;
        sl_error error;
        must(sl_instance_set_movers(movers->instance, bench->scratch, &update, &result, &error),
             &error);
    }
}

static void aim(void *state) {
    mover_bench *bench = state;
    for (field *movers = bench->fields; movers < bench->fields + 2; movers++) {
        for (size_t i = 0; i < 3 * LINES; i++) {
            bool up = i % 3 == 2;
            movers->ends[0][i] = up ? 1 : rng_between(&bench->random, 0, movers->side);
            movers->ends[1][i] =
                movers->ends[0][i] + (up ? 0 : rng_between(&bench->random, -SPACING, SPACING));
        }
    }
}

static void look(void *state, size_t rival) {
    mover_bench *bench = state;
    const field *movers = &bench->fields[rival];
    sl_sight_query query = {.origins = movers->ends[0], .targets = movers->ends[1], .count = LINES};
    sl_sight_result result;
    sl_error error;
    must(sl_world_sight(sl_instance_world(movers->instance), bench->scratch, &query, &result,
                        &error),
         &error);
}

/* Ours is the many, and the peer the few. It gives the worst of four histories. */
figures row_movers(level *map) {
    (void)map;
    static const struct {
        const char *name;
        layout first;
        int scatterings;
    } histories[] = {{"added at random", AT_RANDOM, 0},
                     {"added in rows", IN_ROWS, 0},
                     {"scattered from one spot", ON_ONE_SPOT, 1},
                     {"scattered 20 times", IN_ROWS, 20}};
    mover_bench *bench = allocate(1, sizeof *bench);
    bench->random = rng_seeded(1);
    sl_world *world;
    sl_error error;
    must(sl_world_create(&(sl_scene){0}, &world, &error), &error);
    must(sl_scratch_create(SL_VECTOR_AUTO, &bench->scratch, &error), &error);
    figures worst = {0};
    for (size_t i = 0; i < sizeof histories / sizeof *histories; i++) {
        for (field *movers = bench->fields; movers < bench->fields + 2; movers++) {
            movers->count = movers == bench->fields ? MANY : FEW;
            movers->side = SPACING * sqrtf((float)movers->count);
            must(sl_instance_create(world, NULL, &movers->instance, &error), &error);
            for (int round = 0; round <= histories[i].scatterings; round++) {
                put_movers(bench, movers, round == 0 ? histories[i].first : AT_RANDOM);
            }
        }
        figures found =
            comparison_run(&(comparison){bench, 9, 2, aim, look, NULL, NULL}, LINES, NULL);
        if (found.ours * worst.peer >= worst.ours * found.peer) {
            worst = found;
            snprintf(worst.remark, sizeof worst.remark, "60,000 cost %.1f times 600, when %s",
                     found.ours / found.peer, histories[i].name);
        }
        sl_instance_destroy(bench->fields[0].instance);
        sl_instance_destroy(bench->fields[1].instance);
    }
    sl_scratch_destroy(bench->scratch);
    sl_world_release(world);
    free(bench);
    return worst;
}
