/* The game's own way: every triangle of a mesh is tried, in order. */
#include "oracle/ff7.h"

#include <math.h>
#include <string.h>

enum {
    MESH = 8192,
    WIDTH = 36 * MESH,
    DEPTH = 28 * MESH,
};

static int modulo(int value, int period) {
    return (value % period + period) % period;
}

static int64_t floor_divide(int64_t value, int64_t divisor) {
    return value / divisor - (value % divisor < 0);
}

static int block_at(const ff7_map *map, int bx, int bz) {
    if (map->blocks == WM2_BLOCKS) {
        return 3 * modulo(bz - 2, 4) + bx % 3;
    }
    if (map->blocks == WM3_BLOCKS) {
        return 2 * ((bz >= 5 ? bz - 5 : bz) % 2) + (bx >= 7 ? bx - 7 : bx) % 2;
    }
    int block = 9 * bz + bx;
    int state = map->story_state;
    return state >= 1 && block == 50                    ? 63
           : state >= 2 && (block == 41 || block == 42) ? block + 23
           : state >= 3 && block == 60                  ? 66
           : state >= 4 && (block == 47 || block == 48) ? block + 20
                                                        : block;
}

static inline bool is_inside(const int16_t *p, const int16_t *q, int x, int z) {
    int64_t edge = (int64_t)(int16_t)(q[2] - p[2]) * (int16_t)(x - p[0]) -
                   (int64_t)(int16_t)(q[0] - p[0]) * (int16_t)(z - p[2]);
    return (int32_t)edge <= 0;
}

static void cross_of(int64_t cross[3], const int16_t *v0, const int16_t *v1, const int16_t *v2) {
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3;
        int k = (i + 2) % 3;
        cross[i] = (int32_t)((int64_t)(int16_t)(v1[j] - v0[j]) * (int16_t)(v2[k] - v0[k]) -
                             (int64_t)(int16_t)(v1[k] - v0[k]) * (int16_t)(v2[j] - v0[j]));
    }
}

static inline bool covers(const ff7_mesh *mesh, const ff7_record *triangle,
                          const ff7_entity *entity, int x, int z, int *height) {
    const int16_t *v0 = mesh->vertices[triangle->corners[0]];
    const int16_t *v1 = mesh->vertices[triangle->corners[1]];
    const int16_t *v2 = mesh->vertices[triangle->corners[2]];
    if (!is_inside(v0, v1, x, z) || !is_inside(v1, v2, x, z) || !is_inside(v2, v0, x, z)) {
        return false;
    }
    int64_t c[3];
    cross_of(c, v0, v1, v2);
    for (int i = 0; i < 3; i++) {
        c[i] = floor_divide(c[i], 256);
    }
    int64_t sum = (int32_t)(c[1] * v0[1] + c[0] * (v0[0] - x) + c[2] * (v0[2] - z));
    *height = c[1] != 0 ? (int32_t)(sum / c[1]) : (v0[1] + v1[1] + v2[1]) / 3;
    return c[1] != 0 || !entity->skips_degenerate;
}

static ff7_answer answer_with(const ff7_mesh *mesh, const ff7_record *triangle, int height,
                              const ff7_entity *entity) {
    bool on_bridge =
        entity->keeps_to_bridges && (entity->terrain_type == 13 || entity->terrain_type == 14);
    uint32_t mask = on_bridge ? 1U << 13 | 1U << 14 | 1U << 29 : entity->mask;
    return (ff7_answer){mask >> triangle->terrain % 32 & 1 ? SL_GROUND_FOUND : SL_GROUND_BLOCKED,
                        (int16_t)height, (int)(triangle - mesh->triangles), triangle->terrain};
}

ff7_answer ff7_look_up(const ff7_map *map, ff7_entity *entity, int x, int z) {
    int column = x / MESH;
    int row = z / MESH;
    const ff7_mesh *mesh =
        &map->meshes[16 * block_at(map, column / 4, row / 4) + 4 * (row % 4) + column % 4];
    ff7_answer answer = {SL_GROUND_NONE, 0, SL_NONE, 0};
    int height;
    for (int i = 0; entity->stores && i < 6 && answer.status != SL_GROUND_FOUND; i++) {
        ff7_slot slot = entity->slots[i];
        if (slot.triangle && slot.column == column && slot.row == row &&
            covers(mesh, slot.triangle, entity, x % MESH, z % MESH, &height)) {
            answer = answer_with(mesh, slot.triangle, height, entity);
        }
    }
    if (answer.status != SL_GROUND_NONE) {
        return answer;
    }
    int64_t least = INT64_MAX;
    for (int i = 0; i < mesh->triangle_count; i++) {
        if (covers(mesh, &mesh->triangles[i], entity, x % MESH, z % MESH, &height)) {
            int64_t key = entity->takes_lowest ? height : llabs((int64_t)height - entity->y);
            if (key < least) {
                least = key;
                answer = answer_with(mesh, &mesh->triangles[i], height, entity);
            }
        }
    }
    if (entity->stores && answer.status != SL_GROUND_NONE) {
        memmove(&entity->slots[1], &entity->slots[0], 5 * sizeof *entity->slots);
        entity->slots[0] = (ff7_slot){&mesh->triangles[answer.triangle], column, row};
    }
    return answer;
}

