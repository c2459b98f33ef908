/* Correlate 3 antennas, unpacking each sample as it is read. */
#include "kernels/xengine/samples.h"

typedef uint8_t stored_t;
#define load(stored) unpack(stored)

#include "kernels/xengine/three_antennas.h"
