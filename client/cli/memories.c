/* The file that keeps walkers' memories from one run to the next: a line of hex for each row. */
#include "command.h"
#include "fail.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    WORD_DIGITS = 8,
    LINE_DIGITS = WORD_DIGITS * SL_MEMORY_WORDS,
};

const sl_option cli_memory_options[] = {
    {"memory", "FILE",
     .help = "Keep each row's last six triangles here, and try them first\nnext time, so that it "
             "stays on a bridge or under it."},
    {0},
};

static sl_status read_lines(FILE *stream, const char *path, uint32_t *memories, size_t count,
                            sl_error *error) {
    char line[2 * LINE_DIGITS];
    size_t read_count = 0;
    for (; fgets(line, sizeof line, stream); read_count++) {
        if (strspn(line, "0123456789abcdef") != LINE_DIGITS ||
            strcspn(line, "\r\n") != LINE_DIGITS) {
            return SL_FAIL(error, SL_INVALID,
                           "%.200s:%zu: a memory is %d hex digits, as --memory writes them", path,
                           read_count + 1, LINE_DIGITS);
        }
        for (size_t word = SL_MEMORY_WORDS; read_count < count && word-- > 0;) {
            line[WORD_DIGITS * (word + 1)] = '\0';
            memories[SL_MEMORY_WORDS * read_count + word] =
                (uint32_t)strtoul(line + WORD_DIGITS * word, NULL, 16);
        }
    }
    if (ferror(stream)) {
        return SL_FAIL(error, SL_IO, "cannot read %s: %s", path, strerror(errno));
    }
    if (read_count != 0 && read_count != count) {
        return SL_FAIL(error, SL_INVALID,
                       "%.200s has %zu memories for %zu rows; remove it to start again", path,
                       read_count, count);
    }
    return SL_OK;
}

sl_status cli_load_memories(cli_run *run, size_t count, uint32_t **memories, sl_error *error) {
    const char *path = cli_text(&run->arguments, "memory");
    *memories = NULL;
    if (!path) {
        return SL_OK;
    }
    *memories = sl_pool_allocate(&run->pool, count, SL_MEMORY_WORDS * sizeof **memories);
    if (!*memories) {
        return SL_FAIL_MEMORY(error);
    }
    FILE *stream = fopen(path, "r");
    if (!stream) {
        return errno == ENOENT ? SL_OK
                               : SL_FAIL(error, SL_IO, "cannot open %s: %s", path, strerror(errno));
    }
    sl_status status = read_lines(stream, path, *memories, count, error);
    fclose(stream);
    return status;
}

void cli_keep_memories(uint32_t *memories, size_t first, const uint32_t *answered, size_t count) {
    if (memories && answered) {
        memcpy(memories + SL_MEMORY_WORDS * first, answered,
               count * SL_MEMORY_WORDS * sizeof *memories);
    }
}

sl_status cli_save_memories(const cli_run *run, size_t count, const uint32_t *memories,
                            sl_error *error) {
    const char *path = cli_text(&run->arguments, "memory");
    if (!path) {
        return SL_OK;
    }
    FILE *stream = fopen(path, "w");
    for (size_t i = 0; stream && i < SL_MEMORY_WORDS * count; i++) {
        fprintf(stream, "%08" PRIx32 "%s", memories[i], (i + 1) % SL_MEMORY_WORDS ? "" : "\n");
    }
    if (!stream || fclose(stream) != 0) {
        return SL_FAIL(error, SL_IO, "cannot write %s: %s", path, strerror(errno));
    }
    return SL_OK;
}
