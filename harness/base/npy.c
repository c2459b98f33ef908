#include "harness/base/npy.h"

#include <inttypes.h>
#include <stdlib.h>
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

/* What follows a key of the header's dictionary, or "". */
static const char *value_of(const char *header, const char *key)
{
    const char *at = strstr(header, key);
    return at ? at + strlen(key) + strspn(at + strlen(key), "'\": (") : "";
}

bool npy_parse(struct npy *npy, const char *head, size_t head_bytes, int64_t file_bytes, struct error *error)
{
    char header[NPY_HEADER_MAX_BYTES], *end;
    size_t start = head_bytes > 6 && head[6] == 1 ? 10 : 12, length = 0;
    if (head_bytes < strlen(NPY_MAGIC) || !text_starts_with(head, NPY_MAGIC))
        return FAIL(error, ERROR_INPUT, "it is not a .npy file; write it with numpy.save");
    for (size_t at = start - 1; start < head_bytes && at >= 8; at--)
        length = length << 8 | (uint8_t)head[at];
    if (length == 0 || length >= sizeof header || start + length > head_bytes)
        return FAIL(error, ERROR_INPUT, "its header is damaged; save it again");
    text_format(header, sizeof header, "%.*s", (int)length, head + start);
    const char *type = value_of(header, "descr");
    *npy = (struct npy){.is_big_endian = type[0] == '>',
                        .is_fortran = text_starts_with(value_of(header, "fortran_order"), "True"),
                        .header_bytes = start + length};
    text_format(npy->type, sizeof npy->type, "%.*s", (int)strcspn(type, "'\""), type);
    if (strlen(npy->type) < 3 || !strchr("<>|=", type[0]) || !strchr("iufcb", type[1]))
        return true;
    npy->kind = type[1];
    npy->element_bytes = (int)min_i64(max_i64(strtol(type + 2, NULL, 10), 0), 32);
    double size_bytes = npy->element_bytes;
    for (const char *at = value_of(header, "shape");
         *at >= '0' && *at <= '9' && npy->rank < (int)COUNT_OF(npy->shape); at = end + strspn(end, "L, "))
        size_bytes *= (double)(npy->shape[npy->rank++] = strtoll(at, &end, 10));
    file_bytes -= (int64_t)npy->header_bytes;
    return size_bytes == (double)file_bytes ||
           FAIL(error, ERROR_INPUT, "its header promises %.0f bytes and it has %" PRId64 "; save it again",
                size_bytes, file_bytes);
}

struct short_text npy_type_name(const struct npy *npy)
{
    static const char *const kinds[128] = {['i'] = "int", ['u'] = "uint", ['f'] = "float", ['c'] = "complex"};
    struct short_text name;
    if (kinds[(int)npy->kind])
        text_format(name.text, sizeof name.text, "%s%d", kinds[(int)npy->kind], 8 * npy->element_bytes);
    else
        text_copy(name.text, sizeof name.text, npy->kind == 'b' ? "bool" : "records, text or objects");
    return name;
}
