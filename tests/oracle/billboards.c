/* Builds each rectangle in the world, and looks at its corners. */
#include "oracle/billboards.h"

#include "oracle/points.h"

static void require_above(oracle_billboard *billboard, double a, double b) {
    billboard->drawn &= a > b;
    billboard->margin = fmin(billboard->margin, fabs(a - b));
}

oracle_billboard oracle_billboard_at(const oracle_camera *camera, const float pivot[3],
                                     const float size[2], bool cull_by_view) {
    static const double steps[4][2] = {{-0.5, -0.5}, {0.5, -0.5}, {0.5, 0.5}, {-0.5, 0.5}};
    oracle_billboard made = {.drawn = true, .margin = INFINITY};
    for (int i = 0; i < 4; i++) {
        oracle_point corner =
            plus(point_at(pivot), plus(times(steps[i][0] * size[0], camera->right),
                                       times(steps[i][1] * size[1], camera->up)));
        oracle_point offset = minus(corner, camera->eye);
        made.corners[i] = (oracle_point){inner(offset, camera->right), inner(offset, camera->up),
                                         inner(offset, camera->forward)};
    }
    oracle_point low = made.corners[0];
    oracle_point high = made.corners[2];
    require_above(&made, low.z, camera->near);
    if (cull_by_view) {
        require_above(&made, camera->far, low.z);
        require_above(&made, high.x, -camera->half_width * low.z);
        require_above(&made, camera->half_width * low.z, low.x);
        require_above(&made, high.y, -camera->half_height * low.z);
        require_above(&made, camera->half_height * low.z, low.y);
    }
    return made;
}
