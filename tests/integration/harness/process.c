#include "process.h"

#include "support/check.h"

#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    MOST_WORDS = 64,
    EXIT_NOT_RUN = 127,
};

static void sleep_ms(int duration_ms) {
    nanosleep(&(struct timespec){duration_ms / 1000, duration_ms % 1000 * 1000000L}, NULL);
}

process process_start(const char *const *words, const char *const *more, const char *input) {
    const char *all[MOST_WORDS + 1] = {0};
    size_t count = 0;
    const char *const *lists[] = {words, more};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (const char *const *word = lists[i]; word && *word; word++) {
            require(count < MOST_WORDS);
            all[count++] = *word;
        }
    }
    FILE *given = tmpfile();
    process child = {.output = tmpfile(), .errors = tmpfile()};
    require(count > 0 && given && child.output && child.errors);
    fputs(input ? input : "", given);
    rewind(given);
    child.id = fork();
    require(child.id >= 0);
    if (child.id == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(fileno(given), STDIN_FILENO);
        dup2(fileno(child.output), STDOUT_FILENO);
        dup2(fileno(child.errors), STDERR_FILENO);
        execvp(all[0], (char *const *)all);
        _exit(EXIT_NOT_RUN);
    }
    fclose(given);
    return child;
}

/* The child shares the file's position, so reading must not move it. */
static const char *read_whole(FILE *file, char **text) {
    struct stat facts;
    require(fstat(fileno(file), &facts) == 0);
    free(*text);
    *text = calloc((size_t)facts.st_size + 1, 1);
    require(*text);
    assert_int_equal(pread(fileno(file), *text, (size_t)facts.st_size, 0), facts.st_size);
    return *text;
}

const char *process_errors(const process *child) {
    static char *errors;
    return read_whole(child->errors, &errors);
}

static bool process_has_ended(const process *child) {
    siginfo_t ending = {0};
    require(waitid(P_PID, (id_t)child->id, &ending, WEXITED | WNOHANG | WNOWAIT) == 0);
    return ending.si_pid != 0;
}

const char *process_await_line(const process *child, const char *part) {
    for (int waited_ms = 0; waited_ms < PATIENCE_MS && !process_has_ended(child); waited_ms++) {
        const char *found = strstr(process_errors(child), part);
        if (found && strchr(found, '\n')) {
            return found;
        }
        sleep_ms(1);
    }
    fail_msg("no line has \"%s\":\n%s", part, process_errors(child));
    abort();
}

outcome process_wait(process *child) {
    static char *output;
    static char *errors;
    for (int waited_ms = 0; !process_has_ended(child); waited_ms++) {
        if (waited_ms == PATIENCE_MS) {
            kill(child->id, SIGKILL);
        }
        sleep_ms(1);
    }
    int status = 0;
    require(waitpid(child->id, &status, 0) == child->id);
    outcome ended = {
        .status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
        .output = read_whole(child->output, &output),
        .errors = read_whole(child->errors, &errors),
    };
    fclose(child->output);
    fclose(child->errors);
    *child = (process){0};
    return ended;
}

outcome process_run(const char *const *words, const char *const *more, const char *input) {
    process child = process_start(words, more, input);
    return process_wait(&child);
}
