#include "readers.h"

#include "common/input.h"
#include "fail.h"

#include <locale.h>
#include <string.h>
#include <strings.h>

static const sl_format formats[] = {
    {".obj", SL_FORMAT_MESH, SL_AXIS_Y, sl_obj_read},
    {".json", SL_FORMAT_WORLD, SL_AXIS_Z, sl_world_file_read},
    {".ig", SL_FORMAT_GAME, SL_AXIS_Z, sl_nel_read},
    {".bsp", SL_FORMAT_GAME, SL_AXIS_Z, sl_q3_read},
};

const sl_format *sl_format_of(sl_error *error, const char *path, const char *place) {
    const char *extension = strrchr(path + sl_path_folder_length(path), '.');
    char known[128] = "";
    for (size_t i = 0; i < sizeof formats / sizeof formats[0]; i++) {
        if (extension && strcasecmp(extension, formats[i].extension) == 0) {
            return &formats[i];
        }
        size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s%s", i ? ", " : "", formats[i].extension);
    }
    if (extension) {
        sl_report(error, SL_UNSUPPORTED, place, "unknown extension \"%.20s\"; those known are %s",
                  extension, known);
    } else {
        sl_report(error, SL_UNSUPPORTED, place, "has no extension; those known are %s", known);
    }
    return NULL;
}

void sl_format_read(const sl_format *format, sl_draft *draft) {
    const sl_read_options *options = &draft->options;
    draft->scene.up = options->up_stated ? options->up : format->up;
    format->read(draft);
    if (options->tolerance != 0) {
        draft->scene.tolerance = options->tolerance;
    }
    sl_draft_finish(draft);
}

sl_status sl_scene_read(const char *path, const sl_read_options *options, sl_scene **scene,
                        sl_error *error) {
    *scene = NULL;
    sl_draft *draft = sl_draft_create(path, path, options ? options : &(sl_read_options){0});
    if (!draft) {
        return SL_FAIL_MEMORY(error);
    }
    /* Decimal points and letter case must not follow the calling program's locale. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (sl_allocated(&draft->error, plain != (locale_t)0)) {
        locale_t callers = uselocale(plain);
        const sl_format *format = sl_format_of(&draft->error, path, path);
        if (format) {
            sl_format_read(format, draft);
        }
        uselocale(callers);
        freelocale(plain);
    }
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
