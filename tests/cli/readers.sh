# shellcheck shell=bash
# Sourced by the tests of the verdict: what each reader says of a run.
export OMP_NUM_THREADS=1
readers=(markdown junit prometheus gbench gha report verify)

# Each turns a reader's `output` into passed, incomplete, not-conformant or failed. Where a format has signs that
# older consumers go by, they must fit the verdict that it names.
read_markdown() {
    case $(head -n 1 output) in
    '### cvparity PASSED'*) echo passed ;;
    '### cvparity INCOMPLETE'*) echo incomplete ;;
    '### cvparity FAILED: NOT CONFORMANT'*) echo not-conformant ;;
    '### cvparity FAILED'*) echo failed ;;
    esac
}

read_junit() {
    local named is_green=no should_be=no
    named=$(sed -n 's/.*name="verdict" value="\([a-z ]*\)".*/\1/p' output)
    if grep -q 'failures="0" errors="0"' output; then is_green=yes; fi
    [[ $named != passed ]] || should_be=yes
    [[ $is_green == "$should_be" ]] && echo "${named/ /-}"
}

read_prometheus() {
    local named faults
    named=$(sed -n 's/^cvparity_verdict{.*verdict="\(.*\)"} 1$/\1/p' output)
    faults=$(sed -n 's/^cvparity_faults{.*} //p' output)
    [[ $named,$faults =~ ^((passed|incomplete),0|(failed|not.conformant),[1-9].*)$ ]] && echo "${named/ /-}"
}

read_gbench() { sed -n '/^    "verdict"/{s/.*: "\(.*\)",/\1/; s/ /-/; p}' output; }

# A run without a time has no entry to say it in, and a run that passed has a time.
read_gha() {
    if grep -q '"extra"' output; then
        sed -n '/"extra"/{s/.*, run \([a-z ]*\)".*/\1/; s/ /-/; p; q}' output
    else
        echo refused
    fi
}

read_report() {
    case $(sed -n 's/.*<h1><b class="[a-z]*">\([^<]*\)<.*/\1/p' site/index.html) in
    Passed* | 'GPU not tested') echo passed ;;
    Incomplete | Unfinished) echo incomplete ;;
    'Not conformant') echo not-conformant ;;
    Failed) echo failed ;;
    esac
}

# read_page FILE: verdict.txt, or the output of a command that ends with the verdict.
read_page() { sed -nE 's/^(PASSED|INCOMPLETE|NOT CONFORMANT|FAILED): .*/\L\1/p' "$1" | sed '1!d; s/ /-/'; }

declare -A code_of=([passed]=0 [failed]=1 [not-conformant]=1 [incomplete]=3)

# ask READER RUN: sets `answer`, to `refused` for exit code 2, and to nothing if the reader contradicts itself.
ask() {
    local code=0
    case $1 in
    report) PATH=/nowhere "$CVPARITY" report "$2" --out site ;;
    verify) "$CVPARITY" verify "$2" ;;
    merge) rm -rf merged && "$CVPARITY" merge "$2" --out merged ;;
    *) "$CVPARITY" export "$2" --format "$1" ;;
    esac >output 2>&1 || code=$?
    if ((code == 2)); then
        answer=refused
    elif [[ $1 == verify || $1 == merge ]]; then
        answer=$(read_page output)
        [[ -n $answer && $code == "${code_of[$answer]}" ]] || answer=
    else
        answer=$("read_$1") || answer=
    fi
}

# all_say VERDICT RUN: every reader but the two that hold only times.
all_say() {
    local reader
    for reader in "${readers[@]}"; do
        [[ $reader != gbench && $reader != gha ]] || continue
        ask "$reader" "$2"
        [[ $answer == "$1" ]] || fail "$reader calls $2 '$answer', not $1"
    done
}

# play [SCENARIO]: that one, or else each function named scenario_*, in a folder of its own.
play() {
    local name
    for name in ${1:-$(compgen -A function scenario_)}; do
        echo "$name"
        mkdir "$name" && cd "$name" && touch output
        "$name"
        cd ..
    done
}
