/* Files to write below one folder, in the places that they have to one another.
 *
 * A tree is an object keyed by absolute path, without "." or "..". A text is a file's content. A null stands
 * for the file that is at that path now, and becomes a link to it. */
#pragma once

#include "harness/base/files.h"
#include "harness/base/json.h"

/* The key for `name`, from an absolute directory. */
struct path tree_key(const char *directory, const char *name);

/* Adds a text, or for NULL a link if there is such a file. Another text at the same key is an error. */
bool tree_add(cJSON *tree, const char *key, const char *text, struct error *error);

/* Where a key goes: `folder` stands for the deepest folder that holds all of them. */
struct path tree_place(const cJSON *tree, const char *folder, const char *key);

/* It writes nothing if that would replace a file of other content. It names each file in `listing`, unless
 * that is NULL. */
bool tree_write(const cJSON *tree, const char *folder, FILE *listing, struct error *error);
