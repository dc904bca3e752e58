#include "command.h"
#include "fail.h"

static sl_status run_clip(cli_run *run, sl_error *error) {
    sl_clip_query query = {0};
    SL_TRY(cli_camera(&run->arguments, &query.camera, error));
    SL_TRY(cli_optional(&run->arguments, "draw-distance", &query.draw_distance, error));
    SL_TRY(cli_optional(&run->arguments, "guard-band", &query.guard_band, error));
    SL_TRY(cli_optional(&run->arguments, "lod-base", &query.lod_base, error));
    size_t index = sl_batch_add_clip(cli_new_request(run), &query);
    sl_clip_result result;
    SL_TRY(cli_ask(run, error));
    SL_TRY(sl_batch_get_clip(run->batch, index, &result, error));

    cli_table *table = &run->table;
    cli_table_columns(table, "index,status,mode,lod");
    for (size_t i = 0; i < result.count; i++) {
        cli_put_integer(table, result.tfrags[i]);
        cli_put_text(table, result.modes[i] == SL_MODE_CLIPPED ? "clip" : "draw");
        cli_put_integer(table, result.modes[i]);
        cli_put_integer(table, result.lods[i]);
    }
    return SL_OK;
}

static const cli_option options[] = {
    {"draw-distance", "DEPTH", .help = "Cull what is deeper. Default unlimited."},
    {"guard-band", "WIDTHS", .help = "In view widths, at least 1. Default 4."},
    {"lod-base", "DEPTH", .help = "LODs change at 2, 4 and 6 times this. Default: never."},
    {0},
};

const cli_command cli_clip = {
    .name = "clip",
    .operands = CLI_WORLD,
    .summary = "The terrain fragments to draw, and those that need clipping.",
    .details = "Each tfrag that is not culled has a row. Its status is draw or clip.",
    .example = "sightline clip sample --eye 0,-20,1.7 --forward 0,1,0 --draw-distance 40",
    .options = {cli_camera_options, cli_lens_options, options, cli_instance_options},
    .run = run_clip,
};
