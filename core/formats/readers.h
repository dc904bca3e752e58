/* The formats, and a reader for each. A reader fills a draft from draft->path. */
#ifndef SL_READERS_H
#define SL_READERS_H

#include "common/draft.h"

typedef enum sl_format_kind {
    SL_FORMAT_MESH,    /* The axes and winding are whatever its author chose. */
    SL_FORMAT_SCENE,   /* The same, but the format or the file declares the up axis. */
    SL_FORMAT_HEIGHTS, /* Has no size without a world file. */
    SL_FORMAT_GAME,    /* The game fixes them. */
    SL_FORMAT_WORLD,   /* Combines files of the other kinds. */
} sl_format_kind;

typedef struct sl_format {
    const char *extension;
    sl_format_kind kind;
    sl_axis up;
    void (*read)(sl_draft *draft);
} sl_format;

/* NULL, with a report at `place`, if the path has no known extension. */
const sl_format *sl_format_of(sl_error *error, const char *path, const char *place);

/* Runs the reader, applies the draft's options and finishes the draft. */
void sl_format_read(const sl_format *format, sl_draft *draft);

void sl_obj_read(sl_draft *draft);
void sl_world_file_read(sl_draft *draft);
void sl_nel_read(sl_draft *draft);
void sl_q3_read(sl_draft *draft);
void sl_pk3_read(sl_draft *draft);
void sl_gltf_read(sl_draft *draft);
void sl_ply_read(sl_draft *draft);
void sl_stl_read(sl_draft *draft);
void sl_fbx_read(sl_draft *draft);
void sl_collada_read(sl_draft *draft);
void sl_tfrags_read(sl_draft *draft);
void sl_tile_set_read(sl_draft *draft);
void sl_mmap_read(sl_draft *draft);
void sl_mmtile_read(sl_draft *draft);
void sl_tri_read(sl_draft *draft);
void sl_png_heights_read(sl_draft *draft);
void sl_raw_heights_read(sl_draft *draft);
void sl_float_heights_read(sl_draft *draft);

/* Whether the file begins as something of Detour's does. */
bool sl_is_tile_set(const char *path);

#endif
