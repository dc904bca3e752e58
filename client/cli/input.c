#include "command.h"
#include "fail.h"
#include "rows/fields.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    /* A file that fits one block is parsed only once. A pipe gets its first answers sooner. */
    BLOCK_BYTES = 16 << 20,
    PIPED_BLOCK_ROWS = 65536,
    PROGRESS_ROWS = 1 << 18,
    MOST_KEPT_COLUMNS = 4096,
    TEAM_COLUMN = 3,
};

const sl_option cli_row_options[] = {
    {"columns", "A,B,C", .help = "What the header calls a row's numbers, in their order."},
    {"keep", .help = "Begin each row of output with the columns of its row of input."},
    {"decimal-comma", .help = "The rows write 1,5 for one and a half."},
    {0},
};

const char *const cli_point_columns[] = {"x", "y", "z", NULL};
const char *const cli_line_columns[] = {"x1", "y1", "z1", "x2", "y2", "z2", NULL};

static const char *const motion_columns[] = {"vx|velx|velocityx", "vy|vely|velocityy",
                                             "vz|velz|velocityz", "team|teams|teamid", NULL};

/* One row. */

bool cli_parse_id(const char *text, uint64_t *id) {
    char *end = NULL;
    errno = 0;
    *id = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && !*end && errno == 0;
}

bool cli_parse_team(const char *text, int32_t *team) {
    uint64_t number = 0;
    bool is_number = cli_parse_id(text, &number) && number <= INT32_MAX;
    *team = is_number ? (int32_t)number : SL_NONE;
    return is_number || !*text || strcmp(text, "-1") == 0 || strcmp(text, "none") == 0;
}

static sl_status read_id(const cli_input *input, cli_ids *ids, sl_error *error) {
    const char *field = sl_rows_field(input->rows, 0);
    uint64_t id = 0;
    if (!cli_parse_id(field, &id)) {
        return SL_ROWS_FAIL(input->rows, error,
                            "%s is '%.60s', but must be digits alone, below 2^64",
                            input->format.columns[0], field);
    }
    return SL_PUSH(*ids, id) ? SL_OK : SL_FAIL_MEMORY(error);
}

static sl_status read_motion(cli_input *input, sl_error *error) {
    const sl_rows *rows = input->rows;
    cli_motion *motion = &input->motion;
    size_t first = input->width;
    bool moves = sl_rows_field(rows, first) || sl_rows_field(rows, first + 1) ||
                 sl_rows_field(rows, first + 2);
    for (size_t axis = 0; axis < 3; axis++) {
        float value = 0;
        const char *field = sl_rows_field(rows, first + axis);
        if (moves && (!field || !*field)) {
            return SL_ROWS_FAIL(rows, error, "v%c is missing; a velocity has vx, vy and vz",
                                "xyz"[axis]);
        }
        SL_TRY(moves ? sl_rows_number(rows, first + axis, &value, error) : SL_OK);
        if (!SL_PUSH(motion->velocities, value)) {
            return SL_FAIL_MEMORY(error);
        }
    }
    const char *field = sl_rows_field(rows, first + TEAM_COLUMN);
    int32_t team = SL_NONE;
    if (field && !cli_parse_team(field, &team)) {
        return SL_ROWS_FAIL(rows, error,
                            "team is '%.60s', but must be a whole number from 0, or empty", field);
    }
    motion->has_velocities |= moves;
    motion->has_teams |= field != NULL;
    return SL_PUSH(motion->teams, team) ? SL_OK : SL_FAIL_MEMORY(error);
}

static sl_status keep_cells(cli_input *input, sl_error *error) {
    bool stored = SL_PUSH(input->first_kept, sl_buffer_size(&input->kept));
    for (size_t i = 0; stored && i < sl_rows_width(input->rows); i++) {
        const char *cell = sl_rows_cell(input->rows, i);
        stored = sl_buffer_append(&input->kept, cell, strlen(cell) + 1);
    }
    return stored ? SL_OK : SL_FAIL_MEMORY(error);
}

/* Blocks. */

static bool is_block_full(const cli_input *input) {
    size_t bytes = input->block_count * input->width * sizeof(float) + sl_buffer_size(&input->kept);
    return input->portion_rows &&
           (bytes >= BLOCK_BYTES || (!input->is_file && input->block_count == PIPED_BLOCK_ROWS));
}

