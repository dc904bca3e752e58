#include "oracle/volumes.h"

#include <math.h>

enum {
    NARROWINGS = 40 /* Each leaves 0.618 of the range. */
};

static double along(const oracle_piece *piece, int axis, const double vector[3]) {
    const double *row = piece->axes[axis];
    return row[0] * vector[0] + row[1] * vector[1] + row[2] * vector[2];
}

/* In the piece's own axes: the capsule's axis is start + s * way + t * rise, for s and t from 0 to
 * 1. */
typedef struct local_body {
    const double *half_size;
    double start[3], way[3], rise[3];
    double s;
} local_body;

/* The least value of a convex function from 0 to 1, by golden sections. */
static double least_of(double (*function)(local_body body, double x), local_body body) {
    const double ratio = (sqrt(5) - 1) / 2;
    double low = 0;
    double high = 1;
    double left = function(body, 1 - ratio);
    double right = function(body, ratio);
    for (int i = 0; i < NARROWINGS && left > 0 && right > 0; i++) {
        if (left < right) {
            high = low + ratio * (high - low);
            right = left;
            left = function(body, high - ratio * (high - low));
        } else {
            low = high - ratio * (high - low);
            left = right;
            right = function(body, low + ratio * (high - low));
        }
    }
    return fmin(left, right);
}

static double distance_at(local_body body, double t) {
    double squared = 0;
    for (int i = 0; i < 3; i++) {
        double beyond = fabs(body.start[i] + body.s * body.way[i] + t * body.rise[i]);
        beyond = beyond > body.half_size[i] ? beyond - body.half_size[i] : 0;
        squared += beyond * beyond;
    }
    return sqrt(squared);
}

static double distance_on_the_way(local_body body, double s) {
    body.s = s;
    return least_of(distance_at, body);
}

double oracle_body_gap(const oracle_piece *pieces, size_t count, const float from[3],
                       const float to[3], double radius, double height, int up) {
    double gap = INFINITY;
    for (const oracle_piece *piece = pieces; piece < pieces + count && gap > 0; piece++) {
        double start[3], way[3], rise[3] = {0};
        bool moves = false;
        for (int i = 0; i < 3; i++) {
            start[i] = from[i] - piece->centre[i] + (i == up ? radius : 0);
            way[i] = (double)to[i] - from[i];
            moves |= way[i] != 0;
        }
        rise[up] = fmax(height - 2 * radius, 0);
        local_body body = {.half_size = piece->half_size};
        for (int i = 0; i < 3; i++) {
            body.start[i] = along(piece, i, start);
            body.way[i] = along(piece, i, way);
            body.rise[i] = along(piece, i, rise);
        }
        double distance =
            moves ? least_of(distance_on_the_way, body) : distance_on_the_way(body, 0);
        gap = fmin(gap, distance - radius);
    }
    return gap;
}

bool oracle_line_in_piece(const oracle_piece *piece, const double origin[3],
                          const double direction[3], double range[2]) {
    const double offset[3] = {origin[0] - piece->centre[0], origin[1] - piece->centre[1],
                              origin[2] - piece->centre[2]};
    range[0] = -INFINITY;
    range[1] = INFINITY;
    for (int i = 0; i < 3; i++) {
        double start = along(piece, i, offset);
        double rate = along(piece, i, direction);
        if (rate == 0 && fabs(start) > piece->half_size[i]) {
            return false;
        }
        if (rate != 0) {
            double middle = -start / rate;
            range[0] = fmax(range[0], middle - piece->half_size[i] / fabs(rate));
            range[1] = fmin(range[1], middle + piece->half_size[i] / fabs(rate));
        }
    }
    return range[0] <= range[1];
}

double oracle_surface_over(const oracle_piece *pieces, size_t count, const float floor[3],
                           double tolerance, int up) {
    const double origin[3] = {floor[0], floor[1], floor[2]};
    const double upward[3] = {0, up == 1, up == 2};
    double depth = 0;
    for (bool rose = true; rose;) {
        rose = false;
        for (size_t i = 0; i < count; i++) {
            double range[2];
            if (oracle_line_in_piece(&pieces[i], origin, upward, range) &&
                range[0] <= depth + tolerance && range[1] > depth + tolerance) {
                depth = range[1];
                rose = true;
            }
        }
    }
    return depth > 0 ? floor[up] + depth : NAN;
}
