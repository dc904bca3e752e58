#include "command.h"
#include "fail.h"

/* Fills the cells before the change. The columns are those of watch. */
static void begin_row(cli_run *run, size_t row, uint8_t status) {
    cli_put_kept(run, row);
    cli_put_id(&run->table, run->row_ids.items[row]);
    cli_put_text(&run->table, cli_word(&sl_view_status_words, status));
}

static void put_movers(cli_run *run, size_t row, uint8_t status, const char *change,
                       const uint64_t *movers, const uint32_t bounds[2]) {
    cli_table *table = &run->table;
    for (size_t next = bounds[0]; next < bounds[1]; next++) {
        begin_row(run, row, status);
        cli_put_text(table, change);
        cli_put_text(table, "mover");
        cli_put_id(table, movers[next]);
        cli_put_nothing(table, 1);
    }
}

/* All rows go in one request, since the viewers of a team share a set only within one. */
static sl_status run_interest(cli_run *run, sl_error *error) {
    SL_TRY(cli_require(&run->arguments, "instance", "interest", error));
    sl_interest_query query = {0};
    cli_moving_rows rows;
    SL_TRY(cli_read_query(run, &sl_interest_operation, NULL, &query, error));
    SL_TRY(cli_read_moving_rows(run, &rows, error));
    query.count = rows.count;
    query.viewers = rows.ids;
    query.eyes = rows.points;
    query.velocities = rows.velocities;
    query.teams = rows.teams;
    sl_interest_result result;
    SL_TRY(cli_ask_query(run, &sl_interest_operation, &query, &result, error));
    cli_table *table = &run->table;
    cli_table_columns(table, "viewer,status,change,kind,index,name");
    for (size_t i = 0; i < result.count; i++) {
        const uint32_t *entered = &result.first_entered[i];
        const uint32_t *left = &result.first_left[i];
        put_movers(run, i, result.statuses[i], "entered", result.entered, entered);
        put_movers(run, i, result.statuses[i], "left", result.left, left);
        if (entered[0] == entered[1] && left[0] == left[1]) {
            begin_row(run, i, result.statuses[i]);
            cli_put_nothing(table, 4);
        }
    }
    return SL_OK;
}

const sl_option cli_reach_options[] = {
    {"margin", "D", .help = "The eye may be this far away along each axis. Default 0."},
    {"lookahead", "SECONDS",
     .help = "For this long, viewers and movers may be anywhere along their\n"
             "velocities. Default 0."},
    {0},
};

static const sl_option options[] = {
    {"hold", "CALLS", .help = "Keep a mover for this many calls after it was last needed."},
    {"range", "D", .help = "Send nothing that is farther. Default unlimited."},
    {"near", "D", .help = "Send everything that is nearer, even if hidden. Default 0."},
    {"whole", .help = "List each whole set as entered, and nothing as left."},
    {"forget", "ID", "First drop this viewer's set. May be repeated.", .repeats = true},
    {0},
};

const cli_command cli_interest = {
    .name = "interest",
    .operands = CLI_WORLD_AND_ROWS,
    .summary = "Which movers each viewer must be told about.",
    .details =
        "Each row is a viewer's id and eye: id,x,y,z. A header may add the columns vx,vy,vz and\n"
        "team. A mover is in the set unless opaque things are proved to hide all of it. The\n"
        "instance keeps each set, and the rows say what entered and left it. A viewer with no\n"
        "change has one row. The index of a mover is its id.",
    .example = "echo 1,0,2,1.9 | sightline interest sample --instance match --margin 0.3",
    .options = {cli_reach_options, options, cli_layer_options, cli_instance_options,
                cli_row_options},
    .run = run_interest,
};
