/* A PLY file's header, which lists its elements and their properties. */
#ifndef SL_PLY_HEADER_H
#define SL_PLY_HEADER_H

#include "common/draft.h"
#include "common/scalars.h"

typedef enum sl_ply_meaning {
    SL_PLY_X,
    SL_PLY_Y,
    SL_PLY_Z,
    SL_PLY_POLYGON,
    SL_PLY_STRIPS, /* Triangle strips, with -1 between them. */
    SL_PLY_OTHER,
} sl_ply_meaning;

typedef struct sl_ply_property {
    sl_ply_meaning meaning;
    sl_scalar type;
    bool is_list;
    sl_scalar length_type;
} sl_ply_property;

typedef struct sl_ply_element {
    char name[32];
    size_t count;
    size_t first_property;
    size_t property_count;
} sl_ply_element;

typedef struct sl_ply_header {
    bool is_text;
    bool big_endian;
    SL_ARRAY(sl_ply_element) elements;
    SL_ARRAY(sl_ply_property) properties;
    size_t vertex_count;
    const char *data; /* What follows the header. */
} sl_ply_header;

/* The caller frees both arrays, whether or not the draft has failed. */
sl_ply_header sl_ply_read_header(sl_draft *draft, const char *text);

#endif
