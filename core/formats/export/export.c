/* Writing a scene. Both files get their names only once both are whole. */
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

typedef struct output {
    const char *path;
    const char *temporary_path;
    FILE *file;
} output;

static void report_errno(sl_draft *draft, const output *out) {
    char cause[128] = "";
    strerror_r(errno, cause, sizeof cause);
    sl_report(&draft->error, SL_IO, out->path, "cannot be written: %s", cause);
}

static output open_output(sl_draft *draft, const char *path, bool overwrite) {
    output out = {path, sl_draft_text(draft, "%s.%ld.part", path, (long)getpid()), NULL};
    struct stat facts;
    if (stat(path, &facts) == 0 && (!overwrite || !S_ISREG(facts.st_mode))) {
        sl_report(&draft->error, SL_IO, path,
                  overwrite ? "is not an ordinary file" : "exists already");
    } else if (sl_ok(&draft->error) && !(out.file = fopen(out.temporary_path, "wxe"))) {
        report_errno(draft, &out);
    }
    return out;
}

static void close_outputs(sl_draft *draft, const output outs[2]) {
    for (int i = 0; i < 2; i++) {
        bool failed = outs[i].file && ferror(outs[i].file);
        if (outs[i].file && (fclose(outs[i].file) != 0 || failed)) {
            report_errno(draft, &outs[i]);
        }
    }
    for (int i = 0; i < 2; i++) {
        if (sl_ok(&draft->error) && rename(outs[i].temporary_path, outs[i].path) != 0) {
            report_errno(draft, &outs[i]);
        }
        if (outs[i].file && !sl_ok(&draft->error)) {
            remove(outs[i].temporary_path);
        }
    }
}

static void write_obj(sl_export *export) {
    const sl_scene *scene = export->scene;
    const sl_error *error = &export->draft->error;
    for (size_t i = 0; i < scene->object_count; i++) {
        export->has_walk_meshes |= sl_export_role_of(&scene->objects[i]) == SL_ROLE_WALK;
    }
    fprintf(export->obj, SL_EXPORT_MARK " %c is up.\n", scene->up == SL_AXIS_Y ? 'Y' : 'Z');
    for (size_t i = 0; i < scene->cluster_count && sl_ok(error); i++) {
        sl_export_cluster(export, i);
    }
    for (size_t i = 0; i < scene->portal_count && sl_ok(error); i++) {
        sl_export_portal(export, i);
    }
    for (size_t i = 0; i < scene->object_count && sl_ok(error); i++) {
        sl_export_object(export, i);
    }
}

static void write_files(sl_draft *draft, const sl_scene *scene, bool overwrite) {
    const char *path = draft->path;
    int stem = (int)strlen(path) - 4;
    if (stem < 0 || strcasecmp(path + stem, ".obj") != 0) {
        sl_report(&draft->error, SL_UNSUPPORTED, path, "the name must end in .obj");
    } else if (scene->object_count + scene->cluster_count == 0) {
        sl_report(&draft->error, SL_INVALID, path, "the world has nothing to write");
    }
    output outs[2] = {0};
    outs[0] = open_output(draft, path, overwrite);
    outs[1] = open_output(draft, sl_draft_text(draft, "%.*s.json", stem, path), overwrite);
    sl_export export = {
        .scene = scene, .draft = draft, .obj = outs[0].file, .overrides = json_array()};
    sl_export_label(&export);
    if (outs[0].file && outs[1].file && sl_ok(&draft->error)) {
        write_obj(&export);
        sl_export_world_file(&export, outs[1].file, path + sl_path_folder_length(path));
    }
    close_outputs(draft, outs);
    json_decref(export.overrides);
    free(export.numbers.items);
}

sl_status sl_scene_write(const sl_scene *scene, const char *obj_path,
                         const sl_write_options *options, sl_error *error) {
    sl_draft *draft = sl_draft_create(obj_path, obj_path, &(sl_read_options){0});
    if (!draft) {
        return SL_FAIL_MEMORY(error);
    }
    locale_t callers = sl_locale_make_plain(&draft->error);
    sl_scene expanded = sl_expand_height_fields(draft, scene);
    write_files(draft, &expanded, options && options->overwrite);
    sl_locale_restore(callers);
    sl_status status = draft->error.status;
    if (status != SL_OK) {
        sl_error_set(error, status, "%s", draft->error.message);
    }
    sl_draft_destroy(draft);
    return status;
}
