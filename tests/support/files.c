#include "files.h"

#include "check.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    EXIT_SKIPPED = 77
};

typedef struct kept_path {
    struct kept_path *older;
    bool temporary;
    char text[];
} kept_path;

static kept_path *newest_path;

/* Newest first, so that folders are empty by their turn. */
static void release_paths(void) {
    while (newest_path) {
        kept_path *older = newest_path->older;
        if (newest_path->temporary) {
            remove(newest_path->text);
        }
        free(newest_path);
        newest_path = older;
    }
}

static char *keep_path(const char *folder, const char *name, size_t name_length, bool temporary) {
    if (!newest_path) {
        atexit(release_paths);
    }
    size_t bytes = strlen(folder) + name_length + 2;
    kept_path *path = malloc(sizeof *path + bytes);
    require(path);
    path->older = newest_path;
    path->temporary = temporary;
    snprintf(path->text, bytes, "%s/%.*s", folder, (int)name_length, name);
    newest_path = path;
    return path->text;
}

static const char *temporary_folder(void) {
    static const char pattern[] = "sightline-test-XXXXXX";
    static const char *folder;
    if (!folder) {
        const char *root = getenv("TMPDIR");
        folder = mkdtemp(keep_path(root ? root : "/tmp", pattern, strlen(pattern), true));
        require(folder);
    }
    return folder;
}

const char *write_file(const char *name, const void *bytes, size_t size) {
    const char *seeds = getenv("SIGHTLINE_TEST_KEEP");
    const char *folder = seeds ? seeds : temporary_folder();
    const char *slash = strchr(name, '/');
    if (slash) {
        mkdir(keep_path(folder, name, (size_t)(slash - name), !seeds), 0700);
    }
    const char *path = keep_path(folder, name, strlen(name), !seeds);
    if (seeds) {
        static unsigned count;
        char older[256];
        snprintf(older, sizeof older, "%ld-%u-%s", (long)getpid(), count++,
                 slash ? slash + 1 : name);
        rename(path, keep_path(folder, older, strlen(older), false));
    }
    FILE *file = fopen(path, "wb");
    require(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    return path;
}

const char *write_text(const char *name, const char *text) {
    return write_file(name, text, strlen(text));
}

const char *outside_path(const char *variable, const char *relative_path) {
    const char *folder = getenv(variable);
    if (!folder || !*folder) {
        printf("skipped: %s is not set\n", variable);
        exit(EXIT_SKIPPED);
    }
    return keep_path(folder, relative_path, strlen(relative_path), false);
}
