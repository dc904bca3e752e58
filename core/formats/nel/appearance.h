/* Stepping over what only a renderer needs: lights, materials, textures and morphs. */
#ifndef SL_NEL_APPEARANCE_H
#define SL_NEL_APPEARANCE_H

#include "array.h"
#include "common/names.h"
#include "stream.h"

/* A shape file, in which an object is written out only at the first pointer to it. */
typedef struct sl_nel_objects {
    sl_cursor cursor;
    sl_names seen_ids;
    int depth;
    SL_ARRAY(bool) translucent; /* For each material of the mesh base. */
} sl_nel_objects;

/* True if the pointer's object follows, and then gives its class. */
bool sl_nel_pointer(sl_nel_objects *file, sl_nel_string *class_name);

/* Reports SL_UNSUPPORTED: a record of an unknown class cannot be stepped over. */
void sl_nel_unknown_class(const sl_cursor *cursor, sl_nel_string class_name);

void sl_nel_skip_mesh_base(sl_nel_objects *file);
void sl_nel_skip_vertex_program(sl_nel_objects *file);
void sl_nel_skip_morpher(sl_cursor *cursor);

/* These two are in instance groups. */
void sl_nel_skip_surface_light(sl_cursor *cursor);
void sl_nel_skip_lights(sl_cursor *cursor);

#endif
