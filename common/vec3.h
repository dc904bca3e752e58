/* Points, directions and planes in double precision. */
#ifndef SL_VEC3_H
#define SL_VEC3_H

#include <math.h>

#define SL_RADIANS_PER_DEGREE (3.14159265358979323846 / 180)

typedef struct sl_vec3 {
    double x, y, z;
} sl_vec3;

/* The front is where the distance, normal . point + offset, is positive. */
typedef struct sl_plane {
    sl_vec3 normal;
    double offset;
} sl_plane;

/* Unlike fmin and fmax these are single instructions, since they need not care about NaN. */
static inline double sl_min(double a, double b) {
    return a < b ? a : b;
}

static inline double sl_max(double a, double b) {
    return a > b ? a : b;
}

static inline sl_vec3 sl_vec3_load(const float *xyz) {
    return (sl_vec3){xyz[0], xyz[1], xyz[2]};
}

static inline void sl_vec3_store(float *xyz, sl_vec3 v) {
    /* Adding zero turns -0 into 0. */
    xyz[0] = (float)v.x + 0.0F;
    xyz[1] = (float)v.y + 0.0F;
    xyz[2] = (float)v.z + 0.0F;
}

static inline sl_vec3 sl_add(sl_vec3 a, sl_vec3 b) {
    return (sl_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline sl_vec3 sl_sub(sl_vec3 a, sl_vec3 b) {
    return (sl_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline sl_vec3 sl_scale(sl_vec3 v, double factor) {
    return (sl_vec3){v.x * factor, v.y * factor, v.z * factor};
}

static inline sl_vec3 sl_lerp(sl_vec3 a, sl_vec3 b, double fraction) {
    return sl_add(a, sl_scale(sl_sub(b, a), fraction));
}

static inline sl_vec3 sl_abs(sl_vec3 v) {
    return (sl_vec3){fabs(v.x), fabs(v.y), fabs(v.z)};
}

static inline double sl_dot(sl_vec3 a, sl_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline sl_vec3 sl_cross(sl_vec3 a, sl_vec3 b) {
    return (sl_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double sl_length(sl_vec3 v) {
    return sqrt(sl_dot(v, v));
}

static inline double sl_largest_coordinate(sl_vec3 v) {
    return sl_max(fabs(v.x), sl_max(fabs(v.y), fabs(v.z)));
}

/* The zero vector stays zero. */
static inline sl_vec3 sl_normalize(sl_vec3 v) {
    double length = sl_length(v);
    return length > 0 ? (sl_vec3){v.x / length, v.y / length, v.z / length} : v;
}

/* Some unit vector at right angles to v. */
static inline sl_vec3 sl_perpendicular(sl_vec3 v) {
    return sl_normalize(fabs(v.x) > fabs(v.z) ? (sl_vec3){-v.y, v.x, 0} : (sl_vec3){0, -v.z, v.y});
}

static inline double sl_plane_distance(sl_plane plane, sl_vec3 point) {
    return sl_dot(plane.normal, point) + plane.offset;
}

static inline sl_plane sl_plane_flip(sl_plane plane) {
    return (sl_plane){sl_scale(plane.normal, -1), -plane.offset};
}

#endif
