/* NeL .shape files, and finding them for an instance group. */
#ifndef SL_NEL_SHAPE_H
#define SL_NEL_SHAPE_H

#include "common/draft.h"

typedef enum sl_nel_shape_kind {
    SL_NEL_SHAPE_UNREAD = 0,
    SL_NEL_SHAPE_UNKNOWN, /* Particles, flares and others whose bounds are not known. */
    SL_NEL_SHAPE_BOUNDS,  /* Characters and water, which are seen but stop nothing. */
    SL_NEL_SHAPE_SOLID,
} sl_nel_shape_kind;

typedef struct sl_nel_shape {
    const char *path;
    sl_nel_shape_kind kind;
    sl_box box;
    sl_mesh mesh;
    const uint8_t *translucent;
    sl_mesh water; /* Its surface. */
} sl_nel_shape;

/* Reads shape->path. A damaged file fails the draft. */
void sl_nel_read_shape(sl_draft *draft, sl_nel_shape *shape);

/* The files beside the draft's own, and in ../shapes. */
typedef struct sl_nel_library {
    sl_draft *draft;
    sl_names names; /* In lower case. */
    SL_ARRAY(sl_nel_shape) shapes;
} sl_nel_library;

void sl_nel_library_open(sl_nel_library *library, sl_draft *draft);

void sl_nel_library_close(sl_nel_library *library);

/* Reads a shape on its first use. NULL if there is no such file. */
const sl_nel_shape *sl_nel_library_find(sl_nel_library *library, const char *name);

#endif
