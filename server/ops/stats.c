#include "stats.h"

#include "clock.h"
#include "fail.h"
#include "ops/memory.h"
#include "text.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Adds up one counter over all threads. */
#define TOTAL(host, counter) total((host), offsetof(sl_counters, counter), 0)
#define TOTAL_AT(host, array, index) total((host), offsetof(sl_counters, array), (index))

static uint64_t total(const sl_host *host, size_t offset, size_t index) {
    uint64_t sum = 0;
    for (const sl_counters *each = host->metrics->threads; each; each = each->next) {
        sum += ((const sl_counter *)((const char *)each + offset))[index];
    }
    return sum;
}

static void print_family(FILE *stream, const char *name, const char *help) {
    const char *type = strstr(name, "_total")     ? "counter"
                       : strstr(name, "duration") ? "histogram"
                                                  : "gauge";
    fprintf(stream, "# HELP sightline_%s %s\n# TYPE sightline_%s %s\n", name, help, name, type);
}

static void print_single(FILE *stream, const char *name, const char *help, uint64_t value) {
    print_family(stream, name, help);
    fprintf(stream, "sightline_%s %" PRIu64 "\n", name, value);
}

static void print_labelled(FILE *stream, const char *name, const char *label, const char *text,
                           uint64_t value) {
    fprintf(stream, "sightline_%s{%s=\"%s\"} %" PRIu64 "\n", name, label, text, value);
}

static void print_by_operation(const sl_host *host, FILE *stream, const char *name,
                               const char *help, size_t offset) {
    const ProtobufCMessageDescriptor *type = &sightline__v1__operation__descriptor;
    print_family(stream, name, help);
    for (size_t i = 0; i < type->n_fields; i++) {
        print_labelled(stream, name, "operation", type->fields[i].name,
                       total(host, offset, type->fields[i].id));
    }
}

static void print_errors(const sl_host *host, FILE *stream) {
    const ProtobufCEnumDescriptor *type = &sightline__v1__error_code__descriptor;
    print_family(stream, "errors_total", "Failed operations, requests and connections.");
    for (size_t i = 1; i < type->n_values; i++) {
        char code[32];
        snprintf(code, sizeof code, "%s", type->values[i].name + strlen("ERROR_CODE_"));
        for (char *letter = code; *letter; letter++) {
            *letter = (char)tolower(*letter);
        }
        print_labelled(stream, "errors_total", "code", code,
                       TOTAL_AT(host, errors, (size_t)type->values[i].value));
    }
}

static void print_requests(const sl_host *host, FILE *stream) {
    print_family(stream, "request_duration_seconds", "From a whole frame to its reply.");
    uint64_t count = 0;
    for (size_t i = 0; i < SL_DURATION_BUCKETS; i++) {
        char bound[32] = "+Inf";
        if (i < SL_DURATION_BUCKETS - 1) {
            snprintf(bound, sizeof bound, "%g", (double)sl_duration_bounds_us[i] / 1e6);
        }
        count += TOTAL_AT(host, durations, i);
        print_labelled(stream, "request_duration_seconds_bucket", "le", bound, count);
    }
    fprintf(stream,
            "sightline_request_duration_seconds_sum %.9f\n"
            "sightline_request_duration_seconds_count %" PRIu64 "\n",
            (double)TOTAL(host, duration_ns) / SL_NS_PER_SECOND, count);
    print_single(stream, "requests_total", "Requests answered.", count);
    print_by_operation(host, stream, "operations_total", "Operations answered.",
                       offsetof(sl_counters, operations));
    print_by_operation(host, stream, "items_total", "Items, as their limit counts them.",
                       offsetof(sl_counters, items));
    print_errors(host, stream);
    print_single(stream, "work_steps_total", "Steps of work, as the limit counts them.",
                 TOTAL(host, steps));
    print_single(stream, "long_requests", "Requests with the compute threads.",
                 host->metrics->long_requests);
    print_single(stream, "helpers_total", "Threads that joined a large operation.",
                 TOTAL(host, helps));
    print_single(stream, "slices_total", "Slices of large operations.", TOTAL(host, slices));
    print_single(stream, "helped_slices_total", "Slices that another thread took over.",
                 TOTAL(host, helped_slices));
}

