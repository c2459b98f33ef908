# What the tables and the picture of search scores share. A line is one strategy on one recorded space.

def mean: add / length;

# Each strategy's mean score over the spaces.
def means($evaluations): group_by(.strategy) | map({strategy: .[0].strategy, score: map(.scores[$evaluations]) | mean});
def ours: map(select(.tuner == "harness"));
def peers_best($evaluations): map(select(.tuner != "harness")) | means($evaluations) | max_by(.score);
def own($strategy; $evaluations): ours | means($evaluations)[] | select(.strategy == $strategy) | .score;
def space_count: map(.space) | unique | length;
