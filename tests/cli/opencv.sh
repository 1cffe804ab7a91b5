# shellcheck shell=bash source=tests/cli/common.sh
# The reference and the judges against OpenCV's CPU functions, which nobody here wrote.
. "$(dirname "$0")/common.sh"
plugin=$1 waivers=$2

routines=(match knn radius distances set_to copy_to convert_to convert_fp16
    sum abs_sum sqr_sum min_max min_max_loc count_non_zero integral min pow blend_linear hist_even transpose flip
    pyramid_build box_filter filter2d sep_filter2d remap resize warp convert_color match_template)
# The whole level takes minutes, so this is a sample: every 23rd id. A shard would also pay for fitting each routine.
exits 0 list "${routines[@]}"
awk 'NR % 23 == 1' output >sample
exits 0 check --cases sample --backend "$plugin" --profile portable --waivers "$waivers" --out quick
for routine in "${routines[@]}"; do
    has quick/check.csv "^$routine/.*,pass,"
done

# OpenCV's radius includes its limit, which only `portable` allows.
at_limit=radius/type=f32/norm=l2/len=3/nq=20/nt=150/limit=2/fill=small
exits 0 check "$at_limit" --backend "$plugin" --profile portable --out portable
exits 1 check "$at_limit" --backend "$plugin" --shrink 0 --out strict

# A type that OpenCV lacks is declined with the reason, and so nothing is checked.
exits 3 check match/type=s16/len=8/nq=5/nt=5 --backend "$plugin" --out declined
has declined/check.csv 'unsupported.*u8 and f32 only'
