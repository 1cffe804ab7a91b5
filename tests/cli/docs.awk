# Prints what Markdown pages offer and refer to, a fact a line: "anchor PAGE NAME", "link PAGE TARGET" and
# "option PAGE COMMAND OPTION". `commands` holds the program's commands, joined by "|".

# As GitHub names a heading: a repeat gets -1, -2 and so on.
function print_anchor(heading,    name, repeats) {
    name = tolower(heading)
    sub(/^#+ +/, "", name)
    gsub(/\]\([^)]*\)/, "", name)
    gsub(/[^a-z0-9_ -]/, "", name)
    gsub(/ /, "-", name)
    repeats = headings[FILENAME, name]++
    print "anchor", FILENAME, name (repeats ? "-" repeats : "")
}

function print_links(text,    target) {
    gsub(/`[^`]*`/, "", text)
    while (match(text, /\]\([^) ]+\)/)) {
        target = substr(text, RSTART + 2, RLENGTH - 3)
        text = substr(text, RSTART + RLENGTH)
        if (target !~ /^[a-z]+:/)
            print "link", FILENAME, target
    }
}

# A call starts at the program's name, or at a command that opens a code span. It ends with the span or the command.
function print_options(text,    call, words, count, i) {
    while (match(text, "(cvparity +|`)(" commands ") [^`|;&#]*")) {
        call = substr(text, RSTART, RLENGTH)
        text = substr(text, RSTART + RLENGTH)
        sub(/^(cvparity +|`)/, "", call)
        count = split(call, words, /[][ =]+/)
        for (i = 2; i <= count; i++)
            if (words[i] ~ /^--[a-z]/)
                print "option", FILENAME, words[1], words[i]
    }
}

FNR == 1 { fenced = 0 }
/^ *```/ { fenced = !fenced; next }
/\\$/ { continued = continued substr($0, 1, length($0) - 1); next }
{ print_options(continued $0); continued = "" }
fenced || /^    / { next }
/^#+ / { print_anchor($0) }
{ print_links($0) }
