/* Text headers: GUPPI's cards of 80 bytes, and DADA's lines. Of two equal keys the first counts. */
#pragma once

#include "harness/recording/stream.h"

enum { CARD_BYTES = 80, KEY_VALUE_BYTES = 72, LINES_MAX_BYTES = 1 << 20 };

/* The text is borrowed, and needs no terminator. */
struct keys {
    const char *text;
    int64_t size_bytes;
    bool has_cards;
};

/* The lines at which a stream stands: as few as hold the key, or LINES_MAX_BYTES. */
bool keys_peek_lines(struct keys *keys, struct stream *stream, const char *key, struct error *error);

/* True of CARD_BYTES of text that begin with a key and "=". */
bool keys_is_card(const uint8_t *bytes);

/* The value without quotes, blanks and comment. False, and "", if the key is absent. */
bool keys_text(const struct keys *keys, const char *key, char value[KEY_VALUE_BYTES]);
bool keys_equal(const struct keys *keys, const char *key, const char *expected);

enum { KEY_REQUIRED = -1 };

/* A whole number from 0 to 2^60. An absent key gives `fallback`, or an error for KEY_REQUIRED. */
bool keys_integer(const struct keys *keys, const char *key, int64_t fallback, int64_t *value,
                  struct error *error);

/* A number that only describes the data. It is 0 if absent, unreadable or absurd. */
double keys_number(const struct keys *keys, const char *key);
