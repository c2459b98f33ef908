/* The histogram's second input, as the host and the kernels both read it. */
#pragma once

struct sdh_frame {
    double width;
    double low[3], extent[3];   /* the points' bounding box, or the periodic box */
    int64_t first_row, end_row; /* the pairs to count are (i, j) with first_row <= i < end_row and i < j */
};