typedef struct probe {
    int x, z;
    bool done;
    ff7_answer answer;
} probe;

typedef probe fan[8][5];

static bool is_good(const probe *five) {
    int good = 0;
    for (int i = 0; i < 5; i++) {
        good += five[i].done && five[i].answer.status == SL_GROUND_FOUND;
    }
    return good == 5;
}

static void spread(fan probes, const ff7_entity *entity, int dx, int dz, int turn) {
    for (int k = 0; k < 8; k++) {
        double angle = k * turn * acos(-1) / 2048;
        int64_t cosine = llround(4096 * cos(angle));
        int64_t sine = llround(4096 * sin(angle));
        int x = entity->x + (int)floor_divide(cosine * dx + sine * dz, 4096);
        int z = entity->z + (int)floor_divide(cosine * dz - sine * dx, 4096);
        int r = entity->radius;
        const int places[5][2] = {{x, z}, {x - r, z}, {x + r, z}, {x, z - r}, {x, z + r}};
        for (int i = 0; i < 5; i++) {
            probes[k][i] =
                (probe){.x = modulo(places[i][0], WIDTH), .z = modulo(places[i][1], DEPTH)};
        }
    }
}

/* Runs a fan's probes in the mesh of one. Returns the first that it had to leave, or NULL. */
static const probe *run_fan(const ff7_map *map, ff7_entity *entity, fan probes, probe in) {
    const probe *left = NULL;
    for (int k = 0; k < 8 && !is_good(probes[0]); k++) {
        for (probe *next = probes[k]; next < probes[k] + 5; next++) {
            if (!next->done && next->x / MESH == in.x / MESH && next->z / MESH == in.z / MESH) {
                next->answer = ff7_look_up(map, entity, next->x, next->z);
                next->done = true;
            }
            left = left || next->done ? left : next;
        }
    }
    return is_good(probes[0]) ? NULL : left;
}

static int take_from(fan probes, ff7_entity *entity) {
    for (int k = 0; k < 8; k++) {
        if (is_good(probes[k])) {
            entity->x = probes[k][0].x;
            entity->y = probes[k][0].answer.height;
            entity->z = probes[k][0].z;
            entity->terrain_type = probes[k][0].answer.terrain % 32;
            return k;
        }
    }
    return -1;
}

int ff7_step(const ff7_map *map, ff7_entity *entity, int dx, int dz) {
    fan fans[2];
    int turn = entity->wide_frames > 0 ? 320 : 160;
    spread(fans[0], entity, dx, dz, turn);
    spread(fans[1], entity, dx, dz, -turn);
    int first = entity->preferred_fan;
    for (const probe *next = fans[0][0]; next;) {
        const probe *left = run_fan(map, entity, fans[first], *next);
        const probe *other = run_fan(map, entity, fans[!first], *next);
        next = left ? left : other;
    }
    int taken = take_from(fans[first], entity);
    if (taken < 0 && entity->frames_to_wait <= 0 &&
        (taken = take_from(fans[!first], entity)) >= 0) {
        entity->preferred_fan = !first;
        entity->frames_to_wait = 8;
    }
    entity->frames_to_wait--;
    entity->wide_frames = taken < 0 && entity->terrain_type == 14 ? 5 : entity->wide_frames - 1;
    return taken;
}

sl_walk_status ff7_field_place(const ff7_field_triangle *triangles, int count, const bool *locked,
                               int *triangle, int x, int y, int *height) {
    int at = *triangle;
    for (int steps = 0; steps <= count && at < count; steps++) {
        const int16_t(*v)[3] = triangles[at].corners;
        int edge = 0;
        while (edge < 3 &&
               (int64_t)(x - v[edge][0]) * (v[(edge + 1) % 3][1] - v[edge][1]) -
                       (int64_t)(y - v[edge][1]) * (v[(edge + 1) % 3][0] - v[edge][0]) >=
                   0) {
            edge++;
        }
        if (edge == 3) {
            int64_t c[3];
            cross_of(c, v[0], v[1], v[2]);
            if (c[2] == 0) {
                break;
            }
            *triangle = at;
            *height =
                (int32_t)((int32_t)(c[0] * (v[0][0] - x) + c[1] * (v[0][1] - y) + c[2] * v[0][2]) /
                          c[2]);
            return SL_WALK_REACHED;
        }
        at = triangles[at].links[edge];
        if (at < 0 || (locked && at < count && locked[at])) {
            return SL_WALK_WALL;
        }
    }
    return SL_WALK_BAD_MESH;
}
