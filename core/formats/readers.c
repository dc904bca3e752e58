#include "readers.h"

#include "common/engines.h"
#include "common/input.h"
#include "common/keys.h"
#include "common/plain_locale.h"
#include "common/roles.h"
#include "common/volume_meshes.h"
#include "common/walk_meshes.h"
#include "fail.h"
#include "ff7/ff7.h"
#include "orientation/orientation.h"

#include <string.h>
#include <strings.h>

/* RecastDemo gives its tile sets the same extension as tfrags have. */
static void read_bin(sl_draft *draft) {
    if (sl_is_tile_set(draft->path)) {
        draft->scene.up = draft->options.up_stated ? draft->scene.up : SL_AXIS_Y;
        sl_tile_set_read(draft);
    } else {
        sl_tfrags_read(draft);
    }
}

static const sl_format formats[] = {
    {".obj", SL_FORMAT_MESH, SL_AXIS_Y, sl_obj_read},
    {".gltf", SL_FORMAT_SCENE, SL_AXIS_Y, sl_gltf_read},
    {".glb", SL_FORMAT_SCENE, SL_AXIS_Y, sl_gltf_read},
    {".fbx", SL_FORMAT_SCENE, SL_AXIS_Y, sl_fbx_read},
    {".dae", SL_FORMAT_SCENE, SL_AXIS_Y, sl_collada_read},
    {".ply", SL_FORMAT_MESH, SL_AXIS_Z, sl_ply_read},
    {".stl", SL_FORMAT_MESH, SL_AXIS_Z, sl_stl_read},
    {".tri", SL_FORMAT_MESH, SL_AXIS_Z, sl_tri_read},
    {".json", SL_FORMAT_WORLD, SL_AXIS_Z, sl_world_file_read},
    {".ig", SL_FORMAT_GAME, SL_AXIS_Z, sl_nel_read},
    {".bsp", SL_FORMAT_GAME, SL_AXIS_Z, sl_q3_read},
    {".pk3", SL_FORMAT_GAME, SL_AXIS_Z, sl_pk3_read},
    {".bin", SL_FORMAT_GAME, SL_AXIS_Z, read_bin},
    {".navmesh", SL_FORMAT_GAME, SL_AXIS_Y, sl_tile_set_read},
    {".mmap", SL_FORMAT_GAME, SL_AXIS_Z, sl_mmap_read},
    {".mmtile", SL_FORMAT_GAME, SL_AXIS_Z, sl_mmtile_read},
    {".map", SL_FORMAT_GAME, SL_AXIS_Y, sl_ff7_map_read},
    {".dat", SL_FORMAT_GAME, SL_AXIS_Z, sl_ff7_field_read},
    {".field", SL_FORMAT_GAME, SL_AXIS_Z, sl_ff7_field_read},
    {".png", SL_FORMAT_HEIGHTS, SL_AXIS_Y, sl_png_heights_read},
    {".raw", SL_FORMAT_HEIGHTS, SL_AXIS_Y, sl_raw_heights_read},
    {".r16", SL_FORMAT_HEIGHTS, SL_AXIS_Y, sl_raw_heights_read},
    {".r32", SL_FORMAT_HEIGHTS, SL_AXIS_Y, sl_float_heights_read},
};

const sl_format *sl_format_of(sl_error *error, const char *path, const char *place) {
    const char *extension =
        sl_path_member(path) ? ".pk3" : strrchr(path + sl_path_folder_length(path), '.');
    /* FF7's field files for the PC have none. Their reader refuses any other such file. */
    extension = extension ? extension : ".field";
    char known[256] = "";
    for (size_t i = 0; i < sizeof formats / sizeof formats[0]; i++) {
        if (strcasecmp(extension, formats[i].extension) == 0) {
            return &formats[i];
        }
        size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s%s", i ? ", " : "", formats[i].extension);
    }
    sl_report(error, SL_UNSUPPORTED, place, "unknown extension \"%.20s\"; those known are %s",
              extension, known);
    return NULL;
}

void sl_format_read(const sl_format *format, sl_draft *draft) {
    const sl_read_options *options = &draft->options;
    draft->scene.up = options->up_stated ? options->up : format->up;
    draft->has_mesh_files = format->kind == SL_FORMAT_MESH || format->kind == SL_FORMAT_SCENE;
    format->read(draft);
    if (!(draft->metres_per_unit > 0 && isfinite(draft->metres_per_unit))) {
        draft->metres_per_unit = 0;
    }
    if (options->tolerance != 0) {
        draft->scene.tolerance = options->tolerance;
    }
    sl_draft_finish(draft);
}

sl_status sl_scene_read(const char *path, const sl_read_options *options, sl_scene **scene,
                        sl_error *error) {
    *scene = NULL;
    if (options && (unsigned)options->engine > SL_ENGINE_GODOT) {
        return SL_FAIL(error, SL_INVALID, "there is no engine %d", (int)options->engine);
    }
    sl_draft *draft = sl_draft_create(path, path, options ? options : &(sl_read_options){0});
    if (!draft) {
        return SL_FAIL_MEMORY(error);
    }
    locale_t callers = sl_locale_make_plain(&draft->error);
    const sl_format *format = callers ? sl_format_of(&draft->error, path, path) : NULL;
    if (format && format->kind == SL_FORMAT_HEIGHTS) {
        sl_report(
            &draft->error, SL_INVALID, path,
            "a height map needs a world file for its size, such as {\"version\": 1, \"files\": "
            "[{\"path\": \"%.100s\", \"height_map\": {\"spacing\": 1, \"scale\": 0.01}}]}",
            path + sl_path_folder_length(path));
    } else if (format) {
        sl_format_read(format, draft);
        sl_settle_ground(draft, 0, draft->objects.count, "");
        sl_settle_volumes(draft, 0, draft->objects.count);
        sl_keys_limit(draft);
        sl_draft_finish(draft);
        if (format->kind == SL_FORMAT_MESH || format->kind == SL_FORMAT_SCENE) {
            sl_role_check_porches(draft);
        }
        if (draft->has_mesh_files && sl_ok(&draft->error)) {
            sl_judge_orientation(draft, format->kind == SL_FORMAT_WORLD);
            sl_draft_finish(draft);
        }
        if (draft->options.engine && draft->has_mesh_files && format->kind != SL_FORMAT_WORLD) {
            sl_engine_convert(draft);
        }
    }
    sl_locale_restore(callers);
    sl_status status = draft->error.status;
    if (status == SL_OK) {
        *scene = &draft->scene;
        return SL_OK;
    }
    sl_error_set(error, status, "%s", draft->error.message);
    sl_draft_destroy(draft);
    return status;
}

void sl_scene_destroy(sl_scene *scene) {
    sl_draft_destroy((sl_draft *)scene);
}