static void print_connections(const sl_host *host, FILE *stream) {
    const sl_metrics *metrics = host->metrics;
    print_single(stream, "connections", "Open connections.", metrics->connections);
    print_single(stream, "accepted_connections_total", "Connections taken on.",
                 metrics->accepted_connections);
    print_single(stream, "refused_connections_total", "Connections turned away at a limit.",
                 metrics->refused_connections);
    print_single(stream, "pauses_total", "Waits for room at the limit on buffered bytes.",
                 metrics->pauses);
    print_single(stream, "received_bytes_total", "From clients.", TOTAL(host, received_bytes));
    print_single(stream, "sent_bytes_total", "To clients.", TOTAL(host, sent_bytes));
    print_single(stream, "buffered_bytes", "Held for requests and replies on their way.",
                 metrics->buffered_bytes);
}

static bool print_worlds(const sl_host *host, FILE *stream) {
    sl_arena arena = {.limit_bytes = SIZE_MAX};
    size_t count = 0;
    sl_served_world **worlds = sl_registry_list(host->registry, &arena, &count);
    print_family(stream, "world_memory_bytes", "Of each world's present version.");
    for (size_t i = 0; worlds && i < count; i++) {
        const char *label = sl_text_label(worlds[i]->name, &arena);
        if (label) {
            print_labelled(stream, "world_memory_bytes", "world", label,
                           sl_world_bytes(worlds[i]->world));
        }
        sl_served_world_release(worlds[i]);
    }
    bool listed = !arena.out_of_memory;
    sl_arena_free(&arena);
    print_single(stream, "all_worlds_memory_bytes", "With old versions that are still in use.",
                 sl_registry_bytes(host->registry));
    print_single(stream, "reloads_total", "Worlds loaded anew.", host->metrics->reloads);
    print_single(stream, "failed_reloads_total", "Reloads that left the old world serving.",
                 host->metrics->failed_reloads);
    sl_instance_totals instances = sl_instances_total(host->instances);
    print_single(stream, "instances", "Instances that exist.", instances.count);
    print_single(stream, "instance_memory_bytes", "Of all instances.", instances.bytes);
    return listed;
}

sl_status sl_stats_print(const sl_host *host, FILE *stream, sl_error *error) {
    print_family(stream, "build_info", "The daemon's version.");
    print_labelled(stream, "build_info", "version", SIGHTLINE_VERSION, 1);
    print_single(stream, "uptime_seconds", "Since the daemon started.",
                 (sl_now_ms() - host->metrics->start_ms) / 1000);
    print_single(stream, "resident_memory_bytes", "Of the whole process.", sl_resident_bytes());
    bool listed = print_worlds(host, stream);
    print_connections(host, stream);
    print_requests(host, stream);
    return listed && fflush(stream) == 0 && !ferror(stream) ? SL_OK : SL_FAIL_MEMORY(error);
}

/* Each line that is no comment is a name, a space and a number. */
static sl_status list_lines(char *text, sl_arena *arena, sl_stats_result *result, sl_error *error) {
    size_t most = 1;
    for (const char *end = text; (end = strchr(end, '\n')); end++) {
        most += end[1] != '#';
    }
    const char **names = sl_arena_allocate(arena, most, sizeof *names);
    double *values = sl_arena_allocate(arena, most, sizeof *values);
    *result = (sl_stats_result){.names = names, .values = values};
    for (char *line; names && values && (line = strtok_r(text, "\n", &text));) {
        const char *space = strrchr(line, ' ');
        if (*line != '#' && space) {
            names[result->count] = sl_arena_copy_text(arena, line, (size_t)(space - line));
            values[result->count++] = strtod(space + 1, NULL);
        }
    }
    return arena->over_limit || arena->out_of_memory ? SL_FAIL_MEMORY(error) : SL_OK;
}

sl_status sl_stats_list(const sl_host *host, sl_arena *arena, sl_stats_result *result,
                        sl_error *error) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream) {
        return SL_FAIL_MEMORY(error);
    }
    sl_status status = sl_stats_print(host, stream, error);
    /* Flushing does not end the text with a zero if it just fills its buffer. Closing does. */
    if (fclose(stream) != 0 || !text) {
        status = SL_FAIL_MEMORY(error);
    }
    if (status == SL_OK) {
        status = list_lines(text, arena, result, error);
    }
    free(text);
    return status;
}
