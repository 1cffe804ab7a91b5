# Prints a page's examples, an item a line: "command BLOCK TEXT" or "shown BLOCK TEXT". listings.sh takes the other blocks.
# BLOCK is the line on which the block starts. An indented block is `sh` if it starts with a program's name.

function print_command(text) {
    sub(/^ +/, "", text)
    sub(/ +# .*/, "", text)
    continued = sub(/\\$/, "", text)
    command = command text
    if (continued)
        return
    print "command", block, command
    command = ""
}

/^ *```/ && fenced { fenced = 0; language = ""; next }
/^ *```/ {
    fenced = 1
    block = FNR
    language = substr($1, 4)
    next
}
!fenced && !/^    / { language = "" }
!fenced && language == "" && /^    (cvparity |scripts\/|build\/|\.\/|cc |nvcc |cmake |ctest |sudo |pip |python|compare\.py )/ {
    language = "sh"
    block = FNR
}

/^$/ { next }
language == "sh" || continued { print_command($0); next }
language == "console" && sub(/^\$ /, "") { print_command($0); next }
language == "console" && $0 != "..." { $1 = $1; print "shown", block, $0 }
