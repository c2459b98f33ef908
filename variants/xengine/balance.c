#include "variants/xengine/balance.h"

#include <math.h>

static const double SHORTEST_MS = 1e-6;

void balance_start(struct balance *balance, int64_t pieces)
{
    balance->front = balance->device_done = 0;
    balance->back = pieces;
}

int64_t balance_take_for_device(struct balance *balance)
{
    int64_t count = balance->front < balance->back;
    balance->front += count;
    return count;
}

/* The host takes half of what it could do before both would end, so that a change of rate costs little. It
 * stops when the device would finish everything in the time that it needs for one piece. */
static int64_t host_portion(const struct balance *balance)
{
    if (balance->device_rate == 0 || balance->host_rate == 0)
        return 1;
    double unfinished = (double)(balance->back - balance->device_done);
    if (unfinished / balance->device_rate < 1 / balance->host_rate)
        return 0;
    return max_i64(
        1, (int64_t)(unfinished * balance->host_rate / (balance->host_rate + balance->device_rate) / 2));
}

int64_t balance_take_for_host(struct balance *balance)
{
    int64_t count = min_i64(host_portion(balance), balance->back - balance->front);
    balance->back -= count;
    return count;
}

void balance_note_device(struct balance *balance, double elapsed_ms)
{
    balance->device_rate = (double)++balance->device_done / fmax(elapsed_ms, SHORTEST_MS);
}

void balance_note_host(struct balance *balance, int64_t pieces, double elapsed_ms)
{
    balance->host_rate = (double)pieces / fmax(elapsed_ms, SHORTEST_MS);
}
