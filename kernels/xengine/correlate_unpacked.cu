/* Correlate 3 antennas from samples that the corner turn has unpacked. */
#include "kernels/xengine/samples.h"

typedef struct sample stored_t;
#define load(stored) (stored)

#include "kernels/xengine/three_antennas.h"
