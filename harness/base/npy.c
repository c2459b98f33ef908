#include "harness/base/npy.h"

#include <inttypes.h>
#include <string.h>

#include "harness/base/text.h"

void npy_write_header(FILE *file, const char *type, const int64_t *shape, int rank)
{
    enum { PREAMBLE_BYTES = 10, ALIGNMENT = 64 };
    char header[512];
    text_format(header, sizeof header, "{'descr': '%s', 'fortran_order': False, 'shape': (", type);
    for (int axis = 0; axis < rank; axis++)
        text_append(header, sizeof header, "%s%" PRId64, axis ? ", " : "", shape[axis]);
    text_append(header, sizeof header, "%s), }", rank == 1 ? "," : "");
    int length = (int)round_up(PREAMBLE_BYTES + (int64_t)strlen(header) + 1, ALIGNMENT) - PREAMBLE_BYTES;
    const unsigned char preamble[PREAMBLE_BYTES] = {0x93, 'N', 'U', 'M',           'P',
                                                    'Y',  1,   0,   length & 0xFF, length >> 8};
    fwrite(preamble, 1, sizeof preamble, file);
    fprintf(file, "%-*s\n", length - 1, header);
}
