/* cc correlate.c $(pkg-config --cflags --libs xengine) */
#include <inttypes.h>
#include <stdio.h>
#include <xengine.h>

int main(void)
{
    /* Two spectra of two inputs and one channel: 3+4i and 1, twice. */
    const uint8_t samples[] = {0x34, 0x10, 0x34, 0x10};
    int64_t visibilities[3][2];
    xengine *engine;
    int status = xengine_create(&engine, 2, 1, 4, "auto", NULL);
    if (status == XENGINE_OK)
        status = xengine_push(engine, samples, 2);
    if (status == XENGINE_OK)
        status = xengine_read(engine, &visibilities[0][0], 6, NULL);
    if (status == XENGINE_OK)
        printf("V(0,1) = %" PRId64 " + %" PRId64 "i\n", visibilities[1][0], visibilities[1][1]);
    else
        fprintf(stderr, "%s\n", xengine_error());
    xengine_destroy(engine);
    return status;
}
