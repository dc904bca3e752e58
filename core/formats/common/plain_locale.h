/* Decimal points and letter case in files must not follow the calling program's locale. */
#ifndef SL_PLAIN_LOCALE_H
#define SL_PLAIN_LOCALE_H

#include "report.h"

#include <locale.h>

/* Returns the thread's own locale, to be restored, or zero after a failure. */
static inline locale_t sl_locale_make_plain(sl_error *error) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return sl_allocated(error, plain != (locale_t)0) ? uselocale(plain) : (locale_t)0;
}

static inline void sl_locale_restore(locale_t callers) {
    if (callers) {
        freelocale(uselocale(callers));
    }
}

#endif
