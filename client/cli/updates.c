/* What the commands that add, move and remove things share. */
#include "command.h"
#include "fail.h"

#include <string.h>

sl_status cli_update_action(const cli_run *run, const char *const *row_options, bool *changes,
                            sl_update_action *action, sl_error *error) {
    static const char *const actions[] = {"add", "move", "remove", NULL}; /* As sl_update_action. */
    const cli_arguments *arguments = &run->arguments;
    for (int i = 0; actions[i]; i++) {
        if (cli_has(arguments, actions[i])) {
            *changes = true;
            *action = (sl_update_action)i;
            SL_TRY(cli_exclude(arguments, actions[i], actions + i + 1, error));
            return cli_require(arguments, "instance", "a change", error);
        }
    }
    *changes = false;
    bool meant_to_change = arguments->words.count > 1;
    for (; *row_options; row_options++) {
        meant_to_change |= cli_has(arguments, *row_options);
    }
    if (meant_to_change) {
        return SL_FAIL(error, SL_INVALID, "rows and their options need --add, --move or --remove");
    }
    return SL_OK;
}

const void *cli_repeat(cli_filler *filler, const char *option, const void *value, size_t bytes) {
    if (!cli_has(&filler->run->arguments, option)) {
        return NULL;
    }
    char *column = sl_pool_allocate(&filler->run->input.pool, filler->count, bytes);
    filler->out_of_memory |= !column;
    for (size_t i = 0; column && i < filler->count; i++) {
        memcpy(column + i * bytes, value, bytes);
    }
    return column;
}

const char *cli_update_status_name(uint8_t status) {
    return status < sl_update_status_words.count ? cli_word(&sl_update_status_words, status)
                                                 : "failed";
}
