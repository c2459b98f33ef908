# Scores by recorded wall time, beside Kernel Tuner's best at each budget.
include "markdown";
include "scoring";

def budgets: "60", "120", "240";

(["Strategy", ">Compiling ahead", ">Compilations a point", ">60 s", ">120 s", ">240 s"] | heading),
(ours | group_by(.jobs, .strategy)[] | .[0].strategy as $name
    | ["`\($name)`", .[0].jobs, (map(.compilations_a_point) | mean | fixed(2)), (budgets as $n | own($name; $n) | fixed(3))] | row),
(["Kernel Tuner's best", 0, (map(select(.tuner != "harness").compilations_a_point) | mean | fixed(2)),
  (budgets as $n | peers_best($n) | "\(.score | fixed(3)) (\(.strategy))")] | row)
