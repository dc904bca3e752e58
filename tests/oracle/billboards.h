/* The plain reference for the billboards query, one billboard at a time. */
#ifndef ORACLE_BILLBOARDS_H
#define ORACLE_BILLBOARDS_H

#include "oracle/oracle.h"

typedef struct oracle_billboard {
    bool drawn;
    double margin; /* The least distance by which that was decided. */
    /* To the right, upward and ahead: bottom left, bottom right, top right and top left. */
    oracle_point corners[4];
} oracle_billboard;

oracle_billboard oracle_billboard_at(const oracle_camera *camera, const float pivot[3],
                                     const float size[2], bool cull_by_view);

#endif
