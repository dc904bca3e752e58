/* Separating axes between a moving shape and a vector of triangles. Any axis is a fair one, so only
 * the projections need a margin, and the choice of an axis needs none. */
#include "collide/face_list.h"

enum {
    FEW_FACES = 1 /* If no more are left by their bounds, it is quicker to decide about them. */
};

static const float tiny = 0x1p-60F;

/* The corners are measured from where the shape starts. */
typedef struct sifting {
    wide margin;
    wide entry, exit;
    wide3 by, half;
    wide3 corners[3];
    float radius;
    bool is_still;
} sifting;

WIDE_INLINE wide dot(wide3 a, wide3 b) {
    return wide_mul_add(a.x, b.x, wide_mul_add(a.y, b.y, a.z * b.z));
}

WIDE_INLINE wide3 along(wide3 point, wide3 way, wide fraction) {
    return (wide3){wide_mul_add(way.x, fraction, point.x), wide_mul_add(way.y, fraction, point.y),
                   wide_mul_add(way.z, fraction, point.z)};
}

WIDE_INLINE wide clamp(wide value, wide low, wide high) {
    return wide_min(wide_max(value, low), high);
}

WIDE_INLINE wide choose(wide_int first, wide a, wide b) {
    return (wide)((first & (wide_int)a) | (~first & (wide_int)b));
}

/* Narrows the fractions to those at which the projections overlap. */
WIDE_INLINE void narrow(sifting *sift, wide a, wide b, wide c, wide reach, wide speed) {
    wide low = wide_min(a, wide_min(b, c)) - reach;
    wide high = wide_max(a, wide_max(b, c)) + reach;
    /* This spares a division. The exit is negative if they are apart. */
    if (sift->is_still) {
        sift->exit = wide_min(sift->exit, wide_min(-low, high));
        return;
    }
    wide inverse = 1 / (wide)((wide_int)(wide_abs(speed) + tiny) | ((wide_int)speed & INT32_MIN));
    low *= inverse;
    high *= inverse;
    sift->entry = wide_max(sift->entry, wide_min(low, high));
    sift->exit = wide_min(sift->exit, wide_max(low, high));
}

WIDE_INLINE void try_axis(sifting *sift, wide3 axis) {
    wide scale = 1 / (wide_abs(axis.x) + wide_abs(axis.y) + wide_abs(axis.z) + 0x1p-120F);
    axis = (wide3){axis.x * scale, axis.y * scale, axis.z * scale};
    wide3 size = {wide_abs(axis.x), wide_abs(axis.y), wide_abs(axis.z)};
    wide reach = dot(size, sift->half) + sift->radius * wide_sqrt(dot(axis, axis)) + sift->margin;
    narrow(sift, dot(axis, sift->corners[0]), dot(axis, sift->corners[1]),
           dot(axis, sift->corners[2]), reach, dot(axis, sift->by));
}

/* From the shape's upright axis, where it is at the entry, to the nearest point of the outline. */
WIDE_INLINE wide3 way_to_outline(const sifting *sift) {
    const wide zero = wide_splat(0);
    const wide one = wide_splat(1);
    wide back = -wide_min(sift->entry, one);
    wide least = wide_splat(INFINITY);
    wide3 best = {zero, zero, zero};
    for (int i = 0, last = 2; i < 3; last = i++) {
        wide3 from = along(sift->corners[last], sift->by, back);
        wide3 edge = wide3_sub(sift->corners[i], sift->corners[last]);
        wide level = wide_mul_add(edge.x, edge.x, edge.y * edge.y) + 0x1p-120F;
        wide toward = -wide_mul_add(from.x, edge.x, from.y * edge.y);
        wide height = wide_mul_add(clamp(toward / level, zero, one), edge.z, from.z);
        wide rise = clamp(height, -sift->half.z, sift->half.z) - from.z;
        wide3 way =
            along(from, edge,
                  clamp(wide_mul_add(rise, edge.z, toward) / wide_mul_add(edge.z, edge.z, level),
                        zero, one));
        way.z -= clamp(way.z, -sift->half.z, sift->half.z);
        wide squared = dot(way, way);
        wide_int is_nearer = squared < least;
        best = (wide3){choose(is_nearer, way.x, best.x), choose(is_nearer, way.y, best.y),
                       choose(is_nearer, way.z, best.z)};
        least = wide_min(least, squared);
    }
    return best;
}

