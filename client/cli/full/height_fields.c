#include "height_fields.h"

#include "fail.h"
#include "height_field.h"

#include <string.h>

enum {
    SAMPLES_PER_REQUEST = 1 << 16 /* Few enough not to hold up the daemon's other clients. */
};

static sl_status refuse_mismatch(sl_error *error) {
    return SL_FAIL(error, SL_PROTOCOL, "the daemon's samples do not fit its description");
}

static sl_status ask(cli_run *run, sl_samples_query query, sl_samples_result *result,
                     sl_error *error) {
    size_t index = sl_batch_add_samples(cli_new_request(run), &query);
    SL_TRY(cli_ask(run, error));
    SL_TRY(sl_batch_get_samples(run->batch, index, result, error));
    return result->count == query.count ? SL_OK : refuse_mismatch(error);
}

static sl_status fetch_samples(cli_run *run, int32_t object, sl_height_field *field,
                               sl_error *error) {
    size_t total = field->columns * field->rows;
    float *values = sl_pool_allocate(&run->pool, total, sizeof *values);
    uint8_t *holes = sl_pool_allocate(&run->pool, total, 1);
    if (!values || !holes) {
        return SL_FAIL_MEMORY(error);
    }
    for (size_t first = 0; first < total; first += SAMPLES_PER_REQUEST) {
        sl_samples_result result;
        SL_TRY(ask(run,
                   (sl_samples_query){object, first, cli_share(total - first, SAMPLES_PER_REQUEST)},
                   &result, error));
        memcpy(values + first, result.values, result.count * sizeof *values);
        memcpy(holes + first, result.cell_holes, result.count);
    }
    /* The last column begins no cells. */
    size_t columns = field->columns - 1;
    for (size_t row = 1; row + 1 < field->rows; row++) {
        memmove(holes + row * columns, holes + row * field->columns, columns);
    }
    field->float_samples = values;
    field->cell_holes = memchr(holes, 1, columns * (field->rows - 1)) ? holes : NULL;
    return SL_OK;
}

sl_status cli_fetch_height_field(cli_run *run, int32_t object, const sl_height_field *known,
                                 cli_height_field *fetched, sl_error *error) {
    sl_samples_result head;
    SL_TRY(ask(run, (sl_samples_query){object, 0, 1}, &head, error));
    if (head.surface == SL_NONE) {
        *fetched = (cli_height_field){0};
        return SL_OK;
    }
    sl_height_field field = {head.columns, head.rows,
                             .spacing = {head.column_spacing, head.row_spacing},
                             .scale = head.scale};
    if (!sl_height_field_has_valid_size(&field) ||
        (size_t)head.surface >= run->description.surface_count) {
        return refuse_mismatch(error);
    }
    SL_TRY(known ? SL_OK : fetch_samples(run, object, &field, error));
    *fetched = (cli_height_field){known ? known : sl_pool_copy(&run->pool, &field, 1, sizeof field),
                                  (uint16_t)head.surface};
    return fetched->field ? SL_OK : SL_FAIL_MEMORY(error);
}
