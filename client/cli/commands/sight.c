#include "command.h"
#include "fail.h"

enum {
    /* Their pairs fit the daemon's limit on items. */
    MATRIX_POINTS = 2048
};

static void put_hit(cli_run *run, const sl_sight_result *result, size_t i) {
    cli_put_floats(&run->table, &result->fractions[i], 1);
    if (result->statuses[i] == SL_SIGHT_BLOCKED) {
        cli_put_floats(&run->table, &result->normals[3 * i], 3);
    } else {
        cli_put_nothing(&run->table, 3);
    }
    cli_put_ids(run, result->objects[i], result->triangles[i], result->surfaces[i],
                result->object_triangles, result->movers, i);
    cli_put_index(&run->table, result->doors[i]);
}

static sl_status answer_lines(cli_run *run, sl_sight_query query, sl_error *error) {
    cli_table_columns(&run->table, "index,status");
    if (query.hits) {
        SL_TRY(cli_describe(run, error));
        cli_table_columns(&run->table, "fraction,normal_x,normal_y,normal_z");
        cli_id_columns(run);
        cli_table_columns(&run->table, "door");
    }
    while (cli_has_rows(run)) {
        bool has_origins = query.form == SL_SIGHT_PAIRS;
        SL_TRY(cli_next_rows(run, &query.count, error));
        SL_TRY(has_origins ? cli_take_points(run, 0, &query.origins, error) : SL_OK);
        SL_TRY(cli_take_points(run, has_origins ? 3 : 0, &query.targets, error));
        sl_sight_result result;
        SL_TRY(cli_ask_query(run, &sl_sight_operation, &query, &result, error));
        for (size_t i = 0; i < result.count; i++) {
            cli_begin_row(run, i);
            cli_put_text(&run->table, cli_word(&sl_sight_status_words, result.statuses[i]));
            if (query.hits) {
                put_hit(run, &result, i);
            }
        }
    }
    return SL_OK;
}

static void put_pair(cli_run *run, size_t from, size_t to, uint8_t status) {
    cli_put_kept(run, from);
    cli_put_kept(run, to);
    cli_put_integer(&run->table, (int64_t)from);
    cli_put_integer(&run->table, (int64_t)to);
    cli_put_text(&run->table, cli_word(&sl_sight_status_words, status));
}

static sl_status answer_matrix(cli_run *run, sl_sight_query query, size_t count, sl_error *error) {
    query.origins = run->numbers.items;
    query.count = count;
    sl_sight_result result;
    SL_TRY(cli_ask_query(run, &sl_sight_operation, &query, &result, error));
    for (size_t from = 0; from < count; from++) {
        for (size_t to = from + 1; to < count; to++) {
            bool sees = result.matrix[from * result.row_bytes + to / 8] >> (to % 8) & 1;
            sl_sight_status status = sees ? SL_SIGHT_CLEAR : SL_SIGHT_BLOCKED;
            if (result.statuses[from] == SL_SIGHT_INVALID ||
                result.statuses[to] == SL_SIGHT_INVALID) {
                status = SL_SIGHT_INVALID;
            }
            put_pair(run, from, to, (uint8_t)status);
        }
    }
    return SL_OK;
}

static sl_status answer_all_pairs(cli_run *run, sl_sight_query query, size_t count,
                                  sl_error *error) {
    cli_table_columns(&run->table, "from,to,status");
    if (count <= MATRIX_POINTS) {
        return answer_matrix(run, query, count, error);
    }
    query.form = SL_SIGHT_ONE_TO_MANY;
    for (size_t from = 0; from < count; from++) {
        for (size_t first = from + 1; first < count; first += query.count) {
            query.origins = run->numbers.items + 3 * from;
            query.targets = run->numbers.items + 3 * first;
            query.count = cli_share(count - first, CLI_ROWS_PER_REQUEST);
            sl_sight_result result;
            SL_TRY(cli_ask_query(run, &sl_sight_operation, &query, &result, error));
            for (size_t i = 0; i < result.count; i++) {
                put_pair(run, from, first + i, result.statuses[i]);
            }
        }
    }
    return SL_OK;
}

static sl_status run_sight(cli_run *run, sl_error *error) {
    const cli_arguments *arguments = &run->arguments;
    float origin[3] = {0};
    sl_sight_query query = {.origins = origin};
    SL_TRY(cli_exclude(arguments, "all-pairs", (const char *[]){"from", "hit", NULL}, error));
    SL_TRY(cli_floats(arguments, "from", origin, 3, error));
    if (cli_has(arguments, "from")) {
        query.form = SL_SIGHT_ONE_TO_MANY;
    } else if (cli_has(arguments, "all-pairs")) {
        query.form = SL_SIGHT_ALL_PAIRS;
        SL_TRY(cli_read_query(run, &sl_sight_operation, cli_point_columns, &query, error));
        return answer_all_pairs(run, query, query.count, error);
    }
    SL_TRY(cli_open_query(run, &sl_sight_operation,
                          query.form == SL_SIGHT_PAIRS ? cli_line_columns : cli_point_columns,
                          CLI_ROWS_PER_REQUEST, &query, error));
    return answer_lines(run, query, error);
}

static const sl_option options[] = {
    {"hit", .help = "Also give the nearest hit: its fraction, normal and object."},
    {"from", "X,Y,Z", .help = "Look from this point. The rows are then targets: x,y,z."},
    {"all-pairs", .help = "The rows are points, x,y,z. Test every two of them."},
    {0},
};

const cli_command cli_sight = {
    .name = "sight",
    .operands = CLI_WORLD_AND_ROWS,
    .summary = "Whether one point sees another.",
    .details = "Each row is a line: x1,y1,z1,x2,y2,z2. Its status is clear, blocked or invalid.\n"
               "An end on a floor counts as on its upper side.",
    .example = "echo 0,-20,1.7,3,0,1.7 | sightline sight sample --hit",
    .options = {options, cli_ignore_options, cli_layer_options, cli_door_options,
                cli_instance_options, cli_row_options},
    .run = run_sight,
};