WIDE_INLINE void try_bounds(sifting *sift) {
    const wide3 *v = sift->corners;
    wide round = sift->radius + sift->margin;
    narrow(sift, v[0].x, v[1].x, v[2].x, sift->half.x + round, sift->by.x);
    narrow(sift, v[0].y, v[1].y, v[2].y, sift->half.y + round, sift->by.y);
    narrow(sift, v[0].z, v[1].z, v[2].z, sift->half.z + round, sift->by.z);
}

WIDE_INLINE wide3 cross(wide3 a, wide3 b) {
    return (wide3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* For a box: the cross products of its axes with each edge. A point's projections on those three
 * are its own cross product with the edge. */
WIDE_INLINE void try_edges(sifting *sift) {
    const wide3 *v = sift->corners;
    wide3 half = {sift->half.x + sift->margin, sift->half.y + sift->margin,
                  sift->half.z + sift->margin};
    for (int i = 0; i < 3; i++) {
        wide3 edge = wide3_sub(v[(i + 1) % 3], v[i]);
        wide3 size = {wide_abs(edge.x), wide_abs(edge.y), wide_abs(edge.z)};
        wide3 on = cross(v[i], edge);
        wide3 off = cross(v[(i + 2) % 3], edge);
        wide3 speed = cross(sift->by, edge);
        narrow(sift, on.x, on.x, off.x, half.y * size.z + half.z * size.y + 2 * tiny, speed.x);
        narrow(sift, on.y, on.y, off.y, half.z * size.x + half.x * size.z + 2 * tiny, speed.y);
        narrow(sift, on.z, on.z, off.z, half.x * size.y + half.y * size.x + 2 * tiny, speed.z);
    }
}

WIDE_INLINE wide3 normal_of(const wide3 corners[3]) {
    return cross(wide3_sub(corners[1], corners[0]), wide3_sub(corners[2], corners[0]));
}

WIDE_INLINE uint32_t sift_packet(const sl_face_packet *packet, size_t count, const sl_sieve *sieve,
                                 float limit, float entries[SL_PACKET_FACES], bool is_still) {
    uint32_t kept = 0;
    for (size_t lane = 0; lane < SL_PACKET_FACES && lane < count; lane += WIDE_LANES) {
        sifting sift = {.by = wide3_splat(sieve->by),
                        .half = wide3_splat(sieve->half),
                        .radius = sieve->radius,
                        .exit = wide_splat(limit),
                        .is_still = is_still};
        for (int i = 0; i < 3; i++) {
            const float(*rows)[SL_PACKET_FACES] = packet->corners[i];
            wide3 corner = {wide_load(rows[0] + lane), wide_load(rows[1] + lane),
                            wide_load(rows[2] + lane)};
            sift.corners[i] = wide3_sub(corner, wide3_splat(sieve->from));
            sift.margin = wide_max(sift.margin, wide3_size(sift.corners[i]));
        }
        sift.margin = 0x1p-19F * sift.margin + sieve->margin;
        try_bounds(&sift);
        uint32_t left = wide_first_lanes(count - lane) & wide_at_most(sift.entry, sift.exit);
        if (__builtin_popcount(left) > FEW_FACES) {
            try_axis(&sift, normal_of(sift.corners));
            left &= wide_at_most(sift.entry, sift.exit);
        }
        if (__builtin_popcount(left) > FEW_FACES) {
            sieve->radius > 0 ? try_axis(&sift, way_to_outline(&sift)) : try_edges(&sift);
            left &= wide_at_most(sift.entry, sift.exit);
        }
        memcpy(entries + lane, &sift.entry, sizeof sift.entry);
        kept |= left << lane;
    }
    return kept;
}

uint32_t WIDE_NAME(sl_sift_packet)(const sl_face_packet *packet, size_t count,
                                   const sl_sieve *sieve, float limit,
                                   float entries[SL_PACKET_FACES]) {
    return sieve->by[0] == 0 && sieve->by[1] == 0 && sieve->by[2] == 0
               ? sift_packet(packet, count, sieve, limit, entries, true)
               : sift_packet(packet, count, sieve, limit, entries, false);
}
