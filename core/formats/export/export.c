/* Writing a scene. The files get their names only once all are whole. */
#include "export.h"

#include "common/input.h"
#include "common/plain_locale.h"
#include "fail.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

static void report_errno(sl_draft *draft, const sl_output *out) {
    char cause[128] = "";
    strerror_r(errno, cause, sizeof cause);
    sl_report(&draft->error, SL_IO, out->path, "cannot be written: %s", cause);
}

FILE *sl_export_open(sl_export *export, size_t number, const char *extension, const char **name) {
    sl_draft *draft = export->draft;
    int stem = (int)strlen(draft->path) - (int)strlen(".obj");
    const char *path =
        number > 0 ? sl_draft_text(draft, "%.*s-%zu%s", stem, draft->path, number, extension)
                   : sl_draft_text(draft, "%.*s%s", stem, draft->path, extension);
    *name = path + sl_path_folder_length(path);
    sl_output out = {path, sl_draft_text(draft, "%s.%ld.part", path, (long)getpid())};
    struct stat facts;
    if (stat(path, &facts) == 0 && (!export->overwrite || !S_ISREG(facts.st_mode))) {
        sl_report(&draft->error, SL_IO, path,
                  export->overwrite ? "is not an ordinary file" : "exists already");
    }
    if (!sl_allocated(&draft->error, SL_RESERVE(export->outputs, export->outputs.count + 1)) ||
        !sl_ok(&draft->error)) {
        return NULL;
    }
    FILE *file = fopen(out.temporary_path, "wxe");
    if (file) {
        export->outputs.items[export->outputs.count++] = out;
    } else {
        report_errno(draft, &out);
    }
    return file;
}

void sl_export_close(sl_export *export, FILE *file) {
    bool failed = file && ferror(file);
    if (file && (fclose(file) != 0 || failed)) {
        report_errno(export->draft, &export->outputs.items[export->outputs.count - 1]);
    }
}

static void name_outputs(const sl_export *export) {
    sl_draft *draft = export->draft;
    for (size_t i = 0; i < export->outputs.count; i++) {
        const sl_output *out = &export->outputs.items[i];
        if (sl_ok(&draft->error) && rename(out->temporary_path, out->path) != 0) {
            report_errno(draft, out);
        }
        if (!sl_ok(&draft->error)) {
            remove(out->temporary_path);
        }
    }
}

void sl_export_begin_obj(sl_export *export) {
    fprintf(export->obj, SL_EXPORT_MARK " %c is up.\n", export->scene->up == SL_AXIS_Y ? 'Y' : 'Z');
    export->vertex_count = 0;
}

static bool is_in_main_file(const sl_export *export, size_t object) {
    return !export->scene->objects[object].height_field &&
           (!export->is_shared || !export->is_shared[object]);
}

static void write_obj(sl_export *export) {
    const sl_scene *scene = export->scene;
    const sl_error *error = &export->draft->error;
    export->has_parts = scene->cluster_count > 0;
    for (size_t i = 0; i < scene->object_count; i++) {
        export->has_parts |= is_in_main_file(export, i);
        export->has_walk_meshes |=
            is_in_main_file(export, i) && sl_export_role_of(&scene->objects[i]) == SL_ROLE_WALK;
    }
    sl_export_begin_obj(export);
    for (size_t i = 0; i < scene->cluster_count && sl_ok(error); i++) {
        sl_export_cluster(export, i);
    }
    for (size_t i = 0; i < scene->portal_count && sl_ok(error); i++) {
        sl_export_portal(export, i);
    }
    for (size_t i = 0; i < scene->object_count && sl_ok(error); i++) {
        if (is_in_main_file(export, i)) {
            sl_export_object(export, i);
        }
    }
}

static void write_files(sl_draft *draft, const sl_scene *scene, sl_write_options options) {
    const char *path = draft->path;
    int stem = (int)strlen(path) - 4;
    if (stem < 0 || strcasecmp(path + stem, ".obj") != 0) {
        sl_report(&draft->error, SL_UNSUPPORTED, path, "the name must end in .obj");
        return;
    }
    if (scene->object_count + scene->cluster_count == 0) {
        sl_report(&draft->error, SL_INVALID, path, "the world has nothing to write");
    }
    sl_export export = {.scene = scene,
                        .draft = draft,
                        .overwrite = options.overwrite,
                        .overrides = json_array(),
                        .tables = json_array()};
    sl_export_label(&export);
    if (!options.flatten) {
        sl_export_find_copies(&export);
    }
    const char *obj_name;
    export.obj = sl_export_open(&export, 0, path + stem, &obj_name);
    if (export.obj) {
        write_obj(&export);
    }
    sl_export_close(&export, export.obj);
    sl_export_height_fields(&export);
    sl_export_copies(&export);
    FILE *file = sl_export_open(&export, 0, ".json", &(const char *){NULL});
    if (file) {
        sl_export_world_file(&export, file, obj_name);
        sl_export_check_size(&export, (size_t)ftell(file));
    }
    sl_export_close(&export, file);
    name_outputs(&export);
    json_decref(export.overrides);
    json_decref(export.tables);
    free(export.numbers.items);
    free(export.outputs.items);
}

sl_status sl_scene_write(const sl_scene *scene, const char *obj_path,
                         const sl_write_options *options, sl_error *error) {
    sl_draft *draft = sl_draft_create(obj_path, obj_path, &(sl_read_options){0});
    if (!draft) {
        return SL_FAIL_MEMORY(error);
    }
    locale_t callers = sl_locale_make_plain(&draft->error);
    sl_scene expanded = sl_expand_height_fields(draft, scene, options && options->flatten);
    write_files(draft, &expanded, options ? *options : (sl_write_options){0});
    sl_locale_restore(callers);
    sl_status status = draft->error.status;
    if (status != SL_OK) {
        sl_error_set(error, status, "%s", draft->error.message);
    }
    sl_draft_destroy(draft);
    return status;
}
