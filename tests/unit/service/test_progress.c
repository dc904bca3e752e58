/* How the log shows a long task's progress, on a terminal and elsewhere. */
#include "ops/log.h"
#include "support/check.h"

#include <pty.h>
#include <string.h>
#include <unistd.h>

/* Shows some progress, around a warning, with standard error at `ends[1]`. Returns what came out.
 */
static const char *show_progress(const int ends[2], const char *name) {
    int kept = dup(STDERR_FILENO);
    require(kept >= 0 && dup2(ends[1], STDERR_FILENO) >= 0);
    sl_progress progress = sl_log_begin_progress();
    for (unsigned percent = 40; percent < 60; percent += 10) {
        progress.shown_ms = 0;
        sl_log_progress(&progress, "building", name, percent);
        progress.shown_ms += 60000;
        sl_log_progress(&progress, "building", name, 99);
        if (percent == 40) {
            sl_log(SL_LOG_WARNING, "between");
        }
    }
    sl_log_end_progress(&progress);
    require(write(STDERR_FILENO, "$", 1) == 1 && dup2(kept, STDERR_FILENO) >= 0);
    static char text[1024];
    size_t length = 0;
    while (length + 1 < sizeof text && read(ends[0], &text[length], 1) == 1 &&
           text[length] != '$') {
        length++;
    }
    text[length] = '\0';
    close(kept);
    close(ends[0]);
    close(ends[1]);
    assert_null(strstr(text, "99%"));
    return text;
}

static const char *on_terminal(const char *name) {
    int ends[2];
    require(openpty(&ends[0], &ends[1], NULL, NULL, NULL) == 0);
    return show_progress(ends, name);
}

static void a_terminal_has_one_line_that_is_cleared(void **state) {
    const char *text = on_terminal("dock");
    assert_contains(text, "\r\033[Kbuilding dock: 40%\r\033[K2");
    assert_string_equal(strstr(text, "between"), "between\r\n\r\033[Kbuilding dock: 50%\r\033[K");
}

static void a_name_cannot_control_the_terminal(void **state) {
    assert_null(strstr(on_terminal("\033[2Jdock"), "\033[2J"));
}

static void a_pipe_and_json_have_plain_lines(void **state) {
    int ends[2];
    require(pipe(ends) == 0);
    const char *text = show_progress(ends, "dock");
    assert_contains(text, "info: building dock: 50%\n");
    assert_null(strchr(text, '\033'));
    sl_log_configure(SL_LOG_INFO, true);
    text = on_terminal("dock");
    assert_contains(text, "\"building dock: 50%\"");
    assert_null(strchr(text, '\033'));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_terminal_has_one_line_that_is_cleared),
        cmocka_unit_test(a_name_cannot_control_the_terminal),
        cmocka_unit_test(a_pipe_and_json_have_plain_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
