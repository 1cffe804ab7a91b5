# shellcheck shell=bash source=tests/cli/common.sh
# `cvparity run` on the matrix routines and the reductions. The argument is the backend.
. "$(dirname "$0")/common.sh"
need_backend "$1"
on=(--backend "$1" --out d)

# u8_file NAME SHAPE BYTES
u8_file() {
    printf '\x93NUMPY\x01\x00\x76\x00%-117s\n%b' "{'descr': '|u1', 'fortran_order': False, 'shape': ($2), }" "$3" >"$1"
}

# holds NAME OD_TYPE VALUES
holds() {
    local found
    found=$(od -An -v -j128 "-t$2" "d/$1.npy" | xargs)
    [ "$found" = "$3" ] || fail "$1.npy holds $found, not $3"
}

u8_file a.npy '2, 3' '\x01\x03\xff\x00\xff\x05'
u8_file m.npy '2, 3' '\x01\x00\x00\x00\x80\x01'
u8_file colour.npy '1, 2, 3' '\x01\x02\x03\x04\x05\x06'

exits 0 run convert_to src=a.npy to=u8 alpha=0.5 beta=1 "${on[@]}"
holds dst u1 '2 2 128 1 128 4'
exits 0 run convert_to src=a.npy alpha=2 "${on[@]}"
holds dst u1 '2 6 255 0 255 10'
exits 0 run convert_to src=a.npy to=f32 "${on[@]}"
mv d/dst.npy f32.npy
exits 0 run convert_fp16 src=f32.npy "${on[@]}"
holds dst x2 '3c00 4200 5bf8 0000 5bf8 4500'
mv d/dst.npy f16.npy
exits 0 run convert_fp16 src=f16.npy "${on[@]}"
cmp d/dst.npy f32.npy

exits 0 run set_to dst=colour.npy v0=2.5 v1=-1 v2=300 "${on[@]}"
holds dst u1 '2 0 255 2 0 255'
exits 0 run set_to dst=a.npy mask=m.npy v0=9 "${on[@]}"
holds dst u1 '9 3 255 0 9 9'
mv d/dst.npy b.npy
exits 0 run copy_to src=a.npy mask=m.npy "${on[@]}"
holds dst u1 '1 0 0 0 255 5'
exits 0 run copy_to src=m.npy dst=b.npy mask=m.npy "${on[@]}"
holds dst u1 '1 3 255 0 128 1'
for routine in copy_to 'upload host=pinned' 'download blocking=1'; do
    read -ra words <<<"$routine"
    exits 0 run "${words[@]}" src=colour.npy "${on[@]}"
    holds dst u1 '1 2 3 4 5 6'
done

exits 0 run sum src=colour.npy "${on[@]}"
has output '^sum 5 7 9$'
exits 0 run abs_sum src=f32.npy mask=m.npy "${on[@]}"
has output '^abs_sum 261$'
exits 0 run sqr_sum src=colour.npy "${on[@]}"
has output '^sqr_sum 17 29 45$'
exits 0 run min_max src=a.npy mask=m.npy "${on[@]}"
has output '^min 1$'
exits 0 run min_max_loc src=a.npy "${on[@]}"
has output '^max 255 at x=2 y=0$'
holds locations d8 '0 1 2 0'
exits 0 run count_non_zero src=a.npy "${on[@]}"
has output '^count 5$'

exits 2 run copy_to dst=a.npy "${on[@]}"
has output 'src: is missing'
exits 2 run sum src=a.npy mask=m.npy mask=m.npy "${on[@]}"
has output 'mask: is given more than once'
exits 2 run copy_to src=a.npy dst=f32.npy "${on[@]}"
has output 'dst: is f32, and must be u8'
exits 2 run min_max src=colour.npy "${on[@]}"
has output 'src: has 3 channels'
exits 2 run convert_fp16 src=a.npy "${on[@]}"
has output 'must be f32 or f16'
