/* Fits planes around shafts. */
#include "queries/interest/shaft_tests.h"

WIDE_INLINE void store(sl_shafts *shafts, size_t first, int index, wide values) {
    memcpy(&shafts->rows[index][first], &values, sizeof values);
}

WIDE_INLINE void store3(sl_shafts *shafts, size_t first, int index, wide3 values) {
    store(shafts, first, index, values.x);
    store(shafts, first, index + 1, values.y);
    store(shafts, first, index + 2, values.z);
}

WIDE_INLINE wide3 scale3(wide3 v, wide factor) {
    return (wide3){v.x * factor, v.y * factor, v.z * factor};
}

/* Level, unless the shaft is nearly upright. */
WIDE_INLINE wide3 side_of(wide3 forward, sl_axis up) {
    wide zero = wide_splat(0);
    wide3 side = up == SL_AXIS_Y ? (wide3){-forward.z, zero, forward.x}
                                 : (wide3){forward.y, -forward.x, zero};
    wide_int upright = dot(side, side) < 0.01F;
    side = (wide3){pick(upright, zero, side.x), pick(upright, forward.z, side.y),
                   pick(upright, -forward.y, side.z)};
    return scale3(side, 1 / wide_sqrt(dot(side, side)));
}

WIDE_INLINE void prepare(sl_shafts *shafts, size_t first, sl_axis up, float given_error) {
    shaft_lanes self = {shafts, first, false};
    wide3 body = row3(self, SL_SHAFT_BODY_CENTER);
    wide length = wide_sqrt(dot(body, body));
    wide inverse_length = 1 / length;
    wide3 forward = scale3(body, inverse_length);
    wide3 side = side_of(forward, up);
    wide3 above = {side.y * forward.z - side.z * forward.y, side.z * forward.x - side.x * forward.z,
                   side.x * forward.y - side.y * forward.x};
    wide3 extents =
        add3(extent_of(self, SL_SHAFT_EYE_HALF_SIZE), extent_of(self, SL_SHAFT_BODY_HALF_SIZE));
    /* The origin's term also keeps an end from lying on a plane, as sight defines that. */
    wide error = given_error + 0x1p-20F * wide3_size(row3(self, SL_SHAFT_ORIGIN)) +
                 0x1p-18F * (length + wide3_size(extents));
    store3(shafts, first, SL_SHAFT_FORWARD, forward);
    store3(shafts, first, SL_SHAFT_SIDE, side);
    store3(shafts, first, SL_SHAFT_ABOVE, above);
    store(shafts, first, SL_SHAFT_LENGTH, length);
    store(shafts, first, SL_SHAFT_ERROR, error);
    wide eye_depth = reach_along(self, SL_SHAFT_EYE_HALF_SIZE, forward);
    wide body_depth = reach_along(self, SL_SHAFT_BODY_HALF_SIZE, forward);
    store(shafts, first, SL_SHAFT_NEAR, wide_min(-eye_depth, length - body_depth) - error);
    store(shafts, first, SL_SHAFT_FAR, wide_max(eye_depth, length + body_depth) + error);

    sl_float4 inverse_weights = 1 / shafts->weights;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        float sign = i % 2 ? -1 : 1;
        wide3 outward = scale3(i < 2 ? side : above, wide_splat(sign));
        wide3 normal = outward;
        wide tilt = wide_splat(0);
        wide near;
        wide far;
        /* Each pass tilts the plane toward touching both regions. Any tilt is safe. */
        for (int pass = 0;; pass++) {
            near = reach_along(self, SL_SHAFT_EYE_HALF_SIZE, normal);
            far = reach_along(self, SL_SHAFT_BODY_HALF_SIZE, normal) + dot(normal, body);
            if (pass == 2) {
                break;
            }
            tilt += (near - far) * inverse_length;
            normal = add3(outward, scale3(forward, tilt));
        }
        wide3 weighed = {normal.x * inverse_weights[0], normal.y * inverse_weights[1],
                         normal.z * inverse_weights[2]};
        wide scale = 1 / wide_sqrt(dot(weighed, weighed));
        wide offset = wide_max(near, far) + error * (1 + wide_abs(tilt));
        store3(shafts, first, SL_SHAFT_PLANES + 3 * i,
               (wide3){sign * scale, tilt * scale, offset * scale});
    }
}

void WIDE_NAME(sl_prepare_shafts)(sl_shafts *shafts, size_t count, sl_axis up, float error) {
    shafts->weights = sl_axis_weights(up);
    for (size_t first = 0; first < count; first += WIDE_LANES) {
        /* Unused lanes get the first shaft, since stray bits could be slow to compute with. */
        wide_int used = wide_lane_numbers() < (int32_t)(count - first);
        for (int i = 0; count - first < WIDE_LANES && i < SL_SHAFT_FORWARD; i++) {
            store(shafts, first, i,
                  pick(used, wide_load(&shafts->rows[i][first]), wide_splat(shafts->rows[i][0])));
        }
        prepare(shafts, first, up, error);
    }
}
