#include "harness/base/declared.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/base/files.h"
#include "harness/base/npy.h"
#include "harness/base/text.h"

static const char UNPACK[] = "unpack it first";

/* In a signature, ? is any byte. Each fixes 32 bits or more, which raw values are unlikely to match. */
#define BYTES(literal) literal, sizeof(literal) - 1
static const struct {
    const char *signature;
    size_t length;
    enum declared_kind kind;
    const char *name, *advice;
} SIGNATURES[] = {
    {BYTES(NPY_MAGIC), DECLARED_NPY, "a .npy array", NULL},
    {BYTES("RIFF????WAVE"), DECLARED_SOUND, "a WAV file", NULL},
    {BYTES("RIFX????WAVE"), DECLARED_SOUND, "a WAV file", NULL},
    {BYTES("RF64????WAVE"), DECLARED_SOUND, "a WAV file", NULL},
    {BYTES("riff.\x91\xCF\x11"), DECLARED_SOUND, "a Wave64 file", NULL},
    {BYTES("FORM????AIF"), DECLARED_SOUND, "an AIFF file", NULL},
    {BYTES("fLaC?\0\0\x22"), DECLARED_SOUND, "a FLAC file", NULL},
    {BYTES("OggS\0"), DECLARED_SOUND, "an Ogg file", NULL},
    {BYTES(".snd\0"), DECLARED_SOUND, "an AU file", NULL},
    {BYTES("caff\0\1"), DECLARED_SOUND, "a CAF file", NULL},
    {BYTES("ID3??\0\0"), DECLARED_SOUND, "an MP3 file", NULL},
    {BYTES("SQLite format 3\0"), DECLARED_DATABASE, "a database", NULL},
    {BYTES("PK\3\4"), DECLARED_OTHER, "a zip archive, as .npz and .xlsx are",
     "save one array with numpy.save, or one sheet as CSV"},
    {BYTES("\xD0\xCF\x11\xE0\xA1\xB1"), DECLARED_OTHER, "an Excel or Office file", "save it as CSV"},
    {BYTES("BZh?1AY&SY"), DECLARED_OTHER, "compressed with bzip2", UNPACK},
    {BYTES("\3757zXZ\0"), DECLARED_OTHER, "compressed with xz", UNPACK},
    {BYTES("\x28\xB5\x2F\xFD"), DECLARED_OTHER, "compressed with zstd", UNPACK},
    {BYTES("\x04\x22\x4D\x18"), DECLARED_OTHER, "compressed with lz4", UNPACK},
    {BYTES("7z\xBC\xAF\x27\x1C"), DECLARED_OTHER, "a 7-Zip archive", UNPACK},
    {BYTES("\x89HDF\r\n"), DECLARED_OTHER, "an HDF5 file", NULL},
    {BYTES("SIMPLE  ="), DECLARED_OTHER, "a FITS file", NULL},
    {BYTES("????HEADER_START"), DECLARED_OTHER, "a SIGPROC filterbank", NULL},
    {BYTES("\xED\xDE\xAD\xAB"), DECLARED_OTHER, "Mark 5B data", "read it with baseband (docs/fengine.md)"},
    {BYTES("\xDE\xC0\xDE\x5C"), DECLARED_OTHER, "LWA data", "read it with lsl (docs/fengine.md)"},
    {BYTES("MATLAB ?.? MAT-file"), DECLARED_OTHER, "a MATLAB file", NULL},
    {BYTES("PAR1\x15"), DECLARED_OTHER, "a Parquet file", NULL},
    {BYTES("ARROW1"), DECLARED_OTHER, "an Arrow file", NULL},
    {BYTES("\x80?\x95????\0\0\0\0\x8C"), DECLARED_OTHER, "a Python pickle", NULL},
    {BYTES("\0\7rx_rate"), DECLARED_OTHER, "GNU Radio's file with metadata", NULL},
    {BYTES("\x89PNG\r\n"), DECLARED_OTHER, "a PNG picture", NULL},
    {BYTES("%PDF-"), DECLARED_OTHER, "a PDF document", NULL},
    {BYTES("version https://git-lfs"), DECLARED_OTHER, "a Git LFS pointer",
     "fetch the file with git lfs pull"},
};

