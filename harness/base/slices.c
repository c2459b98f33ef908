#include "harness/base/slices.h"

#include <stdlib.h>

#include "harness/base/ranks.h"

enum { TAG = 8, PIECE_WORDS = 1 << 20 };

typedef uint64_t word __attribute__((may_alias));

static bool sum_piece(word *words, size_t count, struct error *error)
{
    size_t size_bytes = count * sizeof *words;
    struct ranks ranks = ranks_self();
    if (ranks.rank > 0)
        return ranks_send(0, TAG, words, size_bytes, error) &&
               ranks_receive_into(0, TAG, words, size_bytes, error);
    word *theirs = allocate(count, sizeof *theirs, error);
    bool ok = theirs != NULL;
    for (int rank = 1; ok && rank < ranks.count; rank++) {
        ok = ranks_receive_into(rank, TAG, theirs, size_bytes, error);
        for (size_t i = 0; ok && i < count; i++)
            words[i] += theirs[i];
    }
    free(theirs);
    for (int rank = 1; ok && rank < ranks.count; rank++)
        ok = ranks_send(rank, TAG, words, size_bytes, error);
    return ok;
}

bool share_sum(void *words, int64_t count, struct error *error)
{
    for (int64_t at = 0; ranks_self().count > 1 && at < count; at += PIECE_WORDS)
        if (!sum_piece((word *)words + at, (size_t)min_i64(PIECE_WORDS, count - at), error))
            return false;
    return true;
}
