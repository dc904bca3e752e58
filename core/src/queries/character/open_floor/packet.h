/* A vector of pairs of a step and a face, and separating axes for them. These only rule faces out,
 * with a margin for rounding. */
#ifndef SL_QUERIES_CHARACTER_OPEN_FLOOR_PACKET_H
#define SL_QUERIES_CHARACTER_OPEN_FLOOR_PACKET_H

#include "queries/character/open_floor/open_floor.h"

typedef struct packet {
    wide3 corners[3]; /* In the line's frame, with heights from its origin. */
    wide error;       /* Of any coordinate. */
    wide length, radius, skin;
} packet;

/* `lines` point to sl_float_line. */
WIDE_INLINE packet packet_load(const float *const vertices[WIDE_LANES],
                               const float *const lines[WIDE_LANES], bool is_y_up) {
    wide rows[9];
    wide line[8];
    wide_gather_nine(rows, vertices);
    wide_gather(line, lines, 0);
    wide_gather(line + 4, lines, 4);
    wide cosine = line[4];
    wide sine = line[5];
    packet faces = {.length = line[3], .radius = line[6], .skin = line[7]};
    wide size = faces.length + faces.radius;
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++) {
        const wide *row = &rows[3 * i];
        wide3 corner = is_y_up ? (wide3){row[2], row[0], row[1]} : (wide3){row[0], row[1], row[2]};
        corner = wide3_sub(corner, (wide3){line[0], line[1], line[2]});
        size = wide_max(size, wide3_size(corner));
        faces.corners[i] = (wide3){wide_mul_add(corner.x, cosine, corner.y * sine),
                                   wide_mul_add(corner.y, cosine, -corner.x * sine), corner.z};
    }
    faces.error = size * 0x1p-18F;
    return faces;
}

/* The gap between three values and a range. Negative if they overlap. */
WIDE_INLINE wide gap_to(wide a, wide b, wide c, wide low, wide high) {
    return wide_max(wide_min(a, wide_min(b, c)) - high, low - wide_max(a, wide_max(b, c)));
}

/* At most the distance from each face to the line, as seen from above. */
WIDE_INLINE wide level_gap(const wide3 c[3], wide length) {
    wide zero = wide_splat(0);
    wide gap = wide_max(gap_to(c[0].x, c[1].x, c[2].x, zero, length),
                        gap_to(c[0].y, c[1].y, c[2].y, zero, zero));
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        wide x = c[(i + 1) % 3].y - c[i].y;
        wide y = c[i].x - c[(i + 1) % 3].x;
        wide end = x * length;
        wide across =
            gap_to(wide_mul_add(x, c[0].x, y * c[0].y), wide_mul_add(x, c[1].x, y * c[1].y),
                   wide_mul_add(x, c[2].x, y * c[2].y), wide_min(end, zero), wide_max(end, zero));
        gap = wide_max(gap, across / wide_sqrt(wide_mul_add(x, x, y * y + 0x1p-100F)));
    }
    return gap;
}

WIDE_INLINE wide3 normal_of(const wide3 c[3]) {
    wide3 u = wide3_sub(c[1], c[0]);
    wide3 v = wide3_sub(c[2], c[0]);
    return (wide3){u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
}

/* A bit for each face that is surely no foothold, and no ceiling within a step of the feet. It
 * faces down, or is a wall that sl_find_span finds too narrow. */
WIDE_INLINE uint32_t never_underfoot(const packet *faces, float step) {
    const wide3 *c = faces->corners;
    wide3 u = wide3_sub(c[1], c[0]);
    wide3 v = wide3_sub(c[2], c[0]);
    wide3 normal = normal_of(c);
    wide level_size = wide_abs(u.x) + wide_abs(u.y) + wide_abs(v.x) + wide_abs(v.y);
    wide most_up = wide_mul_add(faces->error, level_size + faces->error, normal.z) + 0x1p-100F;
    wide least_aside = wide_max(wide_abs(normal.x), wide_abs(normal.y)) -
                       faces->error * (level_size + wide_abs(u.z) + wide_abs(v.z));
    wide most_tilt = most_up + wide_abs(normal.z) - normal.z;
    uint32_t is_upright =
        wide_at_most(most_tilt * 8, wide_min(least_aside, faces->skin * level_size));
    wide past_knee =
        gap_to(c[0].z, c[1].z, c[2].z, faces->skin + faces->error, step + 256 * faces->skin);
    return is_upright |
           (wide_at_most(most_up, wide_splat(0)) & wide_at_most(faces->error, past_knee));
}

/* A bit for each face that neither its own normal nor an axis separates from the body. `bodies`
 * point to sl_body_box. */
WIDE_INLINE uint32_t may_touch(const packet *faces, const float *const bodies[WIDE_LANES]) {
    wide body[8];
    wide_gather(body, bodies, 0);
    wide_gather(body + 4, bodies, 4);
    wide3 half = {faces->error + body[1], faces->error + faces->radius, faces->error + body[3]};
    wide3 c[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        c[i] = faces->corners[i];
        c[i].x -= body[0];
        c[i].z = wide_mul_add(c[i].x, -body[4], c[i].z - body[2]);
    }
    wide3 normal = normal_of(c);
    wide along[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        along[i] =
            wide_mul_add(normal.x, c[i].x, wide_mul_add(normal.y, c[i].y, normal.z * c[i].z));
    }
    wide reach =
        wide_abs(normal.x) * half.x + wide_abs(normal.y) * half.y + wide_abs(normal.z) * half.z;
    wide gap = wide_max(gap_to(c[0].x, c[1].x, c[2].x, -half.x, half.x),
                        gap_to(c[0].z, c[1].z, c[2].z, -half.z, half.z));
    /* A normal that is too small for floats separates nothing. */
    gap = wide_max(gap, gap_to(along[0], along[1], along[2], -reach, reach) - 0x1p-100F);
    return wide_at_most(gap, wide_splat(0));
}

#endif
