/* A chain is blocks joined by wires, each on a device, through which a stream passes a buffer at a time.
 * Add inputs, blocks and outputs; start it; then push, which is in "variants/dsp/chain_push.c". */
#pragma once

#include "variants/dsp/stage.h"

enum { CHAIN_BLOCKS_MAX = 64, CHAIN_PORTS_MAX = 8, CHAIN_WIRES_MAX = 2 * CHAIN_BLOCKS_MAX + CHAIN_PORTS_MAX };
enum { CHAIN_BUFFER_DEFAULT = 1 << 18, CHAIN_BUFFER_MAX = 1 << 27, NO_WIRE = -1 };

/* A push goes through in pieces. On one device, the copies and kernels of this many pieces run at once. */
enum { CHAIN_PIECE_DEFAULT = 1 << 19, CHAIN_SLOTS = 3 };

struct wire {
    enum sample_type type; /* an input's is that of its first reader */
    struct site *site;
    struct buffer slots[CHAIN_SLOTS];
    struct host_memory staging; /* for readers on other devices */
    struct buffer buffer;       /* of this piece: a slot, or the caller's memory */
    int64_t count;
};

/* An open device. */
struct site {
    struct device *device;
    bool is_borrowed;
    struct kernel *mover;
};

/* A stage, and the samples that wait for it. */
struct link {
    struct stage stage;
    struct site *site;
    int pace;       /* a source without a length makes as many samples as this wire carries */
    int64_t length; /* that its sources demand, or ENDLESS */
    int64_t position, lead;
    struct inlet {
        struct buffer held[CHAIN_SLOTS];
        int current;
        int64_t spent,
            waiting; /* the current buffer holds the spent samples, the lead, and those that wait */
    } inlets[STAGE_PORTS_MAX];
};

struct chain {
    int block_count, wire_count, link_count, site_count, input_count, output_count;
    struct block *blocks[CHAIN_BLOCKS_MAX];
    struct wire wires[CHAIN_WIRES_MAX];
    struct link *links[CHAIN_BLOCKS_MAX];
    struct site sites[2 * DEVICES_MAX + 1];
    int inputs[CHAIN_PORTS_MAX], outputs[CHAIN_PORTS_MAX];

    bool allows_endless; /* sources with neither a length nor a pace, which make as much as is pushed */
    struct stage_settings settings;
    int64_t piece_samples;
    int64_t slack; /* a push may give this many samples more than it takes */
    char warning[512];

    bool is_timed;
    double kernel_ms; /* of the latest push, if it is timed */
};

/* Blocks that name the device `borrowed` use it, and open none of their own. It may be NULL. */
struct chain *chain_create(struct device *borrowed, struct error *error);
void chain_destroy(struct chain *chain);
void chain_free_link(struct link *link);

/* Fills an empty chain with blocks that each feed the next. It takes them, also when it fails. */
bool chain_add_series(struct chain *chain, struct block *const blocks[], int count, const char *device_id,
                      struct error *error);

/* Returns the wire. There must be room. */
int chain_add_input(struct chain *chain);

/* Takes the block, also when it fails. Returns the wire of its first output, which the second follows; or
 * NO_WIRE. A source's inputs[0] is the wire that paces it, or NO_WIRE. */
int chain_add_block(struct chain *chain, struct block *block, const char *device_id, const int inputs[2],
                    struct error *error);

bool chain_start(struct chain *chain, int64_t piece_samples, struct error *error);

/* Takes `count` samples of each input, or makes as many if there is none. Each output needs room for
 * count + slack. The last push, which may be empty, flushes what is held and checks the lengths. */
bool chain_push(struct chain *chain, const void *const inputs[], int64_t count, bool is_last,
                void *const outputs[], int64_t output_counts[], struct error *error);

/* Begins a new stream. */
void chain_rewind(struct chain *chain);

/* Puts a block with other parameters in place of a started chain's only one, and goes on with the stream. It
 * takes the block. After ERROR_INPUT the chain is as it was. */
bool chain_change(struct chain *chain, struct block *block, struct error *error);

/* Sets the phase of each Costas block, for the next sample that reaches it. */
bool chain_set_phase(struct chain *chain, double radians, struct error *error);

/* The sample of an output that stands for one of an input, rounded at each decimation as GNU Radio does for a
 * tag; or -1 if that input does not lead to that output. */
int64_t chain_locate(const struct chain *chain, int input, int output, int64_t index);

/* The device whose pinned memory suits its inputs and outputs. */
struct device *chain_main_device(const struct chain *chain);

/* The samples that its longest source has yet to make. */
int64_t chain_remaining(const struct chain *chain);

/* "a + b on cuda:0, c on cpu", where a + b is fused. */
void chain_describe(const struct chain *chain, char *text, size_t size);