static const struct {
    const char *type, *endings;
} RAW_ENDINGS[] = {
    {"int8", "i8 s8 int8"},
    {"uint8", "u8 uint8"},
    {"int16", "i16 s16 int16"},
    {"uint16", "u16 uint16"},
    {"int32", "i32 s32 int32"},
    {"uint32", "u32 uint32"},
    {"int64", "i64 s64 int64"},
    {"uint64", "u64 uint64"},
    {"float32", "f32 float32"},
    {"float64", "f64 float64"},
    {"complex64", "cf32 fc32 cfile complex complex64"},
    {"complex128", "cf64 fc64 complex128"},
    {"cu8", "cu8 complex16u"},
    {"cs8", "cs8 sc8 ci8 c8 complex16s"},
    {"cu16", "cu16 complex32u"},
    {"cs16", "cs16 sc16 ci16 c16 complex32s"},
    {"cs32", "cs32 sc32 ci32"},
};

static bool matches(const char *head, size_t head_bytes, const char *signature, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (i == head_bytes || (signature[i] != '?' && signature[i] != head[i]))
            return false;
    return true;
}

/* Its signature has only three bytes, so the flags, the level and the system must be ones that gzip writes.
 */
static bool is_gzip(const uint8_t *head, size_t head_bytes)
{
    return head_bytes >= 18 && memcmp(head, "\x1F\x8B\x08", 3) == 0 && head[3] < 32 && (head[8] & ~6) == 0 &&
           (head[9] == 3 || head[9] == 255 || head[9] == 19 || (head[9] <= 11 && head[3] != 0));
}

static bool is_text(const uint8_t *head, size_t head_bytes)
{
    bool is_utf16 = head_bytes >= 2 && memcmp(head, "\xFF\xFE", 2) == 0;
    for (size_t i = 0; !is_utf16 && i < head_bytes; i++)
        if (head[i] < '\t' || (head[i] > '\r' && head[i] < ' '))
            return false;
    return head_bytes > 0;
}

struct declared declared_by(const char *path, const void *head, size_t head_bytes)
{
    enum { TAR_SIGNATURE_AT = 257 };
    for (size_t i = 0; i < COUNT_OF(SIGNATURES); i++)
        if (matches(head, head_bytes, SIGNATURES[i].signature, SIGNATURES[i].length))
            return (struct declared){SIGNATURES[i].kind, SIGNATURES[i].name, SIGNATURES[i].advice, NULL};
    if (is_gzip(head, head_bytes))
        return (struct declared){DECLARED_OTHER, "compressed with gzip", UNPACK, NULL};
    if (head_bytes > TAR_SIGNATURE_AT &&
        matches((const char *)head + TAR_SIGNATURE_AT, head_bytes - TAR_SIGNATURE_AT, BYTES("ustar")))
        return (struct declared){DECLARED_OTHER, "a tar archive", UNPACK, NULL};
    const char *ending = file_ending(path);
    if (text_is_among(ending, "sigmf-data sigmf-meta"))
        return (struct declared){.kind = DECLARED_SIGMF, .name = "a SigMF recording"};
    if (text_is_among(ending, "wav w64 rf64 flac ogg opus mp3 aif aiff"))
        return (struct declared){.kind = DECLARED_SOUND, .name = "named as a sound file"};
    if (text_is_among(ending, "txt csv tsv json") && is_text(head, head_bytes))
        return (struct declared){.kind = DECLARED_TEXT, .name = "text"};
    for (size_t i = 0; i < COUNT_OF(RAW_ENDINGS); i++)
        if (text_is_among(ending, RAW_ENDINGS[i].endings))
            return (struct declared){.kind = DECLARED_RAW, .name = "raw values", .type = RAW_ENDINGS[i].type};
    return (struct declared){.kind = DECLARED_NOTHING, .name = "of no known format"};
}

struct declared declared_by_file(const char *path)
{
    char head[DECLARED_HEAD_BYTES] = "";
    struct stat status;
    const char *place = file_place(path);
    int descriptor =
        stat(place, &status) == 0 && S_ISREG(status.st_mode) ? open(place, O_RDONLY | O_CLOEXEC) : -1;
    ssize_t head_bytes = descriptor < 0 ? 0 : pread(descriptor, head, sizeof head, 0);
    if (descriptor >= 0)
        close(descriptor);
    return declared_by(path, head, (size_t)max_i64(head_bytes, 0));
}

bool declared_refuse(struct declared declared, const char *wanted, struct error *error)
{
    return FAIL(error, ERROR_INPUT, "it is %s%s; %s", declared.type ? "named as raw " : "",
                declared.type ? declared.type : declared.name, declared.advice ? declared.advice : wanted);
}
