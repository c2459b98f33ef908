# What the tables share.

def row: map(tostring) | "| \(join(" | ")) |";

# A heading that starts with ">" is that of a column of numbers.
def heading: (map(ltrimstr(">")) | row), "|\(map(if startswith(">") then "--:" else "---" end) | join("|"))|";

def decimals($count): pow(10; $count) as $scale | . * $scale | round / $scale;

# As text, with its last zeros.
def fixed($count): (. * pow(10; $count) | round | tostring) as $digits
    | ("0" * ($count + 1 - ($digits | length)) // "") + $digits | "\(.[:-$count]).\(.[-$count:])";
