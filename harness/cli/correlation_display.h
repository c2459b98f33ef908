/* What `harness correlate` prints when it has finished. */
#pragma once

#include "harness/apps/correlate/session.h"
#include "harness/cli/command.h"

/* The warnings, the summary and the fringes, as text or JSON. */
bool correlation_display(const struct invocation *invocation, const struct session *session, double seconds,
                         struct error *error);
