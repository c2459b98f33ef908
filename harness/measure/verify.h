/* The proof that a run was right: outputs poisoned before it; answer, guards and inputs checked after. */
#pragma once

#include "harness/measure/fixture.h"

struct verifier {
    struct runner *runner;
    struct fixture *fixture; /* this and the ports are NULL for a plan that has only device buffers */
    struct host_ports *ports;
    const struct host_memory *window; /* pinned room for reading device memory back in pieces */
    bool found_damage;                /* a write went astray, so nothing in this process can be trusted */
};

/* Sets every guard, and poisons every output and every device buffer. */
bool verify_prepare(struct verifier *verifier, struct error *error);

/* These fail with ERROR_WRONG when the fault is the variant's. */

/* Checks the outputs on the host against the reference. */
bool verify_answer(struct verifier *verifier, struct error *error);

/* Checks that all guards and inputs are as they were. */
bool verify_memory(struct verifier *verifier, struct error *error);

/* Poisons what a resident run must write again. */
bool verify_prepare_resident(struct verifier *verifier, struct error *error);

/* Copies a resident run's outputs to the host. */
bool verify_fetch_resident(struct verifier *verifier, struct error *error);
