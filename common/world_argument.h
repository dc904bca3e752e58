/* [NAME=]FILE, as both programs take it. */
#ifndef SL_WORLD_ARGUMENT_H
#define SL_WORLD_ARGUMENT_H

/* Returns the name, to be freed, or NULL when memory ran out. The default is the file's, without
 * the extension, or MAP for FILE.pk3:MAP. An equals sign after a slash belongs to the path, so that
 * ./a=b.obj is a file. */
char *sl_world_argument_split(const char *argument, const char **path);

#endif
