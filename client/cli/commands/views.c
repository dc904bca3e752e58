/* Views, and watch, which is views with a memory. */
#include "command.h"
#include "fail.h"

/* The rows of one camera. */
typedef struct view_rows {
    cli_run *run;
    size_t row; /* In the portion. */
    uint8_t status;
    bool watching;
    const char *change;
    bool has_rows;
} view_rows;

/* Fills the cells up to the kind. */
static cli_table *begin_row(view_rows *view, const char *kind) {
    cli_table *table = &view->run->table;
    if (view->watching) {
        cli_put_kept(view->run, view->row);
        cli_put_id(table, view->run->row_ids.items[view->row]);
    } else {
        cli_begin_row(view->run, view->row);
    }
    cli_put_text(table, cli_word(&sl_view_status_words, view->status));
    if (view->watching) {
        cli_put_text(table, view->change);
    }
    cli_put_text(table, kind);
    view->has_rows = true;
    return table;
}

static void put_lists(view_rows *view, const sl_object_lists *lists, size_t i, const char *change) {
    view->change = change;
    for (size_t next = lists->first_objects[i]; next < lists->first_objects[i + 1]; next++) {
        cli_table *table = begin_row(view, "object");
        cli_put_integer(table, lists->objects[next]);
        cli_put_text(table, cli_object_name(view->run, lists->objects[next]));
    }
    for (size_t next = lists->first_movers[i]; next < lists->first_movers[i + 1]; next++) {
        cli_table *table = begin_row(view, "mover");
        cli_put_id(table, lists->movers[next]);
        cli_put_nothing(table, 1);
    }
    view->change = NULL;
}

/* `left` is NULL unless watching. */
static void put_view(cli_run *run, size_t row, const sl_views_result *seen,
                     const sl_object_lists *left, size_t i) {
    view_rows view = {run, row, seen->statuses[i], .watching = left != NULL};
    if (seen->first_clusters) {
        for (size_t next = seen->first_clusters[i]; next < seen->first_clusters[i + 1]; next++) {
            cli_table *table = begin_row(&view, "cluster");
            cli_put_integer(table, seen->clusters[next]);
            cli_put_text(table, cli_cluster_name(run, seen->clusters[next]));
        }
    }
    put_lists(&view, &seen->seen, i, "entered");
    if (left) {
        put_lists(&view, left, i, "left");
    }
    if (!view.has_rows) {
        cli_put_nothing(begin_row(&view, NULL), 2);
    }
}

static sl_status run_views(cli_run *run, sl_error *error) {
    sl_views_query query = {0};
    SL_TRY(cli_open_cameras(run, false, &query.cameras, error));
    SL_TRY(cli_read_query(run, &sl_views_operation, NULL, &query, error));
    SL_TRY(cli_describe(run, error));
    cli_table_columns(&run->table, "view,status,kind,index,name");
    while (cli_has_rows(run)) {
        sl_views_result result;
        SL_TRY(cli_next_cameras(run, &query.cameras, error));
        SL_TRY(cli_ask_query(run, &sl_views_operation, &query, &result, error));
        for (size_t i = 0; i < result.count; i++) {
            put_view(run, i, &result, NULL, i);
        }
    }
    return SL_OK;
}

static sl_status run_watch(cli_run *run, sl_error *error) {
    sl_watch_query query = {0};
    SL_TRY(cli_require(&run->arguments, "instance", "watch", error));
    SL_TRY(cli_open_cameras(run, true, &query.views.cameras, error));
    SL_TRY(cli_read_query(run, &sl_watch_operation, NULL, &query, error));
    SL_TRY(cli_describe(run, error));
    SL_TRY(cli_next_cameras(run, &query.views.cameras, error));
    query.viewers = run->row_ids.items;
    cli_table_columns(&run->table, "viewer,status,change,kind,index,name");
    for (size_t first = 0; first == 0 || first < query.views.cameras.count;
         first += CLI_CAMERAS_PER_REQUEST) {
        sl_watch_result result;
        SL_TRY(cli_ask_slice(run, &sl_watch_operation, &query, first, CLI_CAMERAS_PER_REQUEST,
                             &result, error));
        query.forgotten_count = 0;
        for (size_t i = 0; i < result.entered.count; i++) {
            put_view(run, first + i, &result.entered, &result.left, i);
        }
    }
    return SL_OK;
}

static const sl_option views_options[] = {
    {"clusters", .help = "Also list the clusters reached."},
    {0},
};

static const sl_option watch_options[] = {
    {"forget", "ID", "First drop this viewer's set. May be repeated.", .repeats = true},
    {0},
};

#define SHARED_OPTIONS                                                                             \
    cli_lens_options, cli_all_round_options, cli_layer_options, cli_door_options,                  \
        cli_instance_options, cli_row_options

const cli_command cli_views = {
    .name = "views",
    .operands = CLI_WORLD_AND_ROWS,
    .summary = "What each of many cameras sees through portals.",
    .details =
        "Each row is an eye and its forward direction: x,y,z,fx,fy,fz. With --all-round it is\n"
        "x,y,z. A view that sees nothing has one row. The index of a mover is its id.",
    .example = "echo 0,2,1.9,0,-1,0 | sightline views sample --fov 40",
    .options = {views_options, SHARED_OPTIONS},
    .run = run_views,
};

const cli_command cli_watch = {
    .name = "watch",
    .operands = CLI_WORLD_AND_ROWS,
    .summary = "What entered and left each viewer's sight since it last asked.",
    .details = "Each row is a viewer's id and then as for 'sightline views': id,x,y,z,fx,fy,fz.\n"
               "The instance keeps each viewer's set. A viewer with no change has one row.",
    .example = "echo 1,0,2,1.9 | sightline watch sample --instance match --all-round",
    .options = {watch_options, SHARED_OPTIONS},
    .run = run_watch,
};
