/* What the command tells people, on standard error. */
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

/* A line on standard error. Any bytes are safe. */
void cli_report(const char *message);

/* Shows a line on standard error in place of the last, if that is a terminal and the output goes
 * elsewhere. A report or cli_clear_progress removes it. */
__attribute__((format(printf, 1, 2))) void cli_show_progress(const char *format, ...);
void cli_clear_progress(void);

#endif
