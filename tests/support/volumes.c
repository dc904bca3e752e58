#include "support/volumes.h"

#include "support/check.h"
#include "vec3.h"

#include <string.h>

sl_volume *builder_volume(scene_builder *builder, sl_volume_kind kind, const float *vertices,
                          size_t triangle_count) {
    sl_scene *scene = &builder->scene;
    sl_volume *volumes = sl_pool_allocate(&builder->pool, scene->volume_count + 1, sizeof *volumes);
    const float *copy = sl_pool_copy(&builder->pool, vertices, triangle_count, 9 * sizeof *copy);
    require(volumes && copy);
    for (size_t i = 0; i < scene->volume_count; i++) {
        volumes[i] = scene->volumes[i];
    }
    scene->volumes = volumes;
    volumes[scene->volume_count] = (sl_volume){
        .kind = kind,
        .mesh = {copy, 3 * triangle_count, .triangle_count = triangle_count},
    };
    return &volumes[scene->volume_count++];
}

sl_volume *builder_pieces(scene_builder *builder, sl_volume_kind kind, const oracle_piece *pieces,
                          size_t count) {
    /* Bits 0, 1 and 2 of a corner choose the far end of each axis. */
    static const int corners[36] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                                    2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
    float *vertices = sl_pool_allocate(&builder->pool, 36 * count, 3 * sizeof *vertices);
    require(vertices);
    for (size_t i = 0; i < 3 * count * 36; i++) {
        const oracle_piece *piece = &pieces[i / 3 / 36];
        double coordinate = piece->centre[i % 3];
        for (int axis = 0; axis < 3; axis++) {
            coordinate += (corners[i / 3 % 36] >> axis & 1 ? 1 : -1) * piece->half_size[axis] *
                          piece->axes[axis][i % 3];
        }
        vertices[i] = (float)coordinate;
    }
    return builder_volume(builder, kind, vertices, 12 * count);
}

oracle_piece piece_of_box(sl_box box) {
    oracle_piece piece = {.axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    for (int i = 0; i < 3; i++) {
        piece.centre[i] = ((double)box.max[i] + box.min[i]) / 2;
        piece.half_size[i] = ((double)box.max[i] - box.min[i]) / 2;
    }
    return piece;
}

sl_volume *builder_box_volume(scene_builder *builder, sl_volume_kind kind, sl_box box) {
    oracle_piece piece = piece_of_box(box);
    return builder_pieces(builder, kind, &piece, 1);
}

oracle_piece random_piece(rng *random, double spread) {
    oracle_piece piece;
    float directions[2][3];
    for (int i = 0; i < 3; i++) {
        piece.centre[i] = rng_between(random, -spread, spread);
        piece.half_size[i] = rng_between(random, 0.3, 3);
        directions[0][i] = rng_between(random, -1, 1);
        directions[1][i] = rng_between(random, -1, 1);
    }
    sl_vec3 axes[3] = {sl_normalize(sl_vec3_load(directions[0]))};
    axes[1] = sl_normalize(sl_cross(axes[0], sl_vec3_load(directions[1])));
    axes[2] = sl_cross(axes[0], axes[1]);
    memcpy(piece.axes, axes, sizeof piece.axes);
    return piece;
}
