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

/* Reads up to `most` lines, and adds their number to `*count`. `memories` may be NULL. */
static sl_status read_lines(FILE *stream, const char *path, uint32_t *memories, size_t most,
                            size_t *count, sl_error *error) {
    char line[2 * LINE_DIGITS];
    for (size_t i = 0; i < most && fgets(line, sizeof line, stream); i++, ++*count) {
        if (strspn(line, "0123456789abcdef") != LINE_DIGITS ||
            strcspn(line, "\r\n") != LINE_DIGITS) {
            return SL_FAIL(error, SL_INVALID,
                           "%.200s:%zu: a memory is %d hex digits, as --memory writes them", path,
                           *count + 1, LINE_DIGITS);
        }
        for (size_t word = SL_MEMORY_WORDS; memories && word-- > 0;) {
            line[WORD_DIGITS * (word + 1)] = '\0';
            memories[SL_MEMORY_WORDS * i + word] =
                (uint32_t)strtoul(line + WORD_DIGITS * word, NULL, 16);
        }
    }
    return ferror(stream) ? SL_FAIL(error, SL_IO, "cannot read %s: %s", path, strerror(errno))
                          : SL_OK;
}

/* New memories wait in a temporary file, so that a run that fails leaves the old ones. */
static sl_status open_files(cli_memories *files, const char *path, sl_error *error) {
    files->loaded = fopen(path, "r");
    if (!files->loaded && errno != ENOENT) {
        return SL_FAIL(error, SL_IO, "cannot open %s: %s", path, strerror(errno));
    }
    if (files->loaded) {
        SL_TRY(read_lines(files->loaded, path, NULL, SIZE_MAX, &files->loaded_count, error));
        if (fseek(files->loaded, 0, SEEK_SET) != 0) {
            return SL_FAIL(error, SL_IO, "cannot read %s: %s", path, strerror(errno));
        }
    }
    files->saved = tmpfile();
    return files->saved
               ? SL_OK
               : SL_FAIL(error, SL_IO, "cannot make a temporary file: %s", strerror(errno));
}

sl_status cli_load_memories(cli_run *run, const uint32_t **memories, sl_error *error) {
    const char *path = cli_text(&run->arguments, "memory");
    cli_input *input = &run->input;
    cli_memories *files = &run->memories;
    *memories = NULL;
    if (!path) {
        return SL_OK;
    }
    SL_TRY(files->saved ? SL_OK : open_files(files, path, error));
    if (files->loaded_count != 0 && input->knows_total && files->loaded_count != input->total) {
        return SL_FAIL(error, SL_INVALID,
                       "%.200s has %zu memories for %zu rows; remove it to start again", path,
                       files->loaded_count, input->total);
    }
    uint32_t *words = sl_pool_allocate(&input->pool, input->count, SL_MEMORY_WORDS * sizeof *words);
    if (!words) {
        return SL_FAIL_MEMORY(error);
    }
    *memories = words;
    return files->loaded ? read_lines(files->loaded, path, words, input->count, &(size_t){0}, error)
                         : SL_OK;
}

static bool copy_to(const char *path, FILE *source) {
    FILE *target = ferror(source) || fseek(source, 0, SEEK_SET) != 0 ? NULL : fopen(path, "w");
    char bytes[BUFSIZ];
    bool copied = target != NULL;
    for (size_t size = sizeof bytes; copied && size == sizeof bytes;) {
        size = fread(bytes, 1, sizeof bytes, source);
        copied = fwrite(bytes, 1, size, target) == size && !ferror(source);
    }
    return target && fclose(target) == 0 && copied;
}

sl_status cli_save_memories(cli_run *run, const uint32_t *memories, sl_error *error) {
    const char *path = cli_text(&run->arguments, "memory");
    FILE *saved = run->memories.saved;
    for (size_t i = 0; saved && i < SL_MEMORY_WORDS * run->input.count; i++) {
        fprintf(saved, "%08" PRIx32 "%s", memories ? memories[i] : 0,
                (i + 1) % SL_MEMORY_WORDS ? "" : "\n");
    }
    if (saved && !cli_has_rows(run) && !copy_to(path, saved)) {
        return SL_FAIL(error, SL_IO, "cannot write %s: %s", path, strerror(errno));
    }
    return SL_OK;
}

void cli_close_memories(cli_run *run) {
    if (run->memories.loaded) {
        fclose(run->memories.loaded);
    }
    if (run->memories.saved) {
        fclose(run->memories.saved);
    }
}
