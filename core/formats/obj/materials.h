/* Material files, which are read only to learn what can be seen through. */
#ifndef SL_OBJ_MATERIALS_H
#define SL_OBJ_MATERIALS_H

#include "common/draft.h"

/* Starts as zeros. */
typedef struct sl_obj_materials {
    sl_names files; /* Those that were tried. */
    size_t file_count;
    sl_names translucent;
} sl_obj_materials;

/* Takes the arguments of an mtllib statement. A file that is missing says nothing. */
void sl_obj_read_materials(sl_draft *draft, sl_obj_materials *materials, const char *names);

void sl_obj_free_materials(sl_obj_materials *materials);

#endif
