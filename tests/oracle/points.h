/* The oracle's own vector arithmetic. */
#ifndef ORACLE_POINTS_H
#define ORACLE_POINTS_H

#include "oracle/oracle.h"

#include <math.h>

static inline oracle_point point_at(const float xyz[3]) {
    return (oracle_point){xyz[0], xyz[1], xyz[2]};
}

static inline oracle_point times(double factor, oracle_point p) {
    return (oracle_point){factor * p.x, factor * p.y, factor * p.z};
}

static inline oracle_point plus(oracle_point p, oracle_point q) {
    return (oracle_point){p.x + q.x, p.y + q.y, p.z + q.z};
}

static inline oracle_point minus(oracle_point p, oracle_point q) {
    return plus(p, times(-1, q));
}

static inline double inner(oracle_point p, oracle_point q) {
    return p.x * q.x + p.y * q.y + p.z * q.z;
}

static inline oracle_point outer(oracle_point p, oracle_point q) {
    return (oracle_point){p.y * q.z - q.y * p.z, p.z * q.x - q.z * p.x, p.x * q.y - q.x * p.y};
}

static inline oracle_point unit(oracle_point p) {
    return times(1 / sqrt(inner(p, p)), p);
}

static inline oracle_point least(oracle_point p, oracle_point q) {
    return (oracle_point){p.x < q.x ? p.x : q.x, p.y < q.y ? p.y : q.y, p.z < q.z ? p.z : q.z};
}

static inline oracle_point greatest(oracle_point p, oracle_point q) {
    return (oracle_point){p.x > q.x ? p.x : q.x, p.y > q.y ? p.y : q.y, p.z > q.z ? p.z : q.z};
}

static inline double size_of(const float *coordinates, size_t count) {
    double size = 0;
    for (size_t i = 0; i < count; i++) {
        size = fmax(size, fabsf(coordinates[i]));
    }
    return size;
}

#endif
