/* Filling a query from the options and asking it, by the tables that come from the schema. A field
 * is set by the option of its name, if the command lists one. */
#include "batch.h"
#include "command.h"
#include "fail.h"

#include <assert.h>
#include <string.h>
#include <strings.h>

static sl_status read_scalar(const cli_arguments *arguments, const sl_field *field,
                             ProtobufCType type, void *member, sl_error *error) {
    const char *text = cli_text(arguments, field->option);
    size_t number = 0;
    switch (type) {
    case PROTOBUF_C_TYPE_BOOL:
        *(bool *)member = true;
        return SL_OK;
    case PROTOBUF_C_TYPE_FLOAT:
        return cli_floats(arguments, field->option, member, 1, error);
    case PROTOBUF_C_TYPE_FIXED64:
        return cli_parse_id(text, member)
                   ? SL_OK
                   : SL_FAIL(error, SL_INVALID,
                             "--%s takes a whole number from 0 to 2^64 - 1, not '%s'",
                             field->option, text);
    case PROTOBUF_C_TYPE_ENUM:
        while (number < field->words->count &&
               strcasecmp(cli_word(field->words, number), text) != 0) {
            number++;
        }
        break;
    default:
        SL_TRY(cli_count(arguments, field->option, &number, error));
    }
    sl_copy_number(member, field->bytes, &number, sizeof number);
    return SL_OK;
}

static sl_status read_list(cli_run *run, const sl_field *field, void *query, sl_error *error) {
    void *member = sl_member(query, field->offset);
    size_t *count = sl_size_member(query, field->count_offset);
    if (field->kind == SL_FIELD_TEXTS) {
        return cli_option_texts(run, field->option, member, count, error);
    }
    if (field->bytes == sizeof(uint64_t)) {
        return cli_option_ids(run, field->option, member, count, error);
    }
    return cli_option_indices(run, field->option, member, count, error);
}

static sl_status read_doors(cli_run *run, const char *option, sl_doors *doors, sl_error *error) {
    const char *by_index = sl_pool_format(&run->pool, "%s-portal", option);
    if (!by_index) {
        return SL_FAIL_MEMORY(error);
    }
    SL_TRY(cli_option_texts(run, option, &doors->names, &doors->name_count, error));
    return cli_option_indices(run, by_index, &doors->portals, &doors->portal_count, error);
}

/* Whether its option gives names, which only the world's description can turn into numbers. */
static bool takes_names(const sl_field *field) {
    static const char *const options[] = {"layers", "system", "surfaces", "ignore", NULL};
    const char *const *each = options;
    while (*each && strcmp(*each, field->option) != 0) {
        each++;
    }
    return *each != NULL;
}

static sl_status read_names(cli_run *run, const sl_field *field, void *query, sl_error *error) {
    void *member = sl_member(query, field->offset);
    if (field->kind == SL_FIELD_COLUMN) {
        return cli_surfaces(run, field->option, member, sl_size_member(query, field->count_offset),
                            error);
    }
    if (field->kind == SL_FIELD_MESSAGE) {
        return cli_ignored(run, member, error);
    }
    return strcmp(field->option, "layers") == 0 ? cli_layers(run, member, error)
                                                : cli_system(run, member, error);
}

static sl_status read_plain(cli_run *run, const sl_layout *layout, const sl_field *field,
                            void *query, sl_error *error) {
    const cli_arguments *arguments = &run->arguments;
    void *member = sl_member(query, field->offset);
    if (field->layout == &sl_camera_layout) {
        return cli_camera(arguments, member, error);
    }
    if (field->layout == &sl_doors_layout) {
        return read_doors(run, field->option, member, error);
    }
    if (!cli_has(arguments, field->option) || field->per_item ||
        field->kind == SL_FIELD_ITEM_COUNT) {
        return SL_OK;
    }
    SL_TRY(cli_choice(arguments, field->option, &(int){0}, error));
    switch (field->kind) {
    case SL_FIELD_SCALAR:
        return read_scalar(arguments, field, sl_field_descriptor(layout, field)->type, member,
                           error);
    case SL_FIELD_OPTIONAL:
        assert(sl_field_descriptor(layout, field)->type == PROTOBUF_C_TYPE_FLOAT);
        return cli_optional(arguments, field->option, member, error);
    case SL_FIELD_TEXT:
        *(const char **)member = cli_text(arguments, field->option);
        return SL_OK;
    default:
        /* Only its command knows how long a list of floats must be. */
        return sl_field_descriptor(layout, field)->type == PROTOBUF_C_TYPE_FLOAT
                   ? SL_OK
                   : read_list(run, field, query, error);
    }
}

static sl_status read_fields(cli_run *run, const sl_layout *layout, bool names, void *query,
                             sl_error *error) {
    SL_FOR_EACH_FIELD(field, layout) {
        const sl_layout *inner = field->layout;
        if (takes_names(field)) {
            SL_TRY(names ? read_names(run, field, query, error) : SL_OK);
        } else if (inner && inner != &sl_camera_layout && inner != &sl_doors_layout) {
            SL_TRY(read_fields(run, inner, names, sl_member(query, field->offset), error));
        } else if (!names) {
            SL_TRY(read_plain(run, layout, field, query, error));
        }
    }
    return SL_OK;
}

/* A wrong option is reported before the user types any rows, and the daemon is asked after. */
sl_status cli_read_query(cli_run *run, const sl_operation *operation, const char *const *columns,
                         void *query, sl_error *error) {
    const sl_layout *layout = operation->query;
    SL_TRY(read_fields(run, layout, false, query, error));
    if (columns) {
        SL_TRY(cli_read_rows(run, columns, sl_size_member(query, layout->items_offset), error));
    }
    return read_fields(run, layout, true, query, error);
}

sl_status cli_open_query(cli_run *run, const sl_operation *operation, const char *const *columns,
                         size_t rows_per_request, void *query, sl_error *error) {
    SL_TRY(read_fields(run, operation->query, false, query, error));
    SL_TRY(cli_open_rows(run, columns, rows_per_request, error));
    return read_fields(run, operation->query, true, query, error);
}

sl_status cli_ask_query(cli_run *run, const sl_operation *operation, const void *query,
                        void *result, sl_error *error) {
    size_t index = sl_batch_add(cli_new_request(run), operation, query);
    SL_TRY(cli_ask(run, error));
    return sl_batch_get(run->batch, index, operation, result, error);
}

sl_status cli_ask_slice(cli_run *run, const sl_operation *operation, const void *query,
                        size_t first, size_t most, void *result, sl_error *error) {
    size_t count = cli_share(sl_layout_items(operation->query, query, 0) - first, most);
    sl_any_query slice;
    sl_query_slice(operation->query, query, first, count, &slice);
    return cli_ask_query(run, operation, &slice, result, error);
}

const char *cli_word(const sl_words *words, size_t number) {
    return number < words->count && words->words[number] ? words->words[number] : "unknown";
}
