/* Uploading and unloading worlds. */
#include "command.h"
#include "fail.h"
#include "world_argument.h"

#include <sightline/formats.h>

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    QUIET_BYTES = 16 << 20 /* A smaller file is read too soon to need progress. */
};

static void show_progress(void *context, const char *path, uint64_t done_bytes,
                          uint64_t total_bytes) {
    (void)context;
    (void)path;
    if (total_bytes > QUIET_BYTES) {
        fprintf(stderr, "\rreading: %3d%%%s", (int)(100 * done_bytes / total_bytes),
                done_bytes == total_bytes ? "\n" : "");
    }
}

static sl_status read_options(const cli_arguments *arguments, sl_read_options *options,
                              sl_error *error) {
    int up = 0;
    int winding = 0;
    int engine = -1;
    sl_optional_float tolerance = {0};
    SL_TRY(cli_choice(arguments, "engine", &engine, error));
    SL_TRY(cli_choice(arguments, "up", &up, error));
    SL_TRY(cli_choice(arguments, "winding", &winding, error));
    SL_TRY(cli_optional(arguments, "tolerance", &tolerance, error));
    if (tolerance.set && !(isfinite(tolerance.value) && tolerance.value > 0)) {
        return SL_FAIL(error, SL_INVALID, "--tolerance takes a distance above 0");
    }
    *options = (sl_read_options){
        .up_stated = cli_has(arguments, "up"),
        .up = up == 0 ? SL_AXIS_Y : SL_AXIS_Z,
        .clockwise = winding == 1,
        .tolerance = tolerance.value,
        .engine = (sl_engine)(SL_ENGINE_UNITY + engine),
        .progress = isatty(STDERR_FILENO) ? show_progress : NULL,
    };
    return SL_OK;
}

static sl_status upload(cli_run *run, const char *path, sl_error *error) {
    sl_read_options options;
    SL_TRY(read_options(&run->arguments, &options, error));
    SL_TRY(cli_connect(run, error));
    sl_scene *scene = NULL;
    SL_TRY(sl_scene_read(path, &options, &scene, error));
    sl_status status =
        sl_client_upload(run->client, run->world, scene, run->timeout_ms, &run->world_hash, error);
    sl_scene_destroy(scene);
    SL_TRY(status);
    SL_TRY(cli_describe(run, error));
    const sl_description *world = &run->description;
    for (size_t i = 0; i < world->warning_count; i++) {
        const char *line = sl_pool_format(&run->pool, "warning: %s", world->warnings[i]);
        cli_report(line ? line : world->warnings[i]);
    }
    cli_table_columns(&run->table, "world,status,triangles,objects,hash");
    cli_put_text(&run->table, run->world);
    cli_put_text(&run->table, "uploaded");
    cli_put_integer(&run->table, (int64_t)world->triangle_count);
    cli_put_integer(&run->table, (int64_t)world->object_count);
    cli_put_hash(&run->table, world->hash);
    return SL_OK;
}

static sl_status run_upload(cli_run *run, sl_error *error) {
    const char *path = NULL;
    char *name = sl_world_argument_split(run->arguments.words.items[0], &path);
    run->world = name ? sl_pool_format(&run->pool, "%s", name) : NULL;
    free(name);
    if (!run->world) {
        return SL_FAIL_MEMORY(error);
    }
    return upload(run, path, error);
}

static sl_status run_unload(cli_run *run, sl_error *error) {
    SL_TRY(cli_connect(run, error));
    SL_TRY(sl_client_unload(run->client, run->world, run->timeout_ms, error));
    cli_table_columns(&run->table, "world,status");
    cli_put_text(&run->table, run->world);
    cli_put_text(&run->table, "unloaded");
    return SL_OK;
}

static const sl_option options[] = {
    {"engine", "unity|unreal|godot",
     .help = "Convert it to the coordinates of the engine that exported it."},
    {"up", "y|z", .help = "The up axis. Default: the format's own."},
    {"winding", "ccw|cw", .help = "The order of a face's corners from the front. Default ccw."},
    {"tolerance", "D", .help = "How far outside a cluster still counts as inside."},
    {0},
};

const cli_command cli_upload = {
    .name = "upload",
    .operands = CLI_LEVEL_FILE,
    .summary = "Read a level here, and have the daemon serve it.",
    .details =
        "The world is named after its file, unless NAME is given. It replaces any world of that\n"
        "name, and a failure changes nothing. --timeout must cover building it.",
    .example = "sightline upload draft=house.json",
    .options = {options},
    .run = run_upload,
};

const cli_command cli_unload = {
    .name = "unload",
    .operands = CLI_WORLD,
    .summary = "Stop serving a world.",
    .details = "Its instances keep it until they end.",
    .example = "sightline unload draft",
    .run = run_unload,
};
