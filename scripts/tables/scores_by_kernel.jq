# The default strategy on the other spaces, by kernel, against Kernel Tuner's best for that kernel and budget.
include "markdown";
include "scoring";

def kernel: .space | capture("^(?<name>[a-z_]+)_[A-Z]").name;

(["Kernel", ">Spaces", ">50: `model`, Kernel Tuner", ">100", ">200"] | heading),
(map(select(.set == "other" and .seeds == 20)) | group_by(kernel)[]
    | [(.[0] | kernel), space_count,
       (("50", "100", "200") as $n | "\(own("model"; $n) | fixed(3)), \(peers_best($n).score | fixed(3))")]
    | row)
