# What the tables share.

def row: map(tostring) | "| \(join(" | ")) |";

# A heading that starts with ">" is that of a column of numbers.
def heading: (map(ltrimstr(">")) | row), "|\(map(if startswith(">") then "--:" else "---" end) | join("|"))|";

def decimals($count): pow(10; $count) as $scale | . * $scale | round / $scale;
