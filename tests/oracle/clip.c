/* The renderer's steps, one by one, in its own terms. */
#include "oracle/points.h"

static bool exceeds(double a, double b, double *margin) {
    *margin = fmin(*margin, fabs(a - b));
    return a > b;
}

static oracle_point in_camera_space(const oracle_camera *camera, const float point[3]) {
    oracle_point offset = minus(point_at(point), camera->eye);
    return (oracle_point){inner(offset, camera->right), -inner(offset, camera->up),
                          inner(offset, camera->forward)};
}

static unsigned outcode(const oracle_camera *camera, oracle_point p, double widths,
                        double *margin) {
    double x_edge = widths * camera->half_width * fabs(p.z);
    double y_edge = widths * camera->half_height * fabs(p.z);
    return (unsigned)(0x01 * exceeds(p.x, x_edge, margin) + 0x02 * exceeds(-x_edge, p.x, margin) +
                      0x04 * exceeds(p.y, y_edge, margin) + 0x08 * exceeds(-y_edge, p.y, margin) +
                      0x10 * exceeds(p.z, camera->far, margin) +
                      0x20 * exceeds(camera->near, p.z, margin));
}

static int mode_at(double near, double far, double base, double *margin) {
    if (!exceeds(6 * base, far, margin)) {
        return exceeds(6 * base, near, margin) ? 0x08 : 0x06;
    }
    if (!exceeds(4 * base, far, margin)) {
        return exceeds(4 * base, near, margin) ? 0x0E : 0x0A;
    }
    return exceeds(2 * base, far, margin) ? 0x14 : 0x10;
}

int oracle_clip(const oracle_clip_rules *rules, const float sphere[4], const float corners[24],
                double *margin) {
    const oracle_camera *camera = &rules->camera;
    oracle_point c = in_camera_space(camera, sphere);
    double near = c.z - sphere[3];
    double far = c.z + sphere[3];
    double x_reach = hypot(1, camera->half_width) * sphere[3];
    double y_reach = hypot(1, camera->half_height) * sphere[3];
    *margin = INFINITY;
    if (exceeds(near, rules->draw_distance, margin) || !exceeds(far, camera->near, margin) ||
        exceeds(fabs(c.x) - x_reach, camera->half_width * c.z, margin) ||
        exceeds(fabs(c.y) - y_reach, camera->half_height * c.z, margin)) {
        return 0;
    }
    if (exceeds(fabs(c.x) + x_reach, camera->half_width * c.z, margin) ||
        exceeds(fabs(c.y) + y_reach, camera->half_height * c.z, margin) ||
        exceeds(camera->near, near, margin) || !exceeds(camera->far, far, margin)) {
        unsigned view = 0x3F;
        unsigned guard = 0;
        for (int i = 0; i < 8; i++) {
            oracle_point corner = in_camera_space(camera, &corners[3 * i]);
            view &= outcode(camera, corner, 1, margin);
            guard |= outcode(camera, corner, rules->guard_band, margin);
        }
        if (view != 0 || guard != 0) {
            return view != 0 ? 0 : 0x02;
        }
    }
    return mode_at(near, far, rules->lod_base, margin);
}
