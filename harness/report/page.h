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
    char scratch[PATH_MAX]; /* a directory for pictures on their way in */
    bool lacks_figures;     /* gnuplot has failed, and the page says so */
};

/* Each step's tables, the devices side by side, the figures, and each step's source difference. */
bool page_add_ladders(struct page *page, const struct view_request *request, struct error *error);

/* Notes that a figure could not be drawn. The page is worth having without them. */
void page_give_up_figures(struct page *page, const struct error *reason);
