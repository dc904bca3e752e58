/* Random cameras, and their matrices. */
#ifndef TEST_CAMERAS_H
#define TEST_CAMERAS_H

#include "oracle/points.h"
#include "support/random.h"

/* Within `reach` of the point with all coordinates `center`, and rolled any way. */
sl_camera some_camera(rng *random, double center, double reach);

/* OpenGL's view-projection for the camera, which needs a near and a far distance. The middle of the
 * screen moves by `shift`, in half widths, as it does in a stereo pair. */
sl_camera matrix_of(const oracle_camera *camera, double shift);

#endif
