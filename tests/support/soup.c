#include "support/soup.h"

#include <math.h>

enum {
    TRIANGLES_PER_OBJECT = 6
};

soup soup_choose(rng *random) {
    static const double sizes[] = {0x1p-14, 1, 100, 0x1p14};
    static const double centers[] = {0, 0, 3, 4096};
    double size = sizes[rng_below(random, 4)];
    return (soup){size * centers[rng_below(random, 4)], size, rng_below(random, 2)};
}

static float coordinate(const soup *kind, rng *random, double around, double spread) {
    double value = around + rng_between(random, -spread, spread);
    double step = kind->size / 8;
    return (float)(kind->lattice ? round(value / step) * step : value);
}

void soup_fill(const soup *kind, rng *random, scene_builder *builder, size_t object_count) {
    builder_surfaces(builder, SOUP_SURFACES);
    for (size_t i = 0; i < object_count; i++) {
        float vertices[3 * TRIANGLES_PER_OBJECT][3];
        double spread = kind->size * (rng_below(random, 8) == 0 ? 0.8 : 0.15);
        uint32_t flat_axis = rng_below(random, 6);
        for (uint32_t axis = 0; axis < 3; axis++) {
            float middle = coordinate(kind, random, kind->center, kind->size);
            for (int j = 0; j < 3 * TRIANGLES_PER_OBJECT; j++) {
                /* A strip, so that neighbours share edges. */
                bool shared = j >= 3 && j % 3 < 2;
                vertices[j][axis] =
                    shared ? vertices[j % 3 == 0 ? j - 1 : j - 3][axis]
                           : coordinate(kind, random, middle, axis == flat_axis ? 0 : spread);
            }
        }
        sl_object *object =
            builder_triangles(builder, (const float *)vertices, TRIANGLES_PER_OBJECT);
        object->flags = rng_below(random, 5) == 0 ? rng_below(random, 8) : SL_OBJECT_SOLID;
        object->flags |= object->flags & SL_OBJECT_GROUND ? 0 : SL_OBJECT_BLOCKS_SIGHT_BY_LAYER;
        object->layers = 1U << rng_below(random, SOUP_LAYERS);
        object->surface = (uint16_t)rng_below(random, SOUP_SURFACES);
    }
}

void soup_point(const soup *kind, rng *random, const scene_builder *builder, float point[3]) {
    static const float invalid[] = {NAN, INFINITY, -INFINITY, 3e38F, 0x1.000002p30F};
    const sl_mesh *mesh =
        &builder->scene.objects[rng_below(random, builder->scene.object_count)].mesh;
    uint32_t way = mesh->triangle_count > 0 ? rng_below(random, 7) : 3;
    const float *corner =
        way < 3 ? &mesh->vertices[9 * rng_below(random, mesh->triangle_count)] : 0;
    double u = way >= 1 ? rng_below(random, 5) / 8.0 : 0;
    double v = way >= 2 ? rng_between(random, 0, 0.5) : 0;
    for (int axis = 0; axis < 3; axis++) {
        point[axis] = corner ? (float)(corner[axis] + u * (corner[3 + axis] - corner[axis]) +
                                       v * (corner[6 + axis] - corner[axis]))
                             : coordinate(kind, random, kind->center, 1.1 * kind->size);
    }
    float *nudged = &point[rng_below(random, 3)];
    float toward = rng_below(random, 2) ? INFINITY : -INFINITY;
    for (uint32_t steps = rng_below(random, 4) ? 0 : rng_below(random, 12); steps > 0; steps--) {
        *nudged = nextafterf(*nudged, toward);
    }
    if (rng_below(random, 100) == 0) {
        *nudged = invalid[rng_below(random, 5)];
    }
}
