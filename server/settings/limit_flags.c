#include "limit_flags.h"

#include "fail.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define GIB ((size_t)1 << 30)
#define PLENTY ((size_t)1 << 50) /* Far from overflowing in any sum. */
#define MESSAGE_BYTES (2 * GIB - 1)

typedef struct unit {
    const char *suffix;
    size_t factor;
} unit;

/* A value is shown in the first unit that divides it. */
typedef struct quantity {
    const char *placeholder;
    const char *example;
    const unit *units;
} quantity;

static const quantity counts = {"N", "a whole number", (const unit[]){{"", 1}, {0}}};

static const quantity sizes = {"SIZE", "a size such as 4096, 64K, 16M or 2G",
                               (const unit[]){{"G", GIB},
                                              {"M", MIB},
                                              {"K", KIB},
                                              {"", 1},
                                              {"B", 1},
                                              {"GiB", GIB},
                                              {"MiB", MIB},
                                              {"KiB", KIB},
                                              {"GB", GIB},
                                              {"MB", MIB},
                                              {"KB", KIB},
                                              {0}}};

static const quantity durations = {
    "TIME", "a time with its unit, such as 500ms, 30s or 10m",
    (const unit[]){{"h", 3600000}, {"m", 60000}, {"s", 1000}, {"ms", 1}, {"min", 60000}, {0}}};

typedef struct limit_flag {
    const char *name;
    size_t offset;
    const quantity *quantity;
    size_t most;
    const char *help;
} limit_flag;

#define AT(field) offsetof(sl_limits, field)

static const limit_flag flags[] = {
    {"max-frame-size", AT(frame_bytes), &sizes, MESSAGE_BYTES, "Of a request."},
    {"max-decoded-size", AT(decoded_bytes), &sizes, PLENTY, "Of a request in memory."},
    {"max-operations", AT(operations), &counts, PLENTY, "In a request."},
    {"max-items", AT(items), &counts, PLENTY, "Lines, points and so on in a request."},
    {"max-reply-size", AT(reply_bytes), &sizes, GIB, "Of a reply."},
    {"max-work", AT(work_steps), &counts, PLENTY, "Tree and portal steps for a request."},
    {"max-connections", AT(connections), &counts, PLENTY, "At one time."},
    {"max-unsent", AT(unsent_bytes), &sizes, PLENTY, "Replies that one client has not read."},
    {"max-buffered", AT(buffered_bytes), &sizes, PLENTY, "For all connections together."},
    {"max-instances", AT(instances), &counts, PLENTY, "At one time."},
    {"max-instance-memory", AT(instance_bytes), &sizes, PLENTY, "Of all instances."},
    {"max-movers", AT(movers), &counts, 1 << 24, "In an instance."},
    {"max-viewers", AT(viewers), &counts, 1 << 24, "In an instance."},
    {"max-uploads", AT(uploads), &counts, PLENTY, "At one time."},
    {"max-upload-size", AT(upload_bytes), &sizes, MESSAGE_BYTES, "Of a scene as it is sent."},
    {"max-upload-decoded-size", AT(upload_decoded_bytes), &sizes, PLENTY, "Of a scene in memory."},
    {"max-upload-faces", AT(upload_faces), &counts, PLENTY, "Triangles and planes in a scene."},
    {"max-worlds", AT(worlds), &counts, PLENTY, "At one time."},
    {"max-world-memory", AT(world_bytes), &sizes, PLENTY, "Of all worlds."},
    {"max-name-size", AT(name_bytes), &sizes, 4 * KIB, "Of a world or an instance."},
    {"max-reader-memory", AT(reader_bytes), &sizes, PLENTY, "To read a file."},
    {"reader-timeout", AT(reader_ms), &durations, PLENTY, "To read a file."},
    {"frame-timeout", AT(frame_ms), &durations, PLENTY, "To send the rest of a request."},
    {"send-timeout", AT(send_ms), &durations, PLENTY, "To read replies that are waiting."},
    {"token-timeout", AT(token_ms), &durations, PLENTY, "To show a token."},
    {"stop-timeout", AT(drain_ms), &durations, 86400000, "To answer requests after SIGTERM."},
    {"watch-delay", AT(watch_ms), &durations, PLENTY, "That files must be still for --watch."},
    {"slow", AT(slow_ms), &durations, PLENTY, "Slower requests are logged."},
};

enum {
    FLAG_COUNT = sizeof flags / sizeof *flags,
    HELP_COLUMN = 33,
};

const char *sl_limit_flag_name(size_t index) {
    return index < FLAG_COUNT ? flags[index].name : NULL;
}

static const unit *unit_to_show(const limit_flag *flag, size_t value) {
    const unit *each = flag->quantity->units;
    while (value % each->factor != 0) {
        each++;
    }
    return each;
}

sl_status sl_limit_flag_parse(size_t index, const char *text, sl_limits *limits, sl_error *error) {
    const limit_flag *flag = &flags[index];
    char *suffix = NULL;
    double value = strtod(text, &suffix);
    const unit *named = flag->quantity->units;
    while (named->suffix && strcasecmp(named->suffix, suffix + strspn(suffix, " ")) != 0) {
        named++;
    }
    if (!isdigit((unsigned char)*text) || !named->suffix ||
        (named->factor == 1 && strchr(text, '.'))) {
        return SL_FAIL(error, SL_INVALID, "--%s takes %s, not '%s'", flag->name,
                       flag->quantity->example, text);
    }
    value *= (double)named->factor;
    if (value < 1 || value > (double)flag->most) {
        const unit *shown = unit_to_show(flag, flag->most);
        return SL_FAIL(error, SL_INVALID, "--%s must be above 0 and at most %zu%s, unlike '%s'",
                       flag->name, flag->most / shown->factor, shown->suffix, text);
    }
    *(size_t *)((char *)limits + flag->offset) = (size_t)value;
    return SL_OK;
}

void sl_limit_flags_print(FILE *stream) {
    for (const limit_flag *flag = flags; flag < flags + FLAG_COUNT; flag++) {
        size_t value = *(const size_t *)((const char *)&sl_default_limits + flag->offset);
        const unit *shown = unit_to_show(flag, value);
        int width = fprintf(stream, "  --%s %s", flag->name, flag->quantity->placeholder);
        fprintf(stream, "%*s %s Default %zu%s.\n", HELP_COLUMN - width, "", flag->help,
                value / shown->factor, shown->suffix);
    }
}
