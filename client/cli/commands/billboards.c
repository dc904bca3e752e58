#include "command.h"
#include "fail.h"

enum {
    QUAD_VERTICES = 4
};

typedef enum culling {
    CULL_NONE,
    CULL_BY_VIEW,
    CULL_BY_PORTALS,
} culling;

static sl_status read_own(cli_run *run, sl_billboards *own, sl_error *error) {
    static const char *const columns[] = {"x", "y", "z", "width", "height", NULL};
    SL_TRY(cli_read_rows(run, columns, &own->count, error));
    own->pivots = cli_take_columns(run, own->count, 0, 3);
    own->sizes = cli_take_columns(run, own->count, 3, 2);
    return own->pivots && own->sizes ? SL_OK : SL_FAIL_MEMORY(error);
}

static sl_status read_query(cli_run *run, sl_billboards_query *query, sl_error *error) {
    const cli_arguments *arguments = &run->arguments;
    int cull = CULL_NONE;
    SL_TRY(cli_choice(arguments, "cull", &cull, error));
    *query = (sl_billboards_query){
        .order = cli_has(arguments, "nearest-first") ? SL_NEAREST_FIRST : SL_FARTHEST_FIRST,
        .cull_by_view = cull == CULL_BY_VIEW,
        .cull_by_portals = cull == CULL_BY_PORTALS,
    };
    SL_TRY(cli_has(arguments, "z-ahead") ? cli_require(arguments, "mesh", "--z-ahead", error)
                                         : SL_OK);
    bool has_doors = cli_has(arguments, "shut") || cli_has(arguments, "shut-portal");
    if ((has_doors || cli_has(arguments, "system")) && !query->cull_by_portals) {
        return SL_FAIL(error, SL_INVALID, "a system or a shut door needs --cull portals");
    }
    SL_TRY(cli_read_query(run, &sl_billboards_operation, NULL, query, error));
    bool has_rows = query->set_count == 0 || arguments->words.count > 1;
    return has_rows ? read_own(run, &query->billboards, error) : SL_OK;
}

static void begin_row(cli_run *run, const sl_billboards_result *result, size_t i, bool names_sets) {
    const sl_description *world = &run->description;
    bool is_own = !result->sets || result->sets[i] == SL_NONE;
    cli_put_kept(run, is_own ? (size_t)result->indices[i] : SIZE_MAX);
    cli_put_integer(&run->table, result->indices[i]);
    cli_put_floats(&run->table, &result->depths[i], 1);
    if (names_sets) {
        size_t set = result->sets ? (size_t)result->sets[i] : SIZE_MAX;
        cli_put_text(&run->table,
                     set < world->billboard_set_count ? world->billboard_sets[set].name : NULL);
    }
}

static void put_vertex(cli_table *table, const sl_billboards_result *result, size_t vertex) {
    cli_put_floats(table, &result->positions[3 * vertex], 3);
    cli_put_floats(table, &result->atlas_coordinates[2 * vertex], 2);
    for (size_t channel = 0; channel < 4; channel++) {
        cli_put_integer(table, result->colors[4 * vertex + channel]);
    }
}

/* The output has no place for a row that is not drawn, and it must not go missing in silence. */
static void note_invalid(cli_run *run, const sl_billboards_result *result) {
    size_t invalid_count = 0;
    size_t first = 0;
    for (size_t i = result->status_count; i-- > 0;) {
        if (result->statuses[i] == SL_BILLBOARD_INVALID) {
            invalid_count++;
            first = i;
        }
    }
    if (invalid_count > 0) {
        const char *note = sl_pool_format(
            &run->pool, "note: invalid billboards are left out: %zu, the first at index %zu",
            invalid_count, first);
        cli_report(note ? note : "note: invalid billboards are left out");
    }
}

/* All rows go in one request, since they are sorted together. */
static sl_status run_billboards(cli_run *run, sl_error *error) {
    sl_billboards_query query;
    SL_TRY(read_query(run, &query, error));
    bool names_sets = query.set_count + (query.billboards.count > 0) > 1;
    SL_TRY(names_sets ? cli_describe(run, error) : SL_OK);
    sl_billboards_result result;
    SL_TRY(cli_ask_query(run, &sl_billboards_operation, &query, &result, error));

    cli_table_columns(&run->table, names_sets ? "index,depth,set" : "index,depth");
    cli_table_columns(&run->table, query.mesh ? "x,y,z,u,v,red,green,blue,alpha" : "");
    size_t rows_each = query.mesh ? QUAD_VERTICES : 1;
    for (size_t row = 0; row < rows_each * result.count; row++) {
        begin_row(run, &result, row / rows_each, names_sets);
        if (query.mesh) {
            put_vertex(&run->table, &result, row);
        }
    }
    note_invalid(run, &result);
    cli_note_widened(result.widened);
    return SL_OK;
}

static const sl_option options[] = {
    {"set", "NAME", "Sort this set of the world's. May be repeated.", .repeats = true},
    {"nearest-first", .help = "Sort that way. Default: farthest first, as blending needs."},
    {"cull", "none|view|portals",
     .help = "Also drop those outside the view, or those and what portals hide."},
    {"mesh", .help = "Give a row for each of their four vertices, in camera space."},
    {"z-ahead", .help = "In the mesh, z is the depth. Default: minus the depth."},
    {0},
};

const cli_command cli_billboards = {
    .name = "billboards",
    .operands = CLI_WORLD_AND_ROWS,
    .summary = "The order in which to draw cloud puffs and the like.",
    .details =
        "Each row is a billboard: x,y,z,width,height. With --set, rows are read only if ROWS is\n"
        "given. Those no deeper than --near are dropped.",
    .example =
        "sightline billboards sample --set clouds --eye 0,-20,1.7 --forward 0,1,0.5 --cull view",
    .options = {options, cli_camera_options, cli_lens_options, cli_system_options, cli_door_options,
                cli_instance_options, cli_row_options},
    .run = run_billboards,
};