static sl_status read_block(cli_run *run, sl_error *error) {
    cli_input *input = &run->input;
    input->block_first += input->block_count;
    input->block_count = input->first = input->count = 0;
    run->numbers.count = run->row_ids.count = input->first_kept.count = 0;
    sl_buffer_truncate(&input->kept, 0);
    for (; !is_block_full(input); input->block_count++) {
        bool found = false;
        if (!SL_RESERVE(run->numbers, run->numbers.count + input->width)) {
            return SL_FAIL_MEMORY(error);
        }
        SL_TRY(sl_rows_next(input->rows, run->numbers.items + run->numbers.count, &found, error));
        if (!found) {
            input->ended = input->knows_total = true;
            input->total = input->block_first + input->block_count;
            break;
        }
        run->numbers.count += input->width;
        SL_TRY(input->has_ids ? read_id(input, &run->row_ids, error) : SL_OK);
        SL_TRY(input->has_motion ? read_motion(input, error) : SL_OK);
        SL_TRY(input->format.keeps_text ? keep_cells(input, error) : SL_OK);
    }
    return SL_OK;
}

static sl_status read_first_block(cli_run *run, sl_error *error) {
    cli_input *input = &run->input;
    sl_rows_close(input->rows);
    input->block_first = input->block_count = 0;
    input->ended = false;
    SL_TRY(sl_rows_open(input->stream, run->rows_path ? run->rows_path : "stdin", &input->format,
                        &input->rows, error));
    return read_block(run, error);
}

/* A file can be read twice, so a bad row anywhere in it is found before there is any output. */
static sl_status check_file(cli_run *run, off_t start, sl_error *error) {
    cli_input *input = &run->input;
    float numbers[SL_MOST_ROW_COLUMNS];
    size_t count = input->block_count;
    for (bool found = true; found; count += found) {
        if (count % PROGRESS_ROWS == 0) {
            cli_show_progress("checked %zu rows", count);
        }
        SL_TRY(sl_rows_next(input->rows, numbers, &found, error));
    }
    input->knows_total = true;
    input->total = count;
    if (fseeko(input->stream, start, SEEK_SET) != 0) {
        return SL_FAIL(error, SL_IO, "cannot read the rows again: %s", strerror(errno));
    }
    return read_first_block(run, error);
}

/* Opening. */

static sl_status read_header_names(cli_run *run, sl_error *error) {
    cli_input *input = &run->input;
    const char *option = cli_text(&run->arguments, "columns");
    if (!option) {
        return SL_OK;
    }
    const char **names = sl_pool_allocate(&run->pool, input->width + 1, sizeof *names);
    sl_fields fields = {0};
    sl_fields_start(&fields, ',');
    bool fits = sl_fields_feed(&fields, option) && sl_fields_count(&fields) == input->width;
    bool stored = names && !fields.out_of_memory;
    for (size_t i = 0; fits && stored && i < input->width; i++) {
        names[i] = sl_pool_format(&run->pool, "%s", sl_fields_text(&fields, i));
        stored = names[i] != NULL;
    }
    sl_fields_free(&fields);
    if (!stored) {
        return SL_FAIL_MEMORY(error);
    }
    input->format.header_names = names;
    return fits ? SL_OK
                : SL_FAIL(error, SL_INVALID,
                          "--columns takes %zu names with commas between, for %s to %s, not '%s'",
                          input->width, input->format.columns[0],
                          input->format.columns[input->width - 1], option);
}

static sl_status open_stream(cli_run *run, sl_error *error) {
    const char *path = run->rows_path;
    run->input.stream = path ? fopen(path, "rb") : stdin;
    if (!run->input.stream) {
        return SL_FAIL(error, SL_IO, "cannot open %s: %s", path, strerror(errno));
    }
    if (!path && isatty(STDIN_FILENO)) {
        cli_report("type the rows, then Ctrl-D");
    }
    return SL_OK;
}

static sl_status open_rows(cli_run *run, const char *const *columns, sl_error *error) {
    cli_input *input = &run->input;
    input->format = (sl_row_format){
        .columns = columns,
        .optional = input->has_motion ? motion_columns : NULL,
        .decimal_comma = cli_has(&run->arguments, "decimal-comma"),
        .keeps_text = cli_has(&run->arguments, "keep"),
        .has_options = true,
    };
    while (columns[input->width]) {
        input->width++;
    }
    /* Commands point into the ids even when there are none. */
    if (!SL_RESERVE(run->row_ids, 1)) {
        return SL_FAIL_MEMORY(error);
    }
    SL_TRY(read_header_names(run, error));
    SL_TRY(open_stream(run, error));
    struct stat file;
    input->is_file = fstat(fileno(input->stream), &file) == 0 && S_ISREG(file.st_mode);
    off_t start = ftello(input->stream);
    SL_TRY(read_first_block(run, error));
    if (input->format.keeps_text && sl_rows_width(input->rows) > MOST_KEPT_COLUMNS) {
        return SL_FAIL(error, SL_LIMIT, "the rows have %zu columns, and --keep takes at most %d",
                       sl_rows_width(input->rows), MOST_KEPT_COLUMNS);
    }
    if (!input->ended && input->is_file) {
        SL_TRY(check_file(run, start, error));
    }
    /* With --all-pairs, a row of output comes from two rows. */
    bool pairs = cli_has(&run->arguments, "all-pairs");
    for (size_t row = 0; input->format.keeps_text && row < (pairs ? 2U : 1U); row++) {
        for (size_t i = 0; i < sl_rows_width(input->rows); i++) {
            cli_table_keep_column(&run->table,
                                  !pairs ? ""
                                  : row  ? "to_"
                                         : "from_",
                                  sl_rows_name(input->rows, i));
        }
    }
    return SL_OK;
}

