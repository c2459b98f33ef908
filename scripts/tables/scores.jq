# The strategies' scores on each set of recorded spaces, beside Kernel Tuner's best at each budget.
include "markdown";
include "scoring";

def budgets: "50", "100", "200";

(["Spaces", "Strategy", ">50 evaluations", ">100", ">200"] | heading),
(group_by(.set)[] | "\(space_count) \(.[0].set)" as $set
    | (map(select(.seeds == 20))
        | (("model", "genetic", "local", "random") as $name | [$set, "`\($name)`", (budgets as $n | own($name; $n) | fixed(3))]),
          [$set, "Kernel Tuner's best", (budgets as $n | peers_best($n) | "\(.score | fixed(3)) (\(.strategy))")]),
      (map(select(.seeds != 20)) | select(length > 0)
        | [$set, "`model`, \(.[0].seeds) seeds", (budgets as $n | own("model"; $n) | fixed(3))])
    | row)
