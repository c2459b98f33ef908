/* The little of HDF5 that UVH5 needs. libhdf5 is loaded when a file is made, so the program starts without
 * it.
 *
 * The first failure is kept and later calls do nothing, so a caller writes a sequence and checks once. */
#pragma once

#include "harness/base/error.h"

enum hdf5_type { HDF5_INT32, HDF5_INT64, HDF5_FLOAT, HDF5_DOUBLE, HDF5_COMPLEX, HDF5_BOOL, HDF5_TYPES };

/* The lengths of the axes, ended by 0; none for a scalar. */
#define HDF5_SHAPE(...) ((const int64_t[]){__VA_ARGS__, 0})
#define HDF5_SCALAR ((const int64_t[]){0})

struct hdf5_file;

struct hdf5_file *hdf5_create(const char *path, struct error *error);

/* Groups in a name, such as "Header/", are made as needed. */
void hdf5_put(struct hdf5_file *file, const char *name, enum hdf5_type type, const int64_t *shape,
              const void *data);

/* ASCII of a fixed length, padded with zeros. */
void hdf5_put_texts(struct hdf5_file *file, const char *name, const int64_t *shape, size_t length,
                    const char *data);

/* Adds shape[0] rows to a dataset, which the first call makes. The name is kept. */
void hdf5_append(struct hdf5_file *file, const char *name, enum hdf5_type type, const int64_t *shape,
                 const void *data);

/* Writes a whole number, again if it is there. The name is kept. */
void hdf5_update(struct hdf5_file *file, const char *name, int64_t value);

/* Makes the file whole on the disk, until the next call that writes. */
void hdf5_flush(struct hdf5_file *file);

/* These return false, and set errno, after any failure. hdf5_close accepts NULL. */
bool hdf5_is_sound(const struct hdf5_file *file);
bool hdf5_close(struct hdf5_file *file);
