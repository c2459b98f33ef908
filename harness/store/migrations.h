/* The log's schema, as the steps that build it. docs/log.md describes the result. */
#pragma once

/* Step n takes a log from version n to n + 1. It is a list of SQL texts, ended by NULL. Released steps never
 * change. A column's declared type tells store/records.c how it maps to JSON. */
enum { SCHEMA_VERSION = 2 };
extern const char *const *const schema_migrations[SCHEMA_VERSION];
