/* A selection is one side of a comparison: the measurements of a run, a tag, a commit or a variant. */
#pragma once

#include "harness/store/ratio.h"
#include "harness/store/run_search.h"

enum selection_kind { SELECT_RUN, SELECT_TAG, SELECT_COMMIT, SELECT_VARIANT, SELECT_COUNT };

struct selection {
    enum selection_kind kind;
    char value[UID_BYTES];      /* in full; a commit's uncommitted edits end in "+" */
    char label[UID_BYTES + 16]; /* "tag base" */
};

/* The name may begin with "run:", "tag:", "commit:" or "variant:", and must where it could mean several. */
bool selection_find(struct store *store, const char *name, struct selection *selection, struct error *error);

/* What a selection knows of one point. Keys are hashes, which ignore the order of an object's members. */
struct selected_point {
    uint64_t setting_key; /* workload, device, shape and pattern; the variant too, unless that is what is
                             selected */
    uint64_t params_key, names_key;
    int64_t measurement; /* the latest */
    bool has_samples;
    struct estimate estimate; /* empty if the latest has no time */
};

struct selected_points {
    size_t count;
    struct selected_point *items; /* sorted by the first two keys; the caller frees them */
};

/* Where a selection has several versions of a variant's sources on a device and shape, the latest counts. */
bool selection_load(struct store *store, const struct selection *selection, const struct filter *filter,
                    bool is_resident, struct selected_points *points, struct error *error);
