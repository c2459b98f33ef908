/* cc block.c $(pkg-config --cflags --libs xengine) */
#include <stdio.h>
#include <xengine.h>

int main(void)
{
    const char *const params[] = {"type=float", "values=0.5,0.5", NULL};
    const float in[4] = {2, 4, 6, 8};
    float out[4];
    int64_t written = 0;
    xengine_block *block;
    int status = xengine_block_create(&block, "fir_filter", params, "auto");
    if (status == XENGINE_OK)
        status = xengine_block_process(block, (const void *[]){in}, 4, (void *[]){out}, 4, &written);
    if (status != XENGINE_OK)
        fprintf(stderr, "%s\n", xengine_error());
    for (int64_t n = 0; n < written; n++)
        printf("%g\n", out[n]);
    xengine_block_destroy(block);
    return status;
}
