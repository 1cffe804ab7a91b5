#!/usr/bin/env bash
# Usage: docs.sh SOURCE_DIR
# The manual holds together: links resolve, the README leads to every page, and routines and options are the program's.
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
source_dir=$(realpath "$1")
# shellcheck source=tests/cli/common.sh
source "$here/common.sh"
export LC_ALL=C

exits 0 list --routines
mapfile -t routines <output
exits 0 --help
commands=$(sed -nE 's/^  ([a-z]+) +[A-Z].*/\1/p' output | paste -sd '|')
declare -A help
for command in ${commands//|/ }; do
    help[$command]=$("$CVPARITY" "$command" --help)
done

# The rest works in the root of a tree, and prints a line for each problem.
declare -A anchors links reached

# check_target WHERE PATH ANCHOR
check_target() {
    if [[ ! -e $2 ]]; then
        echo "$1: no file $2"
    elif [[ -n $3 && -z ${anchors[$2#$3]:-} ]]; then
        echo "$1: no anchor $2#$3"
    fi
}

check_link() {
    local page=$1 path=${2%%#*} anchor=
    [[ $2 != *#* ]] || anchor=${2#*#}
    if [[ -z $path ]]; then
        path=$page
    else
        path=$(realpath -ms --relative-to=. "./${page%"${page##*/}"}$path")
    fi
    links[$page]+=" $path"
    check_target "$page" "$path" "$anchor"
}

reach() {
    local next
    [[ -z ${reached[$1]:-} ]] || return 0
    reached[$1]=1
    for next in ${links[$1]:-}; do reach "$next"; done
}

# Comments, messages and waivers name pages from the root.
check_mentions() {
    local file mention anchor
    while IFS=: read -r file mention; do
        anchor=
        [[ $mention != *#* ]] || anchor=${mention#*#}
        check_target "$file" "${mention%%#*}" "$anchor"
    done < <(grep -rIsoE --exclude='*.md' --exclude=docs.sh --exclude-dir=seeds \
        'docs/[A-Za-z0-9/_-]+\.md(#[a-z0-9_-]+)?' \
        adapters cmake core faults gpu harness include packaging ref_cpu scripts tests | sort -u)
}

list_problems() (
    cd "$1"
    mapfile -t pages < <(find -- *.md docs datasets -name '*.md')
    while read -r kind page first second; do
        case $kind in
        anchor) anchors[$page#$first]=1 ;;
        link) check_link "$page" "$first" ;;
        option) [[ ${help[$first]} == *"  $second"[[:space:]]* ]] || echo "$page: $first has no $second" ;;
        esac
    done < <(awk -v commands="$commands" -f "$here/docs.awk" "${pages[@]}" | sort -u) # sorting puts anchors first
    check_mentions
    reach README.md
    for page in "${pages[@]}"; do
        [[ -n ${reached[$page]:-} ]] || echo "$page: the README does not lead to it"
    done
    contracts=$(cat docs/routines/[a-z]*.md)
    index=$(<docs/routines/README.md)
    for routine in "${routines[@]}"; do
        [[ $index == *"\`$routine\`"* && $contracts == *"\`$routine\`"* ]] ||
            echo "docs/routines: $routine is not both in the index and on a page"
    done
)

# A tree with one problem of each kind shows that they are seen.
mkdir -p spoilt/docs/routines spoilt/datasets spoilt/core
cat >spoilt/README.md <<'END'
[a](docs/routines/README.md#the-index) [b](docs/routines/README.md#lost) [c](docs/gone.md)

    cvparity check --level full \
        --shapes 5
END
cat >spoilt/docs/routines/README.md <<'END'
# The `index`
`knn`, `sum` and [the rest](../../README.md)
END
cat >spoilt/docs/routines/alone.md <<'END'
`sum`
END
echo '/* See docs/moved.md. */' >spoilt/core/file.c
list_problems spoilt >output
has output '^README.md: no anchor docs/routines/README.md#lost$'
has output '^README.md: no file docs/gone.md$'
has output '^README.md: check has no --shapes$'
has output '^core/file.c: no file docs/moved.md$'
has output '^docs/routines/alone.md: the README does not lead to it$'
has output ': knn is not'
lacks output 'the-index|--level|: sum is not|^docs/routines/README'

list_problems "$source_dir" >output
[[ ! -s output ]] || fail "the manual has these problems:"
