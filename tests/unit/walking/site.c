#include "site.h"

#include "fixture.h"

static void add_quad(site *made, const float corners[12], uint32_t flags, uint16_t surface) {
    sl_object *object = builder_polygon(&made->builder, corners, 4);
    object->placement = made->placement;
    object->flags = flags;
    object->surface = surface;
}

/* Strips that are cut at different places, so that every seam is a T-junction. */
static void add_floor(site *made) {
    for (int row = 0; row < 10; row++) {
        float y = (float)(4 * row);
        float next = 0;
        while (next < 40) {
            float x = next;
            next = fminf(x + rng_between(&made->random, 1, 8), 40);
            if (rng_below(&made->random, 20) > 0) {
                add_quad(made, FLOATS(x, y, 0, next, y, 0, next, y + 4, 0, x, y + 4, 0),
                         SL_OBJECT_SOLID, rng_below(&made->random, 8) == 0);
            }
        }
    }
}

/* A block with a sloping top and sides that may lean. It may float, as a deck or lintel. */
static void add_block(site *made) {
    rng *random = &made->random;
    float x = rng_between(random, 0, 40);
    float y = rng_between(random, 0, 40);
    float base = rng_below(random, 4) ? 0 : rng_between(random, 0.5, 3);
    float tall = rng_between(random, 0.05, rng_below(random, 2) ? 0.8 : 4);
    float turn = rng_between(random, 0, 6.3);
    float half[2] = {rng_between(random, 0.3, 4), rng_between(random, 0.3, 2)};
    float top = rng_below(random, 2) ? 1 : rng_between(random, 0.5, 1);
    float low_end = rng_below(random, 3) ? tall : 0.01F;
    float corners[8][3];
    for (int i = 0; i < 8; i++) {
        float u = (i & 1 ? half[0] : -half[0]) * (i & 4 ? top : 1);
        float v = (i & 2 ? half[1] : -half[1]) * (i & 4 ? top : 1);
        corners[i][0] = x + u * cosf(turn) - v * sinf(turn);
        corners[i][1] = y + u * sinf(turn) + v * cosf(turn);
        corners[i][2] = base + (i & 4 ? (i & 1 ? tall : low_end) : 0);
    }
    static const int faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                    {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    uint32_t flags = rng_below(random, 10) ? SL_OBJECT_SOLID : SL_OBJECT_BLOCKS_MOVEMENT;
    for (int face = 0; face < 6; face++) {
        float quad[12];
        for (int i = 0; i < 12; i++) {
            quad[i] = corners[faces[face][i / 3]][i % 3];
        }
        add_quad(made, quad, flags, 0);
    }
}

static void add_liquids(site *made, rng random) {
    for (int i = 0; i < SITE_LIQUIDS; i++) {
        float x = rng_between(&random, 0, 36);
        float y = rng_between(&random, 0, 36);
        sl_box box = {{x, y, -1}, {x, y, rng_between(&random, 0.1, 1.2)}};
        box.max[0] += rng_between(&random, 0.5, 8);
        box.max[1] += rng_between(&random, 0.5, 8);
        box_triangles(box, made->liquid_vertices[i]);
        made->liquids[i] =
            (sl_volume){.placement = made->placement,
                        .kind = (sl_volume_kind)(SL_VOLUME_WATER + i % 3),
                        .mesh = {made->liquid_vertices[i], 36, .triangle_count = 12}};
    }
    made->builder.scene.volumes = made->liquids;
    made->builder.scene.volume_count = SITE_LIQUIDS;
}

void site_make(site *made, double scale, double offset, uint64_t seed) {
    double cosine = scale * cos(0.4);
    double sine = scale * sin(0.4);
    *made =
        (site){.random = rng_seeded(seed),
               .placement = {cosine, -sine, 0, offset, sine, cosine, 0, -offset, 0, 0, scale, 0}};
    made->builder.scene.tolerance = (float)(0.005 * scale);
    builder_surfaces(&made->builder, 2);
    add_floor(made);
    for (int i = 0; i < 70; i++) {
        add_block(made);
    }
    add_liquids(made, made->random);
}
