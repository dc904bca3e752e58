#include "math/placement.h"

#include <string.h>

static sl_vec3 column(const sl_placement *placement, int index) {
    const double *rows = placement->rows;
    return (sl_vec3){rows[index], rows[4 + index], rows[8 + index]};
}

sl_placement sl_placement_compose(const double *outer, const double *inner) {
    static const double identity[12] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};
    outer = outer ? outer : identity;
    inner = inner ? inner : identity;
    sl_placement result;
    for (int row = 0; row < 12; row += 4) {
        for (int i = 0; i < 4; i++) {
            result.rows[row + i] = outer[row] * inner[i] + outer[row + 1] * inner[4 + i] +
                                   outer[row + 2] * inner[8 + i] + (i == 3 ? outer[row + 3] : 0);
        }
    }
    return result;
}

sl_placement sl_placement_from_parts(sl_vec3 position, const double rotation[4], sl_vec3 scale) {
    double x = rotation[0];
    double y = rotation[1];
    double z = rotation[2];
    double w = rotation[3];
    const double turned[12] = {
        1 - 2 * (y * y + z * z), 2 * (x * y - w * z),     2 * (x * z + w * y),     position.x,
        2 * (x * y + w * z),     1 - 2 * (x * x + z * z), 2 * (y * z - w * x),     position.y,
        2 * (x * z - w * y),     2 * (y * z + w * x),     1 - 2 * (x * x + y * y), position.z,
    };
    const double scaled[12] = {[0] = scale.x, [5] = scale.y, [10] = scale.z};
    return sl_placement_compose(turned, scaled);
}

sl_vec3 sl_placement_normal(const sl_placement *placement, sl_vec3 normal) {
    sl_vec3 x = column(placement, 0);
    sl_vec3 y = column(placement, 1);
    sl_vec3 z = column(placement, 2);
    /* The cofactors are the inverse transpose, times the determinant. */
    return sl_add(sl_add(sl_scale(sl_cross(y, z), normal.x), sl_scale(sl_cross(z, x), normal.y)),
                  sl_scale(sl_cross(x, y), normal.z));
}

sl_plane sl_placement_plane(const sl_placement *placement, sl_plane plane) {
    sl_vec3 normal = sl_placement_normal(placement, plane.normal);
    double determinant = sl_placement_determinant(placement);
    double length = sl_length(normal);
    if (determinant == 0 || length == 0) {
        return (sl_plane){{0, 0, 0}, 0};
    }
    normal = sl_scale(sl_normalize(normal), determinant < 0 ? -1 : 1);
    double offset = plane.offset * fabs(determinant) / length;
    return (sl_plane){normal, offset - sl_dot(normal, column(placement, 3))};
}

sl_placement sl_placement_inverse(const sl_placement *placement) {
    double determinant = sl_placement_determinant(placement);
    /* How much the inverse can magnify the rounding of its own entries. */
    double skew = sl_placement_stretch(placement) / fabs(determinant);
    double steepest = 0;
    sl_placement inverse;
    for (int axis = 0; axis < 3; axis++) {
        sl_vec3 row =
            sl_scale(sl_cross(column(placement, (axis + 1) % 3), column(placement, (axis + 2) % 3)),
                     1 / determinant);
        const double entries[4] = {row.x, row.y, row.z, -sl_dot(row, column(placement, 3))};
        memcpy(&inverse.rows[4 * axis], entries, sizeof entries);
        skew *= sl_length(column(placement, axis));
        steepest += sl_length(row);
    }
    for (int i = 0; i < 12 && !(skew * steepest <= 0x1p26); i++) {
        inverse.rows[i] = NAN;
    }
    return inverse;
}

double sl_placement_determinant(const sl_placement *placement) {
    return sl_dot(column(placement, 0), sl_cross(column(placement, 1), column(placement, 2)));
}

double sl_placement_stretch(const sl_placement *placement) {
    const double *rows = placement->rows;
    double largest = 0;
    for (int i = 0; i < 3; i++) {
        double sum = 0;
        for (int j = 0; j < 3; j++) {
            sum += fabs(rows[i] * rows[j] + rows[4 + i] * rows[4 + j] + rows[8 + i] * rows[8 + j]);
        }
        largest = sl_max(largest, sum);
    }
    return sqrt(largest);
}

sl_box sl_placement_box(const sl_placement *placement, const sl_box *box) {
    /* Every step of placing a point is monotonic, so extreme corners give the exact bounds. */
    sl_box placed;
    for (int row = 0; row < 3; row++) {
        const double *factors = &placement->rows[4 * row];
        double low = 0;
        double high = 0;
        for (int axis = 0; axis < 3; axis++) {
            low += sl_min(factors[axis] * box->min[axis], factors[axis] * box->max[axis]);
            high += sl_max(factors[axis] * box->min[axis], factors[axis] * box->max[axis]);
        }
        placed.min[row] = (float)(low + factors[3]) + 0.0F;
        placed.max[row] = (float)(high + factors[3]) + 0.0F;
    }
    return placed;
}
