# shellcheck shell=bash disable=SC2154
# Sourced by scripts/release-run: what each step runs. The counts of shards aim at pieces of two minutes or less.

must_pass=2
headline=scripts/release/headline.txt
# All of their benchmark is run beside the peers. That of the other routines is the step `grid`.
image_routines=(min pow lshift blend_linear hist_even transpose flip pyramid_build pyramid_layer box_filter filter2d
    sep_filter2d remap resize warp convert_color connectivity_mask match_template nl_means cascade_detect)
small_cases=('knn/len=8,16,32/nq=8/nt=64' 'sum/rows=40/cols=50..57')

# choose COMMAND ARGUMENT...: sets `chosen`. A rehearsal sees that the cases exist, and takes small ones instead.
choose() {
    chosen=("${@:2}")
    [[ -n $rehearsal ]] || return 0
    "$program" list --for "$@" >/dev/null
    chosen=("${small_cases[@]}" --backend ref)
}

needs_card() {
    [[ -z $rehearsal ]] || { note "$1 is NOT rehearsed: it needs a card" && return 1; }
}

step_check() {
    chosen=(--must-pass "$must_pass")
    if [[ -n $rehearsal ]]; then
        "$program" list --cases <(echo "$must_pass") | grep -E '/(rows|nq|n)=[1-9]/(cols|nt|images)=[0-9]{1,2}(/|$)' |
            sed -n '1~20p' >"$out/sample.txt"
        chosen=(--must-pass "$out/sample.txt" --backend ref)
    fi
    sharded check 4 check "${chosen[@]}"
}

step_bench() {
    local peers=() waivers=() against=() nvidia=$build/adapters/nvidia.so
    if [[ -f $opencv ]]; then
        peers+=("$opencv") waivers+=(adapters/opencv/waivers-cuda.csv)
    else
        note "OpenCV CUDA is NOT timed: there is no $opencv"
    fi
    if [[ -f $nvidia ]]; then
        peers+=("$nvidia") waivers+=(adapters/nvidia/waivers.csv)
    else
        note "NVIDIA's libraries are NOT timed: there is no $nvidia"
    fi
    [[ -n $rehearsal ]] || ((${#peers[@]} == 0)) ||
        against=(--against "$(IFS=, && echo "${peers[*]}")" --waivers "$(IFS=, && echo "${waivers[*]}")")
    choose bench "${image_routines[@]}" --cases "$headline"
    sharded bench 6 bench "${chosen[@]}" "${against[@]}" --profile portable --seconds 0.01 --timeout 60
}

# A run with a tolerance cannot conform, so it has a folder of its own.
step_torch() {
    local cases
    needs_card torch || return 0
    if [[ ! -e $out/torch/run.csv ]] &&
        ! "${CVPARITY_PYTHON:-python3}" -c 'import torch; assert torch.cuda.is_available()' 2>/dev/null; then
        note "PyTorch is NOT timed: ${CVPARITY_PYTHON:-python3} has none that can use a card"
        return 0
    fi
    # cdist stores every distance, which would be 40 GiB at 10240 x 2^20.
    mapfile -t cases < <(grep -E '^(knn/type=f32/norm=l2|match_pairs)/' "$headline" | grep -v /nq=10240/)
    sharded torch 2 bench "${cases[@]}" --backend examples/torch_matchers.py --against gpu --profile portable \
        --tolerance 1e-3 --seconds 0.01
}

step_sweep() {
    choose sweep
    sharded sweep 6 sweep "${chosen[@]}"
}

step_grid() {
    local routines
    mapfile -t routines < <("$program" list --routines | grep -vxFf <(printf '%s\n' "${image_routines[@]}"))
    choose bench "${routines[@]}" --cases scripts/release/edges.txt
    sharded grid 2 bench "${chosen[@]}" --seconds 0.005
}

step_tiled() {
    needs_card tiled || return 0
    whole tiled bench knn/type=f32/norm=l2/len=128/nq=16384/nt=16384/k=2/fill=uniform,equal,near \
        --variant tiled-128x128 --seconds 0.02
}

step_audit() {
    needs_card audit || return 0
    whole audit audit
}

step_steps() {
    needs_card steps || return 0
    whole steps audit --steps knn/nq=4096/nt=4096/len=32..512
}

# The whole level in every mode would be too large to store.
step_modes() {
    needs_card modes || return 0
    "$program" list --level quick --shard 0/12 >"$out/modes.txt"
    sharded modes 2 check --cases "$out/modes.txt" --modes all --variant auto
}

step_huge() {
    choose check --level huge
    sharded huge 3 check "${chosen[@]}" --variant auto
}

# A part's status is written last, and only if the tools came to a verdict.
step_sanitize() {
    local parts=3 part folder code log name
    needs_card sanitize || return 0
    for ((part = 0; part < parts; part++)); do
        folder=$out/shards/sanitize-$part
        if [[ ! -s $folder/status ]]; then
            begin_piece "sanitize-$part"
            mkdir -p -- "$folder"
            "$program" list --cases tests/gpu/sanitizer-cases.txt --shard "$part/$parts" >"$folder/cases.txt"
            code=0
            scripts/sanitize --build "$build" --cases "$folder/cases.txt" --out "$folder" || code=$?
            ((code <= 1)) || broke_off "sanitize-$part" "$code"
            echo "$code" >"$folder/status"
        fi
        record "$(<"$folder/status")" "sanitize-$part"
    done
    mkdir -p -- "$out/sanitize"
    for ((part = 0; part < parts; part++)); do
        for log in "$out/shards/sanitize-$part"/{*.log,*check.txt}; do
            name=${log##*/}
            cp -- "$log" "$out/sanitize/${name/./-$part.}"
        done
    done
}

step_soak() {
    chosen=(--minutes 1)
    [[ -z $rehearsal ]] || chosen=(sum/rows=40/cols=50 --backend ref --minutes 0.003)
    whole soak soak "${chosen[@]}"
}
