#include "oracle/liquids.h"

#include "oracle/points.h"

#include <stdlib.h>

static oracle_point vertex_of(const sl_volume *volume, size_t corner) {
    const sl_mesh *mesh = &volume->mesh;
    oracle_point p =
        point_at(&mesh->vertices[3 * (mesh->indices ? mesh->indices[corner] : corner)]);
    const double *m = volume->placement;
    return m ? (oracle_point){m[0] * p.x + m[1] * p.y + m[2] * p.z + m[3],
                              m[4] * p.x + m[5] * p.y + m[6] * p.z + m[7],
                              m[8] * p.x + m[9] * p.y + m[10] * p.z + m[11]}
             : p;
}

oracle_liquids oracle_liquids_create(const sl_scene *scene) {
    oracle_liquids liquids = {calloc(scene->volume_count + 1, sizeof(oracle_liquid)), 0};
    for (const sl_volume *volume = scene->volumes; volume < scene->volumes + scene->volume_count;
         volume++) {
        if (volume->kind < SL_VOLUME_WATER || volume->kind > SL_VOLUME_LAVA) {
            continue;
        }
        size_t count = volume->mesh.triangle_count;
        oracle_liquid added = {calloc(count, sizeof *added.triangles), count, vertex_of(volume, 0),
                               vertex_of(volume, 0), volume->kind != SL_VOLUME_WATER};
        if (!liquids.items || !added.triangles) {
            abort();
        }
        for (size_t i = 0; i < 3 * count; i++) {
            oracle_point corner = added.triangles[i / 3][i % 3] = vertex_of(volume, i);
            added.low = least(added.low, corner);
            added.high = greatest(added.high, corner);
        }
        liquids.items[liquids.count++] = added;
    }
    return liquids;
}

void oracle_liquids_destroy(oracle_liquids *liquids) {
    for (size_t i = 0; i < liquids->count; i++) {
        free(liquids->items[i].triangles);
    }
    free(liquids->items);
}

/* 1 if the ray leaves through the triangle's front, -1 if it enters there, and 0 if it misses. */
static int crossing(const oracle_point corners[3], oracle_point from) {
    const oracle_point ray = {0.3137, 0.5391, 0.7817};
    oracle_point a = minus(corners[0], from);
    oracle_point b = minus(corners[1], from);
    oracle_point c = minus(corners[2], from);
    double side = inner(outer(a, b), c);
    bool passes = inner(outer(a, b), ray) * side > 0 && inner(outer(b, c), ray) * side > 0 &&
                  inner(outer(c, a), ray) * side > 0;
    return !passes ? 0 : side > 0 ? 1 : -1;
}

bool oracle_is_in_liquid(const oracle_liquids *liquids, oracle_point point, bool only_harmful) {
    for (size_t i = 0; i < liquids->count; i++) {
        const oracle_liquid *liquid = &liquids->items[i];
        oracle_point inside = least(minus(point, liquid->low), minus(liquid->high, point));
        if (inside.x < 0 || inside.y < 0 || inside.z < 0 || (only_harmful && !liquid->is_harmful)) {
            continue;
        }
        int winding = 0;
        for (size_t j = 0; j < liquid->triangle_count; j++) {
            winding += crossing(liquid->triangles[j], point);
        }
        if (winding != 0) {
            return true;
        }
    }
    return false;
}
