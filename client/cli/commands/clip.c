#include "command.h"
#include "fail.h"

static void put_tfrag(cli_table *table, int32_t tfrag, uint8_t mode, uint8_t lod) {
    cli_put_integer(table, tfrag);
    cli_put_text(table, mode == SL_MODE_CLIPPED ? "clip" : "draw");
    cli_put_integer(table, mode);
    cli_put_integer(table, lod);
}

static sl_status clip_one(cli_run *run, sl_error *error) {
    if (run->arguments.words.count > 1) {
        return SL_FAIL(error, SL_INVALID, "rows of cameras need --views");
    }
    sl_clip_query query = {0};
    SL_TRY(cli_read_query(run, &sl_clip_operation, NULL, &query, error));
    sl_clip_result result;
    SL_TRY(cli_ask_query(run, &sl_clip_operation, &query, &result, error));
    cli_table_columns(&run->table, "index,status,mode,lod");
    for (size_t i = 0; i < result.count; i++) {
        put_tfrag(&run->table, result.tfrags[i], result.modes[i], result.lods[i]);
    }
    cli_note_widened(result.widened);
    return SL_OK;
}

static void put_view(cli_run *run, const sl_clip_views_result *result, size_t i) {
    cli_table *table = &run->table;
    if (result->statuses[i] == SL_VIEW_INVALID) {
        cli_begin_row(run, i);
        cli_put_nothing(table, 1);
        cli_put_text(table, "invalid");
        cli_put_nothing(table, 2);
    }
    for (size_t at = result->first_tfrags[i]; at < result->first_tfrags[i + 1]; at++) {
        cli_begin_row(run, i);
        put_tfrag(table, result->tfrags[at], result->modes[at], result->lods[at]);
    }
}

static sl_status clip_many(cli_run *run, sl_error *error) {
    static const char *const single[] = {"eye",       "forward", "matrix", "depth-range",
                                         "row-major", "system",  NULL};
    sl_clip_views_query query = {0};
    SL_TRY(cli_exclude(&run->arguments, "views", single, error));
    SL_TRY(cli_open_cameras(run, false, &query.cameras, error));
    SL_TRY(cli_read_query(run, &sl_clip_views_operation, NULL, &query, error));
    cli_table_columns(&run->table, "view,index,status,mode,lod");
    bool widened = false;
    while (cli_has_rows(run)) {
        sl_clip_views_result result;
        SL_TRY(cli_next_cameras(run, &query.cameras, error));
        SL_TRY(cli_ask_query(run, &sl_clip_views_operation, &query, &result, error));
        for (size_t i = 0; i < result.count; i++) {
            put_view(run, &result, i);
            widened |= result.statuses[i] == SL_VIEW_WIDENED;
        }
    }
    cli_note_widened(widened);
    return SL_OK;
}

static sl_status run_clip(cli_run *run, sl_error *error) {
    const cli_arguments *arguments = &run->arguments;
    if (cli_has(arguments, "system") || cli_has(arguments, "shut") ||
        cli_has(arguments, "shut-portal")) {
        SL_TRY(cli_require(arguments, "portals", "a system or a shut door", error));
    }
    return cli_has(arguments, "views") ? clip_many(run, error) : clip_one(run, error);
}

static const sl_option options[] = {
    {"draw-distance", "DEPTH", .help = "Cull what is deeper. Default unlimited."},
    {"guard-band", "WIDTHS", .help = "In view widths, at least 1. Default 4."},
    {"lod-base", "DEPTH",
     .help =
         "LODs change at 2, 4 and 6 times this.\nDefault: as the tfrags' file says, else never."},
    {"preset", "none|ratchet|ratchet-pal",
     .help = "Take that game's lens and draw distance as the defaults."},
    {"portals", .help = "Also cull what portals hide."},
    {"views", .help = "Read many cameras from rows: x,y,z,fx,fy,fz."},
    {0},
};

const cli_command cli_clip = {
    .name = "clip",
    .operands = CLI_WORLD_AND_ROWS,
    .summary = "The terrain fragments to draw, and those that need clipping.",
    .details = "Each tfrag that is not culled has a row. Its status is draw or clip.",
    .example = "sightline clip sample --eye 0,-20,1.7 --forward 0,1,0 --draw-distance 40",
    .options = {cli_camera_options, cli_lens_options, options, cli_system_options, cli_door_options,
                cli_instance_options, cli_row_options},
    .run = run_clip,
};