sl_status cli_open_rows(cli_run *run, const char *const *columns, size_t rows_per_request,
                        sl_error *error) {
    run->input.portion_rows = rows_per_request;
    return open_rows(run, columns, error);
}

void cli_close_rows(cli_run *run) {
    cli_input *input = &run->input;
    sl_rows_close(input->rows);
    if (input->stream && input->stream != stdin) {
        fclose(input->stream);
    }
    free(input->motion.velocities.items);
    free(input->motion.teams.items);
    sl_buffer_free(&input->kept);
    free(input->first_kept.items);
    sl_pool_free(&input->pool);
    free(run->numbers.items);
    free(run->row_ids.items);
}

/* Portions. */

bool cli_has_rows(const cli_run *run) {
    const cli_input *input = &run->input;
    return !input->has_begun || !input->ended || input->first + input->count < input->block_count;
}

static sl_status read_later_block(cli_run *run, sl_error *error) {
    cli_input *input = &run->input;
    size_t answered = input->block_first + input->block_count;
    SL_TRY(cli_table_flush(&run->table, error));
    if (input->knows_total) {
        cli_show_progress("answered %zu of %zu rows", answered, input->total);
    } else {
        cli_show_progress("answered %zu rows", answered);
    }
    sl_error cause;
    sl_status status = read_block(run, &cause);
    return status == SL_OK ? SL_OK
                           : SL_FAIL(error, status, "%.400s; only the first %zu rows were answered",
                                     cause.message, answered);
}

sl_status cli_next_rows(cli_run *run, size_t *count, sl_error *error) {
    cli_input *input = &run->input;
    input->has_begun = true;
    input->first += input->count;
    sl_pool_free(&input->pool);
    if (input->first == input->block_count && !input->ended) {
        SL_TRY(read_later_block(run, error));
    }
    size_t left = input->block_count - input->first;
    *count = input->count = input->portion_rows ? cli_share(left, input->portion_rows) : left;
    return SL_OK;
}

sl_status cli_read_rows(cli_run *run, const char *const *columns, size_t *count, sl_error *error) {
    SL_TRY(open_rows(run, columns, error));
    return cli_next_rows(run, count, error);
}

sl_status cli_read_id_rows(cli_run *run, const char *const *columns, size_t *count,
                           sl_error *error) {
    run->input.has_ids = true;
    return cli_read_rows(run, columns, count, error);
}

sl_status cli_read_moving_rows(cli_run *run, cli_moving_rows *rows, sl_error *error) {
    static const char *const columns[] = {"id", "x", "y", "z", NULL};
    const cli_motion *motion = &run->input.motion;
    run->input.has_motion = true;
    SL_TRY(cli_read_id_rows(run, columns, &rows->count, error));
    rows->ids = run->row_ids.items;
    rows->velocities = motion->has_velocities ? motion->velocities.items : NULL;
    rows->teams = motion->has_teams ? motion->teams.items : NULL;
    return cli_take_points(run, 1, &rows->points, error);
}

float *cli_take_columns(cli_run *run, size_t row_count, size_t column, size_t width) {
    cli_input *input = &run->input;
    float *values = sl_pool_allocate(&input->pool, row_count, width * sizeof *values);
    for (size_t i = 0; values && i < row_count; i++) {
        const float *row = run->numbers.items + (input->first + i) * input->width;
        memcpy(values + i * width, row + column, width * sizeof *values);
    }
    return values;
}

sl_status cli_take_points(cli_run *run, size_t column, const float **points, sl_error *error) {
    *points = cli_take_columns(run, run->input.count, column, 3);
    return *points ? SL_OK : SL_FAIL_MEMORY(error);
}

static const char *kept_cells(const cli_run *run, size_t item) {
    const cli_input *input = &run->input;
    if (item >= input->count) {
        return NULL;
    }
    return (const char *)input->kept.block + input->first_kept.items[input->first + item];
}

void cli_put_kept(cli_run *run, size_t item) {
    if (run->input.format.keeps_text) {
        cli_put_kept_cells(&run->table, kept_cells(run, item), sl_rows_width(run->input.rows));
    }
}

void cli_begin_row(cli_run *run, size_t item) {
    cli_put_kept(run, item);
    cli_put_id(&run->table, run->input.block_first + run->input.first + item);
}
