#include "records.h"

#include "common/nodes.h"
#include "common/numbers.h"

#include <zlib.h>

enum {
    FIRST_VERSION = 7000,
    MAX_DEFLATE_RATIO = 1032,
};

#define BINARY_MARK "Kaydara FBX Binary"

void sl_fbx_open(sl_fbx_file *file, sl_draft *draft) {
    *file =
        (sl_fbx_file){.draft = draft, .bytes = sl_draft_load(draft, SL_MAX_MESH_FILE_MEBIBYTES)};
    if (!file->bytes.data) {
        return;
    }
    file->is_text = strncmp((const char *)file->bytes.data, BINARY_MARK, strlen(BINARY_MARK)) != 0;
    if (file->is_text) {
        sl_fbx_parse_text(file);
    } else {
        sl_fbx_parse_binary(file);
    }
}

void sl_fbx_close(sl_fbx_file *file) {
    free(file->bytes.data);
    free(file->values.items);
    sl_pool_free(&file->pool);
}

void sl_fbx_fail(const sl_fbx_file *file, size_t place, const char *format, ...) {
    char source[SL_ERROR_BYTES];
    snprintf(source, sizeof source, file->is_text ? "%s:%zu" : "%s: offset %zu",
             file->draft->scene.source, place);
    va_list arguments;
    va_start(arguments, format);
    sl_report_list(&file->draft->error, SL_INVALID, source, format, arguments);
    va_end(arguments);
}

void sl_fbx_check_version(const sl_fbx_file *file, double version) {
    if (version < FIRST_VERSION) {
        sl_report(&file->draft->error, SL_UNSUPPORTED, file->draft->scene.source,
                  "is FBX version %.1f, and 6.1 and older are not read; export it as FBX 2011 "
                  "(version 7.1) or later",
                  version / 1000);
    }
}

sl_fbx_record *sl_fbx_keep_record(sl_fbx_file *file, const char *name, size_t place, int depth) {
    sl_error *error = &file->draft->error;
    if (depth > SL_FBX_MAX_DEPTH) {
        sl_fbx_fail(file, place, "records nest more than %d deep", SL_FBX_MAX_DEPTH);
    }
    sl_fbx_record record = {
        .name = name,
        .place = place,
        .values =
            sl_pool_copy(&file->pool, file->values.items, file->values.count, sizeof(sl_fbx_value)),
        .value_count = file->values.count,
    };
    file->values.count = 0;
    sl_fbx_record *kept = sl_pool_copy(&file->pool, &record, 1, sizeof record);
    return sl_allocated(error, record.values && kept) && sl_ok(error) ? kept : NULL;
}

const sl_fbx_record *sl_fbx_child(const sl_fbx_record *record, const char *name) {
    const sl_fbx_record *child = record ? record->first_child : NULL;
    while (child && strcmp(child->name, name) != 0) {
        child = child->next;
    }
    return child;
}

sl_fbx_value sl_fbx_value_at(const sl_fbx_record *record, size_t index) {
    sl_fbx_value value =
        record && index < record->value_count ? record->values[index] : (sl_fbx_value){0};
    value.text = value.text ? value.text : "";
    return value;
}

/* Text has "Class::name". Binary has the name, a NUL and then the class. */
const char *sl_fbx_name(const sl_fbx_file *file, const sl_fbx_record *object) {
    const char *name = sl_fbx_value_at(object, 1).text;
    const char *colons = file->is_text ? strstr(name, "::") : NULL;
    return colons ? colons + 2 : name;
}

static bool parse_numbers(const sl_fbx_array *array, double *numbers) {
    const char *text = (const char *)array->data;
    for (size_t i = 0; i < array->count; i++) {
        char *end;
        numbers[i] = sl_parse_double(text, &end);
        if (end == text) {
            return false;
        }
        text = sl_skip_spaces(end);
        text += *text == ',';
    }
    return *sl_skip_spaces(text) == '}';
}

/* The numbers' own memory holds the inflated bytes, which are then widened from the end. */
static bool unpack_numbers(sl_error *error, const sl_fbx_array *array, double *numbers) {
    size_t width = sl_scalar_bytes(array->type);
    const uint8_t *bytes = array->data;
    uLongf size = array->size;
    if (array->deflated && array->count > 0) {
        bytes = (const uint8_t *)numbers;
        size = array->count * width;
        int outcome = uncompress((Bytef *)numbers, &size, array->data, array->size);
        if (!sl_allocated(error, outcome != Z_MEM_ERROR) || outcome != Z_OK) {
            return false;
        }
    }
    bool whole = size >= array->count * width;
    for (size_t i = array->count; whole && i-- > 0;) {
        numbers[i] = sl_scalar_load(array->type, bytes + i * width, false);
    }
    return whole;
}

double *sl_fbx_numbers(sl_fbx_file *file, const sl_fbx_record *record, size_t *count) {
    sl_error *error = &file->draft->error;
    sl_fbx_array array = sl_fbx_value_at(record, 0).array;
    *count = 0;
    if (!record || !sl_ok(error)) {
        return NULL;
    }
    bool possible =
        array.data && array.count <= array.size * (array.deflated ? MAX_DEFLATE_RATIO : 1);
    double *numbers = possible ? calloc(array.count + 1, sizeof *numbers) : NULL;
    sl_allocated(error, numbers || !possible);
    if (!numbers || !(file->is_text ? parse_numbers(&array, numbers)
                                    : unpack_numbers(error, &array, numbers))) {
        sl_fbx_fail(file, record->place,
                    "%.40s is not an array of the %zu numbers that it declares", record->name,
                    array.count);
        free(numbers);
        return NULL;
    }
    *count = array.count;
    return numbers;
}
