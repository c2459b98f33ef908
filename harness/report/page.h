/* The report: one HTML page that needs no other file. */
#pragma once

#include "harness/report/views.h"
#include "harness/store/filter.h"

/* Told before each workload's part is made. */
struct page_listener {
    void (*tell)(int done, int total, void *context);
    void *context;
};

bool page_write(struct store *store, const struct filter *filter, FILE *stream, struct page_listener listener,
                struct error *error);

/* What its parts share. */
struct page {
    FILE *stream;
    struct store *store;
    const struct filter *filter;
    struct page_listener listener;
    FILE *figures;              /* the queue of those that are still to be drawn */
    const char *why_no_figures; /* once gnuplot has failed */
};

/* Each step's tables, the devices side by side, the figures, and each step's source difference. */
bool page_add_ladders(struct page *page, const struct view_request *request, struct error *error);

/* Keeps a place for a figure, which is drawn when the rest of the page has been made. */
bool page_add_figure(struct page *page, struct figure *figure, const char *script, const char *description,
                     struct error *error);
