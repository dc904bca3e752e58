#include "command.h"
#include "fail.h"

#define LOOK_OPTIONS "size", "atlas", "color"

static sl_status list(cli_run *run, const char *set, sl_error *error) {
    sl_billboard_set_result result;
    SL_TRY(cli_ask_query(run, &sl_billboard_set_operation, &(sl_billboard_set_query){set}, &result,
                         error));
    cli_table *table = &run->table;
    cli_table_columns(table, "index,x,y,z,width,height,u1,v1,u2,v2,red,green,blue,alpha");
    const sl_billboards *members = &result.members;
    for (size_t i = 0; i < members->count; i++) {
        cli_put_integer(table, result.indices[i]);
        cli_put_floats(table, &members->pivots[3 * i], 3);
        cli_put_floats(table, &members->sizes[2 * i], 2);
        cli_put_floats(table, &members->atlas_rectangles[4 * i], 4);
        for (size_t channel = 0; channel < 4; channel++) {
            cli_put_integer(table, members->colors[4 * i + channel]);
        }
    }
    return SL_OK;
}

static sl_status read_color(const cli_arguments *arguments, uint8_t color[4], sl_error *error) {
    float channels[4] = {0};
    SL_TRY(cli_floats(arguments, "color", channels, 4, error));
    for (size_t i = 0; i < 4; i++) {
        color[i] = channels[i] >= 0 && channels[i] <= UINT8_MAX ? (uint8_t)channels[i] : 0;
        if ((float)color[i] != channels[i]) {
            return SL_FAIL(error, SL_INVALID, "--color takes whole numbers from 0 to 255");
        }
    }
    return SL_OK;
}

static sl_status read_members(cli_run *run, sl_billboards_update *update, sl_error *error) {
    static const char *const placed[] = {"index", "x", "y", "z", NULL};
    static const char *const named[] = {"index", NULL};
    float size[2] = {0};
    float atlas[4] = {0};
    uint8_t color[4];
    SL_TRY(cli_floats(&run->arguments, "size", size, 2, error));
    SL_TRY(cli_floats(&run->arguments, "atlas", atlas, 4, error));
    SL_TRY(read_color(&run->arguments, color, error));
    bool removes = update->action == SL_UPDATE_REMOVE;
    size_t count = 0;
    SL_TRY(cli_read_id_rows(run, removes ? named : placed, &count, error));
    int32_t *indices = sl_pool_allocate(&run->pool, count, sizeof *indices);
    for (size_t i = 0; indices && i < count; i++) {
        uint64_t index = run->row_ids.items[i];
        indices[i] = index < INT32_MAX ? (int32_t)index : INT32_MAX;
    }
    cli_filler fill = {run, count, !indices};
    update->indices = indices;
    update->members = (sl_billboards){
        .count = count,
        .pivots = removes ? NULL : cli_take_columns(run, count, 1, 3),
        .sizes = CLI_REPEAT(&fill, "size", size),
        .atlas_rectangles = CLI_REPEAT(&fill, "atlas", atlas),
        .colors = CLI_REPEAT(&fill, "color", color),
    };
    return fill.out_of_memory || !(removes || update->members.pivots) ? SL_FAIL_MEMORY(error)
                                                                      : SL_OK;
}

static sl_status run_billboard_set(cli_run *run, sl_error *error) {
    static const char *const row_options[] = {LOOK_OPTIONS, NULL};
    const cli_arguments *arguments = &run->arguments;
    sl_billboards_update update = {.set = cli_text(arguments, "set"), .action = SL_UPDATE_MOVE};
    sl_update_result result;
    bool has_rows = false;
    SL_TRY(cli_require(arguments, "set", "billboard-set", error));
    SL_TRY(cli_exclude(arguments, "remove", row_options, error));
    SL_TRY(cli_update_action(run, row_options, &has_rows, &update.action, error));
    SL_TRY(cli_floats(arguments, "shift", update.shift, 3, error));
    if (!has_rows) {
        if (cli_has(arguments, "shift")) {
            SL_TRY(cli_require(arguments, "instance", "--shift", error));
            SL_TRY(cli_ask_query(run, &sl_set_billboards_operation, &update, &result, error));
        }
        return list(run, update.set, error);
    }
    SL_TRY(read_members(run, &update, error));
    SL_TRY(cli_ask_query(run, &sl_set_billboards_operation, &update, &result, error));
    cli_table_columns(&run->table, "index,status");
    for (size_t i = 0; i < result.count; i++) {
        cli_put_kept(run, i);
        cli_put_id(&run->table, run->row_ids.items[i]);
        cli_put_text(&run->table, cli_update_status_name(result.statuses[i]));
    }
    return SL_OK;
}

static const sl_option options[] = {
    {"set", "NAME", .help = "The set; 'sightline describe' lists them."},
    {"shift", "X,Y,Z", .help = "First move every member by this much."},
    {"add", .help = "Add the rows, in place of any with their indices."},
    {"move", .help = "Move them, and change only the options given."},
    {"remove", .help = "Remove them. A row is then an index alone."},
    {"size", "WIDTH,HEIGHT", .help = "In the world's units. Default 1,1."},
    {"atlas", "U1,V1,U2,V2",
     .help = "The top left corner, then the bottom right. Default 0,0,1,1."},
    {"color", "R,G,B,A", .help = "Each from 0 to 255. Default opaque white."},
    {0},
};

const cli_command cli_billboard_set = {
    .name = "billboard-set",
    .operands = CLI_WORLD_AND_ROWS,
    .summary = "List a set of billboards, or change it in an instance.",
    .details =
        "Each row is a member: index,x,y,z. The options apply to every row. Its status is done,\n"
        "unknown or invalid. Without --add, --move or --remove, no rows are read.",
    .example = "sightline billboard-set sample --instance match --set clouds --shift 2,0,0",
    .options = {options, cli_instance_options, cli_row_options},
    .run = run_billboard_set,
};
