#include "reference/primitives.h"

void scan_reference(const int32_t *input, int32_t *output, int64_t length)
{
    uint32_t sum = 0;
    for (int64_t i = 0; i < length; i++) {
        output[i] = (int32_t)sum;
        sum += (uint32_t)input[i];
    }
}

int64_t compact_reference(const int32_t *input, int32_t *output, int64_t length)
{
    int64_t count = 0;
    for (int64_t i = 0; i < length; i++)
        if (input[i] != 0)
            output[count++] = input[i];
    return count;
}

static void sort_by_byte(const int32_t *from, int32_t *to, int64_t length, int byte)
{
    int64_t places[256 + 1] = {0};
    for (int64_t i = 0; i < length; i++)
        places[sort_byte(from[i], byte) + 1]++;
    for (int value = 1; value < 256; value++)
        places[value] += places[value - 1];
    for (int64_t i = 0; i < length; i++)
        to[places[sort_byte(from[i], byte)]++] = from[i];
}

void sort_reference(const int32_t *input, int32_t *output, int32_t *spare, int64_t length)
{
    sort_by_byte(input, spare, length, 0);
    sort_by_byte(spare, output, length, 1);
    sort_by_byte(output, spare, length, 2);
    sort_by_byte(spare, output, length, 3);
}
